//! The providers that a module requires.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::module::model::{Argument, MergedBlock, SourceExpr};
use crate::providers::Requirement;
use crate::syntax::{Expr, ExprKind};

/// The entries of every `required_providers` block. Of two with one name, the later one comes from an override.
pub(super) fn entries(blocks: &[Arc<MergedBlock>]) -> IndexMap<&str, &Argument> {
    let settings = blocks.iter().filter(|block| block.is("terraform"));
    let lists = settings.flat_map(|settings| settings.blocks_of("required_providers"));
    lists.flat_map(|list| &list.arguments).map(|entry| (entry.name.text.as_str(), entry)).collect()
}

pub(super) fn requirements(blocks: &[Arc<MergedBlock>]) -> Vec<Requirement> {
    let requirement = |(name, Argument { value, .. }): (&str, &Argument)| Requirement {
        name: name.to_owned(),
        source: text_field(value, "source").map(str::to_owned),
        version: text_field(value, "version").or(value.literal_text()).map(str::to_owned),
    };
    let mut all = Vec::from_iter(entries(blocks).into_iter().map(requirement));
    // An older module gives the versions in its `provider` block.
    for block in blocks.iter().filter(|block| block.is("provider")) {
        let Some(version) = block.get("version").and_then(SourceExpr::literal_text) else { continue };
        match all.iter_mut().find(|known| known.name == block.name()) {
            Some(Requirement { version: Some(known), .. }) => *known = format!("{known}, {version}"),
            Some(known) => known.version = Some(version.to_owned()),
            None => all.push(Requirement {
                name: block.name().into(),
                source: None,
                version: Some(version.into()),
            }),
        }
    }
    all
}

/// One attribute of an object that is written out.
pub(super) fn field<'a>(object: &'a SourceExpr, name: &str) -> Option<&'a Expr> {
    let ExprKind::Object(items) = &object.expr.kind else { return None };
    items
        .iter()
        .find(|item| matches!(&item.key.kind, ExprKind::String(key) if key == name))
        .map(|item| &item.value)
}

fn text_field<'a>(object: &'a SourceExpr, name: &str) -> Option<&'a str> {
    if let ExprKind::String(text) = &field(object, name)?.kind { Some(text) } else { None }
}
