//! The front door for programs that embed the language.

mod builder;
mod program;
mod variables;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use builder::EngineBuilder;
pub use program::{Evaluation, Program};
pub use variables::VariableType;
use variables::{Slots, VariableLookup, Variables};

use crate::check::Checking;
use crate::diagnostic::{Error, Limits, Source};
use crate::function::Registry;
use crate::host::{WithPipes, read_source};
use crate::module::{Environment, Module, Survey};
use crate::syntax::{self, Expr};
use crate::value::Value;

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
        self.check(syntax::parse_expression(&source, self.limits())?, &source)
    }

    /// The same for a template with no quotes around it, such as `Hello, ${name}!`.
    ///
    /// As with `templatefile`, one that is a single `${…}` gives that value as it is.
    pub fn compile_template(&self, template: impl Into<Source>) -> Result<Program, Error> {
        let source = template.into();
        self.check(syntax::parse_template(&source, self.limits())?, &source)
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

    fn check(&self, expr: Expr, source: &Source) -> Result<Program, Error> {
        let Shared { environment, registry, variables, lookup } = &*self.0;
        let registry = registry.get_or_init(|| {
            environment.registry.clone().with_providers(environment.providers.without_module())
        });
        let (context, mut findings) = (environment.checking(&*environment.host), Vec::new());
        let mut slots = Slots {
            declared: variables,
            lookup: lookup.as_deref(),
            limits: self.limits(),
            used: Variables::default(),
        };
        let compiled = Checking::new(registry, &context, &mut findings).compile(&expr, source, &mut slots);
        Ok(Program {
            warnings: Error::unless_clean(findings)?,
            environment: environment.clone(),
            expr,
            compiled,
            variables: slots.used,
            input_type: OnceLock::new(),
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
