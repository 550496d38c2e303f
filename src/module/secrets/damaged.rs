//! Secrets in text that did not parse.
//!
//! One lost quote turns strings into code and code into strings, so neither the tree nor the tokens can be
//! trusted here. This goes by lines and words, and hides too much where it is in doubt.

use std::ops::Range;

use super::declared::MARKING_WORDS;
use crate::diagnostic::Span;
use crate::module::model::{ParsedFile, Syntax};
use crate::schema::language;

/// The words that stay readable in hidden text, so that a syntax error can still be made out.
const KEYWORDS: [&str; 12] = [
    "bool", "default", "false", "locals", "module", "null", "number", "output", "source", "string", "true",
    "variable",
];

/// The text from the header of one top-level block to that of the next.
pub(super) struct Section<'a> {
    pub range: Range<usize>,
    text: &'a str,
}

/// The sections of a file that did not parse as exactly one block.
pub(super) fn sections(file: &ParsedFile) -> Vec<Section<'_>> {
    let text = file.source().text();
    if file.errors.is_empty() {
        return Vec::new();
    }
    let mut starts = vec![0];
    if file.body.syntax == Syntax::Native {
        let mut previous = "}";
        for (start, line) in lines(text, 0).filter(|(_, line)| !line.trim().is_empty()) {
            let lacks_kind = line.starts_with('"') && previous.trim_end() == "}";
            starts.extend((start > 0 && (kind_of(line).is_some() || lacks_kind)).then_some(start));
            previous = line;
        }
    }
    let places = file.errors.iter().filter_map(|error| Some(error.location()?.span.start as usize));
    let mut errors: Vec<usize> = places.collect();
    errors.sort_unstable();
    let is_intact = |range: &Range<usize>| {
        let blocks = &file.body.blocks;
        let block = blocks.binary_search_by_key(&range.start, |block| block.span.start as usize);
        let next_error = errors.get(errors.partition_point(|&at| at < range.start));
        block.is_ok_and(|at| blocks[at].span.end as usize <= range.end)
            && next_error.is_none_or(|&at| at > range.end)
    };
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    let ranges = starts.iter().zip(ends).map(|(&start, end)| start..end);
    ranges
        .filter(|range| !is_intact(range))
        .map(|range| Section { text: &text[range.clone()], range })
        .collect()
}

/// The kind of top-level block that a line starts.
fn kind_of(line: &str) -> Option<&str> {
    let (word, rest) = line.split_at(line.find(|c| !is_word_part(c))?);
    let is_header = !rest.trim_start().starts_with(['=', '.', ':']) && rest.contains(['"', '{']);
    Some(word).filter(|word| is_header && language::module().blocks.contains_key(*word))
}

impl<'a> Section<'a> {
    pub fn kind(&self) -> Option<&'a str> {
        kind_of(self.text.lines().next()?)
    }

    /// The label, if the header is `kind "label" {` with nothing wrong in it.
    pub fn name(&self) -> Option<&'a str> {
        let label = self.text[self.kind()?.len()..].split_once('{')?.0.trim();
        let label = label.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(label);
        Some(label).filter(|label| crate::syntax::is_identifier(label))
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        words(self.text)
    }

    /// Whether it may hold `sensitive = true` or `ephemeral = true`.
    pub fn has_marking(&self) -> bool {
        let is_prose = |c: char| c.is_alphabetic() || matches!(c, '.' | ',');
        MARKING_WORDS.iter().flat_map(|word| self.occurrences(word)).any(|(before, after)| {
            let (before, after) =
                (before.trim_end_matches([' ', '\t']), after.trim_start_matches([' ', '\t']));
            let value = after.trim_start_matches(['"', ' ', '\t', '=', ':']);
            let is_in_sentence =
                before.ends_with(is_prose) && after.starts_with(is_prose) && !after.starts_with("true");
            !(after.starts_with('(') || value.starts_with("false") || is_in_sentence)
        })
    }

    /// The lines of each call of `sensitive`.
    pub fn sensitive_calls(&self) -> impl Iterator<Item = Range<usize>> {
        let mut covered = 0;
        let calls = self.occurrences("sensitive").filter(|(_, after)| after.trim_start().starts_with('('));
        calls.filter_map(move |(before, _)| {
            let start = (before.len() >= covered).then(|| before.rfind('\n').map_or(0, |at| at + 1))?;
            covered = self.end_of_value(start, before.len());
            Some(self.range.start + start..self.range.start + covered)
        })
    }

    /// The end of what starts at `first`: the line by which its brackets close and the indentation is back.
    fn end_of_value(&self, line_start: usize, first: usize) -> usize {
        let indentation = |line: &str| line.len() - line.trim_start().len();
        let (own, mut depth) = (indentation(&self.text[line_start..]), 0_isize);
        for (start, line) in lines(self.text, first) {
            if start > first && depth <= 0 && indentation(line) <= own && !line.trim().is_empty() {
                return start;
            }
            // The lines of a heredoc may hold any bracket.
            if line.contains("<<") {
                break;
            }
            depth += line.matches(['(', '[', '{']).count() as isize
                - line.matches([')', ']', '}']).count() as isize;
        }
        self.text.len()
    }

    /// The text before and after each use of a whole word.
    fn occurrences(&self, word: &'static str) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let text = self.text;
        let sides = text.match_indices(word).map(move |(at, _)| (&text[..at], &text[at + word.len()..]));
        sides.filter(|(before, after)| !before.ends_with(is_word_part) && !after.starts_with(is_word_part))
    }
}

/// The text after each `name =` whose name `is_secret`, to the end of its value.
pub(super) fn assigned_values(
    text: &str,
    is_secret: impl Fn(&str) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let (whole, mut covered) = (Section { range: 0..text.len(), text }, 0);
    text.match_indices('=').filter_map(move |(at, _)| {
        let name = text[..at].trim_end_matches([' ', '\t']).rsplit(|c| !is_word_part(c)).next()?;
        if at < covered || text[at + 1..].starts_with(['=', '>']) || name.is_empty() || !is_secret(name) {
            return None;
        }
        covered = whole.end_of_value(text[..at].rfind('\n').map_or(0, |start| start + 1), at);
        Some(at + 1..covered)
    })
}

/// Hides each run of non-blank characters in `range`, unless it is punctuation, a keyword or a public name.
pub(crate) fn hide_words(
    text: &str,
    range: Range<usize>,
    is_public: impl Fn(&str) -> bool,
    spans: &mut Vec<Span>,
) {
    let (mut start, mut is_in_run) = (range.start, false);
    for piece in text[range].split_inclusive(|c: char| c.is_ascii_whitespace()) {
        let span = Span::new(start, start + piece.trim_ascii_end().len());
        start += piece.len();
        let word = piece.trim_matches(|c: char| c.is_ascii_whitespace() || "\"{}[]()=,:".contains(c));
        if span.start == span.end {
            continue;
        }
        let is_hidden = !(word.is_empty() || KEYWORDS.contains(&word) || is_public(word));
        match spans.last_mut() {
            Some(last) if is_hidden && is_in_run => last.end = span.end,
            _ => spans.extend(is_hidden.then_some(span)),
        }
        is_in_run = is_hidden;
    }
}

/// Each line from `offset` on, with its start.
fn lines(text: &str, offset: usize) -> impl Iterator<Item = (usize, &str)> {
    text[offset..]
        .split_inclusive('\n')
        .scan(offset, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_part(c)).filter(|word| !word.is_empty())
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}
