//! One wrong path that is written in many places is one mistake.

use std::collections::hash_map::Entry;

use crate::diagnostic::{Code, Diagnostic, Location};

/// Merges the reports that one declared object lacks one attribute into the first of each file, which then
/// lists the other places. `findings` must be in the order in which they are shown.
pub(crate) fn with_places_grouped(findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let (mut firsts, mut grouped) =
        (foldhash::HashMap::<_, usize>::default(), Vec::<(Diagnostic, Vec<Location>)>::new());
    for finding in findings {
        let is_about_a_type = matches!(finding.code(), Code::MissingAttribute | Code::NeverSucceeds);
        let (Some(at), [declared], true) = (finding.location(), finding.related(), is_about_a_type) else {
            grouped.push((finding, Vec::new()));
            continue;
        };
        let names = [at, &declared.location].map(|place| place.source.name().to_owned());
        match firsts.entry((finding.code(), names, declared.location.span, finding.detail().to_owned())) {
            Entry::Occupied(first) => grouped[*first.get()].1.push(at.clone()),
            Entry::Vacant(first) => {
                first.insert(grouped.len());
                grouped.push((finding, Vec::new()));
            }
        }
    }
    let with_places = |(first, others): (Diagnostic, Vec<Location>)| {
        others.into_iter().fold(first, |first, at| first.with_repeat(at))
    };
    grouped.into_iter().map(with_places).collect()
}
