//! The values that are given to a root module, and which of them wins.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;

use super::blueprint::{Blueprint, Slot};
use super::value_file::ValueFile;
use super::variable::{Variable, locate};
use super::{Environment, constant, files};
use crate::diagnostic::{Code, Diagnostic, Fault, Limit, Limits, Source, suggest};
use crate::syntax;
use crate::types::Str;
use crate::value::Value;

/// Values for the variables of a module or a plain file.
///
/// The environment is weakest. Then come a module's own `terraform.tfvars` and `*.auto.tfvars`, and
/// then everything else, of which the last one given wins.
#[derive(Clone, Default)]
pub struct Inputs {
    environment: Vec<(String, String)>,
    given: Vec<Given>,
    pub(super) allows_unset: bool,
    pub(super) workspace: Option<String>,
}

#[derive(Clone)]
enum Given {
    Value(String, Value),
    Text(String, String),
    File(PathBuf),
}

/// Shows no value, since only the module knows which of its variables are sensitive.
impl fmt::Debug for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inputs").finish_non_exhaustive()
    }
}

impl Inputs {
    /// No values but those in the module's own variable files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a variable a value.
    pub fn value(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.given.push(Given::Value(name.into(), value.into()));
        self
    }

    /// Gives text as `--var` does: a string, or an expression if the variable's type is `any` or not primitive.
    pub fn text(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.given.push(Given::Text(name.into(), text.into()));
        self
    }

    /// Gives the values in a file, read through the engine's host: JSON or YAML by its ending, or else HCL.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.given.push(Given::File(path.into()));
        self
    }

    /// Takes each `TF_VAR_name`, and `TF_WORKSPACE`, from environment variables.
    pub fn environment(mut self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        for (name, text) in variables {
            match name.strip_prefix("TF_VAR_") {
                Some(name) => self.environment.push((name.to_owned(), text)),
                None if name == "TF_WORKSPACE" && !text.is_empty() => self.workspace = Some(text),
                None => {}
            }
        }
        self
    }

    /// Makes a required variable that has no value an unknown of its type, and not an error.
    pub fn allow_unset(self, allows_unset: bool) -> Self {
        Self { allows_unset, ..self }
    }

    /// Reads every file, and finds the one value that counts for each name.
    pub(super) fn gather(
        &self,
        blueprint: &Blueprint,
        environment: &Environment,
        with_own_files: bool,
    ) -> Gathered {
        let mut gathered = Gathered::default();
        gathered.offers.extend(
            self.environment.iter().map(|(name, text)| {
                (name.as_str().into(), Offer::Text(format!("TF_VAR_{name}"), text.clone()))
            }),
        );
        if with_own_files {
            for name in own_files(&files::entries(&blueprint.host, ".".as_ref()).unwrap_or_default()) {
                gathered.add_file(
                    ValueFile::read(&blueprint.host, name.as_ref(), blueprint, &environment.limits),
                    blueprint,
                );
            }
        }
        for given in &self.given {
            let (name, offer) = match given {
                Given::Value(_, value) if value.depth() > environment.limits.depth => {
                    gathered.diagnostics.push(environment.limits.exceeded(Limit::Depth).nowhere());
                    continue;
                }
                Given::Value(name, value) => (name, Offer::Value(value.clone())),
                Given::Text(name, text) => (name, Offer::Text(format!("--var {name}"), text.clone())),
                Given::File(path) => {
                    gathered.add_file(
                        ValueFile::read(&*environment.host, path, blueprint, &environment.limits),
                        blueprint,
                    );
                    continue;
                }
            };
            gathered.diagnostics.extend(unknown_variable(name, blueprint).map(Fault::nowhere));
            gathered.offers.insert(name.as_str().into(), offer);
        }
        gathered
    }
}

