//! Checking many modules in one run.

use std::path::Path;
use std::sync::Arc;

use super::Module;
use super::check::for_showing;
use super::environment::Environment;
use super::inputs::Inputs;
use super::load::{FileCache, Loader};
use crate::diagnostic::{Diagnostic, Error};

/// Checks many modules, from any number of threads. A module that several call is checked once, unless
/// its place among them matters.
pub struct Survey(Loader);

impl Survey {
    pub(crate) fn new(environment: &Arc<Environment>) -> Self {
        Self::cached(environment, Arc::default())
    }

    /// A survey that parses only the files whose text is not in `cache`.
    pub(crate) fn cached(environment: &Arc<Environment>, cache: Arc<FileCache>) -> Self {
        Self(Loader::for_checking(environment, cache))
    }

    /// The module or plain file at `path`. It is only to be checked.
    pub(crate) fn load(&self, path: &Path) -> Result<Module, Error> {
        Module::load_with(&self.0, path)
    }

    /// What [`Module::check`] and [`Module::check_inputs`] find in the module or plain file at `path`.
    pub fn check(&self, path: impl AsRef<Path>, inputs: &Inputs) -> Vec<Diagnostic> {
        let findings = |module: Module| [module.check_given(inputs), module.check_inputs(inputs)].concat();
        self.load(path.as_ref()).map_or_else(Vec::from_iter, findings)
    }

    /// Puts the findings of several checks into one fixed order, with one report for each mistake.
    pub fn merge(findings: impl IntoIterator<Item = Vec<Diagnostic>>) -> Vec<Diagnostic> {
        for_showing(findings.into_iter().flatten().collect())
    }
}
