//! Finds the ends of JSON's strings and numbers, and decodes escapes.

use logos::Logos;

use super::Malformed;
use crate::syntax::token::JsonFragment as Fragment;

/// The bytes up to the closing quote, unless an escape or a control character comes first.
#[inline(always)]
pub(super) fn plain_length(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // The high bit of the first byte that is less than `limit` is set, and no earlier one.
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7);
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    let mut length = 0;
    while let Some(&chunk) = bytes[length..].first_chunk() {
        let word = u64::from_le_bytes(chunk);
        let special = equal(word, b'"') | equal(word, b'\\') | below(word, b' ');
        length += special.trailing_zeros() as usize / 8;
        if special != 0 {
            return (bytes[length] == b'"').then_some(length);
        }
    }
    length += bytes[length..].iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?;
    (bytes[length] == b'"').then_some(length)
}

/// The length of the longest number that `bytes` start with.
#[inline(always)]
pub(super) fn number_length(bytes: &[u8]) -> usize {
    let after_digits = |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let sign = usize::from(bytes[0] == b'-');
    let mut end = if bytes[sign] == b'0' { sign + 1 } else { after_digits(sign) };
    if let [b'.', b'0'..=b'9', ..] = bytes[end..] {
        end = after_digits(end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => after_digits(end + 2),
        _ => end,
    }
}

/// The value of the string whose opening quote is at `start`, and the offset after its closing one.
/// After each escape, `escaped` hears the length of the value so far and the offset in `text`.
pub(super) fn decode_string(
    text: &str,
    start: usize,
    mut escaped: impl FnMut(usize, usize),
) -> Result<(String, usize), Malformed> {
    let mut value = String::new();
    let mut fragments = Fragment::lexer(text.as_bytes());
    fragments.bump(start + 1);
    while let Some(fragment) = fragments.next() {
        let span = fragments.span();
        match fragment {
            Ok(Fragment::Quote) => return Ok((value, span.end)),
            Ok(Fragment::Plain) => value.push_str(&text[span]),
            Ok(Fragment::Escape | Fragment::CodeUnit | Fragment::SurrogatePair) => {
                value.push(decode_escape(&text[span.clone()]));
                escaped(value.len(), span.end);
            }
            Err(()) => {
                let message = match text.as_bytes()[span.start] {
                    b'\\' => "invalid escape sequence",
                    b'\r' | b'\n' => "a string must end on its line",
                    _ => "a control character in a string must be escaped",
                };
                return Err(Malformed { offset: span.start, message });
            }
        }
    }
    Err(Malformed { offset: start, message: "a string is never closed" })
}

/// A surrogate that has no partner becomes U+FFFD.
fn decode_escape(escape: &str) -> char {
    match escape.as_bytes()[1] {
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'u' => {
            let units = escape.split("\\u").filter_map(|hex| u16::from_str_radix(hex, 16).ok());
            char::decode_utf16(units).find_map(Result::ok).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        itself => itself.into(),
    }
}
