//! Text in double quotes.

use std::fmt::{self, Display, Formatter, Write};

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// Shows text as a string literal that HCL reads back as the same text.
pub(crate) struct Literal<'a>(pub &'a str);

/// Shows text as Go's `strconv.Quote` and so OpenTofu's console do. HCL lacks some of its escapes.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Literal<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_special =
            |at: usize, c| needs_escape(c) || (matches!(c, '$' | '%') && self.0[at + 1..].starts_with('{'));
        write_quoted(f, self.0, is_special, |f, c| match c {
            '$' | '%' => write!(f, "{c}{c}"),
            '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", c.escape_default()),
            _ => write_code_point(f, c),
        })
    }
}

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_quoted(
            f,
            self.0,
            |_, c| needs_escape(c),
            |f, c| match c {
                '"' | '\\' => write!(f, "\\{c}"),
                '\x07'..='\r' => write!(f, "\\{}", b"abtnvfr"[c as usize - 7] as char),
                '\0'..='\x7f' => write!(f, "\\x{:02x}", c as u32),
                _ => write_code_point(f, c),
            },
        )
    }
}

fn write_quoted(
    f: &mut Formatter<'_>,
    text: &str,
    is_special: impl Fn(usize, char) -> bool,
    escape: impl Fn(&mut Formatter<'_>, char) -> fmt::Result,
) -> fmt::Result {
    f.write_char('"')?;
    let mut done = 0;
    for (at, special) in text.char_indices().filter(|&(at, c)| is_special(at, c)) {
        f.write_str(&text[done..at])?;
        escape(f, special)?;
        done = at + special.len_utf8();
    }
    f.write_str(&text[done..])?;
    f.write_char('"')
}

fn write_code_point(f: &mut Formatter<'_>, c: char) -> fmt::Result {
    if c <= '\u{ffff}' { write!(f, "\\u{:04x}", c as u32) } else { write!(f, "\\U{:08x}", c as u32) }
}

/// Whether a character is a quote, a backslash or one that Go does not count as printable.
#[inline]
fn needs_escape(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_control() || c == '"' || c == '\\';
    }
    matches!(c.general_category_group(), GeneralCategoryGroup::Separator | GeneralCategoryGroup::Other)
}