/// The variable files that are read without being asked for, weakest first.
fn own_files(entries: &[String]) -> impl Iterator<Item = &String> {
    let main =
        entries.iter().filter(|name| matches!(name.as_str(), "terraform.tfvars" | "terraform.tfvars.json"));
    main.chain(
        entries.iter().filter(|name| name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json")),
    )
}

fn unknown_variable(name: &str, blueprint: &Blueprint) -> Option<Fault> {
    let takes_any_name = blueprint.names.get(&["var"]).is_some_and(|node| node.slot.is_some());
    (!takes_any_name && blueprint.variable_slot(name).is_none()).then(|| {
        Fault::new(Code::UnknownVariable, "a value is given for a variable that is not declared")
            .detail(format_args!("the module has no variable `{name}`"))
            .maybe_help(suggest(name, blueprint.variables().map(|(name, _)| name)))
    })
}

/// One value that is given for a name.
enum Offer {
    Value(Value),
    /// Text, with a name for where it comes from.
    Text(String, String),
    /// A value of the file at this position.
    FromFile(usize, Value),
}

#[derive(Default)]
pub(super) struct Gathered {
    offers: IndexMap<Str, Offer>,
    files: Vec<ValueFile>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Gathered {
    fn add_file(&mut self, file: Result<ValueFile, Vec<Diagnostic>>, blueprint: &Blueprint) {
        let file = match file {
            Ok(file) => file,
            Err(errors) => return self.diagnostics.extend(errors),
        };
        for (name, value) in file.values() {
            self.diagnostics.extend(
                unknown_variable(name, blueprint)
                    .map(|fault| file.place_at_name(fault.nowhere(), name).into_warning()),
            );
            self.offers.insert(name.clone(), Offer::FromFile(self.files.len(), value.clone()));
        }
        self.files.push(file);
    }

    /// All values as one object, as a plain file or a template sees them. Text is a string.
    pub fn object(&self) -> Value {
        Value::object(self.offers.iter().map(|(name, offer)| match offer {
            Offer::Value(value) | Offer::FromFile(_, value) => (name.clone(), value.clone()),
            Offer::Text(_, text) => (name.clone(), text.as_str().into()),
        }))
    }

    /// The value of each variable that is given one, converted to its type, or why it cannot be.
    pub fn accepted<'a>(
        &'a self,
        blueprint: &'a Blueprint,
        limits: &'a Limits,
    ) -> impl Iterator<Item = (Slot, Result<Value, Diagnostic>)> {
        self.declared(blueprint)
            .map(|(slot, variable, offer)| (slot, limits.with_stack(|| self.accept(variable, offer, limits))))
    }

    fn declared<'a>(
        &'a self,
        blueprint: &'a Blueprint,
    ) -> impl Iterator<Item = (Slot, &'a Variable, &'a Offer)> {
        blueprint
            .variables()
            .filter_map(|(name, slot)| Some((slot, blueprint.variable(slot)?, self.offers.get(name)?)))
    }

    fn accept(&self, variable: &Variable, offer: &Offer, limits: &Limits) -> Result<Value, Diagnostic> {
        let (value, written) = match offer {
            Offer::Value(value) | Offer::FromFile(_, value) => (value.clone(), None),
            Offer::Text(_, text) if variable.takes_text() => (text.as_str().into(), None),
            Offer::Text(origin, text) => {
                let source = Source::new(format!("<{origin}>"), text);
                let hidden = |error: Diagnostic| {
                    if variable.marks.any() {
                        error.withheld().showing(&source.masked([source.span()]))
                    } else {
                        error
                    }
                };
                let expr =
                    syntax::parse_expression(&source, limits).map_err(|error| hidden(error.into_first()))?;
                (constant::evaluate(&expr, &source, limits).map_err(hidden)?, Some((source.clone(), expr)))
            }
        };
        let (error, path) = match variable.accept(&value) {
            Ok(Some(value)) => return Ok(value),
            Ok(None) => (variable.null_refused().nowhere(), Vec::new()),
            Err(mismatch) => {
                (variable.misfit(mismatch.clone(), value.deep_marks().any()), mismatch.path().to_vec())
            }
        };
        Err(match (offer, written) {
            (Offer::FromFile(file, _), _) => self.files[*file].place(error, &variable.name, &path),
            (_, Some((source, expr))) if !variable.marks.any() => error.at(source.at(locate(&expr, &path))),
            (Offer::Text(origin, _), _) => error.with_note(format!("the value comes from {origin}")),
            _ => error,
        })
    }

    /// Adds to an error about a variable where its value comes from.
    pub fn with_origin(&self, error: Diagnostic, name: &str) -> Diagnostic {
        match self.offers.get(name) {
            Some(Offer::FromFile(file, _)) => self.files[*file].relate(error, name),
            Some(Offer::Text(origin, _)) => error.with_note(format!("the value comes from {origin}")),
            _ => error,
        }
    }

    /// A warning for each attribute in a file that its variable's type drops.
    pub fn dropped_attributes(&self, blueprint: &Blueprint) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (_, variable, offer) in self.declared(blueprint).filter(|(_, variable, _)| !variable.marks.any())
        {
            if let Offer::FromFile(file, value) = offer {
                let dropped = variable.dropped_attributes(&value.ty()).into_iter();
                warnings.extend(dropped.map(|(fault, path)| {
                    self.files[*file].place(fault.nowhere(), &variable.name, &path).into_warning()
                }));
            }
        }
        warnings
    }
}
