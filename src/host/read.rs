//! Reading sources and folders through a host, with errors that name them.

use std::path::Path;

use super::Host;
use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Source};

pub(crate) fn read_source(host: &dyn Host, path: &Path, limits: &Limits) -> Result<Source, Diagnostic> {
    let name = host.display(path);
    let bytes = host.read(path, limits).map_err(|fault| match fault.code() {
        Code::Limit => fault.note(format_args!("the file is {name}")).nowhere(),
        _ => fault.nowhere(),
    })?;
    Source::decode_owned(name, bytes)
}

/// The names of a folder's entries, sorted.
pub(crate) fn entries(host: &dyn Host, folder: &Path) -> Result<Vec<String>, Fault> {
    let mut names = host.list(folder).map_err(|error| {
        Fault::new(Code::Unreadable, "the folder cannot be read")
            .detail(format_args!("{}: {error}", host.display(folder)))
    })?;
    names.sort_unstable();
    Ok(names)
}
