//! What an embedder lets plain files use beyond attributes and blocks.

/// The parts of a module's language that plain files may use. By default there are none, and a block
/// named `variable`, `locals` or `dynamic` is a block like any other.
///
/// ```
/// use hclx::{Engine, PlainFiles};
///
/// let like_nomad = PlainFiles::new().variable_blocks().locals_blocks().dynamic_blocks();
/// let engine = Engine::builder().plain_files(like_nomad).build()?;
/// # Ok::<(), hclx::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use = "options take effect through `EngineBuilder::plain_files`"]
pub struct PlainFiles {
    pub(crate) has_variable_blocks: bool,
    pub(crate) has_locals_blocks: bool,
    pub(crate) has_dynamic_blocks: bool,
    pub(crate) has_engine_variables: bool,
}

impl PlainFiles {
    /// Attributes and blocks alone, with any given value as `var.NAME`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Top-level `variable` blocks declare `var.NAME`, with types, defaults and validation.
    pub fn variable_blocks(self) -> Self {
        Self { has_variable_blocks: true, ..self }
    }

    /// Top-level `locals` blocks declare `local.NAME`.
    pub fn locals_blocks(self) -> Self {
        Self { has_locals_blocks: true, ..self }
    }

    /// A `dynamic` block makes a block for each element of a collection.
    pub fn dynamic_blocks(self) -> Self {
        Self { has_dynamic_blocks: true, ..self }
    }

    /// Each of the engine's [variables](crate::EngineBuilder::variable) is declared as `var.NAME`, so that
    /// the checker knows its type. Only those that a file uses need a value.
    pub fn engine_variables(self) -> Self {
        Self { has_engine_variables: true, ..self }
    }

    /// Whether a top-level block of this kind declares names, and so is no part of the file's value.
    pub(crate) fn declares_names(self, kind: &str) -> bool {
        (self.has_variable_blocks && kind == "variable") || (self.has_locals_blocks && kind == "locals")
    }
}
