//! Asks both programs about the same expressions, in one copy of the scope.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use hclx::{Code, Engine, Inputs, Limits, Session, Source, System, Value};
use tempfile::TempDir;

use crate::generator::{Expression, probed};

pub struct Sides {
    tofu: PathBuf,
    session: Session,
    _scope: TempDir,
}

pub enum Verdict {
    SameValue,
    BothFail,
    /// OpenTofu panics, so there is nothing to compare.
    Crash,
    /// The values are the same, but hclx hides more of them.
    KeepsMark,
    Differ(String),
}

/// What a console prints for the results of an expression, of which a failure has none, and for their type.
#[derive(PartialEq)]
struct Printed {
    results: String,
    ty: String,
}

const NO_RESULTS: &str = "[]";
const SEPARATOR: &str = "\"-- next --\"\n";

impl Verdict {
    /// Both answers, if they differ.
    pub fn report(&self) -> Option<&str> {
        if let Verdict::Differ(report) = self { Some(report) } else { None }
    }
}

impl Sides {
    /// Makes the copy of the scope the working folder.
    pub fn new(tofu: &Path) -> Self {
        let tofu = tofu.canonicalize().expect("the path of OpenTofu's program");
        let scope = tempfile::tempdir().unwrap();
        copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/conformance/scope"), scope.path());
        std::env::set_current_dir(&scope).unwrap();
        let module = Engine::builder().host(System).build().unwrap().load(".").unwrap();
        Self { tofu, session: module.session(&Inputs::new().allow_unset(true)).unwrap(), _scope: scope }
    }

    /// Whether it parses and declares all its names. One that does not would stop a whole batch.
    pub fn is_well_formed(&self, expression: &Expression) -> bool {
        let error = self.session.type_of(&Source::new("<input>", format!("try({expression})"))).err();
        let mut diagnostics = error.iter().flat_map(|error| error.diagnostics());
        !diagnostics.any(|diagnostic| matches!(diagnostic.code(), Code::Syntax | Code::Undeclared))
    }

    /// Whether later releases answer it differently: null in `contains`, `merge`, `==` or `!=`, or sensitive
    /// variables in `templatestring`.
    pub fn was_changed_later(&mut self, expression: &Expression) -> bool {
        if let [whole] = &expression.parts[..]
            && whole.to_string() == expression.to_string()
        {
            return self.was_changed_later(whole);
        }
        let mut has_part = |test: fn(&Value) -> bool| {
            let mut answers = expression
                .parts
                .iter()
                .map(|part| self.session.eval(&Source::new("<input>", part.to_string())));
            answers.any(|answer| answer.is_ok_and(|answer| test(&answer.value)))
        };
        if expression.form.starts_with("templatestring(") {
            return has_part(|value| value.is_sensitive() && value.revealed().as_mapping().is_some());
        }
        if expression.form.starts_with("merge(") && expression.form.ends_with("...)") {
            return has_part(|value| {
                value.revealed().as_sequence().is_some_and(|maps| maps.iter().any(Value::is_null))
            });
        }
        ["contains(", "merge(", " == ", " != "].iter().any(|word| expression.form.contains(word))
            && (expression.form.contains("null") || has_part(Value::is_null))
    }

    pub fn compare(&mut self, batch: &[Expression]) -> Vec<Verdict> {
        let verdicts = batch.iter().zip(self.theirs(batch)).map(|(expression, theirs)| {
            let ours = self.ours(expression);
            match (theirs, ours) {
                (None, _) => Verdict::Crash,
                (Some(theirs), Err(_)) if theirs.results == NO_RESULTS => Verdict::BothFail,
                (Some(theirs), Ok(ours)) if theirs == ours => Verdict::SameValue,
                (Some(theirs), ours) => {
                    let keeps_mark = ours.as_ref().is_ok_and(|ours| ours.hides_more_than(&theirs));
                    let ours = ours
                        .map_or_else(|error| error.diagnostics()[0].summary().into(), Printed::on_one_line);
                    let report = format!("  tofu: {}\n  hclx: {ours}", theirs.on_one_line());
                    if keeps_mark { Verdict::KeepsMark } else { Verdict::Differ(report) }
                }
            }
        });
        verdicts.collect()
    }

    fn ours(&mut self, expression: &Expression) -> Result<Printed, hclx::Error> {
        let answer = self.session.eval(&Source::new("<input>", format!("[{}]", probed(expression))))?;
        let results = answer.to_console(&Limits::default())?;
        self.session.bind("probed", answer.value.revealed());
        let answer = self.session.eval(&"type(probed)".into())?;
        Ok(Printed { results, ty: answer.to_console(&Limits::default())? })
    }

    /// Each expression becomes a local, since the console trims the lines that it reads.
    /// A first try inside `try` turns a failure into no results, and a panic into an unknown.
    fn theirs(&self, batch: &[Expression]) -> Vec<Option<Printed>> {
        let (mut locals, mut questions) = (String::new(), SEPARATOR.to_owned());
        for (index, expression) in batch.iter().enumerate() {
            let (results, name) = (probed(expression), format!("case{index}"));
            let tries = format!("range(try(length([{expression}]), 0))");
            locals += &format!("locals {{\n{name} = [for _ in {tries} : {results}]\n}}\n");
            questions += &format!("local.{name}\n{SEPARATOR}type(local.{name})\n{SEPARATOR}");
        }
        fs::write("cases.tf", locals).unwrap();
        fs::write("questions", questions).unwrap();
        let mut console = Command::new(&self.tofu);
        console.args(["console", "-no-color"]).stdin(File::open("questions").unwrap());
        let output = console.output().expect("OpenTofu starts");
        let text = String::from_utf8_lossy(&output.stdout);
        // Warnings about the locals that panic come before the first answer.
        let answers: Vec<&str> = text.split_terminator(SEPARATOR).skip(1).map(str::trim_end).collect();
        match batch.len() {
            length if answers.len() == 2 * length => answers.chunks(2).map(Printed::read).collect(),
            1 if String::from_utf8_lossy(&output.stderr).contains("panic") => vec![None],
            1 => panic!("OpenTofu refuses {}:\n{}", batch[0], String::from_utf8_lossy(&output.stderr)),
            length => batch.chunks(length.div_ceil(2)).flat_map(|half| self.theirs(half)).collect(),
        }
    }
}

impl Printed {
    fn read(answers: &[&str]) -> Option<Self> {
        let printed = Self { results: answers[0].to_owned(), ty: answers[1].to_owned() };
        (printed.results != "(known after apply)").then_some(printed)
    }

    fn hides_more_than(&self, other: &Self) -> bool {
        let mut pieces = self.results.split("(sensitive value)");
        let rest = pieces.next().and_then(|first| other.results.strip_prefix(first));
        let rest = pieces.fold(rest, |rest, piece| Some(rest?.split_once(piece)?.1));
        self.ty == other.ty && self.results != other.results && rest.is_some()
    }

    fn on_one_line(self) -> String {
        let text = format!("{} of type {}", self.results, self.ty);
        if self.results == NO_RESULTS { "an error".into() } else { text.lines().map(str::trim).collect() }
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        match entry.path() {
            folder if folder.is_dir() => copy_folder(&folder, &to.join(entry.file_name())),
            file => drop(fs::copy(file, to.join(entry.file_name())).unwrap()),
        }
    }
}
