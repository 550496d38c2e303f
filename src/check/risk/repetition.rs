//! Blocks that are repeated by `count`, `for_each` or `enabled`, and dynamic blocks.

use super::collection::{Entry, Kind};
use super::hazard::{Origin, Place, Risks, Symbols, Use};
use super::term::Term;
use crate::diagnostic::Source;
use crate::syntax::{Expr, ExprKind};
use crate::text::Str;

/// Code inside loops, blocks and calls is walked at most this many times.
const MOST_ROUNDS: usize = 128;

/// How many of `wanted` rounds are walked, inside code that is itself walked `outer` times.
pub(super) fn affordable_rounds(outer: usize, wanted: usize) -> usize {
    wanted.min((MOST_ROUNDS / outer).max(1))
}

/// One instance of a block, or several that are alike.
#[derive(Clone)]
pub(crate) struct Round {
    /// Where the block's arguments stand in this instance.
    pub place: Place,
    entry: Entry,
}

/// The instances of a block.
#[derive(Clone, Default)]
pub(crate) struct Rounds {
    pub walked: Vec<Round>,
    /// The instances that there is no time for, or that no witness could bring about.
    skipped: Vec<Entry>,
    /// The kind of collection that they make, unless there is at most one.
    kind: Option<Kind>,
}

impl Rounds {
    /// Those of a block that is not repeated.
    pub fn once(place: Place) -> Self {
        Self {
            walked: vec![Round { place, entry: Entry::item(Term::FAILED) }],
            skipped: Vec::new(),
            kind: None,
        }
    }
}

impl Risks {
    pub fn enabled(
        &mut self,
        expr: &Expr,
        source: &Source,
        symbols: &mut dyn Symbols,
        place: &Place,
    ) -> Rounds {
        let flag = self.required_value(expr, source, symbols, place, Use::Setting("enabled"));
        let entry = Entry { guard: self.terms.is_true(flag), ..Entry::item(Term::FAILED) };
        self.rounds(vec![entry], None, place, |_, _| None)
    }

    /// The first instance stands for all.
    pub fn count(
        &mut self,
        expr: &Expr,
        source: &Source,
        symbols: &mut dyn Symbols,
        place: &Place,
    ) -> Rounds {
        let size = self.required_value(expr, source, symbols, place, Use::Setting("count"));
        let entry = Entry { guard: self.terms.less(Term::ZERO, size), size, ..Entry::item(Term::FAILED) };
        self.rounds(vec![entry], Some(Kind::Sequence), place, |risks, _| {
            Some(("count".into(), risks.terms.object([("index".into(), Term::ZERO)])))
        })
    }

    /// The `for_each` of a dynamic block that has this `iterator`, or else that of a resource or a module.
    pub fn for_each(
        &mut self,
        expr: &Expr,
        source: &Source,
        symbols: &mut dyn Symbols,
        place: &Place,
        iterator: Option<&str>,
    ) -> Rounds {
        let entries = self.walk(source, symbols, place, |walker| {
            let collection = walker.required(expr, Use::Setting("for_each"));
            if iterator.is_none() && walker.terms().kind(collection) == Some(Kind::Set) {
                walker.require_elements(collection, expr.span, "for_each");
            }
            walker.terms().distinct_entries(collection)
        });
        // That is the idiom for an optional block with its test left out, whatever switch it stands behind.
        let mut place = place.clone();
        if let (Some(_), ExprKind::Tuple(_), [only]) = (iterator, &expr.kind, &entries[..]) {
            place.wrapped.extend(self.terms.announced_nulls(only.value).iter().map(|null| null.origin));
        }
        self.rounds(entries, Some(Kind::Mapping), &place, |risks, entry| {
            let parts = [("key".into(), entry.key), ("value".into(), entry.value)];
            Some((iterator.unwrap_or("each").into(), risks.terms.object(parts)))
        })
    }

    fn rounds(
        &mut self,
        mut entries: Vec<Entry>,
        kind: Option<Kind>,
        outer: &Place,
        name: impl Fn(&mut Self, Entry) -> Option<(Str, Term)>,
    ) -> Rounds {
        entries.retain(|entry| self.terms.and(outer.reached, entry.guard) != Term::FALSE);
        let (mut entries, unprovable): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| self.terms.can_be_met(entry.guard));
        let mut skipped = entries.split_off(affordable_rounds(outer.rounds, entries.len()));
        skipped.extend(unprovable);
        let round = |&entry: &Entry| {
            let mut place = outer.clone();
            place.reached = self.terms.and(outer.reached, entry.guard);
            place.rounds *= entries.len();
            place.names.extend(name(self, entry));
            Round { place, entry }
        };
        Rounds { walked: entries.iter().map(round).collect(), skipped, kind }
    }

    /// What a reference to the block gives, if its walked instances have these `values`.
    /// `origin` is the argument that repeats it.
    pub fn gather(&mut self, rounds: &Rounds, values: Vec<Term>, origin: Option<Origin>) -> Term {
        let mut entries: Vec<Entry> =
            rounds.walked.iter().zip(values).map(|(round, value)| Entry { value, ..round.entry }).collect();
        entries.extend(rounds.skipped.iter().map(|&entry| Entry { value: self.terms.instance(), ..entry }));
        match (rounds.kind, origin) {
            (Some(kind), origin) => {
                let block = origin.map(|origin| self.terms.origin(origin));
                self.terms.collection_for(block, kind, entries)
            }
            (None, origin) => {
                let disabled = origin.map_or(Term::FAILED, |origin| self.terms.null(origin));
                entries.first().map_or(disabled, |only| self.terms.choice(only.guard, only.value, disabled))
            }
        }
    }
}
