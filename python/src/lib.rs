//! The native part of the Python package. It carries values and errors across, and leaves the language
//! to the `hclx` crate and the public interface to the Python files.

mod engine;
mod from_python;
mod function;
mod host;
mod module;
mod report;
mod run;
mod to_python;

use std::ffi::OsString;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the command line, and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| hclx::cli::run(arguments))
}

#[pyfunction]
fn format(py: Python<'_>, source: &engine::Source) -> PyResult<String> {
    run::run(py, || hclx::syntax::format(&source.0, &hclx::Limits::default()))
}

#[pymodule]
mod native {
    #[pymodule_export]
    use super::engine::{Engine, Program, Source};
    #[pymodule_export]
    use super::module::Module;
    #[pymodule_export]
    use super::{format, run_command};

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "the name is Python's")]
    const version: &str = env!("CARGO_PKG_VERSION");
}
