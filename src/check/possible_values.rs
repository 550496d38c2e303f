//! What constants tell about a value that is not itself a constant.
//!
//! Configuration is often a literal table that a loop walks, with a flag or a tag in each row that
//! says which other attributes the row has. Following those literals shows which branches are dead.

use std::borrow::Cow;
use std::sync::Arc;

use super::Facts;
use crate::text::Keys;
use crate::types::Type;
use crate::value::Value;

/// No more possibilities than these are followed, which keeps checking linear.
const MOST_CANDIDATES: usize = 48;

/// An unknown part of one of these values stands for anything.
#[derive(Clone)]
pub(crate) enum PossibleValues {
    Blank,
    /// The value is one of these.
    OneOf(Arc<[Value]>),
    /// The value is a container, and each of its elements is one of these.
    Elements(Arc<[Value]>),
}

impl Facts {
    /// The same facts, and that the value is one of `candidates`.
    #[inline(always)]
    pub fn among(self, candidates: Option<Vec<Value>>) -> Self {
        match candidates {
            Some(candidates) if self.known.is_none() && !self.always_fails() => self.one_of(candidates),
            _ => self,
        }
    }

    fn one_of(self, candidates: Vec<Value>) -> Self {
        match candidates.split_first() {
            _ if candidates.len() > MOST_CANDIDATES || !candidates.iter().all(Value::is_known) => self,
            None => self,
            Some((first, others)) if first.is_wholly_known() && others.iter().all(|other| other == first) => {
                self.with_value(first.clone())
            }
            Some(_) => Self { possible: PossibleValues::OneOf(candidates.into()), ..self },
        }
    }

    /// The same facts, and that each element is one of `candidates`. With none, there are no elements.
    pub(super) fn with_elements(self, candidates: Option<&[Value]>) -> Self {
        Self {
            possible: candidates
                .map_or(PossibleValues::Blank, |values| PossibleValues::Elements(values.into())),
            ..self
        }
    }

    /// All that the value can be, if that is known.
    pub(super) fn candidates(&self) -> Option<&[Value]> {
        match (&self.known, &self.possible) {
            (Some(value), _) => Some(std::slice::from_ref(value)),
            (None, PossibleValues::OneOf(values)) => Some(values),
            _ => None,
        }
    }

    /// The candidates, if all are strings.
    pub(super) fn as_keys(&self) -> Option<Keys> {
        let keys = self.candidates()?.iter().map(|key| Some((key.as_string()?.clone(), ())));
        Some(Keys::split(keys.collect::<Option<_>>()?).0)
    }

    /// The value as far as it is known, if there is only one candidate.
    pub(super) fn partial(&self) -> Option<&Value> {
        if let [only] = self.candidates()? { Some(only) } else { None }
    }

    /// The candidates. If there are none, an object type gives one, with its keys and unknown values.
    pub(super) fn outlines(&self) -> Option<Cow<'_, [Value]>> {
        let outline = |ty: &Type| match ty {
            Type::Object(object) if ty.length()? <= MOST_CANDIDATES => Some(Value::object_from(
                object.keys().clone(),
                vec![Value::UNKNOWN; ty.length()?].into_iter(),
            )),
            _ => None,
        };
        self.candidates().map(Cow::from).or_else(|| self.ty.alternatives().iter().map(outline).collect())
    }

    /// What `pick` makes of each key and element that a loop over the value can meet.
    pub fn entries(&self, pick: impl Fn(Value, Value) -> Value) -> Option<Vec<Value>> {
        if let PossibleValues::Elements(elements) = &self.possible {
            return Some(elements.iter().map(|element| pick(Value::UNKNOWN, element.clone())).collect());
        }
        let mut entries = Vec::new();
        for container in self.outlines()?.iter() {
            let elements = container.elements().unwrap_or_default();
            if entries.len() + elements.len() > MOST_CANDIDATES {
                return None;
            }
            entries.extend((0..elements.len()).map(|at| pick(container.key_at(at), elements[at].clone())));
        }
        Some(entries)
    }

    /// All that the part under `key` can be. A candidate that lacks it gives no value, so it is left out.
    pub(super) fn parts_under(&self, key: Option<&Value>) -> Option<Vec<Value>> {
        match (self.candidates(), key) {
            (Some(containers), Some(key)) => {
                Some(containers.iter().filter_map(|one| one.index(key)).collect())
            }
            (None, _) if !matches!(self.possible, PossibleValues::Elements(_)) => None,
            _ => self.entries(|_, element| element),
        }
    }

    /// The facts of `each`, or of a dynamic block's iterator, in a block that is repeated over the value.
    pub fn entry(&self, key: Type, element: Type) -> Self {
        let or_any = |ty| if ty == Type::Never { Type::Any } else { ty };
        Self::of(Type::object([("key", or_any(key)), ("value", or_any(element))]))
            .among(self.entries(|key, value| Value::object([("key", key), ("value", value)])))
    }
}

/// The candidates of a value that comes from one of `sources`.
pub(super) fn pooled<'a>(sources: impl Iterator<Item = &'a Facts> + Clone) -> Option<Vec<Value>> {
    let all = sources.map(Facts::candidates);
    all.clone().all(|values| values.is_some()).then(|| all.flatten().flatten().cloned().collect())
}

/// The results of `compute` for every combination of `choices`, unless one fails or there are too many.
pub(super) fn combined(
    choices: &[impl AsRef<[Value]>],
    mut compute: impl FnMut(&mut [Value]) -> Option<Value>,
) -> Option<Vec<Value>> {
    let count = choices.iter().map(|values| values.as_ref().len()).fold(1, usize::saturating_mul);
    let result = |mut combination: usize| {
        let pick = |values: &[Value]| {
            let position = combination % values.len();
            combination /= values.len();
            values[position].clone()
        };
        compute(&mut Vec::from_iter(choices.iter().map(AsRef::as_ref).map(pick)))
    };
    (count <= MOST_CANDIDATES).then(|| (0..count).map(result).collect())?
}
