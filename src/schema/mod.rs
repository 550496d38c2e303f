//! What a block may hold. One type describes the language's own blocks and those of providers.

mod block;

pub use block::{ArgumentKind, ArgumentSchema, BlockSchema, NestedBlock, Nesting, Others, Presence};
