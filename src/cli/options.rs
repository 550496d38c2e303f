//! What the arguments and the environment come to, and the loading that every command starts with.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use hclx::{Code, Engine, Error, Fault, Inputs, Limits, Module, Session, Source, System};

use super::arguments::{self, Command, Common, Setup};

/// The settings of one run.
pub struct Options {
    pub engine: Engine,
    /// The module, plain file or template to work on.
    pub path: PathBuf,
    pub inputs: Inputs,
    /// The address of the child module that expressions are evaluated in.
    pub scope: Option<String>,
    /// Each `ADDRESS=EXPR` of `--override`.
    overrides: Vec<String>,
    pub shows_sensitive: bool,
    allows_color: bool,
}

/// Whether a command may run programs that came with the folder that it works on.
#[derive(Clone, Copy, PartialEq)]
enum Folder {
    Trusted,
    Examined,
    /// Examined by an editor, which must never wait for a plugin.
    Edited,
}

impl Options {
    pub(super) fn of(command: &Command) -> Self {
        match command {
            Command::Eval(eval) => {
                Self::for_session(&eval.session, eval.allow_unset || eval.expr.is_some()).at(&eval.path)
            }
            Command::Repl(repl) => {
                Self::for_session(&repl.session, true).at(repl.path.as_deref().unwrap_or(".".as_ref()))
            }
            Command::Type(query) => {
                let options = Self::with_values(&query.common, Folder::Examined).with_environment(true);
                Self { scope: query.scope.clone(), ..options.at(&query.path) }
            }
            Command::Render(render) => {
                let options = Self::with_values(&render.common, Folder::Trusted).with_environment(false);
                Self { shows_sensitive: render.show_sensitive, ..options.at(&render.template) }
            }
            Command::Resources(flags) => Self {
                overrides: flags.overrides.all.clone(),
                shows_sensitive: flags.show_sensitive,
                ..Self::with_values(&flags.common, Folder::Trusted)
                    .with_environment(flags.allow_unset)
                    .at(&flags.path)
            },
            Command::Check(check) => Self::with_values(&check.common, Folder::Examined),
            Command::Fmt(flags) => {
                let setup = Setup { no_color: flags.no_color, ..Setup::default() };
                Self::new(&setup, flags.limits.limits(), Folder::Examined)
            }
            Command::Functions(query) => Self::new(&query.setup, Limits::default(), Folder::Trusted),
            #[cfg(feature = "plugins")]
            Command::Schemas(query) => {
                Self::new(&query.setup, Limits::default(), Folder::Trusted).at(&query.path)
            }
            Command::Lsp(lsp) => {
                Self::new(&lsp.setup, lsp.limits.limits(), Folder::Edited).with_environment(true)
            }
            Command::Completions { .. } => Self::new(&Setup::default(), Limits::default(), Folder::Examined),
        }
    }

    fn new(setup: &Setup, limits: Limits, folder: Folder) -> Self {
        let mut engine = with_plugins(Engine::builder().host(System).limits(limits), setup, folder);
        if let Some(path) = env::var_os("TF_DATA_DIR").filter(|path| !path.is_empty()) {
            engine = engine.data_folder(path);
        }
        let is_set = |name| env::var_os(name).is_some_and(|text| !text.is_empty());
        let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self {
            engine: engine.build().expect("an engine with no declarations builds"),
            path: ".".into(),
            inputs: Inputs::new(),
            scope: None,
            overrides: Vec::new(),
            shows_sensitive: false,
            allows_color: !setup.no_color && !is_set("NO_COLOR") && !is_dumb,
        }
    }

    fn with_values(common: &Common, folder: Folder) -> Self {
        let options = Self::new(&common.setup, common.limits.limits(), folder);
        Self { inputs: common.values.add_to(Inputs::new()), ..options }
    }

    fn for_session(session: &arguments::Session, allows_unset: bool) -> Self {
        let options = Self::with_values(&session.common, Folder::Trusted).with_environment(allows_unset);
        Self {
            scope: session.scope.clone(),
            overrides: session.overrides.all.clone(),
            shows_sensitive: session.show_sensitive,
            ..options
        }
    }

    /// Adds the values in the process's environment.
    fn with_environment(self, allows_unset: bool) -> Self {
        let mut variables = Vec::new();
        for (name, text) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"TF_")) {
            let name = name.to_string_lossy().into_owned();
            if text.to_str().is_none() && name.starts_with("TF_VAR_") {
                let fault = Fault::new(Code::Encoding, "an environment variable is not UTF-8")
                    .detail(format_args!("the invalid bytes of {name} are read as U+FFFD"));
                self.report(&[fault.nowhere().into_warning()]);
            }
            variables.push((name, text.to_string_lossy().into_owned()));
        }
        Self { inputs: self.inputs.environment(variables).allow_unset(allows_unset), ..self }
    }

    fn at(self, path: &Path) -> Self {
        Self { path: path.to_owned(), ..self }
    }

    /// Whether what is written to `stream` is to be coloured.
    pub fn colors(&self, stream: &impl IsTerminal) -> bool {
        self.allows_color && stream.is_terminal()
    }

    /// Loads a module or a plain file. `-` is a plain file on standard input.
    pub fn load(&self, path: &Path) -> Result<Module, Error> {
        if is_standard_input(path) {
            Ok(self.engine.load_plain(&self.read(path)?))
        } else {
            self.engine.load(path)
        }
    }

    /// The text of a file, or of standard input for `-`.
    pub(super) fn read(&self, path: &Path) -> Result<Source, Error> {
        if is_standard_input(path) {
            Ok(Source::read("<stdin>", io::stdin().lock(), self.engine.limits())?)
        } else {
            self.engine.read(path)
        }
    }

    /// Gives a module its values, shows the warnings about them, and enters the scope.
    pub fn session(&self, module: &Module) -> Result<Session, Error> {
        let mut session = module.session(&self.inputs)?;
        self.report(session.warnings());
        self.overrides.iter().try_for_each(|text| super::overrides::apply(text, &mut session))?;
        if let Some(address) = &self.scope {
            session.enter(address)?;
        }
        Ok(session)
    }
}

pub(super) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

#[cfg(feature = "plugins")]
fn with_plugins(engine: hclx::EngineBuilder, setup: &Setup, folder: Folder) -> hclx::EngineBuilder {
    let mut options = super::plugins::options(setup, folder == Folder::Trusted);
    if folder == Folder::Edited {
        options.reads_in_background = true;
        options.progress = Some(std::sync::Arc::new(super::lsp::CheckAgain));
    }
    engine.plugins(options)
}

#[cfg(not(feature = "plugins"))]
fn with_plugins(engine: hclx::EngineBuilder, _: &Setup, _: Folder) -> hclx::EngineBuilder {
    engine
}
