//! Reads `.terraform.lock.hcl`.

use std::collections::BTreeMap;
use std::path::Path;

use super::address::Address;
use crate::diagnostic::{Code, Fault, Limits, Source};
use crate::host::{EntryKind, Host};
use crate::schema::Version;
use crate::syntax::{ExprKind, parse_body};

pub(crate) const LOCK_FILE: &str = ".terraform.lock.hcl";

/// The version that `init` chose for each provider.
pub(super) type LockFile = BTreeMap<Address, Version>;

/// The lock file in `folder`. One that does not exist is empty.
pub(super) fn read(host: &dyn Host, folder: &Path) -> Result<LockFile, Fault> {
    let (path, limits) = (folder.join(LOCK_FILE), Limits::default());
    if !host.kind(&path).is_ok_and(|kind| kind == EntryKind::File) {
        return Ok(LockFile::new());
    }
    let broken =
        || Fault::new(Code::ProviderFailure, "the provider lock file is not valid").detail(path.display());
    let bytes = host
        .read(&path, &limits)
        .map_err(|fault| fault.restate(Code::ProviderFailure, "the provider lock file cannot be read"))?;
    let source =
        Source::decode(path.to_string_lossy(), &bytes).map_err(|error| broken().caused_by([error]))?;
    let (body, errors) = parse_body(&source, &limits);
    if !errors.is_empty() {
        return Err(broken().caused_by(errors));
    }
    let mut locked = LockFile::new();
    for entry in body.blocks.iter().filter(|block| block.kind.text == "provider") {
        let Some(address) = entry.labels.first().and_then(|label| Address::parse(&label.text)) else {
            continue;
        };
        let attribute = entry.body.attributes.iter().find(|attribute| attribute.name.text == "version");
        let version = match attribute.map(|attribute| &attribute.value.kind) {
            Some(ExprKind::String(version)) => version.parse().ok(),
            _ => None,
        };
        let version = version.ok_or_else(|| {
            broken().related(source.at(entry.span), "this entry needs a `version`, such as \"1.2.0\"")
        })?;
        locked.entry(address).or_insert(version);
    }
    Ok(locked)
}
