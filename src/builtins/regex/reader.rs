//! The smallest parts of RE2 syntax: characters, escapes, counts and names.

use crate::builtins::cursor::Cursor;
use crate::diagnostic::Fault;
use crate::function::Context;

/// A position in a pattern.
pub(super) struct Reader<'a> {
    pattern: &'a str,
    pub cursor: Cursor<'a>,
    pub context: &'a Context<'a>,
    bytes_made: usize,
}

impl<'a> Reader<'a> {
    pub fn new(pattern: &'a str, context: &'a Context<'a>) -> Self {
        Self { pattern, cursor: Cursor::new(pattern), context, bytes_made: 0 }
    }

    /// The fault of a mistake that ends where the reader stands.
    pub fn invalid(&self, problem: &str) -> Fault {
        const SHOWN: usize = 24;
        let read = &self.pattern[..self.pattern.len() - self.cursor.rest().len()];
        let shown = &read[read.ceil_char_boundary(read.len().saturating_sub(SHOWN))..];
        let ellipsis = if shown.len() < read.len() { "…" } else { "" };
        Fault::argument(0, "the pattern is not a valid regular expression")
            .detail(format_args!("after `{ellipsis}{shown}`: {problem}"))
    }

    /// Counts a part of the translation, which can be a thousand times larger than its text.
    pub fn account_for(&mut self, bytes: usize) -> Result<(), Fault> {
        self.bytes_made += bytes;
        self.context.ensure_room(self.bytes_made)?;
        self.context.spend_on_bytes(bytes)
    }

    /// Reads `*`, `+`, `?` or counts in braces, as the least and the most. Other braces are plain text.
    pub fn counts(&mut self) -> Option<(u32, Option<u32>)> {
        let mut ahead = self.cursor;
        let counts = match ahead.next()? {
            '*' => (0, None),
            '+' => (1, None),
            '?' => (0, Some(1)),
            '{' => braced_counts(&mut ahead)?,
            _ => return None,
        };
        self.cursor = ahead;
        Some(counts)
    }

    /// Reads what follows `\Q`, up to `\E` or the end.
    pub fn quoted_text(&mut self) -> &'a str {
        self.cursor.until(r"\E").unwrap_or_else(|| self.cursor.take_while(|_| true))
    }

    /// Reads a group's name and the `>` after it.
    pub fn group_name(&mut self) -> Result<&'a str, Fault> {
        match self.cursor.take_while(|c| c.is_ascii_alphanumeric() || c == '_') {
            name if !name.is_empty() && self.cursor.eat(">") => Ok(name),
            "" if self.cursor.eat("=") || self.cursor.eat("!") => {
                Err(self.invalid("looking behind is not supported"))
            }
            _ => Err(self.invalid("a group's name is ASCII letters, digits and `_`, and ends with `>`")),
        }
    }

    /// Reads one character, plain or escaped. Its code may be that of a surrogate.
    pub fn character(&mut self) -> Result<u32, Fault> {
        match self.cursor.next() {
            Some('\\') => self.escape().ok_or_else(|| self.invalid("there is no such escape")),
            Some(c) => Ok(c.into()),
            None => Err(self.invalid("a `[` is not closed")),
        }
    }

    fn escape(&mut self) -> Option<u32> {
        let cursor = &mut self.cursor;
        match cursor.next()? {
            'a' => Some(0x07),
            't' => Some(0x09),
            'n' => Some(0x0a),
            'v' => Some(0x0b),
            'f' => Some(0x0c),
            'r' => Some(0x0d),
            'x' if cursor.eat("{") => {
                let code = u32::from_str_radix(cursor.take_while(|c| c.is_ascii_hexdigit()), 16).ok()?;
                (cursor.eat("}") && code <= char::MAX.into()).then_some(code)
            }
            'x' => Some(cursor.digit(16)? * 16 + cursor.digit(16)?),
            first @ '0'..='7' => {
                // A lone digit other than 0 would refer back to a group.
                let Some(second) = cursor.digit(8) else { return (first == '0').then_some(0) };
                let code = first.to_digit(8)? * 8 + second;
                Some(cursor.digit(8).map_or(code, |third| code * 8 + third))
            }
            c => (c.is_ascii() && !c.is_ascii_alphanumeric()).then_some(c.into()),
        }
    }
}

fn braced_counts(cursor: &mut Cursor) -> Option<(u32, Option<u32>)> {
    let min = count(cursor)?;
    if cursor.eat(",}") {
        return Some((min, None));
    }
    let max = if cursor.eat(",") { count(cursor)? } else { min };
    cursor.eat("}").then_some((min, Some(max)))
}

fn count(cursor: &mut Cursor) -> Option<u32> {
    if cursor.eat("0") { Some(0) } else { cursor.number().map(|count| count.try_into().unwrap_or(u32::MAX)) }
}
