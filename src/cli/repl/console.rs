//! What each entry does, wherever it comes from.

use std::path::{Path, PathBuf};

use hclx::ide::asks_for_type;
use hclx::{Answer, Code, Diagnostic, Error, Fault, JsonStyle, Source};

use super::assignment::{Assignment, Target};
use super::entry::{Command, Entry, Usage, help};
use super::workspace::Workspace;
use crate::cli::{Options, document};

pub(super) struct Console<'a> {
    pub options: &'a Options,
    pub workspace: Workspace<'a>,
}

/// The result of an entry. With an error among the diagnostics, it counts as failed.
pub(super) struct Reply {
    pub output: Output,
    pub diagnostics: Vec<Diagnostic>,
    /// The entry's expression.
    pub source: Option<Source>,
    /// Whether the entry gives a secret its value, and so must not be kept.
    pub gives_secret: bool,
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
        Self { output, diagnostics: Vec::new(), source: None, gives_secret: false }
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        Self { diagnostics: error.into_iter().collect(), ..Output::Nothing.into() }
    }
}

impl<'a> Console<'a> {
    pub fn open(options: &'a Options) -> Result<Self, Error> {
        Ok(Self { options, workspace: Workspace::open(options)? })
    }

    /// Carries out one whole entry, which diagnostics call `origin`.
    pub fn answer(&mut self, origin: &str, text: &str) -> Reply {
        let entry = Entry::parse(text);
        let source = Source::new(origin, entry.code());
        let gives_secret = self.gives_secret(&entry);
        let reply = match entry {
            Entry::Blank => Ok(Output::Blank.into()),
            Entry::Comment => Ok(Output::Nothing.into()),
            Entry::Command { word, .. } => self.command(word, &source),
            Entry::Assignment(assignment) => self.assign(assignment, &source),
            Entry::Expression(_) => self.show(&source, Options::console),
        };
        let mut reply = reply.unwrap_or_else(Reply::from);
        if gives_secret {
            reply.diagnostics =
                reply.diagnostics.into_iter().map(|found| found.concealing(&source)).collect();
        }
        Reply { source: Some(source), gives_secret, ..reply }
    }

    /// Whether the text after the entry's `=` is meant for a secret, even if the entry is mistyped: `password = …`
    /// for `var.password = …`, or an assignment after a command.
    fn gives_secret(&mut self, entry: &Entry<'_>) -> bool {
        let misplaced =
            if let Entry::Command { argument, .. } = entry { Assignment::parse(argument) } else { None };
        let own = if let Entry::Assignment(assignment) = entry { Some(assignment) } else { None };
        let module = self.workspace.session.module();
        own.or(misplaced.as_ref()).is_some_and(|Assignment { address, target, .. }| match target {
            Target::Variable(name) | Target::PartOfVariable(name) => module.is_secret(name),
            Target::Temporary(name) => {
                self.workspace.prompt().names(&["var"]).contains(&name.as_str()) && module.is_secret(name)
            }
            Target::Override => self
                .workspace
                .session
                .eval(&(*address).into())
                .is_ok_and(|answer| answer.value.holds_hidden()),
        })
    }

    fn command(&mut self, word: &str, source: &Source) -> Result<Reply, Error> {
        let (argument, workspace) = (source.text(), &mut self.workspace);
        let output = match Usage::check(word, argument)? {
            Command::Type => {
                let ty = workspace.session.type_of(source)?;
                Output::Code(self.options.engine.limits().print(|out| write!(out, "{ty}"))?)
            }
            Command::Json => return self.show(source, json),
            Command::Why => Output::Prose(super::why::explain(&mut workspace.session, source)?),
            Command::Doc => {
                let name = argument.trim_end_matches(['(', ')']);
                Output::Prose(document(&workspace.session.module(), name)?)
            }
            Command::Vars => self.list()?,
            Command::Load => workspace.load(&typed_path(argument)).map(|()| Output::Loaded)?,
            Command::Reload => workspace.reload().map(|()| Output::Loaded)?,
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
        if !asks_for_type(&answer) {
            self.workspace.session.bind("_", answer.value);
        }
        Ok(Reply { diagnostics: answer.warnings, ..output.into() })
    }

    fn assign(
        &mut self,
        Assignment { address, target, .. }: Assignment<'_>,
        source: &Source,
    ) -> Result<Reply, Error> {
        let answer = self.evaluate(source)?;
        match target {
            _ if asks_for_type(&answer) => {
                return Err(
                    Fault::new(Code::TypeMismatch, "a type is not a value, so it cannot be kept").into()
                );
            }
            Target::Variable(name) => self.workspace.set_variable(&name, answer.value)?,
            Target::PartOfVariable(_) => {
                return Err(Fault::new(Code::Syntax, "only a whole variable can be set")
                    .help("write `var.name = …`; to compare, write `==`")
                    .into());
            }
            Target::Temporary(name) if self.workspace.session.module().declares(&name) => {
                let fault = Fault::new(Code::Duplicate, "a temporary cannot take a name that is in use");
                return Err(fault.detail(format_args!("`{name}` would hide what the files declare")).into());
            }
            Target::Temporary(name) => self.workspace.session.bind(&name, answer.value),
            Target::Override => self.workspace.set_override(address, answer.value)?,
        }
        Ok(Reply { diagnostics: answer.warnings, ..Output::Nothing.into() })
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

fn json(options: &Options, answer: &Answer) -> Result<String, Fault> {
    let value =
        if asks_for_type(answer) { &options.shown_type(&answer.value)?.described() } else { &answer.value };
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
