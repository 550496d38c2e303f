//! Follows an unknown value back to its origins, through expressions, locals, modules and arguments.
//!
//! Values do not remember where they come from, which keeps evaluation fast. So the trace evaluates parts
//! of expressions again, and leaves out those that are known. It may name an origin too many.

mod expression;
mod resource;

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;

use super::instance::{Instance, Run};
use super::origin::{Origin, OriginKind};
use crate::diagnostic::Location;
use crate::module::model::{Call, Instances, Kind, Slot, SourceExpr};
use crate::syntax::Expr;
use crate::text::Str;
use crate::value::Value;
use expression::Scope;

/// A trace looks at no more expressions than these.
const MOST_STEPS: usize = 20_000;

/// One instance of a module, with the way to it from the root.
pub(crate) struct Place<'a> {
    pub instance: &'a Instance,
    pub caller: Option<(Rc<Place<'a>>, Slot)>,
}

impl<'a> Place<'a> {
    pub fn root(instance: &'a Instance) -> Rc<Self> {
        Rc::new(Self { instance, caller: None })
    }

    /// Each module on the way up to the root, with the call in it that leads here.
    pub fn callers(&self) -> impl Iterator<Item = &(Rc<Self>, Slot)> {
        std::iter::successors(self.caller.as_ref(), |(caller, _)| caller.caller.as_ref())
    }

    /// What tells a block from all others, but not from itself in other instances of the same calls.
    pub fn identity(&self, block: Slot) -> Vec<Slot> {
        std::iter::once(block).chain(self.callers().map(|(_, call)| *call)).collect()
    }

    /// The instances of a call that has been evaluated.
    pub fn children(self: &Rc<Self>, call: Slot) -> impl Iterator<Item = Rc<Self>> {
        let children =
            self.instance.expansions.get(&call).into_iter().flat_map(|expansion| &expansion.children);
        children.map(move |instance| Rc::new(Self { instance, caller: Some((self.clone(), call)) }))
    }
}

/// The attributes and keys that are read from a value, in order. Computed keys are left out.
type Path = Vec<Str>;

/// The values of the expressions that have been looked at. The traces of one run meet the same locals often.
pub(super) type KnownParts = RefCell<foldhash::HashMap<(*const Instance, *const Expr), Option<Value>>>;

/// The origins of the unknowns in an expression's value, ordered by address.
pub(crate) fn trace<'a>(place: &Rc<Place<'a>>, written: &'a SourceExpr, run: &'a Run<'a>) -> Vec<Origin> {
    Tracer::new(run, Rc::default()).finish(place, written, |_| true).unwrap_or_default()
}

/// The same, if only an apply can tell each of them. Any other origin may be known when OpenTofu plans, and
/// may be the only one that matters. An unknown that comes from unknown instances is not traced again.
pub(super) fn trace_to_apply<'a>(
    place: &Rc<Place<'a>>,
    written: &'a SourceExpr,
    run: &'a Run<'a>,
    parts: &Rc<KnownParts>,
) -> Option<Vec<Origin>> {
    let is_late = |origin: &Origin| matches!(origin.kind, OriginKind::Computed | OriginKind::Deferred);
    let goes_on =
        |tracer: &Tracer<'_>| !tracer.passes_unknown_instances && tracer.origins.values().all(is_late);
    Tracer::new(run, parts.clone()).finish(place, written, goes_on).filter(|origins| !origins.is_empty())
}

struct Tracer<'a> {
    run: &'a Run<'a>,
    parts: Rc<KnownParts>,
    origins: IndexMap<String, Origin>,
    /// Whether the unknown comes through a block whose own instances are unknown.
    passes_unknown_instances: bool,
    /// The definitions that are yet to be followed. A chain of locals can be too long for recursion.
    pending: Vec<(Rc<Place<'a>>, Slot, Path)>,
    seen: foldhash::HashSet<(*const Instance, Slot, Path)>,
    steps: usize,
}

impl<'a> Tracer<'a> {
    fn new(run: &'a Run<'a>, parts: Rc<KnownParts>) -> Self {
        let (origins, pending, seen) = Default::default();
        Self { run, parts, origins, passes_unknown_instances: false, pending, seen, steps: 0 }
    }

