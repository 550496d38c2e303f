//! A module with values for its variables, in which expressions and outputs are evaluated.

mod resources;
mod supplies;
mod why;

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use indexmap::IndexMap;

use super::check::{Extra, concerns_a_run, for_showing, has_call, without_repeats};
use super::environment::Environment;
use super::eval::{
    Instance, Phase, Place, Prepared, Run, Supplies, address, unknown_repetitions, validate_skipped,
};
use super::inputs::{GatheredInputs, Inputs};
use super::model::{Slot, SourceExpr};
use super::{Answer, Module};
use crate::check::{Facts, Index};
use crate::diagnostic::{Code, Diagnostic, Error, Fault, Limit, Source, closest};
use crate::function::Context;
use crate::syntax::{self, Expr, ExprKind, Reference};
use crate::text::Str;
use crate::types::Type;
use crate::value::Value;
pub use resources::{ResourceInstance, Resources, UnlistedBlock};
pub use why::Explanation;

/// A module with values for its variables. Each definition is evaluated when first needed, and kept.
pub struct Session {
    environment: Arc<Environment>,
    module: Module,
    pub(super) root: Instance,
    inputs: Arc<GatheredInputs>,
    supplies: Arc<Supplies>,
    /// The call and the instance at each level from the root to the module that expressions see.
    scope: Vec<(Slot, usize)>,
    temporaries: IndexMap<Str, Value>,
    /// The bytes of the definitions and temporaries that are kept, which count towards each later request.
    memory_kept: usize,
    cancelled: Option<Arc<AtomicBool>>,
    /// How many requests there have been. It gives each run a number of its own.
    requests: u32,
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("module", &self.module).finish_non_exhaustive()
    }
}

impl Session {
    pub(super) fn new(module: &Module, inputs: &Inputs) -> Result<Self, Error> {
        let (environment, blueprint) = (&module.environment, &module.blueprint);
        let mut gathered = inputs.gather(blueprint, environment, !module.is_plain);
        gathered.diagnostics = Error::unless_clean(module.redact(std::mem::take(&mut gathered.diagnostics)))?;
        let given: Vec<_> = gathered.accepted(blueprint, &environment.limits).collect();
        let module = module.as_shaped_by(&given, &gathered.workspace)?;
        let mut root = Instance::new(module.blueprint.clone(), true);
        root.given.extend(given.into_iter().map(|(slot, value)| (slot, value.map_err(Some))));
        Ok(Self {
            environment: environment.clone(),
            module,
            root,
            inputs: Arc::new(gathered),
            supplies: Arc::default(),
            scope: Vec::new(),
            temporaries: IndexMap::new(),
            memory_kept: 0,
            cancelled: None,
            requests: 0,
        })
    }

    /// Makes an evaluation end with [`Code::Cancelled`] soon after `flag` is set. The caller clears it again.
    pub fn cancel_on(&mut self, flag: Arc<AtomicBool>) {
        self.cancelled = Some(flag);
    }

