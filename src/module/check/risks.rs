//! The risks of a module. Its own variables are the inputs, and each child is followed as it is called.

use std::cell::Cell;

use crate::check::risk::{
    Declaration, Origin, OriginKind, Place, RiskReport, Risks, Rounds, Symbols, Term, Use,
};
use crate::diagnostic::{Diagnostic, Limits, Location, Source, descend};
use crate::function::{Context, Registry};
use crate::host::path::clean;
use crate::host::{Host, read_source};
use crate::module::environment::Environment;
use crate::module::model::{
    Assertion, Blueprint, BuiltinValue, Call, Dynamic, Kind, MergedBlock, Mode, Selection, Slot, SourceExpr,
    Variable,
};
use crate::schema::{BlockSchema, Presence};
use crate::syntax::{self, Expr, Reference};
use crate::types::Type;

/// Modules that are called through more levels than this are not followed.
const MOST_LEVELS: usize = 16;

impl Blueprint {
    /// The warnings for nulls and missing instances, here and in the children.
    pub fn risks(&self, environment: &Environment) -> &RiskReport {
        let (context, is_strict) = (&environment.checking(&self.host), environment.has_strict_risks);
        let search = || self.walked(Risks::new(is_strict), context).report(context, &self.registry);
        self.risks.get_or_init(|| context.limits.with_stack(search))
    }

    /// Whether the reference at `location` can give a null that the code announces and no guard rules out.
    pub fn may_be_null(&self, location: Location, context: &Context<'_>) -> bool {
        let mut risks = Risks::new(true);
        risks.watched = Some(location);
        context.limits.with_stack(|| self.walked(risks, context).may_be_null(context, &self.registry))
    }

    fn walked(&self, mut risks: Risks, context: &Context<'_>) -> Risks {
        risks.terms.reserve_for(self.tree_size);
        let shared = Shared { host: &self.host, limits: context.limits, definitions: Cell::new(0) };
        ModuleWalk::new(self, Place::default(), 0, &shared, None).all(&mut risks);
        risks
    }
}

/// What the walks of all modules in one tree share.
struct Shared<'a> {
    /// The root module's, since the paths of templates start there.
    host: &'a dyn Host,
    limits: Limits,
    /// The number of definitions in the modules that have been entered, which gives each its own number.
    definitions: Cell<usize>,
}

/// Gives what a caller sets a variable to, by the variable's slot. Many are never asked for.
type Arguments<'a> = &'a mut dyn FnMut(&mut Risks, Slot) -> Option<Term>;

/// One module, with the values that one caller gives it.
struct ModuleWalk<'a> {
    blueprint: &'a Blueprint,
    /// Where its first definition stands.
    place: Place,
    /// The number of calls that lead here.
    level: usize,
    shared: &'a Shared<'a>,
    /// The root module has none. Its variables are the inputs.
    arguments: Option<Arguments<'a>>,
    values: Vec<Option<Term>>,
    rounds: foldhash::HashMap<Slot, Rounds>,
}

impl Symbols for ModuleWalk<'_> {
    fn registry(&self) -> &Registry {
        &self.blueprint.registry
    }

    fn resolve(&mut self, risks: &mut Risks, reference: Reference<'_>) -> Option<(Term, usize)> {
        let (slot, steps) = self.blueprint.names.find(reference)?;
        Some((self.value(risks, slot), steps))
    }

    fn template(&self, path: &str) -> Option<(Source, Expr)> {
        let source = read_source(self.shared.host, &clean(path), &self.shared.limits).ok()?;
        let expr = syntax::parse_template(&source, &self.shared.limits).ok()?;
        Some((source, expr))
    }
}

impl<'a> ModuleWalk<'a> {
    fn new(
        blueprint: &'a Blueprint,
        mut place: Place,
        level: usize,
        shared: &'a Shared<'a>,
        arguments: Option<Arguments<'a>>,
    ) -> Self {
        place.definition = shared.definitions.replace(shared.definitions.get() + blueprint.definitions.len());
        place.names.clear();
        let values = vec![None; blueprint.definitions.len()];
        Self { blueprint, place, level, shared, arguments, values, rounds: Default::default() }
    }

    fn all(&mut self, risks: &mut Risks) {
        // Validations come first, so that a precondition can rely on them.
        for (_, slot) in self.blueprint.variables() {
            let rules = self
                .blueprint
                .variable(slot)
                .filter(|_| self.is_sound(slot))
                .map_or(&[][..], |variable| &variable.rules);
            rules.iter().for_each(|rule| self.assertion(risks, rule, &self.place_of(slot)));
        }
        for (slot, definition) in self.blueprint.definitions.iter().enumerate() {
            match &definition.kind {
                Kind::Body { owner: Some(owner), block } => {
                    let schema = self.blueprint.schema_of(*owner).map(|schema| &**schema);
                    for round in self.rounds(risks, *owner).walked {
                        self.body(risks, block, schema, &round.place);
                    }
                }
                // These are walked if their value is needed.
                Kind::Local(value) if risks.is_harmless(&value.expr, self.registry()) => {}
                Kind::Output(output)
                    if output.preconditions.is_empty()
                        && risks.is_harmless(&output.value.expr, self.registry()) => {}
                Kind::Local(_) | Kind::Output(_) | Kind::Call(_) => _ = self.value(risks, slot),
                _ => {}
            }
        }
    }

