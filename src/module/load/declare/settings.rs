//! The blocks that have no values: `terraform`, `moved` and `removed`.

use indexmap::IndexMap;

use super::Declaring;
use crate::diagnostic::Diagnostic;
use crate::module::model::{MergedBlock, SourceExpr};
use crate::providers::Requirement;
use crate::syntax::ExprKind;

impl Declaring<'_> {
    pub(super) fn settings(&mut self, section: &MergedBlock) -> Result<(), Diagnostic> {
        section.expect_labels(&[])?;
        let blocks = ["required_providers", "backend", "cloud", "provider_meta", "encryption"];
        self.reject_strays(section, &["required_version", "experiments", "language"], &blocks);
        let mut lists = section.blocks.iter().filter(|block| block.is("required_providers"));
        if section.is_override() {
            return Ok(());
        }
        lists.try_for_each(|list| self.expect_first("required_providers".into(), list))
    }

    pub(super) fn refactoring(&mut self, section: &MergedBlock) -> Result<(), Diagnostic> {
        section.expect_labels(&[])?;
        let (arguments, blocks): (&[&str], &[&str]) = if section.is("moved") {
            (&["from", "to"], &[])
        } else {
            (&["from"], &["lifecycle", "provisioner"])
        };
        self.reject_strays(section, arguments, blocks);
        arguments.iter().try_for_each(|name| section.require(name).map(drop))
    }
}

/// The entries of every `required_providers` block. Of two with one name, the later one comes from an override.
pub(crate) fn requirements(blocks: &[MergedBlock]) -> Vec<Requirement> {
    let blocks = blocks.iter().filter(|section| section.is("terraform")).flat_map(|section| &section.blocks);
    let entries = blocks.filter(|block| block.is("required_providers")).flat_map(|block| &block.arguments);
    let by_name: IndexMap<_, _> = entries.map(|entry| (entry.name.text.as_str(), &entry.value)).collect();
    let requirement = |(name, entry): (&str, &SourceExpr)| Requirement {
        name: name.to_owned(),
        source: field(entry, "source").map(str::to_owned),
        version: field(entry, "version").or(entry.literal_text()).map(str::to_owned),
    };
    by_name.into_iter().map(requirement).collect()
}

/// The text of one attribute in an object that is written out.
fn field<'a>(object: &'a SourceExpr, name: &str) -> Option<&'a str> {
    let ExprKind::Object(items) = &object.expr.kind else { return None };
    items.iter().find_map(|item| match (&item.key.kind, &item.value.kind) {
        (ExprKind::String(key), ExprKind::String(text)) if key == name => Some(text.as_str()),
        _ => None,
    })
}
