//! The algebra of sets.

use super::{NEEDS_SEQUENCE, any_list, no_arguments, settled_type, with_any_spread};
use crate::builtins::any_set;
use crate::diagnostic::{Code, Fault};
use crate::function::{Call, Query, Rest};
use crate::types::{Mismatch, Problem, Type, unify};
use crate::value::{Unknown, Value, View};

builtins! {
    /// Gives the set of the elements that are in any argument, converted to a common type.
    #[example("setunion([1, 2], [2, 3])" => "toset([1, 2, 3])")]
    #[returns(common_set_type)]
    #[gives(Type::set(Type::Any))]
    #[spreads]
    fn setunion(call: &Call, #[of(any_set())] sets: Rest<&Value>) -> Value {
        combine(call, &sets, Operation::Union)
    }

    /// Gives the set of the elements that are in every argument, converted to a common type.
    #[example("setintersection([1, 2], [2, 3])" => "toset([2])")]
    #[returns(common_set_type)]
    #[gives(Type::set(Type::Any))]
    #[spreads]
    fn setintersection(call: &Call, #[of(any_set())] sets: Rest<&Value>) -> Value {
        combine(call, &sets, Operation::Intersection)
    }

    /// Gives the set of the elements of `set` that are not in `removed`, converted to a common type.
    #[example("setsubtract([1, 2], [2, 3])" => "toset([1])")]
    #[returns(common_set_type)]
    #[gives(Type::set(Type::Any))]
    fn setsubtract(
        call: &Call,
        #[of(any_set())] set: &Value,
        #[of(any_set())] removed: &Value,
    ) -> Value {
        combine(call, &[set, removed], Operation::Difference)
    }

    /// Makes a tuple for each way to take one element from each of two or more sequences. They come in a
    /// list, or in a set if any argument is one.
    #[example(r#"setproduct(["a", "b"], [1])"# => r#"tolist([["a", 1], ["b", 1]])"#)]
    #[returns(product_type)]
    fn setproduct(call: &Call, #[unknown, shallow] sets: Rest<&Value>) -> Value {
        let ty = call.return_type()?;
        if !sets.iter().all(|set| set.is_known() && set.element_count().is_known()) {
            return Ok(unknown_product(&ty, &sets));
        }
        let tuple_type = ty.collection_element().unwrap_or(&Type::Dynamic);
        let mut tuples = product(call, &sets, tuple_type)?;
        let element = settled_type(tuple_type, &mut tuples)?;
        let collection = if matches!(ty, Type::Set(_)) { Value::set_of } else { Value::list_of };
        Ok(collection(element, tuples))
    }
}

fn common_set_type(query: &Query) -> Result<Type, Fault> {
    let is_untyped_empty = |index: usize| {
        *query.ty(index) == any_set() && query.value(index).is_some_and(|set| set.elements() == Some(&[]))
    };
    with_any_spread(query, |sets| {
        let typed = sets.iter().enumerate().filter(|(index, _)| !is_untyped_empty(*index));
        let elements: Vec<&Type> = typed.filter_map(|(_, set)| set.collection_element()).collect();
        match unify(elements.iter().copied()) {
            Some(element) if query.is_checking() && elements.iter().any(|own| **own != element) => {
                Ok(Type::set(element_beside_empty_sets(query).unwrap_or(element).loosened()))
            }
            Some(element) => Ok(Type::set(element.loosened())),
            None if sets.is_empty() => Err(no_arguments()),
            None if elements.is_empty() => Ok(any_set()),
            None => {
                Err(Fault::call("the elements of all the sets must have a common type").detail(format_args!(
                    "they are {}",
                    Vec::from_iter(elements.iter().take(4).map(|ty| ty.brief())).join(" and ")
                )))
            }
        }
    })
}

/// The common type of the elements, given that `toset([for …])` has no element type if the loop is empty.
fn element_beside_empty_sets(query: &Query) -> Option<Type> {
    let element = |(index, set): (usize, &Type)| match query.value(index) {
        Some(value) if value.elements() == Some(&[]) && *set == any_set() => Type::Never,
        Some(_) => set.element(),
        None => set.element().join(Type::Dynamic),
    };
    unify(&Vec::from_iter(query.types().enumerate().map(element))).map(|common| common.without_null())
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Union,
    Intersection,
    Difference,
}

