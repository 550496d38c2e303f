//! A plugin as a provider.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::{Code, Fault};
use crate::function::{Function, Provider};

pub(in crate::providers) struct Plugin {
    label: String,
    program: PathBuf,
}

impl Plugin {
    pub fn new(label: String, program: PathBuf, _timeout: Duration) -> Self {
        Self { label, program }
    }

    pub fn identity(&self) -> String {
        self.program.display().to_string()
    }
}

impl Provider for Plugin {
    fn functions(&self) -> Result<Vec<Arc<Function>>, Fault> {
        Err(Fault::new(Code::ProviderFailure, "the plugin cannot be started").detail(&self.label))
    }
}
