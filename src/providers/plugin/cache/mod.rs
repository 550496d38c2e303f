//! Providers' schemas and function signatures, kept by address and version in the user's cache folder.

mod archive;
mod blocks;
mod import;
mod release;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use prost::Message;

use super::discovery::{entries, provider_folders};
use crate::providers::address::{Address, PUBLIC_HOSTS};
use crate::schema::Version;

pub use import::SchemaDump;
pub use release::{CachedSchema, SchemaProgress};
pub(in crate::providers) use release::{Release, Unavailable};

/// The extension of an entry. It holds the format's version, so that two releases of hclx can share a cache.
const EXTENSION: &str = ".v1";

/// A folder laid out as `HOST/NAMESPACE/TYPE/VERSION.v1`.
pub(super) struct CacheFolder(pub PathBuf);

impl CacheFolder {
    pub fn entry(&self, address: &Address, version: &Version) -> PathBuf {
        self.home(address).join(format!("{version}{EXTENSION}"))
    }

    pub fn versions(&self, address: &Address) -> Vec<Version> {
        let names = entries(&self.home(address)).into_iter();
        let mut versions =
            Vec::from_iter(names.filter_map(|(name, _)| name.strip_suffix(EXTENSION)?.parse().ok()));
        versions.sort_unstable();
        versions
    }

    /// The address of every provider that has an entry.
    pub fn addresses(&self) -> Vec<Address> {
        let sources = provider_folders(&self.0).into_iter().map(|(source, ..)| source.replace('+', ":"));
        sources.filter_map(|source| Address::parse(&source)).collect()
    }

    fn home(&self, address: &Address) -> PathBuf {
        // Windows allows no `:` in a name, and a host may have a port.
        let host = address.host.as_deref().unwrap_or(PUBLIC_HOSTS[0]).replace(':', "+");
        self.0.join(host).join(&address.namespace).join(&address.kind)
    }
}

/// Replaces an entry in one step, so that no reader sees half of it.
fn store(entry: &Path, archive: &[u8]) -> io::Result<()> {
    let folder = entry.parent().unwrap_or(entry);
    std::fs::create_dir_all(folder)?;
    // An ordinary file, unlike a temporary one, follows the umask, so a cache can be shared.
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(archive)?;
    file.persist(entry)?;
    Ok(())
}

/// Tells whether a file has changed, without reading it.
#[derive(Clone, Copy, Message, PartialEq, Eq, Hash)]
pub(super) struct Stamp {
    #[prost(uint64, tag = "1")]
    size: u64,
    /// Nanoseconds since 1970.
    #[prost(uint64, tag = "2")]
    modified: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = std::fs::metadata(path).ok().filter(|metadata| metadata.is_file())?;
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Some(Self { size: metadata.len(), modified: modified.as_nanos() as u64 })
    }

    /// Whether a plugin may have been rebuilt under the same version. An older copy of the same size,
    /// as in another checkout, has not.
    fn supersedes(self, earlier: Self) -> bool {
        self.size != earlier.size || self.modified > earlier.modified
    }
}

/// Reads every part of an archive, which may be anything at all.
#[cfg(fuzzing)]
pub fn read_schema_archive(bytes: &[u8]) {
    use crate::schema::SchemaKind::{Data, Ephemeral, Provider, Resource};

    let bytes = bytes::Bytes::copy_from_slice(bytes);
    // A fuzzer cannot forge checksums, so the bytes also serve as a plugin's answer and as one type.
    let packed = Message::decode(bytes.clone()).map(|schema| archive::pack(schema, 6, None));
    for archive in packed.into_iter().chain([bytes.clone()]).flat_map(archive::Archive::from_bytes) {
        archive.functions().ok();
        for kind in [Provider, Resource, Data, Ephemeral] {
            for block in archive.names(kind).iter().flat_map(|name| archive.block(kind, name)).flatten() {
                block.checked_type();
            }
        }
    }
    for block in [5, 6].into_iter().flat_map(|protocol| blocks::decode(bytes.clone(), protocol)) {
        block.checked_type();
    }
}
