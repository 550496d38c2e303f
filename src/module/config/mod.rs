//! Reads a plain file or a module's outputs as a Rust type, and reports mistakes where they are written.
//!
//! `document` gathers the evaluated blocks, `tree` arranges them as serde may ask for them, and `blocks`
//! answers serde. `reader` goes on after a mistake, by reading again with a `stand_in` for what failed.

mod blocks;
mod document;
mod entries;
mod mistakes;
mod reader;
mod stand_in;
mod stop;
mod tree;

use serde::de::DeserializeOwned;

use super::Module;
use super::inputs::Inputs;
use crate::diagnostic::Error;

impl Module {
    /// Evaluates a plain file's attributes and blocks, or a module's outputs, and reads them as a Rust type.
    ///
    /// The error holds every mistake that was found, each with its place. A sensitive value is one of those.
    ///
    /// ```
    /// use hclx::{Engine, Inputs, Source};
    ///
    /// #[derive(Debug, serde::Deserialize)]
    /// struct Config {
    ///     port: u16,
    /// }
    ///
    /// let file = Engine::default().load_plain(&Source::new("app.hcl", "base = 80\nport = base * 1000\n"));
    /// let error = file.deserialize::<Config>(&Inputs::new()).unwrap_err();
    /// assert_eq!(error.location().unwrap().to_string(), "app.hcl:2:8");
    /// ```
    pub fn deserialize<T: DeserializeOwned>(&self, inputs: &Inputs) -> Result<T, Error> {
        self.read(inputs, false)
    }

    /// The same, reading sensitive values too. No error shows one.
    pub fn deserialize_revealed<T: DeserializeOwned>(&self, inputs: &Inputs) -> Result<T, Error> {
        self.read(inputs, true)
    }

    fn read<T: DeserializeOwned>(&self, inputs: &Inputs, reveals: bool) -> Result<T, Error> {
        let mut session = self.session(inputs)?;
        let errors = match session.outputs() {
            Ok(_) => Vec::new(),
            // What could not be evaluated is left out, so that the mistakes in the rest are found too.
            Err(error) if self.is_plain && error.diagnostics().iter().all(document::is_recoverable) => {
                error.into_iter().collect()
            }
            Err(error) => return Err(error),
        };
        let read = || reader::read(&document::of(&session.root, self), reveals, errors);
        self.environment.limits.with_stack(read).map_err(|errors| Error::new(self.redact(errors)))
    }
}
