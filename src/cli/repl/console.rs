//! What each entry does, wherever it comes from.

use std::path::{Path, PathBuf};

use hclx::{Answer, Code, Diagnostic, Error, Fault, JsonStyle, Source};

use super::entry::{Command, Entry, Usage, help};
use super::workspace::Workspace;
use crate::cli::{Options, document};

/// The words that show all that they hold when they stand alone.

pub(super) struct Console<'a> {
    pub options: &'a Options,
    pub workspace: Workspace,
}

/// What an entry comes to. With an error among the diagnostics, it counts as failed.
pub(super) struct Reply {
    pub output: Output,
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) enum Output {
    Nothing,
    /// The entry was empty.
    Blank,
    /// A value or a type.
    Code(String),
    Prose(String),
    /// Files have been read, and their problems are yet to be shown.
    Loaded,
    Quit,
}

impl From<Output> for Reply {
    fn from(output: Output) -> Self {
        Self { output, diagnostics: Vec::new() }
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        Self { output: Output::Nothing, diagnostics: error.into_iter().collect() }
    }
}

impl<'a> Console<'a> {
    pub fn open(options: &'a Options) -> Result<Self, Error> {
        Ok(Self { options, workspace: Workspace::open(options)? })
    }

    /// Carries out one whole entry, which diagnostics call `origin`.
    pub fn answer(&mut self, origin: &str, text: &str) -> Reply {
        let reply = match Entry::parse(text) {
            Entry::Blank => Ok(Output::Blank.into()),
            Entry::Comment => Ok(Output::Nothing.into()),
            Entry::Command { word, argument } => self.command(word, &Source::new(origin, argument)),
            Entry::Assignment { target, expression } => {
                self.assign(&target, &Source::new(origin, expression))
            }
            Entry::Expression(text) => self.show(&Source::new(origin, text), Options::console),
        };
        reply.unwrap_or_else(Reply::from)
    }

    fn command(&mut self, word: &str, source: &Source) -> Result<Reply, Error> {
        let (argument, workspace) = (source.text(), &mut self.workspace);
        let output = match Usage::check(word, argument)? {
            Command::Type => {
                let ty = workspace.session.type_of(source)?;
                Output::Code(self.options.engine.limits().print(|out| write!(out, "{ty}"))?)
            }
            Command::Json => return self.show(source, json),
            Command::Doc => {
                let name = argument.trim_end_matches(['(', ')']);
                Output::Prose(document(&workspace.session.module(), name)?)
            }
            Command::Vars => self.list()?,
            Command::Load => workspace.load(self.options, &typed_path(argument)).map(|()| Output::Loaded)?,
            Command::Reload => workspace.reload(&self.options.engine).map(|()| Output::Loaded)?,
            Command::Scope => workspace
                .enter(Some(argument).filter(|address| !address.is_empty()))
                .map(|()| Output::Nothing)?,
            Command::Help => Output::Prose(help()),
            Command::Quit => Output::Quit,
        };
        Ok(output.into())
    }

    /// Evaluates an expression, and makes its value the last result.
    fn show(
        &mut self,
        source: &Source,
        print: fn(&Options, &Answer) -> Result<String, Fault>,
    ) -> Result<Reply, Error> {
        let answer = self.evaluate(source)?;
        let output = Output::Code(print(self.options, &answer)?);
        if !answer.shows_type {
            self.workspace.session.bind("_", answer.value);
        }
        Ok(Reply { output, diagnostics: answer.warnings })
    }

    fn assign(&mut self, target: &[&str], source: &Source) -> Result<Reply, Error> {
        let answer = self.evaluate(source)?;
        match *target {
            _ if answer.shows_type => {
                return Err(
                    Fault::new(Code::TypeMismatch, "a type is not a value, so it cannot be kept").into()
                );
            }
            ["var", name] => self.workspace.set_variable(name, answer.value)?,
            [name] if !self.workspace.session.module().declares(name) => {
                self.workspace.session.bind(name, answer.value);
            }
            _ => return Err(cannot_be_set(target).into()),
        }
        Ok(Reply { output: Output::Nothing, diagnostics: answer.warnings })
    }

    fn evaluate(&mut self, source: &Source) -> Result<Answer, Error> {
        crate::cli::namespace::evaluate(&mut self.workspace.session, source)
    }

    /// A line for each variable, local and temporary, or for each name of a plain file.
    fn list(&mut self) -> Result<Output, Error> {
        let (module, mut lines) = (self.workspace.session.module(), Vec::new());
        let declared = ["var", "local"].into_iter().filter(|_| !module.is_plain()).flat_map(|namespace| {
            self.names(&[namespace]).into_iter().map(move |name| format!("{namespace}.{name}"))
        });
        let is_listed = |name: &String| !module.declares(name) || (module.is_plain() && name != "var");
        let bare = self.names(&[]).into_iter().filter(is_listed);
        for reference in declared.chain(bare).collect::<Vec<_>>() {
            lines.push(match self.member(&reference)? {
                Ok(answer) => format!("{reference} = {}", answer.value.brief()),
                Err(error) => format!("{reference} # fails: {}", error.diagnostics()[0].summary()),
            });
        }
        Ok(Output::Code(if lines.is_empty() { "# nothing is defined".to_owned() } else { lines.join("\n") }))
    }

    /// Evaluates one of many references. Only a cancellation stops them all.
    fn member(&mut self, reference: &str) -> Result<Result<Answer, Error>, Error> {
        match self.workspace.session.eval(&Source::new("<input>", reference)) {
            Err(error) if error.code() == Code::Cancelled => Err(error),
            outcome => Ok(outcome),
        }
    }

    fn names(&self, path: &[&str]) -> Vec<String> {
        self.workspace.prompt().names(path).into_iter().map(str::to_owned).collect()
    }
}

fn cannot_be_set(target: &[&str]) -> Fault {
    match target {
        [name] => Fault::new(Code::Duplicate, "a temporary cannot take a name that is in use")
            .detail(format_args!("`{name}` would hide what the files declare")),
        _ => Fault::new(Code::Syntax, "only a temporary or a variable can be set")
            .help("write `name = …` or `var.name = …`; to compare, write `==`"),
    }
}

fn json(options: &Options, answer: &Answer) -> Result<String, Fault> {
    let value =
        if answer.shows_type { &options.shown_type(&answer.value)?.described() } else { &answer.value };
    options.json(value, JsonStyle::default().indented(0))
}

/// A path as Tab writes it: perhaps in quotes, with escaped spaces, or starting at `~`.
fn typed_path(text: &str) -> PathBuf {
    let text = rustyline::completion::unescape(text.trim_matches(['"', '\'']), cfg!(unix).then_some('\\'));
    let path = Path::new(&*text);
    path.strip_prefix("~")
        .ok()
        .zip(std::env::home_dir())
        .map_or(path.to_owned(), |(rest, home)| home.join(rest))
}
