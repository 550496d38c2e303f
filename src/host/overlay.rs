use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::interface::open_regular;
use super::path::clean;
use super::{EntryKind, Host};

/// A host on which an editor's unsaved buffers stand in for files. A clone does not see later changes.
///
/// It opens no pipe or device, because a server's standard input is one.
#[derive(Clone)]
pub(crate) struct Overlay {
    base: Arc<dyn Host>,
    buffers: BTreeMap<PathBuf, Arc<str>>,
}

impl Overlay {
    pub fn new(base: Arc<dyn Host>) -> Self {
        Self { base, buffers: BTreeMap::new() }
    }

    pub fn set(&mut self, path: &Path, text: &str) {
        self.buffers.insert(clean(path), text.into());
    }

    pub fn remove(&mut self, path: &Path) {
        self.buffers.remove(&clean(path));
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.buffers.keys().map(PathBuf::as_path)
    }

    /// For each buffer below a folder, the folder's entry that leads to it.
    fn entries(&self, folder: &Path) -> impl Iterator<Item = Component<'_>> {
        let folder = Some(clean(folder)).filter(|folder| folder != ".").unwrap_or_default();
        let firsts =
            self.paths().filter_map(move |path| path.strip_prefix(&folder).ok()?.components().next());
        // `/a` and `../a` are not below `.`, although the empty path is a prefix of both.
        firsts.filter(|first| matches!(first, Component::Normal(_)))
    }
}

impl Host for Overlay {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.buffers.get(&clean(path)) {
            Some(text) => Ok(Box::new(text.as_bytes())),
            None => open_regular(&*self.base, path),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        if self.buffers.contains_key(&clean(path)) {
            return Ok(EntryKind::File);
        }
        self.base
            .kind(path)
            .or_else(|error| self.entries(path).next().map(|_| EntryKind::Folder).ok_or(error))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let mut names: Vec<_> =
            self.entries(folder).map(|name| name.as_os_str().to_string_lossy().into_owned()).collect();
        match self.base.list(folder) {
            Ok(saved) => names.extend(saved),
            Err(error) if names.is_empty() => return Err(error),
            Err(_) => {}
        }
        names.sort_unstable();
        names.dedup();
        Ok(names)
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        self.base.working_folder()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.base.real_path(path)
    }

    fn home_folder(&self) -> io::Result<PathBuf> {
        self.base.home_folder()
    }

    fn now(&self) -> SystemTime {
        self.base.now()
    }

    fn fill_random(&self, bytes: &mut [u8]) -> io::Result<()> {
        self.base.fill_random(bytes)
    }

    fn is_cancelled(&self) -> bool {
        self.base.is_cancelled()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Cancelled;

    impl Host for Cancelled {
        fn is_cancelled(&self) -> bool {
            true
        }
    }

    #[test]
    fn lists_only_the_buffers_below_a_folder() {
        let mut overlay = Overlay::new(Arc::new(crate::host::Sealed));
        ["a/main.tf", "/b/main.tf", "../c.tf"].iter().for_each(|path| overlay.set(path.as_ref(), ""));
        assert_eq!(overlay.list(".".as_ref()).unwrap(), ["a"]);
    }

    #[test]
    fn is_cancelled_with_its_base() {
        assert!(Overlay::new(Arc::new(Cancelled)).is_cancelled());
    }
}
