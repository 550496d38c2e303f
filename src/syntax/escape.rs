//! The escapes in the text of a template.

use std::borrow::Cow;
use std::ops::Range;

use logos::Logos;

use super::input::mistake;
use super::token::Fragment;
use crate::diagnostic::Fault;
use crate::text::Literal;

/// The string literal whose value is `text`.
///
/// ```
/// assert_eq!(hclx::syntax::quote("a\n${b}"), r#""a\n$${b}""#);
/// ```
pub fn quote(text: &str) -> String {
    Literal(text).to_string()
}

/// Decodes `$${` and `%%{`, and in a quoted string the backslash escapes. A fault comes with its bytes.
pub(super) fn unescape(raw: &str, quoted: bool) -> Result<Cow<'_, str>, (Fault, Range<usize>)> {
    if memchr::memchr2(b'\\', b'{', raw.as_bytes()).is_none() {
        return Ok(raw.into());
    }
    let mut text = String::with_capacity(raw.len());
    let mut fragments = Fragment::lexer(raw.as_bytes());
    while let Some(fragment) = fragments.next() {
        let Range { start, end } = fragments.span();
        match fragment {
            Ok(Fragment::Doubled) => text.push_str(&raw[start + 1..end]),
            Ok(Fragment::Backslash) if quoted => {
                let (decoded, length) = backslash_escape(&raw[end..]);
                text.push(decoded.map_err(|fault| (fault, start..end + length))?);
                fragments.bump(length);
            }
            _ => text.push_str(&raw[start..end]),
        }
    }
    Ok(text.into())
}

/// What the escape after a backslash stands for, and its length.
fn backslash_escape(rest: &str) -> (Result<char, Fault>, usize) {
    let selector = rest.chars().next();
    let decoded = match selector {
        Some('n') => Ok('\n'),
        Some('r') => Ok('\r'),
        Some('t') => Ok('\t'),
        Some(itself @ ('"' | '\\')) => Ok(itself),
        Some('u') => return code_point(rest, 4),
        Some('U') => return code_point(rest, 8),
        Some(sign @ ('$' | '%')) if rest[1..].starts_with('{') => {
            Err(invalid().help(format_args!("write `{sign}{sign}{{` for a literal `{sign}{{`")))
        }
        _ => Err(invalid()
            .detail(r#"the escapes are \n, \r, \t, \", \\, \uNNNN and \UNNNNNNNN"#)
            .help(r"write `\\` for a backslash")),
    };
    (decoded, selector.map_or(0, char::len_utf8))
}

fn code_point(rest: &str, digits: usize) -> (Result<char, Fault>, usize) {
    let found = rest.bytes().skip(1).take(digits).take_while(u8::is_ascii_hexdigit).count();
    let (selector, hex) = (&rest[..1], &rest[1..=found]);
    let decoded = match u32::from_str_radix(hex, 16) {
        Ok(number) if found == digits => char::from_u32(number)
            .ok_or_else(|| invalid().detail(format_args!("U+{number:04X} is not a character"))),
        _ => Err(invalid().detail(format_args!("`\\{selector}` takes {digits} hexadecimal digits"))),
    };
    (decoded, 1 + found)
}

fn invalid() -> Fault {
    mistake("invalid escape sequence")
}
