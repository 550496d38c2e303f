//! The signature that is shown under the input while the cursor is inside a call.

use std::ops::Range;

use hclx::{Function, Module};

use super::cursor::Cursor;
use super::style::Style;

/// A hint that is only to be read: no key inserts it.
pub(super) struct Signature(String);

impl rustyline::hint::Hint for Signature {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Signature {
    /// That of the innermost call that is open at the end of `text`. In colour, its next parameter stands out.
    pub fn at_end_of(text: &str, module: &Module, color: bool) -> Option<Self> {
        let (name, position) = Cursor::at_end_of(text).call()?;
        let function = module.function(name).ok()?;
        let signature = function.to_string();
        if !color {
            return Some(Self(format!("\n  {signature}")));
        }
        let Range { start, end } = parameter_name(&function, &signature, position).unwrap_or_default();
        let (before, name, after) = (&signature[..start], &signature[start..end], &signature[end..]);
        Some(Self(format!(
            "\n  {}{}{}",
            Style::FAINT.on(before),
            Style::STRONG.on(name),
            Style::FAINT.on(after)
        )))
    }
}

/// Where `signature` names the parameter that takes the argument at `position`.
fn parameter_name(function: &Function, signature: &str, position: usize) -> Option<Range<usize>> {
    let name = function.parameter(position)?.name();
    let mut mentions = signature.match_indices(name).map(|(start, _)| start..start + name.len());
    mentions.find(|found| {
        signature[..found.start].ends_with(['(', ' ']) && signature[found.end..].starts_with([':', '?'])
    })
}
