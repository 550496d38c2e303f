use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use ecow::EcoString;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// A string of the language: always in Unicode's normal form C, and cheap to clone.
#[derive(Clone, Default)]
pub struct Str(EcoString);

impl Str {
    /// Takes text that is already normal, such as ASCII or a part of another `Str`.
    #[inline]
    pub(crate) fn normal(text: &str) -> Self {
        debug_assert!(unicode_normalization::is_nfc(text));
        Self(copy(text))
    }

    /// Shares the allocation of `text`, if it is normal already.
    #[inline]
    pub(crate) fn shared(text: &EcoString) -> Self {
        normalized(text).unwrap_or_else(|| Self(text.clone()))
    }

    /// A copy that `change` has edited in place, if the text is ASCII.
    #[inline]
    pub(crate) fn map_ascii(&self, change: impl FnOnce(&mut str)) -> Option<Self> {
        let mut text = is_ascii(self.as_bytes())
            .then(|| if self.0.is_inline() { self.0.clone() } else { copy(self) })?;
        change(text.make_mut());
        Some(Self(text))
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Most strings are short names, for which a call of `memcmp` costs more than the comparison.
#[inline(always)]
pub(crate) fn same_text(a: &str, b: &str) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    let (a, b) = (a.as_bytes(), b.as_bytes());
    a.len() == b.len()
        && match a.len() {
            0..2 => a.first() == b.first(),
            2..4 => same_ends::<2>(a, b),
            4..8 => same_ends::<4>(a, b),
            8..=16 => same_ends::<8>(a, b),
            _ => a == b,
        }
}

/// The order of two texts by their bytes. The first few most often settle it, without a call.
#[inline]
pub(super) fn text_order(a: &str, b: &str) -> Ordering {
    match (a.as_bytes().first_chunk(), b.as_bytes().first_chunk()) {
        (Some(&x), Some(&y)) => u64::from_be_bytes(x).cmp(&u64::from_be_bytes(y)).then_with(|| a.cmp(b)),
        _ => a.bytes().cmp(b.bytes()),
    }
}

/// Sorts by a text that each item has, and keeps the order of equal ones.
pub(crate) fn sort_by_text<T>(items: &mut [T], text: impl Fn(&T) -> &str) {
    if items.len() <= 8 {
        for end in 1..items.len() {
            let place =
                items[..end].partition_point(|item| text_order(text(item), text(&items[end])).is_le());
            items[place..=end].rotate_right(1);
        }
        return;
    }
    let order = sorted_order(items.iter().map(text).collect());
    let swaps = swaps_for(order.iter().map(|&(_, source)| source));
    swaps.into_iter().enumerate().for_each(|(index, source)| items.swap(index, source));
}

/// What to swap each position with in turn, so that it gets the item that stood at its `source`.
pub(crate) fn swaps_for(sources: impl ExactSizeIterator<Item = usize>) -> Vec<usize> {
    let mut swaps = Vec::with_capacity(sources.len());
    for mut source in sources {
        // An item that has been swapped away is found where its first place now points.
        while let Some(&moved_to) = swaps.get(source) {
            source = moved_to;
        }
        swaps.push(source);
    }
    swaps
}

/// The position of each text, in their order, after a number that stands for it.
fn sorted_order(texts: Vec<&str>) -> Vec<(u128, usize)> {
    let shared = texts.iter().fold(texts[0].len(), |shared, text| {
        texts[0].bytes().zip(text.bytes()).take(shared).take_while(|(a, b)| a == b).count()
    });
    // Sorting 16 bytes of each text as one number lets nearly all comparisons skip the heap.
    let rank = |text: &&str| {
        let rest = &text.as_bytes()[shared..];
        let short = || rest.iter().rev().fold(0, |rank, &byte| rank >> 8 | u128::from(byte) << 120);
        rest.first_chunk().map_or_else(short, |bytes| u128::from_be_bytes(*bytes))
    };
    let mut order: Vec<(u128, usize)> = texts.iter().map(rank).zip(0..).collect();
    order.sort_unstable_by_key(|&(rank, _)| rank);
    for tied in order.chunk_by_mut(|a, b| a.0 == b.0).filter(|tied| tied.len() > 1) {
        tied.sort_unstable_by_key(|&(_, index)| (texts[index], index));
    }
    order
}

impl PartialEq for Str {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        same_text(self, other)
    }
}

impl Eq for Str {}

impl PartialOrd for Str {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Str {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        text_order(self, other)
    }
}

impl Hash for Str {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

/// `EcoString::from` copies long text byte by byte, and `push_str` in one go.
#[inline]
fn copy(text: &str) -> EcoString {
    if text.len() <= EcoString::INLINE_LIMIT {
        return text.into();
    }
    let mut copy = EcoString::with_capacity(text.len());
    copy.push_str(text);
    copy
}

/// The text in normal form, unless it is plainly in that form already.
#[inline(always)]
fn normalized(text: &str) -> Option<Str> {
    #[cold]
    fn beyond_ascii(text: &str) -> Option<Str> {
        let is_normal = is_nfc_quick(text.chars()) == IsNormalized::Yes;
        (!is_normal).then(|| Str(text.nfc().collect::<String>().into()))
    }
    if is_ascii(text.as_bytes()) { None } else { beyond_ascii(text) }
}

/// For a short text, this looks at two overlapping words and needs no loop.
#[inline(always)]
fn is_ascii(bytes: &[u8]) -> bool {
    #[inline(always)]
    fn has_ascii_ends<const N: usize>(bytes: &[u8]) -> bool {
        let high_bits = |end: Option<&[u8; N]>| end.into_iter().flatten().fold(0, |all, byte| all | byte);
        (high_bits(bytes.first_chunk()) | high_bits(bytes.last_chunk())).is_ascii()
    }
    match bytes.len() {
        4..8 => has_ascii_ends::<4>(bytes),
        8..=16 => has_ascii_ends::<8>(bytes),
        _ => bytes.is_ascii(),
    }
}

impl From<&str> for Str {
    #[inline]
    fn from(text: &str) -> Self {
        normalized(text).unwrap_or_else(|| Self(copy(text)))
    }
}

impl From<String> for Str {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Str {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Str {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compares_and_sorts_as_plain_strings_do() {
        let mut random = fastrand::Rng::with_seed(1);
        for prefix in ["", "a long start that all of them share/"] {
            let mut text = |_| {
                let letters = (0..random.usize(..20)).map(|_| ['a', 'a', 'a', 'b', '\0'][random.usize(..5)]);
                prefix.chars().chain(letters).collect::<String>()
            };
            let texts: Vec<String> = (0..300).map(&mut text).collect();
            for (a, b) in texts.iter().flat_map(|a| texts.iter().map(move |b| (a, b))) {
                assert_eq!((same_text(a, b), text_order(a, b)), (a == b, a.cmp(b)), "{a:?} {b:?}");
            }
            for length in [0, 2, 8, 9, 300] {
                let mut sorted: Vec<_> = texts.iter().take(length).enumerate().collect();
                let mut expected = sorted.clone();
                sort_by_text(&mut sorted, |(_, text)| text);
                expected.sort_by_key(|(_, text)| *text);
                assert_eq!(sorted, expected);
            }
        }
    }
}
