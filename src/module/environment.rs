//! The settings that an engine shares with its modules.

use std::path::PathBuf;
use std::sync::Arc;

use super::plain_files::PlainFiles;
use crate::builtins;
use crate::diagnostic::{Limits, Location};
use crate::function::{Context, Registry};
use crate::host::{Host, Sealed};
use crate::providers::Providers;
use crate::text::Str;
use crate::value::TypeConstraint;

/// What an engine gives to everything that it compiles and runs.
#[derive(Clone)]
pub(crate) struct Environment {
    pub registry: Registry,
    pub providers: Arc<Providers>,
    pub host: Arc<dyn Host>,
    pub limits: Limits,
    pub shortcuts: bool,
    pub plain_files: PlainFiles,
    /// The engine's variables, if plain files see them, each with its type and where that is written.
    pub plain_variables: Vec<(Str, TypeConstraint, Location)>,
    /// Whether risks get no benefit of the doubt.
    pub has_strict_risks: bool,
    /// Where `tofu init` keeps its files. A relative path starts at the root module's folder.
    pub data_folder: PathBuf,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            registry: builtins::registry(),
            providers: Arc::default(),
            host: Arc::new(Sealed),
            limits: Limits::default(),
            shortcuts: true,
            plain_files: PlainFiles::default(),
            plain_variables: Vec::new(),
            has_strict_risks: false,
            data_folder: ".terraform".into(),
        }
    }
}

impl Environment {
    /// A new run that reaches the outside through `host`.
    pub fn running<'a>(&self, host: &'a dyn Host) -> Context<'a> {
        Context::new(host, self.limits).with_shortcuts(self.shortcuts)
    }

    /// The same for the checker.
    pub fn checking<'a>(&self, host: &'a dyn Host) -> Context<'a> {
        Context::for_checking(host, self.limits).with_shortcuts(self.shortcuts)
    }
}
