//! Plugins in zip files, as `tofu providers mirror` writes them.

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::ZipArchive;

use super::discovery;

/// A plugin that can be run.
pub(super) struct Unpacked {
    pub program: PathBuf,
    /// Holds the program if the cache could not.
    _temporary: Option<TempDir>,
}

pub(super) fn is_packed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "zip")
}

/// The program of type `kind` at `path`. A zip file is unpacked once into `cache`, under a name that
/// its content decides.
pub(super) fn unpack(path: &Path, kind: &str, cache: Option<&Path>) -> Result<Unpacked, Box<dyn Error>> {
    if !is_packed(path) {
        return Ok(Unpacked { program: path.to_owned(), _temporary: None });
    }
    let mut archive = ZipArchive::new(File::open(path)?)?;
    let mut checksum = crc32fast::Hasher::new();
    for index in 0..archive.len() {
        checksum.update(&archive.by_index_raw(index)?.crc32().to_le_bytes());
    }
    let name = format!("{}-{:08x}", path.file_stem().unwrap_or_default().display(), checksum.finalize());
    let kept = || {
        discovery::program(&cache?.join(&name), kind).map(|program| Unpacked { program, _temporary: None })
    };
    if let Some(unpacked) = kept() {
        return Ok(unpacked);
    }
    let in_cache =
        cache.and_then(|cache| fs::create_dir_all(cache).and_then(|()| TempDir::new_in(cache)).ok());
    let folder = in_cache.map_or_else(TempDir::new, Ok)?;
    archive.extract(folder.path())?;
    let program =
        discovery::program(folder.path(), kind).ok_or("its zip file holds no program of that name")?;
    #[cfg(unix)]
    fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    if let Some(cache) = cache {
        // This fails if another run has been quicker, and either copy serves.
        fs::rename(folder.path(), cache.join(&name)).ok();
    }
    Ok(kept().unwrap_or(Unpacked { program, _temporary: Some(folder) }))
}
