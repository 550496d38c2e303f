//! Checking many modules in one run.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::check::for_showing;
use super::environment::Environment;
use super::inputs::Inputs;
use super::load::{FileCache, Loader};
use super::{Module, Unchecked};
use crate::diagnostic::{Diagnostic, Error};

/// Checks many modules, from any number of threads. A module that several call is checked once, unless
/// its place among them matters.
pub struct Survey {
    loader: Loader,
    unchecked: Mutex<Vec<Unchecked>>,
}

impl Survey {
    pub(crate) fn new(environment: &Arc<Environment>) -> Self {
        Self::cached(environment, Arc::default())
    }

    /// A survey that parses only the files whose text is not in `cache`.
    pub(crate) fn cached(environment: &Arc<Environment>, cache: Arc<FileCache>) -> Self {
        Self { loader: Loader::for_checking(environment, cache), unchecked: Mutex::default() }
    }

    /// The module or plain file at `path`. It is only to be checked.
    pub(crate) fn load(&self, path: &Path) -> Result<Module, Error> {
        Module::load_with(&self.loader, path)
    }

    /// What [`Module::check`] and [`Module::check_inputs`] find in the module or plain file at `path`.
    pub fn check(&self, path: impl AsRef<Path>, inputs: &Inputs) -> Vec<Diagnostic> {
        let findings = |module: Module| {
            let findings = [module.check_given(inputs), module.check_inputs(inputs)].concat();
            let unchecked = module.unchecked();
            self.unchecked.lock().unwrap_or_else(PoisonError::into_inner).extend(unchecked);
            findings
        };
        self.load(path.as_ref()).map_or_else(Vec::from_iter, findings)
    }

    /// What the checks so far could not look into, sorted and each once.
    pub fn unchecked(&self) -> Vec<Unchecked> {
        Unchecked::merged(self.unchecked.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }

    /// Puts the findings of several checks into one fixed order, with one report for each mistake.
    pub fn merge(findings: impl IntoIterator<Item = Vec<Diagnostic>>) -> Vec<Diagnostic> {
        for_showing(findings.into_iter().flatten().collect())
    }
}
