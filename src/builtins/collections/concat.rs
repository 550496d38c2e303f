//! `concat` and `flatten`.

use super::{NEEDS_SEQUENCE, no_arguments, not_ordered, possible_collection, settled_type};
use crate::diagnostic::Fault;
use crate::function::{Call, Query, Rest};
use crate::types::{Type, unify};
use crate::value::{Marks, Value, View};

builtins! {
    /// Joins lists and tuples end to end. Lists with a common type give a list, and all else a tuple.
    #[example(r#"concat(["a"], [], ["b", 1])"# => r#"["a", "b", 1]"#)]
    #[returns(concat_type)]
    #[unions]
    #[spreads]
    #[partial]
    fn concat(call: &Call, #[shallow] lists: Rest<&Value>) -> Value {
        let mut length = 0;
        for list in lists.iter() {
            let (View::List(items) | View::Tuple(items)) = list.view() else { return Err(call.misfit()) };
            length += items.len();
        }
        call.context.ensure_room(length * size_of::<Value>())?;
        let list_type = common_list_type(&lists)?;
        let mut items = Vec::with_capacity(length);
        for list in lists.iter() {
            let list = list.converted(list_type.as_ref().unwrap_or(&Type::Dynamic))?;
            items.extend_from_slice(list.elements().unwrap_or_default());
        }
        Ok(match list_type.as_ref().and_then(Type::collection_element) {
            Some(element) => Value::list_of(settled_type(element, &mut items)?, items),
            None => Value::tuple(items),
        })
    }

    /// Replaces each list, set and tuple in a sequence by its elements, at any depth. Maps and objects
    /// stay whole. The result is a tuple.
    #[example("flatten([[1, [2]], [], 3])" => "[1, 2, 3]")]
    #[returns(flatten_type)]
    #[partial]
    fn flatten(call: &Call, #[shallow] list: &Value) -> Value {
        // OpenTofu looks at the argument's kind only when it is wholly known.
        if list.as_sequence().is_none() && list.is_wholly_known() {
            return Err(call.misfit());
        }
        let flat = Flattened::of(list);
        call.context.spend(flat.sequences)?;
        Ok(flat.into_value())
    }
}

/// The type that the arguments convert to, if all are lists and have one.
fn common_list_type(lists: &[&Value]) -> Result<Option<Type>, Fault> {
    let first = lists.first().ok_or_else(no_arguments)?;
    Ok(if lists.iter().any(|list| list.element_type().is_none()) {
        None
    } else if lists.iter().all(|list| list.element_type() == first.element_type()) {
        Some(first.ty())
    } else {
        unify(&lists.iter().map(|list| list.ty()).collect::<Vec<_>>())
    })
}

/// The tuple type that has the elements of all `tuples`. Positions are kept up to the first unknown length.
fn end_to_end(tuples: impl IntoIterator<Item = Type>) -> Type {
    let (mut head, mut rest) = (Vec::new(), Type::Never);
    for ty in tuples {
        match &ty {
            Type::Tuple(tuple) if rest == Type::Never => {
                head.extend_from_slice(tuple.items());
                rest = tuple.rest().map_or(Type::Never, Type::clone);
            }
            _ => rest = rest.join(ty.element()),
        }
    }
    Type::open_tuple(head, rest)
}

fn concat_type(query: &Query) -> Result<Type, Fault> {
    if query.count() == 0 {
        return Err(no_arguments());
    }
    let list = concat_as_list(query).unwrap_or(Type::Never);
    let only_exact_lists = query.types().all(|ty| matches!(ty, Type::List(_)) && ty.is_exact());
    if only_exact_lists && unify(query.types()).is_some() {
        return Ok(list);
    }
    let mut tuples = Vec::new();
    for index in 0..query.count() {
        let tuple = concat_operand(query, index)?;
        if !query.is_checking() && tuple.length().is_none() {
            return Ok(Type::Any);
        }
        let repeats = query.is_spread() && index + 1 == query.count();
        tuples.push(if repeats { Type::tuple_of(tuple.element()) } else { tuple });
    }
    Ok(list.join(end_to_end(tuples)))
}

