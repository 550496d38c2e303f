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
use crate::host::{EntryKind, Host, InFolder};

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

/// The result is kept for the module's other callers, unless it has read a file that depends on the root.
fn of(module: &Arc<Blueprint>, root: &dyn Host, environment: &Environment) -> Validation {
    if let Some(earlier) = module.validation.get() {
        return earlier.clone();
    }
    let host = Watched { host: root, own: &module.host, is_used: AtomicBool::new(false) };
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

/// The root's host. It notes whether it is asked about files that another root would find elsewhere.
struct Watched<'a> {
    host: &'a dyn Host,
    own: &'a InFolder,
    is_used: AtomicBool,
}

impl Watched<'_> {
    fn used_for(&self, path: &Path) -> &dyn Host {
        self.is_used.fetch_or(!self.own.is_common(path), Ordering::Relaxed);
        self.host
    }
}

impl Host for Watched<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.used_for(path).open(path)
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        self.used_for(path).kind(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.used_for(folder).list(folder)
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        self.used_for(".".as_ref()).working_folder()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.used_for(path).real_path(path)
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
