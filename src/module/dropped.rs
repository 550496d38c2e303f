//! The attributes that a value loses on its way into a variable, because the type does not have them.

use super::variable::Variable;
use crate::diagnostic::{Code, Fault, closest};
use crate::types::{ObjectType, PathStep, Str, Type};

const MOST_REPORTED: usize = 20;

impl Variable {
    /// A warning for each attribute that a value of type `given` loses, with the path to it.
    pub fn dropped_attributes(&self, given: &Type) -> Vec<(Fault, Vec<PathStep>)> {
        let mut search = Search::default();
        search.compare(given, self.constraint.ty());
        search.dropped
    }
}

#[derive(Default)]
struct Search {
    path: Vec<PathStep>,
    dropped: Vec<(Fault, Vec<PathStep>)>,
}

impl Search {
    fn compare(&mut self, given: &Type, wanted: &Type) {
        if !wanted.is_mapping() && !wanted.is_sequence() {
            return;
        }
        for given in given.alternatives() {
            for (index, part) in given.parts().enumerate() {
                self.path.push(given.step_to_part(index));
                if let Some(wanted_part) = self.counterpart(wanted) {
                    self.compare(part, wanted_part);
                }
                self.path.pop();
            }
        }
    }

    /// The part of `wanted` that the last step leads to. An attribute that it lacks is reported.
    fn counterpart<'t>(&mut self, wanted: &'t Type) -> Option<&'t Type> {
        match (wanted, self.path.last()?.clone()) {
            (Type::Object(object), PathStep::Key(name)) => {
                if object.get(&name).is_none() {
                    self.report(&name, object);
                }
                object.get(&name)
            }
            (Type::Tuple(tuple), PathStep::Index(index)) => tuple.get(index),
            _ => wanted.collection_element(),
        }
    }

    fn report(&mut self, name: &Str, wanted: &ObjectType) {
        let is_repeat = self.dropped.iter().any(|(_, earlier)| earlier.last() == self.path.last());
        if is_repeat || self.dropped.len() == MOST_REPORTED {
            return;
        }
        let mut fault = Fault::new(Code::DroppedAttribute, "the variable's type drops an attribute")
            .detail(format_args!("`{name}` is not in the type, so the module never sees it"))
            .maybe_help(closest(name, wanted.keys().iter()).map(|meant| format!("did you mean `{meant}`?")));
        if let Some(origin) = wanted.origin() {
            fault = fault.related(origin.clone(), "the attributes are declared here");
        }
        self.dropped.push((fault, self.path.clone()));
    }
}
