//! The unknowns of the search: variables, their parts, and questions about those such as the length.

use super::hazard::{Origin, OriginKind};
use super::term::{Node, Operation, Term, Terms};
use crate::diagnostic::Location;
use crate::text::Str;
use crate::types::Type;
use crate::value::{TypeConstraint, Value};

/// No more of the constants that an input is compared with are tried for it.
const MOST_SUGGESTIONS: usize = 24;

/// A variable, as the analysis needs it.
pub(crate) struct Declaration<'a> {
    pub name: &'a Str,
    pub constraint: &'a TypeConstraint,
    pub default: Option<&'a Value>,
    /// Where the default is written.
    pub location: Option<Location>,
    pub is_nullable: bool,
    pub is_secret: bool,
}

impl<'a> Declaration<'a> {
    /// A variable that has no default.
    pub fn required(name: &'a Str, constraint: &'a TypeConstraint) -> Self {
        Self { name, constraint, default: None, location: None, is_nullable: true, is_secret: false }
    }
}

/// How an input follows from its parent.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Variable(Str),
    Attribute(Str),
    /// The element and the key that stand for all.
    Element,
    Key,
    Length,
    HasKey(Value),
    HasElement(Value),
}

pub(super) struct Input {
    /// The term that stands for it.
    term: Term,
    pub parent: Option<Term>,
    pub step: Step,
    pub constraint: TypeConstraint,
    /// The value that it has if it is left out.
    pub default: Option<Value>,
    /// What its variable's default has in this place, and where that default is written.
    written_default: Option<Box<(Value, Location)>>,
    pub is_nullable: bool,
    /// The position of the origin, if the code announces that it can be null.
    pub origin: Option<usize>,
    pub is_secret: bool,
    /// The constants that it is compared with.
    pub suggestions: Vec<Value>,
    /// Whether the code reads attributes or elements of it, which tells what kind of value an `any` is.
    pub is_container: bool,
}

impl Input {
    pub fn ty(&self) -> &Type {
        self.constraint.ty()
    }
}

impl Terms {
    pub(super) fn as_input(&self, term: Term) -> Option<&Input> {
        if let Node::Input(position) = self.node(term) { Some(&self.inputs[*position]) } else { None }
    }

    /// An input, and then its ancestors up to the variable.
    pub(super) fn lineage(&self, input: Term) -> impl Iterator<Item = Term> {
        std::iter::successors(Some(input), |&input| self.as_input(input)?.parent)
    }

    pub(super) fn variable_of(&self, input: Term) -> Term {
        self.lineage(input).last().unwrap_or(input)
    }

    pub fn variable(&mut self, declaration: Declaration<'_>) -> Term {
        let Declaration { name, constraint, default, location, is_nullable, is_secret } = declaration;
        let written_default = default.cloned().zip(location).map(Box::new);
        let input = Input {
            term: Term::FAILED,
            parent: None,
            step: Step::Variable(name.clone()),
            constraint: constraint.clone(),
            default: default.cloned(),
            origin: self.null_default(name, written_default.as_deref()),
            written_default,
            is_nullable,
            is_secret,
            suggestions: Vec::new(),
            is_container: false,
        };
        self.declare(input)
    }

    fn null_default(&mut self, name: &Str, written: Option<&(Value, Location)>) -> Option<usize> {
        let (_, location) = written.filter(|(value, _)| value.is_null())?;
        Some(self.origin(Origin::named(OriginKind::Default, name, location.clone())))
    }

    fn declare(&mut self, input: Input) -> Term {
        let entry = self.inputs.entry((input.parent, input.step.clone()));
        let position = entry.index();
        if entry.or_insert(input).term == Term::FAILED {
            self.inputs[position].term = self.add_new(Node::Input(position));
        }
        self.inputs[position].term
    }

    pub(super) fn existing_part(&self, parent: Term, step: Step) -> Option<Term> {
        self.inputs.get(&(Some(parent), step)).map(|input| input.term)
    }

    /// The input that `step` leads to from the input `parent`, or a failure if its type has no such part.
    pub(super) fn part(&mut self, parent: Term, step: Step) -> Term {
        if let Some(part) = self.existing_part(parent, step.clone()) {
            return part;
        }
        let Some(whole) = self.as_input(parent) else { return Term::FAILED };
        let ty = whole.ty().clone();
        let mut input = Input {
            term: Term::FAILED,
            parent: Some(parent),
            step: step.clone(),
            constraint: Type::Dynamic.into(),
            default: None,
            written_default: None,
            is_nullable: matches!(step, Step::Attribute(_) | Step::Element),
            origin: None,
            is_secret: whole.is_secret,
            suggestions: Vec::new(),
            is_container: false,
        };
        match &step {
            Step::Attribute(name) => {
                let written = whole.written_default.as_deref();
                input.written_default =
                    written.and_then(|(value, at)| Some(Box::new((value.attribute(name)?, at.clone()))));
                if let Type::Object(object) = &ty {
                    let Some(position) = object.keys().position(name) else { return Term::FAILED };
                    let (constraint, default) = whole.constraint.part(position);
                    (input.constraint, input.default) = (constraint, default.cloned());
                    input.is_nullable = input.default.as_ref().is_none_or(Value::is_null);
                    if input.is_nullable && object.is_optional(position) {
                        input.default = Some(Value::null(input.ty()));
                        input.origin = Some(self.origin(Origin::optional(object, name)));
                    }
                }
                input.origin =
                    input.origin.or_else(|| self.null_default(name, input.written_default.as_deref()));
            }
            Step::Element if ty.collection_element().is_some() => {
                input.constraint = whole.constraint.part(0).0
            }
            Step::Key => input.constraint = Type::String.into(),
            Step::Length => input.constraint = Type::Number.into(),
            Step::HasKey(_) | Step::HasElement(_) => input.constraint = Type::Bool.into(),
            Step::Element | Step::Variable(_) => {}
        }
        if let Node::Input(position) = *self.node(parent) {
            self.inputs[position].is_container |= step != Step::Length;
        }
        match step {
            // An element exists only if the length allows it.
            Step::Element | Step::Key => _ = self.part(parent, Step::Length),
            Step::Length if ty == Type::String => self.suggest_value(parent, &"".into(), 0),
            _ => {}
        }
        self.declare(input)
    }

    /// If `constant` is one, makes it a value to try for the inputs that `term` is made from.
    pub(super) fn suggest(&mut self, term: Term, constant: Term) {
        match self.node(constant).clone() {
            Node::Constant(value) if value.elements().is_none() => self.suggest_value(term, &value, 4),
            Node::Null(_) => self.suggest_value(term, &Value::NULL, 4),
            _ => {}
        }
    }

    fn suggest_value(&mut self, term: Term, value: &Value, levels: u8) {
        match self.node(term).clone() {
            Node::Input(position) => {
                let suggestions = &mut self.inputs[position].suggestions;
                if suggestions.len() < MOST_SUGGESTIONS && !suggestions.contains(value) {
                    suggestions.push(value.clone());
                }
            }
            _ if levels == 0 => {}
            Node::Choice([_, arms @ ..]) => {
                arms.iter().for_each(|&arm| self.suggest_value(arm, value, levels - 1))
            }
            Node::Apply(Operation::Call(_) | Operation::Arithmetic(_) | Operation::Total, parts)
                if !value.is_null() =>
            {
                parts.iter().take(3).for_each(|&part| self.suggest_value(part, value, levels - 1));
            }
            _ => {}
        }
    }
}
