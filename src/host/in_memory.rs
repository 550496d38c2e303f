use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::{EntryKind, Host};

/// A host whose files are held in memory. Its working folder is `/`, and a folder exists if it has a file.
///
/// ```
/// use hclx::{Engine, InMemory, Inputs};
///
/// let files = InMemory::new().file("app/main.tf", r#"output "answer" { value = 6 * 7 }"#);
/// let module = Engine::builder().host(files).build()?.load("app")?;
/// assert_eq!(module.session(&Inputs::new())?.outputs()?.value.brief(), "{answer = 42}");
/// # Ok::<(), hclx::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct InMemory {
    files: BTreeMap<Vec<String>, Vec<u8>>,
}

impl InMemory {
    /// A host with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, in place of any other at that path.
    pub fn file(mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) -> Self {
        self.files.insert(names(path.as_ref()), content.into());
        self
    }

    /// For each file below a folder, the name of the folder's entry that leads to it.
    fn entries(&self, folder: Vec<String>) -> impl Iterator<Item = &String> {
        let depth = folder.len();
        let paths = self.files.range(folder.clone()..).map(|(path, _)| path);
        paths.take_while(move |path| path.starts_with(&folder)).filter_map(move |path| path.get(depth))
    }
}

/// The components of the path, starting at the root.
fn names(path: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => names.push(name.to_string_lossy().into_owned()),
            Component::ParentDir => drop(names.pop()),
            _ => {}
        }
    }
    names
}

impl Host for InMemory {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.files.get(&names(path)).ok_or(io::ErrorKind::NotFound)?.as_slice()))
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        match names(path) {
            path if self.files.contains_key(&path) => Ok(EntryKind::File),
            path if path.is_empty() => Ok(EntryKind::Folder),
            path => {
                Ok(self.entries(path).next().map(|_| EntryKind::Folder).ok_or(io::ErrorKind::NotFound)?)
            }
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        if self.kind(folder)? != EntryKind::Folder {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        let mut entries: Vec<_> = self.entries(names(folder)).cloned().collect();
        entries.dedup();
        Ok(entries)
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        Ok("/".into())
    }
}

/// Shows the paths alone, since a file may hold secrets.
impl fmt::Debug for InMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.files.keys().map(|path| path.join("/"))).finish()
    }
}
