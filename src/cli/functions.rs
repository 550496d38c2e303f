//! `hclx functions`: what the functions' declarations say, for people and for tools.

use std::sync::Arc;

use hclx::{Arity, Fault, Function, Module, Parameter};
use serde_json::{Value as Json, json};

use super::arguments::Functions;
use super::{Options, Outcome, write_out};

/// A function, with the name by which it is called.
type Named = (String, Arc<Function>);

pub(super) fn run(query: &Functions, options: &Options) -> Outcome {
    let module = options.load(&options.path)?;
    let listed = match (&query.name, query.name.as_deref().and_then(|name| in_namespace(&module, name))) {
        (_, Some(functions)) => functions?,
        (Some(name), _) => {
            let function = module.function(name)?;
            let text = if query.json {
                format!("{:#}", as_json(name, &function))
            } else {
                describe(name, &function)
            };
            return write_out(text + "\n");
        }
        (None, _) => all(&module, options)?,
    };
    write_out(if query.json {
        format!("{:#}\n", Json::from_iter(listed.iter().map(|(name, function)| as_json(name, function))))
    } else {
        list(&listed)
    })
}

/// What is known about a function, or about all those in a namespace such as `provider::lua`.
pub fn document(module: &Module, name: &str) -> Result<String, Fault> {
    Ok(match in_namespace(module, name) {
        Some(functions) => list(&functions?).trim_end().to_owned(),
        None => describe(name, &*module.function(name)?),
    })
}

/// The functions of a provider or a symbol library, if `name` names one.
fn in_namespace(module: &Module, name: &str) -> Option<Result<Vec<Named>, Fault>> {
    let name = name.trim_end_matches(':');
    if let Some(provider) = name.strip_prefix("provider::").filter(|provider| !provider.contains("::")) {
        return Some(of_provider(module, provider));
    }
    let (prefix, mut functions) = (format!("{name}::"), module.library_functions());
    functions.retain(|(qualified, _)| qualified.starts_with(&prefix));
    (!functions.is_empty()).then_some(Ok(functions))
}

fn list(functions: &[Named]) -> String {
    functions.iter().map(|(name, function)| entry(name, function)).collect()
}

/// The built-in functions, those of libraries, and those of providers. A provider that cannot be asked gets a warning.
fn all(module: &Module, options: &Options) -> Result<Vec<Named>, Fault> {
    let built_in =
        module.function_names().into_iter().map(|name| Ok((name.to_owned(), module.function(name)?)));
    let mut listed = built_in.collect::<Result<Vec<_>, Fault>>()?;
    listed.extend(module.library_functions());
    for provider in module.provider_names() {
        match of_provider(module, &provider) {
            Ok(functions) => listed.extend(functions),
            Err(fault) => options.report(&[fault.nowhere().into_warning()]),
        }
    }
    Ok(listed)
}

fn of_provider(module: &Module, provider: &str) -> Result<Vec<Named>, Fault> {
    let mut functions = module.provider_functions(provider)?;
    functions.sort_by(|a, b| a.name().cmp(b.name()));
    Ok(functions.into_iter().map(|one| (format!("provider::{provider}::{}", one.name()), one)).collect())
}

/// The signature, documentation and example of the function that is called as `name`.
fn describe(name: &str, function: &Function) -> String {
    let example = function.example().map(|(call, result)| format!("Example:\n  > {call}\n  {result}"));
    let parts = [signature(name, function), function.documentation().to_owned(), example.unwrap_or_default()];
    printable(&Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n"))
}

/// The signature, and under it the documentation's first sentence.
fn entry(name: &str, function: &Function) -> String {
    let paragraph = function.documentation().split("\n\n").next().unwrap_or_default().replace('\n', " ");
    let sentence = paragraph.split_inclusive(". ").next().unwrap_or_default();
    printable(format!("{}\n    {sentence}", signature(name, function)).trim_end()) + "\n"
}

fn signature(name: &str, function: &Function) -> String {
    format!("{}{function}", name.strip_suffix(function.name()).unwrap_or_default())
}

/// A plugin writes its own documentation, which must not act on the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

fn as_json(name: &str, function: &Function) -> Json {
    json!({
        "name": name,
        "signature": signature(name, function),
        "description": function.documentation(),
        "parameters": Json::from_iter(function.parameters().iter().map(parameter_json)),
        "return_type": function.result_type().to_string(),
        "example": function.example().map(|(call, result)| json!({ "call": call, "result": result })),
    })
}

fn parameter_json(parameter: &Parameter) -> Json {
    json!({
        "name": parameter.name(),
        "type": parameter.ty().to_string(),
        "nullable": parameter.is_nullable(),
        "optional": parameter.arity() == Arity::Optional,
        "variadic": parameter.arity() == Arity::Variadic,
    })
}