    /// Whether a definition has no error. One that has gets no second report.
    fn is_sound(&self, slot: Slot) -> bool {
        let definition = &self.blueprint.definitions[slot];
        definition.cycle.is_none()
            && definition
                .checked
                .get()
                .is_none_or(|checked| !checked.findings.iter().any(Diagnostic::is_error))
    }

    fn place_of(&self, slot: Slot) -> Place {
        let mut place = self.place.clone();
        place.definition += slot;
        place
    }

    fn expression(
        &mut self,
        risks: &mut Risks,
        SourceExpr { source, expr }: &SourceExpr,
        place: &Place,
    ) -> Term {
        risks.value(expr, source, self, place)
    }

    fn value(&mut self, risks: &mut Risks, slot: Slot) -> Term {
        if let Some(value) = self.values[slot] {
            return value;
        }
        // This is what a module sees if it is given its own output.
        let opaque = *self.values[slot].insert(risks.terms.opaque());
        let definition = &self.blueprint.definitions[slot];
        let value = match &definition.kind {
            Kind::Variable(variable) => {
                let declaration = self.declaration(slot, variable);
                match self.arguments.as_mut().map(|arguments| arguments(risks, slot)) {
                    Some(given) => risks.terms.argument(given, &declaration),
                    None => risks.terms.variable(declaration),
                }
            }
            _ if !self.is_sound(slot) => opaque,
            Kind::Local(value) => self.expression(risks, value, &self.place_of(slot)),
            Kind::Output(output) => {
                let place = self.place_of(slot);
                output.preconditions.iter().for_each(|rule| self.assertion(risks, rule, &place));
                let value = self.expression(risks, &output.value, &place);
                output.constraint.iter().fold(value, |value, (ty, _)| risks.terms.converted(value, ty, 0))
            }
            Kind::BuiltinValue(BuiltinValue::ModulePath) => {
                risks.terms.constant(self.blueprint.path.clone().into())
            }
            Kind::BuiltinValue(BuiltinValue::Workspace) => risks.terms.variable(Declaration {
                default: Some(&"default".into()),
                ..Declaration::required(&"terraform.workspace".into(), &Type::String.into())
            }),
            Kind::Resource(_) | Kind::MissingCall(_) | Kind::Call(_) => self.instances(risks, slot),
            _ => opaque,
        };
        *self.values[slot].insert(value)
    }

