//! Writing values as a format string asks.

use std::borrow::Cow;

use super::template::{Flags, Piece, Template, Verb};
use crate::builtins::json::to_json;
use crate::diagnostic::{Code, Fault};
use crate::function::Context;
use crate::text::{Str, grapheme_count, split_graphemes};
use crate::types::Mismatch;
use crate::value::{Number, Value, View};

const STEPS_PER_VERB: usize = 4;

/// OpenTofu writes nonsense for a number with more digits than about this.
const MOST_DIGITS: usize = 10_000_000;

/// Appends the text for `values`, which are wholly known, to `out`.
pub(super) fn render(
    format: &str,
    values: &[&Value],
    out: &mut String,
    context: &Context,
) -> Result<(), Fault> {
    let mut template = Template::new(format);
    while let Some(piece) = template.next_piece()? {
        match piece {
            Piece::Text(text) => out.push_str(text),
            Piece::Verb(verb) => {
                let value = values.get(verb.argument - 1).ok_or_else(|| verb.lacks_argument())?;
                // Verbs can write one large value many times.
                context.ensure_room(out.len().saturating_add(verb.width).saturating_add(value.weight()))?;
                context.spend(STEPS_PER_VERB)?;
                write_value(&verb, &*operand(&verb, value)?, out, context)?;
            }
        }
    }
    template.check_all_used(values.len())
}

/// The value, converted to what the verb takes.
#[inline]
pub(super) fn operand<'a>(verb: &Verb, value: &'a Value) -> Result<Cow<'a, Value>, Fault> {
    if verb.letter == 'v' {
        return Ok(Cow::Borrowed(value));
    }
    if value.is_null() {
        return Err(
            verb.refuse(Fault::new(Code::NullValue, "only `%v` can format null").detail("this is null"))
        );
    }
    value.converted(verb.takes()).map_err(|mismatch| wrong_type(verb, mismatch))
}

pub(super) fn wrong_type(verb: &Verb, mismatch: Mismatch) -> Fault {
    verb.refuse(mismatch.into_fault(Code::InvalidArgument, "the argument does not suit its verb"))
}

fn write_value(verb: &Verb, value: &Value, out: &mut String, context: &Context) -> Result<(), Fault> {
    match (verb.letter, value.view()) {
        ('t', View::Bool(flag)) => out.push_str(if flag { "true" } else { "false" }),
        ('s', View::String(text)) => write_text(verb, shortened(verb, text), out),
        ('q', View::String(text)) => {
            write_text(verb, &json(verb, &Str::normal(shortened(verb, text)).into(), context)?, out);
        }
        ('v', View::String(text)) if !verb.flags.sharp => write_text(verb, text, out),
        ('v', View::Number(number)) if !verb.flags.sharp => match number.to_i64() {
            Some(small @ 1..1_000_000) => write_text(verb, itoa::Buffer::new().format(small), out),
            _ => write_text(verb, &number.text('g', None), out),
        },
        ('b' | 'd' | 'o' | 'x' | 'X' | 'e' | 'E' | 'f', _) if verb.precision > Some(MOST_DIGITS) => {
            return Err(Fault::argument(0, "a number's precision must be at most 10,000,000"));
        }
        ('b' | 'd' | 'o' | 'x' | 'X', View::Number(number)) => write_integer(verb, number, out)?,
        ('e' | 'E' | 'f' | 'g' | 'G', View::Number(number)) => write_float(verb, number, out),
        _ => write_text(verb, &json(verb, value, context)?, out),
    }
    Ok(())
}

/// A precision of 0 cuts nothing.
fn shortened<'a>(verb: &Verb, text: &'a str) -> &'a str {
    match verb.precision {
        Some(count @ 1..) => split_graphemes(text, count).0,
        _ => text,
    }
}

fn json(verb: &Verb, value: &Value, context: &Context) -> Result<String, Fault> {
    to_json(value, context).map_err(|fault| if fault.is_fatal() { fault } else { verb.refuse(fault) })
}

