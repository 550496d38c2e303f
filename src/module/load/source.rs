//! The `source` of a module call: a path, or the address of something that `init` fetches.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;

use crate::diagnostic::{Code, Fault};
use crate::host::path::{clean, with_slashes};
use crate::schema::Constraint;

const PUBLIC_REGISTRIES: [&str; 2] = ["registry.opentofu.org", "registry.terraform.io"];

/// The hosts whose addresses need no scheme, and whose third part starts the folder inside.
const GIT_HOSTS: [&str; 2] = ["github.com", "bitbucket.org"];

/// A remote source, in a form that is the same for what a call writes and what `init` records of it.
#[derive(Debug, PartialEq)]
pub(super) struct Remote {
    /// The host and the path, with no scheme, user or `.git`.
    package: String,
    /// The folder inside the package.
    folder: String,
    query: BTreeSet<String>,
    is_registry: bool,
}

impl Remote {
    /// Gives `None` for a local path, and fails for text that is neither that nor an address.
    pub fn parse(source: &str) -> Result<Option<Self>, Fault> {
        if ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start))
            || matches!(source, "." | "..")
        {
            return Ok(None);
        }
        let (address, query) = source.split_once('?').unwrap_or((source, ""));
        let unforced = address.split_once("::").map_or(address, |(_, rest)| rest);
        let rest = unforced.split_once("://").map_or(unforced, |(_, rest)| rest);
        let (package, folder) = rest.split_once("//").unwrap_or((rest, ""));
        let is_bare = rest == source.split('?').next().unwrap_or_default();
        let mut parts = Vec::from_iter(package.split(['/', ':']).map(str::to_owned));
        parts[0] = parts[0].rsplit('@').next().unwrap_or_default().to_lowercase();
        let is_git_host = GIT_HOSTS.contains(&parts[0].as_str());
        let is_registry = is_bare && query.is_empty() && !is_git_host && is_registry_address(package);
        let mut folder = folder.to_owned();
        if is_registry {
            parts = package.to_lowercase().split('/').map(str::to_owned).collect();
            parts.retain(|part| !PUBLIC_REGISTRIES.contains(&part.as_str()));
        } else if is_bare && is_git_host && parts.len() > 3 {
            folder = format!("{}/{folder}", parts.split_off(3).join("/"));
        } else if is_bare && !package.starts_with('/') && !package.contains(':') && !parts[0].contains('.') {
            return Err(Fault::new(Code::InvalidModuleCall, "the source is neither a path nor an address")
                .help(format_args!("start a path with `./` or `../`, as in `./{source}`")));
        } else if let Some((bucket, service)) =
            parts[0].split_once(".s3").filter(|_| parts[0].ends_with(".amazonaws.com"))
        {
            parts.splice(..1, [format!("s3{service}"), bucket.to_owned()]);
        }
        parts.retain(|part| !part.is_empty());
        let decoded =
            |text: &str| String::from_utf8_lossy(&Vec::from_iter(percent_decode_str(text))).into_owned();
        Ok(Some(Self {
            package: decoded(parts.join("/").trim_end_matches(".git")),
            folder: with_slashes(&clean(folder)),
            query: query.split('&').filter(|pair| !pair.is_empty()).map(decoded).collect(),
            is_registry,
        }))
    }
}

/// Whether it is `NAMESPACE/NAME/SYSTEM`, with or without a host before it.
fn is_registry_address(package: &str) -> bool {
    let is_name =
        |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    match Vec::from_iter(package.split('/')).as_slice() {
        [host, names @ ..] if names.len() == 3 => {
            host.starts_with(char::is_alphanumeric)
                && host.contains(['.', ':'])
                && !host.contains('@')
                && names.iter().all(is_name)
        }
        names => names.len() == 3 && names.iter().all(is_name),
    }
}

/// Reads the `version` of a call. Only a registry's modules have versions.
pub(super) fn constraint(text: Option<&str>, source: Option<&Remote>) -> Result<Option<Constraint>, Fault> {
    let refusal = |summary| Err(Fault::new(Code::InvalidModuleCall, summary));
    match (text, source) {
        (None, _) => Ok(None),
        (_, None) => refusal("a local module has no versions"),
        (_, Some(Remote { is_registry: false, .. })) => refusal("only a registry's modules have versions")
            .map_err(|fault| fault.help("name the revision in the source, as in `?ref=v1.2.0`")),
        (Some(text), _) => Constraint::parse(text).map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::Remote;

    fn same(written: &str, recorded: &str) -> bool {
        Remote::parse(written).unwrap().unwrap() == Remote::parse(recorded).unwrap().unwrap()
    }

    #[test]
    fn a_source_matches_what_init_records_of_it() {
        for (written, recorded) in [
            ("Acme/net/aws", "registry.opentofu.org/acme/net/aws"),
            ("acme/net/aws//modules/a/", "registry.terraform.io/acme/net/aws//modules/a"),
            ("github.com/org/r", "git::https://github.com/org/r.git"),
            ("github.com/org/r/sub?ref=v1", "git::https://github.com/org/r.git//sub?ref=v1"),
            ("github.com/org/r//sub?ref=v1", "git::https://github.com/org/r.git//sub?ref=v1"),
            (
                "git@host.test:org/r.git//a?ref=x/y&depth=1",
                "git::ssh://git@host.test/org/r.git//a?depth=1&ref=x%2Fy",
            ),
            ("git::git@host.test:org/r.git", "git::ssh://git@host.test/org/r.git"),
            ("b.s3-eu-west-1.amazonaws.com/m.zip", "s3::https://s3-eu-west-1.amazonaws.com/b/m.zip"),
            ("/srv/modules/a", "file:///srv/modules/a"),
        ] {
            assert!(same(written, recorded), "{written}");
        }
    }

    #[test]
    fn a_changed_source_does_not() {
        for (written, recorded) in [
            ("acme/net/aws", "registry.opentofu.org/acme/net/aws//modules/a"),
            ("acme/net/aws", "registry.test/acme/net/aws"),
            ("github.com/org/r", "git::https://github.com/org/r.git?ref=v1"),
            ("github.com/org/r?ref=V1", "git::https://github.com/org/r.git?ref=v1"),
            ("github.com/r/org", "git::https://github.com/org/r.git"),
        ] {
            assert!(!same(written, recorded), "{written}");
        }
    }
}
