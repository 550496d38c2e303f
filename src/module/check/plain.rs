//! Checks the blocks of one kind in a plain file, where `dynamic` makes some of them.

use std::sync::Arc;

use super::definition::DefinitionChecker;
use crate::module::model::document::BlockTemplate;
use crate::module::model::{DynamicHead, MergedBlock};

impl DefinitionChecker<'_> {
    pub(super) fn block_templates(&mut self, blocks: &[Arc<MergedBlock>]) -> Vec<BlockTemplate> {
        blocks.iter().filter_map(|block| self.block_template(block)).collect()
    }

    fn block_template(&mut self, written: &Arc<MergedBlock>) -> Option<BlockTemplate> {
        let template = |this: &mut Self, body: &MergedBlock| BlockTemplate {
            written: written.clone(),
            dynamic: None,
            attributes: Vec::from_iter(body.arguments.iter().map(|it| (it.clone(), this.compile(&it.value)))),
            blocks: this.block_templates(&body.blocks),
        };
        if !written.is("dynamic") {
            return Some(template(self, written));
        }
        let dynamic = written.as_dynamic()?;
        let (for_each, iterator) = (self.compile(dynamic.for_each), self.extras.len());
        let (labels, content) =
            self.with_iterator(dynamic.iterator, Some(dynamic.declaration), &for_each, |this| {
                (dynamic.labels.map(|labels| this.compile(labels)), template(this, dynamic.content))
            });
        Some(BlockTemplate { dynamic: Some(DynamicHead { for_each, iterator, labels }), ..content })
    }
}
