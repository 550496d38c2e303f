//! Functions that count and search the elements of a collection.

use super::{NEEDS_SEQUENCE, any_list, not_ordered, same_for_all_alternatives, sequence_like};
use crate::diagnostic::Fault;
use crate::function::{Call, Query, Reduction};
use crate::text::grapheme_count;
use crate::types::{Type, unify};
use crate::value::operators::truth;
use crate::value::{Number, Search, Unknown, Value, View};

builtins! {
    /// Counts the elements of a collection, the attributes of an object or the characters of a string.
    /// A character is what a reader sees as one, however many code points it has.
    #[example(r#"length(["a", "b"])"# => "2")]
    #[returns(length_type)]
    #[gives(Type::Number)]
    #[constant(|query| same_for_all_alternatives(query.ty(0), Type::length).map(Value::from))]
    #[partial]
    #[reduces(Reduction::Length)]
    fn length(call: &Call, #[unknown, untyped, shallow] value: &Value) -> Value {
        match (value.view(), value.elements()) {
            (View::Set(_), _) => Ok(value.element_count()),
            (_, Some(items)) => Ok(items.len().into()),
            (View::String(text), _) => {
                call.context.spend_on_bytes(text.len())?;
                Ok(grapheme_count(text).into())
            }
            _ => call.return_type().map(|_| length_of_unknown(value)),
        }
    }

    /// Tells whether a list, a set or a tuple has an element equal to `value`, which may be null. Nothing is
    /// converted, so `"1"` is not `1`.
    #[example(r#"contains(["a", "b"], "b")"# => "true")]
    #[returns(contains_type)]
    #[gives(Type::Bool)]
    #[reduces(Reduction::Contains)]
    #[tests(|list, value| Some(list.as_sequence()?.iter().any(|item| item.equals(value) == Some(true))))]
    fn contains(call: &Call, #[searched] list: &Value, #[nullable, bare_null] value: &Value) -> Value {
        list.as_sequence().ok_or_else(|| call.wrong(0, NEEDS_SEQUENCE))?;
        let Search { found, doubtful, cost } = list.search(value);
        call.context.spend_on_bytes(cost)?;
        Ok(truth((found.is_some() || doubtful.is_none()).then_some(found.is_some())))
    }

    /// Finds the position of the first element equal to `value`, counted from 0. It fails if there is none.
    #[example(r#"index(["a", "b"], "b")"# => "1")]
    #[returns(index_type)]
    #[gives(Type::Number)]
    fn index(call: &Call, #[searched] list: &Value, value: &Value) -> Value {
        if !matches!(list.view(), View::List(_) | View::Tuple(_)) {
            return Err(call.wrong(0, "the argument must be a list or a tuple"));
        }
        let Search { found, doubtful, cost } = list.search(value);
        call.context.spend_on_bytes(cost)?;
        match (doubtful, found) {
            (Some(_), _) => Ok(Value::unknown(&Type::Number)),
            (None, Some(position)) => Ok(position.into()),
            (None, None) => Err(Fault::argument(1, NOT_FOUND).detail(format_args!("this is {}", value.brief()))),
        }
    }

    /// Picks each of `values` whose counterpart in `keys` is in `searchset`.
    #[example(r#"matchkeys(["a", "b", "c"], [1, 2, 1], [1])"# => r#"tolist(["a", "c"])"#)]
    #[returns(|query| key_list_type(query.ty(1), query.ty(2)).map(|_| query.ty(0).clone()))]
    #[gives(Type::list(Type::Any))]
    fn matchkeys(
        call: &Call,
        #[of(any_list())] values: &Value,
        #[of(any_list())] keys: &Value,
        #[of(any_list())] searchset: &Value,
    ) -> Value {
        let ty = key_list_type(&keys.ty(), &searchset.ty())?;
        let (keys, searchset) = (keys.converted(&ty)?, searchset.converted(&ty)?);
        let [candidates, key_items, wanted] =
            [values, &*keys, &*searchset].map(|list| list.elements().unwrap_or_default());
        same_length(key_items.len(), candidates.len())?;
        if !(wanted.is_empty() || (values.is_wholly_known() && keys.is_wholly_known())) {
            return call.unknown();
        }
        Ok(sequence_like(values, matching(call, candidates, key_items, wanted)?))
    }

    /// Tells whether every element is true, as is so when there is none. Null counts as false.
    #[example(r#"alltrue([true, "true"])"# => "true")]
    #[gives(Type::Bool)]
    #[reduces(Reduction::AllTrue)]
    fn alltrue(#[of(Type::list(Type::Bool)), elements] list: &[Value]) -> Value {
        let decisive = list.iter().find(|item| item.as_bool() != Some(true));
        Ok(truth(decisive.map_or(Some(true), |item| item.is_known().then_some(false))))
    }

    /// Tells whether at least one element is true. Null counts as false.
    #[example("anytrue([false, null])" => "false")]
    #[gives(Type::Bool)]
    #[reduces(Reduction::AnyTrue)]
    fn anytrue(#[of(Type::list(Type::Bool)), elements] list: &[Value]) -> Value {
        let found = list.iter().any(|item| item.as_bool() == Some(true));
        Ok(truth((found || list.iter().all(Value::is_known)).then_some(found)))
    }
}

