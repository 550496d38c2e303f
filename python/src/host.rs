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

pub struct PythonHost(Box<dyn Host>);

impl PythonHost {
    pub fn new(files: Files) -> io::Result<Self> {
        Ok(Self(match files {
            Files::All(false) => Box::new(Sealed),
            Files::All(true) => Box::new(System),
            Files::Folder(folder) => Box::new(Confined::new(folder)?),
        }))
    }

    /// Tells how to grant a file that is refused.
    fn explained<T>(result: io::Result<T>) -> io::Result<T> {
        result.map_err(|error| match (error.kind(), error.raw_os_error()) {
            (io::ErrorKind::PermissionDenied, None) => {
                io::Error::new(error.kind(), format!("{error}; the option `files` grants access"))
            }
            _ => error,
        })
    }
}

impl Host for PythonHost {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Self::explained(self.0.open(path))
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        Self::explained(self.0.kind(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        Self::explained(self.0.list(folder))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Self::explained(self.0.real_path(path))
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        self.0.working_folder()
    }

    fn home_folder(&self) -> io::Result<PathBuf> {
        self.0.home_folder()
    }

    fn is_cancelled(&self) -> bool {
        crate::run::is_interrupted()
    }
}
