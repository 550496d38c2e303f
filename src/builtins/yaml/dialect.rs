//! Where OpenTofu departs from YAML 1.2, and so from the parser.

use granit_parser::{Event, ScalarStyle, Span, YamlVersion};

use super::invalid;
use crate::diagnostic::Fault;
use crate::value::DecodeError;

/// Refuses control characters, which the parser lets pass in some places.
pub(super) fn check_characters(text: &str) -> Result<(), DecodeError> {
    let is_forbidden = |c: char| {
        (c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}'))
            || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    match text.find(is_forbidden) {
        Some(offset) => Err(DecodeError { offset, fault: invalid("a control character must be escaped") }),
        None => Ok(()),
    }
}

/// `in_flow` says that the event stands inside brackets or braces.
#[inline]
pub(super) fn check_event(event: &Event<'_>, span: &Span, text: &str, in_flow: bool) -> Result<(), Fault> {
    let is_anchor_character = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    Err(invalid(match event {
        Event::DocumentStart { version: Some(version), .. } if *version != YamlVersion::new(1, 1) => {
            "a `%YAML` directive must name version 1.1"
        }
        Event::Anchor { name, .. } if !name.chars().all(is_anchor_character) => {
            "an anchor's name may hold only letters, digits, `-` and `_`"
        }
        Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } if in_flow && value.contains('?') => {
            "inside brackets or braces, text that holds a `?` must be quoted"
        }
        Event::Scalar {
            value: std::borrow::Cow::Owned(_), style: ScalarStyle::DoubleQuoted { .. }, ..
        } if span.slice(text).is_some_and(has_json_escape) => {
            "a slash or a surrogate cannot be written as an escape"
        }
        _ => return Ok(()),
    }))
}

fn has_json_escape(mut quoted: &str) -> bool {
    while let Some((_, escape)) = quoted.split_once('\\') {
        if let [b'/', ..] | [b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'A' | b'b' | b'B', ..] =
            escape.as_bytes()
        {
            return true;
        }
        quoted = escape.strip_prefix('\\').unwrap_or(escape);
    }
    false
}

/// Rewrites what the parser refused at `offset`, if OpenTofu takes it: a comment with no space before it,
/// or a lone `-` inside brackets or braces.
pub(super) fn rewrite(text: &str, offset: usize) -> Option<String> {
    let (before, rest) = text.split_at_checked(offset)?;
    let starts_node = before.trim_end().ends_with(['[', '{', ',']) || before.ends_with(": ");
    match rest.as_bytes() {
        [b'#', ..] if !before.ends_with(char::is_whitespace) => Some(format!("{before} {rest}")),
        [b'-', b',' | b']' | b'}', ..] if starts_node => Some(format!("{before}'-'{}", &rest[1..])),
        _ => None,
    }
}