const NOT_FOUND: &str = "no element of the list equals the value";

fn length_type(query: &Query) -> Result<Type, Fault> {
    match query.ty(0) {
        Type::Number | Type::Bool => {
            Err(query.wrong(0, "the argument must be a string, a collection, a tuple or an object"))
        }
        _ => Ok(Type::Number),
    }
}

fn length_of_unknown(value: &Value) -> Value {
    let number = Unknown::of(&Type::Number);
    match value.ty() {
        Type::Dynamic => number.into(),
        Type::String => {
            number.between(grapheme_count(value.known_prefix()).into(), Number::infinity(false)).into()
        }
        _ => value.element_count(),
    }
}

fn contains_type(query: &Query) -> Result<Type, Fault> {
    if query.is_checking() && !query.ty(0).is_sequence() {
        let help = match query.ty(0) {
            Type::String => Some("to look for a part of a string, use `strcontains`"),
            ty => ty.is_mapping().then_some("search its `keys(…)` or its `values(…)`"),
        };
        return Err(query.wrong(0, NEEDS_SEQUENCE).maybe_help(help));
    }
    Ok(Type::Bool)
}

fn index_type(query: &Query) -> Result<Type, Fault> {
    match (query.ty(0), query.ty(1)) {
        _ if !query.is_checking() => Ok(Type::Number),
        (list @ (Type::List(_) | Type::Tuple(_)), value) if !list.element().may_equal(value) => {
            Err(query.wrong(1, NOT_FOUND).note(format_args!("each element is {}", list.element().in_words())))
        }
        (Type::List(_) | Type::Tuple(_), _) => Ok(Type::Number),
        _ => Err(not_ordered(query, 0)),
    }
}

fn key_list_type(keys: &Type, searchset: &Type) -> Result<Type, Fault> {
    unify([keys, searchset]).ok_or_else(|| {
        Fault::argument(2, "the keys and the searched values must have a common type").detail(format_args!(
            "this is {}, and the keys are {}",
            searchset.brief(),
            keys.brief()
        ))
    })
}

/// Fails unless the second argument has one element for each element of the first.
pub(super) fn same_length(keys: usize, values: usize) -> Result<(), Fault> {
    if keys == values {
        return Ok(());
    }
    Err(Fault::argument(1, "there must be as many keys as values")
        .detail(format_args!("the keys number {keys}, and the values {values}")))
}

/// The values whose keys are wanted. As in OpenTofu, one comparison with an unknown leaves none at all.
fn matching(call: &Call, values: &[Value], keys: &[Value], wanted: &[Value]) -> Result<Vec<Value>, Fault> {
    let (known, doubtful) = wanted.split_at(wanted.iter().take_while(|item| item.is_wholly_known()).count());
    call.context.spend(doubtful.len().saturating_mul(keys.len()))?;
    let known: foldhash::HashSet<&Value> = known.iter().collect();
    let mut matches = Vec::new();
    for (value, key) in values.iter().zip(keys) {
        let mut verdicts = doubtful.iter().map(|item| key.equals(item));
        match known
            .contains(key)
            .then_some(Some(true))
            .or_else(|| verdicts.find(|equal| *equal != Some(false)))
        {
            Some(Some(_)) => matches.push(value.clone()),
            Some(None) => return Ok(Vec::new()),
            None => {}
        }
    }
    Ok(matches)
}
