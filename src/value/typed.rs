//! Types written as JSON, and values that get their type after decoding, as in plugins' messages and state files.

use super::{JsonOrigin, Number, Value, View};
use crate::diagnostic::{Fault, Limits};
use crate::types::{ObjectType, Type};

/// How an object's attributes must match those of its type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Attributes {
    #[cfg_attr(not(feature = "plugins"), expect(dead_code, reason = "only plugins are held to it"))]
    Exact,
    /// Missing ones are null and extra ones are dropped, since another version of a provider may have written it.
    Lenient,
}

impl Type {
    /// The type that JSON such as `["list","string"]` spells.
    pub(crate) fn from_json(json: &str) -> Option<Type> {
        let limits = Limits::default();
        Type::from_description(&Value::from_json(json, JsonOrigin::File, &limits, limits.memory).ok()?)
    }

    /// The same for that JSON once it is decoded. It undoes [`Type::described`].
    pub(crate) fn from_description(description: &Value) -> Option<Type> {
        if let Some(name) = description.as_str() {
            let primitive =
                [Type::String, Type::Number, Type::Bool].into_iter().find(|ty| ty.keyword() == name);
            return primitive.or((name == "dynamic").then_some(Type::Dynamic));
        }
        let [kind, parts, rest @ ..] = description.as_sequence()? else { return None };
        Some(match kind.as_str()? {
            "list" => Type::list(Type::from_description(parts)?),
            "set" => Type::set(Type::from_description(parts)?),
            "map" => Type::map(Type::from_description(parts)?),
            "tuple" => Type::tuple(
                parts.as_sequence()?.iter().map(Type::from_description).collect::<Option<Vec<_>>>()?,
            ),
            "object" => {
                let attributes = parts.as_mapping()?;
                let optional = rest.first().and_then(Value::as_sequence).unwrap_or_default();
                let is_optional =
                    attributes.keys().iter().map(|name| optional.contains(&name.clone().into()));
                let types = attributes.values().iter().map(Type::from_description).collect::<Option<_>>()?;
                let object = ObjectType::new(attributes.shared_keys().clone(), types, Type::Never);
                object.with_optional(is_optional.collect()).into()
            }
            _ => return None,
        })
    }
}

impl Value {
    /// The same container with other elements of the same types.
    pub(crate) fn with_parts(&self, parts: Vec<Value>) -> Value {
        self.container().map_or_else(|| self.clone(), |container| container.with_items(parts))
    }

    /// Gives `ty` to a value that was decoded as plain tuples and objects.
    pub(crate) fn with_type(&self, ty: &Type, attributes: Attributes) -> Result<Value, Fault> {
        let each = |items: &[Value]| -> Result<Vec<Value>, Fault> {
            items.iter().zip(ty.parts().cycle()).map(|(item, ty)| item.with_type(ty, attributes)).collect()
        };
        let misfit = || {
            Fault::call("the result does not have its declared type").detail(format_args!(
                "{} stands where {} belongs",
                self.brief(),
                ty.brief()
            ))
        };
        let elements = |items: &[Value], element: &Type| {
            let mut items = each(items)?;
            let shared = if items.is_empty() { Ok(element.clone()) } else { Value::share_type(&mut items) };
            Ok::<_, Fault>((shared.map_err(|_| misfit())?, items))
        };
        match (self.view(), ty) {
            (View::Null, _) => Ok(Value::null(ty)),
            (View::Unknown, _) => Ok(Value::unknown(ty)),
            (_, Type::Dynamic) => self_described(self)
                .ok_or_else(misfit)
                .and_then(|(value, ty)| value.with_type(&ty, attributes)),
            (View::Bool(_), Type::Bool)
            | (View::Number(_), Type::Number)
            | (View::String(_), Type::String) => Ok(self.clone()),
            (View::String(digits), Type::Number) => {
                digits.parse::<Number>().map(Value::from).map_err(|_| misfit())
            }
            (View::Tuple(items), Type::List(element)) => {
                elements(items, element).map(|(ty, items)| Value::list_of(ty, items))
            }
            (View::Tuple(items), Type::Set(element)) => {
                elements(items, element).map(|(ty, items)| Value::set_of(ty, items))
            }
            (View::Tuple(items), Type::Tuple(tuple)) if items.len() == tuple.items().len() => {
                each(items).map(Value::tuple)
            }
            (View::Object(entries), Type::Map(element)) => {
                let (ty, values) = elements(entries.values(), element)?;
                Ok(Value::map_of(ty, entries.shared_keys().clone(), values))
            }
            (View::Object(entries), Type::Object(object)) if entries.shared_keys() == object.keys() => {
                Ok(Value::object_from(object.keys().clone(), each(entries.values())?.into_iter()))
            }
            (View::Object(entries), Type::Object(object)) if attributes == Attributes::Lenient => {
                let values = object
                    .attributes()
                    .map(|(name, ty)| entries.get(name).unwrap_or(&Value::NULL).with_type(ty, attributes));
                Ok(Value::object_from(
                    object.keys().clone(),
                    values.collect::<Result<Vec<_>, _>>()?.into_iter(),
                ))
            }
            _ => Err(misfit()),
        }
    }
}

/// Where the declared type is `dynamic`, a value comes with its own type.
fn self_described(plain: &Value) -> Option<(&Value, Type)> {
    let (value, ty) = match plain.view() {
        View::Tuple([json, value]) => (value, Type::from_json(json.as_str()?)?),
        View::Object(entries) => (entries.get("value")?, Type::from_description(entries.get("type")?)?),
        _ => return None,
    };
    Some((value, ty.required()))
}
