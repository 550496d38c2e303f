//! Python functions that the language can call.

use hclx::{Arity, Call, Code, Fault, Function, Parameter, Type, Value, View};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::from_python::{DECIMAL, to_value};
use crate::report::exception;
use crate::run::{fault_of, is_interrupted};
use crate::to_python::to_python;

/// `hclx._signature.Signature`
#[derive(FromPyObject)]
pub struct Signature {
    name: String,
    function: Py<PyAny>,
    parameters: Vec<DeclaredParameter>,
    result: String,
    documentation: String,
}

/// `hclx._signature.Parameter`
#[derive(FromPyObject)]
struct DeclaredParameter {
    name: String,
    arity: String,
    #[pyo3(attribute("type"))]
    translation: Translation,
}

/// `hclx._annotations.Translation`
#[derive(FromPyObject)]
struct Translation {
    constraint: String,
    build: Option<Py<PyAny>>,
    is_nullable: bool,
    is_exact: bool,
}

impl Signature {
    pub fn into_function(self, py: Python<'_>, parse_float: Option<&Py<PyAny>>) -> PyResult<Function> {
        let parse = |constraint: &str| constraint.parse::<Type>().map_err(|error| exception(py, error));
        let (mut parameters, mut builders) = (Vec::new(), Vec::new());
        for DeclaredParameter { name, arity, translation } in self.parameters {
            let arity = match arity.as_str() {
                "optional" => Arity::Optional,
                "variadic" => Arity::Variadic,
                _ => Arity::Required,
            };
            let parameter = Parameter::new(name, parse(&translation.constraint)?)
                .with_arity(arity)
                .untyped()
                .wholly_known();
            parameters.push(if translation.is_nullable { parameter.nullable() } else { parameter });
            let parse_float = if translation.is_exact {
                Some(DECIMAL.get(py)?.clone().into_any().unbind())
            } else {
                parse_float.map(|parse| parse.clone_ref(py))
            };
            builders.push(ArgumentBuilder { parse_float, build: translation.build });
        }
        let body = Body { function: self.function, builders, result: parse(&self.result)? };
        let function =
            Function::new(&self.name, parameters, body.result.clone(), move |call| body.call(call));
        Ok(function.documented(self.documentation))
    }
}

/// Makes the argument for one parameter.
struct ArgumentBuilder {
    parse_float: Option<Py<PyAny>>,
    build: Option<Py<PyAny>>,
}

struct Body {
    function: Py<PyAny>,
    /// The last one serves for any further arguments.
    builders: Vec<ArgumentBuilder>,
    result: Type,
}

impl Body {
    fn call(&self, call: &Call<'_>) -> Result<Value, Fault> {
        // An evaluation goes on after some faults, to find others.
        if is_interrupted() {
            return Err(Fault::new(Code::Cancelled, "the evaluation was interrupted"));
        }
        let result =
            Python::attach(|py| self.invoke(py, call.arguments()).map_err(|error| fault_of(py, error)))?;
        // A result that does not fit stays as it is, and the library then refuses it.
        let converted = keeps_primitives(&result, &self.result).then(|| result.to_type(&self.result).ok());
        Ok(converted.flatten().unwrap_or(result))
    }

    fn invoke(&self, py: Python<'_>, arguments: &[Value]) -> PyResult<Value> {
        let builders = self.builders.iter().chain(self.builders.last().into_iter().cycle());
        let build = |(argument, builder): (&Value, &ArgumentBuilder)| {
            let plain = to_python(py, argument, builder.parse_float.as_ref())?;
            match &builder.build {
                Some(build) if !argument.is_null() => build.bind(py).call1((plain,)),
                _ => Ok(plain),
            }
        };
        let arguments = arguments.iter().zip(builders).map(build).collect::<PyResult<Vec<_>>>()?;
        to_value(&self.function.bind(py).call1(PyTuple::new(py, arguments)?)?, "the result")
    }
}

/// Whether converting `value` to `ty` leaves each string, number and bool what it is.
fn keeps_primitives(value: &Value, ty: &Type) -> bool {
    match (value.view(), ty) {
        (_, Type::Dynamic) | (View::Null | View::Unknown, _) => true,
        (View::Hidden, _) => keeps_primitives(&value.revealed(), ty),
        (View::Object(entries), Type::Object(object)) => {
            entries.iter().all(|(name, item)| object.get(name).is_some_and(|ty| keeps_primitives(item, ty)))
        }
        _ => match value.as_sequence().or(value.as_mapping().map(|entries| entries.values())) {
            Some(items) => items.iter().zip(ty.parts().cycle()).all(|(item, ty)| keeps_primitives(item, ty)),
            None => value.ty() == *ty,
        },
    }
}
