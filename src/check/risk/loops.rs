//! Loops. The body is walked once for each entry of the collection.

use super::collection::{Entry, Kind};
use super::hazard::Use;
use super::repetition::affordable_rounds;
use super::term::Term;
use super::walk::Walker;
use crate::syntax;

impl<'a> Walker<'_, 'a> {
    pub fn for_expression(&mut self, each: &'a syntax::For) -> Term {
        let (collection, entries) = self.looping(&each.head, |walker, entry| {
            let is_kept = each.filter.as_ref().map_or(Term::TRUE, |filter| walker.condition(filter));
            let made = walker.guarded(is_kept, |walker| {
                let key = each.key.as_ref().map_or(Term::FAILED, |key| walker.required(key, Use::Key));
                (key, walker.expression(&each.value))
            });
            let (key, mut value) = made.unwrap_or((Term::FAILED, Term::FAILED));
            if each.groups {
                value = walker
                    .terms()
                    .collection(Kind::Reordered, vec![Entry { size: entry.size, ..Entry::item(value) }]);
            }
            Entry { guard: walker.terms().and(entry.guard, is_kept), key, value, size: entry.size }
        });
        let kind = match self.risks.terms.kind(collection) {
            _ if each.key.is_some() => Kind::Mapping,
            Some(Kind::Sequence) => Kind::Sequence,
            _ => Kind::Reordered,
        };
        self.terms().collection(kind, entries)
    }

    /// Walks `body` for each entry of a loop's collection, and gives that collection with the results.
    pub fn looping(
        &mut self,
        head: &'a syntax::Loop,
        mut body: impl FnMut(&mut Self, Entry) -> Entry,
    ) -> (Term, Vec<Entry>) {
        let collection = self.required(&head.collection, Use::Loop);
        let (entries, outer) = (self.terms().distinct_entries(collection), self.names.len());
        let results = self.for_each_entry(entries, |walker, entry| {
            walker.names.extend(head.key.iter().map(|key| (key.text.as_str(), entry.key)));
            walker.names.push((&head.value.text, entry.value));
            let result = body(walker, entry);
            walker.names.truncate(outer);
            result
        });
        (collection, results)
    }

    /// Walks `body` under the guard of each entry, for as many as can be afforded. The others become opaque.
    pub fn for_each_entry(
        &mut self,
        entries: Vec<Entry>,
        mut body: impl FnMut(&mut Self, Entry) -> Entry,
    ) -> Vec<Entry> {
        let (outer, walked) = (self.rounds, affordable_rounds(self.rounds, entries.len()));
        self.rounds *= walked.max(1);
        let round = |&entry: &Entry| self.guarded(entry.guard, |walker| body(walker, entry));
        let mut results: Vec<Entry> = entries[..walked].iter().filter_map(round).collect();
        self.rounds = outer;
        results.extend((walked < entries.len()).then(|| self.terms().opaque_entry()));
        results
    }
}
