//! What is open: a module or a plain file, its values, a scope in it, and the temporaries.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hclx::ide::Prompt;
use hclx::{Code, Diagnostic, Engine, Error, Fault, Inputs, Module, Session, Source, Value};

use crate::cli::Options;

/// A change that fails leaves everything as it was.
pub(super) struct Workspace {
    pub path: PathBuf,
    /// The address of the child module that entries are evaluated in.
    pub scope: Option<String>,
    pub session: Session,
    /// Setting it cancels the running evaluation. It outlasts each session.
    pub cancelled: Arc<AtomicBool>,
    root: Module,
    inputs: Inputs,
}

impl Workspace {
    pub fn open(options: &Options) -> Result<Self, Error> {
        let (path, inputs) = (options.path.clone(), options.inputs.clone());
        let (root, cancelled) = (options.engine.load(&path)?, Arc::<AtomicBool>::default());
        let mut session = root.session(&inputs)?;
        session.cancel_on(cancelled.clone());
        let mut workspace = Self { path, scope: None, session, cancelled, root, inputs };
        workspace.enter(options.scope.as_deref())?;
        Ok(workspace)
    }

    pub fn prompt(&self) -> Prompt<'_> {
        Prompt::new(&self.session)
    }

    /// Opens another path, at its root and with the command line's values.
    pub fn load(&mut self, options: &Options, path: &Path) -> Result<(), Error> {
        let fresh = self.restarted(options.engine.load(path)?, options.inputs.clone())?;
        *self = Self { path: path.to_owned(), ..fresh };
        Ok(())
    }

    pub fn reload(&mut self, engine: &Engine) -> Result<(), Error> {
        let mut fresh = self.restarted(engine.load(&self.path)?, self.inputs.clone())?;
        fresh.enter(self.scope.as_deref())?;
        *self = fresh;
        Ok(())
    }

    /// Gives a variable of the root a value, if its type and its rules accept it.
    pub fn set_variable(&mut self, name: &str, value: Value) -> Result<(), Error> {
        if self.scope.is_some() {
            let fault = Fault::new(Code::InvalidVariable, "only its caller sets a child module's variables");
            return Err(fault.help("go back to the root with `:scope`").into());
        }
        let mut fresh = self.restarted(self.root.clone(), self.inputs.clone().value(name, value))?;
        fresh.session.eval(&Source::new("<input>", format!("var.{name}")))?;
        *self = fresh;
        Ok(())
    }

    /// Goes into a child module, or back to the root.
    pub fn enter(&mut self, scope: Option<&str>) -> Result<(), Error> {
        match scope {
            Some(address) => self.session.enter(address)?,
            None => self.session.leave(),
        }
        self.scope = scope.map(str::to_owned);
        Ok(())
    }

    /// What went wrong in reading the files and the given values.
    pub fn problems(&self) -> Vec<Diagnostic> {
        [self.root.errors_for_expressions(), self.session.warnings().to_vec()].concat()
    }

    /// How many errors `check` finds.
    pub fn checked_errors(&self) -> usize {
        self.root.check().iter().filter(|finding| finding.is_error()).count()
    }

    /// A workspace with these temporaries, at the root, in which nothing has been evaluated yet.
    fn restarted(&self, root: Module, inputs: Inputs) -> Result<Self, Error> {
        let (mut session, cancelled) = (root.session(&inputs)?, self.cancelled.clone());
        session.cancel_on(cancelled.clone());
        self.session.bindings().for_each(|(name, value)| session.bind(name, value.clone()));
        Ok(Self { path: self.path.clone(), scope: None, session, cancelled, root, inputs })
    }
}
