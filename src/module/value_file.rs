//! Files of variable values: `.tfvars`, JSON and YAML.

use std::path::Path;
use std::sync::OnceLock;

use super::blueprint::Blueprint;
use super::variable::locate;
use super::{constant, files};
use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Location, Source, Span};
use crate::function::Host;
use crate::syntax::json::Role;
use crate::syntax::{self, Attribute, Body};
use crate::types::{PathStep, Str};
use crate::value::{DecodeError, JsonOrigin, Value};

pub(super) struct ValueFile {
    source: Source,
    limits: Limits,
    /// An object with one attribute for each variable.
    values: Value,
    /// The variables whose values no diagnostic may show.
    secrets: Vec<Str>,
    /// Where each value stands. JSON is read without places, and parsed for them only when one is needed.
    places: OnceLock<(Body, Source)>,
}

impl ValueFile {
    pub fn read(
        host: &dyn Host,
        path: &Path,
        blueprint: &Blueprint,
        limits: &Limits,
    ) -> Result<Self, Vec<Diagnostic>> {
        let source = files::read(host, path, limits).map_err(|error| vec![error])?;
        let is_secret = |slot| blueprint.variable(slot).is_none_or(|variable| variable.marks.any());
        let secrets: Vec<Str> = blueprint
            .variables()
            .filter(|(_, slot)| is_secret(*slot))
            .map(|(name, _)| name.clone())
            .collect();
        match decode(&source, limits) {
            Ok(values) => Ok(Self { source, limits: *limits, values, secrets, places: OnceLock::new() }),
            Err(errors) if secrets.is_empty() => Err(errors),
            // In a file that cannot be read, nothing tells which text is the secret.
            Err(errors) => {
                let masked = source.masked([source.span()]);
                Err(errors.into_iter().map(|error| error.withheld().showing(&masked)).collect())
            }
        }
    }

    pub fn values(&self) -> impl Iterator<Item = (&Str, &Value)> {
        self.values.as_mapping().into_iter().flat_map(|entries| entries.iter())
    }

    /// The attribute that gives `name` its value, and the source with every secret masked.
    fn attribute(&self, name: &str) -> Option<(&Attribute, &Source)> {
        let (body, shown) = self.places.get_or_init(|| {
            let body = if is_yaml(&self.source) {
                Body::default()
            } else {
                files::parse(&self.source, &self.limits, |_, _| Role::Literal).0
            };
            let secret = body
                .attributes
                .iter()
                .filter(|attribute| self.secrets.iter().any(|name| name.as_str() == attribute.name.text));
            let shown = self.source.masked(secret.map(|attribute| attribute.value.span));
            (body, shown)
        });
        Some((body.attributes.iter().find(|attribute| attribute.name.text == name)?, shown))
    }

    fn location(&self, name: &str, path: &[PathStep]) -> Option<Location> {
        let (attribute, shown) = self.attribute(name)?;
        let is_secret = self.secrets.iter().any(|secret| secret.as_str() == name);
        Some(shown.at(if is_secret { attribute.name.span } else { locate(&attribute.value, path) }))
    }

    fn placed(&self, diagnostic: Diagnostic, location: Option<Location>) -> Diagnostic {
        match location {
            Some(location) => diagnostic.at(location),
            None => diagnostic.with_note(format!("the value comes from {}", self.source.name())),
        }
    }

    /// Shows a diagnostic at the part of `name`'s value that `path` leads to.
    pub fn place(&self, diagnostic: Diagnostic, name: &str, path: &[PathStep]) -> Diagnostic {
        self.placed(diagnostic, self.location(name, path))
    }

    /// Shows a diagnostic at a name that no variable has. Its value may be a secret under a misspelt name.
    pub fn place_at_name(&self, diagnostic: Diagnostic, name: &str) -> Diagnostic {
        let location = self
            .attribute(name)
            .map(|(attribute, shown)| shown.masked([attribute.value.span]).at(attribute.name.span));
        self.placed(diagnostic, location)
    }

    /// Points from a diagnostic to the place where `name` is given.
    pub fn relate(&self, diagnostic: Diagnostic, name: &str) -> Diagnostic {
        match self.attribute(name) {
            Some((attribute, shown)) => {
                diagnostic.with_related(shown.at(attribute.name.span), "the value is given here")
            }
            None => self.placed(diagnostic, None),
        }
    }
}

fn is_yaml(source: &Source) -> bool {
    source.name().ends_with(".yaml") || source.name().ends_with(".yml")
}

fn decode(source: &Source, limits: &Limits) -> Result<Value, Vec<Diagnostic>> {
    let decoded = match source.name() {
        name if name.ends_with(".json") => {
            Value::from_json(source.text(), JsonOrigin::File, limits, limits.memory)
        }
        #[cfg(feature = "yaml")]
        _ if is_yaml(source) => crate::builtins::read_yaml(source.text(), limits, limits.memory),
        _ => return decode_native(source, limits),
    };
    let at = |fault: Fault, offset: usize| vec![fault.at(source.at(Span::new(offset, offset)))];
    match decoded {
        Ok(values) if values.as_mapping().is_some() => Ok(values),
        Ok(_) => Err(at(
            Fault::new(
                Code::Syntax,
                "a variable file must hold one object, with a property for each variable",
            ),
            0,
        )),
        Err(DecodeError { offset, fault }) => Err(at(fault, offset)),
    }
}

fn decode_native(source: &Source, limits: &Limits) -> Result<Value, Vec<Diagnostic>> {
    let (body, mut errors) = syntax::parse_body(source, limits);
    errors.extend(body.blocks.iter().map(|block| {
        Fault::new(Code::InvalidBlock, "a variable file cannot hold blocks")
            .help(format_args!("write `{} = {{ … }}`", block.kind.text))
            .at(source.at(block.kind.span))
    }));
    let mut values = Vec::with_capacity(body.attributes.len());
    for Attribute { name, value } in &body.attributes {
        match constant::evaluate(value, source, limits) {
            Ok(value) => values.push((Str::from(&name.text), value)),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(Value::object(values)) } else { Err(errors) }
}
