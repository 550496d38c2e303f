//! Conversion of values to a type constraint.

use std::borrow::Cow;

use super::container::{Container, Shape};
use super::derived::Method;
use super::{Defaults, Mapping, Number, Unknown, Value, View};
use crate::diagnostic::{Code, Fault, Limit, Limits};
use crate::text::Str;
use crate::types::{Mismatch, ObjectType, PathStep, Problem, Type};

impl Value {
    /// The value converted to a type, as a variable's is. In `ty`, [`Type::Dynamic`] stands for any type.
    ///
    /// ```
    /// use hclx::Value;
    ///
    /// let ports = Value::tuple(["443".into(), 80.into()]).to_type(&"set(number)".parse()?)?;
    /// assert_eq!(ports, hclx::eval("toset([80, 443])")?);
    /// # Ok::<(), hclx::Error>(())
    /// ```
    pub fn to_type(&self, ty: &Type) -> Result<Value, Fault> {
        let limits = Limits::default();
        if self.depth() > limits.depth || self.weight() > limits.memory {
            return Err(limits.exceeded(if self.depth() > limits.depth {
                Limit::Depth
            } else {
                Limit::Memory
            }));
        }
        limits.with_stack(|| self.convert(&ty.erased())).map_err(|mismatch| {
            mismatch
                .into_fault(Code::TypeMismatch, "the value does not convert to the type")
                .withheld_if(self.holds_hidden())
        })
    }

    /// The value as one of type `to`, in which `dynamic` stands for any type. Marks stay where they are.
    pub(crate) fn convert(&self, to: &Type) -> Result<Value, Mismatch> {
        self.convert_with(to, None)
    }

    /// As [`Value::convert`], but borrows a value that has the type already.
    #[inline]
    pub(crate) fn converted(&self, to: &Type) -> Result<Cow<'_, Value>, Mismatch> {
        if self.plainly_is(to) { Ok(Cow::Borrowed(self)) } else { self.convert(to).map(Cow::Owned) }
    }

    /// The element type of a known set whose length is not known, since its unknown elements may be equal.
    pub(super) fn element_type_if_length_is_unknown(&self) -> Option<&Type> {
        self.element_type().filter(|_| !self.is_wholly_known() && !self.element_count().is_known())
    }

    /// True if converting to `ty` changes nothing, judged without visiting any element.
    #[inline]
    pub(crate) fn plainly_is(&self, ty: &Type) -> bool {
        match (self.view(), ty) {
            (_, Type::Dynamic) => true,
            (View::String(_), Type::String)
            | (View::Number(_), Type::Number)
            | (View::Bool(_), Type::Bool) => true,
            (View::List(_), Type::List(to))
            | (View::Set(_), Type::Set(to))
            | (View::Map(_), Type::Map(to)) => **to == Type::Dynamic || self.element_type() == Some(to),
            (View::Object(_), Type::Object(_)) | (View::Tuple(_), Type::Tuple(_)) => {
                matches!(self.container().map(Container::shape), Some(Shape::Structure(own)) if own.get() == Some(ty))
            }
            _ => false,
        }
    }

    pub(super) fn convert_with(&self, to: &Type, defaults: Option<&Defaults>) -> Result<Value, Mismatch> {
        // A constraint with defaults has optional attributes, and no value is plainly of such a type.
        let bare = self.bare();
        let converted = match bare.plainly_is(to) {
            true => bare.clone(),
            false => bare.convert_once(
                to,
                || Method::Direct(defaults.cloned()),
                || bare.convert_bare(to, defaults),
            )?,
        };
        Ok(converted.with_marks(self.marks()))
    }

    fn convert_bare(&self, to: &Type, defaults: Option<&Defaults>) -> Result<Value, Mismatch> {
        // Only a collection unifies its elements with their defaults.
        if let Some(defaults) = defaults.filter(|_| self.element_type().is_some() && to.has_placeholder()) {
            return self.with_defaults(to, defaults).convert(to);
        }
        match (self.view(), to) {
            (View::Null, _) => Ok(Value::null(&self.ty().converted_without_value(to)?)),
            (View::Unknown, _) if self.ty() == *to => Ok(self.clone()),
            (View::Unknown, _) => Ok(self.unknown_as(&self.ty().converted_without_value(to)?)),
            (View::Number(number), Type::String) => Ok(number_to_string(number).into()),
            (View::Bool(flag), Type::String) => Ok(Str::normal(if flag { "true" } else { "false" }).into()),
            (View::String(text), Type::Number | Type::Bool) => parse(text, to)
                .ok_or_else(|| Problem::Spelling { wanted: to.clone(), found: text.clone() }.into()),
            (View::Tuple(items), Type::Tuple(tuple)) => to_tuple(items, tuple.items(), defaults),
            (View::Map(entries) | View::Object(entries), Type::Object(object)) => {
                if self.element_type().is_some() {
                    self.ty().check_conversion(to)?;
                }
                to_object(entries, object, to, defaults)
            }
            (View::List(_) | View::Set(_) | View::Tuple(_), Type::List(element) | Type::Set(element))
            | (View::Map(_) | View::Object(_), Type::Map(element)) => {
                self.convert_to_collection(to, element, defaults.and_then(|defaults| defaults.within(0)))
            }
            _ => Err(Mismatch::kind(to, &self.ty())),
        }
    }

    /// This unknown with another type. It keeps what is known of its length, and that it is not null.
    pub(super) fn unknown_as(&self, ty: &Type) -> Value {
        let unknown = Unknown::of(ty).not_null_if(self.is_certainly_not_null());
        let (least, most) = self.length_bounds();
        match ty {
            _ if !self.ty().is_of_family(ty) => unknown,
            Type::Set(_) => unknown.of_length(least.min(1), most),
            Type::List(_) | Type::Map(_) => unknown.of_length(least, most),
            _ => unknown,
        }
        .into()
    }

    fn convert_to_collection(
        &self,
        to: &Type,
        element: &Type,
        defaults: Option<&Defaults>,
    ) -> Result<Value, Mismatch> {
        if matches!(to, Type::List(_)) && self.element_type_if_length_is_unknown().is_some() {
            return Ok(Value::unknown(&self.ty().converted_without_value(to)?));
        }
        let (given, is_inferred) = (self.elements().unwrap_or_default(), *element == Type::Dynamic);

        // The commonest case, such as `tolist(["a", "b"])`, converts nothing.
        if let Some(shared) = given.first().filter(|_| is_inferred || element.is_primitive()).map(Value::ty)
            && (is_inferred || *element == shared)
            && given
                .iter()
                .all(|item| (shared.is_primitive() && item.plainly_is(&shared)) || item.ty() == shared)
        {
            return Ok(self.with_elements_as(to, shared, given.to_vec()));
        }
        if is_inferred {
            return self.apply_plan_to_container(&self.ty(), to);
        }
        if let (Some(own), []) = (self.element_type(), given) {
            own.check_conversion(element).map_err(|inner| inner.within(PathStep::Element))?;
        }
        let mut items = Vec::with_capacity(given.len());
        for (index, item) in given.iter().enumerate() {
            items.push(
                item.convert_with(element, defaults).map_err(|inner| inner.within(self.step_to(index)))?,
            );
        }
        if items.is_empty() || !element.has_placeholder() {
            return Ok(self.with_elements_as(to, element.required(), items));
        }
        self.with_unified_elements(self.element_type().is_none(), to, element, items)
    }

    /// The step from this container to its element at `index`.
    pub(super) fn step_to(&self, index: usize) -> PathStep {
        match self.as_mapping() {
            Some(entries) => PathStep::Key(entries.keys()[index].clone()),
            None => PathStep::Index(index),
        }
    }

    /// A collection of the kind of `to`, with `items` in place of this container's elements.
    pub(super) fn with_elements_as(&self, to: &Type, element: Type, items: Vec<Value>) -> Value {
        match self.as_mapping() {
            Some(entries) => Value::map_of(element, entries.shared_keys().clone(), items),
            None if matches!(to, Type::Set(_)) => Value::set_of(element, items),
            None => Value::list_of(element, items),
        }
    }
}

