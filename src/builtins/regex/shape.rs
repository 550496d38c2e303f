//! The value that stands for one match, which depends on the pattern's groups.

use super::search::Search;
use crate::diagnostic::Fault;
use crate::function::Context;
use crate::text::{Keys, Str};
use crate::types::Type;
use crate::value::Value;

pub(super) enum Shape {
    /// No groups: the matched text.
    Text,
    /// This many groups without names: a tuple.
    Numbered(usize),
    /// Named groups: an object, with the group for each key. Of two with one name the last wins.
    Named(Keys, Vec<usize>),
}

impl Shape {
    pub fn of(groups: &[Str]) -> Result<Self, Fault> {
        match groups.iter().filter(|name| name.is_empty()).count() {
            _ if groups.is_empty() => Ok(Self::Text),
            0 => {
                let (keys, numbers) = Keys::split(groups.iter().cloned().zip(1..).collect());
                Ok(Self::Named(keys, numbers))
            }
            unnamed if unnamed == groups.len() => Ok(Self::Numbered(unnamed)),
            _ => Err(Fault::argument(0, "the pattern must not mix named and unnamed groups")
                .help("write `(?:…)` for a group whose text is not needed")),
        }
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Text => Type::String,
            Self::Numbered(count) => Type::tuple(vec![Type::String; *count]),
            Self::Named(keys, _) => Type::object(keys.iter().map(|key| (key.clone(), Type::String))),
        }
    }

    /// The value for the latest match of `search`.
    pub fn value(&self, search: &Search, context: &Context) -> Result<Value, Fault> {
        context.ensure_room(search.group_bytes())?;
        let group = |number| {
            search.group(number).map_or_else(|| Value::null(&Type::String), |text| Str::normal(text).into())
        };
        Ok(match self {
            Self::Text => group(0),
            Self::Numbered(count) => Value::tuple((1..count + 1).map(group)),
            Self::Named(keys, numbers) => Value::object_from(
                keys.clone(),
                Vec::from_iter(numbers.iter().copied().map(group)).into_iter(),
            ),
        })
    }
}
