//! `hclx fmt`, with the flags, the output and the exit statuses of `tofu fmt`.

mod files;
mod replace;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, Args};
use hclx::{Code, Diagnostic, Error, Fault, FileKind, Inputs, Source, syntax};

use super::limits::LimitFlags;
use super::options::is_standard_input;
use super::{Failure, Options, Outcome, parallel, write_out};

const STATUS_ERROR: u8 = 2;
const STATUS_UNFORMATTED: u8 = 3;

#[derive(Args)]
pub struct Fmt {
    /// Folders, files, or - for standard input
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing, and exit with status 3 if a file is not formatted
    #[arg(long, switch = false)]
    check: bool,
    /// Print the changes as a unified diff
    #[arg(long, switch = false)]
    diff: bool,
    /// Format the folders below each PATH too, except hidden ones
    #[arg(short, long, switch = false)]
    recursive: bool,
    /// Print the name of each file that is not formatted
    #[arg(long, switch = true)]
    list: bool,
    /// Rewrite each file that is not formatted
    #[arg(long, switch = true)]
    write: bool,
    /// Use no colour, as when NO_COLOR is set
    #[arg(long)]
    pub no_color: bool,
    #[command(flatten)]
    pub limits: LimitFlags,
}

trait Switch {
    /// Makes a flag that is written as in Go: `-list`, `-list=true` or `-list=false`.
    fn switch(self, default: bool) -> Self;
}

impl Switch for Arg {
    fn switch(self, default: bool) -> Self {
        let flag = self.action(ArgAction::Set).num_args(0..=1).require_equals(true).required(false);
        let flag = flag.default_value(if default { "true" } else { "false" }).default_missing_value("true");
        flag.value_name("BOOL").hide_possible_values(true).hide_default_value(!default)
    }
}

pub(super) fn run(flags: &Fmt, options: &Options) -> Outcome {
    let (paths, mut errors) = files::find(&flags.paths, flags.recursive);
    let (mut output, mut is_formatted) = (String::new(), true);
    let jobs = Vec::from_iter(paths.iter().enumerate());
    let mut results = parallel::map(&jobs, |&(position, path)| (position, format_file(path, flags, options)));
    results.sort_unstable_by_key(|(position, _)| *position);
    // Two paths may lead to one file, so none is written while another is read.
    for (path, (_, result)) in paths.iter().zip(results) {
        match result.and_then(|formatted| formatted.save(path)) {
            Ok(formatted) => {
                is_formatted &= formatted.was_formatted;
                output += &formatted.output;
            }
            Err(error) => errors.extend(without_secrets(error, path, options)),
        }
    }
    let printed = write_out(output);
    options.report(&errors);
    if !errors.is_empty() {
        Err(Failure::Status(STATUS_ERROR))
    } else if flags.check && !is_formatted {
        Err(Failure::Status(STATUS_UNFORMATTED))
    } else {
        printed
    }
}

/// What the flags ask to be done with one file.
struct Formatted {
    was_formatted: bool,
    /// Its name, its diff or its text, for standard output.
    output: String,
    replacement: Option<String>,
}

impl Formatted {
    fn save(self, path: &Path) -> Result<Self, Error> {
        if let Some(text) = &self.replacement {
            replace::replace(path, text.as_bytes()).map_err(|error| {
                Fault::new(Code::Unreadable, "the file cannot be written")
                    .detail(format_args!("{}: {error}", path.display()))
            })?;
        }
        Ok(self)
    }
}

fn format_file(path: &Path, flags: &Fmt, options: &Options) -> Result<Formatted, Error> {
    let is_file = !is_standard_input(path);
    let name = if is_file { path.to_string_lossy() } else { "<stdin>".into() };
    let limits = options.engine.limits();
    let bytes = read(path, limits.source_size).map_err(|error| {
        Fault::new(Code::Unreadable, "the file cannot be read").detail(format_args!("{name}: {error}"))
    })?;
    let source = Source::decode(&name, &bytes)?;
    let formatted = syntax::format(&source, limits)?;
    let (lists, writes) = (flags.list && is_file, flags.write && is_file && !flags.check);
    let (was_formatted, mut output) = (formatted.as_bytes() == bytes, String::new());
    if !was_formatted {
        if lists {
            output.extend([&name, "\n"]);
        }
        if flags.diff {
            output.push_str(&diff(&name, &String::from_utf8_lossy(&bytes), &formatted));
        }
    }
    if !(lists || writes || flags.diff || flags.check) {
        output.push_str(&formatted);
    }
    Ok(Formatted { was_formatted, output, replacement: (writes && !was_formatted).then_some(formatted) })
}

/// A file's syntax errors as `check` shows them. Only its module tells which of its text is secret.
fn without_secrets(error: Error, path: &Path, options: &Options) -> Vec<Diagnostic> {
    let checked = match FileKind::of(path) {
        FileKind::Module => options.engine.load(path).map(|module| module.errors()).unwrap_or_default(),
        FileKind::Values | FileKind::Dialect => options.engine.survey().check(path, &Inputs::new()),
        _ => Vec::new(),
    };
    let place = |error: &Diagnostic| error.location().map(|at| (at.span, at.source.text().len()));
    let redacted = |error: Diagnostic| {
        let twin = checked.iter().find(|twin| twin.code() == error.code() && place(twin) == place(&error));
        twin.cloned().map_or_else(
            || Vec::from_iter(Error::from(error).redacted(options.engine.limits())),
            |twin| vec![twin],
        )
    };
    error.into_iter().flat_map(redacted).collect()
}

/// The bytes as they are, since a byte order mark is a difference. Reading stops soon after `limit`.
fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let (stream, length): (Box<dyn Read>, _) = if is_standard_input(path) {
        (Box::new(io::stdin().lock()), 0)
    } else {
        let file = std::fs::File::open(path)?;
        let length = file.metadata()?.len();
        (Box::new(file), length)
    };
    let most = limit as u64 + 1;
    let mut bytes = Vec::with_capacity(length.min(most) as usize + 1);
    stream.take(most).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it is larger than --max-source-size, {limit} bytes")));
    }
    Ok(bytes)
}

fn diff(name: &str, old: &str, new: &str) -> String {
    let changes = similar::TextDiff::from_lines(old, new);
    changes.unified_diff().header(&format!("old/{name}"), &format!("new/{name}")).to_string()
}
