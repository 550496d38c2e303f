//! `format` and `formatlist`.

mod render;
mod rule;
mod template;

use self::render::render;
use crate::diagnostic::Fault;
use crate::function::{Call, Context, Rest};
use crate::types::Type;
use crate::value::{Unknown, Value};

builtins! {
    /// Writes values into a format string, in place of its verbs.
    ///
    /// The verbs are `%s` (string), `%q` (quoted string), `%t` (bool); `%d`, `%b`, `%o`, `%x` and `%X`
    /// (whole number); `%f`, `%e`, `%E`, `%g` and `%G` (number); `%v` (any value) and `%#v` (JSON). `%%` is
    /// a percent sign. Before the letter may stand, in this order: the flags `-`, `0`, `+`, `#` and space;
    /// a width; a precision such as `.2`; and the number of the value, such as `[1]`.
    #[example(r#"format("%s-%03d", "web", 7)"# => r#""web-007""#)]
    #[gives(Type::String)]
    #[returns(rule::format)]
    #[spreads]
    fn format(call: &Call, format: &str, #[nullable, unknown, untyped] values: Rest<&Value>) -> Value {
        if !all_known(&values) {
            return Ok(unknown_text(format));
        }
        let mut text = String::with_capacity(format.len() + 16 * values.len());
        render(format, &values, &mut text, call.context)?;
        Ok(text.into())
    }

    /// Calls `format` once for each position in its lists, sets and tuples, which must have one length.
    /// Every other value is used in all calls.
    #[example(r#"formatlist("%s:%d", ["a", "b"], 80)"# => r#"tolist(["a:80", "b:80"])"#)]
    #[gives(Type::list(Type::String))]
    #[returns(rule::formatlist)]
    #[spreads]
    fn formatlist(call: &Call, format: &str, #[nullable, unknown, untyped] values: Rest<&Value>) -> Value {
        let lengths = (1..).zip(&*values).filter_map(|(index, value)| Some((index, column_length(value)?)));
        let rows = common_length(lengths)?.unwrap_or(1);
        if values.iter().any(|value| has_unknown_length(value)) {
            return call.unknown();
        }
        format_rows(format, &values, rows, call.context)
    }
}

fn all_known(values: &[&Value]) -> bool {
    values.iter().all(|value| value.is_wholly_known())
}

fn unknown_text(format: &str) -> Value {
    let unknown = Unknown::of(&Type::String);
    match format.split_once('%') {
        Some((start, _)) if !start.is_empty() => unknown.starting_with(start).into(),
        _ => unknown.into(),
    }
}

/// The number of rows that an argument asks for, if it is a sequence of known length.
fn column_length(value: &Value) -> Option<usize> {
    match value.as_sequence() {
        Some(items) => (!has_unknown_length(value)).then_some(items.len()),
        None if value.is_known() => None,
        None => Some(value.ty()).filter(Type::is_sequence)?.length(),
    }
}

/// Whether an argument is, or may be, a sequence whose elements cannot be listed yet.
fn has_unknown_length(value: &Value) -> bool {
    if value.is_known() {
        let (least, most) = value.as_sequence().map_or((0, 0), |_| value.length_bounds());
        least != most
    } else {
        value.is_untyped() || value.ty().is_sequence()
    }
}

/// The one length that all sequences have, given each one's argument index and length.
fn common_length(mut lengths: impl Iterator<Item = (usize, usize)>) -> Result<Option<usize>, Fault> {
    let Some((_, first)) = lengths.next() else { return Ok(None) };
    match lengths.find(|(_, length)| *length != first) {
        None => Ok(Some(first)),
        Some((index, length)) => Err(Fault::argument(index, "all lists must have the same length")
            .detail(format_args!("this has length {length}, but an earlier one has length {first}"))),
    }
}

fn format_rows(format: &str, values: &[&Value], rows: usize, context: &Context) -> Result<Value, Fault> {
    let mut results = Vec::with_capacity(rows);
    let (mut row, mut text, mut bytes) = (Vec::new(), String::new(), 0);
    let mut columns =
        Vec::from_iter(values.iter().map(|value| value.as_sequence().unwrap_or_default().iter()));
    for _ in 0..rows {
        // As in OpenTofu, a row ends at its first unknown, so the lists after that one fall an element behind.
        let cells = columns.iter_mut().zip(values).map(|(column, &value)| column.next().unwrap_or(value));
        row.clear();
        row.extend(cells.take_while(|cell| cell.is_wholly_known()));
        context.spend(values.len())?;
        if row.len() < values.len() {
            results.push(Value::unknown_not_null(&Type::String));
            continue;
        }
        text.clear();
        render(format, &row, &mut text, context)?;
        bytes += text.len();
        context.ensure_room(bytes)?;
        results.push(text.as_str().into());
    }
    Ok(Value::list_of(Type::String, results))
}
