//! Strings, sorted keys, graphemes and quoting.

mod graphemes;
mod keys;
mod quote;
mod string;

pub(crate) use graphemes::{grapheme_count, reverse_graphemes, split_graphemes};
pub(crate) use keys::Keys;
pub(crate) use quote::{Literal, Quoted};
pub use string::Str;
pub(crate) use string::{same_text, sort_by_text, swaps_for};
