//! How `?:` converts a tuple beside a list, or an object beside a map.
//!
//! OpenTofu unifies these in two steps: first the structure's own elements, then the two collections. It then
//! applies the second step's conversion to the value as it was before the first. Whatever the second step
//! leaves alone so keeps its own type, and the elements may fail to agree.

use super::derived::Method;
use super::{Value, View};
use crate::types::{Mismatch, Problem, Type, as_collection, same_shape, unify};

impl Value {
    /// The value as the collection `to`, if OpenTofu's two steps lead there.
    pub(super) fn convert_in_two_steps(&self, to: &Type) -> Result<Value, Mismatch> {
        let bare = self.bare();
        Ok(bare.convert_once(to, || Method::TwoSteps, || bare.take_two_steps(to))?.with_marks(self.marks()))
    }

    fn take_two_steps(&self, to: &Type) -> Result<Value, Mismatch> {
        let own = self.ty();
        // With no elements, neither step can fail.
        if self.container().is_none() {
            let bare = if self.is_null() { Value::NULL } else { Value::UNKNOWN };
            return self.convert(to).or_else(|_| bare.convert(to));
        }
        if own.parts().all(|part| Some(part) == own.parts().next()) {
            return self.convert(to);
        }
        // A bare null beside a structure leaves no first step to take in a list.
        let has_step =
            |halfway: &Type| halfway.collection_element() != Some(&Type::Dynamic) || to.is_mapping();
        match as_collection(&[&own]).filter(has_step) {
            Some(halfway) if halfway != *to && unify([&halfway, to]).is_some() => {
                self.convert(&halfway)?;
                self.convert_as_if(&halfway, to)
            }
            _ => self.convert(to),
        }
    }

    /// Changes those parts alone that a conversion from `from` to `to` would.
    fn convert_as_if(&self, from: &Type, to: &Type) -> Result<Value, Mismatch> {
        if from == to || *to == Type::Dynamic {
            return Ok(self.clone());
        }
        let container = match (self.view(), self.container()) {
            (View::Hidden, _) => return Ok(self.bare().convert_as_if(from, to)?.with_marks(self.marks())),
            (_, Some(container)) if lines_up(&self.ty(), from) && lines_up(from, to) => container,
            _ => return self.convert(to),
        };
        let planned = from.parts().cycle().zip(to.parts().cycle());
        let items =
            container.items().iter().zip(planned).map(|(item, (from, to))| item.convert_as_if(from, to));
        let mut items = items.collect::<Result<Vec<_>, _>>()?;
        let Some(element) = to.collection_element() else {
            return Ok(match container.keys() {
                Some(keys) => Value::object_from(keys.clone(), items.into_iter()),
                None => Value::tuple(items),
            });
        };
        let types: Vec<Type> = items.iter().map(Value::ty).collect();
        if unifies_again(from, to, &types) {
            let shared = unify(&types).ok_or(Problem::Mixed)?;
            items = items.iter().map(|item| item.convert(&shared)).collect::<Result<_, _>>()?;
        }
        let element = if items.is_empty() { element.clone() } else { Value::share_type(&mut items)? };
        Ok(self.with_elements_as(to, element, items))
    }
}

/// Whether each part of `from` has a counterpart at the same place in `to`.
fn lines_up(from: &Type, to: &Type) -> bool {
    match to.collection_element() {
        Some(_) => from.is_of_family(to),
        None => same_shape(from, to),
    }
}

/// Whether the conversion ends by unifying the converted elements, which have `types`.
fn unifies_again(from: &Type, to: &Type, types: &[Type]) -> bool {
    match (from, to) {
        _ if types.is_empty() => false,
        (Type::Tuple(_), Type::List(_)) => true,
        (_, Type::Map(element)) if element.collection_element().is_some() || element.is_mapping() => {
            // Between maps it takes only conversions that cannot fail, and none from a value of no type is such.
            matches!(from, Type::Object(_)) || !types.iter().any(Type::has_placeholder)
        }
        _ => false,
    }
}
