use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::interface::open_regular;
use super::path::relative;
use super::{EntryKind, Host, System};

/// A host that reaches the files of one folder and no others. Paths start at that folder.
///
/// It refuses absolute paths, and any `..` or symbolic link that leads outside. It checks a path before it
/// uses it, so it is no defence against another process that changes the folder's links in between.
#[derive(Clone, Debug)]
pub struct Confined {
    root: PathBuf,
}

impl Confined {
    /// A host for `folder`, which must exist.
    pub fn new(folder: impl AsRef<Path>) -> io::Result<Self> {
        let root = folder.as_ref().canonicalize()?;
        if root.is_dir() { Ok(Self { root }) } else { Err(io::ErrorKind::NotADirectory.into()) }
    }

    /// The real path. Each step must stay inside, so that no error tells what exists outside.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let outside =
            || io::Error::new(io::ErrorKind::PermissionDenied, "the path leads out of the permitted folder");
        let mut real = self.root.clone();
        for part in path.components() {
            match part {
                Component::RootDir | Component::Prefix(_) => return Err(outside()),
                Component::CurDir => {}
                Component::ParentDir if real == self.root => return Err(outside()),
                Component::ParentDir => _ = real.pop(),
                Component::Normal(name) => {
                    real.push(name);
                    if real.symlink_metadata()?.is_symlink() {
                        real = real.canonicalize().map_err(|_| outside())?;
                    }
                }
            }
            if !real.starts_with(&self.root) {
                return Err(outside());
            }
        }
        Ok(real)
    }
}

impl Host for Confined {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        open_regular(&System, &self.resolve(path)?)
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        System.kind(&self.resolve(path)?)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        System.list(&self.resolve(folder)?)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(relative(&self.resolve(path)?, &self.root))
    }
}
