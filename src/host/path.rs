//! Paths as text. Nothing here looks at a file or follows a link.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use super::Host;
use crate::diagnostic::Fault;

/// The shortest equivalent path: no `.`, no doubled or final separator, and `..` only at the start.
pub(crate) fn clean(path: impl AsRef<Path>) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.as_ref().components() {
        match (parts.last(), part) {
            (_, Component::CurDir) | (Some(Component::RootDir), Component::ParentDir) => {}
            (Some(Component::Normal(_)), Component::ParentDir) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    if parts.is_empty() { ".".into() } else { parts.iter().collect() }
}

/// The relative path from `folder` to `path`.
pub(crate) fn relative(path: &Path, folder: &Path) -> PathBuf {
    fn parts(path: &Path) -> impl Iterator<Item = Component<'_>> {
        path.components().filter(|part| *part != Component::CurDir)
    }
    let shared = parts(path).zip(parts(folder)).take_while(|(a, b)| a == b).count();
    let up = parts(folder).skip(shared).map(|_| Component::ParentDir);
    clean(up.chain(parts(path).skip(shared)).collect::<PathBuf>())
}

/// The path with `/` as its separator, on every system.
pub(crate) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Puts the home folder in place of a `~` at the start of a function's first argument.
pub(crate) fn expand_home(host: &dyn Host, path: &str) -> Result<PathBuf, Fault> {
    let Some(rest) = path.strip_prefix('~') else { return Ok(path.into()) };
    if !rest.is_empty() && !rest.starts_with(['/', '\\']) {
        return Err(Fault::argument(0, "a separator must follow the `~` at the start of a path")
            .detail("another user's home folder cannot be named"));
    }
    let home =
        host.home_folder().map_err(|error| Fault::call("the home folder is not known").detail(error))?;
    Ok(clean(format!("{}/{rest}", home.display())))
}