fn write_text(verb: &Verb, text: &str, out: &mut String) {
    let missing = if verb.width == 0 { 0 } else { verb.width.saturating_sub(grapheme_count(text)) };
    let (before, after) = if verb.flags.minus { (0, missing) } else { (missing, 0) };
    let filler = if verb.flags.zero { '0' } else { ' ' };
    fill(out, filler, before);
    out.push_str(text);
    fill(out, filler, after);
}

fn fill(out: &mut String, filler: char, count: usize) {
    (0..count).for_each(|_| out.push(filler));
}

fn sign(is_negative: bool, flags: Flags) -> &'static str {
    match flags {
        _ if is_negative => "-",
        Flags { plus: true, .. } => "+",
        Flags { space: true, .. } => " ",
        _ => "",
    }
}

/// Writes a sign and a base's prefix, zeros up to `least_digits`, and the digits, padded to the width.
fn write_number(verb: &Verb, lead: [&str; 2], least_digits: usize, digits: &str, out: &mut String) {
    let missing = verb.width.saturating_sub(lead[0].len() + lead[1].len() + digits.len().max(least_digits));
    let (before, after) = if verb.flags.minus { (0, missing) } else { (missing, 0) };
    fill(out, ' ', before);
    lead.iter().filter(|part| !part.is_empty()).for_each(|part| out.push_str(part));
    fill(out, '0', least_digits.saturating_sub(digits.len()));
    out.push_str(digits);
    fill(out, ' ', after);
}

fn write_integer(verb: &Verb, number: &Number, out: &mut String) -> Result<(), Fault> {
    let mut buffer = itoa::Buffer::new();
    let text = match (verb.letter, number.to_i64()) {
        ('d', Some(small)) => Cow::Borrowed(buffer.format(small)),
        _ => Cow::Owned(integer_text(verb, number)?),
    };
    let digits = text.trim_start_matches('-');
    if digits == "0" && verb.precision == Some(0) {
        return Ok(());
    }
    let sign = sign(digits.len() < text.len(), verb.flags);
    let prefix = if verb.flags.sharp { base_prefix(verb.letter) } else { "" };
    let fills_width = verb.flags.zero && !verb.flags.minus;
    let room = if fills_width { verb.width.saturating_sub(sign.len() + prefix.len()) } else { 0 };
    write_number(verb, [sign, prefix], verb.precision.unwrap_or(room), digits, out);
    Ok(())
}

fn integer_text(verb: &Verb, number: &Number) -> Result<String, Fault> {
    let integer = number.to_ibig().ok_or_else(|| {
        let found = Value::from(number.clone()).brief();
        verb.refuse(
            Fault::argument(0, "the verb needs a whole number").detail(format_args!("this is {found}")),
        )
    })?;
    Ok(match verb.letter {
        'b' => format!("{integer:b}"),
        'o' => format!("{integer:o}"),
        'x' => format!("{integer:x}"),
        'X' => format!("{integer:X}"),
        _ => integer.to_string(),
    })
}

fn base_prefix(letter: char) -> &'static str {
    match letter {
        'b' => "0b",
        'o' => "0",
        'x' => "0x",
        'X' => "0X",
        _ => "",
    }
}

fn write_float(verb: &Verb, number: &Number, out: &mut String) {
    let usual_precision = (!matches!(verb.letter, 'g' | 'G')).then_some(6);
    let text = number.text(verb.letter, verb.precision.or(usual_precision));
    let sign = match text.as_str() {
        "+Inf" if verb.flags.space => " ",
        "+Inf" => "+",
        _ => sign(text.starts_with('-'), verb.flags),
    };
    let fills_width = verb.flags.zero && !number.is_infinite();
    let room = if fills_width { verb.width.saturating_sub(sign.len()) } else { 0 };
    write_number(verb, [sign, ""], room, text.trim_start_matches(['-', '+']), out);
}
