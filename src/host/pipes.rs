use std::io::{self, Read};
use std::path::Path;

use super::{EntryKind, Host};

/// A host on which a pipe or a device counts as a file.
///
/// Reading one can block forever, so it is only for a path that the user names, such as `<(vault read …)`,
/// and never for a file that is found by listing a folder.
pub(crate) struct WithPipes<'a>(pub &'a dyn Host);

impl Host for WithPipes<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.0.open(path)
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        self.0.kind(path).map(|kind| if kind == EntryKind::Other { EntryKind::File } else { kind })
    }

    fn display(&self, path: &Path) -> String {
        self.0.display(path)
    }
}
