//! `merge`, whose type rule follows each attribute through all the arguments.

use std::collections::BTreeMap;

use super::{NEEDS_MAPPING, possible_collection};
use crate::diagnostic::Fault;
use crate::function::{Call, Query, Rest};
use crate::text::{Keys, Str, sort_by_text};
use crate::types::Type;
use crate::value::{Mapping, Marks, Value, View};

/// Past this many possible sets of attributes, the rule keeps only what they have in common.
const MOST_CANDIDATES: usize = 8;
/// Each argument with unknown keys may change the type of every attribute. Past this many, the rule forgets the keys.
const MOST_OPEN_LAYERS: usize = 32;

builtins! {
    /// Combines maps and objects. Where keys repeat the last one wins, and nulls are skipped. Maps of one
    /// type give a map, and all else an object.
    #[example("merge({ a = 1, b = 2 }, null, { b = 3 })" => "{ a = 1, b = 3 }")]
    #[returns(merge_type)]
    #[unions]
    #[spreads]
    #[partial]
    fn merge(call: &Call, #[nullable, untyped, marked] maps: Rest<&Value>) -> Value {
        let mut mappings = Vec::with_capacity(maps.len());
        let mut marks = Marks::NONE;
        for (index, map) in maps.iter().enumerate() {
            match map.bare().as_mapping() {
                Some(entries) => mappings.push(entries),
                None if map.is_null() && (map.is_untyped() || map.ty().is_mapping()) => continue,
                None => return merge_with_non_mapping(call, &maps, index),
            }
            marks |= map.marks();
        }
        call.context.spend(mappings.iter().map(|entries| entries.len()).sum())?;
        let (keys, values) = overlaid(&mappings);
        let merged = match common_map_element(&maps) {
            Some(element) => Value::map_of(element, keys, values),
            None => Value::object_from(keys, values.into_iter()),
        };
        Ok(merged.with_marks(marks))
    }
}

