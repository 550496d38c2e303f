//! Python objects as values.

use std::collections::HashMap;

use hclx::{Code, Fault, Number, Str, Type, Value};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PyMapping, PySet, PyString, PyTuple};

use crate::report::{Class, exception};

/// How deeply values may nest on their way between the two languages.
pub const DEEPEST: usize = 512;

pub static DECIMAL: Class = Class::new("decimal.Decimal");
pub static SENSITIVE: Class = Class::new("hclx.Sensitive");
pub static UNKNOWN: Class = Class::new("hclx.Unknown");
static ENUM: Class = Class::new("enum.Enum");

/// The value of an object. `name` is what an error calls it.
pub fn to_value(object: &Bound<'_, PyAny>, name: &str) -> PyResult<Value> {
    Reader { containers: HashMap::new(), depth: 0 }
        .value(object)
        .map_err(|error| error.into_exception(object.py(), name))
}

/// Why an object has no value, and the steps to it from the innermost.
struct ConversionError(Problem, Vec<String>);

enum Problem {
    Raised(PyErr),
    Type(String),
    Value(Fault),
}

impl ConversionError {
    fn new(problem: Problem) -> Self {
        Self(problem, Vec::new())
    }

    fn value(code: Code, summary: &'static str) -> Self {
        Fault::new(code, summary).into()
    }

    fn within(mut self, step: String) -> Self {
        self.1.push(step);
        self
    }

    fn into_exception(self, py: Python<'_>, name: &str) -> PyErr {
        const MOST_STEPS: usize = 10;
        let steps = self.1.iter().rev().take(MOST_STEPS).map(String::as_str);
        let place = String::from_iter(
            [name].into_iter().chain(steps).chain((self.1.len() > MOST_STEPS).then_some("…")),
        );
        match self.0 {
            Problem::Raised(error) => error,
            Problem::Type(problem) => PyTypeError::new_err(format!("at {place}: {problem}")),
            Problem::Value(fault) => exception(py, fault.note(format_args!("at {place}"))),
        }
    }
}

impl From<PyErr> for ConversionError {
    fn from(error: PyErr) -> Self {
        Self::new(Problem::Raised(error))
    }
}

impl From<Fault> for ConversionError {
    fn from(fault: Fault) -> Self {
        Self::new(Problem::Value(fault))
    }
}

struct Reader<'py> {
    /// Each container by its address. The object is kept so that its address is not reused. The value is `None` while
    /// the container is being read.
    containers: HashMap<usize, (Bound<'py, PyAny>, Option<Value>)>,
    depth: usize,
}

impl<'py> Reader<'py> {
    fn value(&mut self, object: &Bound<'py, PyAny>) -> Result<Value, ConversionError> {
        if let Some(scalar) = scalar(object)? {
            return Ok(scalar);
        }
        let address = object.as_ptr().addr();
        match self.containers.get(&address) {
            Some((_, Some(value))) => return Ok(value.clone()),
            Some((_, None)) => return Err(ConversionError::value(Code::Cycle, "the value holds itself")),
            None if self.depth == DEEPEST => {
                return Err(ConversionError::value(Code::Limit, "the value nests too deeply"));
            }
            None => self.containers.insert(address, (object.clone(), None)),
        };
        self.depth += 1;
        let value = self.compound(object)?;
        self.depth -= 1;
        self.containers.insert(address, (object.clone(), Some(value.clone())));
        Ok(value)
    }

