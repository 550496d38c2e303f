//! Collections as lists of entries, each of which exists under a condition.

use std::rc::Rc;

use super::input::Step;
use super::term::{Node, Operation, Query, Term, Terms};
use crate::syntax::BinaryOp;
use crate::text::Str;
use crate::types::Type;
use crate::value::{Value, View};

/// Further entries are replaced by one that is opaque.
const MOST_ENTRIES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Sequence,
    /// A sequence whose order is not that of its entries, such as the result of `sort`.
    Reordered,
    Set,
    Mapping,
    /// A string, a number or a bool.
    Primitive,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Collection {
    pub kind: Kind,
    /// In a mapping, a later entry replaces an earlier one with the same key.
    pub entries: Vec<Entry>,
    /// The position of the origin, if the entries are the instances of a block.
    pub block: Option<usize>,
}

/// One element, or several that are alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    /// The condition under which it exists.
    pub guard: Term,
    pub key: Term,
    pub value: Term,
    /// The number of elements that it stands for, if it exists.
    pub size: Term,
}

impl Entry {
    pub fn new(key: Term, value: Term) -> Self {
        Self { guard: Term::TRUE, key, value, size: Term::ONE }
    }

    /// An element of a sequence or a set, which gets its key when the collection is made.
    pub fn item(value: Term) -> Self {
        Self::new(Term::FAILED, value)
    }

    pub fn is_certain(&self) -> bool {
        self.guard == Term::TRUE && self.size == Term::ONE
    }
}

impl Terms {
    pub(super) fn collection(&mut self, kind: Kind, entries: Vec<Entry>) -> Term {
        self.collection_for(None, kind, entries)
    }

    /// A collection that stands for the instances of `block`, if there is one.
    pub(super) fn collection_for(
        &mut self,
        block: Option<usize>,
        kind: Kind,
        mut entries: Vec<Entry>,
    ) -> Term {
        self.bound(&mut entries);
        let mut has_positions = kind == Kind::Sequence;
        for (position, entry) in entries.iter_mut().enumerate() {
            has_positions &= entry.is_certain();
            entry.key = match kind {
                Kind::Mapping => self.as_key(entry.key),
                Kind::Set => entry.value,
                _ if has_positions => self.constant(position.into()),
                _ => self.apply(Operation::Key, &[entry.guard, entry.value]),
            };
        }
        self.add(Node::Collection(Rc::new(Collection { kind, entries, block })))
    }

    fn bound(&mut self, entries: &mut Vec<Entry>) {
        entries.retain(|entry| entry.guard != Term::FALSE);
        if entries.len() > MOST_ENTRIES {
            entries.truncate(MOST_ENTRIES - 1);
            entries.push(self.opaque_entry());
        }
    }

    pub(super) fn opaque_entry(&mut self) -> Entry {
        let collection = self.opaque_value();
        self.entry_for_all(collection)
    }

    pub fn object(&mut self, attributes: impl IntoIterator<Item = (Str, Term)>) -> Term {
        let entries = attributes
            .into_iter()
            .map(|(name, value)| Entry::new(self.constant(name.into()), value))
            .collect();
        self.collection(Kind::Mapping, entries)
    }

    /// The position of the first one's origin, if each of the `collections` holds the instances of a block.
    pub(super) fn block_of_all(&self, collections: &[Term]) -> Option<usize> {
        let blocks = collections.iter().map(|&term| self.as_collection(term)?.block);
        blocks.reduce(|first, next| next.and(first))?
    }

    pub(super) fn as_collection(&self, term: Term) -> Option<&Rc<Collection>> {
        if let Node::Collection(collection) = self.node(term) { Some(collection) } else { None }
    }

    /// The kind of a value, if it is known. The arms of a conditional are converted to one kind.
    pub(super) fn kind(&self, term: Term) -> Option<Kind> {
        let kind = |term| match self.node(term) {
            Node::Collection(collection) => Some(collection.kind),
            Node::Instance => Some(Kind::Mapping),
            Node::Input(position) => kind_of_type(self.inputs[*position].ty()),
            Node::Constant(value) if value.is_null() => None,
            Node::Constant(value) => Some(match value.view() {
                View::Set(_) => Kind::Set,
                View::List(_) | View::Tuple(_) => Kind::Sequence,
                View::Map(_) | View::Object(_) => Kind::Mapping,
                _ => Kind::Primitive,
            }),
            Node::Apply(Operation::Call(function), _) => {
                kind_of_type(self.function_at(*function).result_type())
            }
            Node::Apply(Operation::Template | Operation::Arithmetic(_) | Operation::Key, _) => {
                Some(Kind::Primitive)
            }
            node => node.is_condition().then_some(Kind::Primitive),
        };
        self.arms(term)
            .into_iter()
            .filter_map(kind)
            .reduce(|all, next| if next == Kind::Set { next } else { all })
    }

    /// Whether it is a primitive value that no announced null reaches.
    pub(super) fn is_plain(&self, term: Term) -> bool {
        !self.may_be_announced_null(term) && self.kind(term) == Some(Kind::Primitive)
    }

