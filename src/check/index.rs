//! What the checker can record about one source for an editor: types, definitions, functions and scopes.

use std::sync::Arc;

use super::Facts;
use super::checker::Checker;
use crate::diagnostic::{Location, Source, Span};
use crate::function::Function;
use crate::syntax::{self, Name};
use crate::text::Str;
use crate::types::Type;

/// The checker's results for the expressions of one source, by place. Batch runs record none.
pub(crate) struct Index {
    pub source: Source,
    /// Every expression, and every prefix of a path: `var.a`, `var.a.b` and `var.a.b[0]`.
    /// After a splat, a prefix has the type that one element gives.
    pub types: Vec<TypedSpan>,
    /// Every name that resolves, with the steps that belong to it, such as `var.region`.
    pub references: Vec<(Span, Target)>,
    /// Every `.name` after such a name or another term, whether or not there is such an attribute.
    pub attributes: Vec<AttributeUse>,
    /// Every call of a function that exists.
    pub calls: Vec<CallSite>,
    /// Loop variables, dynamic iterators, `each`, `count`, `self` and temporaries.
    /// The name that a block binds has one entry for each expression in the block.
    pub scoped_names: Vec<ScopedName>,
}

#[derive(Clone)]
pub(crate) struct TypedSpan {
    pub span: Span,
    pub ty: Type,
    /// True if the code announces that it can be null, as `default = null` does, and no guard rules that out.
    pub may_be_null: bool,
}

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    /// A slot of the scope. In a module it is a definition; for `module.NAME` it is the call.
    Slot(usize),
    /// A position in [`Index::scoped_names`].
    Scoped(usize),
}

pub(crate) struct AttributeUse {
    /// The step, with its dot.
    pub span: Span,
    pub name: Str,
    /// The type of the value before the dot. [`Type::attribute_declaration`] finds the declaration.
    pub owner: Type,
}

pub(crate) struct CallSite {
    pub name: Span,
    /// From the name to the closing parenthesis.
    pub span: Span,
    pub arguments: Vec<Span>,
    pub function: Arc<Function>,
}

/// A name that is visible in only a part of a file.
pub(crate) struct ScopedName {
    pub name: Str,
    pub ty: Type,
    /// Where the name is bound: a loop's variable, or a dynamic block's label or `iterator`.
    pub declaration: Option<Location>,
    /// Where it is visible.
    pub scope: Span,
}

fn touches(span: Span, offset: usize) -> bool {
    (span.start as usize..=span.end as usize).contains(&offset)
}

impl Index {
    pub fn new(source: &Source) -> Self {
        Self {
            source: source.clone(),
            types: Vec::new(),
            references: Vec::new(),
            attributes: Vec::new(),
            calls: Vec::new(),
            scoped_names: Vec::new(),
        }
    }

    /// What is known about the expression or the prefix of a path that covers exactly `span`.
    pub fn type_of(&self, span: Span) -> Option<TypedSpan> {
        // The steps after a splat over a tuple are recorded once for each item.
        self.types.iter().filter(|typed| typed.span == span).cloned().reduce(|all, next| TypedSpan {
            span,
            ty: all.ty.join(next.ty),
            may_be_null: all.may_be_null || next.may_be_null,
        })
    }

    /// The innermost expression at `offset`. On a step of a path, it is the path up to that step.
    pub fn type_at(&self, offset: usize) -> Option<TypedSpan> {
        let around = self.types.iter().map(|typed| typed.span).filter(|span| touches(*span, offset));
        self.type_of(around.min_by_key(|span| (span.end as usize == offset, span.end - span.start))?)
    }

    pub fn reference_at(&self, offset: usize) -> Option<(Span, Target)> {
        self.references.iter().copied().find(|(span, _)| touches(*span, offset))
    }

    pub fn attribute_at(&self, offset: usize) -> Option<&AttributeUse> {
        self.attributes.iter().find(|used| touches(used.span, offset) && used.span.start as usize != offset)
    }

    /// The innermost call around `offset`.
    pub fn call_at(&self, offset: usize) -> Option<&CallSite> {
        self.calls.iter().filter(|call| touches(call.span, offset)).max_by_key(|call| call.span.start)
    }

    /// The scoped names that are visible at `offset`, innermost first, without those that are shadowed.
    pub fn names_at(&self, offset: usize) -> Vec<&ScopedName> {
        // While an expression is being typed, the cursor often stands in the blanks beside it.
        let (before, after) = self.source.text().split_at_checked(offset).unwrap_or_default();
        let start = before.trim_end_matches([' ', '\t']).len();
        let end = self.source.text().len() - after.trim_start_matches([' ', '\t']).len();
        let mut seen = foldhash::HashSet::default();
        let names = self.scoped_names.iter().rev();
        names
            .filter(|name| name.scope.start as usize <= end && start <= name.scope.end as usize)
            .filter(|name| seen.insert(&name.name))
            .collect()
    }
}

impl Checker<'_> {
    #[inline]
    pub fn record_type(&mut self, span: Span, facts: &Facts) {
        if let Some(index) = &mut self.index {
            index.types.push(TypedSpan { span, ty: facts.ty.clone(), may_be_null: facts.is_null() });
        }
    }

    pub fn record_reference(&mut self, span: Span, target: Target, facts: &Facts) {
        if let Some(index) = &mut self.index {
            index.references.push((span, target));
            self.record_type(span, facts);
        }
    }

    pub fn record_attribute(&mut self, span: Span, name: &Str, owner: &Type) {
        let Some(Index { attributes, .. }) = &mut self.index else { return };
        // The steps after a splat over a tuple are met once for each item.
        match attributes.iter_mut().rev().take_while(|used| used.span >= span).find(|used| used.span == span)
        {
            Some(used) => used.owner = used.owner.clone().join(owner.clone()),
            None => attributes.push(AttributeUse { span, name: name.clone(), owner: owner.clone() }),
        }
    }

    pub fn record_call(&mut self, call: &syntax::Call, span: Span, function: &Arc<Function>) {
        if let Some(index) = &mut self.index {
            let arguments = call.arguments.iter().map(|argument| argument.span).collect();
            index.calls.push(CallSite { name: call.name.span, span, arguments, function: function.clone() });
        }
    }

    /// Records a loop's variable, and gives its position among the scoped names.
    pub fn record_loop_variable(&mut self, name: &Name, facts: &Facts, scope: Span) -> usize {
        let Some(index) = &mut self.index else { return 0 };
        let position = index.scoped_names.len();
        index.scoped_names.push(ScopedName {
            name: Str::from(&name.text),
            ty: facts.ty.clone(),
            declaration: Some(self.source.at(name.span)),
            scope,
        });
        self.record_reference(name.span, Target::Scoped(position), facts);
        position
    }
}
