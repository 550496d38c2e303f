//! Strings with interpolations and directives.

use super::checker::{Checker, Typed};
use super::loops::Rounds;
use super::{Facts, NodeKind, Part};
use crate::diagnostic::{Code, Fault, Span};
use crate::syntax;
use crate::text::Str;
use crate::types::{Mismatch, Type};
use crate::value::Value;

/// What is known about a template from the parts checked so far.
struct Progress {
    /// The pieces of the text, for as long as all are known.
    known: Option<Vec<Value>>,
    is_constant: bool,
    always_fails: bool,
}

impl<'a> Checker<'a> {
    pub fn template(&mut self, parts: &'a [syntax::Part], span: Span) -> Typed {
        let mut progress = Progress { known: Some(Vec::new()), is_constant: true, always_fails: false };
        let parts = self.parts(parts, &mut progress);
        let facts = match progress.known {
            _ if progress.always_fails => Facts::FAILED,
            pieces => Facts {
                ty: Type::String,
                known: pieces.and_then(|pieces| self.joined(&pieces)),
                is_rigid: true,
                ..Facts::ANY
            },
        };
        self.fold(progress.is_constant, span, facts, || NodeKind::Template(parts))
    }

    fn parts(&mut self, parts: &'a [syntax::Part], progress: &mut Progress) -> Box<[Part]> {
        self.cost += parts.len();
        parts.iter().map(|part| self.part(part, progress)).collect()
    }

    /// Checks parts that may not run, and so tell nothing about the whole.
    fn inner_parts(&mut self, parts: &'a [syntax::Part]) -> Box<[Part]> {
        self.parts(parts, &mut Progress { known: None, is_constant: false, always_fails: false })
    }

    fn part(&mut self, part: &'a syntax::Part, progress: &mut Progress) -> Part {
        let (part, piece, fails) = match part {
            syntax::Part::Text(text) => {
                let text = Str::from(text);
                (Part::Text(text.clone()), Some(text.into()), false)
            }
            syntax::Part::Interpolation(expr) => {
                let typed = self.expression(expr);
                let Typed { node, facts, .. } = self.expect(typed, &Type::String, wrong_interpolation);
                progress.is_constant &= node.constant().is_some();
                let fails = facts.always_fails();
                (Part::Value(node), facts.known.and_then(|value| value.convert(&Type::String).ok()), fails)
            }
            syntax::Part::If { condition, then, otherwise } => {
                let Typed { node, facts, .. } = self.condition(condition);
                let branches = [(then, true), (otherwise, false)].map(|(parts, outcome)| {
                    self.dead_if(facts.rules_out(outcome), |checker| checker.inner_parts(parts))
                });
                (Part::If { condition: node, branches }, None, facts.always_fails())
            }
            syntax::Part::For { head, body } => {
                let (head, rounds, body) =
                    self.looping(head, end_of(body), |checker| checker.inner_parts(body));
                (Part::For { head, body }, None, rounds == Rounds::Failed)
            }
        };
        progress.always_fails |= fails;
        match (&mut progress.known, piece) {
            (Some(pieces), Some(piece)) => pieces.push(piece),
            _ => progress.known = None,
        }
        part
    }

    fn joined(&self, pieces: &[Value]) -> Option<Value> {
        let texts = || pieces.iter().filter_map(Value::as_str);
        self.context.allocate(texts().map(str::len).sum()).ok()?;
        Some(texts().collect::<String>().into())
    }
}

/// The offset after the last expression in `parts`.
fn end_of(parts: &[syntax::Part]) -> u32 {
    let end = |part: &syntax::Part| match part {
        syntax::Part::Text(_) => None,
        syntax::Part::Interpolation(expr) => Some(expr.span.end),
        syntax::Part::If { condition, then, otherwise } => {
            Some(condition.span.end.max(end_of(then)).max(end_of(otherwise)))
        }
        syntax::Part::For { head, body } => Some(head.collection.span.end.max(end_of(body))),
    };
    parts.iter().rev().find_map(end).unwrap_or(0)
}

/// The fault of an interpolated value that does not convert to a string. `None` means that it is null.
pub(crate) fn wrong_interpolation(mismatch: Option<Mismatch>) -> Fault {
    match mismatch {
        Some(mismatch) => mismatch
            .into_fault(Code::InvalidInterpolation, "a template takes only strings, numbers and bools"),
        None => Fault::new(Code::NullValue, "a template cannot hold null")
            .detail("this is null")
            .help(r#"give it a fallback, as in `x == null ? "" : x`"#),
    }
}
