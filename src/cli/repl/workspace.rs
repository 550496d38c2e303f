//! What is open: a module or a plain file, its values, a scope in it, and the temporaries.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hclx::ide::Prompt;
use hclx::{Code, Diagnostic, Error, Fault, Inputs, Module, Session, Source, Value};

use crate::cli::Options;

/// A change that fails leaves everything as it was.
pub(super) struct Workspace<'a> {
    options: &'a Options,
    setup: Setup,
    /// The address of the child module that entries are evaluated in.
    pub scope: Option<String>,
    pub session: Session,
    /// Setting it cancels the running evaluation. It outlasts each session.
    pub cancelled: Arc<AtomicBool>,
}

/// All that is needed to start a session again.
#[derive(Clone)]
struct Setup {
    path: PathBuf,
    root: Module,
    inputs: Inputs,
    /// Those that were typed, each with its address from the root.
    overrides: Vec<(String, Value)>,
}

impl Setup {
    fn load(options: &Options, path: &Path) -> Result<Self, Error> {
        let root = options.engine.load(path)?;
        Ok(Self { path: path.to_owned(), root, inputs: options.inputs.clone(), overrides: Vec::new() })
    }
}

impl<'a> Workspace<'a> {
    pub fn open(options: &'a Options) -> Result<Self, Error> {
        let mut workspace = Self::start(options, Setup::load(options, &options.path)?, Arc::default())?;
        workspace.enter(options.scope.as_deref())?;
        Ok(workspace)
    }

    pub fn path(&self) -> &Path {
        &self.setup.path
    }

    pub fn prompt(&self) -> Prompt<'_> {
        Prompt::new(&self.session)
    }

    /// Opens another path, at its root and with the command line's values.
    pub fn load(&mut self, path: &Path) -> Result<(), Error> {
        *self = self.restarted(Setup::load(self.options, path)?)?;
        Ok(())
    }

    pub fn reload(&mut self) -> Result<(), Error> {
        let mut fresh =
            self.restarted(Setup { root: self.options.engine.load(self.path())?, ..self.setup.clone() })?;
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
        let mut fresh = self.restarted(Setup {
            inputs: self.setup.inputs.clone().value(name, value),
            ..self.setup.clone()
        })?;
        fresh.session.eval(&Source::new("<input>", format!("var.{name}")))?;
        *self = fresh;
        Ok(())
    }

    /// Overrides what `address` names in the current scope.
    pub fn set_override(&mut self, address: &str, value: Value) -> Result<(), Error> {
        let mut setup = self.setup.clone();
        setup.overrides.push((
            self.scope.as_ref().map_or(address.to_owned(), |scope| format!("{scope}.{address}")),
            value,
        ));
        let mut fresh = self.restarted(setup)?;
        fresh.enter(self.scope.as_deref())?;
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
        [self.setup.root.errors_for_expressions(), self.session.warnings().to_vec()].concat()
    }

    /// How many errors `check` finds.
    pub fn checked_errors(&self) -> usize {
        self.setup.root.check().iter().filter(|finding| finding.is_error()).count()
    }

    /// A workspace with these temporaries, at the root, in which nothing has been evaluated yet.
    fn restarted(&self, setup: Setup) -> Result<Self, Error> {
        let mut fresh = Self::start(self.options, setup, self.cancelled.clone())?;
        self.session.bindings().for_each(|(name, value)| fresh.session.bind(name, value.clone()));
        Ok(fresh)
    }

    fn start(options: &'a Options, setup: Setup, cancelled: Arc<AtomicBool>) -> Result<Self, Error> {
        let mut session = setup.root.session(&setup.inputs)?;
        session.cancel_on(cancelled.clone());
        // The command line's state and overrides describe its own module.
        if setup.path == options.path {
            options.supply(&mut session)?;
        }
        setup
            .overrides
            .iter()
            .try_for_each(|(address, value)| session.override_value(address, value.clone()))?;
        Ok(Self { options, setup, scope: None, session, cancelled })
    }
}
