//! Where the source of a module call leads: to a folder nearby, or to one that `init` has fetched.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Fault};
use crate::host::path::clean;
use crate::host::read_source;
use crate::module::environment::Environment;
use crate::value::{JsonOrigin, Value};

const MANIFEST: &str = ".terraform/modules/modules.json";

/// The remote modules of one root, by the names of the calls that lead to each, joined by dots.
pub(crate) struct Manifest(foldhash::HashMap<String, Fetched>);

struct Fetched {
    source: String,
    folder: PathBuf,
}

impl Manifest {
    /// A manifest that is missing or damaged lists nothing.
    pub fn read(root: &Path, Environment { host, limits, .. }: &Environment) -> Self {
        let read = || {
            let source = read_source(&**host, &root.join(MANIFEST), limits).ok()?;
            Value::from_json(source.text(), JsonOrigin::File, limits, limits.memory)
                .ok()?
                .attribute("Modules")
        };
        let entry = |module: &Value| {
            let text = |name| Some(module.attribute(name)?.as_str()?.to_owned());
            let source = text("Source").unwrap_or_default();
            Some((text("Key")?, Fetched { source, folder: clean(root.join(text("Dir")?)) }))
        };
        let modules = read().unwrap_or(Value::NULL);
        Self(modules.as_sequence().unwrap_or_default().iter().filter_map(entry).collect())
    }

    /// The folder of a call's module, unless its source has been changed since it was fetched.
    pub fn folder(&self, key: &str, source: &str) -> Option<&Path> {
        let fetched = self.0.get(key)?;
        // `init` records the source in full, with a scheme or a host that the call may leave out.
        let is_current = words(source)
            .all(|word| words(&fetched.source).any(|recorded| recorded.eq_ignore_ascii_case(word)));
        is_current.then_some(&fetched.folder)
    }
}

fn words(source: &str) -> impl Iterator<Item = &str> {
    source
        .split(['/', ':', '?', '&', '@'])
        .map(|word| word.trim_end_matches(".git"))
        .filter(|word| !matches!(*word, "" | "." | ".."))
}

pub(crate) fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start)) || matches!(source, "." | "..")
}

/// Fails if a source that is not local has the form of neither a registry's address nor a URL.
pub(crate) fn check_remote(source: &str) -> Result<(), Fault> {
    let first = source.split('/').next().unwrap_or_default();
    if source.starts_with('/')
        || source.contains(':')
        || first.contains('.')
        || source.split('/').count() >= 3
    {
        return Ok(());
    }
    Err(Fault::new(Code::InvalidModuleCall, "the source is neither a path nor an address")
        .help(format_args!("start a path with `./` or `../`, as in `./{source}`")))
}
