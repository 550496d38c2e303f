//! Diagnostics as Python objects.

use hclx::{Diagnostic, Error, Help, Location, Setting};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyTuple, PyType};

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// A class of the Python package, which is looked up once.
pub struct Class(&'static str, PyOnceLock<Py<PyType>>);

impl Class {
    pub const fn new(name: &'static str) -> Self {
        Self(name, PyOnceLock::new())
    }

    pub fn get<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyType>> {
        let (module, name) = self.0.rsplit_once('.').expect("a class is named with its module");
        self.1.import(py, module, name)
    }
}

pub fn exception(py: Python<'_>, error: impl Into<Error>) -> PyErr {
    static ERROR: Class = Class::new("hclx.Error");
    let made = diagnostics(py, error.into().diagnostics()).and_then(|all| ERROR.get(py)?.call1((all,)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

pub fn diagnostics<'py>(py: Python<'py>, all: &[Diagnostic]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    all.iter().map(|one| diagnostic(py, &one.clone().map_help(&with_options))).collect()
}

fn diagnostic<'py>(py: Python<'py>, diagnostic: &Diagnostic) -> Object<'py> {
    static DIAGNOSTIC: Class = Class::new("hclx.Diagnostic");
    DIAGNOSTIC.get(py)?.call1((
        diagnostic.severity().name(),
        diagnostic.code().name(),
        diagnostic.summary(),
        diagnostic.detail(),
        diagnostic.location().map(|place| location(py, place)).transpose()?,
        PyTuple::new(py, diagnostic.notes())?,
        PyTuple::new(py, diagnostic.help().iter().map(Help::message))?,
        diagnostic.render(false).trim_end(),
    ))
}

pub fn location<'py>(py: Python<'py>, location: &Location) -> Object<'py> {
    static LOCATION: Class = Class::new("hclx.Location");
    let (start, end) = (location.start(), location.end());
    LOCATION.get(py)?.call1((location.source.name(), start.line, start.column, end.line, end.column))
}

/// The library's advice names its settings, and Python has other names for them.
pub fn with_options(help: Help) -> Help {
    match help.setting() {
        Some(Setting::Limit(name)) => Help::new(format_args!("raise it with `limits={{\"{name}\": …}}`")),
        Some(Setting::Variable(name)) => Help::new(format_args!(
            "give it one with `variables={{\"{name}\": …}}`, or let it be unknown with `allow_unset=True`"
        )),
        Some(Setting::PluginFolders | Setting::ModulePlugins) => {
            Help::new("install it with `tofu init`, and add `.terraform/providers` to `plugin_dirs`")
        }
        _ => help,
    }
}
