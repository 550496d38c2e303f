//! Where a provider comes from: `HOST/NAMESPACE/TYPE`.

use std::fmt;

use super::Requirement;
use crate::diagnostic::{Code, Fault};

/// The two public registries serve the same providers, so either name stands for both.
pub(super) const PUBLIC_HOSTS: [&str; 2] = ["registry.opentofu.org", "registry.terraform.io"];

pub(super) const DEFAULT_NAMESPACE: &str = "hashicorp";

/// A provider's source address, in lower case. Each part is safe to use as a folder's name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Address {
    /// `None` for the public registries.
    pub host: Option<String>,
    pub namespace: String,
    pub kind: String,
}

impl Address {
    /// Reads `TYPE`, `NAMESPACE/TYPE` or `HOST/NAMESPACE/TYPE`.
    pub fn parse(source: &str) -> Option<Self> {
        let source = source.to_lowercase();
        let (host, namespace, kind) = match source.split('/').collect::<Vec<_>>()[..] {
            ["terraform"] => ("terraform.io", "builtin", "terraform"),
            [kind] => (PUBLIC_HOSTS[0], DEFAULT_NAMESPACE, kind),
            [namespace, kind] => (PUBLIC_HOSTS[0], namespace, kind),
            [host, namespace, kind] => (host, namespace, kind),
            _ => return None,
        };
        (is_name(host, "-.:") && is_name(namespace, "-_") && is_name(kind, "-_")).then(|| Self {
            host: (!PUBLIC_HOSTS.contains(&host)).then(|| host.to_owned()),
            namespace: namespace.to_owned(),
            kind: kind.to_owned(),
        })
    }

    /// The address that a requirement gives, or else implies by its name.
    pub fn of(requirement: &Requirement) -> Result<Self, Fault> {
        let source = requirement.source.as_ref().unwrap_or(&requirement.name);
        Self::parse(source).ok_or_else(|| {
            Fault::new(Code::ProviderFailure, "the provider's source is not a valid address")
                .detail(format_args!("`{}` has the source {source:?}", requirement.name))
                .help("write it as `NAMESPACE/TYPE` or `HOST/NAMESPACE/TYPE`")
        })
    }

    /// Whether a local name alone could stand for it.
    pub fn is_default(&self) -> bool {
        self.is_built_in() || (self.host.is_none() && self.namespace == DEFAULT_NAMESPACE)
    }

    /// Whether it names a provider that is part of hclx.
    pub fn is_built_in(&self) -> bool {
        matches!(
            (self.host.as_deref(), self.namespace.as_str(), self.kind.as_str()),
            (Some("terraform.io"), "builtin", _) | (None, "opentofu" | DEFAULT_NAMESPACE, "lua")
        )
    }
}

fn is_name(part: &str, punctuation: &str) -> bool {
    part.starts_with(char::is_alphanumeric)
        && part.chars().all(|c| c.is_alphanumeric() || punctuation.contains(c))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(host) = &self.host {
            write!(f, "{host}/")?;
        }
        write!(f, "{}/{}", self.namespace, self.kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_source_addresses() {
        for (source, expected) in [
            ("aws", Some("hashicorp/aws")),
            ("terraform", Some("terraform.io/builtin/terraform")),
            ("Azure/AzAPI", Some("azure/azapi")),
            ("registry.terraform.io/hashicorp/time", Some("hashicorp/time")),
            ("example.com:8443/acme/geo", Some("example.com:8443/acme/geo")),
            ("../acme/geo", None),
            ("acme/..", None),
            ("/acme/geo", None),
            ("a/b/c/d", None),
            ("", None),
        ] {
            assert_eq!(
                Address::parse(source).map(|address| address.to_string()).as_deref(),
                expected,
                "{source}"
            );
        }
    }
}