/// The entries of all `mappings`, of which the last to have a key wins.
fn overlaid(mappings: &[Mapping<'_>]) -> (Keys, Vec<Value>) {
    let mut entries = Vec::with_capacity(mappings.iter().map(|mapping| mapping.len()).sum());
    for mapping in mappings.iter().rev() {
        entries.extend(mapping.iter());
    }
    sort_by_text(&mut entries, |(key, _)| key);
    entries.dedup_by_key(|(key, _)| *key);
    let keys = match mappings.iter().find(|mapping| mapping.len() == entries.len()) {
        Some(has_all) => has_all.shared_keys().clone(),
        None => Keys::from_sorted(entries.iter().map(|(key, _)| Str::clone(key)).collect()),
    };
    (keys, entries.into_iter().map(|(_, value)| value.clone()).collect())
}

/// The element type, if all the arguments are maps of one type.
fn common_map_element(maps: &[&Value]) -> Option<Type> {
    let element = |map: &Value| match map.bare().view() {
        View::Null => map.ty().collection_element().cloned(),
        _ => map.bare().element_type().cloned(),
    };
    let first = element(maps.first()?)?;
    maps[1..].iter().all(|map| element(map).as_ref() == Some(&first)).then_some(first)
}

/// Deals with an argument of the wrong kind. After a bare null OpenTofu no longer checks the kinds, so it also
/// takes an empty list or a set of strings: `merge(null, toset(["a"]))` is `{ a = "a" }`.
#[cold]
fn merge_with_non_mapping(call: &Call, maps: &[&Value], stray: usize) -> Result<Value, Fault> {
    call.return_type()?;
    let (mut entries, mut marks) = (Vec::new(), Marks::NONE);
    for map in maps.iter().filter(|map| !map.is_null()) {
        marks |= map.marks();
        match map.bare().view() {
            View::Map(mapping) | View::Object(mapping) => {
                entries.extend(mapping.iter().map(|(key, value)| (key.clone(), value.clone())));
            }
            View::List([]) | View::Tuple([]) => {}
            View::Set(items) if items.iter().all(|item| item.as_str().is_some()) => {
                entries
                    .extend(items.iter().filter_map(|item| Some((item.as_string()?.clone(), item.clone()))));
            }
            _ => return Err(call.wrong(stray, NEEDS_MAPPING)),
        }
    }
    Ok(Value::object(entries).with_marks(marks))
}

fn merge_type(query: &Query) -> Result<Type, Fault> {
    let mut candidates = vec![MergedType::default()];
    let (mut follows_null, mut open_layers) = (false, 0);
    for (index, ty) in query.types().enumerate() {
        follows_null |= *ty == Type::Dynamic;
        if follows_null && !query.is_checking() {
            return Ok(Type::Any);
        }
        let layer =
            layer(query, index).or_else(|fault| if follows_null { Ok(Type::Any) } else { Err(fault) })?;
        let is_open = layer.length().is_none() && layer != Type::Dynamic;
        open_layers += usize::from(is_open);
        if is_open && open_layers > MOST_OPEN_LAYERS {
            candidates = candidates.into_iter().map(MergedType::without_keys).collect();
        }
        candidates = MergedType::overlay_each(candidates, layer.alternatives(), query.may_be_null(index));
    }
    let first = query.ty(0);
    let has_null_object = || {
        matches!(first, Type::Object(_))
            && (0..query.count()).any(|at| query.value(at).is_some_and(Value::is_null))
    };
    let all_alike =
        first.is_exact() && first.is_mapping() && query.types().all(|ty| ty == first) && !has_null_object();
    if !all_alike {
        let objects = Type::join_all(candidates.into_iter().map(MergedType::into_type));
        return Ok(if query.is_checking() { merge_as_map(query).join(objects) } else { objects });
    }
    let expands_to_nothing = query.is_spread() && query.count() == 1;
    Ok(first.clone().join(if expands_to_nothing { MergedType::default().into_type() } else { Type::Never }))
}

/// What the argument at `index` may lay over those before it. `dynamic` is a layer that changes nothing.
fn layer(query: &Query, index: usize) -> Result<Type, Fault> {
    let ty = query.ty(index).distribute(|ty| match ty {
        _ if ty.is_mapping() || *ty == Type::Dynamic => Ok(ty.clone()),
        _ => Err(query.wrong(index, NEEDS_MAPPING).maybe_help(
            (ty.is_sequence() && ty.element().is_mapping())
                .then_some("to merge its elements, expand it: `merge(list...)`"),
        )),
    })?;
    let repeats = query.is_spread() && index + 1 == query.count();
    Ok(match query.value(index).map(Value::view) {
        _ if repeats && matches!(ty, Type::Union(_)) => Type::object_of(ty.element()),
        _ if repeats || ty == Type::Never => ty.join(Type::Dynamic),
        Some(View::Null) => Type::Dynamic,
        Some(View::Map(entries)) => {
            Type::object(entries.iter().map(|(key, value)| (key.clone(), value.ty())))
        }
        _ => ty,
    })
}

/// The result where all the arguments turn out to be maps of one type, or `Never` if they cannot.
fn merge_as_map(query: &Query) -> Type {
    let as_map = |ty| possible_collection(ty, Type::map(Type::Any));
    // An expansion may be empty, so it cannot keep the arguments before it from giving a map.
    let deciding = (query.count() - usize::from(query.is_spread())).max(1);
    let maps: Option<Vec<Type>> = query.types().take(deciding).map(as_map).collect();
    maps.filter(|maps| maps.iter().all(|map| map.may_equal(&maps[0]))).map_or(Type::Never, Type::join_all)
}

/// One possible type of the object merged so far.
#[derive(Clone)]
struct MergedType {
    attributes: BTreeMap<Str, Type>,
    rest: Type,
}

impl Default for MergedType {
    fn default() -> Self {
        Self { attributes: BTreeMap::new(), rest: Type::Never }
    }
}

impl MergedType {
    /// Each of `candidates` under each of `layers`.
    fn overlay_each(candidates: Vec<MergedType>, layers: &[Type], may_be_null: bool) -> Vec<MergedType> {
        let count = candidates.len() * layers.len();
        // The last layer takes the candidate itself, so an argument of one type copies nothing.
        let overlaid = candidates.into_iter().flat_map(|candidate| {
            std::iter::repeat_n(candidate, layers.len())
                .zip(layers)
                .map(|(candidate, layer)| candidate.overlay(layer, may_be_null))
        });
        if count > MOST_CANDIDATES {
            overlaid.reduce(MergedType::either).into_iter().collect()
        } else {
            overlaid.collect()
        }
    }

    fn overlay(mut self, layer: &Type, may_be_null: bool) -> Self {
        let (fixed, rest) = match layer {
            Type::Object(object) => (Some(object), object.rest().map_or(Type::Never, Type::clone)),
            _ => (None, layer.element()),
        };
        // An entry whose key is not known may replace any attribute.
        if rest != Type::Never {
            for ty in self.attributes.values_mut().chain([&mut self.rest]) {
                *ty = ty.clone().join(rest.clone());
            }
        }
        for (name, ty) in fixed.into_iter().flat_map(|object| object.attributes()) {
            // A null argument is skipped, and then the attribute keeps its earlier type. One with no earlier type
            // still counts as present, as it does for `tofu validate`.
            let beneath = may_be_null.then(|| self.attributes.get(name).unwrap_or(&self.rest).clone());
            self.attributes.insert(name.clone(), ty.clone().join(beneath.unwrap_or(Type::Never)));
        }
        self
    }

    /// One candidate that covers both. An attribute that only one has joins the rest.
    fn either(self, mut other: MergedType) -> MergedType {
        let mut covering = MergedType { attributes: BTreeMap::new(), rest: self.rest.join(other.rest) };
        for (name, ty) in self.attributes {
            if let Some(other_ty) = other.attributes.remove(&name) {
                covering.attributes.insert(name, ty.join(other_ty));
            } else {
                covering.rest = covering.rest.join(ty);
            }
        }
        covering.rest = other.attributes.into_values().fold(covering.rest, Type::join);
        covering
    }

    fn without_keys(self) -> MergedType {
        MergedType {
            attributes: BTreeMap::new(),
            rest: self.attributes.into_values().fold(self.rest, Type::join),
        }
    }

    fn into_type(self) -> Type {
        Type::open_object(self.attributes, self.rest)
    }
}
