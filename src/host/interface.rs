//! The trait that every host implements, and the host that refuses all files.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::diagnostic::{Fault, Limits};

/// What a path leads to, after following symbolic links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryKind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A device, a pipe or a socket.
    Other,
}

/// The one way to the outside: files, the clock and randomness.
///
/// Every method has a default, and those for files refuse. Paths may be relative.
pub trait Host: Send + Sync {
    /// Opens a file for reading.
    fn open(&self, _path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Err(refused())
    }

    /// Tells what a path leads to.
    fn kind(&self, _path: &Path) -> io::Result<EntryKind> {
        Err(refused())
    }

    /// The names of a folder's entries, in any order.
    fn list(&self, _folder: &Path) -> io::Result<Vec<String>> {
        Err(refused())
    }

    /// The folder that relative paths start from.
    fn working_folder(&self) -> io::Result<PathBuf> {
        Err(refused())
    }

    /// The path with every symbolic link in it followed. Without it, linked module folders count as copies.
    fn real_path(&self, _path: &Path) -> io::Result<PathBuf> {
        Err(refused())
    }

    /// The folder that `~` stands for.
    fn home_folder(&self) -> io::Result<PathBuf> {
        Err(refused())
    }

    /// The name under which diagnostics show a file.
    fn display(&self, path: &Path) -> String {
        path.display().to_string()
    }

    /// The current time.
    fn now(&self) -> SystemTime {
        SystemTime::now()
    }

    /// Fills `bytes` with unpredictable values.
    fn fill_random(&self, bytes: &mut [u8]) -> io::Result<()> {
        getrandom::fill(bytes).map_err(io::Error::other)
    }

    /// Whether the evaluation on this thread must end. It is asked at the start, and then about every millisecond.
    fn is_cancelled(&self) -> bool {
        false
    }
}

fn refused() -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, "the host program grants no access to files")
}

/// Opens a file unless it is a pipe or a device. Opening a pipe waits for a writer, and no limit ends that.
pub(super) fn open_regular<'a>(host: &'a dyn Host, path: &Path) -> io::Result<Box<dyn Read + 'a>> {
    match host.kind(path) {
        Ok(EntryKind::Other) => Err(io::Error::other("this is not a regular file")),
        _ => host.open(path),
    }
}

impl dyn Host + '_ {
    /// Reads a whole regular file, unless it is larger than the source size limit.
    pub(crate) fn read(&self, path: &Path, limits: &Limits) -> Result<Vec<u8>, Fault> {
        limits.read(open_regular(self, path), path)
    }
}

/// A host with a clock and randomness, but no files. It is the library's default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sealed;

impl Host for Sealed {}
