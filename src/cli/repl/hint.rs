//! What is shown beside the input: what an unfinished entry waits for, and the signature of an open call.

use std::ops::Range;

use hclx::ide::{Draft, Prompt, Signature};

use super::entry::expression_in;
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
    pub fn at(text: &str, position: usize, prompt: Prompt<'_>, color: bool) -> Option<Self> {
        let (code, mut pieces) = (expression_in(&text[..position])?, Vec::new());
        // Further lines have no prompt, so an empty one would look like a long evaluation.
        if position == text.len() && text.ends_with('\n') {
            let mut draft = Draft::default();
            draft.push_line(code);
            pieces.extend(
                draft.awaited().map(|closer| (Style::FAINT, format!("  … waiting for {closer}, or Ctrl-C"))),
            );
        }
        pieces.extend(prompt.signature(code, code.len()).iter().flat_map(signature));
        let painted = |(style, text): (Style, String)| if color { style.on(&text).to_string() } else { text };
        (!pieces.is_empty()).then(|| Self(pieces.into_iter().map(painted).collect()))
    }
}

/// The signature on a line of its own, in which the name of the current parameter stands out.
fn signature(Signature { label, parameters, active, .. }: &Signature) -> [(Style, String); 3] {
    let name = active
        .map(|active| parameters[active].start)
        .map(|start| start..start + label[start..].find([':', '?']).unwrap_or(0));
    let Range { start, end } = name.unwrap_or_default();
    [
        (Style::FAINT, format!("\n  {}", &label[..start])),
        (Style::STRONG, label[start..end].into()),
        (Style::FAINT, label[end..].into()),
    ]
    .map(|(style, text)| (style, printable(&text)))
}