/// The result where every argument turns out to be a list, if that can happen and they unify.
fn concat_as_list(query: &Query) -> Option<Type> {
    let as_list = |ty| possible_collection(ty, Type::list(Type::Any));
    let unified = |count| unify(&query.types().take(count).map(as_list).collect::<Option<Vec<_>>>()?);
    let without_spread = query.is_spread().then(|| unified(query.count() - 1)).flatten();
    unified(query.count()).into_iter().chain(without_spread).map(|list| list.loosened()).reduce(Type::join)
}

/// The argument at `index` as a tuple type.
fn concat_operand(query: &Query, index: usize) -> Result<Type, Fault> {
    let length = query.value(index).and_then(Value::elements).map(<[Value]>::len);
    match query.ty(index) {
        Type::Any => Ok(Type::tuple_of(Type::Any)),
        operand => operand.distribute(|ty| match (ty, length) {
            (Type::Tuple(_), _) => Ok(ty.clone()),
            (Type::List(_), Some(length)) => Ok(Type::tuple(vec![ty.element(); length])),
            (Type::List(_), None) => Ok(Type::tuple_of(ty.element())),
            _ => Err(not_ordered(query, index)),
        }),
    }
}

/// What `flatten` finds in nested sequences.
#[derive(Default)]
struct Flattened {
    leaves: Vec<Value>,
    /// The marks of the sequences that were taken apart.
    marks: Marks,
    sequences: usize,
    has_unknown_length: bool,
}

impl Flattened {
    fn of(sequence: &Value) -> Self {
        let mut flat = Self::default();
        flat.add(sequence);
        flat
    }

    fn add(&mut self, sequence: &Value) {
        self.marks |= sequence.marks();
        self.sequences += 1;
        let is_countable = sequence.is_wholly_known() || sequence.element_count().is_known();
        let Some(items) = sequence.bare().elements().filter(|_| is_countable) else {
            self.has_unknown_length = true;
            return;
        };
        self.leaves.reserve(items.len());
        for item in items {
            let may_be_sequence = match item.bare().view() {
                View::List(_) | View::Set(_) | View::Tuple(_) => true,
                View::Unknown => *item == Value::UNKNOWN || item.ty().is_sequence(),
                _ => false,
            };
            if may_be_sequence { self.add(item) } else { self.leaves.push(item.clone()) }
        }
    }

    fn into_value(self) -> Value {
        if self.has_unknown_length { Value::UNKNOWN } else { Value::tuple(self.leaves) }
            .with_marks(self.marks)
    }
}

fn flatten_type(query: &Query) -> Result<Type, Fault> {
    let known = query.value(0).filter(|list| list.is_wholly_known());
    match (query.ty(0), known) {
        (_, None) if !query.is_checking() => Ok(Type::Any),
        (ty, _) if !ty.is_sequence() && *ty != Type::Any => Err(query
            .wrong(0, NEEDS_SEQUENCE)
            .maybe_help(ty.is_mapping().then_some("to flatten its values, write `flatten(values(…))`"))),
        // A sequence that is null stays an element, which only the value can tell.
        (_, Some(list)) => Ok(Flattened::of(list).into_value().ty()),
        (ty, None) => Ok(leaves(ty)),
    }
}

/// The tuple type of what a value of type `ty` adds to a flattened sequence.
fn leaves(ty: &Type) -> Type {
    let repeated = |element: &Type| Type::tuple_of(leaves(element).element());
    // A tuple that is null stays one element, so no position after the first is certain.
    let nested = |item: &Type| match leaves(item) {
        Type::Tuple(flat) if flat.items().len() > 1 => {
            Type::tuple([flat.items()[0].clone()]).join(Type::Tuple(flat))
        }
        flat => flat,
    };
    match ty {
        Type::Any => Type::tuple_of(Type::Any),
        Type::Union(_) | Type::Never => Type::join_all(ty.alternatives().iter().map(leaves)),
        Type::List(_) | Type::Set(_) => repeated(&ty.element()),
        Type::Tuple(tuple) => end_to_end(tuple.items().iter().map(nested).chain(tuple.rest().map(repeated))),
        _ => Type::tuple([ty.clone()]),
    }
}
