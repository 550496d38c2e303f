//! Functions that make, cut and reorder one sequence.

use std::cmp::Ordering;

use super::{NEEDS_SEQUENCE, any_list, not_ordered, sequence_like};
use crate::builtins::control::same_type;
use crate::diagnostic::{Code, Fault};
use crate::function::{Call, Optional, Query};
use crate::text::Str;
use crate::types::Type;
use crate::value::{FromValue, Number, Unknown, Value, View};

/// The most numbers that OpenTofu lets `range` make.
const LONGEST_RANGE: usize = 1024;

builtins! {
    /// Takes the element at `index` from a list or a tuple. The index wraps around at both ends.
    #[example(r#"element(["a", "b", "c"], 4)"# => r#""b""#)]
    #[returns(element_type)]
    #[selects]
    #[nullable]
    fn element(call: &Call, #[shallow] list: &Value, index: i64) -> Value {
        let (View::List(items) | View::Tuple(items)) = list.view() else { return Err(call.misfit()) };
        Ok(items[wrap_index(index, items.len())?].clone())
    }

    /// Takes the elements from position `start` up to, but not including, `end`.
    #[example(r#"slice(["a", "b", "c"], 1, 3)"# => r#"["b", "c"]"#)]
    #[returns(slice_type)]
    fn slice(call: &Call, #[shallow] list: &Value, start: i64, end: i64) -> Value {
        let (View::List(items) | View::Tuple(items)) = list.view() else { return Err(call.misfit()) };
        let (start, end) = (bound(1, start, items.len())?, bound(2, end, items.len())?);
        in_order(start, end)?;
        Ok(sequence_like(list, items[start..end].to_vec()))
    }

    /// Takes the only element of a list, a set or a tuple, or gives null if it is empty.
    #[example(r#"one(["a"])"# => r#""a""#)]
    #[returns(one_type)]
    #[selects]
    #[nullable]
    fn one(call: &Call, #[searched] list: &Value) -> Value {
        match list.as_sequence().ok_or_else(|| call.misfit())? {
            [] => Ok(Value::null(list.element_type().unwrap_or(&Type::Dynamic))),
            [only] => Ok(only.clone()),
            _ if !list.element_count().is_known() => call.unknown(),
            items => Err(several_elements(items.len())),
        }
    }

    /// Puts the elements of a sequence in the opposite order. A set becomes a list.
    #[example("reverse([1, 2, 3])" => "[3, 2, 1]")]
    #[returns(reverse_type)]
    fn reverse(call: &Call, #[shallow] list: &Value) -> Value {
        let items = list.as_sequence().ok_or_else(|| call.misfit())?;
        Ok(sequence_like(list, items.iter().rev().cloned().collect()))
    }

    /// Sorts strings by their code points, so that `"10"` comes before `"9"` and `"Z"` before `"a"`.
    #[example(r#"sort(["b", "a"])"# => r#"tolist(["a", "b"])"#)]
    #[gives(Type::list(Type::String))]
    fn sort(#[of(Type::list(Type::String)), unknown] list: &Value) -> Value {
        if !list.is_wholly_known() {
            let (least, most) = list.length_bounds();
            return Ok(Unknown::of(&list.ty()).of_length(least, most).into());
        }
        let mut texts = Vec::<&Str>::from_value(list).map_err(|fault| fault.blame(0))?;
        texts.sort_unstable();
        Ok(Value::list_of_strings(texts.into_iter().cloned()))
    }

    /// Keeps the first of each group of equal elements.
    #[example(r#"distinct(["b", "a", "b"])"# => r#"tolist(["b", "a"])"#)]
    #[returns(same_type)]
    #[gives(Type::list(Type::Any))]
    fn distinct(#[of(any_list()), wholly_known] list: &Value) -> Value {
        let items = list.elements().unwrap_or_default();
        let mut seen = foldhash::HashSet::with_capacity_and_hasher(items.len(), Default::default());
        Ok(sequence_like(list, items.iter().filter(|item| seen.insert(*item)).cloned().collect()))
    }

    /// Removes empty strings and nulls from a list of strings.
    #[example(r#"compact(["a", "", null])"# => r#"tolist(["a"])"#)]
    fn compact(#[of(Type::list(Type::String)), wholly_known, elements] list: &[Value]) -> Vec<Str> {
        Ok(list.iter().filter_map(Value::as_string).filter(|text| !text.is_empty()).cloned().collect())
    }

    /// Cuts a list into lists of `size` elements; the last may be shorter. Size 0 leaves it in one piece.
    #[example("chunklist([1, 2, 3], 2)" => "tolist([tolist([1, 2]), tolist([3])])")]
    #[returns(chunklist_type)]
    #[gives(Type::list(Type::list(Type::Any)))]
    fn chunklist(#[of(any_list()), shallow] list: &Value, size: i64) -> Value {
        let chunks = list.elements().unwrap_or_default().chunks(chunk_size(size)?);
        Ok(Value::list_of(list.ty(), chunks.map(|chunk| sequence_like(list, chunk.to_vec())).collect()))
    }

    /// Lists up to 1024 numbers from `start` toward `end`, which is left out. `range(n)` starts at 0.
    /// Without a `step` it counts up or down by one.
    #[example("range(1, 8, 3)" => "tolist([1, 4, 7])")]
    #[gives(Type::list(Type::Number))]
    fn range(start: &Number, end: Optional<&Number>, step: Optional<&Number>) -> Value {
        let (start, end) = match end.0 {
            Some(end) => (start.clone(), end),
            None => (Number::from_f64(0.0)?, start),
        };
        let by_one = Number::from(if end.compare(&start).is_lt() { -1 } else { 1 });
        Ok(Value::list_of(Type::Number, numbers_between(start, end, step.0.unwrap_or(&by_one))?))
    }
}

