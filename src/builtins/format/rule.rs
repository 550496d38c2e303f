//! What the checker can tell from a literal format string and the types of the other arguments.
//!
//! The evaluator gets no such faults, since OpenTofu ignores the format string once an argument is unknown.

use super::render::{operand, wrong_type};
use super::template::{Piece, Template, Verb};
use crate::diagnostic::Fault;
use crate::function::Query;
use crate::types::Type;
use crate::value::Value;

pub(super) fn format(query: &Query) -> Result<Type, Fault> {
    query.check_literal(0, |format| check_verbs(format, query, check_single))?;
    Ok(Type::String)
}

pub(super) fn formatlist(query: &Query) -> Result<Type, Fault> {
    if query.is_checking() {
        let lengths =
            || (1..written_count(query)).filter_map(|index| Some((index, known_length(query, index)?)));
        // With no rows, the format string is never read.
        if super::common_length(lengths())? != Some(0) {
            query.check_literal(0, |format| check_verbs(format, query, check_column))?;
        }
    }
    Ok(Type::list(Type::String))
}

/// The number of arguments, without an expansion of unknown length.
fn written_count(query: &Query) -> usize {
    query.count() - usize::from(query.is_spread())
}

/// The length of an argument that is a sequence, where its value or its type tells it.
fn known_length(query: &Query, index: usize) -> Option<usize> {
    match query.value(index) {
        Some(value) => value.as_sequence().map(<[Value]>::len),
        None => query.ty(index).length().filter(|_| query.ty(index).is_sequence()),
    }
}

fn check_verbs(
    format: &str,
    query: &Query,
    check: fn(&Verb, &Query) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut template = Template::new(format);
    while let Some(piece) = template.next_piece()? {
        match piece {
            Piece::Verb(verb) if verb.argument < written_count(query) => check(&verb, query)?,
            Piece::Verb(verb) if !query.is_spread() => return Err(verb.lacks_argument()),
            _ => {}
        }
    }
    template.check_all_used(written_count(query) - 1)
}

fn check_single(verb: &Verb, query: &Query) -> Result<(), Fault> {
    match query.value(verb.argument) {
        Some(value) => operand(verb, value).map(drop),
        None => check_type(verb, query.ty(verb.argument)),
    }
}

fn check_column(verb: &Verb, query: &Query) -> Result<(), Fault> {
    match query.ty(verb.argument) {
        Type::Tuple(tuple) if tuple.rest().is_none() => {
            tuple.items().iter().try_for_each(|item| check_type(verb, item))
        }
        sequence if sequence.is_sequence() => check_type(verb, &sequence.element()),
        _ => check_single(verb, query),
    }
}

fn check_type(verb: &Verb, ty: &Type) -> Result<(), Fault> {
    match ty {
        Type::Dynamic => operand(verb, &Value::NULL).map(drop),
        _ => ty.converted(verb.takes()).map(drop).map_err(|mismatch| wrong_type(verb, mismatch)),
    }
}
