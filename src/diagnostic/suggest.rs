use std::borrow::Cow;

const LISTED_NAMES: usize = 8;

/// Advice for a name that does not exist: the one that was probably meant, or else those that do.
pub(crate) fn suggest<S: AsRef<str>>(wrong: &str, available: impl IntoIterator<Item = S>) -> Option<String> {
    let available: Vec<S> = available.into_iter().collect();
    let names = || available.iter().map(|name| shorten(name.as_ref(), 60));
    let wrong = shorten(wrong, 60).to_lowercase();
    let closest = names()
        .filter_map(|name| Some((distance(&wrong, &name.to_lowercase())?, name)))
        .min_by_key(|(distance, _)| *distance);
    if let Some((_, name)) = closest {
        return Some(format!("did you mean `{name}`?"));
    }
    let listed: Vec<_> = names().take(LISTED_NAMES).map(|name| format!("`{name}`")).collect();
    match available.len() {
        0 => None,
        count if count <= LISTED_NAMES => Some(format!("available: {}", listed.join(", "))),
        count => Some(format!("available: {} and {} more", listed.join(", "), count - LISTED_NAMES)),
    }
}

/// How far apart two names are, if they are close enough for one to be a slip for the other.
fn distance(wrong: &str, name: &str) -> Option<usize> {
    let edits = strsim::osa_distance(wrong, name);
    let shorter = wrong.len().min(name.len());
    let one_holds_the_other = shorter >= 4 && (wrong.contains(name) || name.contains(wrong));
    (edits <= (shorter + 1) / 3 || one_holds_the_other).then_some(edits)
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
