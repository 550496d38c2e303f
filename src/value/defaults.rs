//! Filling in defaults as a step of its own, as OpenTofu does before it converts.
//!
//! A collection unifies its elements again once they have their defaults. That shows only where the type has an
//! `any`, so for all other types conversion fills them in as it goes.

use std::collections::BTreeMap;

use super::{Defaults, Value, View};
use crate::text::Keys;
use crate::types::{Type, unify};

impl Value {
    /// The value with the `defaults` of the constraint `ty` in place of absent and null attributes.
    pub(super) fn with_defaults(&self, ty: &Type, defaults: &Defaults) -> Value {
        let bare = self.bare();
        let fill =
            |item: &Value, index: usize| match ty.parts().nth(index).map(|ty| (ty, defaults.within(index))) {
                Some((ty, Some(within))) => item.with_defaults(ty, within),
                _ => item.clone(),
            };
        let (keys, items): (Option<Keys>, Vec<Value>) = match (ty, bare.as_mapping(), bare.as_sequence()) {
            (Type::List(_) | Type::Set(_), _, Some(items)) => {
                (None, items.iter().map(|item| fill(item, 0)).collect())
            }
            (Type::Tuple(_), _, Some(items)) => {
                (None, items.iter().zip(0..).map(|(item, at)| fill(item, at)).collect())
            }
            (Type::Map(_), Some(entries), _) => (
                Some(entries.shared_keys().clone()),
                entries.values().iter().map(|item| fill(item, 0)).collect(),
            ),
            (Type::Object(object), Some(entries), _) => {
                let mut filled: BTreeMap<_, _> =
                    entries.iter().map(|(name, item)| (name.clone(), item.clone())).collect();
                for (index, name) in object.keys().iter().enumerate() {
                    let value =
                        match (entries.get(name).filter(|given| !given.is_null()), defaults.value(index)) {
                            (Some(given), Some(default)) if !default.is_null() && !given.is_untyped() => {
                                fill(given, index).assume_not_null()
                            }
                            (Some(given), _) => fill(given, index),
                            (None, Some(default)) => default.clone(),
                            (None, None) => continue,
                        };
                    filled.insert(name.clone(), value);
                }
                let (keys, items) = Keys::split(filled.into_iter().collect());
                (Some(keys), items)
            }
            _ => return self.clone(),
        };
        if items.is_empty() {
            return self.clone();
        }
        let filled = match (bare.element_type().and_then(|_| unified(&items)), keys) {
            (Some((element, items)), Some(keys)) => Value::map_of(element, keys, items),
            (Some((element, items)), None) if matches!(bare.view(), View::Set(_)) => {
                Value::set_of(element, items)
            }
            (Some((element, items)), None) => Value::list_of(element, items),
            (None, Some(keys)) => Value::object_from(keys, items.into_iter()),
            (None, None) => Value::tuple(items),
        };
        filled.with_marks(self.marks())
    }
}

/// The one type that all `items` convert to, and the converted items.
fn unified(items: &[Value]) -> Option<(Type, Vec<Value>)> {
    let common = unify(&Vec::from_iter(items.iter().map(Value::ty)))?;
    let mut items = items.iter().map(|item| item.convert(&common).ok()).collect::<Option<Vec<_>>>()?;
    Some((Value::share_type(&mut items).ok()?, items))
}
