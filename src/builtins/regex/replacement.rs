//! The text that takes a match's place, in which `$1` and `${name}` stand for groups.

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::search::Search;
use crate::builtins::cursor::Cursor;
use crate::text::Str;

pub(super) enum Part<'a> {
    Text(&'a str),
    /// The first of these groups that took part in the match, or else nothing.
    Group(Vec<usize>),
}

impl<'a> Part<'a> {
    pub fn text(&self, search: &Search<'a>) -> &'a str {
        match self {
            Self::Text(text) => text,
            Self::Group(numbers) => {
                numbers.iter().find_map(|number| search.group(*number)).unwrap_or_default()
            }
        }
    }
}

/// Cuts a replacement into parts. A `$` that starts no reference is plain text.
pub(super) fn parse<'a>(replacement: &'a str, groups: &[Str]) -> Vec<Part<'a>> {
    let mut cursor = Cursor::new(replacement);
    let mut parts = Vec::new();
    while !cursor.rest().is_empty() {
        parts.push(if !cursor.eat("$") {
            Part::Text(cursor.take_while(|c| c != '$'))
        } else if let Some(name) = reference(&mut cursor) {
            Part::Group(numbers_of(name, groups))
        } else {
            cursor.eat("$");
            Part::Text("$")
        });
    }
    parts
}

fn reference<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let mut ahead = *cursor;
    let is_braced = ahead.eat("{");
    let name = ahead.take_while(|c| {
        c == '_'
            || c.general_category_group() == GeneralCategoryGroup::Letter
            || c.general_category() == GeneralCategory::DecimalNumber
    });
    if name.is_empty() || (is_braced && !ahead.eat("}")) {
        return None;
    }
    *cursor = ahead;
    Some(name)
}

/// Digits with a leading zero are a name.
fn numbers_of(name: &str, groups: &[Str]) -> Vec<usize> {
    match name.parse() {
        Ok(number) if name == "0" || !name.starts_with('0') => vec![number],
        _ => {
            (1..).zip(groups).filter(|(_, group)| group.as_str() == name).map(|(number, _)| number).collect()
        }
    }
}
