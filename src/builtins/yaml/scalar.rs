//! What the text of a scalar stands for.

use std::borrow::Cow;

use granit_parser::{ScalarStyle, Tag};

use super::invalid;
use crate::builtins::encoding::from_base64;
use crate::builtins::time::Instant;
use crate::diagnostic::{Fault, shorten};
use crate::types::Type;
use crate::value::{Number, NumberError, Value};

pub(super) enum Scalar {
    /// The string that is written.
    Text,
    Null,
    Bool(bool),
    Number(Number),
    Timestamp(Instant),
}

impl Scalar {
    /// The scalar as a string, unless it is null.
    pub fn spelled(self, text: &str) -> Option<String> {
        match self {
            Self::Text => Some(text.into()),
            Self::Null => None,
            Self::Bool(flag) => Some(flag.to_string()),
            Self::Number(number) => Some(number.to_string()),
            Self::Timestamp(time) => Some(time.to_string()),
        }
    }
}

/// The value of a scalar that is not a key.
#[inline]
pub(super) fn value(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Value, Fault> {
    Ok(match resolve(text, style, tag)? {
        Scalar::Text => text.into(),
        // OpenTofu reads a block like a plain scalar, and then makes a string of what it found.
        other if tag.is_none() && !style.is_plain() => {
            other.spelled(text).map_or_else(|| Value::null(&Type::String), Value::from)
        }
        Scalar::Null => Value::NULL,
        Scalar::Bool(flag) => flag.into(),
        Scalar::Number(number) => number.into(),
        Scalar::Timestamp(time) => time.to_string().into(),
    })
}

#[inline]
pub(super) fn resolve(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Scalar, Fault> {
    let is_quoted = style.is_single_quoted() || style.is_double_quoted();
    match tag {
        Some(tag) => tagged(text, is_quoted, tag),
        None if is_quoted => Ok(Scalar::Text),
        None if matches!(text, ".nan" | ".NaN" | ".NAN") => Err(invalid("NaN is not a number")),
        None => Ok(by_spelling(text)?
            .or_else(|| Instant::from_yaml(text).map(Scalar::Timestamp))
            .unwrap_or(Scalar::Text)),
    }
}

/// A standard tag decides only where neither quotes nor the spelling do.
fn tagged(text: &str, is_quoted: bool, tag: &Tag) -> Result<Scalar, Fault> {
    let name = standard_name(tag).unwrap_or_default();
    let as_tagged = match &*name {
        "str" => return Ok(Scalar::Text),
        "binary" => from_base64(text).is_ok().then_some(Scalar::Text),
        "null" => Some(Scalar::Null),
        "bool" => None,
        "int" | "float" => number(&text.replace('_', "")).ok().map(Scalar::Number),
        "timestamp" => Instant::from_yaml(text).map(Scalar::Timestamp),
        _ => return Err(unsupported(tag)),
    };
    let may_be_special =
        text.chars().next().is_none_or(|c| c.is_ascii_digit() || "+-.~yYnNtTfFoO".contains(c));
    let resolved = match name != "binary" && may_be_special {
        true if is_quoted => Some(Scalar::Text),
        true => by_spelling(text)?.or(as_tagged),
        false => as_tagged,
    };
    resolved.ok_or_else(|| invalid(format_args!("`{}` does not fit the tag `!!{name}`", shorten(text, 60))))
}

/// The `str` of `!!str`.
pub(super) fn standard_name(tag: &Tag) -> Option<Cow<'_, str>> {
    tag.suffix_in_namespace("tag:yaml.org,2002:")
}

pub(super) fn unsupported(tag: &Tag) -> Fault {
    invalid(format_args!("the tag `{}` is not supported here", shorten(&tag.original(), 60)))
}

#[inline]
fn by_spelling(text: &str) -> Result<Option<Scalar>, Fault> {
    Ok(Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Scalar::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Scalar::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Scalar::Bool(false)
        }
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Scalar::Number(Number::infinity(false)),
        "-.inf" | "-.Inf" | "-.INF" => Scalar::Number(Number::infinity(true)),
        _ if !may_be_number(text) => return Ok(None),
        _ => match number(text) {
            Ok(number) => Scalar::Number(number),
            Err(NumberError::Malformed) => return Ok(None),
            Err(_) => {
                return Err(invalid("the number is out of range").help("put it in quotes if it is text"));
            }
        },
    }))
}

/// Rules out the forms that [`number`] reads only under a tag.
#[inline]
fn may_be_number(text: &str) -> bool {
    match text.as_bytes() {
        [b'0', b'x' | b'o', ..] | [b'.', ..] => true,
        bytes @ [b'0'..=b'9' | b'+' | b'-', ..] => {
            bytes.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'))
        }
        _ => false,
    }
}

/// A decimal of any size, or up to 64 bits in hexadecimal, octal or binary.
fn number(text: &str) -> Result<Number, NumberError> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (base, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => return text.parse(),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(base)) {
        return Err(NumberError::Malformed);
    }
    let size = u64::from_str_radix(digits, base).map_err(|_| NumberError::OutOfRange)?;
    if !text.starts_with('-') {
        return Ok(size.into());
    }
    0i64.checked_sub_unsigned(size).map(Number::from).ok_or(NumberError::OutOfRange)
}
