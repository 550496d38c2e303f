//! The signature of the call around the cursor.

use std::ops::Range;
use std::path::Path;

use super::Workspace;
use super::describe::Documentation;
use super::file::File;
use crate::function::Arity;
use crate::syntax::{self, ExprKind, TokenKind};

/// A function's signature, and the parameter that is being given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// The signature on one line, such as `upper(text: string) -> string`.
    pub label: String,
    /// Where each parameter stands in the label.
    pub parameters: Vec<Range<usize>>,
    /// The position of the parameter at the cursor. There is none after too many arguments.
    pub active: Option<usize>,
    /// What the function does.
    pub documentation: Documentation,
}

impl Workspace {
    /// The signature of the innermost call whose parentheses hold `offset`.
    pub fn signature(&self, path: impl AsRef<Path>, offset: usize) -> Option<Signature> {
        self.open(path.as_ref())?.signature(offset)
    }
}

impl File {
    pub fn signature(&self, offset: usize) -> Option<Signature> {
        let text = self.source().text();
        // A call that is not closed yet ends with its last token, and the cursor may be beyond that.
        let offset = text.get(..offset)?.trim_end().len();
        let (call, given) = self.cursor(offset).exprs.into_iter().rev().find_map(|expr| {
            let ExprKind::Call(call) = &expr.kind else { return None };
            Some((call, commas_in_open_call(text.get(call.name.span.end as usize..offset)?)?))
        })?;
        let function = self.module.function(&call.name.text).ok()?;
        let (label, mut end) = (function.to_string(), function.name().len());
        let parameters = function.parameters().iter().filter_map(|parameter| {
            let start = end + label[end..].find(parameter.name())?;
            let ty = format!(": {}", parameter.ty());
            end = start + label[start..].find(&ty)? + ty.len();
            Some(start..end)
        });
        let parameters: Vec<_> = parameters.collect();
        let rest = function.parameters().iter().position(|parameter| parameter.arity() == Arity::Variadic);
        let active = (given < parameters.len()).then_some(given).or(rest);
        Some(Signature { label, parameters, active, documentation: Documentation::of_function(&function) })
    }
}

/// The number of commas between the arguments in `text`, if its first parenthesis is still open at its end.
fn commas_in_open_call(text: &str) -> Option<usize> {
    let (mut depth, mut commas) = (0_usize, 0);
    for (kind, span) in syntax::tokens(text) {
        match (kind, &text[span.range()]) {
            (TokenKind::Bracket, closer) if closer.ends_with([')', ']', '}']) => {
                depth = depth.checked_sub(1).filter(|&left| left > 0)?
            }
            (TokenKind::Bracket, _) => depth += 1,
            (TokenKind::Punctuation, ",") if depth == 1 => commas += 1,
            _ => {}
        }
    }
    (depth > 0).then_some(commas)
}