/// The argument at `index` as a whole number, if it is known.
fn whole_number(query: &Query, index: usize) -> Result<Option<i64>, Fault> {
    query.value(index).map(i64::from_value).transpose().map_err(|fault| fault.blame(index))
}

fn wrap_index(index: i64, length: usize) -> Result<usize, Fault> {
    let position = index.checked_rem_euclid(length as i64).map(|position| position as usize);
    position.ok_or_else(|| Fault::new(Code::InvalidIndex, "an empty list has no element to take").blame(0))
}

fn element_type(query: &Query) -> Result<Type, Fault> {
    let list = query.ty(0);
    let tuple = match list {
        Type::Tuple(tuple) => tuple,
        Type::List(_) if query.is_checking() => return whole_number(query, 1).map(|_| list.element()),
        Type::List(_) => return Ok(list.element()),
        _ => return Err(not_ordered(query, 0)),
    };
    let item = match (whole_number(query, 1)?, list.length()) {
        (Some(index), Some(length)) => tuple.items().get(wrap_index(index, length)?),
        (Some(index), None) => usize::try_from(index).ok().and_then(|index| tuple.items().get(index)),
        (None, _) => None,
    };
    Ok(item.cloned().unwrap_or_else(|| query.only_statically(list.element())))
}

/// The argument at `index` as a position from 0 to `length`.
fn bound(index: usize, position: i64, length: usize) -> Result<usize, Fault> {
    let fault = |summary| Fault::new(Code::InvalidIndex, summary).blame(index);
    match usize::try_from(position) {
        Ok(position) if position <= length => Ok(position),
        Ok(_) => Err(fault("a slice must lie within the list")
            .detail(format_args!("this is {position}, and the length is {length}"))),
        Err(_) => {
            Err(fault("a slice's bounds must not be negative").detail(format_args!("this is {position}")))
        }
    }
}

