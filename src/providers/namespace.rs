use std::sync::Arc;

use crate::diagnostic::Fault;
use crate::function::{Closure, Function, Provider};

/// A [`Provider`] that is simply a list of functions.
///
/// ```
/// use hclx::{Engine, Namespace};
///
/// let geo = Namespace::new().function("depot", |region: &str| format!("{region}-1"));
/// let engine = Engine::builder().provider("geo", geo).build()?;
/// assert_eq!(engine.compile(r#"provider::geo::depot("eu")"#)?.eval(&())?, "eu-1".into());
/// # Ok::<(), hclx::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Namespace {
    functions: Vec<Arc<Function>>,
}

impl Namespace {
    /// A namespace with no functions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a [closure](Closure) as a function.
    pub fn function<Signature>(self, name: &str, closure: impl Closure<Signature>) -> Self {
        self.with(closure.into_function(name))
    }

    /// Adds a function, in place of any other of that name.
    pub fn with(mut self, function: Function) -> Self {
        self.functions.retain(|other| other.name() != function.name());
        self.functions.push(Arc::new(function));
        self
    }
}

impl FromIterator<Function> for Namespace {
    fn from_iter<I: IntoIterator<Item = Function>>(functions: I) -> Self {
        functions.into_iter().fold(Self::new(), Self::with)
    }
}

impl Provider for Namespace {
    fn functions(&self) -> Result<Vec<Arc<Function>>, Fault> {
        Ok(self.functions.clone())
    }
}
