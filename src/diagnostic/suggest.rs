use std::borrow::Cow;

use super::Help;

const LISTED_NAMES: usize = 8;
const LONGEST_NAME: usize = 60;

/// Searching more names than these for each of many mistakes would make checking quadratic.
pub(crate) const MOST_SEARCHED: usize = 500;

/// Advice for a name that does not exist: the one that was probably meant, or else those that do.
pub(crate) fn suggest<S: AsRef<str>>(wrong: &str, available: impl IntoIterator<Item = S>) -> Option<Help> {
    let available: Vec<S> = available.into_iter().collect();
    if let Some(help) = did_you_mean(wrong, &available) {
        return Some(help);
    }
    let listed =
        available.iter().take(LISTED_NAMES).map(|name| format!("`{}`", shorten(name.as_ref(), LONGEST_NAME)));
    let listed: Vec<_> = listed.collect();
    match available.len() {
        0 => None,
        count if count <= LISTED_NAMES => Some(format!("available: {}", listed.join(", ")).into()),
        count => Some(format!("available: {} and {} more", listed.join(", "), count - LISTED_NAMES).into()),
    }
}

/// Advice, with an edit, if `wrong` is close to one of the `available` names.
pub(crate) fn did_you_mean<S: AsRef<str>>(
    wrong: &str,
    available: impl IntoIterator<Item = S>,
) -> Option<Help> {
    closest(wrong, available).map(|name| Help::did_you_mean(wrong, &name))
}

/// The name that `wrong` is most likely a typo of, if any is close.
pub(crate) fn closest<S: AsRef<str>>(wrong: &str, available: impl IntoIterator<Item = S>) -> Option<String> {
    let wrong = shorten(wrong, LONGEST_NAME).to_lowercase();
    let ranked = available.into_iter().filter_map(|name| {
        let name = shorten(name.as_ref(), LONGEST_NAME);
        Some((distance(&wrong, &name.to_lowercase())?, name.into_owned()))
    });
    ranked.min().map(|(_, name)| name)
}

/// The names to suggest from. A small table gives all of its names. A large one gives only those that are
/// one edit away from `wrong`, which are found by asking whether it `has` each.
pub(crate) fn shortlist<'a, S: AsRef<str> + 'a>(
    wrong: &str,
    names: impl ExactSizeIterator<Item = &'a S>,
    has: impl Fn(&str) -> bool,
) -> Vec<Cow<'a, str>> {
    if names.len() <= MOST_SEARCHED {
        return names.map(|name| name.as_ref().into()).collect();
    }
    let (mut found, mut candidate) = (Vec::new(), String::new());
    let mut try_parts = |parts: &[&str]| {
        candidate.clear();
        candidate.extend(parts.iter().copied());
        found.extend(has(&candidate).then(|| candidate.clone().into()));
    };
    for at in (0..=wrong.len()).filter(|&at| wrong.len() <= LONGEST_NAME && wrong.is_char_boundary(at)) {
        let (before, rest) = wrong.split_at(at);
        let (this, after) = rest.split_at(rest.ceil_char_boundary(1));
        let (next, tail) = after.split_at(after.ceil_char_boundary(1));
        try_parts(&[before, after]);
        try_parts(&[before, next, this, tail]);
        for letter in "abcdefghijklmnopqrstuvwxyz0123456789_-".split_inclusive(|_| true) {
            try_parts(&[before, letter, rest]);
            try_parts(&[before, letter, after]);
        }
    }
    found
}

/// How far apart two names are, if they are close enough for one to be a typo of the other.
fn distance(wrong: &str, name: &str) -> Option<usize> {
    let shorter = wrong.len().min(name.len());
    let one_holds_the_other = (shorter >= 3 && name.starts_with(wrong))
        || (shorter >= 4 && (wrong.contains(name) || name.contains(wrong)));
    let most = if one_holds_the_other { usize::MAX } else { (shorter + 1) / 3 };
    let may_be_close = least_distance(wrong, name) <= most;
    let edits = may_be_close.then(|| strsim::osa_distance(wrong, name)).filter(|edits| *edits <= most)?;
    (one_holds_the_other || !differ_in_one_unlike_word(wrong, name)).then_some(edits)
}

/// A quick lower bound of the distance: each character that one name has more often than the other needs an edit.
fn least_distance(a: &str, b: &str) -> usize {
    let mut surplus = [0isize; 64];
    a.chars().for_each(|letter| surplus[letter as usize % 64] += 1);
    b.chars().for_each(|letter| surplus[letter as usize % 64] -= 1);
    let total = |sign: isize| surplus.iter().map(|count| (sign * count).max(0)).sum::<isize>();
    total(1).max(total(-1)).unsigned_abs()
}

/// Whether two names differ in just one word, and by more than a typo, as `tag_keys` and `kms_keys` do.
fn differ_in_one_unlike_word(a: &str, b: &str) -> bool {
    let mut different = a.split('_').zip(b.split('_')).filter(|(a, b)| a != b);
    let (Some((one, other)), None) = (different.next(), different.next()) else { return false };
    let shared_start = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    a.matches('_').count() == b.matches('_').count()
        && shared_start < 4
        && strsim::osa_distance(one, other) > ((one.len().min(other.len()) + 1) / 3).max(1)
}

/// Cuts `text` to at most `width` characters and an ellipsis.
pub(crate) fn shorten(text: &str, width: usize) -> Cow<'_, str> {
    match text.char_indices().nth(width) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_the_closest_name_or_lists_them() {
        assert_eq!(suggest("idd", ["size", "id"]).unwrap().message(), "did you mean `id`?");
        assert_eq!(suggest("cidr_block", ["cidr", "zone"]).unwrap().message(), "did you mean `cidr`?");
        assert_eq!(suggest("owner", ["id", "size"]).unwrap().message(), "available: `id`, `size`");
        assert_eq!(suggest("owner", [""; 0]), None);
        assert_eq!(closest("tag_keys", ["kms_keys"]), None);
        assert_eq!(closest("tga_keys", ["kms_keys", "tag_keys"]).unwrap(), "tag_keys");
    }

    #[test]
    fn finds_one_typo_in_a_large_table() {
        let names: Vec<String> = (0..MOST_SEARCHED).map(|n| n.to_string()).chain(["zoné".into()]).collect();
        let advice = |wrong| suggest(wrong, shortlist(wrong, names.iter(), |name| name == "zoné"));
        for wrong in ["zonés", "oné", "znoé", "zoén", "toné"] {
            assert_eq!(advice(wrong).unwrap().message(), "did you mean `zoné`?");
        }
        assert_eq!(advice("region"), None);
    }
}
