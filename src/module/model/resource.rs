//! A declared resource, data source or ephemeral resource.

use super::merged_block::MergedBlock;
use super::repetition::{self, Repetition};
use crate::diagnostic::Diagnostic;
use crate::syntax;
use crate::text::Str;
use crate::value::Marks;

pub(crate) struct Resource {
    pub repetition: Repetition,
    /// Those that every instance has.
    pub marks: Marks,
    /// The provider's local name: that in the argument `provider`, or else the start of the type.
    #[expect(dead_code)]
    pub provider: Str,
}

impl Resource {
    /// Reads a block that has its two labels.
    pub fn read(block: &MergedBlock) -> Result<Self, Diagnostic> {
        let chosen = block.get("provider").and_then(|provider| match provider.literal_text() {
            Some(quoted) => quoted.split('.').next(),
            None => Some(syntax::references(&provider.expr).first()?.root),
        });
        Ok(Self {
            repetition: repetition::read(block)?,
            marks: if block.is("ephemeral") { Marks::EPHEMERAL } else { Marks::NONE },
            provider: chosen.or(block.labels[0].text.split('_').next()).unwrap_or_default().into(),
        })
    }
}
