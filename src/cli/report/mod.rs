//! Diagnostics, for people on standard error and for tools in several formats.

mod flags;
pub(super) mod json;
mod lines;
mod outline;
mod sarif;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use hclx::{Diagnostic, Source, Unchecked};

use super::check::Format;
use super::{Options, Outcome, write_out};
pub(super) use flags::with_flags;
pub(super) use lines::printable;
pub(super) use outline::Outlines;

/// More than this would scroll the first ones, which matter most, out of sight.
const MOST_SHOWN: usize = 100;
/// The most lines of one kind in the summary.
const MOST_LISTED: usize = 20;

/// The outcome of `check`.
#[derive(Default)]
pub(super) struct Report {
    pub findings: Vec<Diagnostic>,
    /// What was checked, such as "3 modules".
    pub checked: String,
    pub unchecked: Vec<Unchecked>,
    /// How many findings a baseline has accepted.
    pub accepted: usize,
    pub stale: Vec<Stale>,
}

/// An entry of a baseline that accepts more findings than there are.
#[derive(serde::Serialize)]
pub(super) struct Stale {
    #[serde(serialize_with = "json::path")]
    pub file: PathBuf,
    pub item: String,
    pub code: String,
    pub count: usize,
}

impl Report {
    pub fn print(&self, format: Format, options: &Options) -> Outcome {
        let findings = || self.findings.iter().map(with_flags);
        let outlines = Outlines::new(options.engine.limits());
        let printed = match format {
            Format::Json => return write_out(format!("{:#}\n", json::report(self, outlines))),
            Format::Sarif => write_out(format!("{:#}\n", sarif::log(self, outlines))),
            Format::Short => write_out(String::from_iter(findings().map(|finding| lines::short(&finding)))),
            Format::Github => write_out(String::from_iter(findings().map(|finding| lines::github(&finding)))),
            Format::Text => {
                options.report(&self.findings);
                Ok(())
            }
        };
        say(self.summary());
        printed
    }

    fn summary(&self) -> String {
        let mut lines = Vec::new();
        if !self.stale.is_empty() {
            lines
                .push("These entries of the baseline are stale, and --write-baseline drops them:".to_owned());
        }
        let stale = self.stale.iter().map(|Stale { file, item, code, .. }| {
            format!("  {}: {code}{}{item}", file.display(), if item.is_empty() { "" } else { " in " })
        });
        lines.extend(first_of(stale));
        lines.extend(first_of(self.unchecked.iter().map(not_checked)));
        let accepted = if self.accepted == 0 {
            String::new()
        } else {
            format!(", and {} in the baseline", self.accepted)
        };
        lines.push(format!("Checked {}: {}{accepted}.", self.checked, Tally::of(&self.findings)));
        lines.iter().map(|line| printable(line) + "\n").collect()
    }
}

/// The first few lines, and then one that counts the rest.
fn first_of(lines: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more = Some(lines.len().saturating_sub(MOST_LISTED)).filter(|more| *more > 0);
    lines.take(MOST_LISTED).chain(more.map(|more| format!("  and {more} more, which --json lists")))
}

fn not_checked(unchecked: &Unchecked) -> String {
    format!("Could not check {unchecked}; {}.", flags::help_with_flag(&unchecked.advice).message())
}

impl Options {
    /// Shows diagnostics on standard error. When there are too many, errors go before warnings.
    pub fn report(&self, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let mut shown: Vec<&Diagnostic> = diagnostics.iter().collect();
        if shown.len() > MOST_SHOWN {
            shown.sort_by_key(|diagnostic| !diagnostic.is_error());
        }
        let left_out = shown.split_off(shown.len().min(MOST_SHOWN));
        let color = self.colors(&io::stderr());
        say(shown.iter().map(|diagnostic| with_flags(diagnostic).render(color)).collect::<String>());
        if !left_out.is_empty() {
            say(format_args!(
                "Not shown: {} ({}).\n",
                Tally::of(left_out.iter().copied()),
                by_code(&left_out)
            ));
        }
    }

    /// Shows the warnings of a run. The checker's errors in files' code that it never reached get one line.
    pub fn report_run(&self, warnings: &[Diagnostic], expressions: &[Source]) {
        let is_typed =
            |warning: &Diagnostic| warning.location().is_some_and(|at| expressions.contains(&at.source));
        let (unreached, shown): (Vec<_>, Vec<_>) =
            warnings.iter().cloned().partition(|warning| warning.is_unreached() && !is_typed(warning));
        self.report(&shown);
        point_to_check(unreached.len(), "code that this run did not reach");
    }
}

/// Says in one line that the checker finds errors in some `place`, if it does.
pub(super) fn point_to_check(errors: usize, place: &str) {
    if errors > 0 {
        say(format_args!("`hclx check` finds {} in {place}.\n", counted(errors, "error")));
    }
}

/// How many there are of each code, the commonest first.
fn by_code(diagnostics: &[&Diagnostic]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    diagnostics.iter().for_each(|diagnostic| *counts.entry(diagnostic.code().name()).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    Vec::from_iter(counts.iter().map(|(code, count)| format!("{count} {code}"))).join(", ")
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn say(text: impl Display) {
    io::stderr().write_all(text.to_string().as_bytes()).ok();
}

/// A count with its noun, such as "1 error" or "no errors".
pub(super) fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// How many errors and warnings there are.
pub(super) struct Tally {
    pub errors: usize,
    pub warnings: usize,
}

impl Tally {
    pub fn of<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.into_iter().partition(|one| one.is_error());
        Self { errors: errors.len(), warnings: warnings.len() }
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {}", counted(self.errors, "error"), counted(self.warnings, "warning"))
    }
}

/// The summary, and below it all the rest.
fn full_message(diagnostic: &Diagnostic) -> String {
    format!("{}\n{}", diagnostic.summary(), diagnostic.full_detail()).trim_end().to_owned()
}
