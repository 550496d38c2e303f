//! `hclx check`: which modules to check, checking them in parallel, and the verdict.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use hclx::{Code, Diagnostic, Fault, Survey, is_module_file};

use super::arguments::Check;
use super::options::is_standard_input;
use super::report::{self, Tally, counted, say};
use super::{Failure, Options, Outcome, abandon, write_out};

const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// As much as a main thread usually has, so that the library seldom needs to map more.
const STACK_SIZE: usize = 8 << 20;

pub(super) fn run(check: &Check, options: &Options) -> Outcome {
    let mut targets = Targets::default();
    check.paths.iter().for_each(|path| targets.add(path, check.recursive));
    let paths: Vec<&Path> = targets.modules.iter().chain(&targets.files).map(PathBuf::as_path).collect();
    let findings = check_all(&paths, options);
    let diagnostics = Survey::merge(findings.into_iter().chain([std::mem::take(&mut targets.faults)]));
    let tally = Tally::of(&diagnostics);
    let printed = if check.json {
        write_out(format!("{:#}\n", report::as_json(&diagnostics)))
    } else {
        options.report(&diagnostics);
        say(format_args!("Checked {}: {tally}.\n", targets.summary()));
        Ok(())
    };
    abandon(diagnostics);
    // The verdict stands even if nobody reads the report.
    if tally.errors > 0 || (check.deny_warnings && tally.warnings > 0) {
        Err(Failure::Reported)
    } else {
        printed
    }
}

/// What the paths on the command line come to, each thing once.
#[derive(Default)]
struct Targets {
    modules: BTreeSet<PathBuf>,
    files: BTreeSet<PathBuf>,
    faults: Vec<Diagnostic>,
}

impl Targets {
    fn add(&mut self, path: &Path, is_recursive: bool) {
        if is_standard_input(path) || !path.is_dir() {
            self.add_file(path);
        } else if is_recursive {
            self.add_modules_below(path);
        } else if holds_no_module(path) {
            let fault = no_module(path).help("check the modules below it with -r");
            self.faults.push(fault.nowhere().into_warning());
        } else {
            self.add_module(path);
        }
    }

    fn add_file(&mut self, path: &Path) {
        match path.parent() {
            Some(folder) if belongs_to_module(path) && path.exists() => self.add_module(folder),
            _ => _ = self.files.insert(path.to_owned()),
        }
    }

    fn add_module(&mut self, folder: &Path) {
        self.modules.insert(Path::new(".").join(folder));
    }

    fn add_modules_below(&mut self, root: &Path) {
        let mut is_barren = true;
        for entry in walk(root) {
            match entry {
                Ok(entry) if belongs_to_module(entry.path()) && entry.path().is_file() => {
                    is_barren = false;
                    self.add_module(entry.path().parent().unwrap_or(root));
                }
                Err(error) if error.is_io() => self
                    .faults
                    .push(Fault::new(Code::Unreadable, "the folder cannot be read").detail(error).nowhere()),
                _ => {}
            }
        }
        self.faults.extend(is_barren.then(|| no_module(root).nowhere().into_warning()));
    }

    fn summary(&self) -> String {
        let (modules, files) = (counted(self.modules.len(), "module"), counted(self.files.len(), "file"));
        match (self.modules.len(), self.files.len()) {
            (_, 0) => modules,
            (0, _) => files,
            _ => format!("{modules} and {files}"),
        }
    }
}

/// Everything below `root`, except for what git ignores and what tools keep for themselves.
fn walk(root: &Path) -> ignore::Walk {
    let is_in_repository =
        root.canonicalize().is_ok_and(|root| root.ancestors().any(|folder| folder.join(".git").exists()));
    let mut walk = ignore::WalkBuilder::new(root);
    // Outside a repository, as in an unpacked archive, only the `.gitignore` files below `root` count.
    walk.require_git(is_in_repository).parents(is_in_repository).git_global(is_in_repository);
    walk.hidden(false).ignore(false);
    walk.filter_entry(|entry| entry.file_name() != ".terraform" && entry.file_name() != ".git").build()
}

fn belongs_to_module(file: &Path) -> bool {
    file.file_name().is_some_and(|name| is_module_file(&name.to_string_lossy()))
}

/// Whether `path` is a folder that can be read and has no module files.
pub(super) fn holds_no_module(path: &Path) -> bool {
    path.read_dir().is_ok_and(|entries| !entries.flatten().any(|entry| belongs_to_module(&entry.path())))
}

pub(super) fn no_module(folder: &Path) -> Fault {
    Fault::new(Code::Unreadable, "there is no module here")
        .detail(format_args!("`{}` has no .tf or .tofu files", folder.display()))
}

/// The findings for each path, in no fixed order.
fn check_all(paths: &[&Path], options: &Options) -> Vec<Vec<Diagnostic>> {
    let survey = options.engine.survey();
    let check = |path| check_one(path, &survey, options);
    let findings = if let [path] = paths {
        vec![check(*path)]
    } else {
        let (next, (sender, receiver)) = (&AtomicUsize::new(0), mpsc::channel());
        thread::scope(|scope| {
            let workers = thread::available_parallelism().map_or(1, usize::from).min(paths.len());
            for sender in std::iter::repeat_n(sender, workers) {
                let unclaimed = std::iter::from_fn(|| paths.get(next.fetch_add(1, Ordering::Relaxed)));
                let work = move || unclaimed.for_each(|path| _ = sender.send(check(*path)));
                thread::Builder::new()
                    .stack_size(STACK_SIZE)
                    .spawn_scoped(scope, work)
                    .expect("a thread starts");
            }
            collect_with_progress(&receiver, paths.len())
        })
    };
    abandon(survey);
    findings
}

fn check_one(path: &Path, survey: &Survey, options: &Options) -> Vec<Diagnostic> {
    if !is_standard_input(path) {
        return survey.check(path, &options.inputs);
    }
    let loaded = options.load(path);
    loaded.map_or_else(Vec::from_iter, |file| [file.check(), file.check_inputs(&options.inputs)].concat())
}

/// Receives until every sender is gone. Once that takes long, a terminal shows how far it has come.
fn collect_with_progress<T>(receiver: &Receiver<T>, total: usize) -> Vec<T> {
    if !io::stderr().is_terminal() {
        return receiver.iter().collect();
    }
    let (mut done, mut due, mut is_shown) = (Vec::new(), Instant::now() + PROGRESS_DELAY, false);
    loop {
        match receiver.recv_timeout(due.saturating_duration_since(Instant::now())) {
            Ok(result) => done.push(result),
            Err(mpsc::RecvTimeoutError::Timeout) => {
                say(format_args!("{CLEAR_LINE}Checking: {} of {total}", done.len()));
                (due, is_shown) = (Instant::now() + PROGRESS_INTERVAL, true);
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        }
    }
    if is_shown {
        say(CLEAR_LINE);
    }
    done
}
