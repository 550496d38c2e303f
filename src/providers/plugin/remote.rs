//! A plugin as a [`Provider`]: its declarations become functions whose bodies call it.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::client::{Client, NONSENSE};
use super::{decode, encode, lock, messages};
use crate::diagnostic::{Fault, shorten};
use crate::function::{Arity, Call, Function, Parameter, Provider};
use crate::types::Type;
use crate::value::Value;

/// A failed start is not tried again for this long, so the calls of one file wait for it only once.
const RETRY_AFTER: Duration = Duration::from_secs(1);

const LONGEST_ERROR: usize = 2000;

type Listing = Result<Vec<Arc<Function>>, Fault>;

pub(in crate::providers) struct Plugin {
    client: Arc<Client>,
    listing: Mutex<Option<(Instant, Listing)>>,
}

impl Plugin {
    pub(super) fn new(client: Client) -> Self {
        Self { client: Arc::new(client), listing: Mutex::default() }
    }

    /// What tells it from every other plugin.
    pub fn identity(&self) -> String {
        self.client.launch.program.display().to_string()
    }

    pub fn stop(&self) {
        self.client.stop();
    }

    fn list(&self) -> Listing {
        let messages::Functions { functions, diagnostics } = self.client.functions()?;
        if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.severity == 1) {
            let fault = self.client.fault("the provider's plugin cannot list its functions", &error.summary);
            return Err(fault.note(shorten(&error.detail, LONGEST_ERROR)));
        }
        let declare = |(name, declaration): (String, _)| {
            self.declare(&name, declaration).map(Arc::new).ok_or_else(|| {
                self.client
                    .fault(NONSENSE, format_args!("it declares `{name}` with a type that is not valid"))
            })
        };
        functions.into_iter().map(declare).collect()
    }

    fn declare(&self, name: &str, declaration: messages::Function) -> Option<Function> {
        let required = declaration.parameters.iter().map(|declared| parameter(declared, Arity::Required));
        let variadic = declaration.variadic.iter().map(|declared| parameter(declared, Arity::Variadic));
        let parameters: Vec<Parameter> = required.chain(variadic).collect::<Option<_>>()?;
        let remote = Remote {
            client: self.client.clone(),
            name: name.to_owned(),
            parameter_types: parameters.iter().map(|parameter| parameter.ty().clone()).collect(),
            result: Type::from_json(&declaration.result.as_ref()?.type_json)?,
        };
        let function = Function::new(name, parameters, remote.result.clone(), move |call| remote.call(call));
        Some(function.documented(documentation(&declaration)))
    }
}

impl Provider for Plugin {
    fn functions(&self) -> Listing {
        let mut listing = lock(&self.listing);
        listing.take_if(|(made, listing)| listing.is_err() && made.elapsed() > RETRY_AFTER);
        let listed = || {
            let listing = self.list();
            (Instant::now(), listing)
        };
        listing.get_or_insert_with(listed).1.clone()
    }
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
                Err(self.client.fault(NONSENSE, "it holds neither a result nor an error"))
            }
            messages::Answer { result: Some(result), .. } => {
                decode::result(&result, &self.result, call.context).map_err(|fault| {
                    if fault.is_fatal() { fault } else { self.client.fault(NONSENSE, fault) }
                })
            }
        }
    }
}

/// A function's own objection to a call, which `try` may catch.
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
