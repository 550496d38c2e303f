//! Values as source text, for the formatter to lay out.

use std::fmt::{self, Write};

use crate::syntax::is_identifier;
use crate::text::Literal;
use crate::value::{Mapping, Value, View};

/// Writes a value that is wholly known and unmarked.
pub(super) fn expression(out: &mut impl Write, value: &Value) -> fmt::Result {
    match value.view() {
        View::Null | View::Unknown | View::Hidden => out.write_str("null"),
        View::Bool(flag) => write!(out, "{flag}"),
        View::Number(number) => write!(out, "{number}"),
        View::String(text) => write!(out, "{}", Literal(text)),
        View::List(items) | View::Set(items) | View::Tuple(items) => {
            out.write_char('[')?;
            for (index, item) in items.iter().enumerate() {
                out.write_str(if index > 0 { ", " } else { "" })?;
                expression(out, item)?;
            }
            out.write_char(']')
        }
        View::Map(entries) | View::Object(entries) if entries.is_empty() => out.write_str("{}"),
        View::Map(entries) | View::Object(entries) => {
            out.write_str("{\n")?;
            attributes(out, entries)?;
            out.write_char('}')
        }
    }
}

/// Writes one `key = value` for each entry.
pub(super) fn attributes(out: &mut impl Write, entries: Mapping<'_>) -> fmt::Result {
    for (key, value) in entries.iter() {
        if is_identifier(key) { write!(out, "{key} = ") } else { write!(out, "{} = ", Literal(key)) }?;
        expression(out, value)?;
        out.write_char('\n')?;
    }
    Ok(())
}
