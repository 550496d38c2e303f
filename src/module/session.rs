//! A module with values for its variables, in which expressions and outputs are evaluated.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use indexmap::IndexMap;

use super::blueprint::{Blueprint, Kind, Slot};
use super::checking::Inspection;
use super::findings::{concerns_a_run, for_showing, without_repeats};
use super::inputs::Gathered;
use super::instance::{Instance, Run};
use super::section::Written;
use super::{Answer, Environment, Inputs, Module, address};
use crate::check::{Compiled, Facts, prevents_running};
use crate::diagnostic::{Code, Diagnostic, Error, Fault, Limits, Source};
use crate::function::Context;
use crate::syntax::{self, Expr, ExprKind};
use crate::types::{Str, Type};
use crate::value::Value;

/// A module with values for its variables. Each definition is evaluated when first needed, and kept.
pub struct Session {
    environment: Arc<Environment>,
    module: Module,
    root: Instance,
    inputs: Gathered,
    workspace: String,
    allows_unset: bool,
    /// The call and the instance at each level from the root to the module that expressions see.
    scope: Vec<(Slot, usize)>,
    temporaries: IndexMap<Str, Value>,
    cancelled: Option<Arc<AtomicBool>>,
    requests: u32,
}

impl Session {
    pub(super) fn new(module: &Module, inputs: &Inputs) -> Result<Self, Error> {
        let (environment, blueprint) = (&module.environment, &module.blueprint);
        let mut gathered = inputs.gather(blueprint, environment, !module.is_plain);
        gathered.diagnostics = Error::unless_clean(std::mem::take(&mut gathered.diagnostics))?;
        let mut root = Instance::new(blueprint.clone(), true);
        root.given.extend(
            gathered
                .accepted(blueprint, &environment.limits)
                .map(|(slot, value)| (slot, value.map_err(Some))),
        );
        Ok(Self {
            environment: environment.clone(),
            module: module.clone(),
            root,
            inputs: gathered,
            workspace: inputs
                .workspace
                .clone()
                .unwrap_or_else(|| selected_workspace(blueprint, &environment.limits)),
            allows_unset: inputs.allows_unset,
            scope: Vec::new(),
            temporaries: IndexMap::new(),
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
        Error::unless_clean(self.module.errors())?;
        let findings = self.module.findings().into_iter().filter(concerns_a_run);
        let (blocking, unreached): (Vec<_>, Vec<_>) =
            findings.partition(|finding| prevents_running(finding.code()));
        self.request(|session, run| {
            (run.diagnostics, run.unreached) = (blocking, unreached);
            session.root.complete(run);
            let root = &session.root;
            let outputs = Value::object(
                root.blueprint.outputs.iter().map(|(name, &slot)| (name.clone(), root.values[slot].clone())),
            );
            Some((outputs, false))
        })
    }

    /// Evaluates one expression, and only those definitions that it needs. `type(x)` works as a whole expression.
    pub fn eval(&mut self, source: &Source) -> Result<Answer, Error> {
        let (expr, shows_type) =
            without_type_call(syntax::parse_expression(source, &self.environment.limits)?);
        let written = Written { source: source.clone(), expr };
        self.request(|session, run| {
            let (compiled, findings, needs) = session.compile(&written, run.checking);
            let (blocking, unreached): (Vec<_>, Vec<_>) =
                findings.into_iter().partition(|finding| prevents_running(finding.code()));
            run.diagnostics.extend(blocking);
            run.unreached.extend(unreached);
            let temporaries = session.temporaries.values().cloned().collect::<Vec<_>>();
            let instance = session.scoped_mut();
            let is_ready = needs
                .iter()
                .fold(run.diagnostics.is_empty(), |ready, &slot| instance.demand(slot, run) && ready);
            instance.validate_used_variables(run);
            instance.values.splice(instance.blueprint.definitions.len().., temporaries);
            let result = is_ready.then(|| compiled.run(&instance.values, run.context))?;
            result.map(|value| (value, shows_type)).map_err(|error| run.diagnostics.extend(error)).ok()
        })
    }

    /// The static type of an expression. Nothing is evaluated but constants.
    pub fn type_of(&self, source: &Source) -> Result<Type, Error> {
        let expr = syntax::parse_expression(source, &self.environment.limits)?;
        let context = self.environment.checking(&self.root.blueprint.host);
        let (compiled, mut findings, needs) =
            self.compile(&Written { source: source.clone(), expr }, &context);
        if compiled.facts.always_fails() && !findings.iter().any(Diagnostic::is_error) {
            findings = self.scoped().blueprint.errors_behind(needs, &context);
        }
        Error::unless_clean(findings).map(|_| compiled.facts.ty)
    }

    /// Gives later expressions `name` for a value. It hides anything else of that name.
    pub fn bind(&mut self, name: &str, value: Value) {
        self.temporaries.insert(name.into(), value);
    }

    /// The names that [`Session::bind`] has made, with their values.
    pub fn bindings(&self) -> impl Iterator<Item = (&Str, &Value)> {
        self.temporaries.iter()
    }

    /// The declared names that can follow `path`: the variables for `["var"]`, and every first word for `[]`.
    pub fn names(&self, path: &[&str]) -> Vec<&str> {
        let declared =
            self.scoped().blueprint.names.get(path).into_iter().flat_map(|node| node.children.keys());
        declared.chain(self.temporaries.keys().filter(|_| path.is_empty())).map(Str::as_str).collect()
    }

    /// Makes later expressions see one instance of a child module, with the inputs that it is really given.
    ///
    /// The address starts at the root, as in `module.network` or `module.app["web"].module.dns[0]`.
    pub fn enter(&mut self, address: &str) -> Result<(), Error> {
        self.scope.clear();
        let source = Source::new("<scope>", address);
        for step in address::steps(&source, &self.environment.limits)? {
            self.request(|session, run| {
                match session.scoped_mut().find_child(&step, run) {
                    Ok(child) => session.scope.push(child),
                    Err(fault) => run.diagnostics.push(fault.at(source.at(source.span()))),
                }
                Some((Value::NULL, false))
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

    fn scoped_mut(&mut self) -> &mut Instance {
        self.scope.iter().fold(&mut self.root, |instance, (call, index)| {
            &mut instance.expansions.get_mut(call).expect("an entered call has instances").children[*index]
        })
    }

    /// The compiled expression, its errors, and the definitions that it needs.
    fn compile(&self, written: &Written, context: &Context<'_>) -> (Compiled, Vec<Diagnostic>, Vec<Slot>) {
        let mut inspection = Inspection::new(&self.scoped().blueprint, context);
        let facts = |value: &Value| {
            Facts::of(if value.deep_marks().any() { Type::Any } else { value.ty().loosened() })
        };
        inspection.extras =
            self.temporaries.iter().map(|(name, value)| (name.clone(), facts(value))).collect();
        let compiled = inspection.compile(written);
        inspection.findings.retain(concerns_a_run);
        (compiled, inspection.findings, inspection.needs)
    }

    /// Runs `work` with fresh limits. It gives a value and whether its type is to be shown, or adds errors.
    fn request(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Run<'_>) -> Option<(Value, bool)>,
    ) -> Result<Answer, Error> {
        self.requests += 1;
        let (environment, blueprint, cancelled) =
            (self.environment.clone(), self.root.blueprint.clone(), self.cancelled.clone());
        let (inputs, workspace) = (std::mem::take(&mut self.inputs), self.workspace.clone());
        let mut run = Run {
            context: &environment.running(&blueprint.host).cancelled_by(cancelled.as_deref()),
            checking: &environment.checking(&blueprint.host),
            inputs: &inputs,
            workspace: &workspace,
            allows_unset: self.allows_unset,
            request: self.requests,
            diagnostics: Vec::new(),
            unreached: Vec::new(),
        };
        let result = work(self, &mut run);
        let Run { diagnostics, unreached, .. } = run;
        self.inputs = inputs;
        let mut warnings = Error::unless_clean(without_repeats(diagnostics))?;
        warnings.extend(for_showing(unreached).into_iter().map(Diagnostic::into_warning));
        let (value, shows_type) = result.ok_or_else(|| {
            Fault::new(Code::InvalidModuleCall, "an input of this module could not be evaluated")
        })?;
        Ok(Answer { value, shows_type, warnings })
    }
}

impl Instance {
    /// Runs the wider rules of each variable that has been evaluated.
    fn validate_used_variables(&mut self, run: &mut Run<'_>) {
        for (slot, definition) in self.blueprint.clone().definitions.iter().enumerate() {
            if matches!(definition.kind, Kind::Validation { variable, .. } if self.has_value(variable)) {
                self.demand(slot, run);
            }
        }
    }
}

impl Blueprint {
    /// The errors of these definitions and of all that they need.
    fn errors_behind(&self, mut pending: Vec<Slot>, context: &Context<'_>) -> Vec<Diagnostic> {
        let (mut errors, mut seen) = (Vec::new(), foldhash::HashSet::default());
        while let Some(slot) = pending.pop() {
            if seen.insert(slot) {
                let checked = self.checked(slot, context);
                errors.extend(checked.findings.iter().filter(|finding| finding.is_error()).cloned());
                pending.extend(&checked.needs);
            }
        }
        errors
    }
}

/// The workspace that `tofu workspace select` has recorded in the module's folder.
fn selected_workspace(blueprint: &Blueprint, limits: &Limits) -> String {
    let recorded = super::files::read(&blueprint.host, ".terraform/environment".as_ref(), limits);
    recorded
        .ok()
        .map(|file| file.text().trim().to_owned())
        .filter(|name| !name.is_empty())
        .unwrap_or("default".into())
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
