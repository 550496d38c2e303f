//! What the paths on the command line come to: modules, and files that belong to none.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, mpsc};

use hclx::{Code, Diagnostic, Fault, FileKind};

use super::Policy;
use super::config::FILE_NAME;
use crate::cli::options::is_standard_input;
use crate::cli::report::counted;

/// The folders that tools keep for themselves.
const TOOL_FOLDERS: [&str; 4] = [".git", ".terraform", ".terragrunt-cache", ".terragrunt-stack"];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Module(PathBuf),
    File(PathBuf),
    /// A file of which only the syntax is checked.
    Syntax(PathBuf),
}

impl Target {
    pub fn folder(&self) -> &Path {
        match self {
            Target::Module(folder) => folder,
            Target::File(path) | Target::Syntax(path) => path.parent().unwrap_or(path),
        }
    }
}

#[derive(Default)]
pub(super) struct Targets {
    pub all: BTreeSet<Target>,
    pub faults: Vec<Diagnostic>,
    /// The real paths of the folders that are searched.
    trees: Vec<PathBuf>,
    /// The real paths of the modules and files that are named.
    named: BTreeSet<PathBuf>,
}

impl Targets {
    pub fn find(paths: &[PathBuf], is_recursive: bool, policy: &Arc<Policy>) -> Self {
        let mut targets = Self::default();
        for path in paths {
            let is_folder = !is_standard_input(path) && path.is_dir();
            match is_folder {
                _ if policy.excludes(path, is_folder) => {}
                false => targets.add_file(path, policy),
                true if is_recursive => targets.add_tree(path, policy),
                true if holds_no_module(path) && !targets.add_dialects_in(path) => {
                    let fault = no_module(path).help("check the modules below it with -r");
                    targets.faults.push(fault.nowhere().into_warning());
                }
                true if holds_no_module(path) => _ = targets.named.insert(policy.real_folder(path)),
                true => targets.add_module(path, policy),
            }
        }
        targets
    }

    /// Whether the findings in a file, given by its real path, are all among those of this run.
    pub fn covers(&self, file: &Path) -> bool {
        file.ancestors().take(2).any(|path| self.named.contains(path))
            || self.trees.iter().any(|tree| file.starts_with(tree))
    }

    pub fn summary(&self) -> String {
        let modules = self.all.iter().filter(|target| matches!(target, Target::Module(_))).count();
        match (modules, self.all.len() - modules) {
            (_, 0) => counted(modules, "module"),
            (0, files) => counted(files, "file"),
            (_, files) => format!("{} and {}", counted(modules, "module"), counted(files, "file")),
        }
    }

    fn add_file(&mut self, path: &Path, policy: &Policy) {
        match FileKind::of(path) {
            FileKind::Module if path.exists() => self.add_module(path.parent().unwrap_or(path), policy),
            FileKind::Hidden if path.exists() => {}
            _ => {
                // The policy reads a configuration file itself, and reports its mistakes.
                let is_policy = path.ends_with(FILE_NAME);
                self.all.insert(if is_policy { Target::Syntax } else { Target::File }(path.to_owned()));
                self.named.insert(policy.real_file(path));
            }
        }
    }

    fn add_module(&mut self, folder: &Path, policy: &Policy) {
        self.all.insert(Target::Module(Path::new(".").join(folder)));
        self.named.insert(policy.real_folder(folder));
    }

    /// Adds the files of other dialects in a folder, and tells whether there are any.
    fn add_dialects_in(&mut self, folder: &Path) -> bool {
        let files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let found =
            Vec::from_iter(files.filter(|file| FileKind::of(file) == FileKind::Dialect && file.is_file()));
        let has_any = !found.is_empty();
        self.all.extend(found.into_iter().map(Target::File));
        has_any
    }

