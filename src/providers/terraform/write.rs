//! Values as source text, laid out as `tofu fmt` would.

use std::borrow::Cow;
use std::fmt::{self, Write};

use crate::syntax::is_identifier;
use crate::text::grapheme_count;
use crate::text::needs_escape;
use crate::value::{Mapping, Value, View};

/// Writes a value that is wholly known and unmarked. Its lines are not indented yet.
pub(super) fn expression(out: &mut impl Write, value: &Value) -> fmt::Result {
    match value.view() {
        View::Null | View::Unknown | View::Hidden => out.write_str("null"),
        View::Bool(flag) => write!(out, "{flag}"),
        View::Number(number) => write!(out, "{number}"),
        View::String(text) => out.write_str(&quoted(text)),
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

/// Writes one `key = value` for each entry. Neighbours that take one line each have their `=` aligned.
pub(super) fn attributes(out: &mut impl Write, entries: Mapping<'_>) -> fmt::Result {
    let lines: Vec<Line<'_>> = entries.iter().map(|(key, value)| Line::new(key, value)).collect();
    for run in lines.chunk_by(|above, below| above.is_single && below.is_single) {
        let widest = run.iter().map(|line| line.key_width).max().unwrap_or(0);
        for line in run {
            write!(out, "{}{} = ", line.key, " ".repeat(widest - line.key_width))?;
            expression(out, line.value)?;
            out.write_char('\n')?;
        }
    }
    Ok(())
}

/// Indents by brackets. A line that opens several adds one level, which ends when all of them are closed.
pub(super) fn indented(out: &mut impl Write, text: &str) -> fmt::Result {
    let mut levels: Vec<isize> = Vec::new();
    for line in text.split_inclusive('\n') {
        let mut change = bracket_change(line);
        while change < 0
            && let Some(open) = levels.pop()
        {
            change += open;
        }
        // What is left of a level that was closed in part still counts for this line.
        let is_partly_closed = change > 0 && bracket_change(line) < 0;
        write!(out, "{}{line}", "  ".repeat(levels.len() + usize::from(is_partly_closed)))?;
        levels.extend((change > 0).then_some(change));
    }
    Ok(())
}

fn bracket_change(line: &str) -> isize {
    let (mut bytes, mut is_quoted, mut change) = (line.bytes(), false, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => is_quoted = !is_quoted,
            b'[' | b'{' if !is_quoted => change += 1,
            b']' | b'}' if !is_quoted => change -= 1,
            _ => {}
        }
    }
    change
}

struct Line<'a> {
    key: Cow<'a, str>,
    key_width: usize,
    value: &'a Value,
    is_single: bool,
}

impl<'a> Line<'a> {
    fn new(key: &'a str, value: &'a Value) -> Self {
        let key = if is_identifier(key) { Cow::Borrowed(key) } else { quoted(key).into() };
        Self { key_width: grapheme_count(&key), key, value, is_single: takes_one_line(value) }
    }
}

fn takes_one_line(value: &Value) -> bool {
    match value.as_sequence() {
        Some(items) => items.iter().all(takes_one_line),
        None => value.as_mapping().is_none_or(Mapping::is_empty),
    }
}

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for (at, c) in text.char_indices() {
        match c {
            '\n' | '\r' | '\t' | '"' | '\\' => out.extend(c.escape_default()),
            '$' | '%' if text[at + 1..].starts_with('{') => out.extend([c, c]),
            _ if !needs_escape(c) => out.push(c),
            '\0'..='\u{ffff}' => out += &format!("\\u{:04x}", c as u32),
            _ => out += &format!("\\U{:08x}", c as u32),
        }
    }
    out + "\""
}
