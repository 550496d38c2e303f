use std::fmt::{self, Write};

use foldhash::HashMap;

use crate::diagnostic::{Code, Fault, Limits, descend};
use crate::types::Type;
use crate::value::{Value, View};

/// How a value is laid out as JSON. The default is what `jsonencode` gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JsonStyle {
    level: Option<usize>,
    hides_as_null: bool,
}

impl JsonStyle {
    /// Gives each element a line, and two spaces for each level. The value itself stands `level` deep.
    pub fn indented(self, level: usize) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Writes null in place of whatever is unknown or sensitive.
    pub fn null_for_hidden(self) -> Self {
        Self { hides_as_null: true, ..self }
    }
}

/// Why a value could not be written as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JsonError {
    /// It holds an infinity.
    Infinite,
    /// It holds an unknown.
    Unknown,
    /// It holds a sensitive or ephemeral value.
    Hidden,
    /// The writer refused more text.
    Writer,
}

impl fmt::Display for JsonError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Infinite => "JSON cannot hold an infinity",
            Self::Unknown => "JSON cannot hold an unknown value",
            Self::Hidden => "a sensitive value must be revealed before it is written as JSON",
            Self::Writer => "the JSON text could not be written",
        })
    }
}

impl std::error::Error for JsonError {}

impl From<fmt::Error> for JsonError {
    fn from(_: fmt::Error) -> Self {
        Self::Writer
    }
}

impl Value {
    /// Writes the value as `jsonencode` does. After an error, `out` may hold a part of it.
    pub fn write_json(&self, out: &mut impl Write) -> Result<(), JsonError> {
        self.write_json_as(JsonStyle::default(), out)
    }

    /// Writes the value as JSON in the given style.
    pub fn write_json_as(&self, style: JsonStyle, out: &mut impl Write) -> Result<(), JsonError> {
        Writer { out, style, number: String::new() }.value(self)
    }

    /// The value as JSON in the given style, unless that is longer than the output limit allows.
    pub fn to_json_text(&self, style: JsonStyle, limits: &Limits) -> Result<String, Fault> {
        let mut written = Ok(());
        let text = limits.print_bounded(|out| {
            written = self.write_json_as(style, out);
            written.map_err(|_| fmt::Error)
        });
        match written {
            Ok(()) | Err(JsonError::Writer) => text,
            Err(error) => {
                Err(Fault::new(Code::TypeMismatch, "the value cannot be written as JSON").detail(error))
            }
        }
    }
}

impl Type {
    /// The value that spells this type in OpenTofu's JSON, such as `["list", "string"]`.
    pub fn described(&self) -> Value {
        describe(self, &mut HashMap::default())
    }
}

/// Equal parts share one description, so a type that doubles at each level stays small.
fn describe(ty: &Type, known: &mut HashMap<Type, Value>) -> Value {
    if let Some(description) = known.get(ty) {
        return description.clone();
    }
    let parts = match ty {
        Type::List(element) | Type::Set(element) | Type::Map(element) => describe(element, known),
        Type::Tuple(tuple) => Value::tuple(tuple.items().iter().map(|item| describe(item, known))),
        Type::Object(object) => {
            Value::object(object.attributes().map(|(name, ty)| (name.clone(), describe(ty, known))))
        }
        _ => return ty.keyword().into(),
    };
    known.entry(ty.clone()).or_insert(Value::tuple([ty.keyword().into(), parts])).clone()
}

struct Writer<'a, W> {
    out: &'a mut W,
    style: JsonStyle,
    number: String,
}

