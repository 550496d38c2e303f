use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{EntryKind, Host};

/// A host that reaches every file that the process can.
#[derive(Clone, Copy, Debug, Default)]
pub struct System;

impl Host for System {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(std::fs::File::open(path)?))
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        Ok(match path.metadata()? {
            entry if entry.is_file() => EntryKind::File,
            entry if entry.is_dir() => EntryKind::Folder,
            _ => EntryKind::Other,
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        folder.read_dir()?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        std::env::current_dir()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    fn home_folder(&self) -> io::Result<PathBuf> {
        std::env::home_dir().ok_or_else(|| io::Error::other("the user has no home folder"))
    }
}