    /// What a loop over a value meets, given that the value is not null.
    pub(super) fn entries(&mut self, term: Term) -> Vec<Entry> {
        match self.node(term).clone() {
            Node::Collection(collection) => collection.entries.clone(),
            Node::Null(_) | Node::Failed => Vec::new(),
            Node::Choice([condition, then, otherwise]) => {
                let both = self.remembered((Query::Entries, term, term), |terms| {
                    let opposite = terms.not(condition);
                    let mut entries = terms.entries_if(condition, then);
                    entries.extend(terms.entries_if(opposite, otherwise));
                    terms.bound(&mut entries);
                    terms.add(Node::Collection(Rc::new(Collection {
                        kind: Kind::Reordered,
                        entries,
                        block: None,
                    })))
                });
                self.entries(both)
            }
            Node::Constant(value)
                if value.elements().is_none_or(|elements| elements.len() <= MOST_ENTRIES) =>
            {
                let entry = |(position, element): (usize, &Value)| {
                    Entry::new(self.constant(value.key_at(position)), self.constant(element.clone()))
                };
                value.elements().unwrap_or_default().iter().enumerate().map(entry).collect()
            }
            Node::Input(position) if let Type::Object(object) = self.inputs[position].ty().clone() => {
                let entry = |name: &Str| {
                    Entry::new(
                        self.constant(name.clone().into()),
                        self.part(term, Step::Attribute(name.clone())),
                    )
                };
                object.keys().iter().map(entry).collect()
            }
            _ => vec![self.entry_for_all(term)],
        }
    }

    /// The same without the entries of a mapping that later ones replace.
    pub(super) fn distinct_entries(&mut self, term: Term) -> Vec<Entry> {
        let mut entries = self.entries(term);
        if entries.len() > 1 && self.kind(term) == Some(Kind::Mapping) {
            let mut later = foldhash::HashMap::default();
            for entry in entries.iter_mut().rev() {
                let is_replaced = later.get(&entry.key).copied().unwrap_or(Term::FALSE);
                later.insert(entry.key, self.or(is_replaced, entry.guard));
                entry.guard = self.select(is_replaced, Term::FALSE, entry.guard);
            }
            entries.retain(|entry| entry.guard != Term::FALSE);
        }
        entries
    }

    /// The entries of a value that exist only under `condition`.
    pub(super) fn entries_if(&mut self, condition: Term, term: Term) -> Vec<Entry> {
        let mut entries = self.entries(term);
        for entry in &mut entries {
            entry.guard = self.and(condition, entry.guard);
        }
        entries.retain(|entry| entry.guard != Term::FALSE);
        entries
    }

    /// The entries of `outer.value`, which come once for each element that `outer` stands for.
    pub(super) fn entries_within(&mut self, outer: Entry) -> Vec<Entry> {
        let is_set = self.is_set(outer.value);
        let condition = self.and(outer.guard, is_set);
        let mut entries = self.entries_if(condition, outer.value);
        for entry in &mut entries {
            entry.size = self.times(outer.size, entry.size);
        }
        entries
    }

    pub(super) fn times(&mut self, left: Term, right: Term) -> Term {
        match (left, right) {
            (Term::ONE, size) | (size, Term::ONE) => size,
            _ => self.apply(Operation::Arithmetic(BinaryOp::Multiply), &[left, right]),
        }
    }

    /// The one entry that stands for all elements of an input or of an opaque value.
    fn entry_for_all(&mut self, term: Term) -> Entry {
        let size = self.length(term);
        let (key, value) = match self.as_input(term).map(|input| kind_of_type(input.ty())) {
            Some(Some(Kind::Set)) => (self.part(term, Step::Element), self.part(term, Step::Element)),
            Some(Some(Kind::Sequence)) => {
                (self.apply(Operation::Key, &[term]), self.part(term, Step::Element))
            }
            Some(_) => (self.part(term, Step::Key), self.part(term, Step::Element)),
            None => (self.apply(Operation::Key, &[term]), self.apply(Operation::Element, &[term])),
        };
        Entry { guard: self.less(Term::ZERO, size), key, value, size }
    }

    pub(super) fn length(&mut self, term: Term) -> Term {
        self.in_each_arm(Query::Length, term, Term::TRUE, |terms, term, _| match terms.node(term).clone() {
            Node::Null(_) | Node::Failed => Term::FAILED,
            Node::Input(_) => terms.part(term, Step::Length),
            Node::Constant(ref value) if let Some(elements) = value.elements() => {
                terms.constant(elements.len().into())
            }
            Node::Collection(collection) if collection.entries.iter().all(Entry::is_certain) => {
                terms.constant(collection.entries.len().into())
            }
            Node::Collection(collection) => {
                let size = |entry: &Entry| terms.choice(entry.guard, entry.size, Term::ZERO);
                let sizes: Vec<Term> = collection.entries.iter().map(size).collect();
                terms.apply(Operation::Total, &sizes)
            }
            _ => terms.apply(Operation::Length, &[term]),
        })
    }

    pub(super) fn has_elements(&mut self, term: Term) -> Term {
        let entries = self.entries(term);
        self.any(entries.iter().map(|entry| entry.guard))
    }
}

fn kind_of_type(ty: &Type) -> Option<Kind> {
    match ty {
        Type::Set(_) => Some(Kind::Set),
        _ if ty.is_sequence() => Some(Kind::Sequence),
        _ if ty.is_mapping() => Some(Kind::Mapping),
        _ => ty.is_primitive().then_some(Kind::Primitive),
    }
}
