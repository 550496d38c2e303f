//! serde's descriptions of data, put in the words of the language for whoever wrote the value.

use serde::de::{Expected, Unexpected};

use crate::diagnostic::shorten;

macro_rules! ranges {
    ($($rust:ty),*) => {
        [$((stringify!($rust), <$rust>::MIN as i128, <$rust>::MAX as u128)),*]
    };
}

const INTEGERS: [(&str, i128, u128); 12] =
    ranges!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

/// What a Rust type expects. A type's own description is kept.
pub(super) fn needed(expected: &dyn Expected) -> String {
    let text = expected.to_string();
    let integer = text.strip_prefix("a nonzero ").unwrap_or(&text);
    if let Some(&(_, least, most)) = INTEGERS.iter().find(|(name, ..)| *name == integer) {
        let other = if integer == text { "" } else { " other than 0" };
        return match (least, most > u128::from(u32::MAX)) {
            (0, true) => {
                format!("a whole number{other} that is not negative and fits {} bits", most.count_ones())
            }
            (_, true) => format!("a whole number{other} that fits {} bits", most.count_ones() + 1),
            _ => format!("a whole number{other} from {least} to {most}"),
        };
    }
    let starts = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    match text.as_str() {
        "f32" | "f64" => "a number".into(),
        "a boolean" => "a bool".into(),
        "a character" => "a string of one character".into(),
        "a sequence" => "a list".into(),
        "unit" => "null".into(),
        "variant identifier" | "a borrowed string" | "path string" => "a string".into(),
        _ if starts(&["struct ", "internally tagged", "adjacently tagged"]) => "an object".into(),
        _ if starts(&["enum ", "string or map"]) => "a string, or an object with one attribute,".into(),
        _ if starts(&["tuple "]) => "a longer list".into(),
        _ => text
            .replace("an array of length", "a list of length")
            .replace("a tuple of size", "a list of length"),
    }
}

pub(super) fn found(unexpected: Unexpected<'_>) -> String {
    match unexpected {
        Unexpected::Bool(flag) => flag.to_string(),
        Unexpected::Unsigned(number) => number.to_string(),
        Unexpected::Signed(number) => number.to_string(),
        Unexpected::Float(number) => format!("{number:?}"),
        Unexpected::Str(text) => format!("{:?}", shorten(text, 40)),
        Unexpected::Unit | Unexpected::Option => "null".into(),
        Unexpected::UnitVariant => "a string".into(),
        Unexpected::Seq => "a list".into(),
        Unexpected::Map => "an object".into(),
        other => other.to_string(),
    }
}
