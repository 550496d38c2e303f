//! Strings with interpolations and directives.

use super::evaluator::{Evaluator, Loops};
use crate::check::{Loop, Node, Part, wrong_interpolation};
use crate::diagnostic::Span;
use crate::text::Str;
use crate::types::Type;
use crate::value::{Marks, Unknown, Value, View};

/// An unknown string remembers at most this many bytes of its start.
const LONGEST_PREFIX: usize = 128;

/// What a template has met so far. Its text is in the evaluator's buffer.
struct Rendering {
    span: Span,
    /// Where in the buffer the first unknown part stands.
    unknown_at: Option<usize>,
    marks: Marks,
}

impl Evaluator<'_> {
    pub fn template(&mut self, node: &Node, parts: &[Part], loops: Loops<'_>) -> Value {
        self.text.reserve(64);
        let (start, before) = (self.text.len(), self.failures.checkpoint());
        let mut rendering = Rendering { span: node.span, unknown_at: None, marks: Marks::NONE };
        self.render(parts, loops, &mut rendering);
        let unknown = || Unknown::of(&Type::String).not_null();
        let value = match rendering.unknown_at {
            _ if self.failures.is_fatal() => Value::UNKNOWN,
            None => Str::from(&self.text[start..]).into(),
            Some(_) if self.failures.any_since(before) => unknown().into(),
            Some(end) => {
                let prefix = &self.text[start..end];
                unknown().starting_with(&prefix[..prefix.floor_char_boundary(LONGEST_PREFIX)]).into()
            }
        };
        let copied = self.context.spend_on_bytes(self.text.len() - start);
        self.text.truncate(start);
        match copied {
            Ok(()) => self.made(value, node.span).with_marks(rendering.marks),
            Err(fault) => self.fail_with(node.span, fault),
        }
    }

    fn render(&mut self, parts: &[Part], loops: Loops<'_>, rendering: &mut Rendering) {
        for part in parts {
            let (start, was_known) = (self.text.len(), rendering.unknown_at.is_none());
            let is_known = match part {
                Part::Text(text) => self.append(text, rendering),
                Part::Value(node) => self.interpolate(node, loops, rendering),
                Part::If { condition, branches } => self.render_if(condition, branches, loops, rendering),
                Part::For { head, body } => self.render_for(head, body, loops, rendering),
            };
            // A directive with an unknown in it is unknown from its start.
            if was_known && (!is_known || rendering.unknown_at.is_some()) {
                rendering.unknown_at = Some(start);
            }
        }
    }

    /// Adds text to the buffer. Like the other steps of rendering, it tells whether the text is known.
    #[inline]
    fn append(&mut self, text: &str, rendering: &Rendering) -> bool {
        match self.context.ensure_room(self.text.len() + text.len()) {
            Ok(()) => self.text.push_str(text),
            Err(fault) => drop(self.fail_with(rendering.span, fault)),
        }
        true
    }

    fn interpolate(&mut self, node: &Node, loops: Loops<'_>, rendering: &mut Rendering) -> bool {
        let value = self.operand(node, loops);
        match value.view() {
            View::String(text) => self.append(text, rendering),
            View::Number(number) => {
                number.write_to(&mut self.text);
                self.append("", rendering)
            }
            _ => {
                if !value.is_null() {
                    rendering.marks |= value.marks();
                }
                if value.is_known()
                    && let Some(text) =
                        self.primitive(&value, &Type::String, node, loops, wrong_interpolation)
                {
                    self.append(text.as_str().unwrap_or_default(), rendering);
                }
                value.is_known()
            }
        }
    }

    fn render_if(
        &mut self,
        condition: &Node,
        branches: &[Box<[Part]>; 2],
        loops: Loops<'_>,
        rendering: &mut Rendering,
    ) -> bool {
        let truth = self.condition(condition, loops, &mut rendering.marks);
        for (parts, when) in branches.iter().zip([true, false]) {
            if truth == Some(when) {
                self.render(parts, loops, rendering);
            } else if self.has_marks || !self.context.shortcuts {
                // Both branches are strings, so the other one matters only through its marks.
                let (start, mut discarded) = (self.text.len(), Rendering { unknown_at: None, ..*rendering });
                self.attempt(|evaluator| evaluator.render(parts, loops, &mut discarded));
                self.text.truncate(start);
                rendering.marks |= discarded.marks;
            }
        }
        truth.is_some()
    }

    fn render_for(
        &mut self,
        head: &Loop,
        body: &[Part],
        loops: Loops<'_>,
        rendering: &mut Rendering,
    ) -> bool {
        let collection = self.operand(&head.collection, loops);
        if !self.is_iterable(&collection, head, loops) || !collection.is_known() {
            return false;
        }
        let mut rounds = Rendering { span: rendering.span, unknown_at: None, marks: Marks::NONE };
        self.each_element(&collection, head, loops, |evaluator, loops| {
            evaluator.render(body, loops, &mut rounds);
            0
        });
        let is_known = rounds.unknown_at.is_none();
        rendering.marks |= collection.marks() | if is_known { rounds.marks } else { Marks::NONE };
        is_known
    }
}
