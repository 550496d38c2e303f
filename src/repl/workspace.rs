//! What is open: a module or a plain file, a scope in it, and the temporaries.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hclx::{Diagnostic, Error, Module, Session};

use crate::cli::Options;

pub(super) struct Workspace {
    pub path: PathBuf,
    /// The address of the child module that entries are evaluated in.
    pub scope: Option<String>,
    pub session: Session,
    /// Setting it cancels the running evaluation. It outlasts each session.
    pub cancelled: Arc<AtomicBool>,
    root: Module,
}

impl Workspace {
    pub fn open(options: &Options, path: &Path, scope: Option<&str>) -> Result<Self, Error> {
        let root = options.engine.load(path)?;
        let (session, cancelled) = (root.session(&options.inputs)?, Arc::default());
        let mut workspace = Self { path: path.to_owned(), scope: None, session, cancelled, root };
        workspace.enter(scope)?;
        Ok(workspace)
    }

    /// Reads `path` afresh, and keeps the temporaries. After a failure everything is as it was.
    pub fn reopen(&mut self, options: &Options, path: &Path, scope: Option<&str>) -> Result<(), Error> {
        let mut fresh = Self::open(options, path, scope)?;
        self.session.bindings().for_each(|(name, value)| fresh.session.bind(name, value.clone()));
        *self = Self { cancelled: self.cancelled.clone(), ..fresh };
        self.session.cancel_on(self.cancelled.clone());
        Ok(())
    }

    /// Goes into a child module, or back to the root. After a failure the scope is as it was.
    pub fn enter(&mut self, scope: Option<&str>) -> Result<(), Error> {
        self.session.cancel_on(self.cancelled.clone());
        match scope {
            Some(address) => self.session.enter(address)?,
            None => self.session.leave(),
        }
        self.scope = scope.map(str::to_owned);
        Ok(())
    }

    /// What went wrong in reading the files and the given values.
    pub fn problems(&self) -> Vec<Diagnostic> {
        [self.root.errors(), self.session.warnings().to_vec()].concat()
    }

    /// The same, with the errors that the checker finds.
    pub fn checked_problems(&self) -> Vec<Diagnostic> {
        let errors = self.root.check().into_iter().filter(Diagnostic::is_error);
        errors.chain(self.session.warnings().iter().cloned()).collect()
    }
}
