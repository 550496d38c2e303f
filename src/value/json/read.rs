use std::borrow::Cow;

use crate::diagnostic::{Code, Fault, Limits, shorten};
use crate::syntax::json::{Event, Malformed, Reader};
use crate::value::{Assembler, DecodeError, Number, Value};

/// Where a JSON text comes from. OpenTofu has a reader for each, and they differ at the edges.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum JsonOrigin {
    /// A file may start with a byte order mark, and may not repeat a key.
    File,
    /// `jsondecode` lets a key repeat with a value of the same type, wants keys in normal form C,
    /// and stops reading at a stray closing bracket after the value.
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
        let mut reader = if origin == JsonOrigin::File { Reader::for_file(text) } else { Reader::new(text) };
        let mut assembler = Assembler::new(limits, room);
        loop {
            let (event, span) = reader.read()?;
            add(&mut assembler, event, origin)
                .map_err(|fault| DecodeError { offset: span.start as usize, fault })?;
            if reader.depth() == 0 {
                break;
            }
        }
        let is_overlooked = |rest: &str| origin == JsonOrigin::Argument && rest.starts_with([']', '}']);
        match reader.finish() {
            Err(extra) if !is_overlooked(&text[extra.offset..]) => Err(extra.into()),
            _ => Ok(assembler.last()),
        }
    }
}

#[inline]
fn add<'a>(assembler: &mut Assembler<'a>, event: Event<'a>, origin: JsonOrigin) -> Result<(), Fault> {
    match event {
        Event::Null => assembler.push(Value::NULL),
        Event::Bool(flag) => assembler.push(flag.into()),
        Event::Number(text) => assembler.push(text.parse::<Number>().map_err(invalid)?.into()),
        Event::String(text) => assembler.push((*text).into()),
        Event::StartArray | Event::StartObject => assembler.open(),
        Event::Key(Cow::Owned(name))
            if origin == JsonOrigin::Argument && !unicode_normalization::is_nfc(&name) =>
        {
            Err(invalid("a property's name must be in Unicode's normal form C"))
        }
        Event::Key(name) => {
            assembler.key(name);
            Ok(())
        }
        Event::EndArray => assembler.close_tuple(),
        Event::EndObject => assembler.close_object(|name, earlier, last| {
            if origin == JsonOrigin::Argument && earlier.ty() == last.ty() {
                return Ok(());
            }
            Err(Fault::new(Code::Duplicate, "a JSON object repeats a property")
                .detail(format_args!("the object that ends here has `{}` twice", shorten(name, 60))))
        }),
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
