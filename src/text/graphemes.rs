//! Characters as a reader counts them: the grapheme clusters of Unicode 15.0, which OpenTofu has.

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

/// The characters of `text`, in order.
fn graphemes(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.graphemes(true).flat_map(|cluster| {
        let pieces = conjunct_joint(cluster).is_some().then(|| split_conjuncts(cluster));
        pieces.is_none().then_some(cluster).into_iter().chain(pieces.into_iter().flatten())
    })
}

/// The number of characters in `text`.
pub(crate) fn grapheme_count(text: &str) -> usize {
    if is_one_per_byte(text) { text.len() } else { graphemes(text).count() }
}

/// The characters of `text`, last one first.
pub(crate) fn reverse_graphemes(text: &str) -> String {
    if is_one_per_byte(text) { text.chars().rev().collect() } else { graphemes(text).rev().collect() }
}

/// The first `count` characters of `text`, or all if there are fewer, and the rest.
pub(crate) fn split_graphemes(text: &str, count: usize) -> (&str, &str) {
    // The byte after the cut matters too, since it may start an accent.
    if is_one_per_byte(&text[..text.ceil_char_boundary(count.saturating_add(1))]) {
        return text.split_at(count.min(text.len()));
    }
    text.split_at(graphemes(text).take(count).map(str::len).sum())
}

/// CR LF is the only cluster of several ASCII characters.
fn is_one_per_byte(text: &str) -> bool {
    text.is_ascii() && !text.contains('\r')
}

fn split_conjuncts(mut cluster: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(joint) = conjunct_joint(cluster) {
        pieces.push(&cluster[..joint]);
        cluster = &cluster[joint..];
    }
    pieces.push(cluster);
    pieces
}

/// Where a consonant follows a virama. Later versions of Unicode join the two into one cluster.
fn conjunct_joint(cluster: &str) -> Option<usize> {
    let is_attached = |c: char| c == '\u{200d}' || c.general_category_group() == GeneralCategoryGroup::Mark;
    // The Thai and Lao vowels AM are the only such letters that have always been joined.
    let is_consonant =
        |c: char| c.general_category() == GeneralCategory::OtherLetter && !matches!(c, '\u{e33}' | '\u{eb3}');
    let mut pairs = cluster.char_indices().skip(1).zip(cluster.chars());
    pairs.find(|&((_, c), before)| is_attached(before) && is_consonant(c)).map(|((at, _), _)| at)
}
