//! What `:why` prints.

use std::fmt::Write;

use hclx::ide::Prompt;
use hclx::{Error, Session, Source};

/// The value, the definition of a local, the values that it is made from, and the origins of its unknowns.
pub(super) fn explain(session: &mut Session, source: &Source) -> Result<String, Error> {
    let found = session.why(source)?;
    let mut text = format!("is {}", found.value.brief());
    if let Some(place) = &found.definition {
        let definition = Prompt::new(session).text_at(place);
        // The lines after the first still have the indentation of their file.
        _ = write!(text, "\ndefined at {place} as\n  {definition}");
    }
    let inputs = found.inputs.iter().filter(|(address, _)| address != source.text());
    let inputs = Vec::from_iter(inputs.map(|(address, value)| format!("{address} = {}", value.brief())));
    let origins = Vec::from_iter(found.origins.iter().map(ToString::to_string));
    for (heading, lines) in [("made from", inputs), ("unknown because", origins)] {
        if !lines.is_empty() {
            _ = write!(text, "\n{heading}\n  {}", lines.join("\n  "));
        }
    }
    Ok(text)
}
