//! The blocks that only a provider could give meaning to: resources, data sources, checks and the like.

use super::Declaring;
use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::module::model::{Access, Definition, Kind, MergedBlock, Mode, Slot, SourceExpr, repetition};
use crate::syntax::ExprKind;
use crate::value::Marks;

const FLAGS: [&str; 2] = ["create_before_destroy", "prevent_destroy"];
const LIFECYCLE: [&str; 5] = [FLAGS[0], FLAGS[1], "enabled", "ignore_changes", "replace_triggered_by"];

impl Declaring<'_> {
    pub(super) fn resource(&mut self, mut section: MergedBlock) -> Result<(), Diagnostic> {
        section.expect_names(&["type", "name"])?;
        let marks = if section.is("ephemeral") { Marks::EPHEMERAL } else { Marks::NONE };
        let repetition = repetition::take(&mut section);
        let access = match &repetition {
            Ok(None | Some((Mode::Enabled, _))) => Access::OneResource,
            Ok(Some(_)) => Access::ManyResources,
            Err(_) => Access::Free,
        };
        let kind = self.or_broken(repetition.map(|repetition| Kind::Resource(Box::new(repetition), marks)));
        let words = [&section.kind, &section.labels[0], &section.labels[1]].map(|name| name.text.as_str());
        let path = if section.is("resource") { &words[1..] } else { &words };
        let owner = self.define(path, kind, Some(section.location()));
        self.blueprint.names.entry(path).access = access;
        self.take_depends_on(owner, &mut section);
        self.report(section.expect_at_most_one("lifecycle"));
        for lifecycle in section.blocks.iter_mut().filter(|block| block.is("lifecycle")) {
            self.lifecycle(owner, lifecycle);
        }
        self.body(Some(owner), section);
        Ok(())
    }

    /// Leaves only the conditions in the block, since its arguments are no values.
    fn lifecycle(&mut self, owner: Slot, lifecycle: &mut MergedBlock) {
        self.reject_strays(lifecycle, &LIFECYCLE, &["precondition", "postcondition"]);
        for flag in FLAGS {
            self.report(lifecycle.flag(flag, self.limits));
        }
        if let Some(SourceExpr { source, expr }) = lifecycle.take("replace_triggered_by")
            && let ExprKind::Tuple(triggers) = expr.kind
        {
            let triggers =
                triggers.into_iter().map(|expr| (owner, SourceExpr { source: source.clone(), expr }));
            self.blueprint.triggers.extend(triggers);
        }
        lifecycle.arguments.clear();
        lifecycle.blocks.retain(|rule| rule.is("precondition") || rule.is("postcondition"));
        lifecycle.blocks.retain(|rule| self.report(rule.check_assertion()).is_some());
    }

    pub(super) fn check(&mut self, mut section: MergedBlock) -> Result<(), Diagnostic> {
        section.expect_names(&["name"])?;
        self.reject_strays(&section, &[], &["assert", "data"]);
        for data in section.take_blocks("data") {
            let outcome = self.resource(data);
            self.report(outcome);
        }
        self.expect_first(format!("check.{}", section.name()), &section)?;
        if !section.blocks.iter().any(|block| block.is("assert")) {
            return Err(
                Fault::new(Code::InvalidBlock, "a check needs an `assert` block").at(section.location())
            );
        }
        section.blocks.retain(|rule| rule.is("assert") && self.report(rule.check_assertion()).is_some());
        self.body(None, section);
        Ok(())
    }

    pub(super) fn provider(&mut self, mut section: MergedBlock) -> Result<(), Diagnostic> {
        section.expect_labels(&["name"])?;
        self.expect_first(section.address(), &section)?;
        let instances = Kind::Resource(Box::new(repetition::take(&mut section)?), Marks::NONE);
        let owner = self.blueprint.add(Definition::new(instances, "", "provider", Some(section.location())));
        self.body(Some(owner), section);
        Ok(())
    }

    pub(super) fn import(&mut self, mut section: MergedBlock) -> Result<(), Diagnostic> {
        section.expect_labels(&[])?;
        self.reject_strays(&section, &["to", "id", "provider", "for_each"], &[]);
        section.require("id")?;
        section.take_required("to")?;
        self.blueprint.import.get_or_insert(section.location());
        self.body(None, section);
        Ok(())
    }
}
