//! Calls. The functions that guards and reshaping are written with are followed, and the others are
//! called only once the search has chosen their arguments.

use std::sync::Arc;

use super::collection::{Entry, Kind};
use super::hazard::{OriginKind, Use};
use super::term::{Operation, Term, Terms};
use super::walk::Walker;
use crate::check::CheckedRoutine;
use crate::diagnostic::Span;
use crate::function::{Form, Function};
use crate::syntax::{Call, Expr};
use crate::value::Value;

/// `flatten` goes no deeper into nested sequences.
const MOST_LEVELS: usize = 8;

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
                self.terms()
                    .collection(if builtin == "merge" { Kind::Mapping } else { Kind::Sequence }, entries)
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

impl Terms {
    /// The result of a built-in function that only tests or rearranges its arguments.
    fn reshaped(&mut self, name: &str, arguments: &[Term]) -> Option<Term> {
        let &[value] = arguments else {
            let ("contains", &[list, wanted]) = (name, arguments) else { return None };
            let entries = self.entries(list);
            return Some(self.has_match(entries.iter().map(|entry| (entry.guard, entry.value)), wanted));
        };
        let (kind, entries) = match name {
            "length" => return Some(self.length(value)),
            "alltrue" | "anytrue" => return Some(self.quantified(value, name == "alltrue")),
            // A secret in the source must not become a witness.
            "sensitive" if self.as_input(value).is_none() => {
                let secret = self.opaque_value();
                return Some(self.unless_null(value, secret));
            }
            "sensitive" | "nonsensitive" | "tomap" => return Some(value),
            "toset" => (Kind::Set, self.entries(value)),
            "tolist" => (self.kind_as_list(value), self.entries(value)),
            "distinct" | "sort" | "reverse" => (Kind::Reordered, self.entries(value)),
            "values" => (Kind::Reordered, self.distinct_entries(value)),
            "keys" => {
                let entries = self.distinct_entries(value).into_iter();
                (Kind::Reordered, entries.map(|entry| Entry { value: entry.key, ..entry }).collect())
            }
            "compact" => {
                let mut entries = self.entries(value);
                for entry in &mut entries {
                    let is_kept = self.if_not_blank(entry.value).guard;
                    entry.guard = self.and(entry.guard, is_kept);
                }
                (self.kind_as_list(value), entries)
            }
            "flatten" => {
                let mut flat = Vec::new();
                self.entries(value).into_iter().for_each(|entry| self.flatten(entry, MOST_LEVELS, &mut flat));
                (Kind::Reordered, flat)
            }
            _ => return None,
        };
        let result = self.collection(kind, entries);
        Some(if matches!(name, "toset" | "tolist") { self.unless_null(value, result) } else { result })
    }

    /// `alltrue(list)`, or else `anytrue(list)`.
    fn quantified(&mut self, list: Term, is_all: bool) -> Term {
        let entries = self.entries(list);
        let case = |entry: Entry| {
            let holds = self.is_true(entry.value);
            if is_all { self.implies(entry.guard, holds) } else { self.and(entry.guard, holds) }
        };
        let cases: Vec<Term> = entries.into_iter().map(case).collect();
        if is_all { self.all(cases) } else { self.any(cases) }
    }

    fn flatten(&mut self, entry: Entry, levels: usize, flat: &mut Vec<Entry>) {
        match self.kind(entry.value).filter(|_| levels > 0 && self.spend(1)) {
            Some(Kind::Mapping | Kind::Primitive) => flat.push(entry),
            kind => {
                // A null stays in the result, even one of a list type.
                let is_null = self.is_null(entry.value);
                flat.push(Entry { guard: self.and(entry.guard, is_null), ..entry });
                match kind {
                    Some(_) => self
                        .entries_within(entry)
                        .into_iter()
                        .for_each(|inner| self.flatten(inner, levels - 1, flat)),
                    None => {
                        let unknown = self.opaque_entry();
                        flat.push(Entry { guard: self.and(entry.guard, unknown.guard), ..unknown });
                    }
                }
            }
        }
    }

    /// `value` as an entry that exists unless it is null or the empty string.
    fn if_not_blank(&mut self, value: Term) -> Entry {
        let empty = self.constant("".into());
        let is_empty = match self.kind(value) {
            Some(Kind::Primitive) | None => self.equal(value, empty),
            Some(_) => Term::FALSE,
        };
        let conditions = [self.is_set(value), self.not(is_empty)];
        Entry { guard: self.all(conditions), ..Entry::item(value) }
    }

    /// The result of a conversion, which leaves null as it is.
    pub(super) fn unless_null(&mut self, value: Term, converted: Term) -> Term {
        let is_null = self.is_null(value);
        self.choice(is_null, value, converted)
    }
}

/// Whether a format string lacks `%v`, the only verb that takes null.
fn refuses_null(template: &Value) -> bool {
    let letter = |verb: &str| verb.chars().find(char::is_ascii_alphabetic);
    template.as_str().is_some_and(|text| text.split('%').skip(1).all(|verb| letter(verb) != Some('v')))
}
