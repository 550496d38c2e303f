//! Laying digits out as text.

use std::fmt;

use super::decimal::Decimal;
use super::{Float, Number, Repr, SHORT_DIGITS};

impl Number {
    /// Appends the text that [`Display`](fmt::Display) gives, without going through a formatter.
    #[inline]
    pub(crate) fn write_to(&self, out: &mut String) {
        match self.0 {
            Repr::Whole { value, .. } => out.push_str(itoa::Buffer::new().format(value)),
            _ => self.write_as(out, 'f', None),
        }
    }

    /// The number as `format` writes it for the verb `e`, `E`, `f`, `g` or `G`. With no precision
    /// it has the fewest digits that identify it. The caller bounds `precision`, as `e` and `f`
    /// write that many digits.
    pub(crate) fn text(&self, verb: char, precision: Option<usize>) -> String {
        let mut out = String::new();
        self.write_as(&mut out, verb, precision);
        out
    }

    fn write_as(&self, out: &mut String, verb: char, precision: Option<usize>) {
        let precision = precision.map(|precision| i64::from(u32::try_from(precision).unwrap_or(u32::MAX)));
        if self.has_minus_sign() {
            out.push('-');
        } else if self.is_infinite() {
            out.push('+');
        }
        if self.is_infinite() {
            return out.push_str("Inf");
        }
        match (verb == 'f').then(|| self.few_digits(precision)).flatten() {
            Some((digits, places)) => {
                let mut buffer = itoa::Buffer::new();
                let digits = buffer.format(digits);
                write_fixed(out, digits, digits.len() as i64 - i64::from(places), places.into());
            }
            None => write_float(out, &self.float(), verb, precision),
        }
    }

    /// The digits and the places that the verb `f` writes, where they are few and quick to find.
    fn few_digits(&self, precision: Option<i64>) -> Option<(u64, u32)> {
        match precision {
            None => self.short_decimal().map(|(digits, places)| (digits.unsigned_abs(), places)),
            Some(places) if places <= SHORT_DIGITS as i64 => {
                Some((self.float512()?.scaled(places as u32)?, places as u32))
            }
            Some(_) => None,
        }
    }
}

/// The shortest decimal that identifies the number, with no exponent; or `+Inf` or `-Inf`.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Repr::Whole { value, .. } => f.write_str(itoa::Buffer::new().format(value)),
            _ => f.write_str(&self.text('f', None)),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(super) fn write_float(out: &mut String, float: &Float, verb: char, precision: Option<i64>) {
    let decimal = match (verb, precision) {
        (_, None) => Decimal::shortest(float),
        ('e' | 'E', Some(places)) => Decimal::with_digits(float, places + 1),
        ('g' | 'G', Some(count)) => Decimal::with_digits(float, count.max(1)),
        (_, Some(places)) => Decimal::with_places(float, places),
    };
    let (scientific, places) = match verb {
        'e' | 'E' => (true, precision),
        'g' | 'G' => (!(-3..=precision.unwrap_or(6).max(1)).contains(&decimal.point), None),
        _ => (false, precision),
    };
    if scientific {
        write_fixed(out, &decimal.digits, 1, places.unwrap_or(decimal.digits.len() as i64 - 1));
        out.push(if verb.is_ascii_uppercase() { 'E' } else { 'e' });
        write_exponent(out, if decimal.digits.is_empty() { 0 } else { decimal.point - 1 });
    } else {
        write_fixed(out, &decimal.digits, decimal.point, places.unwrap_or(decimal.places()));
    }
}

/// Writes `0.digits × 10^point`, padded with zeros to `places` digits after the point.
fn write_fixed(out: &mut String, digits: &str, point: i64, places: i64) {
    let (whole, fraction) = digits.split_at(point.clamp(0, digits.len() as i64) as usize);
    out.push_str(whole);
    write_zeros(out, point.max(1) - whole.len() as i64);
    if places > 0 {
        let leading = (-point).max(0);
        out.push('.');
        write_zeros(out, leading);
        out.push_str(fraction);
        write_zeros(out, places - leading - fraction.len() as i64);
    }
}

/// Writes a sign and at least two digits.
fn write_exponent(out: &mut String, exponent: i64) {
    out.push(if exponent < 0 { '-' } else { '+' });
    write_zeros(out, i64::from(exponent.abs() < 10));
    out.push_str(itoa::Buffer::new().format(exponent.abs()));
}

fn write_zeros(out: &mut String, count: i64) {
    out.extend((0..count).map(|_| '0'));
}
