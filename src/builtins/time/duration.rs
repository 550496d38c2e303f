//! Lengths of time, such as `1h30m` or `-1.5s`.

use crate::builtins::cursor::Cursor;

const TOO_LONG: &str = "it is longer than 292 years";

/// The nanoseconds that `text` stands for, or what is wrong with it.
pub(super) fn parse(text: &str) -> Result<i64, &'static str> {
    let mut cursor = Cursor::new(text);
    let is_negative = !cursor.eat("+") && cursor.eat("-");
    if cursor.rest() == "0" {
        return Ok(0);
    }
    let mut total = term(&mut cursor)?;
    while !cursor.rest().is_empty() {
        total = total.saturating_add(term(&mut cursor)?);
    }
    i64::try_from(if is_negative { -total } else { total }).map_err(|_| TOO_LONG)
}

/// Reads one number and its unit.
fn term(cursor: &mut Cursor) -> Result<i128, &'static str> {
    let whole = cursor.number();
    let fraction = if cursor.eat(".") { cursor.take_while(|c| c.is_ascii_digit()) } else { "" };
    if whole.is_none() && fraction.is_empty() {
        return Err("a number is missing");
    }
    let unit: i64 = match cursor.take_while(|c| c != '.' && !c.is_ascii_digit()) {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
        "ms" => 1_000_000,
        "s" => 1_000_000_000,
        "m" => 60_000_000_000,
        "h" => 3_600_000_000_000,
        _ => return Err("each number needs one of the units h, m, s, ms, us and ns"),
    };
    Ok(whole.unwrap_or(0) as i128 * i128::from(unit) + share(fraction, unit))
}

/// The part of `unit` that a fraction's digits stand for. It rounds in `f64`, as OpenTofu does.
fn share(digits: &str, unit: i64) -> i128 {
    let (mut numerator, mut scale) = (0_i64, 1.0);
    for digit in digits.bytes().map(|digit| i64::from(digit - b'0')) {
        let Some(longer) = numerator.checked_mul(10).and_then(|tens| tens.checked_add(digit)) else { break };
        (numerator, scale) = (longer, scale * 10.0);
    }
    (numerator as f64 * (unit as f64 / scale)) as i128
}
