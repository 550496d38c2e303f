//! What the user enters: where an entry ends, and what it asks for.

use hclx::ide::Draft;
use hclx::syntax::{self, TokenKind};
use hclx::{Code, Fault};

use super::assignment::Assignment;

/// What a word after a colon asks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    Type,
    Json,
    Why,
    Doc,
    Vars,
    Load,
    Reload,
    Scope,
    Help,
    Quit,
}

/// How a command is written and described.
pub(super) struct Usage {
    pub command: Command,
    pub name: &'static str,
    /// The word that stands for its argument, in brackets if that is optional. Empty if it takes none.
    pub argument: &'static str,
    pub purpose: &'static str,
}

const fn usage(command: Command, name: &'static str, argument: &'static str, purpose: &'static str) -> Usage {
    Usage { command, name, argument, purpose }
}

pub(super) const COMMANDS: [Usage; 10] = [
    usage(Command::Type, ":type", "EXPR", "show the static type, without evaluating"),
    usage(Command::Json, ":json", "EXPR", "show the value as JSON"),
    usage(Command::Why, ":why", "EXPR", "show what a value is made from, and why it is unknown"),
    usage(Command::Doc, ":doc", "NAME", "describe a function"),
    usage(Command::Vars, ":vars", "", "list the variables, locals and temporaries"),
    usage(Command::Load, ":load", "PATH", "open another module or file"),
    usage(Command::Reload, ":reload", "", "read the files again"),
    usage(Command::Scope, ":scope", "[ADDRESS]", "go into a child module, or back to the root"),
    usage(Command::Help, ":help", "", "show this help"),
    usage(Command::Quit, ":quit", "", "leave"),
];

impl Usage {
    /// The one command whose name starts with `word`.
    pub fn of(word: &str) -> Option<&'static Usage> {
        let mut matching = COMMANDS.iter().filter(|usage| usage.name.starts_with(word));
        matching.next().filter(|_| matching.next().is_none())
    }

    pub fn takes_expression(&self) -> bool {
        matches!(self.command, Command::Type | Command::Json | Command::Why)
    }

    /// The command that `word` names, if it can take `argument`.
    pub fn check(word: &str, argument: &str) -> Result<Command, Fault> {
        let usage = Self::of(word).ok_or_else(|| {
            Fault::new(Code::Syntax, "there is no such command")
                .detail(format_args!("`{}` names no single command", word.escape_debug()))
                .help(format_args!("the commands are {}", COMMANDS.map(|usage| usage.name).join(", ")))
        })?;
        let summary = match (usage.argument, argument) {
            ("", "") => return Ok(usage.command),
            ("", _) => "the command takes no argument",
            (wanted, "") if !wanted.starts_with('[') => "the command needs an argument",
            _ => return Ok(usage.command),
        };
        Err(Fault::new(Code::Syntax, summary).help(format_args!(
            "write `{}` to {}",
            usage.form(),
            usage.purpose
        )))
    }

    fn form(&self) -> String {
        format!("{} {}", self.name, self.argument).trim_end().to_owned()
    }
}

/// What `:help` prints.
pub(super) fn help() -> String {
    let entries = [
        ("EXPR", "show the value; `_` is then that value"),
        ("NAME = EXPR", "keep the value as a temporary"),
        ("var.NAME = EXPR", "give a variable that value"),
        ("ADDRESS = EXPR", "override a local, a data source, a resource or a call"),
        ("var, local, module", "show all their members"),
    ];
    let keys = [
        ("Tab", "complete a name, a key, a function or a command"),
        ("Up, Ctrl-R", "recall or search earlier entries"),
        ("Ctrl-C", "drop the input, or stop an evaluation"),
        ("Ctrl-D, exit", "leave"),
    ];
    let line = |(form, purpose): (&str, &str)| format!("{form:20}{purpose}");
    let commands = COMMANDS.map(|usage| line((&usage.form(), usage.purpose)));
    [entries.map(line).join("\n"), commands.join("\n"), keys.map(line).join("\n")].join("\n\n")
}

/// One whole input.
pub(super) enum Entry<'a> {
    Blank,
    Comment,
    Command { word: &'a str, argument: &'a str },
    Assignment(Assignment<'a>),
    Expression(&'a str),
}

impl<'a> Entry<'a> {
    pub fn parse(text: &'a str) -> Self {
        match text.trim() {
            "" => Self::Blank,
            "exit" | "quit" => Self::Command { word: ":quit", argument: "" },
            "help" => Self::Command { word: ":help", argument: "" },
            _ if let Some((word, rest)) = split_command(text) => {
                Self::Command { word, argument: rest.trim() }
            }
            _ => Self::parse_code(text),
        }
    }

    /// The expression, or a command's argument.
    pub fn code(&self) -> &'a str {
        match self {
            Self::Blank | Self::Comment => "",
            Self::Command { argument: code, .. } | Self::Expression(code) => code,
            Self::Assignment(assignment) => assignment.expression,
        }
    }

    fn parse_code(text: &'a str) -> Self {
        // A comment that is never closed has swallowed whatever follows it, and must be reported.
        let is_comment = |word: &str| !word.starts_with("/*") || word[2..].ends_with("*/");
        if syntax::tokens(text)
            .all(|(kind, span)| kind == TokenKind::Comment && is_comment(&text[span.range()]))
        {
            return Self::Comment;
        }
        Assignment::parse(text).map_or(Self::Expression(text), Self::Assignment)
    }
}

/// The first word and the rest, if `text` starts with a colon.
pub(super) fn split_command(text: &str) -> Option<(&str, &str)> {
    let text = Some(text.trim_start()).filter(|text| text.starts_with(':'))?;
    Some(text.split_at(text.find(char::is_whitespace).unwrap_or(text.len())))
}

/// The expression that `text` ends with, unless it is a command that takes none.
pub(super) fn expression_in(text: &str) -> Option<&str> {
    match (split_command(text), Entry::parse_code(text)) {
        (Some((word, argument)), _) => {
            Usage::of(word).is_some_and(Usage::takes_expression).then_some(argument)
        }
        (None, Entry::Assignment(assignment)) => Some(assignment.expression),
        (None, _) => Some(text),
    }
}

/// Gathers lines into entries.
#[derive(Default)]
pub(super) struct Gatherer(Option<Draft>);

impl Gatherer {
    /// Adds a line, and gives the entry that it completes.
    pub fn push_line(&mut self, line: &str) -> Option<String> {
        // A path or a function's name is no expression, so a slash or a colon at its end is no operator.
        let stands_alone = |(word, argument): (&str, &str)| {
            argument.is_empty() || !Usage::of(word).is_some_and(Usage::takes_expression)
        };
        if self.0.is_none() && split_command(line).is_some_and(stands_alone) {
            return Some(line.to_owned());
        }
        if self.0.get_or_insert_default().push_line(line) { None } else { self.take() }
    }

    /// The unfinished entry.
    pub fn pending(&self) -> Option<&str> {
        self.0.as_ref().map(Draft::text)
    }

    /// Gives up waiting for the rest of an entry, and gives what there is.
    pub fn take(&mut self) -> Option<String> {
        self.0.take().map(|draft| draft.text().to_owned())
    }
}

/// The entries of a text that is at hand as a whole, such as a paste, and the unfinished one after them.
pub(super) fn entries(text: &str) -> (Vec<String>, Option<String>) {
    let mut gatherer = Gatherer::default();
    let complete = text.split('\n').filter_map(|line| gatherer.push_line(line)).collect();
    (complete, gatherer.take())
}
