//! Entries from a person at a terminal, through rustyline's line editor.

use std::borrow::Cow;
use std::io;
use std::sync::atomic::Ordering;

use hclx::{Diagnostic, spells_secret};
use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Behavior, ColorMode, CompletionType, Config, Context, Editor, Helper};
use signal_hook::consts::SIGINT;

use super::complete::complete;
use super::console::{Console, Output, Reply};
use super::entry::entries;
use super::hint::Hint;
use super::history::HistoryFile;
use super::style::{Style, paint_code, paint_input, printable};
use crate::cli::{Failure, Outcome, say, write_out};

/// The most of a module's errors that are shown when it is opened.
const MOST_PROBLEMS: usize = 5;

/// The exit status of a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 128 + SIGINT;

pub(super) fn run(console: &mut Console<'_>) -> Outcome {
    let cancelled = console.workspace.cancelled.clone();
    // A second Ctrl-C ends the process, should an evaluation not heed the first.
    signal_hook::flag::register_conditional_shutdown(SIGINT, INTERRUPTED, cancelled.clone())?;
    signal_hook::flag::register(SIGINT, cancelled.clone())?;
    let color = console.options.colors(&io::stdout());
    let mut editor = Editor::<_, FileHistory>::with_config(configuration(color)?)?;
    let mut history_file = HistoryFile::open(editor.history_mut());
    let terminal = Terminal { console, color };
    say(format_args!("hclx {}. Tab completes, :help explains, Ctrl-D leaves.\n", env!("CARGO_PKG_VERSION")));
    terminal.show_problems();
    editor.set_helper(Some(terminal));
    loop {
        cancelled.store(false, Ordering::Relaxed);
        let text = match editor.readline(&editor.helper().map(Terminal::prompt).unwrap_or_default()) {
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            text => text?,
        };
        let answered = editor.helper_mut().expect("the helper has been set").answer(&text)?;
        if !answered.has_secret {
            history_file.record(editor.history_mut(), text.trim_end());
        }
        if answered.has_quit {
            return Ok(());
        }
    }
}

fn configuration(color: bool) -> Result<Config, ReadlineError> {
    Ok(Config::builder()
        // With standard output sent elsewhere, the prompt stays on the terminal.
        .behavior(Behavior::PreferTerm)
        .color_mode(if color { ColorMode::Enabled } else { ColorMode::Disabled })
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .history_ignore_space(true)
        .max_history_size(2000)?
        .build())
}

/// What came of the entries of one text.
struct Answered {
    has_secret: bool,
    has_quit: bool,
}

/// The console as the line editor sees it.
struct Terminal<'a, 'options> {
    console: &'a mut Console<'options>,
    color: bool,
}

impl Terminal<'_, '_> {
    fn prompt(&self) -> String {
        format!("{}> ", self.console.workspace.scope.as_deref().unwrap_or_default())
    }

    fn is_cancelled(&self) -> bool {
        self.console.workspace.cancelled.load(Ordering::Relaxed)
    }

    /// Answers each entry of a text, of which a paste can have several.
    fn answer(&mut self, text: &str) -> Result<Answered, Failure> {
        let (complete, unfinished) = entries(text);
        let (mut entries, mut has_secret, mut has_quit) = (complete.iter().chain(&unfinished), false, false);
        while !has_quit && let Some(entry) = entries.next() {
            let Reply { output, diagnostics, source, gives_secret } = self.console.answer("<input>", entry);
            has_secret |= gives_secret || spells_secret(entry);
            match output {
                Output::Nothing | Output::Blank => {}
                Output::Code(text) if self.color => self.print(&paint_code(&printable(&text)))?,
                Output::Code(text) | Output::Prose(text) => self.print(&printable(&text))?,
                Output::Loaded => {
                    say(format_args!("Loaded {}.\n", self.console.workspace.path().display()));
                    self.show_problems();
                }
                Output::Quit => has_quit = true,
            }
            if self.is_cancelled() {
                // The terminal has echoed `^C`, and left the cursor after it.
                say("\nCancelled.\n");
                break;
            }
            self.console.options.report_run(&diagnostics, source.as_slice());
        }
        // Nothing is known about the entries that were not reached.
        Ok(Answered { has_secret: has_secret || entries.next().is_some(), has_quit })
    }

    /// Prints in pieces, so that Ctrl-C can stop a long result.
    fn print(&self, text: &str) -> Outcome {
        text.as_bytes().chunks(4096).take_while(|_| !self.is_cancelled()).try_for_each(write_out)?;
        write_out(if self.color && self.is_cancelled() { Style::RESET } else { "\n" })
    }

    fn show_problems(&self) {
        let problems = self.console.workspace.problems();
        let shown: &[Diagnostic] = &problems[..problems.len().min(MOST_PROBLEMS)];
        self.console.options.report(shown);
        let errors = self.console.workspace.checked_errors();
        if errors > shown.iter().filter(|problem| problem.is_error()).count() {
            crate::cli::report::point_to_check(errors, "this module");
        }
        let prompt = self.console.workspace.prompt();
        let is_unset =
            |name: &&str| prompt.peek(&format!("var.{name}")).is_some_and(|value| !value.is_known());
        let unset: Vec<&str> = prompt.names(&["var"]).into_iter().filter(is_unset).collect();
        if !unset.is_empty() {
            say(format_args!("Unknown until given a value with `var.NAME = …`: {}.\n", unset.join(", ")));
        }
    }
}

impl Helper for Terminal<'_, '_> {}

impl Completer for Terminal<'_, '_> {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        position: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..position];
        // At the start of a further line, Tab indents, as it must when it comes in a paste.
        if before.trim_end_matches([' ', '\t']).ends_with('\n') {
            return Ok((position, vec![Pair { display: String::new(), replacement: "\t".to_owned() }]));
        }
        Ok(complete(self.console.workspace.prompt(), before))
    }
}

impl Hinter for Terminal<'_, '_> {
    type Hint = Hint;

    fn hint(&self, line: &str, position: usize, _: &Context<'_>) -> Option<Hint> {
        Hint::at(line, position, self.console.workspace.prompt(), self.color)
    }
}

impl Highlighter for Terminal<'_, '_> {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        paint_input(line).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        Style::STRONG.on(prompt).to_string().into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Validator for Terminal<'_, '_> {
    fn validate(&self, context: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        let (_, unfinished) = entries(context.input());
        Ok(if unfinished.is_some() { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl From<ReadlineError> for Failure {
    fn from(error: ReadlineError) -> Self {
        Self::Io(io::Error::other(error))
    }
}
