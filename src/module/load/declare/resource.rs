//! The blocks that a provider gives meaning to: resources, data sources, checks and the like.

use std::sync::Arc;

use super::{Declarer, expect_names};
use crate::module::model::{Access, Definition, Kind, MergedBlock, Mode, Resource, repetition};

impl Declarer<'_> {
    pub(super) fn resource(&mut self, block: &Arc<MergedBlock>) {
        let kind = self.or_broken(Resource::read(block).map(Box::new).map(Kind::Resource));
        let access = match kind.repetition() {
            Some(None | Some((Mode::Enabled, _))) => Access::OneResource,
            Some(Some(_)) => Access::ManyResources,
            None => Access::Free,
        };
        let words = [&block.kind, &block.labels[0], &block.labels[1]].map(|name| name.text.as_str());
        let path = if block.is("resource") { &words[1..] } else { &words };
        let owner = self.define_block(path, kind, block);
        self.blueprint.names.entry(path).access = access;
        block.blocks_of("lifecycle").for_each(|lifecycle| self.check_assertions(lifecycle));
        self.body(Some(owner), block);
    }

    pub(super) fn check(&mut self, block: &Arc<MergedBlock>) {
        for data in block.blocks_of("data") {
            if self.report(expect_names(data)).is_some() {
                self.resource(data);
            }
        }
        self.check_assertions(block);
        if self.is_first(block) {
            self.body(None, block);
        }
    }

    fn check_assertions(&mut self, block: &MergedBlock) {
        let rules = block.blocks.iter().filter(|rule| rule.meaning_of("error_message").is_some());
        self.blueprint.errors.extend(rules.filter_map(|rule| rule.as_assertion().err()));
    }

    /// Declares a `provider` or an `action` block.
    pub(super) fn unnamed(&mut self, block: &Arc<MergedBlock>) {
        if self.is_first(block)
            && let Some(repetition) = self.report(repetition::read(block))
        {
            let kind = Kind::Unnamed(Box::new(repetition));
            let owner = self.blueprint.add(Definition::of_block(kind, "", &block.address(), block));
            self.body(Some(owner), block);
        }
    }
}
