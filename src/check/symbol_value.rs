//! The values of symbol libraries: `symbols.library.name`, and inside a library `value.name`.

use std::sync::Arc;

use super::checker::{Checker, Typed};
use super::routine::CheckedRoutine;
use super::{Call, Facts, NodeKind};
use crate::diagnostic::{Code, Fault, Span};
use crate::function::{Function, Library, no_such_symbol};
use crate::syntax::{Reference, Step, StepKind};
use crate::text::Keys;
use crate::types::Type;

impl<'a> Checker<'a> {
    /// The value that a reference starts with and the steps that are left, if it leads into a library.
    pub fn symbol_value(
        &mut self,
        Reference { root, span, steps }: Reference<'a>,
    ) -> Option<(Typed, &'a [Step])> {
        let symbols = self.registry.symbols();
        let is_own = root == "value" && symbols.own.is_some();
        if !is_own && (root != "symbols" || (symbols.imports.is_empty() && symbols.own.is_none())) {
            return None;
        }
        let Some((first, after_first, rest)) = named_step(span, steps) else {
            let fault = Fault::new(Code::Undeclared, "the reference is incomplete")
                .detail("a dot and a name must follow");
            return Some((self.failing(fault, span), steps));
        };
        let (library, member) = match is_own {
            true => (symbols.library(None), Some((first, after_first, rest))),
            false => (symbols.library(Some(first)), named_step(after_first, rest)),
        };
        let (typed, rest) = match (library, member) {
            (Err(fault), _) => (self.failing(fault, after_first), rest),
            (Ok(library), None) => (self.all_values(library, after_first), rest),
            (Ok(library), Some((name, span, rest))) => match library.values.get(name) {
                Some(value) => (self.library_value(value, span), rest),
                None if !library.is_whole => {
                    (self.library_value(&Arc::new(Function::stand_in(name)), span), rest)
                }
                None => (self.failing(no_such_symbol("value", name, library.values.keys()), span), rest),
            },
        };
        self.record_type(typed.node.span, &typed.facts);
        Some((typed, rest))
    }

    fn library_value(&mut self, function: &Arc<Function>, span: Span) -> Typed {
        let result = CheckedRoutine::of(function).map(|checked| &checked.body.result);
        let facts = result.map_or(Facts::ANY, |result| Facts { is_rigid: false, ..result.facts.clone() });
        if let Some(value) = result.and_then(|result| result.constant()).filter(|_| self.context.shortcuts) {
            return Typed::new(
                NodeKind::Constant { value: value.clone(), is_reference: true },
                span,
                facts.stored(),
            );
        }
        self.may_add_marks |= function.may_add_marks;
        self.is_pure &= function.is_foldable;
        let call =
            Call { function: function.clone(), arguments: Box::default(), expansion: None, memo: None };
        Typed::new(NodeKind::Call(Box::new(call)), span, facts)
    }

    /// `symbols.library`, as an object.
    fn all_values(&mut self, library: &Library, span: Span) -> Typed {
        if !library.is_whole {
            return self.library_value(&Arc::new(Function::stand_in("")), span);
        }
        let values =
            library.values.iter().map(|(name, value)| (name.clone(), self.library_value(value, span)));
        let (keys, values) = Keys::split(values.collect());
        let ty = Type::object(keys.iter().cloned().zip(values.iter().map(|value| value.facts.ty.clone())));
        let nodes = values.into_iter().map(|value| value.node).collect();
        Typed::new(NodeKind::Object(keys, nodes), span, Facts::of(ty))
    }
}

/// If `steps` start with `.name`: that name, `span` extended over it, and the other steps.
fn named_step(span: Span, steps: &[Step]) -> Option<(&str, Span, &[Step])> {
    let (Step { kind: StepKind::Attribute(name), span: step }, rest) = steps.split_first()? else {
        return None;
    };
    Some((name, span.to(*step), rest))
}
