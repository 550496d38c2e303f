use std::borrow::Cow;

use crate::diagnostic::{Code, Fault, Limits, descend, shorten};
use crate::syntax::json::{Malformed, Reader, Token};
use crate::text::Str;
use crate::value::{Assembler, DecodeError, Number, Value};

/// Where a JSON text comes from. OpenTofu has a reader for each, and they differ at the edges.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum JsonOrigin {
    /// A file may start with a byte order mark, and may not repeat a key.
    File,
    /// A string of the language. `jsondecode` lets a key repeat with a value of the same type,
    /// wants keys in normal form C, and stops reading at a stray closing bracket after the value.
    Argument,
}

impl Value {
    /// The value that a JSON text describes, which may take `room` bytes. Strings are never templates.
    pub(crate) fn from_json(
        text: &str,
        origin: JsonOrigin,
        limits: &Limits,
        room: usize,
    ) -> Result<Value, DecodeError> {
        let reader = if origin == JsonOrigin::File { Reader::for_file(text) } else { Reader::new(text) };
        let is_normal = origin == JsonOrigin::Argument || text.is_ascii();
        let mut decoder = Decoder { reader, assembler: Assembler::new(limits, room), origin, is_normal };
        decoder.value()?;
        let is_overlooked = |rest: &str| origin == JsonOrigin::Argument && rest.starts_with([']', '}']);
        match decoder.reader.finish() {
            Err(extra) if !is_overlooked(&text[extra.offset..]) => Err(extra.into()),
            _ => Ok(decoder.assembler.last()),
        }
    }
}

struct Decoder<'a> {
    reader: Reader<'a>,
    assembler: Assembler<'a>,
    origin: JsonOrigin,
    /// Whether the whole text is known to be in normal form C, and so each part of it.
    is_normal: bool,
}

impl Decoder<'_> {
    #[inline(always)]
    fn value(&mut self) -> Result<(), DecodeError> {
        let added = match self.reader.value()? {
            Token::Null => self.assembler.push(Value::NULL),
            Token::Bool(flag) => self.assembler.push(flag.into()),
            Token::Number(text) if let Some(number) = Number::from_short_text(text) => {
                self.assembler.push(number.into())
            }
            Token::Number(text) => {
                text.parse::<Number>().map_err(invalid).and_then(|number| self.assembler.push(number.into()))
            }
            Token::String(Cow::Borrowed(text)) if self.is_normal => {
                self.assembler.push(Str::normal(text).into())
            }
            Token::String(text) => self.assembler.push((*text).into()),
            Token::Array => return descend(self.assembler.depth(), || self.array()),
            Token::Object => return descend(self.assembler.depth(), || self.object()),
        };
        added.map_err(|fault| self.at_last_token(fault))
    }

    fn array(&mut self) -> Result<(), DecodeError> {
        self.assembler.open().map_err(|fault| self.at_last_token(fault))?;
        while self.reader.has_element()? {
            self.value()?;
        }
        self.assembler.close_tuple().map_err(|fault| self.at_last_token(fault))
    }

    fn object(&mut self) -> Result<(), DecodeError> {
        self.assembler.open().map_err(|fault| self.at_last_token(fault))?;
        let is_argument = self.origin == JsonOrigin::Argument;
        while let Some((name, span)) = self.reader.key()? {
            if matches!(&name, Cow::Owned(name) if is_argument && !unicode_normalization::is_nfc(name)) {
                let fault = invalid("a property's name must be in Unicode's normal form C");
                return Err(DecodeError { offset: span.start as usize, fault });
            }
            self.assembler.key(name);
            self.value()?;
        }
        let may_replace = |name: &str, earlier: &Value, last: &Value| {
            if is_argument && earlier.ty() == last.ty() {
                return Ok(());
            }
            Err(Fault::new(Code::Duplicate, "a JSON object repeats a property")
                .detail(format_args!("the object that ends here has `{}` twice", shorten(name, 60))))
        };
        self.assembler.close_object(may_replace).map_err(|fault| self.at_last_token(fault))
    }

    #[cold]
    fn at_last_token(&self, fault: Fault) -> DecodeError {
        DecodeError { offset: self.reader.span().start as usize, fault }
    }
}

fn invalid(problem: impl std::fmt::Display) -> Fault {
    Fault::new(Code::Syntax, "invalid JSON").detail(problem)
}

impl From<Malformed> for DecodeError {
    fn from(Malformed { offset, message }: Malformed) -> Self {
        Self { offset, fault: invalid(message) }
    }
}
