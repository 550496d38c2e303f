use std::fmt::{self, Write};

use crate::value::{Mapping, Value, View};

/// A quoted string moves to a new line at the first space past this column.
const WIDTH: usize = 80;

/// A key of more bytes than this stands on a line of its own, after a `?`.
const LONGEST_SIMPLE_KEY: usize = 128;

/// Writes a value as `yamlencode` does. One that is unknown or marked anywhere is an error.
pub(super) fn write_yaml(value: &Value, out: &mut impl Write) -> fmt::Result {
    let mut writer = Writer { out, column: 0, number: String::new() };
    match value.view() {
        View::String(text) => writer.string(text, 2)?,
        _ => writer.value(value, 0)?,
    }
    writer.start_line(0)?;
    let is_bare_word = matches!(value.view(), View::Null | View::Bool(_) | View::Number(_));
    if is_bare_word { writer.put("...\n") } else { Ok(()) }
}

struct Writer<'a, W> {
    out: &'a mut W,
    column: usize,
    number: String,
}

impl<W: Write> Writer<'_, W> {
    /// Writes a value from the current column on. Its further lines are indented by `indent`.
    fn value(&mut self, value: &Value, indent: usize) -> fmt::Result {
        match value.view() {
            View::Unknown | View::Hidden => Err(fmt::Error),
            View::Null => self.put("null"),
            View::Bool(flag) => self.put(if flag { "true" } else { "false" }),
            View::Number(number) => {
                self.number.clear();
                number.write_to(&mut self.number);
                self.column += self.number.len();
                self.out.write_str(&self.number)
            }
            View::String(text) => self.string(text, indent),
            View::List(items) | View::Set(items) | View::Tuple(items) => self.sequence(items, indent),
            View::Map(entries) | View::Object(entries) => self.mapping(entries, indent),
        }
    }

    fn sequence(&mut self, items: &[Value], indent: usize) -> fmt::Result {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.start_line(indent)?;
            }
            self.put("- ")?;
            self.value(item, indent + 2)?;
        }
        if items.is_empty() { self.put("[]") } else { Ok(()) }
    }

    fn mapping(&mut self, entries: Mapping<'_>, indent: usize) -> fmt::Result {
        for (index, (key, value)) in entries.iter().enumerate() {
            if index > 0 {
                self.start_line(indent)?;
            }
            if key.len() > LONGEST_SIMPLE_KEY || key.contains(is_break) {
                self.put("? ")?;
                self.string(key, indent + 2)?;
                self.start_line(indent)?;
                self.put(": ")?;
                self.value(value, indent + 2)?;
            } else {
                self.quoted(key, None)?;
                self.after_simple_key(value, indent)?;
            }
        }
        if entries.is_empty() { self.put("{}") } else { Ok(()) }
    }

    fn after_simple_key(&mut self, value: &Value, indent: usize) -> fmt::Result {
        if value.elements().is_none_or(<[Value]>::is_empty) {
            self.put(": ")?;
            return self.value(value, indent + 2);
        }
        let indent = if value.as_mapping().is_some() { indent + 2 } else { indent };
        self.put(":")?;
        self.start_line(indent)?;
        self.value(value, indent)
    }

    fn string(&mut self, text: &str, indent: usize) -> fmt::Result {
        if text.contains('\n') && fits_block(text) {
            self.block(text, indent)
        } else {
            self.quoted(text, Some(indent))
        }
    }

    fn block(&mut self, text: &str, indent: usize) -> fmt::Result {
        // A reader could not tell the indentation from a first line that is empty or starts with a space.
        self.put(if text.starts_with(|c| c == ' ' || is_break(c)) { "|2" } else { "|" })?;
        self.put(match text.strip_suffix(is_break) {
            None => "-\n",
            Some(before) if before.is_empty() || before.ends_with(is_break) => "+\n",
            Some(_) => "\n",
        })?;
        self.column = 0;
        for line in text.split_inclusive(is_break) {
            if !line.starts_with(is_break) {
                self.start_line(indent)?;
            }
            self.out.write_str(line)?;
            self.column = if line.ends_with(is_break) { 0 } else { indent + line.len() };
        }
        Ok(())
    }

    /// Writes text in double quotes. With an `indent` it may be folded.
    fn quoted(&mut self, text: &str, indent: Option<usize>) -> fmt::Result {
        self.put("\"")?;
        let is_plain = |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
        if self.column + text.len() <= WIDTH && text.bytes().all(is_plain) {
            self.put(text)?;
        } else {
            self.escaped_and_folded(text, indent)?;
        }
        self.put("\"")
    }

    fn escaped_and_folded(&mut self, text: &str, indent: Option<usize>) -> fmt::Result {
        // OpenTofu mistakes every character for a byte order mark if the first is one.
        let escapes_all = text.starts_with('\u{feff}');
        for (at, character) in text.char_indices() {
            let may_fold =
                || self.column > WIDTH && 0 < at && at + 1 < text.len() && !text[..at].ends_with(' ');
            if escapes_all
                || !is_printable(character)
                || is_break(character)
                || matches!(character, '"' | '\\')
            {
                self.escape(character)?;
            } else if let Some(indent) = indent.filter(|_| character == ' ' && may_fold()) {
                self.start_line(indent)?;
                self.put(if text[at + 1..].starts_with(' ') { "\\" } else { "" })?;
            } else {
                self.column += 1;
                self.out.write_char(character)?;
            }
        }
        Ok(())
    }

    fn escape(&mut self, character: char) -> fmt::Result {
        let letter = match character {
            '\0' => '0',
            '\x07'..='\r' => b"abtnvfr"[character as usize - 7].into(),
            '\x1b' => 'e',
            '"' | '\\' => character,
            '\u{85}' => 'N',
            '\u{a0}' => '_',
            '\u{2028}' => 'L',
            '\u{2029}' => 'P',
            ..='\u{ff}' => return self.put(&format!("\\x{:02X}", u32::from(character))),
            ..='\u{ffff}' => return self.put(&format!("\\u{:04X}", u32::from(character))),
            _ => return self.put(&format!("\\U{:08X}", u32::from(character))),
        };
        self.put("\\")?;
        self.put(letter.encode_utf8(&mut [0]))
    }

    /// Ends the line, unless a block has done so, and indents the next.
    #[inline]
    fn start_line(&mut self, indent: usize) -> fmt::Result {
        if std::mem::take(&mut self.column) > 0 {
            self.out.write_str("\n")?;
        }
        (0..indent / 2).try_for_each(|_| self.put("  "))
    }

    #[inline]
    fn put(&mut self, ascii: &str) -> fmt::Result {
        self.column += ascii.len();
        self.out.write_str(ascii)
    }
}

/// A block has no escapes, and a space at the end of a line would be easy to lose.
fn fits_block(text: &str) -> bool {
    text.chars().all(is_printable) && !text.split(is_break).any(|line| line.ends_with(' '))
}

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && character != '\u{feff}'
}
