//! Reading numbers from text.

use std::num::IntErrorKind;
use std::str::FromStr;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig, Word};

use super::float::power_of_five;
use super::{Float, MAX_MAGNITUDE, Number, NumberError, Repr, SHORT_DIGITS, TEXT_PRECISION};

/// The most significant digits in a decimal: enough to write out the largest number.
const MAX_DIGITS: usize = 100_003;

/// Reads an optional sign, then `Inf`, `inf`, or digits with an optional point and an optional
/// exponent of ten (`e`) or two (`p`). This covers literals, JSON and what `tonumber` takes.
impl FromStr for Number {
    type Err = NumberError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, NumberError> {
        Self::from_short_text(text).map_or_else(|| parse_in_general(text), Ok)
    }
}

#[inline(never)]
fn parse_in_general(text: &str) -> Result<Number, NumberError> {
    let (negative, text) = split_sign(text);
    if matches!(text, "Inf" | "inf") {
        return Ok(Number::from_float(Float::infinity(negative, TEXT_PRECISION)));
    }
    Number::bounded(parse_float(negative, text)?)
}

impl Number {
    /// What `text` parses to, if it is a decimal of few digits with no exponent.
    #[inline(always)]
    pub(crate) fn from_short_text(text: &str) -> Option<Self> {
        let (negative, text) = split_sign(text);
        parse_inline(negative, text)
    }

    /// What the text of `digits / 10^places` parses to. There may be at most 18 places.
    #[inline]
    pub(crate) fn from_decimal(mut digits: i64, mut places: u32) -> Self {
        debug_assert!(places as usize <= SHORT_DIGITS);
        while places > 0 && digits % 10 == 0 {
            (digits, places) = (digits / 10, places - 1);
        }
        Self(match places {
            0 => Repr::Whole { value: digits, precision: TEXT_PRECISION },
            _ => Repr::Short { digits, places },
        })
    }

    /// Reads a signed whole number in a base from 2 to 62, as `parseint` does. Up to base 36 a
    /// letter's case is ignored; above it, `a` is 10 and `A` is 36.
    /// No digit is lost, however many there are.
    pub fn from_radix(text: &str, base: u32) -> Result<Self, NumberError> {
        let (negative, text) = split_sign(text);
        let digit = |c: char| {
            let value = c.to_digit(36)? + if base > 36 && c.is_ascii_uppercase() { 26 } else { 0 };
            (value < base).then_some(Word::from(value))
        };
        if text.is_empty() || !(2..=62).contains(&base) {
            return Err(NumberError::Malformed);
        }
        let digits: Option<Vec<Word>> = text.trim_start_matches('0').chars().map(digit).collect();
        let digits = digits.ok_or(NumberError::Malformed)?;
        if digits.len() as u64 * u64::from(base.ilog2()) > MAX_MAGNITUDE {
            return Err(NumberError::OutOfRange);
        }
        Self::from_ibig(IBig::from_parts(negative.into(), from_digits(&digits, base)))
    }
}

/// Joins digits by halves, so that a long run costs little more than its last multiplication.
fn from_digits(digits: &[Word], base: u32) -> UBig {
    if digits.len() <= 32 {
        return digits.iter().fold(UBig::ZERO, |value, &digit| value * base + digit);
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    from_digits(high, base) * UBig::from(base).pow(low.len()) + from_digits(low, base)
}

#[inline]
fn split_sign(text: &str) -> (bool, &str) {
    match text.as_bytes().first() {
        Some(sign @ (b'-' | b'+')) => (*sign == b'-', &text[1..]),
        _ => (false, text),
    }
}

/// Reads the usual kind of number, a few digits and perhaps a point, in one pass.
#[inline(always)]
fn parse_inline(negative: bool, text: &str) -> Option<Number> {
    if text.len() > SHORT_DIGITS + 1 || matches!(text, "" | ".") {
        return None;
    }
    let mut size = 0u64;
    let mut places = None;
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => size = size * 10 + u64::from(byte - b'0'),
            b'.' if places.is_none() => places = Some((text.len() - index - 1) as u32),
            _ => return None,
        }
    }
    let size = i64::try_from(size).ok().filter(|&size| size != 0 || !negative)?;
    Some(Number::from_decimal(if negative { -size } else { size }, places.unwrap_or(0)))
}

fn parse_float(negative: bool, text: &str) -> Result<Float, NumberError> {
    let (mantissa, suffix) = text.split_at(text.find(['e', 'E', 'p', 'P']).unwrap_or(text.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(NumberError::Malformed);
    }
    let exponent = parse_exponent(suffix)?;
    let digits = digits.trim_start_matches('0');
    if digits.is_empty() {
        return Ok(Float::zero(negative, TEXT_PRECISION));
    }
    if digits.len() > MAX_DIGITS || i32::try_from(exponent).is_err() {
        return Err(NumberError::OutOfRange);
    }
    let mantissa: UBig = digits.parse().map_err(|_| NumberError::Malformed)?;
    let twos = exponent - fraction.len() as i64;
    let fives = if suffix.starts_with(['p', 'P']) { twos - exponent } else { twos };
    let exact_precision = mantissa.bit_len() as u32;
    let exact = Float::new(negative, mantissa, twos, exact_precision);
    let scale = rounded_power_of_five(fives.unsigned_abs())?;
    if fives < 0 { exact.quotient(&scale, TEXT_PRECISION) } else { exact.product(&scale, TEXT_PRECISION) }
}

/// Reads what follows the exponent's letter. No suffix at all is an exponent of zero.
fn parse_exponent(suffix: &str) -> Result<i64, NumberError> {
    suffix.get(1..).map_or(Ok(0), str::parse::<i64>).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => NumberError::OutOfRange,
        _ => NumberError::Malformed,
    })
}

/// `5^exponent` as Go's parser has it: exact up to 27, then by squaring with one and two spare
/// words. Its roundings can reach the last bit of a number with a long exponent.
fn rounded_power_of_five(exponent: u64) -> Result<Float, NumberError> {
    let exact = exponent.min(27);
    let mut power = Float::new(false, power_of_five(exact), 0, TEXT_PRECISION + 64);
    let mut square = Float::from_i64(5, TEXT_PRECISION + 128);
    let mut rest = exponent - exact;
    while rest > 0 {
        if rest % 2 == 1 {
            power = power.product(&square, power.precision)?;
        }
        square = square.product(&square, square.precision)?;
        rest /= 2;
    }
    Ok(power)
}
