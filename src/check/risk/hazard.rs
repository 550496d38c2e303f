//! Hazards: the places where something can fail, with the conditions under which it does.

use std::rc::Rc;

use super::term::{Node, Query, Term, Terms};
use super::walk::{Walker, has_no_hazard};
use crate::diagnostic::{Location, Source, Span};
use crate::function::Registry;
use crate::syntax::{Expr, Reference};
use crate::text::Str;
use crate::types::ObjectType;

/// No more of the nulls that reach one use are followed.
const MOST_ORIGINS: usize = 6;

/// The analysis of one module with its children, or of one expression.
pub(crate) struct Risks {
    pub terms: Terms,
    /// What every valid input satisfies: validations and preconditions.
    pub(super) assumptions: Vec<Term>,
    pub(super) hazards: Vec<PlacedHazard>,
    /// The number of expressions that are being walked, each inside or on behalf of the one before.
    pub(super) depth: usize,
    /// The reference that an editor asks about, for [`Risks::may_be_null`].
    pub watched: Option<Location>,
}

/// Gives terms for the names that no loop or block binds.
pub(crate) trait Symbols {
    fn registry(&self) -> &Registry;

    /// The value that a reference starts with, and how many of its steps belong to the name.
    fn resolve(&mut self, risks: &mut Risks, reference: Reference<'_>) -> Option<(Term, usize)>;

    /// The parsed template file at `path`, if it can be read.
    fn template(&self, _path: &str) -> Option<(Source, Expr)> {
        None
    }
}

/// Where an expression stands.
#[derive(Clone)]
pub(crate) struct Place {
    /// The condition under which it is evaluated.
    pub reached: Term,
    /// `each`, `count` and the iterators of dynamic blocks, outermost first.
    pub names: Vec<(Str, Term)>,
    /// The definition that it is part of. One origin gives one report in each.
    pub definition: usize,
    /// The root module's call that leads here, or else that of a fetched module together with `true`.
    pub call: Option<(Location, bool)>,
    /// How many times the blocks and calls around it are walked.
    pub(super) rounds: usize,
    /// The origins of the nulls that dynamic blocks around it wrap with no test, as in `for_each = [var.x]`.
    pub(super) wrapped: Vec<usize>,
}

impl Default for Place {
    fn default() -> Self {
        Self {
            reached: Term::TRUE,
            names: Vec::new(),
            definition: 0,
            call: None,
            rounds: 1,
            wrapped: Vec::new(),
        }
    }
}

/// Where a null or a missing instance comes from.
pub(crate) struct Origin {
    pub(super) kind: OriginKind,
    pub(super) name: Str,
    pub(super) location: Option<Location>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum OriginKind {
    /// `default = null`
    Default,
    /// `optional(…)` with no default.
    Optional,
    /// `null` in an expression.
    Literal,
    /// A call of `one`.
    One,
    /// The `enabled` of a block.
    Enabled,
    /// The `count` or `for_each` of a block.
    Repetition,
}

impl Origin {
    pub fn named(kind: OriginKind, name: &str, location: impl Into<Option<Location>>) -> Self {
        Self { kind, name: name.into(), location: location.into() }
    }

