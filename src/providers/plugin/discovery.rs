//! Finds plugins in folders laid out as `HOST/NAMESPACE/TYPE/VERSION/OS_ARCH/`, or as
//! `HOST/NAMESPACE/TYPE/terraform-provider-TYPE_VERSION_OS_ARCH.zip`.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use super::package::is_packed;
use crate::host::{Host, System};
use crate::providers::address::{Address, PUBLIC_HOSTS};
use crate::schema::{SchemaRequest, Version};

/// The newest allowed version in the first folder that has one, and its program.
pub(super) fn newest(
    folders: &[PathBuf],
    address: &Address,
    request: &SchemaRequest,
) -> Option<(Version, PathBuf)> {
    let rank = |(version, path): &(Version, PathBuf)| (version.clone(), !is_packed(path));
    let fits = |(version, _): &(Version, PathBuf)| request.fits(version);
    folders.iter().find_map(|folder| releases_of(folder, address).filter(fits).max_by_key(rank))
}

pub(super) fn versions(folder: &Path, address: &Address) -> impl Iterator<Item = Version> {
    releases_of(folder, address).map(|(version, _)| version)
}

fn releases_of(folder: &Path, address: &Address) -> impl Iterator<Item = (Version, PathBuf)> {
    let hosts = address.host.as_deref().map_or(PUBLIC_HOSTS.to_vec(), |host| vec![host]);
    let homes = hosts.into_iter().map(|host| folder.join(host).join(&address.namespace).join(&address.kind));
    homes.flat_map(|home| releases(&home, &address.kind))
}

pub(super) fn installed(folders: &[PathBuf]) -> Vec<Address> {
    let all = folders.iter().flat_map(|folder| provider_folders(folder));
    let with_program = all.filter(|(_, kind, home)| !releases(home, kind).is_empty());
    let mut found = Vec::from_iter(with_program.filter_map(|(source, ..)| Address::parse(&source)));
    found.sort_unstable();
    found.dedup();
    found
}

/// Each `HOST/NAMESPACE/TYPE` below a folder, as that text, the type alone, and its path.
pub(super) fn provider_folders(folder: &Path) -> Vec<(String, String, PathBuf)> {
    let mut found = Vec::new();
    for (host, path) in entries(folder) {
        for (namespace, path) in entries(&path) {
            let kinds = entries(&path).into_iter();
            found.extend(kinds.map(|(kind, home)| (format!("{host}/{namespace}/{kind}"), kind, home)));
        }
    }
    found
}

/// The versions below `home` that have a program for this platform.
fn releases(home: &Path, kind: &str) -> Vec<(Version, PathBuf)> {
    let (start, end) = (format!("terraform-provider-{kind}_"), format!("_{}.zip", platform()));
    let release = |(name, path): (String, PathBuf)| match name.strip_prefix(&start) {
        Some(rest) => Some((rest.strip_suffix(&end)?.parse().ok()?, path.canonicalize().ok()?)),
        None => Some((name.parse().ok()?, program(&path.join(platform()), kind)?)),
    };
    entries(home).into_iter().filter_map(release).collect()
}

/// The program in a folder, by the folder's real path, so that links to one cached copy share a process.
pub(super) fn program(folder: &Path, kind: &str) -> Option<PathBuf> {
    let stem = format!("terraform-provider-{kind}");
    let is_program = |(name, path): &(String, PathBuf)| {
        name.strip_prefix(&stem).is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', '.']))
            && path.is_file()
    };
    Some(entries(&folder.canonicalize().ok()?).into_iter().filter(is_program).min()?.1)
}

/// The names and paths in a folder. One that cannot be read holds no plugin.
pub(super) fn entries(folder: &Path) -> Vec<(String, PathBuf)> {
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
