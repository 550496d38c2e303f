//! The values that are given to a root module.

use std::fmt;
use std::path::PathBuf;

use crate::diagnostic::Source;
use crate::value::Value;

/// Values for the variables of a module or a plain file.
///
/// The environment is weakest. Then come a module's own `terraform.tfvars` and `*.auto.tfvars`, and
/// then everything else, of which the last one given wins.
#[derive(Clone, Default)]
pub struct Inputs {
    pub(crate) environment: Vec<(String, String)>,
    pub(crate) given: Vec<Given>,
    pub(crate) allows_unset: bool,
    pub(crate) workspace: Option<String>,
}

#[derive(Clone)]
pub(crate) enum Given {
    Value(String, Value),
    Text { name: String, text: String, origin: String },
    File(PathBuf),
    Source(Source),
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

    /// Gives text that is a string, or an expression if the variable's type is `any` or not primitive.
    pub fn text(self, name: impl Into<String>, text: impl Into<String>) -> Self {
        let name = name.into();
        self.text_from(format!("the text for {name}"), name, text)
    }

    /// Gives [text](Inputs::text), and names where it comes from for diagnostics.
    pub fn text_from(
        mut self,
        origin: impl Into<String>,
        name: impl Into<String>,
        text: impl Into<String>,
    ) -> Self {
        self.given.push(Given::Text { name: name.into(), text: text.into(), origin: origin.into() });
        self
    }

    /// Gives the values in a file, read through the engine's host: JSON or YAML by its ending, or else HCL.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.given.push(Given::File(path.into()));
        self
    }

    /// Gives the values in a text that has been read already, as [`Inputs::file`] does by its name.
    pub fn source(mut self, source: Source) -> Self {
        self.given.push(Given::Source(source));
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
}
