//! Evaluating a call's `source` and `version` before its child is loaded.
//!
//! They may use variables, locals and `path`. Those are declared a second time, as a module of their own,
//! and evaluated in the static phase. A module whose sources are all literal never pays for this.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use super::declare::{Child, Declarer};
use super::link::link;
use crate::diagnostic::{Code, Diagnostic, Error, Fault};
use crate::module::environment::Environment;
use crate::module::eval::{Instance, Phase, Run};
use crate::module::inputs::GatheredInputs;
use crate::module::model::{Blueprint, BuiltinValue, Kind, MergedBlock, SourceExpr, Variable};
use crate::text::Str;
use crate::value::Value;

/// What a run gives its root module.
pub(crate) struct RootInputs {
    /// The value of each variable that has one.
    pub values: foldhash::HashMap<Str, Value>,
    pub workspace: String,
}

/// Where the values of a module's variables come from.
#[derive(Clone, Copy)]
pub(crate) enum InputSource<'a> {
    /// No run has started, so all are unknown.
    Nobody,
    Run(&'a RootInputs),
    Call(&'a dyn Caller, &'a MergedBlock),
}

/// The module around a call, which can evaluate the call's arguments.
pub(crate) trait Caller {
    fn evaluate(&self, written: &SourceExpr) -> Result<Value, Diagnostic>;

    /// The selected workspace, if a run has started.
    fn workspace(&self) -> Option<&str>;
}

/// The variables and locals of a module that is being loaded.
pub(super) struct StaticModule<'a> {
    blocks: &'a [Arc<MergedBlock>],
    blank: &'a dyn Fn() -> Blueprint,
    environment: &'a Environment,
    inputs_from: InputSource<'a>,
    instance: OnceCell<RefCell<Instance>>,
    requests: Cell<u32>,
    /// Whether an input has been used, so that other inputs could lead to other children.
    pub has_used_inputs: Cell<bool>,
}

impl<'a> StaticModule<'a> {
    pub fn new(
        blocks: &'a [Arc<MergedBlock>],
        blank: &'a dyn Fn() -> Blueprint,
        environment: &'a Environment,
        inputs_from: InputSource<'a>,
    ) -> Self {
        let (instance, requests, has_used_inputs) = Default::default();
        Self { blocks, blank, environment, inputs_from, instance, requests, has_used_inputs }
    }

    /// The value of a `source` or a `version`: a string, null or unknown.
    pub fn text(&self, written: &SourceExpr) -> Result<Value, Diagnostic> {
        if let Some(text) = written.literal_text() {
            return Ok(text.into());
        }
        let refusal = |summary| Err(Fault::new(Code::InvalidModuleCall, summary).at(written.location()));
        match self.evaluate(written)? {
            value if value.deep_marks().any() => refusal("a module's source and version cannot be sensitive"),
            value if !value.is_known() || value.is_null() || value.as_str().is_some() => Ok(value),
            _ => refusal("a module's source and version must be strings"),
        }
    }

    fn declare(&self) -> Instance {
        let (mut blueprint, limits) = ((self.blank)(), &self.environment.limits);
        let mut declarer = Declarer::new(&mut blueprint, limits);
        for block in self.blocks.iter().filter(|block| block.is("variable") || block.is("locals")) {
            declarer.block(block, |_| Ok(Child::Missing(None)));
        }
        for definition in &mut blueprint.definitions {
            // A rule may use names that do not exist yet. It runs later, with the whole module.
            if let Kind::Variable(variable) = &mut definition.kind {
                variable.rules.clear();
            }
        }
        link(&mut blueprint, limits);
        Instance::new(Arc::new(blueprint), false)
    }

    fn input(&self, variable: &Variable) -> Result<Value, Diagnostic> {
        self.has_used_inputs.set(true);
        let value = match self.inputs_from {
            InputSource::Nobody => None,
            InputSource::Run(run) => run.values.get(&variable.name).or(variable.default.as_ref()).cloned(),
            InputSource::Call(caller, call) => match call.get(&variable.name) {
                Some(argument) => Some(variable.accept_argument(&caller.evaluate(argument)?, argument)?),
                None => variable.default.clone(),
            },
        };
        Ok(value.map_or_else(|| variable.unknown(), |value| value.with_marks(variable.marks)))
    }
}

impl Caller for StaticModule<'_> {
    fn evaluate(&self, written: &SourceExpr) -> Result<Value, Diagnostic> {
        let mut instance = self.instance.get_or_init(|| RefCell::new(self.declare())).borrow_mut();
        let blueprint = instance.blueprint.clone();
        let (context, inputs) = (self.environment.checking(&blueprint.host), GatheredInputs::default());
        let references = crate::syntax::references(&written.expr);
        for slot in
            blueprint.behind(references.iter().filter_map(|&found| Some(blueprint.target(found)?.slot)))
        {
            let given = match &blueprint.definitions[slot].kind {
                Kind::Variable(variable) => self.input(variable)?,
                Kind::BuiltinValue(BuiltinValue::Workspace) => {
                    self.workspace().map_or(Value::UNKNOWN, Value::from)
                }
                _ => continue,
            };
            instance.given.insert(slot, Ok(given));
        }
        self.requests.update(|count| count + 1);
        let mut run =
            Run { request: self.requests.get(), ..Run::new(Phase::Static, &context, &context, &inputs) };
        let value = instance.evaluate_outside(written, &mut run);
        Error::unless_clean(run.diagnostics).map_err(|error| too_early(error.into_first()))?;
        Ok(value.unwrap_or(Value::UNKNOWN))
    }

    fn workspace(&self) -> Option<&str> {
        self.has_used_inputs.set(true);
        match self.inputs_from {
            InputSource::Nobody => None,
            InputSource::Run(run) => Some(&run.workspace),
            InputSource::Call(caller, _) => caller.workspace(),
        }
    }
}

/// Only variables and locals are declared so early, so any other name would seem not to exist at all.
fn too_early(error: Diagnostic) -> Diagnostic {
    let is_late = |text: &str| !text.starts_with("var.") && !text.starts_with("local.");
    match error.location() {
        Some(at) if error.code() == Code::Undeclared && is_late(at.source.slice(at.span)) => {
            Fault::new(Code::Undeclared, "a module's source can use only variables, locals and `path`")
                .at(at.clone())
        }
        _ => error,
    }
}
