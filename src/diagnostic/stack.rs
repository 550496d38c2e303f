//! Stack for recursion, on whatever thread the host calls from.

use super::Limits;

/// The stack for work that does not recurse.
const BASE: usize = 256 << 10;

/// The stack for one level of a value or of nested source, in a simple walk.
const PER_LEVEL: usize = if cfg!(debug_assertions) { 6 << 10 } else { 1 << 10 };

/// The stack for one node of a tree that is being checked or evaluated.
const PER_NODE: usize = if cfg!(debug_assertions) { 8 << 10 } else { 4 << 10 };

impl Limits {
    /// Runs `work` with enough stack to walk any source and value that these limits allow.
    pub(crate) fn with_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        self.with_stack_besides(self.nesting.min(1 << 16) * 2 * PER_LEVEL, work)
    }

    /// Runs `work` with enough stack to check or evaluate a tree of that height.
    #[inline]
    pub(crate) fn with_stack_for<T>(&self, height: usize, work: impl FnOnce() -> T) -> T {
        self.with_stack_besides(height * PER_NODE, work)
    }

    /// With the default limits, an optimised build asks for under 1 MiB to run a small tree.
    #[inline]
    fn with_stack_besides<T>(&self, bytes: usize, work: impl FnOnce() -> T) -> T {
        let needed = BASE + self.depth.min(1 << 17) * PER_LEVEL + bytes;
        stacker::maybe_grow(needed, needed.saturating_mul(4), work)
    }
}

/// A walk over this many levels fits any thread's stack.
pub(crate) const SHALLOW: usize = 32;

/// Takes one step into something that is `depth` levels deep, with more stack if that runs low.
///
/// A host can nest values beyond every limit, and still print, compare and drop them.
#[inline]
pub(crate) fn descend<T>(depth: usize, step: impl FnOnce() -> T) -> T {
    if depth <= SHALLOW { step() } else { with_room(step) }
}

#[cold]
#[inline(never)]
fn with_room<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(BASE, 16 * BASE, step)
}