    fn declaration<'v>(&self, slot: Slot, variable: &'v Variable) -> Declaration<'v> {
        let blocks = self.blueprint.definitions[slot].block.iter().flat_map(|block| block.with_overrides());
        Declaration {
            name: &variable.name,
            constraint: &variable.constraint,
            default: variable.default.as_ref(),
            location: blocks
                .filter_map(|block| block.argument("default"))
                .last()
                .map(|default| default.location()),
            is_nullable: variable.is_nullable,
            is_secret: variable.marks.any(),
        }
    }

    fn rounds(&mut self, risks: &mut Risks, slot: Slot) -> Rounds {
        if let Some(rounds) = self.rounds.get(&slot) {
            return rounds.clone();
        }
        let place = self.place_of(slot);
        let rounds = match self.blueprint.definitions[slot].kind.repetition().filter(|_| self.is_sound(slot))
        {
            Some(Some((Mode::Enabled, SourceExpr { source, expr }))) => {
                risks.enabled(expr, source, self, &place)
            }
            Some(Some((Mode::Count, SourceExpr { source, expr }))) => risks.count(expr, source, self, &place),
            Some(Some((Mode::ForEach, SourceExpr { source, expr }))) => {
                risks.for_each(expr, source, self, &place, None)
            }
            Some(None) => Rounds::once(place),
            None => Rounds::default(),
        };
        self.rounds.entry(slot).or_insert(rounds).clone()
    }

    /// The value of a resource or a module call.
    fn instances(&mut self, risks: &mut Risks, slot: Slot) -> Term {
        let (definition, rounds) = (&self.blueprint.definitions[slot], self.rounds(risks, slot));
        let values = rounds.walked.iter().map(|round| match &definition.kind {
            Kind::Call(call)
                if self.level < MOST_LEVELS && risks.terms.spend(call.child.definitions.len()) =>
            {
                descend(usize::MAX, || self.child(risks, slot, call, &round.place))
            }
            _ => risks.terms.instance(),
        });
        let values = values.collect();
        let origin = definition.kind.repetition().and_then(Option::as_ref).map(|(mode, written)| {
            let kind = if *mode == Mode::Enabled { OriginKind::Enabled } else { OriginKind::Repetition };
            Origin::named(kind, &definition.address(), written.location())
        });
        risks.gather(&rounds, values, origin)
    }

    /// Walks one instance of a child module, and gives those of its outputs that this module reads.
    fn child(&mut self, risks: &mut Risks, slot: Slot, call: &'a Call, place: &Place) -> Term {
        let mut walked = foldhash::HashMap::default();
        for &variable in call.inputs.keys() {
            if self.may_have_hazard(risks, call, variable) {
                walked.insert(variable, self.argument(risks, call, variable, place));
            }
        }
        let mut inner = place.clone();
        // The witness names the root's variables, so a report shows the root's call.
        if inner.call.is_none() || (call.child.is_downloaded && !self.blueprint.is_downloaded) {
            inner.call =
                self.blueprint.definitions[slot].location.clone().map(|at| (at, call.child.is_downloaded));
        }
        let reads_all =
            call.views.get(&Selection::All).is_some_and(|&view| self.blueprint.reader_count(view) > 0);
        let (level, shared) = (self.level + 1, self.shared);
        let mut arguments = |risks: &mut Risks, variable: Slot| {
            walked.remove(&variable).unwrap_or_else(|| self.argument(risks, call, variable, place))
        };
        let mut child = ModuleWalk::new(&call.child, inner, level, shared, Some(&mut arguments));
        child.all(risks);
        let is_read = |slot| reads_all || call.views.contains_key(&Selection::One(slot));
        let outputs = call.child.outputs.iter().filter(|(_, slot)| is_read(**slot));
        let outputs = Vec::from_iter(outputs.map(|(name, &slot)| (name.clone(), child.value(risks, slot))));
        risks.terms.object(outputs)
    }

    /// Whether the argument for a child's variable must be walked, even if the child never reads it.
    fn may_have_hazard(&self, risks: &Risks, call: &Call, variable: Slot) -> bool {
        let Kind::Input { argument, .. } = &self.blueprint.definitions[call.inputs[&variable]].kind else {
            return false;
        };
        call.child.variable(variable).is_some_and(refuses_null)
            || !risks.is_harmless(&argument.value.expr, self.registry())
    }

    /// What a call gives to a variable of its child, if anything.
    fn argument(&mut self, risks: &mut Risks, call: &Call, variable: Slot, place: &Place) -> Option<Term> {
        let input = *call.inputs.get(&variable)?;
        let declared = call.child.variable(variable).filter(|_| self.is_sound(input));
        Some(match (&self.blueprint.definitions[input].kind, declared) {
            (Kind::Input { argument, .. }, Some(declared)) if refuses_null(declared) => {
                let SourceExpr { source, expr } = &argument.value;
                risks.required_value(expr, source, self, place, Use::Input(declared.name.clone()))
            }
            (Kind::Input { argument, .. }, Some(_)) => self.expression(risks, &argument.value, place),
            _ => risks.terms.opaque(),
        })
    }

    fn body(&mut self, risks: &mut Risks, block: &MergedBlock, schema: Option<&BlockSchema>, place: &Place) {
        for argument in block.values() {
            let (name, SourceExpr { source, expr }) = (argument.name.text.as_str(), &argument.value);
            match schema.and_then(|schema| schema.arguments.get(name)).map(|meaning| meaning.presence) {
                Some(Presence::Required) => {
                    risks.required_value(expr, source, self, place, Use::Required(name.into()))
                }
                _ if risks.is_harmless(expr, self.registry()) => continue,
                _ => risks.value(expr, source, self, place),
            };
        }
        for inner in &block.blocks {
            let schema = schema
                .and_then(|schema| schema.blocks.get(inner.generated_kind().text.as_str()))
                .map(|nested| &*nested.body);
            if let Some(Dynamic {
                iterator, for_each: SourceExpr { source, expr }, labels, content, ..
            }) = inner.as_dynamic()
            {
                for round in risks.for_each(expr, source, self, place, Some(iterator)).walked {
                    labels.iter().for_each(|labels| _ = self.expression(risks, labels, &round.place));
                    self.body(risks, content, schema, &round.place);
                }
            } else if let Some(Ok(rule)) = inner.is("precondition").then(|| inner.as_assertion()) {
                self.assertion(risks, &rule, place);
            } else if !inner.is("_") && !inner.is("dynamic") {
                descend(usize::MAX, || self.body(risks, inner, schema, place));
            }
        }
    }

    fn assertion(
        &mut self,
        risks: &mut Risks,
        Assertion { condition, message }: &Assertion<SourceExpr>,
        place: &Place,
    ) {
        // The message is evaluated even when the condition holds.
        risks.assume(&condition.expr, &condition.source, self, place);
        risks.required_value(&message.expr, &message.source, self, place, Use::Setting("error_message"));
    }
}

fn refuses_null(variable: &Variable) -> bool {
    !variable.is_nullable && variable.default.is_none()
}
