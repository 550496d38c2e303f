//! Values as Python objects.

use hclx::{Code, Fault, Number, Type, Value, View};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PySet};

use crate::from_python::{DECIMAL, DEEPEST, SENSITIVE, UNKNOWN};
use crate::report::{Object, exception};

/// Python needs quadratic time to read the digits of an integer, and `1e999999` is a short text.
const MOST_DIGITS: usize = 100_000;

/// The object for a value. `parse_float` makes a number that is not whole from its digits.
pub fn to_python<'py>(py: Python<'py>, value: &Value, parse_float: Option<&Py<PyAny>>) -> Object<'py> {
    Writer { py, parse_float }.value(value, 0)
}

struct Writer<'a, 'py> {
    py: Python<'py>,
    parse_float: Option<&'a Py<PyAny>>,
}

impl<'py> Writer<'_, 'py> {
    fn value(&self, value: &Value, depth: usize) -> Object<'py> {
        let py = self.py;
        if depth > DEEPEST {
            return Err(exception(py, Fault::new(Code::Limit, "the value nests too deeply")));
        }
        match value.view() {
            View::Null => Ok(py.None().into_bound(py)),
            View::Bool(flag) => flag.into_bound_py_any(py),
            View::Number(number) => self.number(number),
            View::String(text) => text.as_str().into_bound_py_any(py),
            View::Hidden => SENSITIVE.get(py)?.call1((self.value(&value.revealed(), depth)?,)),
            // A Python set can hold no dict or list, and would merge unknowns.
            View::Set(items)
                if value.is_wholly_known() && value.ty().collection_element().is_some_and(is_hashable) =>
            {
                PySet::new(py, self.items(items, depth)?).map(Bound::into_any)
            }
            View::List(items) | View::Set(items) | View::Tuple(items) => {
                PyList::new(py, self.items(items, depth)?).map(Bound::into_any)
            }
            View::Map(entries) | View::Object(entries) => {
                let dict = PyDict::new(py);
                for (key, item) in entries.iter() {
                    dict.set_item(key.as_str(), self.value(item, depth + 1)?)?;
                }
                Ok(dict.into_any())
            }
            _ => UNKNOWN.get(py)?.call1((value.ty().to_string(),)),
        }
    }

    fn items(&self, items: &[Value], depth: usize) -> PyResult<Vec<Bound<'py, PyAny>>> {
        items.iter().map(|item| self.value(item, depth + 1)).collect()
    }

    fn number(&self, number: &Number) -> Object<'py> {
        let py = self.py;
        if let Some(whole) = number.to_i64() {
            return whole.into_bound_py_any(py);
        }
        match self.parse_float {
            _ if number.is_integer() => {
                py.get_type::<PyInt>().call1((DECIMAL.get(py)?.call1((self.digits(number)?,))?,))
            }
            Some(parse) => parse.bind(py).call1((self.digits(number)?,)),
            None => number.to_f64().into_bound_py_any(py),
        }
    }

    fn digits(&self, number: &Number) -> PyResult<String> {
        let mut limits = hclx::Limits::default();
        limits.output = MOST_DIGITS;
        limits.print(|out| write!(out, "{number}")).map_err(|_| {
            let fault = Fault::new(Code::Limit, "the number has too many digits for Python");
            exception(self.py, fault.detail(format_args!("the limit is {MOST_DIGITS}")))
        })
    }
}

fn is_hashable(element: &Type) -> bool {
    element.is_primitive() || *element == Type::Dynamic
}
