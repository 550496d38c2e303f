//! Reads strict JSON (RFC 8259), one piece at a time.

use std::borrow::Cow;

use super::scan::{decode_string, number_length, plain_length};
use crate::diagnostic::Span;

/// A whole scalar, or the bracket that opens an array or an object.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Null,
    Bool(bool),
    /// A number as it is written, with its sign.
    Number(&'a str),
    String(Cow<'a, str>),
    /// Call [`Reader::has_element`] before each element, until that is false.
    Array,
    /// Call [`Reader::key`] before each property's value, until there is none.
    Object,
}

/// Why a text is not JSON. The message holds nothing of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Malformed {
    pub offset: usize,
    pub message: &'static str,
}

/// A pull reader. Its caller keeps track of what is open, and must bound the depth.
pub(crate) struct Reader<'a> {
    text: &'a str,
    /// Where the last token starts and ends.
    start: usize,
    end: usize,
}

impl<'a> Reader<'a> {
    /// Reads `text`, in which a byte order mark is a mistake.
    pub fn new(text: &'a str) -> Self {
        Self { text, start: 0, end: 0 }
    }

    /// Reads a file's `text`, which may start with a byte order mark.
    pub fn for_file(text: &'a str) -> Self {
        Self { text, start: 0, end: crate::syntax::input::bom_length(text) }
    }

    /// Where the last token stands. After an array or an object, that is its closing bracket.
    #[inline]
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    /// Reads the start of a value.
    #[inline(always)]
    pub fn value(&mut self) -> Result<Token<'a>, Malformed> {
        let (token, length) = match self.skip_space() {
            [b'"', ..] => return self.string().map(Token::String),
            number @ ([b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]) => {
                let length = number_length(number);
                (Token::Number(&self.text[self.start..self.start + length]), length)
            }
            [b'[', ..] => (Token::Array, 1),
            [b'{', ..] => (Token::Object, 1),
            [b'n', b'u', b'l', b'l', ..] => (Token::Null, 4),
            [b't', b'r', b'u', b'e', ..] => (Token::Bool(true), 4),
            [b'f', b'a', b'l', b's', b'e', ..] => (Token::Bool(false), 5),
            [b']', ..] if self.follows(b',') => {
                return Err(self.unexpected("no comma may follow the last element"));
            }
            _ => return Err(self.unexpected("expected a value")),
        };
        self.end = self.start + length;
        Ok(token)
    }

    /// Moves to the next element of the open array, or else past its end.
    #[inline(always)]
    pub fn has_element(&mut self) -> Result<bool, Malformed> {
        self.has_next([b'[', b']'], "expected `,` or `]`")
    }

    /// Reads the name of the open object's next property and its colon, or else moves past the object's end.
    #[inline(always)]
    pub fn key(&mut self) -> Result<Option<(Cow<'a, str>, Span)>, Malformed> {
        if !self.has_next([b'{', b'}'], "expected `,` or `}`")? {
            return Ok(None);
        }
        let key = match self.skip_space() {
            [b'"', ..] => (self.string()?, self.span()),
            [b'}', ..] => return Err(self.unexpected("no comma may follow the last property")),
            _ => return Err(self.unexpected("expected a property's name in double quotes")),
        };
        if self.skip_space().first() != Some(&b':') {
            return Err(self.unexpected("expected `:` after the property's name"));
        }
        self.end = self.start + 1;
        Ok(Some(key))
    }

    /// Makes sure that only white space follows the outermost value.
    pub fn finish(mut self) -> Result<(), Malformed> {
        if self.skip_space().is_empty() { Ok(()) } else { Err(self.unexpected("extra text after the value")) }
    }

    #[inline(always)]
    fn has_next(&mut self, [opener, closer]: [u8; 2], expected: &'static str) -> Result<bool, Malformed> {
        let is_first = self.follows(opener);
        let has_next = match self.skip_space().first() {
            Some(b',') if !is_first => true,
            Some(&byte) if byte == closer => false,
            _ if is_first => return Ok(true),
            _ => return Err(self.unexpected(expected)),
        };
        self.end = self.start + 1;
        Ok(has_next)
    }

    /// Whether the last token is this punctuation.
    #[inline(always)]
    fn follows(&self, byte: u8) -> bool {
        self.text.as_bytes()[..self.end].last() == Some(&byte)
    }

    /// Starts the next token, and gives the text from there.
    #[inline(always)]
    fn skip_space(&mut self) -> &'a [u8] {
        let mut rest = &self.text.as_bytes()[self.end..];
        while let [b' ' | b'\t' | b'\r' | b'\n', after @ ..] = rest {
            rest = after;
        }
        self.start = self.text.len() - rest.len();
        rest
    }

    #[inline(always)]
    fn string(&mut self) -> Result<Cow<'a, str>, Malformed> {
        let first = self.start + 1;
        let Some(length) = plain_length(&self.text.as_bytes()[first..]) else {
            let decoded;
            (decoded, self.end) = decode_string(self.text, self.start, |_, _| {})?;
            return Ok(decoded.into());
        };
        self.end = first + length + 1;
        Ok(self.text[first..first + length].into())
    }

    #[cold]
    fn unexpected(&self, expected: &'static str) -> Malformed {
        let message = match self.text.as_bytes().get(self.start) {
            None => "the text ends too early",
            Some(b'\'') => "strings take double quotes",
            Some(b'/' | b'#') => "JSON has no comments",
            Some(_) => expected,
        };
        Malformed { offset: self.start, message }
    }
}
