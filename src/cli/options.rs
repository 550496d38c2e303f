//! What the arguments and the environment come to, and the loading that every command starts with.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use hclx::{Engine, Error, Inputs, Limits, Module, Session, Source, State, System};

use super::arguments::{self, Command, Common, Setup};

use super::inputs::Request;

/// The settings of one run.
pub struct Options {
    pub engine: Engine,
    /// The module, plain file or template to work on.
    pub path: PathBuf,
    pub(super) request: Request,
    pub inputs: Inputs,
    pub state: Option<State>,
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
                Self::for_session(&eval.session, eval.allow_unset || !eval.expressions.is_empty())
                    .at(&eval.path)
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
                #[cfg_attr(
                    not(feature = "plugins"),
                    expect(clippy::needless_update, reason = "only plugins add fields")
                )]
                let setup = Setup { no_color: flags.no_color, ..Setup::default() };
                Self::new(&setup, flags.limits.limits(), Folder::Examined)
            }
            Command::Functions(query) => Self::new(&query.setup, Limits::default(), Folder::Trusted),
            #[cfg(feature = "plugins")]
            Command::Schemas(query) => {
                Self::new(&query.setup, Limits::default(), Folder::Trusted).at(&query.path)
            }
            Command::Lsp(lsp) => {
                Self::new(&lsp.setup, lsp.limits.limits(), Folder::Examined).with_environment(true)
            }
            Command::Completions { .. } | Command::Explain { .. } => {
                Self::new(&Setup::default(), Limits::default(), Folder::Examined)
            }
        }
    }

    fn new(setup: &Setup, limits: Limits, folder: Folder) -> Self {
        let is_set = |name| env::var_os(name).is_some_and(|text| !text.is_empty());
        let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self {
            engine: engine(setup, limits, folder, &EngineSettings::default()),
            path: ".".into(),
            request: Request::default(),
            inputs: Inputs::new(),
            state: None,
            scope: None,
            overrides: Vec::new(),
            shows_sensitive: false,
            allows_color: !setup.no_color && !is_set("NO_COLOR") && !is_dumb,
        }
    }

    fn with_values(common: &Common, folder: Folder) -> Self {
        let options = Self::new(&common.setup, common.limits.limits(), folder);
        Self { request: Request { values: common.values.clone(), ..Request::default() }, ..options }
    }

    fn for_session(session: &arguments::Session, allows_unset: bool) -> Self {
        let options = Self::with_values(&session.common, Folder::Trusted).with_environment(allows_unset);
        Self {
            request: Request { state: session.state.clone(), ..options.request },
            scope: session.scope.clone(),
            overrides: session.overrides.all.clone(),
            shows_sensitive: session.show_sensitive,
            ..options
        }
    }

    /// Adds the values in the process's environment.
    fn with_environment(self, allows_unset: bool) -> Self {
        Self { request: Request { uses_environment: true, allows_unset, ..self.request }, ..self }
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
        self.supply(&mut session)?;
        if let Some(address) = &self.scope {
            session.enter(address)?;
        }
        Ok(session)
    }

    /// Gives a new session the state and the overrides.
    pub fn supply(&self, session: &mut Session) -> Result<(), Error> {
        self.state.iter().try_for_each(|state| session.use_state(state.clone()))?;
        self.overrides.iter().try_for_each(|text| super::overrides::apply(text, session))
    }

    /// An engine for `check` that has the settings of a configuration file.
    pub(super) fn engine_with(&self, setup: &Setup, settings: &EngineSettings) -> Engine {
        engine(setup, *self.engine.limits(), Folder::Examined, settings)
    }
}

/// What a configuration file can set on an engine.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct EngineSettings {
    pub is_strict: bool,
    pub plugin_dirs: Vec<PathBuf>,
}

/// An engine for the language server that has the settings of a configuration file.
pub(super) fn engine_for_editing(setup: &Setup, limits: Limits, settings: &EngineSettings) -> Engine {
    engine(setup, limits, Folder::Edited, settings)
}

fn engine(setup: &Setup, limits: Limits, folder: Folder, settings: &EngineSettings) -> Engine {
    let mut engine = with_plugins(
        Engine::builder().host(System).limits(limits).strict_risks(settings.is_strict),
        setup,
        folder,
        &settings.plugin_dirs,
    );
    if let Some(path) = env::var_os("TF_DATA_DIR").filter(|path| !path.is_empty()) {
        engine = engine.data_folder(path);
    }
    engine.build().expect("an engine with no declarations builds")
}

pub(super) fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

#[cfg(feature = "plugins")]
fn with_plugins(
    engine: hclx::EngineBuilder,
    setup: &Setup,
    folder: Folder,
    dirs: &[PathBuf],
) -> hclx::EngineBuilder {
    let mut options = super::plugins::options(setup, folder == Folder::Trusted);
    options.folders.extend_from_slice(dirs);
    if folder == Folder::Edited {
        options.reads_in_background = true;
        options.progress = Some(std::sync::Arc::new(super::lsp::CheckAgain));
    }
    engine.plugins(options)
}

#[cfg(not(feature = "plugins"))]
fn with_plugins(engine: hclx::EngineBuilder, _: &Setup, _: Folder, _: &[PathBuf]) -> hclx::EngineBuilder {
    engine
}
