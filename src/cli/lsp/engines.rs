//! An engine for each combination of settings that the configuration files ask for.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use hclx::{Engine, Limits};

use crate::cli::arguments::Setup;
use crate::cli::options::{EngineSettings, engine_for_editing};

/// Engines are kept, because each holds the schemas that it has read.
pub(super) struct Engines {
    setup: Setup,
    limits: Limits,
    built: Mutex<BTreeMap<EngineSettings, Engine>>,
}

impl Engines {
    pub fn new(setup: &Setup, limits: Limits) -> Self {
        Self { setup: setup.clone(), limits, built: Mutex::default() }
    }

    pub fn get(&self, settings: &EngineSettings) -> Engine {
        let mut built = self.built.lock().unwrap_or_else(PoisonError::into_inner);
        let build = || engine_for_editing(&self.setup, self.limits, settings);
        built.entry(settings.clone()).or_insert_with(build).clone()
    }
}
