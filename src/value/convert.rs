//! Conversion of values to a type constraint.

use std::borrow::Cow;

use super::container::{Container, Shape};
use super::derived::Method;
use super::{Defaults, Mapping, Number, Unknown, Value, View};
use crate::diagnostic::{Code, Fault, Limit, Limits};
use crate::text::Str;
use crate::types::{Mismatch, ObjectType, PathStep, Problem, Type, unify};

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
        limits.with_stack(|| self.convert(ty)).map_err(|mismatch| {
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

    /// What OpenTofu makes of a set of unknown length where a list is wanted. It converts no element.
    pub(crate) fn as_list_of_unknown_length(&self, to: &Type) -> Option<Value> {
        let own = self.bare().element_type().filter(|_| matches!(to, Type::List(_)))?;
        let has_unknown_length = !self.is_wholly_known() && !self.element_count().is_known();
        has_unknown_length.then(|| Value::unknown(&Type::list(own.clone())).with_marks(self.marks()))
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
            (View::Null, _) => Ok(Value::null(&self.ty().converted_alone(to)?)),
            (View::Unknown, _) => self.convert_unknown(to),
            (View::Number(number), Type::String) => Ok(number_to_string(number).into()),
            (View::Bool(flag), Type::String) => Ok(Str::normal(if flag { "true" } else { "false" }).into()),
            (View::String(text), Type::Number | Type::Bool) => parse(text, to)
                .ok_or_else(|| Problem::Spelling { wanted: to.clone(), found: text.clone() }.into()),
            (View::Tuple(items), Type::Tuple(tuple)) => to_tuple(items, tuple.items(), defaults),
            (View::Map(entries) | View::Object(entries), Type::Object(object)) => {
                if self.element_type().is_some() {
                    self.ty().converted(to)?;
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

    fn convert_unknown(&self, to: &Type) -> Result<Value, Mismatch> {
        let from = self.ty();
        if from == *to {
            return Ok(self.clone());
        }
        let unknown = Unknown::of(&from.converted_alone(to)?).not_null_if(self.is_certainly_not_null());
        let (least, most) = self.length_bounds();
        Ok(match to {
            _ if from == Type::Dynamic => unknown,
            Type::Set(_) => unknown.of_length(least.min(1), most),
            Type::List(_) | Type::Map(_) => unknown.of_length(least, most),
            _ => unknown,
        }
        .into())
    }

    fn convert_to_collection(
        &self,
        to: &Type,
        element: &Type,
        defaults: Option<&Defaults>,
    ) -> Result<Value, Mismatch> {
        if let Some(list) = self.as_list_of_unknown_length(to) {
            return Ok(Value::unknown(&list.ty().converted(to)?));
        }
        let (given, entries) = (self.elements().unwrap_or_default(), self.as_mapping());
        let step = |index: usize| match entries {
            Some(entries) => PathStep::Key(entries.keys()[index].clone()),
            None => PathStep::Index(index),
        };
        let convert_all = |items: &[Value], to: &Type, defaults| {
            let mut converted = Vec::with_capacity(items.len());
            for (index, item) in items.iter().enumerate() {
                converted.push(item.convert_with(to, defaults).map_err(|inner| inner.within(step(index)))?);
            }
            Ok::<_, Mismatch>(converted)
        };

        // The commonest case, such as `tolist(["a", "b"])`, converts nothing.
        if let Some(shared) = given.first().filter(|first| first.elements().is_none()).map(Value::ty)
            && shared.is_primitive()
            && (*element == shared || *element == Type::Dynamic)
            && given.iter().all(|item| item.plainly_is(&shared))
        {
            return Ok(self.with_elements_as(to, shared, given.to_vec()));
        }
        let mut items = convert_all(given, element, defaults)?;
        let element = match self.element_type() {
            Some(own) if items.is_empty() => {
                let converted = own.converted(element).map_err(|inner| inner.within(PathStep::Element))?;
                if *element == Type::Dynamic { converted } else { element.required() }
            }
            _ if items.is_empty() || !element.has_placeholder() => element.required(),
            // A set settles its element type only where that is `any` as a whole.
            None if matches!(to, Type::Set(_)) && *element != Type::Dynamic => Value::share_type(&mut items)?,
            _ => {
                let unify_all = |items: &mut Vec<Value>| {
                    let types: Vec<Type> = items.iter().map(Value::ty).collect();
                    let common = unify(&types).ok_or(Problem::Mixed)?;
                    let differ = types.iter().any(|ty| *ty != common);
                    if differ && common == Type::Dynamic && entries.is_none() {
                        return Err(Problem::Mixed.into());
                    } else if differ {
                        *items = convert_all(items, &common, None)?;
                    }
                    Ok::<_, Mismatch>(differ && common.has_placeholder())
                };
                // One round can leave a `dynamic`, as for `[toset([]), [1]]`, that a second fills in.
                if unify_all(&mut items)? && *element == Type::Dynamic && !matches!(to, Type::Set(_)) {
                    unify_all(&mut items)?;
                }
                Value::share_type(&mut items)?
            }
        };
        Ok(self.with_elements_as(to, element, items))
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
