//! A plugin as a [`Provider`]: its declarations become functions whose bodies call it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::cache::{Release, Unavailable};
use super::client::{Client, LONGEST_ERROR, MALFORMED_ANSWER};
use super::{decode, encode, lock, messages};
use crate::diagnostic::{Fault, shorten};
use crate::function::{Arity, Call, Function, Parameter, Provider};
use crate::providers::Namespace;
use crate::types::Type;
use crate::value::Value;

/// A failed start is not tried again for this long, so the calls of one file wait for it only once.
const RETRY_AFTER: Duration = Duration::from_secs(1);

type Listing = Result<Vec<Arc<Function>>, Fault>;

/// The functions of one plugin. They are `listed` by `GetFunctions`, which is quick, or else found in the
/// plugin's schema, which is slow to get and so is `cached`.
pub(in crate::providers) struct Plugin {
    client: Arc<Client>,
    release: Release,
    /// Whether the cache alone declares the functions, so that only a call starts the plugin.
    prefers_cache: bool,
    listed: Mutex<Option<(Instant, Listing)>>,
    cached: OnceLock<Listing>,
}

impl Plugin {
    pub(super) fn new(client: Client, release: Release, prefers_cache: bool) -> Self {
        Self {
            client: Arc::new(client),
            release,
            prefers_cache,
            listed: Mutex::default(),
            cached: OnceLock::new(),
        }
    }

    /// The plugin's key in the cache of calls.
    pub fn identity(&self) -> String {
        self.client.launch.program.display().to_string()
    }

    pub fn stop(&self) {
        self.client.stop();
    }

    fn listed(&self) -> Listing {
        if self.prefers_cache {
            return Ok(Vec::new());
        }
        let mut listed = lock(&self.listed);
        listed.take_if(|(made, listing)| listing.is_err() && made.elapsed() > RETRY_AFTER);
        let list = || {
            let listing = self.client.functions().and_then(|declared| self.declare_all(&declared));
            (Instant::now(), listing)
        };
        listed.get_or_insert_with(list).1.clone()
    }

    fn cached(&self) -> Listing {
        let list = || match self.release.functions() {
            Ok(declared) => self.declare_all(&declared),
            Err(Unavailable::Failed(fault)) => Err(fault),
            Err(Unavailable::Pending | Unavailable::Damaged) => Ok(Vec::new()),
        };
        self.cached.get_or_init(list).clone()
    }

    fn declare_all(&self, declared: &BTreeMap<String, messages::Function>) -> Listing {
        let declare = |(name, declaration): (&String, _)| {
            let (parameters, result) = signature(declaration).ok_or_else(|| {
                self.client.fault(
                    MALFORMED_ANSWER,
                    format_args!("it declares `{name}` with a type that is not valid"),
                )
            })?;
            let remote = Remote {
                client: self.client.clone(),
                name: name.clone(),
                parameter_types: parameters.iter().map(|parameter| parameter.ty().clone()).collect(),
                result: result.clone(),
            };
            let function = Function::new(name, parameters, result, move |call| remote.call(call));
            Ok(Arc::new(function.documented(documentation(declaration))))
        };
        declared.iter().map(declare).collect()
    }
}

impl Provider for Plugin {
    fn functions(&self) -> Listing {
        let listed = self.listed()?;
        let all =
            self.cached()?.into_iter().chain(listed).map(|function| (function.name().to_owned(), function));
        Ok(BTreeMap::from_iter(all).into_values().collect())
    }

    fn function(&self, name: &str) -> Result<Option<Arc<Function>>, Fault> {
        let find =
            |functions: Vec<Arc<Function>>| functions.into_iter().find(|function| function.name() == name);
        find(self.listed()?).map_or_else(|| self.cached().map(find), |found| Ok(Some(found)))
    }
}

