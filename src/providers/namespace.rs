use std::sync::Arc;

use crate::diagnostic::Fault;
use crate::function::{Function, Provider};

/// A [`Provider`] that is simply a list of functions.
///
/// ```
/// use hclx::{Function, Namespace, Type};
///
/// let geo = Namespace::new().with(Function::new("home", [], Type::String, |_| Ok("eu-west-1".into())));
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
