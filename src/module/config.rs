//! A plain file or a module's outputs as a Rust type, with errors at the place where a value is written.

use serde::de::DeserializeOwned;

use super::Module;
use super::inputs::Inputs;
use super::model::{Blueprint, Kind, Slot, locate};
use crate::diagnostic::{Code, Error, Fault, Location};
use crate::types::PathStep;
use crate::value::{Misfit, Value};

impl Module {
    /// Evaluates a plain file's attributes, or a module's outputs, and reads them as a Rust type.
    ///
    /// An error points at the value that does not fit. A sensitive value is one of those.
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
        let outputs = self.session(inputs)?.outputs()?.value;
        outputs.decode().map_err(|misfit| self.placed(misfit))
    }

    /// The same, reading sensitive values too. No error shows one.
    pub fn deserialize_revealed<T: DeserializeOwned>(&self, inputs: &Inputs) -> Result<T, Error> {
        let outputs = self.session(inputs)?.outputs()?.value;
        let revealed = self.environment.limits.with_stack(|| outputs.revealed());
        revealed.decode().map_err(|misfit| self.placed(without_secrets(misfit, &outputs)))
    }

    fn placed(&self, misfit: Misfit) -> Error {
        let location = self.blueprint.place_of_output(&misfit.path);
        let fault = Fault::from(misfit);
        match location {
            Some(location) => Error::new(self.redact(vec![fault.at(location)])),
            None => fault.into(),
        }
    }
}

fn without_secrets(Misfit { fault, path }: Misfit, outputs: &Value) -> Misfit {
    let (path, part) = outputs.follow_in_the_open(&path);
    // The name of a missing attribute tells nothing about the others' values.
    let marks = if fault.code() == Code::MissingAttribute { part.marks() } else { part.deep_marks() };
    Misfit { fault: fault.withheld_if(marks.any()), path: path.to_vec() }
}

impl Blueprint {
    fn place_of_output(&self, path: &[PathStep]) -> Option<Location> {
        let [PathStep::Attribute(name), rest @ ..] = path else { return None };
        self.place_within(*self.outputs.get(name)?, rest)
    }

    /// Where a part of a definition's value is written, or else the nearest thing around it.
    fn place_within(&self, slot: Slot, path: &[PathStep]) -> Option<Location> {
        let definition = &self.definitions[slot];
        let member = match (&definition.kind, path.first()) {
            (Kind::Local(written), _) => return Some(written.source.at(locate(&written.expr, path))),
            (Kind::Output(output), _) => {
                return Some(output.value.source.at(locate(&output.value.expr, path)));
            }
            (Kind::Group(Some(keys), slots), Some(PathStep::Attribute(name))) => {
                keys.position(name).map(|at| slots[at])
            }
            (Kind::Group(None, slots), Some(PathStep::Index(index))) => slots.get(*index).copied(),
            _ => None,
        };
        member.map_or_else(|| definition.location.clone(), |member| self.place_within(member, &path[1..]))
    }
}
