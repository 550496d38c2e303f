use std::borrow::Cow;

const LISTED_NAMES: usize = 8;
const LONGEST_NAME: usize = 60;

/// Advice for a name that does not exist: the one that was probably meant, or else those that do.
pub(crate) fn suggest<S: AsRef<str>>(wrong: &str, available: impl IntoIterator<Item = S>) -> Option<String> {
    let available: Vec<S> = available.into_iter().collect();
    if let Some(name) = closest(wrong, &available) {
        return Some(format!("did you mean `{name}`?"));
    }
    let listed =
        available.iter().take(LISTED_NAMES).map(|name| format!("`{}`", shorten(name.as_ref(), LONGEST_NAME)));
    let listed: Vec<_> = listed.collect();
    match available.len() {
        0 => None,
        count if count <= LISTED_NAMES => Some(format!("available: {}", listed.join(", "))),
        count => Some(format!("available: {} and {} more", listed.join(", "), count - LISTED_NAMES)),
    }
}

/// The name that `wrong` is most likely a slip for, if any is close.
pub(crate) fn closest<S: AsRef<str>>(wrong: &str, available: impl IntoIterator<Item = S>) -> Option<String> {
    let wrong = shorten(wrong, LONGEST_NAME).to_lowercase();
    let ranked = available.into_iter().filter_map(|name| {
        let name = shorten(name.as_ref(), LONGEST_NAME);
        Some((distance(&wrong, &name.to_lowercase())?, name.into_owned()))
    });
    ranked.min().map(|(_, name)| name)
}

/// How far apart two names are, if they are close enough for one to be a slip for the other.
fn distance(wrong: &str, name: &str) -> Option<usize> {
    let shorter = wrong.len().min(name.len());
    let one_holds_the_other = shorter >= 4 && (wrong.contains(name) || name.contains(wrong));
    let most = if one_holds_the_other { usize::MAX } else { (shorter + 1) / 3 };
    let may_be_close = wrong.chars().count().abs_diff(name.chars().count()) <= most;
    may_be_close.then(|| strsim::osa_distance(wrong, name)).filter(|edits| *edits <= most)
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
        assert_eq!(suggest("idd", ["size", "id"]).unwrap(), "did you mean `id`?");
        assert_eq!(suggest("cidr_block", ["cidr", "zone"]).unwrap(), "did you mean `cidr`?");
        assert_eq!(suggest("owner", ["id", "size"]).unwrap(), "available: `id`, `size`");
        assert_eq!(suggest("owner", [""; 0]), None);
    }
}
