//! Comma-separated values, read as strictly as Go reads them.

use std::borrow::Cow;

use crate::diagnostic::{Code, Fault, shorten};
use crate::function::Call;
use crate::text::{Keys, Str};
use crate::types::{ObjectType, Type};
use crate::value::{DecodeError, Value};

builtins! {
    /// Reads comma-separated values (RFC 4180) as a list of objects. The first line names the attributes,
    /// and every value is a string.
    #[example(r#"csvdecode("host,port\nweb,80")"# => r#"tolist([{ host = "web", port = "80" }])"#)]
    #[returns(|query| Ok(query.only_statically(Type::list(Type::object_of(Type::String)))))]
    fn csvdecode(call: &Call, csv: &str) -> Value {
        let text = with_plain_line_ends(csv);
        call.context.ensure_room(estimated_weight(&text))?;
        table(&text).map_err(|error| error.in_argument(&text, "the string must be valid CSV"))
    }
}

fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    let text = text.strip_suffix('\r').unwrap_or(text);
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

/// Short fields take many times more room as values than as text.
fn estimated_weight(text: &str) -> usize {
    let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count();
    (count(b',') + 4 * count(b'\n')).saturating_mul(size_of::<Value>())
}

fn table(text: &str) -> Result<Value, DecodeError> {
    let mut reader = Reader { text, rest: text };
    let mut fields = Vec::new();
    let start = reader.record(&mut fields)?.ok_or_else(|| mistake(0, "there is no header line"))?;
    let (keys, columns) = Keys::split(fields.iter().cloned().zip(0..).collect());
    let is_repeated =
        |&(column, name): &(usize, &Str)| keys.position(name).is_some_and(|at| columns[at] != column);
    if let Some((_, name)) = fields.iter().enumerate().find(is_repeated) {
        return Err(mistake(start, format_args!("two columns are named `{}`", shorten(name, 60))));
    }
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    while let Some(start) = reader.record(&mut fields)? {
        if fields.len() != columns.len() {
            let (found, needed) = (fields.len(), columns.len());
            return Err(mistake(
                start,
                format_args!("the header has {needed} fields, but a row has {found}"),
            ));
        }
        row.extend(columns.iter().map(|&column| Value::from(std::mem::take(&mut fields[column]))));
        rows.push(Value::object_from(keys.clone(), row.drain(..)));
    }
    let row_type = ObjectType::new(keys, vec![Type::String; columns.len()], Type::Never);
    Ok(Value::list_of(row_type.into(), rows))
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

impl Reader<'_> {
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Replaces `fields` with those of the next line that is not empty, and tells where that starts.
    fn record(&mut self, fields: &mut Vec<Str>) -> Result<Option<usize>, DecodeError> {
        self.rest = self.rest.trim_start_matches('\n');
        if self.rest.is_empty() {
            return Ok(None);
        }
        let start = self.offset();
        fields.clear();
        loop {
            fields.push(if self.rest.starts_with('"') { self.quoted()? } else { self.bare() });
            match self.rest.bytes().next() {
                None | Some(b'\n') => return Ok(Some(start)),
                Some(b',') => self.rest = &self.rest[1..],
                _ => return Err(mistake(self.offset(), "quotes must enclose a whole field")),
            }
        }
    }

    fn bare(&mut self) -> Str {
        let end = memchr::memchr3(b',', b'\n', b'"', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let field;
        (field, self.rest) = self.rest.split_at(end);
        field.into()
    }

    fn quoted(&mut self) -> Result<Str, DecodeError> {
        let start = self.offset();
        while let Some(inside) = self.rest.strip_prefix('"') {
            self.rest = inside.split_once('"').ok_or_else(|| mistake(start, "a quote is never closed"))?.1;
        }
        let field = &self.text[start + 1..self.offset() - 1];
        Ok(if field.contains('"') { field.replace("\"\"", "\"").into() } else { field.into() })
    }
}

fn mistake(offset: usize, problem: impl std::fmt::Display) -> DecodeError {
    DecodeError { offset, fault: Fault::new(Code::Syntax, "invalid CSV").detail(problem) }
}
