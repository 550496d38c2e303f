//! The files as the editor has them, and the settings that answers depend on.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Location, Source};
use crate::engine::Engine;
use crate::host::{Overlay, read_source};
use crate::module::{Environment, FileCache, Inputs};

/// An engine's files, with unsaved buffers in place of some. All paths should be absolute.
///
/// A clone is a cheap snapshot: it does not see later changes, and another thread can work on it.
#[derive(Clone)]
pub struct Workspace {
    /// The engine's, with the overlay as its host.
    pub(super) environment: Arc<Environment>,
    pub(super) overlay: Arc<Overlay>,
    pub(super) parsed: Arc<FileCache>,
    pub(super) folders: Arc<[PathBuf]>,
    pub(super) inputs: Arc<Inputs>,
    pub(super) var_file: Option<PathBuf>,
    pub(super) cancelled: Arc<AtomicBool>,
}

impl Workspace {
    /// A workspace with no buffers and no folders. Values in hovers and hints come from `inputs`.
    pub fn new(engine: &Engine, inputs: Inputs) -> Self {
        let overlay = Arc::new(Overlay::new(engine.environment().host.clone()));
        Self {
            environment: Arc::new(Environment { host: overlay.clone(), ..engine.environment().clone() }),
            overlay,
            parsed: Arc::default(),
            folders: Arc::default(),
            inputs: Arc::new(inputs.allow_unset(true)),
            var_file: None,
            cancelled: Arc::default(),
        }
    }

    /// Takes the settings, functions and providers of another engine. Files still come from the first one's host.
    pub fn set_engine(&mut self, engine: &Engine) {
        self.environment =
            Arc::new(Environment { host: self.overlay.clone(), ..engine.environment().clone() });
    }

    /// Sets the folders that are searched for callers and symbols.
    pub fn set_folders(&mut self, folders: Vec<PathBuf>) {
        self.folders = folders.into();
    }

    /// Chooses a further file of values. A relative path starts at each module's folder, or else at a
    /// workspace folder. A module for which there is no such file goes without.
    pub fn set_var_file(&mut self, path: Option<PathBuf>) {
        self.var_file = path;
    }

    /// Puts a buffer in place of the file at `path`, which need not exist.
    pub fn set_text(&mut self, path: impl AsRef<Path>, text: &str) {
        self.change_overlay(|overlay| overlay.set(path.as_ref(), text));
    }

    /// Drops a buffer, so that the saved file counts again.
    pub fn close(&mut self, path: impl AsRef<Path>) {
        self.change_overlay(|overlay| overlay.remove(path.as_ref()));
    }

    /// Makes evaluations and searches end soon after `flag` is set. Their answers are then incomplete.
    pub fn cancel_on(&mut self, flag: Arc<AtomicBool>) {
        self.cancelled = flag;
    }

    /// The text that offsets count in. It has no byte order mark.
    pub fn read(&self, path: impl AsRef<Path>) -> Option<Source> {
        read_source(&*self.overlay, path.as_ref(), &self.environment.limits).ok()
    }

    /// The path of a location that a workspace has given.
    pub fn path_of(location: &Location) -> &Path {
        // The overlay names each source by its whole path.
        Path::new(location.source.name())
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// A snapshot for trying out edits. What it parses does not push the real files out of the cache.
    pub(super) fn trial(&self) -> Self {
        Self { parsed: self.parsed.fork(), ..self.clone() }
    }

    fn change_overlay(&mut self, change: impl FnOnce(&mut Overlay)) {
        change(Arc::make_mut(&mut self.overlay));
        self.environment =
            Arc::new(Environment { host: self.overlay.clone(), ..(*self.environment).clone() });
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").field("folders", &self.folders).finish_non_exhaustive()
    }
}
