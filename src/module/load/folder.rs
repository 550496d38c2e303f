//! The folder of a module or a library, as it is shown and as it really is.

use std::path::{Path, PathBuf};

use crate::host::Host;
use crate::host::path::{clean, relative};

#[derive(Clone)]
pub(super) struct Folder {
    /// The path to give the host, which diagnostics show.
    pub path: PathBuf,
    /// The same with no symbolic link in it.
    pub real: PathBuf,
}

impl Folder {
    pub fn new(path: &Path, host: &dyn Host) -> Self {
        Self { path: path.to_owned(), real: host.real_path(path).unwrap_or_else(|_| path.to_owned()) }
    }

    /// The folder at `path` from this one. As in OpenTofu, a link to this one is followed before any `..`.
    pub fn join(&self, path: &str, host: &dyn Host) -> Self {
        let [written, unresolved] = [&self.path, &self.real].map(|start| clean(start.join(path)));
        let Ok(real) = host.real_path(&unresolved) else { return Self { path: written, real: unresolved } };
        let path = if real == unresolved && host.real_path(&written).is_ok_and(|other| other == real) {
            written
        } else {
            let here = host.real_path(".".as_ref()).ok().filter(|_| self.path.is_relative());
            here.map_or_else(|| real.clone(), |here| relative(&real, &here))
        };
        Self { path, real }
    }
}
