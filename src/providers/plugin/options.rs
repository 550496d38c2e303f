use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::cache::SchemaProgress;

/// Where provider plugins are found, and how they are run. A plugin is a program with the user's rights.
#[derive(Clone, Debug)]
pub struct PluginOptions {
    /// The folders to search, in order. Each is laid out as `HOST/NAMESPACE/TYPE/VERSION/OS_ARCH/`,
    /// or holds zip files as a packed mirror does.
    pub folders: Vec<PathBuf>,
    /// Whether to search the root module's `.terraform/providers` first. Leave it off for a module
    /// that you do not trust.
    pub use_module_folder: bool,
    /// Whether to make each provider call twice, and fail if the answers differ.
    pub verify: bool,
    /// How long a plugin may take to start, and to answer one call.
    pub timeout: Duration,
    /// The folder that keeps schemas, and unpacked plugins, between runs. Without one, each engine
    /// reads the plugins anew. [`PluginOptions::user_cache`] gives the one that the command line uses.
    pub cache: Option<PathBuf>,
    /// Whom to tell when a plugin is run for its schemas.
    pub progress: Option<Arc<dyn SchemaProgress>>,
    /// Whether nothing may wait for a plugin, as in an editor. A schema that is not in the cache is
    /// then read on another thread, and is missing until [`SchemaProgress::finished`]. The functions
    /// of plugins have their types, but give unknowns.
    pub reads_in_background: bool,
}

impl Default for PluginOptions {
    fn default() -> Self {
        Self {
            folders: Vec::new(),
            use_module_folder: false,
            verify: false,
            timeout: Duration::from_secs(20),
            cache: None,
            progress: None,
            reads_in_background: false,
        }
    }
}

impl PluginOptions {
    /// The folder `hclx` in `XDG_CACHE_HOME`, or else in `~/.cache`, or on Windows in `LOCALAPPDATA`.
    pub fn user_cache() -> Option<PathBuf> {
        let absolute = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let usual = || {
            if cfg!(windows) { absolute("LOCALAPPDATA") } else { Some(std::env::home_dir()?.join(".cache")) }
        };
        Some(absolute("XDG_CACHE_HOME").or_else(usual)?.join("hclx"))
    }
}
