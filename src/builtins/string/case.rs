//! Case mappings that turn one code point into one, as Unicode 15.0 has them.
//!
//! The standard library has the full mappings, in which `ß` becomes `SS`, and a later Unicode.

pub(super) fn upper(c: char) -> char {
    let shifted = |by| char::from_u32(u32::from(c) + by).unwrap_or(c);
    match c {
        // A Greek vowel keeps its iota subscript.
        'ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ' => shifted(8),
        'ᾳ' | 'ῃ' | 'ῳ' => shifted(9),
        _ => only(c, c.to_uppercase()),
    }
}

pub(super) fn lower(c: char) -> char {
    if c == 'İ' { 'i' } else { only(c, c.to_lowercase()) }
}

/// The form of `c` at the start of a word.
pub(super) fn title(c: char) -> char {
    match c {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        // Georgian has capitals, but starts no word with one.
        'ა'..='ჿ' => c,
        _ => upper(c),
    }
}

/// The one code point that `c` maps to, or else `c` itself.
fn only(c: char, mut mapped: impl Iterator<Item = char>) -> char {
    match (mapped.next(), mapped.next()) {
        (Some(other), None) if !is_recent(c) && !is_recent(other) => other,
        _ => c,
    }
}

/// Whether it is one of the cased letters that came after Unicode 15.0.
fn is_recent(c: char) -> bool {
    matches!(
        u32::from(c),
        0x1C89 | 0xA7CB..=0xA7CF | 0xA7D2 | 0xA7D4 | 0xA7DA..=0xA7F1 | 0x10D40..=0x10D8F | 0x16EA0..=0x16EDF
    )
}
