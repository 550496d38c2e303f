//! JSON's tokens. The first byte tells each one, so a match that is inlined into the reader beats a lexer.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Null,
    True,
    False,
    Number,
    PlainString,
    /// The start of a string that has escapes, or is broken.
    Quote,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Comma,
    Colon,
    Invalid,
    End,
}

pub(super) struct Tokens<'a> {
    bytes: &'a [u8],
    start: usize,
    end: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), start: 0, end: 0 }
    }

    /// Where the last token stands.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start..self.end
    }

    /// Extends the last token.
    pub fn bump(&mut self, length: usize) {
        self.end += length;
    }

    #[inline(always)]
    pub fn next(&mut self) -> Token {
        self.start = self.end;
        while let Some(b' ' | b'\t' | b'\r' | b'\n') = self.bytes.get(self.start) {
            self.start += 1;
        }
        let (token, length) = match &self.bytes[self.start..] {
            [b',', ..] => (Token::Comma, 1),
            [b':', ..] => (Token::Colon, 1),
            [b'"', rest @ ..] => {
                plain_length(rest).map_or((Token::Quote, 1), |length| (Token::PlainString, length + 2))
            }
            number @ ([b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]) => (Token::Number, number_length(number)),
            [b'[', ..] => (Token::OpenBracket, 1),
            [b']', ..] => (Token::CloseBracket, 1),
            [b'{', ..] => (Token::OpenBrace, 1),
            [b'}', ..] => (Token::CloseBrace, 1),
            [b'n', b'u', b'l', b'l', ..] => (Token::Null, 4),
            [b't', b'r', b'u', b'e', ..] => (Token::True, 4),
            [b'f', b'a', b'l', b's', b'e', ..] => (Token::False, 5),
            [] => (Token::End, 0),
            _ => (Token::Invalid, 0),
        };
        self.end = self.start + length;
        token
    }
}

/// The bytes up to the closing quote, unless an escape or a control character comes first.
#[inline]
fn plain_length(bytes: &[u8]) -> Option<usize> {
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
            break;
        }
    }
    length += bytes[length..].iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?;
    (bytes[length] == b'"').then_some(length)
}

/// The length of the longest number that `bytes` start with.
#[inline]
fn number_length(bytes: &[u8]) -> usize {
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
