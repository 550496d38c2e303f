//! The front door for programs that embed the language.

mod builder;
mod demand;
mod evaluation;
mod input_plan;
mod program;
mod result_type;
mod risks;
mod variables;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use builder::EngineBuilder;
pub use evaluation::Evaluation;
use input_plan::InputPlan;
pub use program::Program;
use result_type::ResultType;
use serde::Serialize;
pub use variables::VariableType;
use variables::{Slots, VariableLookup, Variables};

use crate::check::Checking;
use crate::diagnostic::{Error, Limits, Source};
use crate::function::Registry;
use crate::host::{WithPipes, read_source};
use crate::module::{Environment, Module, Survey, redact};
use crate::syntax::{self, Expr};
use crate::value::{Demand, Value};

/// Evaluates an expression that has no variables, with the defaults of an [`Engine`].
///
/// ```
/// assert_eq!(hclx::eval("1 + 1")?, 2.into());
/// # Ok::<(), hclx::Error>(())
/// ```
pub fn eval(expression: &str) -> Result<Value, Error> {
    Engine::default().compile(expression)?.eval(&())
}

/// The variables, functions, limits and host that sources are compiled and run with.
///
/// Cloning is cheap, and threads can share one.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

struct Shared {
    environment: Arc<Environment>,
    /// The functions and providers of programs. Each module has its own view of the providers.
    registry: OnceLock<Registry>,
    variables: Variables,
    lookup: Option<Box<VariableLookup>>,
    has_strict_inputs: bool,
    /// The plan that reads all of every declared variable.
    whole_input: OnceLock<InputPlan>,
}

impl Engine {
    /// Starts from the defaults: every built-in function, and no access to files or processes.
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.0.environment.limits
    }

    /// Parses and checks an expression, given as text or as a named [`Source`]. Type errors come here.
    pub fn compile(&self, expression: impl Into<Source>) -> Result<Program, Error> {
        let source = expression.into();
        self.check(syntax::parse_expression(&source, self.limits()), &source)
    }

    /// The same for an expression that must give the type `result`, such as `"bool"` for a rule.
    ///
    /// No string, number or bool converts to another, and only an optional attribute may be null. Where the
    /// checker cannot tell, as with `any`, the evaluation fails instead.
    ///
    /// ```
    /// let engine = hclx::Engine::builder().variable("age", "number").build()?;
    /// assert!(engine.compile_as("age >= 18", "bool").is_ok());
    /// assert!(engine.compile_as("age - 18", "bool").is_err());
    /// # Ok::<(), hclx::Error>(())
    /// ```
    pub fn compile_as(
        &self,
        expression: impl Into<Source>,
        result: impl Into<VariableType>,
    ) -> Result<Program, Error> {
        let constraint = result.into().parse("the result", self.environment())?;
        let mut program = self.compile(expression)?;
        let required = self
            .limits()
            .with_stack(|| ResultType::require(&constraint, &program.compiled))
            .map_err(|error| error.redacted(self.limits()))?;
        program.required = Some(required);
        Ok(program)
    }

    /// Parses and checks a template with no quotes around it, such as `Hello, ${name}!`.
    ///
    /// As with `templatefile`, one that is a single `${…}` gives that value as it is.
    pub fn compile_template(&self, template: impl Into<Source>) -> Result<Program, Error> {
        let source = template.into();
        self.check(syntax::parse_template(&source, self.limits()), &source)
    }

    /// Checks all of an input against every declared variable, and gives an object of the converted variables.
    ///
    /// Any of this engine's programs takes that object as its input without a copy.
    ///
    /// ```
    /// let engine = hclx::Engine::builder().variable("ports", "list(number)").build()?;
    /// let input = engine.prepare(&serde_json::json!({ "ports": [80, 443] }))?;
    /// assert_eq!(engine.compile("ports[1]")?.eval(&input)?, 443.into());
    /// assert!(engine.prepare(&serde_json::json!({ "ports": [80, "https"] })).is_err());
    /// # Ok::<(), hclx::Error>(())
    /// ```
    pub fn prepare(&self, input: &(impl Serialize + ?Sized)) -> Result<Value, Error> {
        let Shared { variables, has_strict_inputs, whole_input, .. } = &*self.0;
        let plan = whole_input.get_or_init(|| {
            self.limits().with_stack(|| {
                InputPlan::new(
                    variables,
                    &vec![Demand::Whole; variables.len()],
                    Vec::new(),
                    *has_strict_inputs,
                )
            })
        });
        let values = plan.encode(input, self.limits())?;
        Ok(Value::object(variables.keys().cloned().zip(values)))
    }

    /// Loads, through the host, the module in a folder, the module that a file belongs to, or a plain file.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Module, Error> {
        Module::load(&self.0.environment, path.as_ref())
    }

    /// Reads a text as a plain file: attributes that may use each other, and blocks.
    pub fn load_plain(&self, source: &Source) -> Module {
        Module::plain(&self.0.environment, source)
    }

    /// Reads a file, such as a template, through the host.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Source, Error> {
        Ok(read_source(&WithPipes(&*self.0.environment.host), path.as_ref(), self.limits())?)
    }

    /// Ends every plugin's process now, as dropping all that uses the engine would. A later call starts it anew.
    pub fn stop_plugins(&self) {
        self.0.environment.providers.stop_plugins();
    }

    /// Starts checking many modules that may share children.
    pub fn survey(&self) -> Survey {
        Survey::new(&self.0.environment)
    }

    pub(crate) fn environment(&self) -> &Environment {
        &self.0.environment
    }

    fn check(&self, parsed: Result<Expr, Error>, source: &Source) -> Result<Program, Error> {
        let expr = parsed.map_err(|error| error.redacted(self.limits()))?;
        let Shared { environment, registry, variables, lookup, .. } = &*self.0;
        let registry = registry.get_or_init(|| {
            environment.registry.clone().with_providers(environment.providers.without_module())
        });
        let (context, mut findings) = (environment.checking(&*environment.host), Vec::new());
        let mut slots =
            Slots { declared: variables, lookup: lookup.as_deref(), environment, used: Variables::default() };
        let compiled = Checking::new(registry, &context, &mut findings).compile(&expr, source, &mut slots);
        Ok(Program {
            findings: Error::unless_clean(redact(findings, self.limits()))?,
            warnings: OnceLock::new(),
            environment: environment.clone(),
            expr,
            compiled,
            variables: slots.used,
            has_strict_inputs: self.0.has_strict_inputs,
            required: None,
            read_input: OnceLock::new(),
            whole_input: OnceLock::new(),
        })
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::builder().finish(Variables::default())
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut engine = f.debug_struct("Engine");
        engine
            .field("variables", &self.0.variables.keys())
            .field("limits", self.limits())
            .finish_non_exhaustive()
    }
}