    /// That of an optional attribute which has no default.
    pub(super) fn optional(object: &ObjectType, name: &str) -> Self {
        Self::named(OriginKind::Optional, name, object.declaration(name).cloned())
    }
}

/// What is done with a value that fails if it is null, or lacks an instance.
#[derive(Clone)]
pub(crate) enum Use {
    /// An attribute or an element is read, in the path at this span.
    Access(Span),
    /// An instance is read, in the path at this span.
    Instance(Span),
    /// An attribute is read that only a null argument of `merge` would have, in the path at this span.
    Merged(Span),
    Key,
    Interpolation,
    Condition,
    Operand(&'static str),
    Loop,
    Argument(Str),
    /// It is an element of a function's argument.
    ElementFor(Str),
    /// It is the value of `count`, `for_each` or the like.
    Setting(&'static str),
    /// It is given to a variable that has `nullable = false` and no default.
    Input(Str),
    /// It is given to an argument that a provider requires.
    Required(Str),
    /// Nothing: an editor asks whether it may be null.
    Watched,
}

/// One way in which an expression can fail.
pub(super) struct Hazard {
    /// The condition under which the operation is reached.
    pub reached: Term,
    /// The condition under which it then fails.
    pub fails: Term,
    /// What to report. Inside `try` and `can` there is nothing.
    pub risk: Option<Rc<Risk>>,
}

impl Hazard {
    pub fn new(fails: Term, risk: Option<Risk>) -> Self {
        Self { reached: Term::TRUE, fails, risk: risk.map(Rc::new) }
    }

    /// Whether it is no failure, but only the question whether a value is null.
    pub fn is_watched(&self) -> bool {
        self.risk.as_ref().is_some_and(|risk| matches!(risk.usage, Use::Watched))
    }
}

#[derive(Clone)]
pub(super) struct Risk {
    /// The value that is null, or the instance that is missing.
    pub location: Location,
    pub usage: Use,
    pub origin: usize,
    /// The part of `fails` that makes the null. The rest only lets it through.
    pub cause: Term,
    /// An empty value of the right kind, if that is a collection.
    pub fallback: Option<&'static str>,
    /// The call of `templatefile`, if the place is in a template file.
    pub rendered_by: Option<Location>,
}

impl Risk {
    pub fn new(location: Location, usage: Use, origin: usize, cause: Term) -> Self {
        Self { location, usage, origin, cause, fallback: None, rendered_by: None }
    }
}

pub(super) struct PlacedHazard {
    pub reached: Term,
    pub fails: Term,
    pub risk: Rc<Risk>,
    pub definition: usize,
    pub call: Option<(Location, bool)>,
    /// In a validation or a precondition: the number of assumptions before its own.
    pub assumptions: Option<usize>,
    /// Whether it can get the benefit of the doubt.
    pub is_doubtful: bool,
}

impl Risks {
    /// `is_strict` gives no benefit of the doubt.
    pub fn new(is_strict: bool) -> Self {
        let (assumptions, hazards) = Default::default();
        Self { terms: Terms::new(is_strict), assumptions, hazards, depth: 0, watched: None }
    }

    /// Whether an expression need not be walked for its hazards, since it can have none.
    pub fn is_harmless(&self, expr: &Expr, registry: &Registry) -> bool {
        self.watched.is_none() && has_no_hazard(expr, registry)
    }

    /// The value of an expression. Its hazards are kept for the report.
    pub fn value(&mut self, expr: &Expr, source: &Source, symbols: &mut dyn Symbols, place: &Place) -> Term {
        self.walk(source, symbols, place, |walker| walker.expression(expr))
    }

    /// The same for an expression that must not be null.
    pub fn required_value(
        &mut self,
        expr: &Expr,
        source: &Source,
        symbols: &mut dyn Symbols,
        place: &Place,
        usage: Use,
    ) -> Term {
        self.walk(source, symbols, place, |walker| walker.required(expr, usage))
    }

    /// Walks the condition of a validation or a precondition, and takes it that valid inputs meet it.
    pub fn assume(&mut self, condition: &Expr, source: &Source, symbols: &mut dyn Symbols, place: &Place) {
        let mut first_own = 0;
        let holds = self.walk(source, symbols, place, |walker| {
            walker.is_assumed = true;
            let condition = walker.condition(condition);
            // Those of the definitions that it reads have been placed by now.
            first_own = walker.risks.hazards.len();
            let fails = walker.risks.terms.any_failure(&walker.hazards);
            walker.risks.terms.select(fails, Term::FALSE, condition)
        });
        for hazard in &mut self.hazards[first_own..] {
            hazard.assumptions = Some(self.assumptions.len());
        }
        let assumption = self.terms.implies(place.reached, holds);
        // One that is false for every input would hide all risks.
        if assumption != Term::TRUE
            && assumption != Term::FALSE
            && self.terms.summary(assumption).provable.is_known()
        {
            self.assumptions.push(assumption);
        }
    }

    pub(super) fn walk<'a, T>(
        &mut self,
        source: &'a Source,
        symbols: &mut dyn Symbols,
        place: &'a Place,
        work: impl FnOnce(&mut Walker<'_, 'a>) -> T,
    ) -> T {
        let mut walker = Walker::new(self, symbols, source, place);
        let result = work(&mut walker);
        for Hazard { reached, fails, risk } in walker.hazards {
            if !(self.terms.can_be_met(reached) && self.terms.can_be_met(place.reached)) {
                continue;
            }
            let (reached, call) = (self.terms.and(place.reached, reached), place.call.clone());
            let placed = |risk: Rc<Risk>| PlacedHazard {
                is_doubtful: !place.wrapped.contains(&risk.origin),
                reached,
                fails,
                risk,
                definition: place.definition,
                call,
                assumptions: None,
            };
            self.hazards.extend(risk.map(placed));
        }
        result
    }
}

/// One announced null that a value can be.
pub(super) struct Nullness {
    pub origin: usize,
    /// The condition under which the value is this null.
    pub condition: Term,
    pub cause: Term,
}

impl Terms {
    /// The condition under which one of the hazards comes true.
    pub(super) fn any_failure(&mut self, hazards: &[Hazard]) -> Term {
        let failures: Vec<Term> = hazards
            .iter()
            .filter(|hazard| !hazard.is_watched())
            .map(|hazard| self.and(hazard.reached, hazard.fails))
            .collect();
        self.any(failures)
    }

    pub(super) fn announced_nulls(&mut self, value: Term) -> Vec<Nullness> {
        let mut nulls = Vec::new();
        for arm in self.arms(value) {
            let (origin, cause) = match *self.node(arm) {
                _ if nulls.len() == MOST_ORIGINS => break,
                Node::Null(origin) => (origin, self.nearest_conditions(value, arm)),
                Node::Input(position) if let Some(origin) = self.inputs[position].origin => {
                    (origin, self.is_null(arm))
                }
                _ => continue,
            };
            let is_chosen =
                self.in_each_arm(Query::Is, value, arm, |_, value, arm| super::logic::truth(value == arm));
            let is_null = self.is_null(arm);
            let condition = self.and(is_chosen, is_null);
            nulls.extend((condition != Term::FALSE).then_some(Nullness { origin, condition, cause }));
        }
        nulls
    }

    /// The conditions of the innermost choices that lead to `arm`.
    fn nearest_conditions(&mut self, value: Term, arm: Term) -> Term {
        let Node::Choice([condition, then, otherwise]) = *self.node(value) else { return Term::FALSE };
        self.remembered((Query::Cause, value, arm), |terms| {
            let cases = [(then, condition), (otherwise, terms.not(condition))].map(|(side, leads_there)| {
                if side == arm { leads_there } else { terms.nearest_conditions(side, arm) }
            });
            terms.any(cases)
        })
    }
}
