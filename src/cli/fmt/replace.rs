//! Replacing a file's content, so that no crash leaves half of it.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Writes a new file beside the old one and renames it. A symbolic link stays, and its target is replaced.
///
/// If a new file cannot have the old one's owner, mode and hard links, the old one is overwritten in place.
pub(super) fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    // This refuses a read-only file, which a rename would not.
    let mut old = File::options().write(true).open(&path)?;
    let Some(mut new) = temporary_like(&path, &old.metadata()?) else {
        old.write_all(content)?;
        return old.set_len(content.len() as u64);
    };
    drop(old);
    new.write_all(content)?;
    new.persist(path).map(drop).map_err(|failure| failure.error)
}

/// An empty file in the folder of `path`, with the owner and the mode of `old`.
fn temporary_like(path: &Path, old: &Metadata) -> Option<NamedTempFile> {
    let new = NamedTempFile::new_in(path.parent()?).ok()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if old.nlink() > 1 {
            return None;
        }
        fchown(&new, Some(old.uid()), Some(old.gid())).ok()?;
    }
    new.as_file().set_permissions(old.permissions()).ok()?;
    Some(new)
}
