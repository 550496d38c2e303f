//! Evaluating a module's `source` before its children are loaded. It may use variables, locals and `path`.

use std::cell::{Cell, RefCell};

use crate::check::{Binding, Checking, Facts, Scope, prevents_running};
use crate::diagnostic::{Code, Diagnostic, Error, Fault, Span};
use crate::module::environment::Environment;
use crate::module::model::{Blueprint, BuiltinValue, Kind, MergedBlock, Slot, SourceExpr, Variable};
use crate::syntax::Reference;
use crate::text::Str;
use crate::types::Type;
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
    Call(&'a StaticEvaluator<'a>, &'a MergedBlock),
}

/// A module in which all but the calls are declared.
pub(crate) struct StaticEvaluator<'a> {
    blueprint: &'a Blueprint,
    environment: &'a Environment,
    inputs_from: InputSource<'a>,
    /// The locals that have been asked for. One that is still being evaluated is `None`.
    locals: RefCell<foldhash::HashMap<Slot, Option<Result<Value, Diagnostic>>>>,
    /// Whether anything has been asked of the giver, so that another one could lead to other children.
    pub has_asked: Cell<bool>,
}

impl<'a> StaticEvaluator<'a> {
    pub fn new(blueprint: &'a Blueprint, environment: &'a Environment, inputs_from: InputSource<'a>) -> Self {
        Self { blueprint, environment, inputs_from, locals: RefCell::default(), has_asked: Cell::new(false) }
    }

    /// The text of a `source`, unless it is unknown.
    pub fn source(&self, written: &SourceExpr) -> Result<Option<Str>, Diagnostic> {
        if let Some(text) = written.literal_text() {
            return Ok(Some(text.into()));
        }
        let refusal = |summary| Fault::new(Code::InvalidModuleCall, summary).at(written.location());
        match self.evaluate(written)? {
            value if value.deep_marks().any() => Err(refusal("a module's source cannot be sensitive")),
            value if !value.is_known() => Ok(None),
            value => value
                .as_string()
                .cloned()
                .map(Some)
                .ok_or_else(|| refusal("a module's source must be a string")),
        }
    }

    fn evaluate(&self, SourceExpr { source, expr }: &SourceExpr) -> Result<Value, Diagnostic> {
        let context = self.environment.checking(&self.blueprint.host);
        let (mut findings, mut scope) = (Vec::new(), Values { statics: self, values: Vec::new() });
        let compiled = Checking::new(&self.environment.registry, &context, &mut findings)
            .compile(expr, source, &mut scope);
        let values: Vec<Value> = scope.values.into_iter().collect::<Result<_, _>>()?;
        findings.into_iter().filter(|finding| prevents_running(finding.code())).try_for_each(Err)?;
        compiled.run(&values, &context).map_err(Error::into_first)
    }

    /// The value of a definition, if it is of a kind that has one so early.
    fn value(&self, slot: Slot) -> Option<Result<Value, Diagnostic>> {
        Some(match &self.blueprint.definitions[slot].kind {
            Kind::Local(written) => self.local(slot, written),
            Kind::Variable(variable) => self.variable(variable),
            Kind::BuiltinValue(BuiltinValue::Workspace) => Ok(self.workspace()),
            Kind::BuiltinValue(builtin) => Ok(self.blueprint.path_value(*builtin)?),
            Kind::Broken(error) => Err(error.clone()),
            _ => return None,
        })
    }

    fn local(&self, slot: Slot, written: &SourceExpr) -> Result<Value, Diagnostic> {
        if let Some(known) = self.locals.borrow().get(&slot) {
            let cycle = || {
                Err(self.blueprint.definitions[slot]
                    .error(Fault::new(Code::Cycle, "the value depends on itself")))
            };
            return known.clone().unwrap_or_else(cycle);
        }
        self.locals.borrow_mut().insert(slot, None);
        let value = self.evaluate(written);
        self.locals.borrow_mut().insert(slot, Some(value.clone()));
        value
    }

    fn variable(&self, variable: &Variable) -> Result<Value, Diagnostic> {
        let value = match self.ask() {
            InputSource::Nobody => None,
            InputSource::Run(inputs) => {
                inputs.values.get(&variable.name).or(variable.default.as_ref()).cloned()
            }
            InputSource::Call(caller, call) => match call.get(&variable.name) {
                Some(argument) => Some(variable.accept_argument(&caller.evaluate(argument)?, argument)?),
                None => variable.default.clone(),
            },
        };
        Ok(value.map_or_else(|| variable.unknown(), |value| value.with_marks(variable.marks)))
    }

    fn workspace(&self) -> Value {
        match self.ask() {
            InputSource::Nobody => Value::unknown(&Type::String),
            InputSource::Run(inputs) => inputs.workspace.as_str().into(),
            InputSource::Call(caller, _) => caller.workspace(),
        }
    }

    fn ask(&self) -> InputSource<'a> {
        self.has_asked.set(true);
        self.inputs_from
    }
}

/// The scope of one expression, which evaluates each name as the checker meets it.
struct Values<'a> {
    statics: &'a StaticEvaluator<'a>,
    values: Vec<Result<Value, Diagnostic>>,
}

impl Scope for Values<'_> {
    fn resolve(&mut self, reference: Reference<'_>) -> Result<Binding, (Fault, Span)> {
        let names = &self.statics.blueprint.names;
        let found = names.find(reference).and_then(|(slot, steps)| Some((self.statics.value(slot)?, steps)));
        let (value, steps) = found.ok_or_else(|| match reference.root {
            "var" | "local" => names.explain(reference),
            _ => (
                Fault::new(Code::Undeclared, "a module's source can use only variables, locals and `path`"),
                reference.span,
            ),
        })?;
        self.values.push(value);
        Ok(Binding { slot: self.values.len() - 1, steps, facts: Facts::ANY, is_constant: false })
    }
}
