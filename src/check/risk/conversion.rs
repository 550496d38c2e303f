//! A caller's value on its way into a child's variable, where optional attributes are filled in.

use super::collection::{Entry, Kind};
use super::hazard::{Origin, OriginKind};
use super::input::Declaration;
use super::term::{Node, Term, Terms};
use crate::types::{ObjectType, Type};
use crate::value::{TypeConstraint, Value};

/// Parts that are nested deeper are opaque.
const MOST_LEVELS: usize = 12;

impl Terms {
    /// The value of a child's variable, for the argument that the caller gives, if any.
    pub fn argument(&mut self, given: Option<Term>, declaration: &Declaration<'_>) -> Term {
        let default = match (declaration.default, &declaration.location) {
            (Some(value), Some(at)) if value.is_null() => {
                self.null(Origin::named(OriginKind::Default, declaration.name, at.clone()))
            }
            (Some(value), _) if !declaration.is_secret => {
                self.default_value(value, declaration.constraint, 0)
            }
            _ => self.opaque_value(),
        };
        let Some(given) = given else { return default };
        let value = self.converted(given, declaration.constraint, 0);
        if declaration.is_nullable {
            return value;
        }
        let is_null = self.is_null(given);
        self.choice(is_null, default, value)
    }

    /// A default that is already converted, with the nulls of its optional attributes announced.
    fn default_value(&mut self, value: &Value, constraint: &TypeConstraint, level: usize) -> Term {
        let value = self.constant(value.clone());
        self.converted(value, constraint, level)
    }

    /// `term` converted to the constraint.
    pub fn converted(&mut self, term: Term, constraint: &TypeConstraint, level: usize) -> Term {
        let ty = constraint.ty();
        match self.node(term).clone() {
            _ if *ty == Type::Dynamic => term,
            _ if level > MOST_LEVELS || !self.spend(1) => self.opaque(),
            Node::Null(_) | Node::Failed => term,
            Node::Constant(value) if value.is_null() || ty.required() == *ty => {
                value.convert(ty).map_or(Term::FAILED, |value| self.constant(value))
            }
            Node::Input(position) if self.inputs[position].ty() == ty && !constraint.has_defaults() => term,
            _ if ty.is_primitive() => self.primitive(term, ty),
            Node::Choice([condition, then, otherwise]) => {
                let [then, otherwise] =
                    [then, otherwise].map(|arm| self.converted(arm, constraint, level + 1));
                self.choice(condition, then, otherwise)
            }
            Node::Constant(_) | Node::Collection(_) | Node::Input(_) => {
                let converted = match ty {
                    Type::Object(object) => self.filled_object(term, object, constraint, level),
                    Type::Tuple(_) => term,
                    _ => self.converted_elements(term, constraint, level),
                };
                self.unless_null(term, converted)
            }
            _ => term,
        }
    }

    /// A value of another primitive type would compare differently once it is converted, so it is not followed.
    fn primitive(&mut self, term: Term, ty: &Type) -> Term {
        let keeps_its_type = |arm: Term| match self.node(arm) {
            Node::Constant(value) => value.is_null() || value.ty() == *ty,
            Node::Input(position) => [ty, &Type::Dynamic].contains(&self.inputs[*position].ty()),
            node => !node.is_condition() || *ty == Type::Bool,
        };
        if self.arms(term).into_iter().all(keeps_its_type) {
            return term;
        }
        let converted = self.opaque_value();
        self.unless_null(term, converted)
    }

    fn converted_elements(&mut self, term: Term, constraint: &TypeConstraint, level: usize) -> Term {
        let (element, mut entries) = (constraint.part(0).0, self.entries(term));
        for entry in &mut entries {
            entry.value = self.converted(entry.value, &element, level + 1);
        }
        let kind = match constraint.ty() {
            Type::Map(_) => Kind::Mapping,
            Type::Set(_) => Kind::Set,
            _ => self.kind_as_list(term),
        };
        self.collection(kind, entries)
    }

    /// The kind of a sequence or a set once it is a list.
    pub(super) fn kind_as_list(&self, term: Term) -> Kind {
        if matches!(self.kind(term), Some(Kind::Set | Kind::Reordered)) {
            Kind::Reordered
        } else {
            Kind::Sequence
        }
    }

    fn filled_object(
        &mut self,
        term: Term,
        object: &ObjectType,
        constraint: &TypeConstraint,
        level: usize,
    ) -> Term {
        let mut entries = Vec::new();
        for (position, name) in object.keys().iter().enumerate() {
            let (key, (part, default)) = (self.constant(name.clone().into()), constraint.part(position));
            let (mut is_given, given) = (self.has(term, key), self.get(term, key));
            let is_constant_null = self.as_constant(given).is_some_and(Value::is_null);
            let fallback = match default.filter(|default| !default.is_null()) {
                Some(default) => {
                    let is_set = self.is_set(given);
                    is_given = self.and(is_given, is_set);
                    self.default_value(default, &part, level + 1)
                }
                None if object.is_optional(position) => {
                    is_given = if is_constant_null { Term::FALSE } else { is_given };
                    self.null(Origin::optional(object, name))
                }
                None => Term::FAILED,
            };
            let given = self.converted(given, &part, level + 1);
            entries.push(Entry::new(key, self.choice(is_given, given, fallback)));
        }
        self.collection(Kind::Mapping, entries)
    }
}
