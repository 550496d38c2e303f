use std::ops::Deref;

use triomphe::ThinArc;

use super::Str;
use super::string::{same_text, sort_by_text, text_order};

/// The sorted, distinct keys of a map, an object or an object type.
///
/// Everything that one constructor or one type makes shares one array.
#[derive(Clone)]
pub(crate) struct Keys(ThinArc<usize, Str>);

impl Keys {
    /// `keys` must be sorted and distinct.
    pub fn from_sorted(keys: Vec<Str>) -> Self {
        debug_assert!(keys.is_sorted_by(|a, b| a < b));
        let bytes = keys.iter().map(|key| size_of::<Str>() + key.len()).sum();
        Self(ThinArc::from_header_and_iter(bytes, keys.into_iter()))
    }

    /// Sorts entries by key, and separates the keys from the values. Of equal keys the last wins.
    pub fn split<T>(mut entries: Vec<(Str, T)>) -> (Self, Vec<T>) {
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            sort_by_text(&mut entries, |(key, _)| key);
            entries.dedup_by(|later, kept| {
                let repeats = later.0 == kept.0;
                if repeats {
                    std::mem::swap(later, kept);
                }
                repeats
            });
        }
        let (keys, values) = entries.into_iter().unzip();
        (Self::from_sorted(keys), values)
    }

    /// Where `key` stands.
    #[inline]
    pub fn position(&self, key: &str) -> Option<usize> {
        // Comparing for equality looks at the lengths first, which beats a search among few keys.
        if self.len() <= 8 {
            return self.iter().position(|known| same_text(known, key));
        }
        self.binary_search_by(|known| text_order(known, key)).ok()
    }

    /// Roughly the bytes that the keys take.
    pub fn weight(&self) -> usize {
        self.0.header.header
    }
}

impl Deref for Keys {
    type Target = [Str];

    #[inline]
    fn deref(&self) -> &[Str] {
        &self.0.slice
    }
}

impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ptr() == other.0.as_ptr() || **self == **other
    }
}

impl Eq for Keys {}
