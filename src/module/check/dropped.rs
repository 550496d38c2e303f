//! The attributes that a value loses on its way into a variable, because the type does not have them.

use std::cell::LazyCell;

use crate::diagnostic::{Code, Diagnostic, Fault, Help, Location, closest};
use crate::module::model::{Blueprint, Kind, Slot, SourceExpr, Variable, locate};
use crate::syntax::{self, Expr, ExprKind, Visitor};
use crate::text::Str;
use crate::types::{ObjectType, PathStep, Type};

const MOST_REPORTED: usize = 20;

/// One attribute that is lost.
pub(crate) struct Dropped {
    pub fault: Fault,
    /// The steps from the whole value to the attribute.
    pub path: Vec<PathStep>,
    name: Str,
    /// Whether it looks like a slip for an attribute that the type has, the value lacks, and it would fit.
    is_slip: bool,
}

impl Variable {
    /// The attributes that a value of type `given` loses, each name once.
    pub fn dropped_attributes(&self, given: &Type) -> Vec<Dropped> {
        let mut search = Search::default();
        search.compare(given, self.constraint.ty());
        search.dropped
    }
}

impl Blueprint {
    /// The warnings for the `argument` of a module call, which is the definition `input`.
    ///
    /// Handing a child a record that has more than it needs is good practice. So a lost attribute is
    /// reported only if it looks misspelt, or if it was written for this argument alone.
    pub fn dropped_from_argument(
        &self,
        input: Slot,
        argument: &SourceExpr,
        given: &Type,
        variable: &Variable,
    ) -> Vec<Diagnostic> {
        let own_keys = LazyCell::new(|| self.keys_written_only_for(input, argument));
        let warnings = variable.dropped_attributes(given).into_iter().filter_map(|dropped| {
            let at = argument.source.at(locate(&argument.expr, &dropped.path));
            let fault = match own_keys.get(dropped.name.as_str()) {
                Some((slot, key)) if *slot != input && !variable.marks.any() => {
                    dropped.fault.related(key.clone(), "it is set here")
                }
                None if !dropped.is_slip => return None,
                _ => dropped.fault,
            };
            Some(fault.at(at).into_warning())
        });
        warnings.collect()
    }

    /// The objects' keys in an argument, and in the locals that nothing else reads.
    fn keys_written_only_for<'a>(
        &'a self,
        input: Slot,
        argument: &'a SourceExpr,
    ) -> foldhash::HashMap<&'a str, (Slot, Location)> {
        let (mut found, mut waiting) = (foldhash::HashMap::default(), vec![(input, argument)]);
        while let Some((slot, written)) = waiting.pop() {
            let mut keys = LiteralKeys(Vec::new());
            keys.visit_expr(&written.expr);
            for (name, key) in keys.0 {
                found.entry(name).or_insert_with(|| (slot, written.source.at(key.span)));
            }
            for &read in &self.definitions[slot].dependencies {
                let readers = self.definitions.iter().filter(|reader| reader.dependencies.contains(&read));
                if let Kind::Local(value) = &self.definitions[read].kind
                    && readers.count() == 1
                {
                    waiting.push((read, value));
                }
            }
        }
        found
    }
}

struct LiteralKeys<'a>(Vec<(&'a str, &'a Expr)>);

impl<'a> Visitor<'a> for LiteralKeys<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        if let ExprKind::Object(items) = &expr.kind {
            self.0.extend(items.iter().filter_map(|item| match &item.key.kind {
                ExprKind::String(name) => Some((name.as_str(), &item.key)),
                _ => None,
            }));
        }
        syntax::walk_expr(self, expr);
    }
}

#[derive(Default)]
struct Search {
    path: Vec<PathStep>,
    dropped: Vec<Dropped>,
}

impl Search {
    fn compare(&mut self, given: &Type, wanted: &Type) {
        if given == wanted || (!wanted.is_mapping() && !wanted.is_sequence()) {
            return;
        }
        for given in given.alternatives() {
            for (index, part) in given.parts().enumerate() {
                self.path.push(given.step_to_part(index));
                if let Some(wanted_part) = self.counterpart(given, wanted) {
                    self.compare(part, wanted_part);
                }
                self.path.pop();
            }
        }
    }

    /// The part of `wanted` that the last step leads to. An attribute that it lacks is reported.
    fn counterpart<'t>(&mut self, given: &Type, wanted: &'t Type) -> Option<&'t Type> {
        match (given, wanted, self.path.last()?.clone()) {
            (Type::Object(given), Type::Object(wanted), PathStep::Key(name)) => {
                if wanted.get(&name).is_none() {
                    self.report(&name, given, wanted);
                }
                wanted.get(&name)
            }
            (_, Type::Tuple(tuple), PathStep::Index(index)) => tuple.get(index),
            _ => wanted.collection_element(),
        }
    }

    fn report(&mut self, name: &Str, given: &ObjectType, wanted: &ObjectType) {
        if self.dropped.len() == MOST_REPORTED || self.dropped.iter().any(|earlier| earlier.name == *name) {
            return;
        }
        let meant = closest(name, wanted.keys().iter().filter(|key| given.get(key).is_none()));
        let is_slip = given
            .get(name)
            .zip(meant.as_ref().and_then(|meant| wanted.get(meant)))
            .is_some_and(|(given, wanted)| given.converted(wanted).is_ok());
        let mut fault = Fault::new(Code::DroppedAttribute, "the variable's type drops an attribute")
            .detail(format_args!("`{name}` is not in the type, so the module never sees it"))
            .maybe_help(meant.as_ref().map(|meant| Help::did_you_mean(name, meant)));
        if let Some(origin) = wanted.origin() {
            fault = fault.related(origin.clone(), "the attributes are declared here");
        }
        self.dropped.push(Dropped { fault, path: self.path.clone(), name: name.clone(), is_slip });
    }
}
