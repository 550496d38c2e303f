//! Reads strict JSON (RFC 8259) as a stream of events.

use std::borrow::Cow;

use logos::Logos;

use super::token::{Token, Tokens};
use crate::diagnostic::Span;
use crate::syntax::token::JsonFragment as Fragment;

/// One step through a JSON text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event<'a> {
    Null,
    Bool(bool),
    /// A number as it is written, with its sign.
    Number(&'a str),
    String(Cow<'a, str>),
    StartArray,
    EndArray,
    StartObject,
    /// The name of a property. Its value comes next.
    Key(Cow<'a, str>),
    EndObject,
}

/// Why a text is not JSON. The message holds nothing of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Malformed {
    pub offset: usize,
    pub message: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Container {
    Array,
    Object,
}

/// What was read last.
#[derive(Clone, Copy, PartialEq)]
enum After {
    Nothing,
    Opener,
    Key,
    Value,
}

/// A pull reader. It does not recurse, and its events are always well nested.
pub(crate) struct Reader<'a> {
    text: &'a str,
    tokens: Tokens<'a>,
    open: Vec<Container>,
    after: After,
}

impl<'a> Reader<'a> {
    /// Reads `text`, in which a byte order mark is a mistake.
    pub fn new(text: &'a str) -> Self {
        Self { text, tokens: Tokens::new(text), open: Vec::new(), after: After::Nothing }
    }

    /// Reads a file's `text`, which may start with a byte order mark.
    pub fn for_file(text: &'a str) -> Self {
        let mut reader = Self::new(text);
        reader.tokens.bump(crate::syntax::input::bom_length(text));
        reader
    }

    /// How many arrays and objects are open. A caller that recurses must bound it.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The next event. After the last one of the outermost value, call [`finish`](Self::finish) instead.
    #[inline(always)]
    pub fn read(&mut self) -> Result<(Event<'a>, Span), Malformed> {
        let mut token = self.tokens.next();
        let container = self.open.last().copied();
        match (self.after, container, token) {
            (After::Opener | After::Value, Some(Container::Array), Token::CloseBracket) => {
                return Ok(self.close(Event::EndArray));
            }
            (After::Opener | After::Value, Some(Container::Object), Token::CloseBrace) => {
                return Ok(self.close(Event::EndObject));
            }
            (After::Nothing | After::Opener, ..) => {}
            (After::Key, _, Token::Colon) | (After::Value, Some(_), Token::Comma) => {
                token = self.tokens.next()
            }
            (After::Key, ..) => return Err(self.unexpected("expected `:` after the property's name")),
            (_, Some(Container::Object), _) => return Err(self.unexpected("expected `,` or `}`")),
            _ => return Err(self.unexpected("expected `,` or `]`")),
        }
        let start = self.tokens.span().start;
        let is_key = container == Some(Container::Object) && self.after != After::Key;
        let event = if is_key { self.key(token)? } else { self.value(token)? };
        Ok((event, Span::new(start, self.tokens.span().end)))
    }

    /// Makes sure that only white space follows the outermost value.
    pub fn finish(mut self) -> Result<(), Malformed> {
        if self.tokens.next() == Token::End {
            Ok(())
        } else {
            Err(self.unexpected("extra text after the value"))
        }
    }

    #[inline]
    fn close(&mut self, event: Event<'a>) -> (Event<'a>, Span) {
        self.open.pop();
        self.after = After::Value;
        (event, Span::new(self.tokens.span().start, self.tokens.span().end))
    }

    #[inline(always)]
    fn key(&mut self, token: Token) -> Result<Event<'a>, Malformed> {
        self.after = After::Key;
        match token {
            Token::PlainString | Token::Quote => self.string(token).map(Event::Key),
            Token::CloseBrace => Err(self.unexpected("no comma may follow the last property")),
            _ => Err(self.unexpected("expected a property's name in double quotes")),
        }
    }

    #[inline(always)]
    fn value(&mut self, token: Token) -> Result<Event<'a>, Malformed> {
        let follows_comma = std::mem::replace(&mut self.after, After::Value) == After::Value;
        Ok(match token {
            Token::Null => Event::Null,
            Token::True => Event::Bool(true),
            Token::False => Event::Bool(false),
            Token::Number => Event::Number(&self.text[self.tokens.span()]),
            Token::PlainString | Token::Quote => Event::String(self.string(token)?),
            Token::OpenBracket => self.begin(Container::Array, Event::StartArray),
            Token::OpenBrace => self.begin(Container::Object, Event::StartObject),
            Token::CloseBracket if follows_comma => {
                return Err(self.unexpected("no comma may follow the last element"));
            }
            _ => return Err(self.unexpected("expected a value")),
        })
    }

    #[inline]
    fn begin(&mut self, container: Container, event: Event<'a>) -> Event<'a> {
        self.open.push(container);
        self.after = After::Opener;
        event
    }

    #[inline(always)]
    fn string(&mut self, token: Token) -> Result<Cow<'a, str>, Malformed> {
        let span = self.tokens.span();
        if token == Token::PlainString {
            return Ok(self.text[span.start + 1..span.end - 1].into());
        }
        let (decoded, end) = decode_string(self.text, span.start, |_, _| {})?;
        self.tokens.bump(end - span.end);
        Ok(decoded.into())
    }

    #[cold]
    fn unexpected(&self, expected: &'static str) -> Malformed {
        let offset = self.tokens.span().start;
        let message = match self.text.as_bytes().get(offset) {
            None => "the text ends too early",
            Some(b'\'') => "strings take double quotes",
            Some(b'/' | b'#') => "JSON has no comments",
            Some(_) => expected,
        };
        Malformed { offset, message }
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
