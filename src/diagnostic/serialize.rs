//! A diagnostic as data, in the form of those in `tofu validate -json`.

use serde::ser::{Serialize, SerializeMap, SerializeStruct, Serializer};

use super::{Diagnostic, Error, Location, Position};

/// A snippet holds at most this many bytes on each side of its highlight, and of the highlight itself.
const LONGEST_PART: usize = 2000;

/// `severity`, `code`, `summary` and `detail`, and then `range` and `snippet` if it has a place.
impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(if self.location().is_some() { 6 } else { 4 }))?;
        map.serialize_entry("severity", self.severity().name())?;
        map.serialize_entry("code", self.code().name())?;
        map.serialize_entry("summary", self.summary())?;
        map.serialize_entry("detail", &self.full_detail())?;
        if let Some(location) = self.location() {
            map.serialize_entry("range", location)?;
            map.serialize_entry("snippet", &Snippet { location, text: self.shown(&location.source).text() })?;
        }
        map.end()
    }
}

/// A list of its diagnostics.
impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.diagnostics().serialize(serializer)
    }
}

/// `filename`, `start` and `end`.
impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut range = serializer.serialize_struct("Location", 3)?;
        range.serialize_field("filename", self.source.name())?;
        range.serialize_field("start", &self.start())?;
        range.serialize_field("end", &self.end())?;
        range.end()
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("line", self.line), ("column", self.column), ("byte", self.byte)])
    }
}

/// The lines of a place, taken from a `text` that has stars for secrets.
struct Snippet<'a> {
    location: &'a Location,
    text: &'a str,
}

impl Serialize for Snippet<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { location, text } = *self;
        let start = text.floor_char_boundary(location.span.start as usize);
        let end = text.ceil_char_boundary((location.span.end as usize).clamp(start, start + LONGEST_PART));
        let before = &text[text.floor_char_boundary(start.saturating_sub(LONGEST_PART))..start];
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = text[end..text.ceil_char_boundary(end + LONGEST_PART)].lines().next().unwrap_or_default();
        let mut snippet = serializer.serialize_struct("Snippet", 6)?;
        // This layer knows no syntax, so it cannot name the block around the place.
        snippet.serialize_field("context", &None::<&str>)?;
        snippet.serialize_field("code", &text[start - before.len()..end + after.len()])?;
        snippet.serialize_field("start_line", &location.start().line)?;
        snippet.serialize_field("highlight_start_offset", &before.len())?;
        snippet.serialize_field("highlight_end_offset", &(before.len() + end - start))?;
        snippet.serialize_field("values", &[""; 0][..])?;
        snippet.end()
    }
}
