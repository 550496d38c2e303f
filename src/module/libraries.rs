//! The symbol libraries that an engine gives to all that it compiles and loads.

use std::path::PathBuf;
use std::sync::Arc;

use super::load::Loader;
use super::{Environment, redact};
use crate::diagnostic::{Error, Source};
use crate::function::Import;
use crate::host::path::clean;

pub(crate) enum LibrarySource {
    Folder(PathBuf),
    Text(Source),
}

impl Environment {
    /// Loads a library as `symbols::NAME`. It fails on any error in it.
    pub fn import(&mut self, name: &str, source: &LibrarySource) -> Result<(), Error> {
        let loader = Loader::for_running(&Arc::new(self.clone()), None);
        let loaded = match source {
            LibrarySource::Folder(folder) => loader.library(&clean(folder))?,
            LibrarySource::Text(source) => loader.library_of(source),
        };
        Error::unless_clean(redact([&loaded.errors[..], &loaded.warnings].concat(), &self.limits))?;
        let (mut symbols, library) = (self.registry.symbols().clone(), loaded.registry.symbols().own.clone());
        let import = Import { location: None, library: library.unwrap_or_default() };
        Arc::make_mut(&mut symbols.imports).insert(name.into(), import);
        self.registry = self.registry.clone().with_symbols(symbols);
        Ok(())
    }
}
