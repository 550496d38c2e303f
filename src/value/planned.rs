//! Conversion as OpenTofu does it: it plans a conversion from two types, and then applies the plan to a value.
//!
//! That differs from [`Value::convert`] in two cases, in both of which the result may lack the wanted type:
//!
//! - A set of unknown length, such as `toset([1, unknown])`, becomes an unknown list of the set's own element type.
//! - `?:` takes a tuple beside a list, or an object beside a map, in two steps. The second step is planned for the
//!   result of the first, but applied to the original value.

use super::derived::Method;
use super::{Value, View};
use crate::text::Keys;
use crate::types::{Mismatch, Problem, Safety, Type, as_collection, unify, unify_exact};

impl Value {
    /// The value converted by the plan for its own type.
    pub(crate) fn convert_by_plan(&self, to: &Type) -> Result<Value, Mismatch> {
        if !self.may_hold_set_of_unknown_length() {
            return self.convert(to);
        }
        let own = self.ty();
        own.check_conversion(to)?;
        self.apply_plan(&own, to)
    }

    /// The tuple or object as the collection `to`, which is what it unifies to with the collection `other`.
    pub(super) fn convert_in_two_steps(&self, other: &Type, to: &Type) -> Result<Value, Mismatch> {
        let bare = self.bare();
        let method = || Method::TwoSteps(other.clone());
        Ok(bare.convert_once(to, method, || bare.take_two_steps(other, to))?.with_marks(self.marks()))
    }

    fn take_two_steps(&self, other: &Type, to: &Type) -> Result<Value, Mismatch> {
        let own = self.ty();
        // One step gives the same result where all the elements are alike, and stay so.
        let stay_alike = own.parts().all(|part| Some(part) == own.parts().next())
            && !to.has_placeholder()
            && !self.may_hold_set_of_unknown_length();
        if !stay_alike
            && let Some(halfway) = as_collection(&[&own], Safety::Unsafe)
            && halfway != *to
            && unify([&halfway, other]).is_some()
        {
            self.apply_plan(&own, &halfway)?;
            return self.apply_plan(&halfway, to);
        }
        self.apply_plan(&own, to)
    }

    fn may_hold_set_of_unknown_length(&self) -> bool {
        !self.is_wholly_known() && (self.depth() > 1 || matches!(self.bare().view(), View::Set(_)))
    }

    /// Applies the conversion from `from` to `to`, which must exist. The value need not have the type `from`, and
    /// each part that the plan leaves alone keeps its own type.
    pub(super) fn apply_plan(&self, from: &Type, to: &Type) -> Result<Value, Mismatch> {
        if from == to || *to == Type::Dynamic {
            return Ok(self.clone());
        }
        let bare = self.bare();
        let converted = match bare.view() {
            View::Null => Value::null(&to.filled_from(&bare.ty())),
            View::Unknown => bare.unknown_as(&to.filled_from(&bare.ty())),
            _ if *from == Type::Dynamic || bare.container().is_none() => bare.convert_by_plan(to)?,
            _ if !bare.may_hold_set_of_unknown_length() && bare.ty() == *from => bare.convert(to)?,
            _ => {
                let method = || Method::Planned(from.clone());
                bare.convert_once(to, method, || bare.apply_plan_to_container(from, to))?
            }
        };
        Ok(converted.with_marks(self.marks()))
    }

