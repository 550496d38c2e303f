//! Modules and plain files, with their values.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use hclx::schema::SchemaKind;
use hclx::{Error, Inputs, ResourceInstance, Session, State, Survey, Unchecked, UnlistedBlock, Value};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::engine::{ParseFloat, Source};
use crate::report::{Class, Object, diagnostics, location, with_options};
use crate::run::run;
use crate::to_python::to_python;

type Objects<'py> = Vec<Bound<'py, PyAny>>;

#[derive(FromPyObject)]
pub enum Origin {
    PlainFile(Source),
    Path(PathBuf),
}

/// What a module is given.
pub struct Given {
    pub variables: Vec<(String, Value)>,
    pub var_files: Vec<Source>,
    pub overrides: Vec<(String, Value)>,
    pub state: Option<Source>,
    pub allows_unset: bool,
}

#[pyclass(frozen, module = "_hclx.native")]
pub struct Module {
    module: hclx::Module,
    inputs: Inputs,
    overrides: Vec<(String, Value)>,
    state: Option<State>,
    /// What earlier requests have evaluated. A request that finds it in use starts another.
    session: Mutex<Option<Session>>,
    parse_float: ParseFloat,
}

impl Module {
    pub fn load(
        engine: &hclx::Engine,
        origin: Origin,
        given: Given,
        parse_float: ParseFloat,
    ) -> Result<Self, Error> {
        let module = match origin {
            Origin::PlainFile(Source(source)) => engine.load_plain(&source),
            Origin::Path(path) => engine.load(path)?,
        };
        let inputs = Inputs::new().allow_unset(given.allows_unset);
        let inputs = given.var_files.into_iter().fold(inputs, |inputs, Source(file)| inputs.source(file));
        let inputs =
            given.variables.into_iter().fold(inputs, |inputs, (name, value)| inputs.value(name, value));
        let state = given.state.map(|Source(state)| State::read(&state, engine.limits())).transpose()?;
        Ok(Self { module, inputs, overrides: given.overrides, state, session: Mutex::default(), parse_float })
    }

    /// Lends a session to `work`, and gives the warnings about the given values if the session is new.
    fn with_session<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Session) -> Result<T, Error> + Send,
    ) -> PyResult<(T, Vec<hclx::Diagnostic>)> {
        let kept = || self.session.lock().unwrap_or_else(PoisonError::into_inner);
        let (session, result, warnings) = run(py, || {
            let earlier = kept().take();
            let is_new = earlier.is_none();
            let mut session = earlier.map_or_else(|| self.start(), Ok)?;
            let warnings = if is_new { session.warnings().to_vec() } else { Vec::new() };
            work(&mut session).map(|result| (session, result, warnings))
        })?;
        let _other = kept().replace(session);
        Ok((result, warnings))
    }

    fn start(&self) -> Result<Session, Error> {
        let mut session = self.module.session(&self.inputs)?;
        self.state.iter().try_for_each(|state| session.use_state(state.clone()))?;
        self.overrides
            .iter()
            .try_for_each(|(address, value)| session.override_value(address, value.clone()))?;
        Ok(session)
    }

    /// An expression evaluates only what it needs, but not in a module that could not be read.
    fn expect_loaded(&self) -> Result<(), Error> {
        let errors = self.module.errors_for_expressions().into_iter().filter(hclx::Diagnostic::is_error);
        Error::unless_clean(errors.collect()).map(drop)
    }

    fn resource<'py>(&self, py: Python<'py>, instance: &ResourceInstance) -> Object<'py> {
        static RESOURCE: Class = Class::new("hclx.Resource");
        let mode = match instance.kind {
            SchemaKind::Data => "data",
            SchemaKind::Ephemeral => "ephemeral",
            _ => "managed",
        };
        let locations = PyDict::new(py);
        for (name, place) in instance.argument_locations() {
            if !locations.contains(name.as_str())? {
                locations.set_item(name.as_str(), location(py, place)?)?;
            }
        }
        RESOURCE.get(py)?.call1((
            &instance.address,
            &instance.module_address,
            mode,
            instance.type_name.as_str(),
            instance.name.as_str(),
            to_python(py, instance.key.as_ref().unwrap_or(&Value::NULL), None)?,
            to_python(py, &instance.arguments, self.parse_float.as_deref())?,
            location(py, &instance.location)?,
            locations,
        ))
    }
}

#[pymethods]
impl Module {
    fn check<'py>(&self, py: Python<'py>) -> PyResult<Objects<'py>> {
        let check = || Ok(Survey::merge([self.module.check(), self.module.check_inputs(&self.inputs)]));
        diagnostics(py, &run(py, check)?)
    }

    fn unchecked<'py>(&self, py: Python<'py>) -> PyResult<Objects<'py>> {
        run(py, || Ok(self.module.unchecked()))?.iter().map(|one| unchecked(py, one)).collect()
    }

    /// The value of an expression, or with none the outputs, and the warnings.
    fn eval<'py>(
        &self,
        py: Python<'py>,
        source: Option<Source>,
    ) -> PyResult<(Bound<'py, PyAny>, Objects<'py>)> {
        let (answer, warnings) = self.with_session(py, |session| match &source {
            Some(Source(source)) => self.expect_loaded().and_then(|()| session.eval(source)),
            None => session.outputs(),
        })?;
        let value = if hclx::ide::asks_for_type(&answer) {
            let text = answer.to_console(&hclx::Limits::default());
            text.map_err(|fault| crate::report::exception(py, fault))?.into()
        } else {
            answer.value
        };
        Ok((
            to_python(py, &value, self.parse_float.as_deref())?,
            diagnostics(py, &[warnings, answer.warnings].concat())?,
        ))
    }

    #[pyo3(name = "type")]
    fn type_of(&self, py: Python<'_>, source: Source) -> PyResult<String> {
        let type_of = |session: &mut Session| self.expect_loaded().and_then(|()| session.type_of(&source.0));
        Ok(self.with_session(py, type_of)?.0.to_string())
    }

    fn function<'py>(&self, py: Python<'py>, name: &str) -> Object<'py> {
        static FUNCTION: Class = Class::new("hclx.Function");
        let function = run(py, || Ok(self.module.function(name)?))?;
        FUNCTION.get(py)?.call1((function.to_string(), function.documentation()))
    }

    fn resources<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Objects<'py>, Objects<'py>, Objects<'py>, Objects<'py>)> {
        let (listed, warnings) = self.with_session(py, Session::resources)?;
        Ok((
            listed.instances.iter().map(|one| self.resource(py, one)).collect::<PyResult<_>>()?,
            listed.unlisted.iter().map(|one| unlisted(py, one)).collect::<PyResult<_>>()?,
            listed.unchecked.iter().map(|one| unchecked(py, one)).collect::<PyResult<_>>()?,
            diagnostics(py, &[warnings, listed.warnings].concat())?,
        ))
    }
}

fn unlisted<'py>(py: Python<'py>, block: &UnlistedBlock) -> Object<'py> {
    static UNLISTED: Class = Class::new("hclx.Unlisted");
    let origins = PyTuple::new(py, block.origins.iter().map(ToString::to_string))?;
    UNLISTED.get(py)?.call1((&block.address, location(py, &block.location)?, origins))
}

fn unchecked<'py>(py: Python<'py>, one: &Unchecked) -> Object<'py> {
    static UNCHECKED: Class = Class::new("hclx.Unchecked");
    UNCHECKED.get(py)?.call1((
        one.kind.name(),
        &one.name,
        &one.reason,
        with_options(one.advice.clone()).message(),
    ))
}
