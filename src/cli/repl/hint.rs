//! What is shown beside the input: what an unfinished entry waits for, and the signature of an open call.

use std::ops::Range;

use hclx::{Function, Module};

use super::cursor::Cursor;
use super::style::{Style, printable};

/// Text that is only to be read: no key inserts it.
pub(super) struct Hint(String);

impl rustyline::hint::Hint for Hint {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hint {
    /// The hint for a cursor at `position` in `text`.
    pub fn at(text: &str, position: usize, module: &Module, color: bool) -> Option<Self> {
        let cursor = Cursor::at_end_of(&text[..position]);
        let mut pieces = Vec::new();
        // Further lines have no prompt, so an empty one would look like a long evaluation.
        if let Some(closer) = cursor.awaited().filter(|_| position == text.len() && text.ends_with('\n')) {
            pieces.push((Style::FAINT, format!("  … waiting for {closer}, or Ctrl-C")));
        }
        if let Some((name, argument)) = cursor.call()
            && let Ok(function) = module.function(name)
        {
            pieces.extend(signature(&function, argument));
        }
        let painted = |(style, text): (Style, String)| if color { style.on(&text).to_string() } else { text };
        (!pieces.is_empty()).then(|| Self(pieces.into_iter().map(painted).collect()))
    }
}

/// The signature on a line of its own, in which the parameter for the argument at `position` stands out.
fn signature(function: &Function, position: usize) -> [(Style, String); 3] {
    let line = printable(&format!("\n  {function}"));
    let Range { start, end } = parameter_name(function, &line, position).unwrap_or_default();
    [(Style::FAINT, &line[..start]), (Style::STRONG, &line[start..end]), (Style::FAINT, &line[end..])]
        .map(|(style, text)| (style, text.to_owned()))
}

/// Where `signature` names the parameter that takes the argument at `position`.
fn parameter_name(function: &Function, signature: &str, position: usize) -> Option<Range<usize>> {
    let name = function.parameter(position)?.name();
    let mut mentions = signature.match_indices(name).map(|(start, _)| start..start + name.len());
    mentions.find(|found| {
        signature[..found.start].ends_with(['(', ' ']) && signature[found.end..].starts_with([':', '?'])
    })
}
