//! What several test modules share.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hclx::{
    Answer, Engine, EngineBuilder, EntryKind, Error, Host, Inputs, Limits, Session, Source, System, Type,
};
use tempfile::TempDir;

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

/// An engine that reaches the files of a process working in `folder`.
pub fn engine_in(folder: &Path) -> EngineBuilder {
    Engine::builder().host(WorkingIn(folder.to_owned()))
}

/// A new folder with these files, given as pairs of a path and its text.
pub fn folder_with<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// The members of a JSON object whose values are all strings.
pub fn texts(object: &Json) -> impl Iterator<Item = (&str, &str)> {
    object.as_object().unwrap().iter().map(|(name, text)| (name.as_str(), text.as_str().unwrap()))
}

/// Evaluates expressions in a module, as `hclx eval -e` does.
pub struct Console(RefCell<Session>);

/// The scope of the recorded expression cases.
pub fn console() -> Console {
    Console::new(engine_in(&corpus("conformance/scope")))
}

impl Console {
    pub fn new(engine: EngineBuilder) -> Self {
        let module = engine.build().unwrap().load(".").unwrap();
        assert_eq!(module.errors(), []);
        Self(module.session(&Inputs::new().allow_unset(true)).unwrap().into())
    }

    pub fn eval(&self, expr: &str) -> Result<Answer, Error> {
        self.0.borrow_mut().eval(&Source::new("<input>", expr))
    }

    pub fn print(&self, expr: &str) -> Result<String, Error> {
        Ok(self.eval(expr)?.to_console(&Limits::default())?)
    }

    /// The answer to `type(…)` of a value. The temporary's name is one that no expression can spell by chance.
    pub fn type_call(&self, value: hclx::Value) -> Answer {
        self.0.borrow_mut().bind("value_of_the_case", value);
        self.eval("type(value_of_the_case)").unwrap()
    }

    pub fn type_of(&self, expr: &str) -> Result<Type, Error> {
        self.0.borrow().type_of(&Source::new("<input>", expr))
    }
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