    fn compound(&mut self, object: &Bound<'py, PyAny>) -> Result<Value, ConversionError> {
        let py = object.py();
        if let Ok(dict) = object.cast::<PyDict>() {
            // Reading a value can run Python code, which could change the dict.
            self.object(Vec::from_iter(dict))
        } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
            self.tuple(object)
        } else if object.is_instance_of::<PySet>() || object.is_instance_of::<PyFrozenSet>() {
            Ok(self.tuple(object)?.to_type(&Type::set(Type::Dynamic))?)
        } else if object.is_instance(SENSITIVE.get(py)?)? {
            // The keys inside a secret are secret too.
            let inner = self.value(&object.call_method0(intern!(py, "reveal"))?);
            Ok(inner.map_err(|ConversionError(problem, _)| ConversionError::new(problem))?.sensitive())
        } else {
            self.uncommon(object)
        }
    }

    fn uncommon(&mut self, object: &Bound<'py, PyAny>) -> Result<Value, ConversionError> {
        let py = object.py();
        if object.is_instance(UNKNOWN.get(py)?)? {
            let ty = object.getattr(intern!(py, "type"))?.extract::<String>()?.parse::<Type>();
            Ok(Value::unknown(&ty.map_err(|error| exception(py, error))?))
        } else if object.is_instance(DECIMAL.get(py)?)? {
            if object.call_method0(intern!(py, "is_finite"))?.is_truthy()? {
                Ok(object.str()?.to_str()?.parse::<Number>().map_err(Fault::from)?.into())
            } else {
                float(object.extract()?)
            }
        } else if object.is_instance(ENUM.get(py)?)? {
            self.value(&object.getattr(intern!(py, "value"))?)
        } else if object.get_type().hasattr(intern!(py, "__dataclass_fields__"))? {
            let fields =
                py.import(intern!(py, "dataclasses"))?.call_method1(intern!(py, "fields"), (object,))?;
            let entry = |field: PyResult<Bound<'py, PyAny>>| {
                let name = field?.getattr(intern!(py, "name"))?;
                Ok((name.clone(), object.getattr(name.cast::<PyString>()?)?))
            };
            self.object(fields.try_iter()?.map(entry).collect::<PyResult<_>>()?)
        } else if let Ok(mapping) = object.cast::<PyMapping>() {
            self.object(mapping.items()?.extract()?)
        } else {
            let problem = format!("a {} has no value in HCL", object.get_type().name()?);
            Err(ConversionError::new(Problem::Type(problem)))
        }
    }

    fn tuple(&mut self, sequence: &Bound<'py, PyAny>) -> Result<Value, ConversionError> {
        let mut items = Vec::new();
        for (index, item) in sequence.try_iter()?.enumerate() {
            items.push(self.value(&item?).map_err(|error| error.within(format!("[{index}]")))?);
        }
        Ok(Value::tuple(items))
    }

    fn object(
        &mut self,
        entries: Vec<(Bound<'py, PyAny>, Bound<'py, PyAny>)>,
    ) -> Result<Value, ConversionError> {
        let mut attributes = Vec::with_capacity(entries.len());
        for (key, item) in entries {
            let Ok(key) = key.cast::<PyString>() else {
                let problem = format!("a key must be a str, not {}", key.get_type().name()?);
                return Err(ConversionError::new(Problem::Type(problem)));
            };
            let key = key.to_str()?;
            attributes.push((
                Str::from(key),
                self.value(&item).map_err(|error| error.within(format!("[{key:?}]")))?,
            ));
        }
        Ok(Value::object(attributes))
    }
}

fn scalar(object: &Bound<'_, PyAny>) -> Result<Option<Value>, ConversionError> {
    Ok(Some(if let Ok(text) = object.cast::<PyString>() {
        text.to_str()
            .map_err(|_| ConversionError::value(Code::Encoding, "the string holds a lone surrogate"))?
            .into()
    } else if let Ok(flag) = object.cast::<PyBool>() {
        flag.is_true().into()
    } else if object.is_instance_of::<PyInt>() {
        object.extract::<i64>().map_or_else(|_| large_integer(object), |whole| Ok(whole.into()))?
    } else if let Ok(number) = object.cast::<PyFloat>() {
        float(number.value())?
    } else if object.is_none() {
        Value::NULL
    } else {
        return Ok(None);
    }))
}

fn float(number: f64) -> Result<Value, ConversionError> {
    Ok(Value::try_from(number).map_err(Fault::from)?)
}

/// Python refuses to write a long integer in decimal, but not in hexadecimal.
fn large_integer(whole: &Bound<'_, PyAny>) -> Result<Value, ConversionError> {
    let digits = whole.py().get_type::<PyInt>().call_method1("__format__", (whole, "x"))?;
    Ok(Number::from_radix(&digits.extract::<String>()?, 16).map_err(Fault::from)?.into())
}
