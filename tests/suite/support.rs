//! What several test modules share.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hclx::{Console, EntryKind, Host, System};

pub type Json = serde_json::Value;

/// A path inside `corpus/`.
pub fn corpus(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(path)
}

/// The cases of a file in `corpus/` that has one JSON object on each line.
pub fn cases(path: &str) -> Vec<Json> {
    let text = std::fs::read_to_string(corpus(path)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Fails with every fault that `check` finds among the cases.
pub fn assert_all<T>(cases: &[T], check: impl Fn(&T) -> Result<(), String>) {
    assert!(!cases.is_empty());
    let faults: Vec<String> = cases.iter().filter_map(|case| check(case).err()).collect();
    assert!(faults.is_empty(), "{} of {} cases fail:\n\n{}", faults.len(), cases.len(), faults.join("\n\n"));
}

/// The scope of the recorded expression cases.
pub fn console() -> Console {
    let folder = corpus("conformance/scope");
    Console::new(WorkingIn(folder.clone()), &std::fs::read_to_string(folder.join("main.tf")).unwrap())
        .unwrap()
}

/// The system as a process in another working folder sees it. Tests share one process.
pub struct WorkingIn(pub PathBuf);

impl Host for WorkingIn {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        System.open(&self.0.join(path))
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        System.kind(&self.0.join(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        System.list(&self.0.join(folder))
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        Ok(self.0.clone())
    }

    fn home_folder(&self) -> io::Result<PathBuf> {
        System.home_folder()
    }
}
