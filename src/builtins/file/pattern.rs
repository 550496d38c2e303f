//! The patterns of `fileset`.

use std::ops::RangeInclusive;

use crate::builtins::cursor::Cursor;
use crate::diagnostic::Fault;

/// The characters of a pattern that no backslash escapes, with their offsets.
fn unescaped(pattern: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_escaped = false;
    pattern.char_indices().filter(move |&(_, character)| {
        let was_escaped = is_escaped;
        is_escaped = character == '\\' && !was_escaped;
        !was_escaped
    })
}

pub(super) fn first_wildcard(pattern: &str) -> Option<usize> {
    unescaped(pattern).find(|(_, character)| "*?[{".contains(*character)).map(|(at, _)| at)
}

/// The path that a pattern with no wildcard names. Here a backslash escapes only what is special.
pub(super) fn literal(pattern: &str) -> String {
    let escapes = |at: usize| pattern[at + 1..].starts_with(['*', '?', '[', ']', '{', '}']);
    pattern.char_indices().filter(|&(at, c)| c != '\\' || !escapes(at)).map(|(_, c)| c).collect()
}

/// A pattern, cut around its first `{a,b}`.
pub(super) struct Choice<'a> {
    pub before: &'a str,
    pub alternatives: Vec<&'a str>,
    pub after: &'a str,
}

pub(super) fn first_choice(pattern: &str) -> Result<Option<Choice<'_>>, Fault> {
    let (mut depth, mut in_class) = (0, false);
    let mut cuts = Vec::new();
    for (at, character) in unescaped(pattern) {
        match (character, depth) {
            ('[' | ']', _) => in_class = character == '[',
            _ if in_class => {}
            ('{', 0) | (',', 1) => {
                depth = 1;
                cuts.push(at);
            }
            ('}', 0) => return Err(malformed("a `}` closes nothing")),
            ('}', 1) => {
                cuts.push(at);
                let alternatives = cuts.windows(2).map(|ends| &pattern[ends[0] + 1..ends[1]]).collect();
                return Ok(Some(Choice {
                    before: &pattern[..cuts[0]],
                    alternatives,
                    after: &pattern[at + 1..],
                }));
            }
            ('{', _) => depth += 1,
            ('}', _) => depth -= 1,
            _ => {}
        }
    }
    if depth == 0 { Ok(None) } else { Err(malformed("a `{` is never closed")) }
}

/// A pattern for one name, with no choice left in it.
pub(super) struct NamePattern(Vec<Piece>);

enum Piece {
    AnyText,
    AnyCharacter,
    Character(char),
    Class { ranges: Vec<RangeInclusive<char>>, is_negated: bool },
}

impl NamePattern {
    pub fn parse(pattern: &str) -> Result<Self, Fault> {
        let mut pieces = Vec::new();
        let mut rest = Cursor::new(pattern);
        while let Some(character) = rest.next() {
            pieces.push(match character {
                '*' => Piece::AnyText,
                '?' => Piece::AnyCharacter,
                '[' => class(&mut rest).ok_or_else(|| malformed("a `[` is empty or never closed"))?,
                '\\' => Piece::Character(rest.next().ok_or_else(|| malformed("nothing follows a `\\`"))?),
                _ => Piece::Character(character),
            });
        }
        Ok(Self(pieces))
    }

    /// On a mismatch it backtracks only to the last `*`, which is enough and keeps the time polynomial.
    pub fn matches(&self, name: &str) -> bool {
        let (mut pieces, mut rest) = (self.0.as_slice(), name.chars());
        let mut last_star = None;
        loop {
            if let [Piece::AnyText, later @ ..] = pieces {
                pieces = later;
                last_star = Some((later, rest.clone()));
                continue;
            }
            match (pieces, rest.next(), &mut last_star) {
                ([], None, _) => return true,
                ([piece, later @ ..], Some(character), _) if piece.takes(character) => pieces = later,
                (_, Some(_), Some((after_star, untaken))) => {
                    untaken.next();
                    (pieces, rest) = (after_star, untaken.clone());
                }
                _ => return false,
            }
        }
    }
}

impl Piece {
    fn takes(&self, character: char) -> bool {
        match self {
            Self::AnyText | Self::AnyCharacter => true,
            Self::Character(wanted) => character == *wanted,
            Self::Class { ranges, is_negated } => {
                ranges.iter().any(|range| range.contains(&character)) != *is_negated
            }
        }
    }
}

/// Reads what follows a `[`.
fn class(rest: &mut Cursor) -> Option<Piece> {
    let member = |rest: &mut Cursor| rest.next().and_then(|c| if c == '\\' { rest.next() } else { Some(c) });
    let is_negated = rest.eat("^") || rest.eat("!");
    let mut ranges = Vec::new();
    while !rest.eat("]") {
        let first = member(rest)?;
        ranges.push(first..=first);
        if !rest.rest().starts_with("-]") && rest.eat("-") {
            ranges.push(first..=member(rest)?);
        }
    }
    (!ranges.is_empty()).then_some(Piece::Class { ranges, is_negated })
}

fn malformed(problem: &str) -> Fault {
    Fault::argument(1, "the pattern must be well formed").detail(problem)
}