    /// The warnings about the given values, such as one for a variable that is not declared.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.inputs.diagnostics
    }

    /// Evaluates the whole module, and gives an object of its outputs, or of a plain file's attributes.
    pub fn outputs(&mut self) -> Result<Answer, Error> {
        let (value, warnings) = self.whole_run(|Self { root, .. }, _| {
            Value::object(
                root.blueprint.outputs.iter().map(|(name, &slot)| (name.clone(), root.values[slot].clone())),
            )
        })?;
        Ok(Answer { value, shows_type: false, warnings })
    }

    /// Evaluates the whole module, and gives what `result` makes of it, with the warnings.
    fn whole_run<T>(
        &mut self,
        result: impl FnOnce(&Self, &Run<'_>) -> T,
    ) -> Result<(T, Vec<Diagnostic>), Error> {
        let errors = self.module.errors();
        // What follows from text that could not be read would only be a cascade.
        if errors.iter().any(|error| error.code().leaves_text_unread()) {
            return Err(Error::new(errors));
        }
        let findings = self.module.findings().into_iter().filter(concerns_a_run);
        // A cycle may be cut at a definition that no value needs. The run itself meets all other errors.
        let (cycles, others) = findings.partition(|finding| finding.code() == Code::Cycle);
        self.request(|session, run| {
            (run.diagnostics, run.unreached) = ([errors, cycles].concat(), others);
            session.root.complete(run);
            validate_skipped(&session.root.blueprint, run);
            Some(result(session, run))
        })
    }

    /// Evaluates one expression, and only those definitions that it needs. `type(x)` works as a whole expression.
    pub fn eval(&mut self, source: &Source) -> Result<Answer, Error> {
        let (expr, shows_type) = without_type_call(self.parse(source)?);
        if self.uses_too_deep_a_value(&expr) {
            return Err(self.environment.limits.exceeded(Limit::Depth).into());
        }
        let written = SourceExpr::new(source, expr);
        let (value, warnings) = self.request(|session, run| {
            let prepared = session.compile(&written, run.checking);
            session.scoped_mut().evaluate_prepared(prepared, run)
        })?;
        Ok(Answer { value, shows_type, warnings })
    }

    /// The static type of an expression. Nothing is evaluated but constants.
    pub fn type_of(&self, source: &Source) -> Result<Type, Error> {
        let expr = self.parse(source)?;
        let context = self.environment.checking(&self.root.blueprint.host);
        let Prepared { compiled, mut findings, needs, .. } =
            self.compile(&SourceExpr::new(source, expr), &context);
        if compiled.facts.always_fails() && !findings.iter().any(Diagnostic::is_error) {
            findings = self.scoped().blueprint.errors_behind(needs, &context);
        }
        Error::unless_clean(self.module.redact(findings)).map(|_| compiled.facts.ty)
    }

    fn parse(&self, source: &Source) -> Result<Expr, Error> {
        let parsed = syntax::parse_expression(source, &self.environment.limits);
        parsed.map_err(|error| Error::new(self.module.redact(error.into_iter().collect())))
    }

    /// The checker's index of an expression, in which every temporary is in scope.
    pub(crate) fn index(&self, written: &SourceExpr) -> Index {
        let extras = self.temporaries.iter().map(|(name, value)| temporary(name, value)).collect();
        let context = self.environment.checking(&self.root.blueprint.host);
        self.scoped().blueprint.index_expression(written, extras, &context)
    }

    /// The value of an expression that has no call, if all that it uses is at hand: variables, constants,
    /// temporaries, and what has been evaluated before. It is quick and has no effect, and so suits completion.
    pub(crate) fn peek(&self, source: &Source) -> Option<Value> {
        let expr = syntax::parse_expression(source, &self.environment.limits).ok();
        let expr = expr.filter(|expr| !has_call(expr, |_| true) && !self.uses_too_deep_a_value(expr))?;
        let written = SourceExpr::new(source, expr);
        let (instance, context) = (self.scoped(), self.environment.checking(&self.root.blueprint.host));
        let Prepared { compiled, findings, needs, temporaries, extra_views } =
            self.compile(&written, &context);
        if !extra_views.is_empty() {
            return None;
        }
        let mut values = vec![Value::NULL; instance.blueprint.definitions.len()];
        for slot in needs {
            values[slot] = instance.value_at_hand(slot, &context)?;
        }
        values.extend(temporaries);
        Error::unless_clean(findings).and_then(|_| compiled.run(&values, &context)).ok()
    }

    /// Gives later expressions `name` for a value. It hides anything else of that name.
    pub fn bind(&mut self, name: &str, value: Value) {
        let added = value.weight();
        let freed = self.temporaries.insert(name.into(), value).map_or(0, |old| old.weight());
        self.memory_kept = self.memory_kept.saturating_sub(freed).saturating_add(added);
    }

    /// The names that [`Session::bind`] has made, with their values.
    pub fn bindings(&self) -> impl Iterator<Item = (&Str, &Value)> {
        self.temporaries.iter()
    }

    /// The declared names that can follow `path`: the variables for `["var"]`, and every first word for `[]`.
    pub(crate) fn names(&self, path: &[&str]) -> Vec<&str> {
        let declared =
            self.scoped().blueprint.names.get(path).into_iter().flat_map(|node| node.children.keys());
        declared.chain(self.temporaries.keys().filter(|_| path.is_empty())).map(Str::as_str).collect()
    }

    /// Makes later expressions see one instance of a child module, with the inputs that it is really given.
    ///
    /// The address starts at the root, as in `module.network` or `module.app["web"].module.dns[0]`.
    /// After a failure they see what they saw before.
    pub fn enter(&mut self, address: &str) -> Result<(), Error> {
        let before = std::mem::take(&mut self.scope);
        self.descend(address).inspect_err(|_| self.scope = before)
    }

    /// Makes later expressions see the root module again.
    pub fn leave(&mut self) {
        self.scope.clear();
    }

    fn descend(&mut self, address: &str) -> Result<(), Error> {
        let source = Source::new("<scope>", address);
        for step in address::steps(&source, &self.environment.limits)? {
            self.request(|session, run| {
                match session.scoped_mut().find_child(&step, run) {
                    Ok(child) => session.scope.push(child),
                    Err(fault) => run.diagnostics.push(fault.at(source.at(source.span()))),
                }
                Some(())
            })?;
        }
        Ok(())
    }

    /// The module that expressions see: the root, or the child that was entered.
    pub fn module(&self) -> Module {
        Module { blueprint: self.scoped().blueprint.clone(), ..self.module.clone() }
    }

    fn scoped(&self) -> &Instance {
        self.scope
            .iter()
            .fold(&self.root, |instance, (call, index)| &instance.expansions[call].children[*index])
    }

    fn place(&self) -> Rc<Place<'_>> {
        self.scope.iter().fold(Place::root(&self.root), |place, &(call, index)| {
            let instance = &place.instance.expansions[&call].children[index];
            Rc::new(Place { instance, caller: Some((place, call)) })
        })
    }

    fn scoped_mut(&mut self) -> &mut Instance {
        self.scope.iter().fold(&mut self.root, |instance, (call, index)| {
            &mut instance.expansions.get_mut(call).expect("an entered call has instances").children[*index]
        })
    }

    fn compile(&self, written: &SourceExpr, context: &Context<'_>) -> Prepared {
        let used = self.temporaries_of(&written.expr);
        let temporaries = used.into_iter().map(|(name, value)| (temporary(name, value), value.clone()));
        Prepared::new(&self.scoped().blueprint, written, temporaries.collect(), context)
    }

    /// A host can bind a value of any depth.
    fn uses_too_deep_a_value(&self, expr: &Expr) -> bool {
        self.temporaries_of(expr).values().any(|value| value.depth() > self.environment.limits.depth)
    }

    /// The temporaries that an expression names, or misspells. The others must cost it nothing.
    fn temporaries_of(&self, expr: &Expr) -> IndexMap<&Str, &Value> {
        let mut used = IndexMap::new();
        syntax::for_each_reference(expr, |Reference { root, .. }| {
            let meant = || {
                let is_declared = self.scoped().blueprint.names.get(&[root]).is_some();
                let name = (!is_declared).then(|| closest(root, self.temporaries.keys()))??;
                self.temporaries.get_key_value(name.as_str())
            };
            used.extend(self.temporaries.get_key_value(&Str::from(root)).or_else(meant));
        });
        used
    }

    /// Runs `work` with a new budget of steps. Gives its result and the warnings, or else the run's errors.
    fn request<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Run<'_>) -> Option<T>,
    ) -> Result<(T, Vec<Diagnostic>), Error> {
        self.requests += 1;
        let (environment, blueprint, cancelled) =
            (self.environment.clone(), self.root.blueprint.clone(), self.cancelled.clone());
        let (inputs, supplies) = (self.inputs.clone(), self.supplies.clone());
        let context =
            environment.running(&blueprint.host).cancelled_by(cancelled.as_deref()).holding(self.memory_kept);
        let checking = environment.checking(&blueprint.host);
        let mut run = Run {
            supplies: Some(&supplies),
            request: self.requests,
            memory_kept: self.memory_kept,
            ..Run::new(Phase::Plan, &context, &checking, &inputs)
        };
        let result = work(self, &mut run);
        let risks = unknown_repetitions(&self.root, &run);
        run.unreached.extend(risks.into_iter().map(|risk| risk.warning));
        let Run { diagnostics, unreached, memory_kept, .. } = run;
        self.memory_kept = memory_kept;
        let mut warnings = Error::unless_clean(self.module.redact(without_repeats(diagnostics)))?;
        warnings
            .extend(self.module.redact(for_showing(unreached)).into_iter().map(Diagnostic::into_unreached));
        let result = result.ok_or_else(|| {
            Fault::new(Code::InvalidModuleCall, "an input of this module could not be evaluated")
        })?;
        Ok((result, warnings))
    }
}

/// What the checker may know about a temporary. The type of a secret could show its keys.
fn temporary(name: &Str, value: &Value) -> Extra {
    Extra::new(
        name.clone(),
        Facts::of(if value.deep_marks().any() { Type::Any } else { value.ty().loosened() }),
    )
}

/// The argument of `type(…)` and true, or else the expression itself.
fn without_type_call(expr: Expr) -> (Expr, bool) {
    match expr.kind {
        ExprKind::Wrapped(inner) => without_type_call(*inner),
        ExprKind::Call(mut call)
            if matches!(call.name.text.as_str(), "type" | "core::type")
                && call.arguments.len() == 1
                && !call.expands =>
        {
            (call.arguments.remove(0), true)
        }
        _ => (expr, false),
    }
}