    fn add_tree(&mut self, root: &Path, policy: &Arc<Policy>) {
        self.trees.push(policy.real_folder(root));
        let files = self.files_below(root, policy);
        let modules = files
            .iter()
            .filter(|file| FileKind::of(file) == FileKind::Module)
            .filter_map(|file| file.parent());
        let modules = BTreeSet::from_iter(modules);
        // Terragrunt's includes can have any name.
        let has_terragrunt = files.iter().any(|file| file.ends_with("terragrunt.hcl"));
        let is_checked_with_module = |file: &Path| {
            let is_test = file.file_stem().is_some_and(|stem| stem.as_encoded_bytes().ends_with(b"test"));
            let levels =
                if is_test && file.parent().is_some_and(|folder| folder.ends_with("tests")) { 2 } else { 1 };
            file.ancestors().skip(1).take(levels).any(|folder| modules.contains(folder))
        };
        let is_foreign = |file: &&PathBuf| match FileKind::of(file) {
            FileKind::Dialect => !is_checked_with_module(file),
            FileKind::Plain => has_terragrunt && !file.ends_with(FILE_NAME),
            _ => false,
        };
        let foreign = files.iter().filter(is_foreign).map(|file| match FileKind::of(file) {
            FileKind::Dialect => Target::File(file.clone()),
            _ => Target::Syntax(file.clone()),
        });
        // Any one file of a symbol library stands for all of it.
        let mut libraries =
            Vec::from_iter(files.iter().filter(|file| FileKind::of(file) == FileKind::Library));
        libraries.sort_by_key(|file| (file.parent(), file.file_name()));
        libraries.dedup_by_key(|file| file.parent());
        let libraries = libraries.into_iter().map(|file| Target::File(file.clone()));
        let modules = modules.iter().map(|folder| Target::Module(Path::new(".").join(folder)));
        let found = Vec::from_iter(modules.chain(libraries).chain(foreign));
        self.faults.extend(found.is_empty().then(|| no_module(root).nowhere().into_warning()));
        self.all.extend(found);
    }

    /// The HCL files below `root`, except for those that are excluded, or that git ignores and does not track.
    fn files_below(&mut self, root: &Path, policy: &Arc<Policy>) -> Vec<PathBuf> {
        let is_in_repository =
            policy.real_folder(root).ancestors().any(|folder| folder.join(".git").exists());
        let git = is_in_repository.then(|| list_tracked_but_ignored(root)).flatten();
        let mut walk = ignore::WalkBuilder::new(root);
        // Outside a repository, as in an unpacked archive, only the `.gitignore` files below `root` count.
        walk.require_git(is_in_repository).parents(is_in_repository).git_global(is_in_repository);
        let shared = policy.clone();
        walk.hidden(false).ignore(false).filter_entry(move |entry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let is_excluded = is_folder && shared.excludes(entry.path(), true);
            !is_tool_folder(entry.file_name()) && !is_excluded
        });
        let is_wanted = |file: &Path| is_hcl(file) && !policy.excludes(file, false);
        let (sender, entries) = mpsc::channel();
        walk.build_parallel().run(|| {
            Box::new(|entry| {
                if entry.as_ref().map_or(true, |entry| is_file(entry) && is_wanted(entry.path())) {
                    _ = sender.send(entry);
                }
                ignore::WalkState::Continue
            })
        });
        let mut files = Vec::new();
        for entry in entries.try_iter() {
            match entry {
                Ok(entry) => files.push(entry.into_path()),
                Err(error) if error.is_io() => self
                    .faults
                    .push(Fault::new(Code::Unreadable, "the folder cannot be read").detail(error).nowhere()),
                Err(_) => {}
            }
        }
        let listed =
            git.and_then(|git| git.wait_with_output().ok()).map(|output| output.stdout).unwrap_or_default();
        let listed = String::from_utf8_lossy(&listed);
        let tracked =
            listed.split_terminator('\0').map(Path::new).filter(|file| !file.iter().any(is_tool_folder));
        files.extend(tracked.map(|file| root.join(file)).filter(|file| is_wanted(file) && file.is_file()));
        files
    }
}

/// Starts git on the one question that the ignore files cannot answer.
fn list_tracked_but_ignored(root: &Path) -> Option<Child> {
    let mut git = Command::new("git");
    // A repository's settings can name a program as its file monitor.
    git.arg("-C").arg(root).args(["-c", "core.fsmonitor=false"]);
    git.args(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]);
    // In a commit hook these name the repository relative to the hook's own folder.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()
}

/// Whether it is a regular file, or a link to one.
fn is_file(entry: &ignore::DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file() || (kind.is_symlink() && entry.path().is_file()))
}

fn is_tool_folder(name: &OsStr) -> bool {
    TOOL_FOLDERS.iter().any(|folder| name == *folder)
}

fn is_hcl(file: &Path) -> bool {
    matches!(FileKind::of(file), FileKind::Module | FileKind::Dialect)
        || file.extension().is_some_and(|ending| ending == "hcl")
}

/// Whether `path` is a folder that can be read and has no files of a module or a symbol library.
pub(in crate::cli) fn holds_no_module(path: &Path) -> bool {
    path.read_dir().is_ok_and(|entries| {
        !entries
            .flatten()
            .any(|entry| matches!(FileKind::of(&entry.path()), FileKind::Module | FileKind::Library))
    })
}

pub(in crate::cli) fn no_module(folder: &Path) -> Fault {
    Fault::new(Code::Unreadable, "there is no module here")
        .detail(format_args!("`{}` has no .tf or .tofu files", folder.display()))
}
