//! Checking many modules in one run.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::check::{Ignores, Rule, sorted};
use super::checking::unused_ignores;
use super::dialects::{syntax_errors, tested_folder};
use super::environment::Environment;
use super::inputs::Inputs;
use super::load::files::is_test_file;
use super::load::{FileCache, Loader};
use super::model::Output;
use super::{FileKind, Module, Unchecked};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::host::path::clean;

/// Checks many modules, from any number of threads. A module that several call is checked once, unless
/// its place among them matters.
pub struct Survey {
    loader: Loader,
    finds_unused: bool,
    unchecked: Mutex<Vec<Unchecked>>,
    /// The names of the files of each module that another one calls.
    called: Mutex<foldhash::HashSet<String>>,
    ignores: Ignores,
    /// The ignore comments that had silenced nothing when their module was checked. A caller may yet need one.
    idle_rules: Mutex<Vec<(Arc<Rule>, Diagnostic)>>,
}

impl Survey {
    pub(crate) fn new(environment: &Arc<Environment>) -> Self {
        Self::cached(environment, Arc::default())
    }

    /// A survey that parses only the files whose text is not in `cache`.
    pub(crate) fn cached(environment: &Arc<Environment>, cache: Arc<FileCache>) -> Self {
        Self {
            loader: Loader::for_checking(environment, cache),
            finds_unused: false,
            unchecked: Mutex::default(),
            called: Mutex::default(),
            ignores: Ignores::default(),
            idle_rules: Mutex::default(),
        }
    }

    /// The module or plain file at `path`. It is only to be checked.
    pub(crate) fn load(&self, path: &Path) -> Result<Module, Error> {
        Module::load_with(&self.loader, path)
    }

    /// Sets whether a check also warns of the variables, locals and data sources that nothing refers to.
    pub fn finding_unused(self, finds_unused: bool) -> Self {
        Self { finds_unused, ..self }
    }

    /// What [`Module::check`] and [`Module::check_inputs`] find in the module or plain file at `path`.
    ///
    /// A file of values or a test is checked against its module, and another program's file for its syntax.
    pub fn check(&self, path: impl AsRef<Path>, inputs: &Inputs) -> Vec<Diagnostic> {
        let path = path.as_ref();
        match FileKind::of(path) {
            FileKind::Values => self.check_values(path, inputs),
            FileKind::Dialect if is_test_file(path) => self.check_test(&clean(path)),
            FileKind::Dialect => self.check_syntax(path),
            _ => self.load(path).map_or_else(Vec::from_iter, |module| self.check_module(&module, inputs)),
        }
    }

    /// The syntax errors of any file.
    pub fn check_syntax(&self, path: impl AsRef<Path>) -> Vec<Diagnostic> {
        let (path, Environment { host, limits, .. }) = (clean(path), &*self.loader.environment);
        self.redact_beside(&path, syntax_errors(&**host, &path, limits))
    }

    fn check_test(&self, path: &Path) -> Vec<Diagnostic> {
        let module = self.load(&tested_folder(&*self.loader.environment.host, path));
        let mut findings = match module.ok().filter(|module| !module.is_empty()) {
            Some(module) => module.redact(module.check_test_file(path)),
            None => self.redact_beside(path, self.loader.check_test_file(path, None)),
        };
        self.ignores.silence(&mut findings);
        sorted(findings)
    }

    /// Hides the secrets in the errors of a file that is no part of a module.
    fn redact_beside(&self, path: &Path, errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if errors.is_empty() {
            return errors;
        }
        // A test may give values to the secrets of the module in its folder, or in the one above.
        let mut modules = ["..", "../.."].into_iter().filter_map(|up| self.load(&path.join(up)).ok());
        match modules.find(|module| !module.is_empty()) {
            Some(module) => module.redact(errors),
            None => super::redact(errors, &self.loader.environment.limits),
        }
    }

    fn check_module(&self, module: &Module, inputs: &Inputs) -> Vec<Diagnostic> {
        if module.is_plain && module.blueprint.is_terragrunt() {
            return Vec::from_iter(
                module.errors().into_iter().filter(|error| error.code().leaves_text_unread()),
            );
        }
        let gathered = module.gather_for_check(inputs);
        let mut findings = [module.check_given(&gathered), module.check_values(&gathered)].concat();
        if self.finds_unused {
            findings.extend(module.blueprint.unused());
        }
        let findings = module.reported(findings, &self.ignores);
        let (unchecked, idle_rules) =
            (module.unchecked(), module.ignore_rules(&self.ignores, self.finds_unused));
        let children = module.blueprint.family().into_iter().skip(1);
        let files = children.flat_map(|child| &child.files).map(|file| file.source().name().to_owned());
        self.called.lock().unwrap_or_else(PoisonError::into_inner).extend(files);
        self.unchecked.lock().unwrap_or_else(PoisonError::into_inner).extend(unchecked);
        self.idle_rules.lock().unwrap_or_else(PoisonError::into_inner).extend(idle_rules);
        findings
    }

    fn check_values(&self, path: &Path, inputs: &Inputs) -> Vec<Diagnostic> {
        self.load(&path.join("..")).map_or_else(Vec::from_iter, |module| {
            let mut findings = module.check_inputs(&inputs.clone().file(clean(path)));
            // With no module beside it, the file is meant for one elsewhere.
            findings.retain(|finding| !module.is_empty() || finding.code() != Code::UnknownVariable);
            findings
        })
    }

    /// Whether a finding holds only for a root module, and is about one that another module so far calls.
    /// A child may give a secret to its caller.
    pub fn is_moot(&self, finding: &Diagnostic) -> bool {
        let called = || self.called.lock().unwrap_or_else(PoisonError::into_inner);
        Output::concerns_only_a_root(finding)
            && finding.location().is_some_and(|at| called().contains(at.source.name()))
    }

    /// A warning for each ignore comment in the modules so far that has silenced nothing in any check.
    pub fn unused_ignores(&self) -> Vec<Diagnostic> {
        let rules = self.idle_rules.lock().unwrap_or_else(PoisonError::into_inner).clone();
        sorted(unused_ignores(rules, &self.ignores))
    }

    /// What the checks so far could not look into, sorted and each once.
    pub fn unchecked(&self) -> Vec<Unchecked> {
        Unchecked::merged(self.unchecked.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }

    /// Puts the findings of several checks into one fixed order, with one report for each mistake.
    pub fn merge(findings: impl IntoIterator<Item = Vec<Diagnostic>>) -> Vec<Diagnostic> {
        let mut all = Vec::from_iter(findings.into_iter().flatten());
        // Several roots may report one mistake, each by its own way there. The most direct report is kept,
        // in whichever order the checks have ended.
        all.sort_by_cached_key(|finding| {
            let places = finding.related().iter().map(|label| &label.location);
            let places = Vec::from_iter(places.map(|at| (at.source.name().to_owned(), at.span)));
            (places.len(), places, finding.notes().to_vec())
        });
        sorted(all)
    }
}