impl<W: Write> Writer<'_, W> {
    fn value(&mut self, value: &Value) -> Result<(), JsonError> {
        match value.view() {
            View::String(text) => write_string(self.out, text)?,
            View::Number(number) if number.is_infinite() => return Err(JsonError::Infinite),
            View::Number(number) => {
                self.number.clear();
                number.write_to(&mut self.number);
                self.out.write_str(&self.number)?;
            }
            View::Bool(true) => self.out.write_str("true")?,
            View::Bool(false) => self.out.write_str("false")?,
            View::Unknown if !self.style.hides_as_null => return Err(JsonError::Unknown),
            View::Hidden if !self.style.hides_as_null => return Err(JsonError::Hidden),
            View::Null | View::Unknown | View::Hidden => self.out.write_str("null")?,
            View::List(items) | View::Set(items) | View::Tuple(items) => {
                descend(value.depth(), || self.container("[", items.iter(), "]", Self::value))?;
            }
            View::Map(entries) | View::Object(entries) => {
                self.container("{", entries.iter(), "}", |writer, (key, value)| {
                    write_string(writer.out, key)?;
                    writer.out.write_str(":")?;
                    if writer.style.level.is_some() {
                        writer.out.write_str(" ")?;
                    }
                    descend(value.depth(), || writer.value(value))
                })?;
            }
        }
        Ok(())
    }

    #[inline]
    fn container<T>(
        &mut self,
        open: &str,
        elements: impl ExactSizeIterator<Item = T>,
        close: &str,
        write: impl Fn(&mut Self, T) -> Result<(), JsonError>,
    ) -> Result<(), JsonError> {
        self.out.write_str(open)?;
        if elements.len() > 0 {
            let outer = self.style.level;
            self.style.level = outer.map(|level| level + 1);
            for (index, element) in elements.enumerate() {
                if index > 0 {
                    self.out.write_str(",")?;
                }
                self.new_line()?;
                write(self, element)?;
            }
            self.style.level = outer;
            self.new_line()?;
        }
        Ok(self.out.write_str(close)?)
    }

    #[inline]
    fn new_line(&mut self) -> fmt::Result {
        let Some(level) = self.style.level else { return Ok(()) };
        self.out.write_str("\n")?;
        (0..level).try_for_each(|_| self.out.write_str("  "))
    }
}

/// The bytes that may start an escaped character. Like Go, we escape all that matters to HTML and JavaScript.
const MAY_NEED_ESCAPE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        // 0xE2 starts U+2028 and U+2029.
        table[byte] = matches!(byte as u8, ..b' ' | b'"' | b'\\' | b'<' | b'>' | b'&' | 0xE2);
        byte += 1;
    }
    table
};

#[inline]
fn write_string(out: &mut impl Write, mut text: &str) -> fmt::Result {
    out.write_str("\"")?;
    while let Some(at) = first_special(text.as_bytes()) {
        out.write_str(&text[..at])?;
        let mut rest = text[at..].chars();
        rest.next().map_or(Ok(()), |special| write_special(out, special))?;
        text = rest.as_str();
    }
    out.write_str(text)?;
    out.write_str("\"")
}

#[inline(always)]
fn first_special(bytes: &[u8]) -> Option<usize> {
    let is_special = |byte: &u8| MAY_NEED_ESCAPE[usize::from(*byte)];
    // One branch for each four bytes.
    let is_plain = |chunk: &&[u8; 4]| !chunk.iter().fold(false, |any, byte| any | is_special(byte));
    let plain = 4 * bytes.as_chunks().0.iter().take_while(is_plain).count();
    bytes[plain..].iter().position(is_special).map(|at| plain + at)
}

fn write_special(out: &mut impl Write, special: char) -> fmt::Result {
    match special {
        '"' => out.write_str("\\\""),
        '\\' => out.write_str("\\\\"),
        '\n' => out.write_str("\\n"),
        '\r' => out.write_str("\\r"),
        '\t' => out.write_str("\\t"),
        '\u{8}' => out.write_str("\\b"),
        '\u{c}' => out.write_str("\\f"),
        ..='\x7f' | '\u{2028}' | '\u{2029}' => write!(out, "\\u{:04x}", u32::from(special)),
        _ => out.write_char(special),
    }
}
