use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::path::clean;
use super::{EntryKind, Host};

/// A host as it looks from inside a module's folder, which is where OpenTofu would be run.
pub(crate) struct InFolder {
    pub host: Arc<dyn Host>,
    pub folder: PathBuf,
    /// How many `..` a relative path must start with for its file to be opened.
    least_ascent: usize,
}

impl InFolder {
    pub fn new(host: Arc<dyn Host>, folder: &Path) -> Self {
        Self { host, folder: folder.to_owned(), least_ascent: 0 }
    }

    /// Makes it stand for every folder from which `path` leads to the same place. It then opens only the files
    /// that all of those find alike.
    pub fn stand_for_all_with(&mut self, path: &Path) {
        self.least_ascent = ascent(path);
    }

    /// Whether `path` means the same file in every folder that it stands for, and there may be several.
    pub fn is_common(&self, path: &Path) -> bool {
        path.is_absolute() || (1..=ascent(path)).contains(&self.least_ascent)
    }

    fn outside(&self, path: &Path) -> PathBuf {
        // Cleaning the two together would take `..` across a symbolic link in the folder's own path.
        if self.folder == Path::new(".") { path.to_owned() } else { self.folder.join(path) }
    }
}

fn ascent(path: &Path) -> usize {
    path.components().take_while(|part| *part == Component::ParentDir).count()
}

impl Host for InFolder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        if self.least_ascent > 0 && !self.is_common(path) {
            return Err(io::ErrorKind::NotFound.into());
        }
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

    fn now(&self) -> SystemTime {
        self.host.now()
    }

    fn fill_random(&self, bytes: &mut [u8]) -> io::Result<()> {
        self.host.fill_random(bytes)
    }

    fn is_cancelled(&self) -> bool {
        self.host.is_cancelled()
    }
}