    /// Follows an expression to all its origins, unless `goes_on` ends that early.
    fn finish(
        mut self,
        place: &Rc<Place<'a>>,
        written: &'a SourceExpr,
        goes_on: impl Fn(&Self) -> bool,
    ) -> Option<Vec<Origin>> {
        self.written(&Scope::of(place), written, &[]);
        while let Some((place, slot, path)) = goes_on(&self).then(|| self.pending.pop())? {
            self.definition(&place, slot, &path);
        }
        self.origins.sort_keys();
        Some(self.origins.into_values().collect())
    }

    fn follow(&mut self, place: &Rc<Place<'a>>, slot: Slot, path: &[Str]) {
        if self.seen.insert((place.instance, slot, path.to_vec())) {
            self.pending.push((place.clone(), slot, path.to_vec()));
        }
    }

    fn found(&mut self, kind: OriginKind, place: &Place<'_>, inner: &str, location: Option<Location>) {
        let calls: String =
            place.instance.path.0.iter().map(|call| format!("module.{}.", call.name)).collect();
        let address = calls + inner;
        self.origins.entry(address.clone()).or_insert(Origin { kind, address, location });
    }

    fn found_definition(&mut self, kind: OriginKind, place: &Place<'_>, slot: Slot) {
        let definition = &place.instance.blueprint.definitions[slot];
        self.found(kind, place, &definition.address(), definition.location.clone());
    }

    fn definition(&mut self, place: &Rc<Place<'a>>, slot: Slot, path: &[Str]) {
        let instance = place.instance;
        let kind = &instance.blueprint.definitions[slot].kind;
        let is_known = |slot| instance.has_value(slot) && instance.values[slot].is_wholly_known();
        let expansion = instance.expansions.get(&slot);
        if let (Some(Instances::Unknown), Some(Some((_, written)))) =
            (expansion.map(|expansion| &expansion.instances), kind.repetition())
        {
            self.passes_unknown_instances = true;
            return self.written(&Scope::of(place), written, &[]);
        }
        match kind {
            Kind::Call(call) => self.outputs(place, slot, call, path),
            Kind::Resource(resource) => self.resource(place, slot, resource, path),
            _ if is_known(slot) => {}
            Kind::Local(value) => self.written(&Scope::of(place), value, path),
            Kind::Output(_) if instance.is_replaced => {
                let name = &instance.blueprint.definitions[slot].name;
                self.found(OriginKind::NotOverridden, place, name, None);
            }
            Kind::Output(output) => self.written(&Scope::of(place), &output.value, path),
            Kind::Variable(_) => self.variable(place, slot, path),
            Kind::Group(_, members) => members.iter().for_each(|&member| self.follow(place, member, path)),
            Kind::MissingCall(_) => self.found_definition(OriginKind::MissingModule, place, slot),
            _ => self.found_definition(OriginKind::Other, place, slot),
        }
    }

    fn variable(&mut self, place: &Rc<Place<'a>>, slot: Slot, path: &[Str]) {
        let given = place.caller.as_ref().and_then(|(caller, call)| {
            let module = &caller.instance.blueprint;
            Some((caller, *call, &module.definitions[*module.call(*call)?.inputs.get(&slot)?].kind))
        });
        match given {
            Some((caller, call, Kind::Input { argument, .. })) => {
                self.written(&Scope::in_block(caller, call), &argument.value, path)
            }
            _ => self.found_definition(OriginKind::Variable, place, slot),
        }
    }

    fn outputs(&mut self, place: &Rc<Place<'a>>, slot: Slot, call: &Call, path: &[Str]) {
        let outputs = &call.child.outputs;
        let named =
            path.iter().enumerate().find_map(|(at, name)| Some((*outputs.get(name)?, &path[at + 1..])));
        let selected = named
            .map_or_else(|| outputs.values().map(|&output| (output, &[][..])).collect(), |one| vec![one]);
        for child in place.children(slot) {
            for &(output, path) in selected.iter().filter(|(output, _)| child.instance.has_value(*output)) {
                self.follow(&child, output, path);
            }
        }
    }
}
