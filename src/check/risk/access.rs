//! Reading an element or an attribute of a term, and whether there is one.

use super::collection::{Collection, Entry, Kind};
use super::input::Step;
use super::logic::truth;
use super::term::{Node, Operation, Query, Term, Terms};
use crate::types::Type;

impl Terms {
    /// A value as the key of a mapping, which is always a string.
    pub(super) fn as_key(&mut self, key: Term) -> Term {
        match self.node(key) {
            Node::Constant(value) if value.as_str().is_none() => match value.convert(&Type::String) {
                Ok(text) => self.constant(text),
                Err(_) => Term::FAILED,
            },
            Node::Input(position) if matches!(self.inputs[*position].ty(), Type::Number | Type::Bool) => {
                self.apply(Operation::Template, &[key])
            }
            Node::Apply(Operation::Arithmetic(_), _) => self.apply(Operation::Template, &[key]),
            _ => key,
        }
    }

    /// `term[key]` or `term.key`. Where there is no such part, the result is a failure.
    pub(super) fn get(&mut self, term: Term, key: Term) -> Term {
        self.in_each_arm(Query::Get, term, key, |terms, term, key| match terms.node(term).clone() {
            Node::Null(_) | Node::Failed => Term::FAILED,
            Node::Constant(value) if let Some(key) = terms.as_constant(key) => {
                value.index(key).map_or(Term::FAILED, |part| terms.constant(part))
            }
            Node::Collection(collection) if collection.kind == Kind::Mapping => {
                terms.by_key(&collection.entries, key)
            }
            Node::Collection(collection) => terms.by_position(&collection, key),
            Node::Input(position) => {
                let name = terms.as_constant(key).and_then(|key| key.as_string()).cloned();
                match (terms.inputs[position].ty(), name) {
                    (Type::Object(_) | Type::Dynamic, Some(name)) => terms.part(term, Step::Attribute(name)),
                    (Type::List(_) | Type::Map(_) | Type::Dynamic, _) => terms.part(term, Step::Element),
                    _ => terms.apply(Operation::Get, &[term, key]),
                }
            }
            _ => terms.apply(Operation::Get, &[term, key]),
        })
    }

    fn by_key(&mut self, entries: &[Entry], key: Term) -> Term {
        let key = self.as_key(key);
        if let [only] = entries
            && only.size != Term::ONE
        {
            return self.choice(only.guard, only.value, Term::FAILED);
        }
        entries.iter().fold(Term::FAILED, |earlier, entry| {
            let matches = self.matches(entry.key, key);
            let is_chosen = self.and(entry.guard, matches);
            self.choice(is_chosen, entry.value, earlier)
        })
    }

    fn by_position(&mut self, Collection { kind, entries, .. }: &Collection, position: Term) -> Term {
        let is_ordered = *kind == Kind::Sequence;
        if entries.len() <= 1 || (is_ordered && position == Term::ZERO) {
            return self.first(entries);
        }
        if !is_ordered || !entries.iter().all(Entry::is_certain) {
            let known = entries.iter().find(|entry| is_ordered && entry.key == position);
            return known.map_or_else(|| self.opaque(), |entry| entry.value);
        }
        entries.iter().fold(Term::FAILED, |others, entry| {
            let is_chosen = self.compared(position, entry.key);
            self.choice(is_chosen, entry.value, others)
        })
    }

    /// The value of the first entry that exists.
    pub(super) fn first(&mut self, entries: &[Entry]) -> Term {
        entries.iter().rfold(Term::FAILED, |later, entry| self.choice(entry.guard, entry.value, later))
    }

    /// The condition that `term[key]` exists, given that `term` is not null.
    pub(super) fn has(&mut self, term: Term, key: Term) -> Term {
        self.in_each_arm(Query::Has, term, key, |terms, term, key| {
            let constant = terms.as_constant(key).cloned();
            let is_name = constant.as_ref().is_some_and(|key| key.as_str().is_some());
            match (terms.node(term), terms.kind(term), constant) {
                (Node::Null(_) | Node::Failed, ..) => Term::FALSE,
                (Node::Constant(value), _, Some(key)) => truth(value.index(&key).is_some()),
                (Node::Input(position), _, Some(ref name))
                    if let (Type::Object(object), Some(name)) =
                        (terms.inputs[*position].ty(), name.as_str()) =>
                {
                    truth(object.get(name).is_some())
                }
                (Node::Input(_), None, Some(name)) if is_name => terms.question(term, Step::HasKey(name)),
                (Node::Input(_) | Node::Collection(_), Some(Kind::Mapping), _) => {
                    let (key, entries) = (terms.as_key(key), terms.entries(term));
                    terms.has_match(entries.iter().map(|entry| (entry.guard, entry.key)), key)
                }
                (Node::Input(_) | Node::Collection(_), Some(Kind::Sequence | Kind::Reordered), _)
                    if !is_name =>
                {
                    if key == Term::ZERO {
                        return terms.has_elements(term);
                    }
                    let length = terms.length(term);
                    terms.less(key, length)
                }
                _ => {
                    let has_key = terms.apply(Operation::HasKey, &[term, key]);
                    terms.is_true(has_key)
                }
            }
        })
    }

    /// The condition that `wanted` is among the `candidates`, each of which has a guard.
    pub(super) fn has_match(&mut self, candidates: impl Iterator<Item = (Term, Term)>, wanted: Term) -> Term {
        let is_match = |(guard, candidate)| {
            let matches = self.matches(candidate, wanted);
            self.and(guard, matches)
        };
        let cases: Vec<Term> = candidates.map(is_match).collect();
        self.any(cases)
    }

    /// The condition that `wanted` is `candidate`, or one of the keys or elements that it stands for.
    fn matches(&mut self, candidate: Term, wanted: Term) -> Term {
        let (collection, is_key) = match self.node(candidate) {
            _ if candidate == wanted => return Term::TRUE,
            Node::Constant(_) if self.as_constant(wanted).is_some() => return Term::FALSE,
            Node::Input(position) if matches!(self.inputs[*position].step, Step::Key | Step::Element) => {
                let input = &self.inputs[*position];
                (input.parent.unwrap_or(Term::FAILED), input.step == Step::Key)
            }
            Node::Apply(operation @ (Operation::Key | Operation::Element), parts) if parts.len() == 1 => {
                (parts[0], *operation == Operation::Key)
            }
            _ => return self.compared(candidate, wanted),
        };
        match self.as_constant(wanted).filter(|_| self.as_input(collection).is_some()).cloned() {
            Some(key) if is_key => self.question(collection, Step::HasKey(key)),
            Some(element) => self.question(collection, Step::HasElement(element)),
            None => {
                let operation = if is_key { Operation::HasKey } else { Operation::HasElement };
                let is_there = self.apply(operation, &[collection, wanted]);
                self.is_true(is_there)
            }
        }
    }

    fn question(&mut self, input: Term, step: Step) -> Term {
        let answer = self.part(input, step);
        self.is_true(answer)
    }
}
