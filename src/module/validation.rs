//! What `check` finds by evaluating: all that `tofu validate` would, with every variable unknown.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::environment::Environment;
use super::eval::{Phase, Run, validate};
use super::inputs::GatheredInputs;
use super::model::{Blueprint, Validation};
use crate::diagnostic::Diagnostic;
use crate::host::{EntryKind, Host};

/// The errors in `root` and its local children. Some repeat what the checker finds.
pub(super) fn errors(root: &Arc<Blueprint>, environment: &Environment) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for member in root.family().into_iter().filter(|member| !member.is_downloaded) {
        let Validation { always, as_root } = of(member, &root.host, environment);
        errors.extend(
            always.into_iter().filter(|error| !member.unread.explains(error) && !member.unread.causes(error)),
        );
        errors.extend(as_root.into_iter().filter(|_| Arc::ptr_eq(member, root)));
    }
    errors
}

/// The result is kept for the module's other callers, unless it has read files: their paths start at the root.
fn of(module: &Arc<Blueprint>, root: &dyn Host, environment: &Environment) -> Validation {
    if let Some(earlier) = module.validation.get() {
        return earlier.clone();
    }
    let host = Watched { host: root, is_used: AtomicBool::new(false) };
    let (context, checking) =
        (environment.running(&host).deferring_effects(), environment.checking(&module.host));
    let validation =
        validate(module, &mut Run::new(Phase::Validate, &context, &checking, &GatheredInputs::default()));
    if host.is_used.load(Ordering::Relaxed) {
        validation
    } else {
        module.validation.get_or_init(|| validation).clone()
    }
}

/// A host that notes whether it is asked about files.
struct Watched<'a> {
    host: &'a dyn Host,
    is_used: AtomicBool,
}

impl Watched<'_> {
    fn used(&self) -> &dyn Host {
        self.is_used.store(true, Ordering::Relaxed);
        self.host
    }
}

impl Host for Watched<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.used().open(path)
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        self.used().kind(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.used().list(folder)
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        self.used().working_folder()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.used().real_path(path)
    }

    fn home_folder(&self) -> io::Result<PathBuf> {
        self.host.home_folder()
    }

    fn display(&self, path: &Path) -> String {
        self.host.display(path)
    }

    fn is_cancelled(&self) -> bool {
        self.host.is_cancelled()
    }
}