/// Converts `sets` to one type, and combines them from left to right.
fn combine(call: &Call, sets: &[&Value], operation: Operation) -> Result<Value, Fault> {
    let ty = call.return_type()?;
    let (mut items, mut first_type) = (Vec::new(), None);
    for (index, set) in sets.iter().enumerate() {
        let set = set.convert_by_plan(&ty).map_err(|mismatch| mixed_elements(index, mismatch))?;
        if operation != Operation::Union && !set.is_wholly_known() {
            return Ok(Value::unknown(&ty));
        }
        // Sets that unify only to `dynamic` keep their own types, and so does a set of unknown length inside one.
        let own = set.ty();
        let first = first_type.get_or_insert_with(|| own.clone());
        if own != *first || !own.conforms_to(&ty) {
            let wanted = if index == 0 { &ty } else { &*first };
            return Err(mixed_elements(index, Mismatch::kind(wanted, &own)));
        }
        let elements = set.elements().unwrap_or_default();
        if index == 0 || operation == Operation::Union {
            items.extend_from_slice(elements);
        } else {
            let members: foldhash::HashSet<&Value> = elements.iter().collect();
            items.retain(|item| members.contains(item) == (operation == Operation::Intersection));
        }
    }
    let element = first_type.as_ref().and_then(Type::collection_element).unwrap_or(&Type::Dynamic);
    Ok(Value::set_of(element.clone(), items))
}

fn mixed_elements(index: usize, mismatch: Mismatch) -> Fault {
    mismatch.into_fault(Code::InvalidArgument, "the elements must have a common type").blame(index)
}

fn product_type(query: &Query) -> Result<Type, Fault> {
    if query.count() < 2 {
        return Err(Fault::new(Code::ArgumentCount, "the call needs at least two arguments"));
    }
    let elements = query.types().enumerate().map(|(index, ty)| match ty {
        Type::Tuple(_) if ty.is_empty_structure() => Ok(Type::Never),
        Type::Tuple(tuple) if ty.is_exact() => unify(tuple.items())
            .map(|ty| ty.loosened())
            .ok_or_else(|| mixed_elements(index, Problem::Mixed.into())),
        Type::Tuple(_) => match ty.converted(&any_list()) {
            Ok(list) => Ok(list.element()),
            Err(mismatch) => Err(mixed_elements(index, mismatch)),
        },
        Type::List(_) | Type::Set(_) | Type::Any => Ok(ty.element()),
        _ => Err(query.wrong(index, NEEDS_SEQUENCE)),
    });
    let tuple = Type::tuple(elements.collect::<Result<Vec<_>, _>>()?);
    Ok(if query.types().any(|ty| matches!(ty, Type::Set(_))) {
        Type::set(tuple)
    } else if query.types().any(|ty| *ty == Type::Any) {
        Type::list(tuple.clone()).join(Type::set(tuple))
    } else {
        Type::list(tuple)
    })
}

/// OpenTofu bounds the length of an unknown product only while it is small.
fn unknown_product(ty: &Type, sets: &[&Value]) -> Value {
    let most = sets.iter().try_fold(1, |product, set| {
        let (_, most) = set.length_bounds();
        let is_bounded = most <= 1024 && (!set.is_known() || set.element_count().is_known());
        is_bounded.then(|| product * most).filter(|product| *product <= 2048)
    });
    most.map_or(Unknown::of(ty), |most| Unknown::of(ty).of_length(most.min(1), most)).into()
}

/// Every combination, with the last argument's element changing fastest.
fn product(call: &Call, sets: &[&Value], tuple_type: &Type) -> Result<Vec<Value>, Fault> {
    if sets.iter().any(|set| set.elements() == Some(&[])) {
        return Ok(Vec::new());
    }
    let uniform =
        sets.iter().zip(tuple_type.parts()).enumerate().map(|(index, (set, element))| match set.view() {
            View::Tuple(_) => {
                set.convert(&Type::list(element.clone())).map_err(|mismatch| mixed_elements(index, mismatch))
            }
            _ => Ok(Value::clone(set)),
        });
    let uniform = uniform.collect::<Result<Vec<_>, _>>()?;
    let factors: Vec<&[Value]> = uniform.iter().filter_map(Value::elements).collect();
    let count = factors.iter().map(|factor| factor.len()).fold(1, usize::saturating_mul);
    let mean_weight = |factor: &&[Value]| factor.iter().map(Value::weight).sum::<usize>() / factor.len();
    let tuple_weight = Value::tuple([]).weight() + factors.iter().map(mean_weight).sum::<usize>();
    call.context.ensure_room(count.saturating_mul(tuple_weight))?;
    call.context.spend_on_bytes(count * tuple_weight)?;

    let mut row = Vec::with_capacity(factors.len());
    let combination = |mut number: usize| {
        for factor in factors.iter().rev() {
            row.push(factor[number % factor.len()].clone());
            number /= factor.len();
        }
        row.reverse();
        Value::tuple_from(row.drain(..))
    };
    Ok((0..count).map(combination).collect())
}
