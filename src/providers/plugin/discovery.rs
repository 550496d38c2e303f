//! Finds plugins in folders laid out as `HOST/NAMESPACE/TYPE/VERSION/OS_ARCH/`, and reads the lock file.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use semver::Version;

use super::version::Constraint;
use crate::diagnostic::{Code, Fault, Limits, Source};
use crate::host::{Host, System};
use crate::providers::address::{Address, PUBLIC_HOSTS};
use crate::syntax::{Block, ExprKind, parse_body};

/// The newest allowed version in the first folder that has one, and its program.
pub(super) fn newest(
    folders: &[PathBuf],
    address: &Address,
    constraint: &Constraint,
) -> Option<(Version, PathBuf)> {
    let hosts = address.host.as_deref().map_or(PUBLIC_HOSTS.to_vec(), |host| vec![host]);
    folders.iter().find_map(|folder| {
        let homes = hosts.iter().map(|host| folder.join(host).join(&address.namespace).join(&address.kind));
        let releases = homes.flat_map(|home| releases(&home, &address.kind));
        releases.filter(|(version, _)| constraint.allows(version)).max()
    })
}

pub(super) fn installed(folders: &[PathBuf]) -> Vec<Address> {
    let mut found = Vec::new();
    for (host, path) in folders.iter().flat_map(|folder| entries(folder)) {
        for (namespace, path) in entries(&path) {
            let kinds = entries(&path).into_iter().filter(|(kind, home)| !releases(home, kind).is_empty());
            found.extend(kinds.filter_map(|(kind, _)| Address::parse(&format!("{host}/{namespace}/{kind}"))));
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The versions below `home` that have a program for this platform.
fn releases(home: &Path, kind: &str) -> Vec<(Version, PathBuf)> {
    let release =
        |(name, path): (String, PathBuf)| Some((name.parse().ok()?, program(&path.join(platform()), kind)?));
    entries(home).into_iter().filter_map(release).collect()
}

/// The program in a folder, by the folder's real path, so that links to one cached copy share a process.
fn program(folder: &Path, kind: &str) -> Option<PathBuf> {
    let stem = format!("terraform-provider-{kind}");
    let is_program = |(name, path): &(String, PathBuf)| {
        name.strip_prefix(&stem).is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', '.']))
            && path.is_file()
    };
    Some(entries(&folder.canonicalize().ok()?).into_iter().filter(is_program).min()?.1)
}

/// The names and paths in a folder. One that cannot be read holds no plugin.
fn entries(folder: &Path) -> Vec<(String, PathBuf)> {
    let names = System.list(folder).unwrap_or_default();
    names.into_iter().map(|name| (name.clone(), folder.join(name))).collect()
}

/// This platform in Go's words.
fn platform() -> String {
    let os = if OS == "macos" { "darwin" } else { OS };
    let architecture = match ARCH {
        "x86_64" => "amd64",
        "x86" => "386",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{os}_{architecture}")
}

/// The version that `root`'s `.terraform.lock.hcl` records for a provider, if there is one.
pub(super) fn locked_version(root: &Path, address: &Address) -> Result<Option<String>, Fault> {
    let path = root.join(".terraform.lock.hcl");
    if !path.is_file() {
        return Ok(None);
    }
    let broken =
        || Fault::new(Code::ProviderFailure, "the provider lock file is not valid").detail(path.display());
    let (host, limits): (&dyn Host, _) = (&System, Limits::default());
    let bytes = host
        .read(&path, &limits)
        .map_err(|fault| fault.restate(Code::ProviderFailure, "the provider lock file cannot be read"))?;
    let source =
        Source::decode(path.to_string_lossy(), &bytes).map_err(|error| broken().caused_by([error]))?;
    let (body, errors) = parse_body(&source, &limits);
    if !errors.is_empty() {
        return Err(broken().caused_by(errors));
    }
    let is_entry = |block: &&Block| {
        block.kind.text == "provider"
            && block.labels.first().and_then(|label| Address::parse(&label.text)).as_ref() == Some(address)
    };
    let Some(entry) = body.blocks.iter().find(is_entry) else { return Ok(None) };
    let version = entry.body.attributes.iter().find(|attribute| attribute.name.text == "version");
    match version.map(|attribute| &attribute.value.kind) {
        Some(ExprKind::String(version)) if Version::parse(version).is_ok() => Ok(Some(version.to_string())),
        _ => Err(broken().related(source.at(entry.span), "this entry needs a `version`, such as \"1.2.0\"")),
    }
}
