//! Finds the configuration for a path, and applies its exclusions and levels to findings.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use hclx::{Diagnostic, Engine};

use super::config::{Config, FILE_NAME, Level, Pattern, Patterns};

/// The configuration files of one run. Each is read once, when a path first needs it.
pub struct Policy {
    /// Reads the files.
    pub(super) engine: Engine,
    /// The real path of the working folder.
    pub(super) working_folder: PathBuf,
    /// The real paths of the folders that the run is asked to check.
    examined: Vec<PathBuf>,
    /// Those of them that a configuration excludes. Naming them overrules that.
    forced: Vec<PathBuf>,
    /// The patterns of `--exclude`.
    exclude: Patterns,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    real_folders: HashMap<PathBuf, PathBuf>,
    /// By real folder.
    configs: HashMap<PathBuf, Arc<Config>>,
    errors: Vec<Diagnostic>,
}

impl Policy {
    /// The policy of a run over `paths`.
    pub fn new(paths: &[PathBuf], exclude: &[Pattern], engine: &Engine) -> Self {
        let working_folder = Path::new(".").canonicalize().unwrap_or_default();
        let mut policy = Self::examining(paths.iter().map(|path| folder_of(path)), working_folder, engine);
        policy.exclude = Patterns::new(exclude);
        let is_excluded = |path: &&PathBuf| policy.is_excluded_by_config(path, path.is_dir());
        policy.forced =
            paths.iter().filter(is_excluded).map(|path| policy.real_folder(folder_of(path))).collect();
        policy
    }

    /// The policy of an editor that works on `folder`. It has no working folder, so all its paths are absolute.
    pub(super) fn for_editor(folder: &Path, workspace_folders: &[PathBuf], engine: &Engine) -> Self {
        let folders = std::iter::once(folder).chain(workspace_folders.iter().map(PathBuf::as_path));
        Self::examining(folders, PathBuf::new(), engine)
    }

    fn examining<'a>(
        folders: impl Iterator<Item = &'a Path>,
        working_folder: PathBuf,
        engine: &Engine,
    ) -> Self {
        let mut policy = Self {
            engine: engine.clone(),
            working_folder,
            examined: Vec::new(),
            forced: Vec::new(),
            exclude: Patterns::default(),
            cache: Mutex::default(),
        };
        policy.examined = folders.map(|folder| policy.real_folder(folder)).collect();
        policy
    }

    /// The nearest configuration in `folder` or above it. A broken one counts as empty, and adds to the errors.
    pub fn config(&self, folder: &Path) -> Arc<Config> {
        let (real, mut passed) = (self.real_folder(folder), Vec::new());
        let mut cache = self.cache();
        let nearest = real.ancestors().find_map(|folder| {
            let cached = cache.configs.get(folder).cloned();
            cached.or_else(|| {
                passed.push(folder);
                let path = Some(folder.join(FILE_NAME)).filter(|path| path.is_file())?;
                let read = self
                    .engine
                    .read(self.shortest(&path))
                    .and_then(|source| Config::read(&source, folder, &self.examined));
                Some(Arc::new(read.map_err(|error| cache.errors.extend(error)).unwrap_or_default()))
            })
        });
        let config = nearest.unwrap_or_default();
        cache.configs.extend(passed.into_iter().map(|folder| (folder.to_owned(), config.clone())));
        config
    }

    /// The mistakes in the configuration files that have been read.
    pub fn errors(&self) -> Vec<Diagnostic> {
        self.cache().errors.clone()
    }

    /// Whether a file or a folder is left out.
    pub fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        let real = self.real_path(path, is_folder);
        let mut roots = self.examined.iter().chain([&self.working_folder]);
        (!self.exclude.is_empty() && roots.any(|root| self.exclude.match_below(root, &real, is_folder)))
            || (self.is_excluded_by_config(path, is_folder)
                && !self.forced.iter().any(|named| real.starts_with(named)))
    }

    fn is_excluded_by_config(&self, path: &Path, is_folder: bool) -> bool {
        let real = self.real_path(path, is_folder);
        self.config(parent(&real)).excludes(&real, is_folder)
    }

    /// The findings that are neither excluded nor turned off, each at its level.
    pub fn apply(&self, findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let leveled = |finding: Diagnostic| {
            let file = self.file_of(&finding);
            match self.config(parent(&file)).level(finding.code(), &file) {
                _ if finding.location().is_some() && self.excludes(&file, false) => None,
                Some(Level::Off) => None,
                Some(Level::Warning) => Some(finding.into_warning()),
                Some(Level::Error) => Some(finding.into_error()),
                None => Some(finding),
            }
        };
        findings.into_iter().filter_map(leveled).collect()
    }

    /// The real path of a finding's file. One that has none is taken to be in the first folder of the run.
    pub(super) fn file_of(&self, finding: &Diagnostic) -> PathBuf {
        match finding.location() {
            Some(location) => self.real_file(location.source.name().as_ref()),
            None => self.examined.first().unwrap_or(&self.working_folder).join("-"),
        }
    }

    /// Every configuration that has been read, some more than once.
    pub(super) fn configs(&self) -> Vec<Arc<Config>> {
        self.cache().configs.values().cloned().collect()
    }

    /// The absolute path with no link in it, so that a folder is the same however it is reached.
    pub(super) fn real_folder(&self, folder: &Path) -> PathBuf {
        if let Some(real) = self.cache().real_folders.get(folder) {
            return real.clone();
        }
        let whole = self.working_folder.join(folder);
        // Resolving the whole path would ask about each of its ancestors again.
        let real = match (folder.parent(), folder.file_name()) {
            (Some(parent), Some(name)) if whole.symlink_metadata().is_ok_and(|it| it.is_dir()) => {
                self.real_folder(parent).join(name)
            }
            _ => whole.canonicalize().unwrap_or(whole),
        };
        self.cache().real_folders.extend([folder, &real].map(|path| (path.to_owned(), real.clone())));
        real
    }

    /// The file's own name in its real folder.
    pub(super) fn real_file(&self, file: &Path) -> PathBuf {
        self.real_folder(parent(file)).join(file.file_name().unwrap_or_default())
    }

    fn real_path(&self, path: &Path, is_folder: bool) -> PathBuf {
        if is_folder { self.real_folder(path) } else { self.real_file(path) }
    }

    /// A real path, made relative to the working folder if it lies in it.
    pub(super) fn shortest<'a>(&self, real: &'a Path) -> &'a Path {
        real.strip_prefix(&self.working_folder).unwrap_or(real)
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The path itself if it is a folder, and otherwise the folder that holds it.
pub(super) fn folder_of(path: &Path) -> &Path {
    if path.is_dir() { path } else { parent(path) }
}
