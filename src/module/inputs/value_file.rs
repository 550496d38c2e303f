//! Files of variable values: `.tfvars`, JSON and YAML.

use std::path::Path;
use std::sync::OnceLock;

use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Source, Span};
use crate::host::{self, Host};
use crate::module::model::{Blueprint, constant, locate};
use crate::syntax::json::{self, Role};
use crate::syntax::{self, Attribute};
use crate::text::Str;
use crate::types::PathStep;
use crate::value::{DecodeError, JsonOrigin, Value};

/// The name of each variable in a file, with its value or the reason why it has none.
type Values = Vec<(Str, Result<Value, Diagnostic>)>;

#[derive(Clone, Copy)]
enum Format {
    Native,
    Json,
    #[cfg(feature = "yaml")]
    Yaml,
}

/// What is kept of a file for showing where its values stand.
pub(crate) struct ValueFile {
    source: Source,
    format: Format,
    limits: Limits,
    /// The names whose values no diagnostic may show.
    secrets: foldhash::HashSet<Str>,
    /// Values are read without their places. The text is parsed for those only when one is needed.
    attributes: OnceLock<foldhash::HashMap<Str, Attribute>>,
}

impl ValueFile {
    pub fn read(
        host: &dyn Host,
        path: &Path,
        blueprint: &Blueprint,
        limits: &Limits,
    ) -> Result<(Self, Values), Vec<Diagnostic>> {
        let source = host::read_source(host, path, limits).map_err(|error| vec![error])?;
        let format = Format::of(&source);
        let values = format.decode(&source, limits).map_err(|errors| {
            if !blueprint.has_secrets() {
                return errors;
            }
            // In a file that cannot be read, nothing tells which text is the secret.
            source.conceal(source.span());
            errors.into_iter().map(Diagnostic::withheld).collect()
        })?;
        // A name that is not declared may be that of another module's secret.
        let is_secret = |name: &&Str| {
            !blueprint.takes(name) || blueprint.variable_slot(name).is_some() && blueprint.may_be_secret(name)
        };
        let secrets = values.iter().map(|(name, _)| name).filter(is_secret).cloned().collect();
        let file = Self { source, format, limits: *limits, secrets, attributes: OnceLock::new() };
        let values = values.into_iter().map(|(name, value)| {
            let value = value.map_err(|error| file.hiding(error, &name));
            (name, value)
        });
        let values = values.collect();
        Ok((file, values))
    }

    /// The attribute that gives `name` its value. From the first call on, the file's secrets are concealed.
    fn attribute(&self, name: &Str) -> Option<&Attribute> {
        let attributes = self.attributes.get_or_init(|| {
            let attributes = self.format.outline(&self.source, &self.limits).into_iter();
            let named = attributes.map(|attribute| (Str::from(&attribute.name.text), attribute));
            named
                .inspect(|(name, attribute)| {
                    if self.secrets.contains(name) {
                        self.source.conceal(attribute.value.span)
                    }
                })
                .collect()
        });
        attributes.get(name)
    }

    fn hiding(&self, error: Diagnostic, name: &Str) -> Diagnostic {
        self.attribute(name);
        if self.secrets.contains(name) { error.withheld() } else { error }
    }

    /// Shows a diagnostic at the part of `name`'s value that `path` leads to, or at the name of a secret.
    pub fn place(&self, diagnostic: Diagnostic, name: &Str, path: &[PathStep]) -> Diagnostic {
        match self.attribute(name) {
            Some(attribute) if self.secrets.contains(name) => {
                diagnostic.at(self.source.at(attribute.name.span))
            }
            Some(attribute) => diagnostic.at(self.source.at(locate(&attribute.value, path))),
            None => self.mention(diagnostic),
        }
    }

    /// Points from a diagnostic to the place where `name` is given.
    pub fn relate(&self, diagnostic: Diagnostic, name: &Str) -> Diagnostic {
        match self.attribute(name) {
            Some(attribute) => {
                diagnostic.with_related(self.source.at(attribute.name.span), "the value is given here")
            }
            None => self.mention(diagnostic),
        }
    }

    fn mention(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.with_note(format!("the value comes from {}", self.source.name()))
    }
}

impl Format {
    /// By the file's ending. Without a known one, as for a pipe, OpenTofu takes `{` for the start of JSON.
    fn of(source: &Source) -> Self {
        match source.name().to_ascii_lowercase().rsplit_once('.').map(|(_, ending)| ending) {
            Some("json") => Format::Json,
            #[cfg(feature = "yaml")]
            Some("yaml" | "yml") => Format::Yaml,
            Some("tfvars") => Format::Native,
            _ if source.text().trim_start().starts_with('{') => Format::Json,
            _ => Format::Native,
        }
    }

    fn decode(self, source: &Source, limits: &Limits) -> Result<Values, Vec<Diagnostic>> {
        let decoded = match self {
            Format::Native => return decode_native(source, limits),
            Format::Json => Value::from_json(source.text(), JsonOrigin::File, limits, limits.memory),
            #[cfg(feature = "yaml")]
            Format::Yaml if is_blank_yaml(source.text()) => return Ok(Vec::new()),
            #[cfg(feature = "yaml")]
            Format::Yaml => crate::builtins::read_yaml(source.text(), limits, limits.memory),
        };
        let at = |fault: Fault, offset: usize| vec![fault.at(source.at(Span::new(offset, offset)))];
        let object = decoded.map_err(|DecodeError { offset, fault }| at(fault, offset))?;
        let need = "a variable file must hold one object, with a property for each variable";
        let entries = object.as_mapping().ok_or_else(|| at(Fault::new(Code::Syntax, need), 0))?;
        let variables = entries.iter().filter(|(name, _)| name.as_str() != "//");
        Ok(variables.map(|(name, value)| (name.clone(), Ok(value.clone()))).collect())
    }

    /// The attributes of a file that has been decoded, for their places.
    fn outline(self, source: &Source, limits: &Limits) -> Vec<Attribute> {
        match self {
            Format::Native => syntax::parse_body(source, limits).0.attributes,
            Format::Json => json::parse(source, limits)
                .map(|document| document.to_body(source, limits, |_, _| Role::Literal).0.attributes)
                .unwrap_or_default(),
            #[cfg(feature = "yaml")]
            Format::Yaml => crate::builtins::outline_yaml(source.text(), limits).unwrap_or_default(),
        }
    }
}

/// Whether there is nothing but comments and the markers of a document.
#[cfg(feature = "yaml")]
fn is_blank_yaml(text: &str) -> bool {
    text.split(['\r', '\n'])
        .all(|line| matches!(line.split('#').next().unwrap_or_default().trim(), "" | "---" | "..."))
}

fn decode_native(source: &Source, limits: &Limits) -> Result<Values, Vec<Diagnostic>> {
    if let Some(values) = super::data_file::stream_values(source, limits) {
        return Ok(values.into_iter().map(|(name, value)| (name, Ok(value))).collect());
    }
    let (body, mut errors) = syntax::parse_body(source, limits);
    errors.extend(body.blocks.iter().map(|block| {
        Fault::new(Code::InvalidBlock, "a variable file cannot hold blocks")
            .help(format_args!("write `{} = {{ … }}`", block.kind.text))
            .at(source.at(block.kind.span))
    }));
    let value = |Attribute { name, value }: &Attribute| {
        (Str::from(&name.text), constant::evaluate(value, source, limits))
    };
    if errors.is_empty() { Ok(body.attributes.iter().map(value).collect()) } else { Err(errors) }
}
