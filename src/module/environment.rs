use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::plain_files::PlainFiles;
use crate::builtins;
use crate::diagnostic::Limits;
use crate::diagnostic::Location;
use crate::function::{Context, Registry};
use crate::host::path::clean;
use crate::host::{EntryKind, Host, Sealed};
use crate::providers::Providers;
use crate::text::Str;
use crate::value::TypeConstraint;

/// What an engine gives to everything that it compiles and runs.
#[derive(Clone)]
pub(crate) struct Environment {
    pub registry: Registry,
    pub providers: Arc<Providers>,
    pub host: Arc<dyn Host>,
    pub limits: Limits,
    pub shortcuts: bool,
    pub plain_files: PlainFiles,
    /// The engine's variables, if plain files see them, each with its type and where that is written.
    pub plain_variables: Vec<(Str, TypeConstraint, Location)>,
    /// Whether risks get no benefit of the doubt.
    pub has_strict_risks: bool,
    /// Where `tofu init` keeps its files. A relative path starts at the root module's folder.
    pub data_folder: PathBuf,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            registry: builtins::registry(),
            providers: Arc::default(),
            host: Arc::new(Sealed),
            limits: Limits::default(),
            shortcuts: true,
            plain_files: PlainFiles::default(),
            plain_variables: Vec::new(),
            has_strict_risks: false,
            data_folder: ".terraform".into(),
        }
    }
}

impl Environment {
    /// A new run that reaches the outside through `host`.
    pub fn running<'a>(&self, host: &'a dyn Host) -> Context<'a> {
        Context::new(host, self.limits).with_shortcuts(self.shortcuts)
    }

    /// The same for the checker.
    pub fn checking<'a>(&self, host: &'a dyn Host) -> Context<'a> {
        Context::for_checking(host, self.limits).with_shortcuts(self.shortcuts)
    }
}

/// A host as it looks from inside a module's folder, which is where OpenTofu would be run.
pub(crate) struct InFolder {
    pub host: Arc<dyn Host>,
    pub folder: PathBuf,
}

impl InFolder {
    fn outside(&self, path: &Path) -> PathBuf {
        // Cleaning the two together would take `..` across a symbolic link in the folder's own path.
        if self.folder == Path::new(".") { path.to_owned() } else { self.folder.join(path) }
    }
}

impl Host for InFolder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.host.open(&self.outside(path))
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        self.host.kind(&self.outside(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.host.list(&self.outside(folder))
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        Ok(clean(self.host.working_folder()?.join(&self.folder)))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.host.real_path(&self.outside(path))
    }

    fn home_folder(&self) -> io::Result<PathBuf> {
        self.host.home_folder()
    }

    fn display(&self, path: &Path) -> String {
        self.host.display(&clean(self.outside(path)))
    }

    fn now(&self) -> std::time::SystemTime {
        self.host.now()
    }

    fn fill_random(&self, bytes: &mut [u8]) -> io::Result<()> {
        self.host.fill_random(bytes)
    }

    fn is_cancelled(&self) -> bool {
        self.host.is_cancelled()
    }
}
