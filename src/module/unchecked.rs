//! What a run could not look into: providers with no schema, modules that are not fetched, and risks
//! past the bounds of their search.

use std::fmt;
use std::path::Path;

use super::Module;
use super::model::{Blueprint, Kind};
use crate::diagnostic::{Code, Diagnostic, Help};
use crate::host::Host;
use crate::providers::NoSchema;
use crate::schema::MissingSchema;

/// Something that could not be checked. It is no mistake in the module, and so no [`Diagnostic`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unchecked {
    /// What sort of thing it is.
    pub kind: UncheckedKind,
    /// A provider's address, such as `hashicorp/aws`, a module's source, or a root module's folder.
    pub name: String,
    /// Why it was not checked, as a lower-case phrase.
    pub reason: String,
    /// How to mend that.
    pub advice: Help,
}

/// What an [`Unchecked`] lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum UncheckedKind {
    /// A provider's schema. Its resources have no types, and its functions give unknowns.
    Provider,
    /// A child module. Its inputs are not checked, and its outputs are unknown.
    Module,
    /// Some of a root module's nulls and missing instances. The search for them ran out of steps.
    Risks,
}

impl UncheckedKind {
    /// Its name in reports: `provider`, `module` or `risks`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Provider => "provider",
            Self::Module => "module",
            Self::Risks => "risks",
        }
    }
}

impl Unchecked {
    /// Sorts several lists into one, without repeats.
    pub fn merged(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut all = Vec::from_iter(all);
        all.sort_by(|a, b| (a.kind, &a.name, &a.reason).cmp(&(b.kind, &b.name, &b.reason)));
        all.dedup();
        all
    }
}

impl From<&MissingSchema> for Unchecked {
    fn from(missing: &MissingSchema) -> Self {
        let (name, reason) = (missing.provider.clone(), missing.reason.clone());
        Self { kind: UncheckedKind::Provider, name, reason, advice: Help::new(&missing.advice) }
    }
}

/// As in "provider hashicorp/aws: its plugin is not installed".
impl fmt::Display for Unchecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.kind == UncheckedKind::Risks { "all risks of" } else { self.kind.name() };
        write!(f, "{kind} {}: {}", self.name, self.reason)
    }
}

impl Module {
    /// What [`Module::check`] cannot look into, here and in the local children. It is sorted.
    pub fn unchecked(&self) -> Vec<Unchecked> {
        let own = self.blueprint.family().into_iter().filter(|member| !member.is_downloaded);
        let missing = own.flat_map(|member| {
            let context = self.environment.checking(&member.host);
            let findings =
                (0..member.definitions.len()).flat_map(|slot| &member.checked(slot, &context).findings);
            let mut unchecked = member.unchecked();
            unchecked.extend(findings.filter_map(|finding| member.missing_plugin(finding)));
            unchecked
        });
        let risks = (!self.blueprint.risks(&self.environment).is_complete).then(|| Unchecked {
            kind: UncheckedKind::Risks,
            name: self.blueprint.host.display(Path::new(".")),
            reason: "the search for nulls and missing instances ran out of steps".into(),
            advice: "split it, or check the modules that it calls on their own".into(),
        });
        Unchecked::merged(missing.chain(risks))
    }
}

impl Blueprint {
    /// The provider whose function a `missing-provider` warning is about.
    fn missing_plugin(&self, warning: &Diagnostic) -> Option<Unchecked> {
        let at = warning.location().filter(|_| warning.code() == Code::MissingProvider)?;
        let name = at.source.slice(at.span).split("::").nth(1)?.trim();
        Some(self.providers.schemas(name).err().as_ref().map(Unchecked::from).unwrap_or_else(|| Unchecked {
            kind: UncheckedKind::Provider,
            name: name.to_owned(),
            reason: warning.detail().to_owned(),
            advice: warning.help().first().cloned().unwrap_or_else(|| Help::new("install its plugin")),
        }))
    }

    /// What this module's own resources and calls lack.
    pub(super) fn unchecked(&self) -> Vec<Unchecked> {
        let lacks = |slot: usize| match (&self.definitions[slot].kind, self.find_schema(slot)) {
            (_, Some(Err(NoSchema::Missing(missing)))) => Some(missing.into()),
            (Kind::MissingCall(call), _) => {
                let (name, reason, advice) = match &call.source {
                    Some(source) => {
                        (source.to_string(), "it is not fetched", "run `tofu init` or `tofu get`")
                    }
                    None => {
                        let name = self.definitions[slot].name.to_string();
                        (
                            name,
                            "its source depends on a value that is not given",
                            "give that variable a value",
                        )
                    }
                };
                Some(Unchecked {
                    kind: UncheckedKind::Module,
                    name,
                    reason: reason.into(),
                    advice: advice.into(),
                })
            }
            _ => None,
        };
        Unchecked::merged((0..self.definitions.len()).filter_map(lacks))
    }
}
