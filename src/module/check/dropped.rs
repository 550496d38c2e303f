//! The attributes that a value loses on its way into a variable, because the type does not have them.

use std::cell::LazyCell;

use crate::diagnostic::{Code, Diagnostic, Fault, Help, Location, closest};
use crate::function::Context;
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
    /// Where an object constructor sets it, if its type remembers that.
    key: Option<Location>,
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
    /// reported only if it looks misspelt, or if it was written for this argument alone. One that only
    /// replaces an attribute of a shared record, as in `merge(local.context, { tags = … })`, was not.
    pub fn dropped_from_argument(
        &self,
        input: Slot,
        argument: &SourceExpr,
        given: &Type,
        variable: &Variable,
        context: &Context<'_>,
    ) -> Vec<Diagnostic> {
        let own = LazyCell::new(|| self.written_only_for(input, argument));
        let warning = |dropped: Dropped| {
            let own_key = own.key_of(&dropped).cloned();
            let has_it = |&slot: &Slot| has_attribute(&self.checked(slot, context).facts.ty, &dropped.name);
            let is_shared = own_key.is_none() || (dropped.key.is_none() && own.shared.iter().any(has_it));
            if is_shared && !dropped.is_slip {
                return None;
            }
            let passed = argument.source.at(locate(&argument.expr, &dropped.path));
            let is_own_file = |key: &Location| self.files.iter().any(|file| *file.source() == key.source);
            let key = own_key.or(dropped.key).filter(|key| is_own_file(key) && !variable.marks.any());
            Some(match key {
                Some(key) if key.source == argument.source && argument.expr.span.contains(key.span) => {
                    dropped.fault.at(key)
                }
                Some(key) => dropped.fault.related(passed, "it is passed here").at(key),
                None => dropped.fault.at(passed),
            })
        };
        let all = variable.dropped_attributes(given);
        all.into_iter().filter_map(warning).map(Diagnostic::into_warning).collect()
    }

    /// What an argument is made of, following the locals that nothing else reads.
    fn written_only_for<'a>(&'a self, input: Slot, argument: &'a SourceExpr) -> Sources<'a> {
        let (mut sources, mut waiting) = (Sources::default(), vec![(input, argument)]);
        while let Some((slot, written)) = waiting.pop() {
            let mut keys = LiteralKeys(Vec::new());
            keys.visit_expr(&written.expr);
            sources.keys.extend(keys.0.into_iter().map(|(name, key)| (name, written.source.at(key.span))));
            for &read in &self.definitions[slot].dependencies {
                match &self.definitions[read].kind {
                    Kind::Local(value) if self.reader_count(read) == 1 => waiting.push((read, value)),
                    Kind::Local(_) | Kind::Variable(_) => sources.shared.push(read),
                    _ => {}
                }
            }
        }
        sources
    }
}

#[derive(Default)]
struct Sources<'a> {
    /// The keys of the object constructors that are written for the argument alone.
    keys: Vec<(&'a str, Location)>,
    /// The variables that it reads, and the locals that others read too.
    shared: Vec<Slot>,
}

impl Sources<'_> {
    /// Where the argument's own constructors set the attribute, if they do.
    fn key_of(&self, dropped: &Dropped) -> Option<&Location> {
        let mut named =
            self.keys.iter().filter(|(name, _)| *name == dropped.name.as_str()).map(|(_, key)| key);
        named.find(|&key| dropped.key.as_ref().is_none_or(|known| known == key))
    }
}

fn has_attribute(ty: &Type, name: &str) -> bool {
    ty.alternatives().iter().any(|ty| matches!(ty, Type::Object(object) if object.get(name).is_some()))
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
        let key = given.declaration(name).filter(|_| given.is_constructed()).cloned();
        let mut fault = Fault::new(Code::DroppedAttribute, "the variable's type drops an attribute")
            .detail(format_args!("`{name}` is not in the type, so the module never sees it"))
            .maybe_help(meant.as_ref().map(|meant| Help::did_you_mean(name, meant)));
        if let Some(origin) = wanted.origin() {
            fault = fault.related(origin.clone(), "the attributes are declared here");
        }
        self.dropped.push(Dropped { fault, path: self.path.clone(), name: name.clone(), key, is_slip });
    }
}