    pub(super) fn apply_plan_to_container(&self, from: &Type, to: &Type) -> Result<Value, Mismatch> {
        let length = self.elements().unwrap_or_default().len();
        match (to, self.as_mapping()) {
            (Type::Object(object), Some(entries)) => {
                let (keys, mut values) = (entries.shared_keys(), Vec::with_capacity(object.types().len()));
                for (position, (name, ty)) in object.attributes().enumerate() {
                    values.push(match keys.position(name) {
                        Some(index) => self.apply_plan_at(index, from, ty)?,
                        None if object.is_optional(position) => Value::null(ty),
                        None => return Err(object.missing(name, Some(keys))),
                    });
                }
                Ok(Value::object_from(object.keys().clone(), values.into_iter()))
            }
            (Type::Tuple(_), None) if to.length() == Some(length) => {
                let items = to.parts().enumerate().map(|(index, ty)| self.apply_plan_at(index, from, ty));
                Ok(Value::tuple(items.collect::<Result<Vec<_>, _>>()?))
            }
            (Type::List(_), None) if let Some(own) = self.element_type_if_length_is_unknown() => {
                Ok(Value::unknown(&Type::list(own.clone())))
            }
            (Type::List(wanted) | Type::Set(wanted), None) | (Type::Map(wanted), Some(_)) => {
                let element = match **wanted {
                    Type::Dynamic if length == 0 => self.element_type().unwrap_or(wanted).clone(),
                    Type::Dynamic => from.element_in(to, Safety::Unsafe).ok_or(Problem::Mixed)?,
                    _ => Type::clone(wanted),
                };
                // The plan for `{}` never looks at the value.
                if length == 0 || from.is_empty_structure() {
                    return Ok(empty_collection(to, element.required()));
                }
                let items = (0..length).map(|index| self.apply_plan_at(index, from, &element));
                let items = items.collect::<Result<_, _>>()?;
                self.with_unified_elements(from.length().is_some(), to, &element, items)
            }
            _ => Err(Mismatch::kind(to, &self.ty())),
        }
    }

    /// Converts the element at `index` to `to`, by the plan for a container of the type `from`.
    fn apply_plan_at(&self, index: usize, from: &Type, to: &Type) -> Result<Value, Mismatch> {
        let planned = match (from, self.as_mapping()) {
            (Type::Object(object), Some(entries)) => object.get(&entries.keys()[index]),
            (Type::Tuple(tuple), _) => tuple.get(index),
            _ => from.collection_element(),
        };
        let item = &self.elements().unwrap_or_default()[index];
        // An attribute that the plan does not know stays as it is.
        let Some(planned) = planned else { return Ok(item.clone()) };
        item.apply_plan(planned, to).map_err(|inner| inner.within(self.step_to(index)))
    }

    /// A collection of the kind of `to`, from `items` that were converted to `element` and may still differ in type.
    /// Whether they are unified once more depends on the kinds of the source, the target and the element.
    pub(super) fn with_unified_elements(
        &self,
        is_from_structure: bool,
        to: &Type,
        element: &Type,
        mut items: Vec<Value>,
    ) -> Result<Value, Mismatch> {
        if let Ok(shared) = Value::share_type(&mut items) {
            return Ok(self.with_elements_as(to, shared, items));
        }
        let is_nested = element.collection_element().is_some() || element.is_mapping();
        let safety = match (to, is_from_structure) {
            (Type::List(_), true) => Safety::Unsafe,
            (Type::Map(_), true) if is_nested => Safety::Unsafe,
            (Type::Map(_), false) if is_nested => Safety::Safe,
            _ => return Err(Problem::Mixed.into()),
        };
        let common =
            unify_exact(&Vec::from_iter(items.iter().map(Value::ty)), safety).ok_or(Problem::Mixed)?;
        for (index, item) in items.iter_mut().enumerate() {
            *item = item.convert_by_plan(&common).map_err(|inner| inner.within(self.step_to(index)))?;
        }
        let shared = Value::share_type(&mut items)?;
        Ok(self.with_elements_as(to, shared, items))
    }
}

fn empty_collection(kind: &Type, element: Type) -> Value {
    match kind {
        Type::Map(_) => Value::map_of(element, Keys::from_sorted(Vec::new()), Vec::new()),
        Type::Set(_) => Value::set_of(element, Vec::new()),
        _ => Value::list_of(element, Vec::new()),
    }
}
