//! Calls. The functions that guards and reshaping are written with are followed, and the others are
//! called only once the search has chosen their arguments.

use std::sync::Arc;

use super::collection::{Entry, Kind};
use super::hazard::{Hazard, OriginKind, Use};
use super::term::{Operation, Term};
use super::walk::Walker;
use crate::check::CheckedRoutine;
use crate::diagnostic::Span;
use crate::function::{Form, Function};
use crate::syntax::{Call, Expr};
use crate::value::Value;

impl<'a> Walker<'_, 'a> {
    pub fn call(&mut self, call: &'a Call, span: Span) -> Term {
        let Ok(function) = self.symbols.registry().find(&call.name.text) else {
            return self.terms().opaque();
        };
        match (function.form, &call.arguments[..]) {
            (Form::Try, attempts) if !call.expands => self.attempts(attempts),
            (Form::Can, [attempt]) => self.attempt(attempt).1,
            (Form::Ordinary, _) => self.ordinary_call(&function, call, span),
            _ => self.terms().opaque(),
        }
    }

    /// The value of an argument of `try` or `can`, and the condition that it succeeds.
    fn attempt(&mut self, attempt: &'a Expr) -> (Term, Term) {
        let was_caught = std::mem::replace(&mut self.is_caught, true);
        let (value, hazards) = self.isolated(|walker| walker.expression(attempt));
        self.is_caught = was_caught;
        let fails = self.terms().any_failure(&hazards);
        self.hazards.extend(hazards.into_iter().filter(Hazard::is_watched));
        (value, self.terms().not(fails))
    }

    /// Nothing catches the failure of the last argument of `try`.
    fn attempts(&mut self, attempts: &'a [Expr]) -> Term {
        let Some((last, others)) = attempts.split_last() else { return Term::FAILED };
        let tried: Vec<(Term, Term)> = others.iter().map(|attempt| self.attempt(attempt)).collect();
        let any_succeeds = self.terms().any(tried.iter().map(|&(_, succeeds)| succeeds));
        let all_fail = self.terms().not(any_succeeds);
        let last = self.guarded(all_fail, |walker| walker.expression(last)).unwrap_or(Term::FAILED);
        tried.iter().rfold(last, |later, &(value, succeeds)| self.terms().choice(succeeds, value, later))
    }

    fn ordinary_call(&mut self, function: &Arc<Function>, call: &'a Call, span: Span) -> Term {
        let values: Vec<Term> = call.arguments.iter().map(|argument| self.expression(argument)).collect();
        let mut arguments = Vec::with_capacity(values.len());
        for (index, (&value, argument)) in values.iter().zip(&call.arguments).enumerate() {
            let refuses_null = function.parameter(index).is_some_and(|parameter| !parameter.is_nullable());
            if call.expands && index + 1 == values.len() {
                self.require(value, argument.span, || Use::Operand("..."));
                if refuses_null {
                    self.require_elements(value, argument.span, function.name());
                }
                arguments.extend(self.terms().entries(value));
            } else {
                if refuses_null {
                    self.require(value, argument.span, || Use::Argument(function.name().into()));
                }
                arguments.push(Entry::item(value));
            }
        }
        let builtin = if function.example().is_some() { function.name() } else { "" };
        match builtin {
            "merge" | "concat" => {
                let entries = arguments
                    .into_iter()
                    .flat_map(|argument| self.terms().entries_within(argument))
                    .collect();
                let kind = if builtin == "merge" { Kind::Mapping } else { Kind::Sequence };
                let block = self.risks.terms.block_of_all(&values).filter(|_| !call.expands);
                self.terms().collection_for(block, kind, entries)
            }
            _ if call.expands => self.terms().opaque(),
            _ if let Some(checked) = CheckedRoutine::of(function) => match checked.is_costly() {
                true => self.terms().opaque(),
                false => self.routine_call(&checked.routine, &values),
            },
            _ => self
                .followed_call(builtin, &values, call, span)
                .unwrap_or_else(|| self.deferred_call(function, &values, builtin)),
        }
    }

    fn deferred_call(&mut self, function: &Arc<Function>, arguments: &[Term], builtin: &str) -> Term {
        let position = self.terms().function(function);
        self.fail_unless(|terms| {
            let succeeds = terms.apply(Operation::Succeeds(position), arguments);
            terms.is_true(succeeds)
        });
        let result = self.terms().apply(Operation::Call(position), arguments);
        match (builtin, arguments) {
            ("tostring" | "tonumber" | "tobool", &[value]) => self.terms().unless_null(value, result),
            _ => result,
        }
    }

    /// The result of a built-in function that the analysis knows.
    fn followed_call(&mut self, name: &str, values: &[Term], call: &'a Call, span: Span) -> Option<Term> {
        let span_of = |index: usize| call.arguments[index].span;
        Some(match (name, values) {
            ("coalesce", [.., last]) => {
                let candidates: Vec<Entry> =
                    values.iter().map(|&value| self.terms().if_not_blank(value)).collect();
                let has_earlier =
                    self.terms().any(candidates[..values.len() - 1].iter().map(|earlier| earlier.guard));
                let needs_last = self.terms().not(has_earlier);
                self.guarded(needs_last, |walker| {
                    walker.require(*last, span_of(values.len() - 1), || Use::Argument(name.into()))
                });
                self.first_candidate(&candidates)
            }
            ("coalescelist", _) => {
                let candidate = |&list: &Term| {
                    let conditions = [self.terms().is_set(list), self.terms().has_elements(list)];
                    Entry { guard: self.terms().all(conditions), ..Entry::item(list) }
                };
                let candidates: Vec<Entry> = values.iter().map(candidate).collect();
                if let Some(block) = self.risks.terms.block_of_all(values) {
                    let all = values.iter().flat_map(|&list| self.terms().entries(list)).collect();
                    let all = self.terms().collection_for(Some(block), Kind::Sequence, all);
                    self.require_instance(all, Term::ZERO, span, span);
                }
                self.first_candidate(&candidates)
            }
            ("lookup", &[mapping, key, ref default @ ..]) => {
                let (has_key, value) = (self.terms().has(mapping, key), self.terms().get(mapping, key));
                self.fail_unless(|_| if default.is_empty() { has_key } else { Term::TRUE });
                self.terms().choice(has_key, value, default.first().copied().unwrap_or(Term::FAILED))
            }
            ("one", &[list]) => {
                let (entries, null) = (self.terms().entries(list), self.null(OriginKind::One, span));
                let (has_one, only) = (self.terms().has_elements(list), self.terms().first(&entries));
                self.terms().choice(has_one, only, null)
            }
            ("element", &[list, index]) => {
                self.require_instance(list, Term::ZERO, span, span);
                self.fail_unless(|terms| terms.has_elements(list));
                let entries = self.terms().entries(list);
                match entries.len() {
                    0 | 1 => self.terms().first(&entries),
                    _ if index == Term::ZERO => self.terms().get(list, index),
                    _ => return None,
                }
            }
            ("join", [_, lists @ ..]) => {
                (lists.iter().enumerate())
                    .for_each(|(index, &list)| self.require_elements(list, span_of(index + 1), name));
                return None;
            }
            ("templatefile", &[path, variables]) => {
                self.template_file(path, variables, call.name.span);
                return None;
            }
            ("sum" | "sort", &[list]) => {
                self.require_elements(list, span_of(0), name);
                self.terms().reshaped(name, values)?
            }
            ("format", [template, arguments @ ..])
                if self.risks.terms.as_constant(*template).is_some_and(refuses_null) =>
            {
                for (index, &argument) in arguments.iter().enumerate() {
                    self.require(argument, span_of(index + 1), || Use::Argument(name.into()));
                }
                return None;
            }
            _ => self.terms().reshaped(name, values)?,
        })
    }

    fn first_candidate(&mut self, candidates: &[Entry]) -> Term {
        self.fail_unless(|terms| terms.any(candidates.iter().map(|candidate| candidate.guard)));
        self.terms().first(candidates)
    }

    /// Notes that no element of the `collection` at `span` may be null, since `user` refuses that.
    pub fn require_elements(&mut self, collection: Term, span: Span, user: &str) {
        for entry in self.terms().entries(collection) {
            self.guarded(entry.guard, |walker| {
                walker.require(entry.value, span, || Use::ElementFor(user.into()))
            });
        }
    }
}

/// Whether a format string lacks `%v`, the only verb that takes null.
fn refuses_null(template: &Value) -> bool {
    let letter = |verb: &str| verb.chars().find(char::is_ascii_alphabetic);
    template.as_str().is_some_and(|text| text.split('%').skip(1).all(|verb| letter(verb) != Some('v')))
}
