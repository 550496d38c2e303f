//! Recording an [`Index`] for a file, an expression or a template, in the scope of a module.

use super::{DefinitionChecker, Extra};
use crate::check::{Checking, Facts, Index, Names, ScopedName, Target};
use crate::diagnostic::{Source, Span};
use crate::function::Context;
use crate::module::model::{Blueprint, Slot, SourceExpr};
use crate::syntax;
use crate::text::Str;
use crate::types::Type;

impl Blueprint {
    /// The index of those expressions of the definitions `slots` that stand in `source`.
    ///
    /// It also covers each of the `wanted` expressions that belongs to no definition, such as a misspelt input.
    pub fn index(
        &self,
        source: &Source,
        slots: impl IntoIterator<Item = Slot>,
        wanted: &[&SourceExpr],
        context: &Context<'_>,
    ) -> Index {
        let mut index = Index::new(source);
        for slot in slots {
            self.checked(slot, context);
            DefinitionChecker::new(self, context).recording(&mut index).definition(slot);
        }
        index = index.sorted();
        for written in Vec::from_iter(wanted.iter().filter(|written| !index.covers(written.expr.span))) {
            DefinitionChecker::new(self, context).recording(&mut index).compile(written);
        }
        index.sorted()
    }

    /// The index of an expression from outside, which also sees the `extras`.
    pub fn index_expression(&self, written: &SourceExpr, extras: Vec<Extra>, context: &Context<'_>) -> Index {
        let mut index = Index::new(&written.source);
        let mut checker = DefinitionChecker::new(self, context).recording(&mut index);
        checker.extras = extras;
        checker.compile(written);
        index.sorted()
    }

    /// The index of a template that is given `variables`. Any other name in it is `any`.
    pub fn index_template(
        &self,
        SourceExpr { source, expr }: &SourceExpr,
        variables: impl IntoIterator<Item = (Str, Type)>,
        context: &Context<'_>,
    ) -> Index {
        let mut names: Names = variables.into_iter().map(|(name, ty)| (name, Facts::of(ty))).collect();
        syntax::for_each_reference(expr, |reference| {
            names.entry(reference.root.into()).or_insert(Facts::ANY);
        });
        let mut index = Index::new(source);
        index.scoped_names.extend(names.iter().map(|(name, facts)| ScopedName {
            name: name.clone(),
            ty: facts.ty.clone(),
            declaration: None,
            scope: source.span(),
        }));
        let mut findings = Vec::new();
        let checking = Checking::new(&self.registry, context, &mut findings);
        Checking { index: Some(&mut index), ..checking }.compile(expr, source, &mut &names);
        for (_, target) in &mut index.references {
            if let Target::Slot(slot) = *target {
                *target = Target::Scoped(slot);
            }
        }
        index.sorted()
    }

    /// Runs `compile` with the `extras` recorded as visible in `scope`. Then it turns each slot that the
    /// expression reads into the extra that it stands for, if any.
    pub(super) fn with_extras_indexed<T>(
        &self,
        index: &mut Index,
        extras: Vec<Extra>,
        scope: Span,
        compile: impl FnOnce(&mut Index) -> T,
    ) -> T {
        let (first_name, first_reference) = (index.scoped_names.len(), index.references.len());
        let named = extras.iter().filter(|extra| !extra.name.is_empty());
        let unnamed = extras.len() - named.clone().count();
        index.scoped_names.extend(named.map(|extra| ScopedName {
            name: extra.name.clone(),
            ty: extra.facts.ty.clone(),
            declaration: extra.declaration.clone(),
            scope,
        }));
        let result = compile(index);
        for (_, target) in &mut index.references[first_reference..] {
            if let Target::Slot(slot) = *target
                && let Some(extra) =
                    slot.checked_sub(self.definitions.len()).filter(|&extra| extra < extras.len())
            {
                // Only the first extra can lack a name.
                *target = Target::Scoped(first_name + extra - unnamed);
            }
        }
        result
    }
}
