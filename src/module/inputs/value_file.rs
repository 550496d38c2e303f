//! Files of variable values: `.tfvars`, JSON and YAML.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::streaming::stream_values;
use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Redaction, Source, Span};
use crate::module::model::{Blueprint, constant, locate};
use crate::module::secrets::{SecretVariables, hide_words, in_sensitive_calls};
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
    secrets: HashSet<Str>,
    /// The names that may be a piece of a secret, as `pw:hunter2` and `2` are in the YAML `{pw:hunter2}` and
    /// `{pw: hunter,2}`.
    secret_names: HashSet<Str>,
    /// Values are read without their places. The text is parsed for those only when one is needed.
    outline: OnceLock<Outline>,
}

struct Outline {
    attributes: HashMap<Str, Attribute>,
    redaction: Arc<Redaction>,
}

impl ValueFile {
    pub fn read(
        source: Source,
        module: &Blueprint,
        variables: &SecretVariables,
        limits: &Limits,
    ) -> Result<(Self, Values), Vec<Diagnostic>> {
        let format = Format::of(&source);
        let values = format.decode(&source, limits).map_err(|errors| {
            // A module that declares no secret has none to hide. With no module, any value may be one.
            if variables.is_empty() && (module.variables().next().is_some() || module.takes_any_name()) {
                return errors;
            }
            // In a file that does not parse, nothing tells which text is the secret.
            let (text, mut spans) = (source.text(), Vec::new());
            hide_words(text, 0..text.len(), |word| module.variable_slot(word).is_some(), &mut spans);
            let redaction = Redaction::new(&source, spans);
            errors.into_iter().map(|error| error.redacted_by(&redaction)).collect()
        })?;
        let (mut secrets, mut secret_names) = (HashSet::default(), HashSet::default());
        // A YAML alias gives one text to several variables.
        let shares_secrets =
            format.has_aliases(&source) && values.iter().any(|(name, _)| variables.contains(name));
        let is_null = |value: &Result<Value, _>| value.as_ref().is_ok_and(Value::is_null);
        // A secret with no value may have lost it to the next name.
        let lost_secret = values.iter().any(|(name, value)| is_null(value) && variables.contains(name));
        for (name, value) in &values {
            // A name that is not declared may be that of another module's secret.
            let is_undeclared = !module.takes(name);
            if is_undeclared || shares_secrets || variables.contains(name) {
                secrets.insert(name.clone());
            }
            let lacks_value = lost_secret || (!variables.is_empty() && is_null(value));
            if is_undeclared && (lacks_value || !syntax::is_identifier(name)) {
                secret_names.insert(name.clone());
            }
        }
        let file = Self { source, format, limits: *limits, secrets, secret_names, outline: OnceLock::new() };
        let redacted = |(name, value): (Str, Result<_, _>)| (name, value.map_err(|error| file.redact(error)));
        let values = values.into_iter().map(redacted).collect();
        Ok((file, values))
    }

    /// Whether no diagnostic may show the value of `name`.
    pub fn hides(&self, name: &Str) -> bool {
        self.secrets.contains(name)
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            let (mut attributes, mut spans) = (HashMap::default(), Vec::new());
            for attribute in self.format.outline(&self.source, &self.limits) {
                let name = Str::from(&attribute.name.text);
                spans.extend(self.secrets.contains(&name).then_some(attribute.value.span));
                spans.extend(self.secret_names.contains(&name).then_some(attribute.name.span));
                in_sensitive_calls(&attribute.value, &mut spans);
                attributes.insert(name, attribute);
            }
            Outline { attributes, redaction: Redaction::new(&self.source, spans) }
        })
    }

    fn redact(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.redacted_by(&self.outline().redaction)
    }

    /// Shows a diagnostic at the part of `name`'s value that `path` leads to, or at the name of a secret.
    pub fn place(&self, diagnostic: Diagnostic, name: &Str, path: &[PathStep]) -> Diagnostic {
        let Some(attribute) = self.outline().attributes.get(name) else { return self.mention(diagnostic) };
        let span = if self.hides(name) { attribute.name.span } else { locate(&attribute.value, path) };
        self.redact(diagnostic.at(self.source.at(span)))
    }

    /// Points from a diagnostic to the place where `name` is given.
    pub fn relate(&self, diagnostic: Diagnostic, name: &Str) -> Diagnostic {
        let Some(attribute) = self.outline().attributes.get(name) else { return self.mention(diagnostic) };
        self.redact(diagnostic.with_related(self.source.at(attribute.name.span), "the value is given here"))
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

    /// Whether the text may have an anchor and an alias for it.
    fn has_aliases(self, source: &Source) -> bool {
        let names_after = |sign| {
            let ends_name = |c: char| c.is_whitespace() || ",[]{}".contains(c);
            source.text().split(sign).skip(1).filter_map(move |rest| rest.split(ends_name).next())
        };
        !matches!(self, Format::Native | Format::Json) && {
            let aliases: HashSet<_> = names_after('*').filter(|name| !name.is_empty()).collect();
            names_after('&').any(|anchor| aliases.contains(anchor))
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
    if let Some(values) = stream_values(source, limits) {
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
