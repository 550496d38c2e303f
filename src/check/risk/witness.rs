//! A witness, written as the values that a user would give.

use std::collections::BTreeSet;

use super::input::{Input, Step};
use super::outcome::Known;
use super::search::Witness;
use super::term::{Term, Terms};
use crate::syntax::is_identifier;
use crate::text::{Quoted, Str};
use crate::types::Type;
use crate::value::Value;

/// No more elements of a collection, or characters of a string, are written.
const MOST_WRITTEN: usize = 12;

/// `name = value` for each variable that the witness does not leave at its default.
pub(super) fn assignments(terms: &Terms, witness: &Witness) -> Vec<String> {
    let writer = Writer { terms, witness };
    let assignment = |&term: &Term| match terms.as_input(term)? {
        Input { step: Step::Variable(name), .. } => Some(format!("{name} = {}", writer.given(term)?)),
        _ => None,
    };
    witness.keys().filter_map(assignment).collect()
}

struct Writer<'a> {
    terms: &'a Terms,
    witness: &'a Witness,
}

impl Writer<'_> {
    /// The text for an input, unless it can be left out.
    fn given(&self, term: Term) -> Option<String> {
        let input = self.terms.as_input(term)?;
        match self.witness.get(&term)? {
            Known::Exactly(value) if input.default.as_ref() == Some(value) => None,
            Known::Exactly(value) if value.is_null() => Some("null".into()),
            Known::Exactly(value) if input.is_secret && value.as_bool().is_none() => {
                Some("(sensitive value)".into())
            }
            Known::Exactly(value) => Some(literal(value)),
            Known::Other => Some(self.composed(Some(term), input.ty(), 0)),
        }
    }

    /// The steps from an input to those of its parts that are chosen.
    fn parts(&self, parent: Option<Term>) -> impl Iterator<Item = (&Step, Term)> {
        let inputs = self.witness.keys().filter_map(|&term| Some((self.terms.as_input(term)?, term)));
        inputs
            .filter(move |(input, _)| parent.is_some() && input.parent == parent)
            .map(|(input, term)| (&input.step, term))
    }

    fn part(&self, parent: Option<Term>, step: &Step) -> Option<Term> {
        self.parts(parent).find(|(own, _)| *own == step).map(|(_, term)| term)
    }

    fn chosen(&self, term: Term) -> Option<&Value> {
        if let Known::Exactly(value) = self.witness.get(&term)? { Some(value) } else { None }
    }

    /// The keys or elements that the witness says are there.
    fn members(&self, parent: Option<Term>, are_keys: bool) -> impl Iterator<Item = &Value> {
        self.parts(parent).filter(|&(_, term)| self.chosen(term) == Some(&true.into())).filter_map(
            move |(step, _)| match step {
                Step::HasKey(key) if are_keys => Some(key),
                Step::HasElement(element) if !are_keys => Some(element),
                _ => None,
            },
        )
    }

    /// A value of type `ty` with the chosen parts of `term`. `position` tells the elements of a set apart.
    fn composed(&self, term: Option<Term>, ty: &Type, position: usize) -> String {
        let length =
            self.part(term, &Step::Length).and_then(|length| self.chosen(length)?.as_number()?.to_u64());
        let length = length.map(|length| MOST_WRITTEN.min(length as usize));
        let is_container =
            term.and_then(|term| self.terms.as_input(term)).is_some_and(|input| input.is_container);
        match ty {
            Type::Bool => "false".into(),
            Type::Number => (position + 1).to_string(),
            Type::Object(_) => self.object(term, ty),
            Type::Tuple(tuple) => {
                bracketed("[", tuple.items().iter().map(|item| self.composed(None, item, 0)), "]")
            }
            Type::List(_) | Type::Set(_) | Type::Map(_) => self.collection(term, ty, length.unwrap_or(0)),
            Type::Dynamic if let Some(length) = length => self.collection(term, ty, length),
            Type::Dynamic if is_container => self.object(term, ty),
            _ => format!("\"{}\"", name(position).repeat(length.unwrap_or(1))),
        }
    }

    fn object(&self, term: Option<Term>, ty: &Type) -> String {
        let given = |name| self.given(self.part(term, &Step::Attribute(name))?);
        let attributes: Vec<String> = match ty {
            Type::Object(object) => {
                let attribute = |(position, (name, ty)): (usize, (&Str, &Type))| {
                    let required = || (!object.is_optional(position)).then(|| self.composed(None, ty, 0));
                    Some(format!("{name} = {}", given(name.clone()).or_else(required)?))
                };
                object.attributes().enumerate().filter_map(attribute).collect()
            }
            _ => {
                let read = self
                    .parts(term)
                    .filter_map(|(step, _)| if let Step::Attribute(name) = step { Some(name) } else { None });
                let names: BTreeSet<_> =
                    read.chain(self.members(term, true).filter_map(Value::as_string)).collect();
                let attribute =
                    |name: &Str| format!("{} = {}", key(name), given(name.clone()).unwrap_or("\"x\"".into()));
                names.into_iter().map(attribute).collect()
            }
        };
        bracketed("{ ", attributes, " }")
    }

    fn collection(&self, term: Option<Term>, ty: &Type, length: usize) -> String {
        let (element, element_type) =
            (self.part(term, &Step::Element), ty.collection_element().unwrap_or(&Type::Dynamic));
        let is_exact = element.is_some_and(|element| self.chosen(element).is_some());
        let alike = (0..).map(|position| {
            element
                .filter(|_| is_exact)
                .and_then(|element| self.given(element))
                .unwrap_or_else(|| self.composed(element, element_type, position))
        });
        let wanted: Vec<String> = self.members(term, false).map(literal).collect();
        let mut keys: Vec<Str> = self.members(term, true).filter_map(Value::as_string).cloned().collect();
        keys.extend(self.part(term, &Step::Key).and_then(|chosen| self.chosen(chosen)?.as_string()).cloned());
        let length = length.max(wanted.len()).max(keys.len());
        let values = wanted.into_iter().chain(alike).take(length);
        if ty.is_sequence() {
            return bracketed("[", values, "]");
        }
        let entry = |(name, alike): (Str, String)| {
            // A value with no type may also be read by this key's name.
            let own = self.part(term, &Step::Attribute(name.clone())).and_then(|own| self.given(own));
            format!("{} = {}", key(&name), own.unwrap_or(alike))
        };
        let keys = keys.into_iter().chain((0..).map(|position| name(position).into()));
        bracketed("{ ", keys.zip(values).map(entry), " }")
    }
}

/// A made-up name: `x`, `y`, `z`, `a` and so on.
fn name(position: usize) -> String {
    char::from(b'a' + ((23 + position) % 26) as u8).to_string()
}

fn key(name: &str) -> String {
    if is_identifier(name) { name.into() } else { literal(&name.into()) }
}

fn literal(value: &Value) -> String {
    match value.as_str() {
        Some(text) => Quoted(text).to_string().replace("${", "$${").replace("%{", "%%{"),
        None => value.to_string(),
    }
}

fn bracketed(open: &str, parts: impl IntoIterator<Item = String>, close: &str) -> String {
    match Vec::from_iter(parts).join(", ") {
        inner if inner.is_empty() => format!("{}{}", open.trim(), close.trim()),
        inner => format!("{open}{inner}{close}"),
    }
}
