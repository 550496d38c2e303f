//! Whether a version constraint makes any difference to the schemas that a tree of modules gets.

use std::path::Path;

use super::{Providers, Requirement};

impl Providers {
    /// False if a tree at `folder` certainly gets the same version of the provider without this requirement.
    pub fn is_narrowed_by(&self, requirement: &Requirement, folder: &Path) -> bool {
        self.schema_source.is_some() || self.keeps_choice(requirement, folder) != Some(true)
    }

    #[cfg(feature = "plugins")]
    fn keeps_choice(&self, requirement: &Requirement, folder: &Path) -> Option<bool> {
        let address = super::Address::of(requirement).ok()?;
        let chosen = |requirements: Option<&Requirement>| {
            let root = super::Root::sealed(folder.to_owned(), requirements);
            Some(self.plugins(&root)?.choose(&address, &root.request(&address, self).ok()?))
        };
        Some(chosen(Some(requirement))? == chosen(None)?)
    }

    #[cfg(not(feature = "plugins"))]
    fn keeps_choice(&self, _: &Requirement, _: &Path) -> Option<bool> {
        None
    }
}
