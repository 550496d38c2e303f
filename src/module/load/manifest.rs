//! The record that `init` keeps of the modules that it has fetched.

use std::path::Path;

use super::source::Remote;
use crate::host::read_source;
use crate::module::environment::Environment;
use crate::schema::{Constraint, Version};
use crate::value::{JsonOrigin, Value};

/// The remote modules of one root, by the names of the calls that lead to each, joined by dots.
pub(super) struct Manifest(foldhash::HashMap<String, Fetched>);

struct Fetched {
    source: Remote,
    version: Option<Version>,
    /// From the root's folder.
    folder: String,
}

impl Manifest {
    /// A manifest that is missing or damaged lists nothing.
    pub fn read(root: &Path, Environment { host, limits, data_folder, .. }: &Environment) -> Self {
        let read = || {
            let source =
                read_source(&**host, &root.join(data_folder).join("modules/modules.json"), limits).ok()?;
            Value::from_json(source.text(), JsonOrigin::File, limits, limits.memory)
                .ok()?
                .attribute("Modules")
        };
        let entry = |module: &Value| {
            let text = |name| Some(module.attribute(name)?.as_str()?.to_owned());
            let version = text("Version").and_then(|version| version.trim_start_matches('v').parse().ok());
            let source = Remote::parse(&text("Source")?).ok()??;
            Some((text("Key")?, Fetched { source, version, folder: text("Dir")? }))
        };
        let modules = read().unwrap_or(Value::NULL);
        Self(modules.as_sequence().unwrap_or_default().iter().filter_map(entry).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The folder of a call's module, unless its source or version has changed since it was fetched.
    pub fn folder(&self, key: &str, source: &Remote, constraint: Option<&Constraint>) -> Option<&str> {
        let fetched = self.0.get(key).filter(|fetched| fetched.source == *source)?;
        let fits =
            constraint.zip(fetched.version.as_ref()).is_none_or(|(wanted, found)| wanted.allows(found));
        fits.then_some(&fetched.folder)
    }
}