fn number_to_string(number: &Number) -> Str {
    match number.to_i64() {
        Some(whole) if whole != 0 => Str::normal(itoa::Buffer::new().format(whole)),
        _ => Str::normal(&number.to_string()),
    }
}

fn parse(text: &str, to: &Type) -> Option<Value> {
    match (text, to) {
        ("true" | "1", Type::Bool) => Some(true.into()),
        ("false" | "0", Type::Bool) => Some(false.into()),
        (_, Type::Number) => text.parse::<Number>().ok().map(Value::from),
        _ => None,
    }
}

fn to_tuple(items: &[Value], types: &[Type], defaults: Option<&Defaults>) -> Result<Value, Mismatch> {
    if items.len() != types.len() {
        return Err(Problem::Length { wanted: types.len(), found: items.len() }.into());
    }
    let converted = items.iter().zip(types).enumerate().map(|(index, (item, to))| {
        item.convert_with(to, defaults.and_then(|defaults| defaults.within(index)))
            .map_err(|inner| inner.within(PathStep::Index(index)))
    });
    Ok(Value::tuple(converted.collect::<Result<Vec<_>, _>>()?))
}

fn to_object(
    entries: Mapping<'_>,
    object: &ObjectType,
    to: &Type,
    defaults: Option<&Defaults>,
) -> Result<Value, Mismatch> {
    let same_keys = entries.shared_keys() == object.keys();
    let mut values = Vec::with_capacity(object.types().len());
    for (index, (name, wanted)) in object.attributes().enumerate() {
        let given = if same_keys { entries.values().get(index) } else { entries.get(name) };
        let default = defaults.and_then(|defaults| defaults.value(index));
        values.push(match (given, default) {
            (None, Some(default)) => default.clone(),
            (Some(given), Some(default)) if given.is_null() => default.clone(),
            (Some(given), _) => {
                let value = given
                    .convert_with(wanted, defaults.and_then(|defaults| defaults.within(index)))
                    .map_err(|inner| inner.within(PathStep::Attribute(name.clone())))?;
                if default.is_some_and(|default| !default.is_null()) {
                    value.assume_not_null()
                } else {
                    value
                }
            }
            (None, None) if object.is_optional(index) => Value::null(wanted),
            (None, None) => return Err(object.missing(name, Some(entries.shared_keys()))),
        });
    }
    // Objects of one declared type share that type and its keys.
    let ty = if to.has_placeholder() { Default::default() } else { to.required().into() };
    Ok(Container::make(Shape::Structure(ty), Some(object.keys().clone()), values.into_iter()))
}
