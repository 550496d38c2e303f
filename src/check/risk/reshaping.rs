//! The built-in functions that only test or rearrange collections.

use super::collection::{Entry, Kind};
use super::term::{Term, Terms};

/// `flatten` goes no deeper into nested sequences.
const MOST_LEVELS: usize = 8;

impl Terms {
    /// The result of a built-in function that only tests or rearranges its arguments.
    pub(super) fn reshaped(&mut self, name: &str, arguments: &[Term]) -> Option<Term> {
        match (name, arguments) {
            (_, &[value]) => self.reshaped_value(name, value),
            ("contains", &[list, wanted]) => {
                let entries = self.entries(list);
                Some(self.has_match(entries.iter().map(|entry| (entry.guard, entry.value)), wanted))
            }
            ("setproduct", _) => self.product(arguments),
            ("zipmap", &[keys, values]) => self.zipped(keys, values),
            _ => None,
        }
    }

    /// `setproduct(lists...)`, if each list has just one entry.
    fn product(&mut self, lists: &[Term]) -> Option<Term> {
        let only = |&list: &Term| Some(<[Entry; 1]>::try_from(self.entries(list)).ok()?[0]);
        let factors: Vec<Entry> = lists.iter().map(only).collect::<Option<_>>()?;
        let guard = self.all(factors.iter().map(|factor| factor.guard));
        let size = factors.iter().fold(Term::ONE, |size, factor| self.times(size, factor.size));
        let tuple =
            self.collection(Kind::Sequence, factors.iter().map(|factor| Entry::item(factor.value)).collect());
        Some(self.collection(Kind::Reordered, vec![Entry { guard, size, ..Entry::item(tuple) }]))
    }

    /// `zipmap(keys, values)`, if their entries are known to match.
    fn zipped(&mut self, keys: Term, values: Term) -> Option<Term> {
        let is_ordered = [keys, values].iter().all(|&list| self.kind(list) == Some(Kind::Sequence));
        let (keys, values) = (self.entries(keys), self.entries(values));
        let pair = |(key, value): (&Entry, &Entry)| {
            (key.guard == value.guard).then_some(Entry { key: key.value, ..*value })
        };
        let entries = keys.iter().zip(&values).map(pair).collect::<Option<_>>()?;
        (keys.len() == values.len() && (is_ordered || keys.len() == 1))
            .then(|| self.collection(Kind::Mapping, entries))
    }

    fn reshaped_value(&mut self, name: &str, value: Term) -> Option<Term> {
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
        let block = self.block_of_all(&[value]).filter(|_| name != "compact" && name != "flatten");
        let result = self.collection_for(block, kind, entries);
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
    pub(super) fn if_not_blank(&mut self, value: Term) -> Entry {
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
