//! The stand-in for a plugin that a module declares, but that is not installed.

use std::fmt::Display;
use std::sync::Arc;

use crate::diagnostic::{Code, Fault, Help};
use crate::function::{Function, Provider};

/// It has a function of every name, which takes anything and gives an unknown.
pub(super) struct MissingPlugin {
    pub warning: Fault,
}

impl MissingPlugin {
    pub fn new(plugin: impl Display, advice: impl Into<Help>) -> Self {
        let warning = Fault::new(Code::MissingProvider, "the provider's plugin is not available")
            .detail(format_args!("without {plugin}, the results of its functions are unknown"))
            .help(advice);
        Self { warning }
    }
}

impl Provider for MissingPlugin {
    fn functions(&self) -> Result<Vec<Arc<Function>>, Fault> {
        Err(self.warning.clone())
    }

    fn function(&self, name: &str) -> Result<Option<Arc<Function>>, Fault> {
        let mut function = Function::stand_in(name);
        function.warning = Some(self.warning.clone());
        Ok(Some(Arc::new(function)))
    }
}
