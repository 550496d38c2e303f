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
    /// The name in every call of a function that exists.
    pub calls: Vec<(Span, Arc<Function>)>,
    /// Loop variables, dynamic iterators, `each`, `count`, `self` and temporaries.
    /// The name that a block binds has one entry for each expression in the block.
    pub scoped_names: Vec<ScopedName>,
}

#[derive(Clone)]
pub(crate) struct TypedSpan {
    pub span: Span,
    pub ty: Type,
}

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    /// A slot of the scope. In a module it is a definition.
    Slot(usize),
    /// A position in [`Index::scoped_names`].
    Scoped(usize),
}

pub(crate) struct AttributeUse {
    /// The step, with its dot.
    pub span: Span,
    /// The type of the value before the dot. [`Type::attribute_declaration`] finds the declaration.
    pub owner: Type,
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

    /// Puts the entries in the order of their places, which the queries need.
    pub fn sorted(mut self) -> Self {
        self.types.sort_by_key(|typed| typed.span);
        self.references.sort_by_key(|(span, _)| *span);
        self.attributes.sort_by_key(|used| used.span);
        self
    }

    /// Whether any expression within `span` is recorded.
    pub fn covers(&self, span: Span) -> bool {
        let first = self.types.partition_point(|typed| typed.span.start < span.start);
        self.types.get(first).is_some_and(|typed| typed.span.start <= span.end)
    }

    /// What is known about the expression or the prefix of a path that covers exactly `span`.
    pub fn type_of(&self, span: Span) -> Option<TypedSpan> {
        let from = &self.types[self.types.partition_point(|typed| typed.span < span)..];
        // The steps after a splat over a tuple are recorded once for each item.
        from.iter()
            .take_while(|typed| typed.span == span)
            .cloned()
            .reduce(|all, next| TypedSpan { span, ty: all.ty.join(next.ty) })
    }

    /// The type of the value that the attribute step at `span` is applied to.
    pub fn owner_of(&self, span: Span) -> Option<Type> {
        let position = self.attributes.binary_search_by_key(&span, |used| used.span).ok()?;
        Some(self.attributes[position].owner.clone())
    }

    /// The function of the call whose name is at `span`.
    pub fn function(&self, span: Span) -> Option<&Arc<Function>> {
        self.calls.iter().find(|(name, _)| *name == span).map(|(_, function)| function)
    }

    /// The scoped names that are written within `span`, each with its place.
    pub fn scoped_in(&self, span: Span) -> impl Iterator<Item = (Span, &ScopedName)> {
        let from = &self.references[self.references.partition_point(|(at, _)| at.start < span.start)..];
        from.iter().take_while(move |(at, _)| at.start < span.end).filter_map(|(at, target)| match target {
            Target::Scoped(position) => Some((*at, &self.scoped_names[*position])),
            Target::Slot(_) => None,
        })
    }

    /// The scoped name that is written at exactly `span`.
    pub fn scoped_at(&self, span: Span) -> Option<&ScopedName> {
        self.scoped_in(span).next().filter(|(at, _)| *at == span).map(|(_, name)| name)
    }

    /// The scoped names that are visible at `offset`, innermost first, without those that are shadowed.
    pub fn names_at(&self, offset: usize) -> Vec<&ScopedName> {
        let mut seen = foldhash::HashSet::default();
        let names = self.scoped_names.iter().rev();
        names
            .filter(|name| name.scope.range().contains(&offset))
            .filter(|name| seen.insert(&name.name))
            .collect()
    }
}

impl Checker<'_> {
    #[inline]
    pub fn record_type(&mut self, span: Span, facts: &Facts) {
        if let Some(index) = &mut self.index {
            index.types.push(TypedSpan { span, ty: facts.ty.clone() });
        }
    }

    pub fn record_reference(&mut self, span: Span, target: Target, facts: &Facts) {
        if let Some(index) = &mut self.index {
            index.references.push((span, target));
            self.record_type(span, facts);
        }
    }

    pub fn record_attribute(&mut self, span: Span, owner: &Type) {
        let Some(Index { attributes, .. }) = &mut self.index else { return };
        // The steps after a splat over a tuple are met once for each item.
        match attributes.iter_mut().rev().take_while(|used| used.span >= span).find(|used| used.span == span)
        {
            Some(used) => used.owner = used.owner.clone().join(owner.clone()),
            None => attributes.push(AttributeUse { span, owner: owner.clone() }),
        }
    }

    pub fn record_call(&mut self, call: &syntax::Call, function: &Arc<Function>) {
        if let Some(index) = &mut self.index {
            index.calls.push((call.name.span, function.clone()));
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
