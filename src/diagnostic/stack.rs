//! Walks over values of any depth. A host can nest them beyond every limit, and still print and drop them.

/// A walk over this many levels fits any thread's stack.
pub(crate) const SHALLOW: usize = 32;

/// Takes one step into something that is `depth` levels deep, with more stack if that runs low.
#[inline]
pub(crate) fn descend<T>(depth: usize, step: impl FnOnce() -> T) -> T {
    if depth <= SHALLOW { step() } else { with_room(step) }
}

#[cold]
#[inline(never)]
fn with_room<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, step)
}
