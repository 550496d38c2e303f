//! Engines, and the programs that they compile.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use hclx::{Limits, Namespace, PluginOptions, SchemaDump};
use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMapping};

use crate::from_python::to_value;
use crate::function::Signature;
use crate::host::{Files, PythonHost};
use crate::module::{Given, Module, Origin};
use crate::report::{Object, diagnostics, exception};
use crate::run::run;
use crate::to_python::to_python;

/// Makes a number that is not whole from its digits.
pub type ParseFloat = Option<Arc<Py<PyAny>>>;

/// A named text.
#[pyclass(frozen, from_py_object, module = "_hclx.native")]
#[derive(Clone)]
pub struct Source(pub hclx::Source);

#[pymethods]
impl Source {
    #[new]
    fn new(name: &str, text: &Bound<'_, PyAny>) -> PyResult<Self> {
        let bytes = match text.cast::<PyBytes>() {
            Ok(bytes) => bytes.as_bytes(),
            Err(_) => text.extract::<&str>()?.as_bytes(),
        };
        hclx::Source::decode(name, bytes).map(Self).map_err(|error| exception(text.py(), error))
    }
}

#[pyclass(frozen, module = "_hclx.native")]
pub struct Engine {
    engine: hclx::Engine,
    parse_float: ParseFloat,
}

#[pymethods]
impl Engine {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "one Python function calls it, with each of the options")]
    fn new(
        py: Python<'_>,
        variables: HashMap<String, String>,
        functions: Vec<Signature>,
        providers: Vec<(String, Vec<Signature>)>,
        files: Files,
        limits: HashMap<String, usize>,
        plugin_dirs: Vec<PathBuf>,
        uses_cache: bool,
        schemas: Option<Source>,
        parse_float: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let mut builder =
            hclx::Engine::builder().host(PythonHost::new(files)?).limits(changed_limits(limits)?);
        for (name, ty) in variables {
            builder = builder.variable(&name, ty);
        }
        let function = |signature: Signature| signature.into_function(py, parse_float.as_ref());
        for signature in functions {
            builder = builder.define(function(signature)?);
        }
        for (name, functions) in providers {
            builder = builder
                .provider(&name, functions.into_iter().map(function).collect::<PyResult<Namespace>>()?);
        }
        if uses_cache || !plugin_dirs.is_empty() {
            let cache = PluginOptions::user_cache();
            builder =
                builder.plugins(PluginOptions { folders: plugin_dirs, cache, ..PluginOptions::default() });
        }
        if let Some(Source(schemas)) = schemas {
            builder = builder.schemas(run(py, || SchemaDump::parse(&schemas))?);
        }
        let engine = builder.build().map_err(|error| exception(py, error))?;
        Ok(Self { engine, parse_float: parse_float.map(Arc::new) })
    }

    #[getter]
    fn source_size(&self) -> usize {
        self.engine.limits().source_size
    }

    /// A file's text, unless it is past the limit.
    fn source(&self, py: Python<'_>, name: &str, content: &[u8]) -> PyResult<Source> {
        hclx::Source::read(name, content, self.engine.limits())
            .map(Source)
            .map_err(|error| exception(py, error))
    }

    fn compile(
        &self,
        py: Python<'_>,
        source: Source,
        is_template: bool,
        result: Option<&str>,
    ) -> PyResult<Program> {
        let program = match (is_template, result) {
            (false, None) => run(py, || self.engine.compile(source.0)),
            (false, Some(result)) => run(py, || self.engine.compile_as(source.0, result)),
            (true, None) => run(py, || self.engine.compile_template(source.0)),
            (true, Some(_)) => Err(PyTypeError::new_err("a template takes no `result`")),
        }?;
        let mut names =
            Vec::from_iter(program.references().iter().map(|reference| reference.root.to_string()));
        names.sort_unstable();
        names.dedup();
        Ok(Program { program, names, parse_float: self.parse_float.clone() })
    }

    #[expect(clippy::too_many_arguments, reason = "they are those of the Python class")]
    fn load(
        &self,
        py: Python<'_>,
        origin: Origin,
        variables: &Bound<'_, PyMapping>,
        var_files: Vec<Source>,
        overrides: &Bound<'_, PyMapping>,
        state: Option<Source>,
        allows_unset: bool,
    ) -> PyResult<Module> {
        let given = Given {
            variables: values(variables)?,
            var_files,
            overrides: values(overrides)?,
            state,
            allows_unset,
        };
        run(py, || Module::load(&self.engine, origin, given, self.parse_float.clone()))
    }
}

fn values(mapping: &Bound<'_, PyMapping>) -> PyResult<Vec<(String, hclx::Value)>> {
    let entries: Vec<(String, Bound<'_, PyAny>)> = mapping.items()?.extract()?;
    entries.into_iter().map(|(name, object)| to_value(&object, &name).map(|value| (name, value))).collect()
}

fn changed_limits(changes: HashMap<String, usize>) -> PyResult<Limits> {
    let mut limits = Limits::default();
    for (name, limit) in changes {
        match name.as_str() {
            "source_size" => limits.source_size = limit,
            "nesting" => limits.nesting = limit,
            "depth" => limits.depth = limit,
            "memory" => limits.memory = limit,
            "steps" => limits.steps = limit as u64,
            _ => return Err(PyTypeError::new_err(format!("there is no limit named {name:?}"))),
        }
    }
    Ok(limits)
}

#[pyclass(frozen, module = "_hclx.native")]
pub struct Program {
    program: hclx::Program,
    /// The variables that it uses, sorted. No other is converted.
    names: Vec<String>,
    parse_float: ParseFloat,
}

#[pymethods]
impl Program {
    fn eval<'py>(&self, variables: &Bound<'py, PyMapping>) -> Object<'py> {
        let py = variables.py();
        let value = |name: &String| match variables.get_item(name) {
            Ok(object) => to_value(&object, name).map(Some),
            Err(error) if error.is_instance_of::<PyKeyError>(py) => Ok(None),
            Err(error) => Err(error),
        };
        let values = self.names.iter().map(value).collect::<PyResult<Vec<_>>>()?;
        let lookup =
            |name: &str| values[self.names.binary_search_by(|used| used.as_str().cmp(name)).ok()?].clone();
        to_python(py, &run(py, || self.program.bind_with(lookup)?.run())?, self.parse_float.as_deref())
    }

    #[getter(r#type)]
    fn result_type(&self) -> String {
        self.program.result_type().to_string()
    }

    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        diagnostics(py, self.program.warnings())
    }
}