fn in_order(start: usize, end: usize) -> Result<(), Fault> {
    if start <= end {
        return Ok(());
    }
    Err(Fault::new(Code::InvalidIndex, "a slice must not start after its end")
        .detail(format_args!("the start is {start}, and the end is {end}"))
        .blame(1))
}

fn slice_type(query: &Query) -> Result<Type, Fault> {
    let list = query.ty(0);
    if !matches!(list, Type::List(_) | Type::Tuple(_)) {
        return Err(not_ordered(query, 0));
    }
    let length = list.length().or_else(|| Some(query.value(0)?.elements()?.len())).unwrap_or(usize::MAX);
    let known =
        |index| whole_number(query, index)?.map(|position| bound(index, position, length)).transpose();
    let (start, end) = (known(1)?, known(2)?);
    let (from, to) = (start.unwrap_or(0), end.unwrap_or(length));
    in_order(from, to)?;
    let Type::Tuple(tuple) = list else { return Ok(list.clone()) };
    let fixed = tuple.items().len();
    let head = tuple.items()[from.min(fixed)..to.min(fixed)].iter().cloned();
    let rest = tuple.rest().filter(|_| to > fixed).map_or(Type::Never, Type::clone);
    Ok(match (start, end) {
        (Some(_), Some(_)) => Type::open_tuple(head, rest),
        _ => query.only_statically(Type::tuple_of(Type::join_all(head).join(rest))),
    })
}

fn several_elements(count: usize) -> Fault {
    Fault::argument(0, "there must be at most one element").detail(format_args!("this has {count}"))
}

fn one_type(query: &Query) -> Result<Type, Fault> {
    match query.ty(0) {
        Type::Tuple(tuple) if tuple.items().len() > 1 => Err(several_elements(tuple.items().len())),
        Type::Tuple(tuple) => Ok(tuple.get(0).cloned().unwrap_or(Type::Dynamic)),
        list if list.is_sequence() => Ok(list.element()),
        _ => Err(query.wrong(0, NEEDS_SEQUENCE)),
    }
}

fn reverse_type(query: &Query) -> Result<Type, Fault> {
    match query.ty(0) {
        Type::List(element) | Type::Set(element) => Ok(Type::List(element.clone())),
        Type::Tuple(tuple) if tuple.rest().is_none() => Ok(Type::tuple(tuple.items().iter().rev().cloned())),
        open @ Type::Tuple(_) => Ok(Type::tuple_of(open.element())),
        other => Err(query
            .wrong(0, NEEDS_SEQUENCE)
            .maybe_help((*other == Type::String).then_some("to reverse a string, use `strrev`"))),
    }
}

fn chunk_size(size: i64) -> Result<usize, Fault> {
    match usize::try_from(size) {
        Ok(0) => Ok(usize::MAX),
        Ok(size) => Ok(size),
        Err(_) => {
            Err(Fault::argument(1, "the size must not be negative").detail(format_args!("this is {size}")))
        }
    }
}

fn chunklist_type(query: &Query) -> Result<Type, Fault> {
    if query.is_checking() {
        whole_number(query, 1)?.map(chunk_size).transpose()?;
    }
    Ok(Type::list(query.ty(0).clone()))
}

fn numbers_between(mut next: Number, end: &Number, step: &Number) -> Result<Vec<Value>, Fault> {
    let before_end = if step.is_negative() { Ordering::Greater } else { Ordering::Less };
    if next.compare(end) == before_end.reverse() {
        return Err(Fault::argument(2, "the step must lead from the start toward the end")
            .detail(format_args!("this is {}", Value::from(step.clone()).brief())));
    }
    let mut numbers = Vec::new();
    while next.compare(end) == before_end && next != *end {
        if numbers.len() == LONGEST_RANGE {
            return Err(Fault::call("a range may hold at most 1024 numbers")
                .help("narrow it, take larger steps, or nest two loops"));
        }
        let following = next.checked_add(step)?;
        numbers.push(std::mem::replace(&mut next, following).into());
    }
    Ok(numbers)
}
