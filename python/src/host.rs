//! The files that Python has granted, and its signals.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hclx::{Confined, EntryKind, Host, Sealed, System};
use pyo3::prelude::*;

/// The option `files`.
#[derive(FromPyObject)]
pub enum Files {
    All(bool),
    Folder(PathBuf),
}

pub struct PythonHost {
    host: Box<dyn Host>,
    /// The one folder that is granted. It is the working folder, so that `path.cwd` and `abspath` work.
    folder: Option<PathBuf>,
}

impl PythonHost {
    pub fn new(files: Files) -> io::Result<Self> {
        Ok(match files {
            Files::All(false) => Self { host: Box::new(Sealed), folder: None },
            Files::All(true) => Self { host: Box::new(System), folder: None },
            Files::Folder(folder) => {
                Self { host: Box::new(Confined::new(&folder)?), folder: Some(folder.canonicalize()?) }
            }
        })
    }

    /// Does `work` with the path as seen from the granted folder, and tells how to grant one that is refused.
    fn access<T>(&self, path: &Path, work: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
        let inside = self.folder.as_ref().and_then(|folder| path.strip_prefix(folder).ok());
        work(inside.unwrap_or(path)).map_err(|error| match (error.kind(), error.raw_os_error()) {
            (io::ErrorKind::PermissionDenied, None) => {
                io::Error::new(error.kind(), format!("{error}; the option `files` grants access"))
            }
            _ => error,
        })
    }
}

impl Host for PythonHost {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.access(path, |path| self.host.open(path))
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        self.access(path, |path| self.host.kind(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.access(folder, |folder| self.host.list(folder))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.access(path, |path| self.host.real_path(path))
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        self.folder.clone().map_or_else(|| self.host.working_folder(), Ok)
    }

    fn home_folder(&self) -> io::Result<PathBuf> {
        self.host.home_folder()
    }

    fn is_cancelled(&self) -> bool {
        crate::run::is_interrupted()
    }
}