/// Functions that have the declared types, but give unknowns. A call of one reports `warning`.
pub(super) fn signatures(
    declared: &BTreeMap<String, messages::Function>,
    warning: Option<Fault>,
) -> Namespace {
    let declare = |(name, declaration): (&String, _)| {
        let (parameters, result) = signature(declaration)?;
        let unknown = Value::unknown(&result.required());
        let mut function = Function::new(name, parameters, result, move |_| Ok(unknown.clone()));
        function.warning.clone_from(&warning);
        Some(function.documented(documentation(declaration)))
    };
    declared.iter().filter_map(declare).collect()
}

/// The parameters and the result's type, unless a type is malformed.
fn signature(declaration: &messages::Function) -> Option<(Vec<Parameter>, Type)> {
    let required = declaration.parameters.iter().map(|declared| parameter(declared, Arity::Required));
    let variadic = declaration.variadic.iter().map(|declared| parameter(declared, Arity::Variadic));
    let parameters = required.chain(variadic).collect::<Option<_>>()?;
    Some((parameters, Type::from_json(&declaration.result.as_ref()?.type_json)?))
}

fn parameter(declared: &messages::Parameter, arity: Arity) -> Option<Parameter> {
    let ty = Type::from_json(&declared.type_json)?;
    let parameter = Parameter::new(declared.name.clone(), ty).with_arity(arity).untyped();
    let parameter = if declared.allows_null { parameter.nullable() } else { parameter };
    Some(if declared.allows_unknown { parameter.unknown() } else { parameter.wholly_known() })
}

fn documentation(declaration: &messages::Function) -> String {
    let messages::Function { summary, description, deprecation, parameters, variadic, .. } = declaration;
    let described = parameters.iter().chain(variadic).filter(|parameter| !parameter.description.is_empty());
    let parameters: Vec<_> =
        described.map(|parameter| format!("- `{}`: {}", parameter.name, parameter.description)).collect();
    let deprecation =
        if deprecation.is_empty() { String::new() } else { format!("Deprecated: {deprecation}") };
    let mut paragraphs = vec![summary.clone(), description.clone(), parameters.join("\n"), deprecation];
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.dedup();
    paragraphs.join("\n\n")
}

/// The body of one of a plugin's functions.
struct Remote {
    client: Arc<Client>,
    name: String,
    /// The last one serves for any further arguments.
    parameter_types: Vec<Type>,
    result: Type,
}

impl Remote {
    fn call(&self, call: &Call<'_>) -> Result<Value, Fault> {
        /// A round trip takes about as long as this many steps.
        const STEPS: usize = 2000;
        call.context.spend(STEPS)?;
        let types = self.parameter_types.iter().chain(self.parameter_types.last().into_iter().cycle());
        let arguments =
            call.arguments().iter().zip(types).map(|(argument, ty)| encode::argument(argument, ty));
        let request = messages::Call { name: self.name.clone(), arguments: arguments.collect() };
        match self.client.call(&request, call)? {
            messages::Answer { error: Some(error), .. } => Err(refusal(&error, call.arguments().len())),
            messages::Answer { result: None, .. } => {
                Err(self.client.fault(MALFORMED_ANSWER, "it holds neither a result nor an error"))
            }
            messages::Answer { result: Some(result), .. } => {
                decode::result(&result, &self.result, call.context).map_err(|fault| {
                    if fault.is_fatal() { fault } else { self.client.fault(MALFORMED_ANSWER, fault) }
                })
            }
        }
    }
}

/// An error that the function itself returns, which `try` may catch.
fn refusal(error: &messages::FunctionError, count: usize) -> Fault {
    let blamed = error.argument.and_then(|index| usize::try_from(index).ok()).filter(|index| *index < count);
    let fault = match blamed {
        Some(index) => Fault::argument(index, "the provider's function refuses the argument"),
        None => Fault::call("the provider's function failed"),
    };
    let text = shorten(error.text.trim(), LONGEST_ERROR);
    match text.split_once('\n') {
        Some((first, rest)) => fault.detail(first).note(rest.trim()),
        None => fault.detail(text),
    }
}
