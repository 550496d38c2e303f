//! Points in time, written as RFC 3339 has it.
//!
//! Date libraries end at the year 9999, which `timeadd` can pass, and read other forms than OpenTofu does.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::builtins::cursor::Cursor;

const NANOSECONDS_PER_SECOND: i128 = 1_000_000_000;
const SECONDS_PER_DAY: i64 = 86_400;

/// A point in time, and the offset from UTC that it is shown in.
#[derive(Clone, Copy)]
pub(in crate::builtins) struct Instant {
    /// Since the start of 1970 in UTC.
    pub nanoseconds: i128,
    pub offset_minutes: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Strict,
    /// Also takes an hour of one digit, a comma before the fraction, and an offset up to `+24:60`.
    Lenient,
}

/// What a calendar and a clock show.
pub(super) struct Civil {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    /// Sunday is 0.
    pub weekday: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
}

impl Instant {
    /// Reads a timestamp, or names what is needed where it goes wrong.
    pub(super) fn parse(text: &str, syntax: Syntax) -> Result<Self, &'static str> {
        let cursor = &mut Cursor::new(text);
        let days = read_date(cursor, 2..=2)?;
        let seconds = read_clock(cursor, syntax)?;
        let fraction = read_fraction(cursor, syntax).ok_or("digits after the seconds' point")?;
        let offset_minutes =
            read_offset(cursor, syntax).ok_or("`Z` or an offset such as `+01:00` at the end")?;
        let seconds = days * SECONDS_PER_DAY + seconds - offset_minutes * 60;
        Ok(Self { nanoseconds: i128::from(seconds) * NANOSECONDS_PER_SECOND + fraction, offset_minutes })
    }

    /// Reads YAML's `2024-3-9`, `2024-3-9 1:2:3.5` or `2024-3-9T1:2:3.5+02:00`, and drops the fraction.
    #[cfg(feature = "yaml")]
    pub fn from_yaml(text: &str) -> Option<Self> {
        let cursor = &mut Cursor::new(text);
        let mut seconds = read_date(cursor, 1..=2).ok()? * SECONDS_PER_DAY;
        let has_zone = cursor.eat("T") || cursor.eat("t");
        if has_zone || !cursor.take_while(|c| c == ' ').is_empty() {
            for (before, most, unit) in [("", 23, 3600), (":", 59, 60), (":", 59, 1)] {
                seconds += field(cursor, before, 1..=2, 0..=most)? * unit;
            }
            read_fraction(cursor, Syntax::Lenient)?;
        }
        let offset_minutes = if has_zone {
            read_offset(cursor, Syntax::Lenient)
        } else {
            cursor.rest().is_empty().then_some(0)
        }?;
        Some(Self {
            nanoseconds: i128::from(seconds - offset_minutes * 60) * NANOSECONDS_PER_SECOND,
            offset_minutes,
        })
    }

    pub(super) fn civil(self) -> Civil {
        let seconds = self.nanoseconds.div_euclid(NANOSECONDS_PER_SECOND) as i64 + self.offset_minutes * 60;
        let (days, clock) = (seconds.div_euclid(SECONDS_PER_DAY), seconds.rem_euclid(SECONDS_PER_DAY));
        // Four centuries have 146,097 days. The estimate is at most a year off.
        let estimate = 1970 + (days * 400).div_euclid(146_097);
        let year =
            (estimate..=estimate + 1).rfind(|year| first_day(*year, 1) <= days).unwrap_or(estimate - 1);
        let month = (2..=12).rfind(|month| first_day(year, *month) <= days).unwrap_or(1);
        Civil {
            year,
            month,
            day: days - first_day(year, month) + 1,
            weekday: (days + 4).rem_euclid(7),
            hour: clock / 3600,
            minute: clock / 60 % 60,
            second: clock % 60,
        }
    }

    /// The offset, with `separator` between its hours and minutes.
    pub fn offset(self, separator: &str) -> impl fmt::Display {
        let (sign, minutes) = (if self.offset_minutes < 0 { '-' } else { '+' }, self.offset_minutes.abs());
        fmt::from_fn(move |f| write!(f, "{sign}{:02}{separator}{:02}", minutes / 60, minutes % 60))
    }
}

impl From<SystemTime> for Instant {
    fn from(time: SystemTime) -> Self {
        let nanoseconds = match time.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        };
        Self { nanoseconds, offset_minutes: 0 }
    }
}

/// RFC 3339, in whole seconds.
impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Civil { year, month, day, hour, minute, second, .. } = self.civil();
        let sign = if year < 0 { "-" } else { "" };
        write!(f, "{sign}{:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}", year.abs())?;
        if self.offset_minutes == 0 { f.write_str("Z") } else { self.offset(":").fmt(f) }
    }
}

/// The days from the start of 1970 to the start of a month. Month 13 is next year's January.
fn first_day(year: i64, month: i64) -> i64 {
    // A year that starts in March ends with its leap day, and every five of its months have 153 days.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (month * 153 + 2) / 5 - 719_468
}

/// Reads `before`, and then a number in `range` that has one of the given `widths`.
fn field(
    cursor: &mut Cursor,
    before: &str,
    widths: RangeInclusive<usize>,
    range: RangeInclusive<i64>,
) -> Option<i64> {
    cursor.eat(before).then(|| number(cursor, widths, range))?
}

fn number(cursor: &mut Cursor, widths: RangeInclusive<usize>, range: RangeInclusive<i64>) -> Option<i64> {
    let digits = cursor.take_while(|c| c.is_ascii_digit());
    digits.parse().ok().filter(|number| widths.contains(&digits.len()) && range.contains(number))
}

fn read_date(cursor: &mut Cursor, widths: RangeInclusive<usize>) -> Result<i64, &'static str> {
    let year = number(cursor, 4..=4, 0..=9999).ok_or("a year of four digits at the start")?;
    let month = field(cursor, "-", widths.clone(), 1..=12).ok_or("`-` and a month from 01 to 12")?;
    let first = first_day(year, month);
    let day = field(cursor, "-", widths, 1..=first_day(year, month + 1) - first);
    Ok(first + day.ok_or("`-` and a day that the month has, in two digits")? - 1)
}

fn read_clock(cursor: &mut Cursor, syntax: Syntax) -> Result<i64, &'static str> {
    let widths = if syntax == Syntax::Lenient { 1..=2 } else { 2..=2 };
    let hour = field(cursor, "T", widths, 0..=23).ok_or("`T` and an hour from 00 to 23")?;
    let minute = field(cursor, ":", 2..=2, 0..=59).ok_or("`:` and a minute from 00 to 59")?;
    let second = field(cursor, ":", 2..=2, 0..=59).ok_or("`:` and a second from 00 to 59")?;
    Ok(hour * 3600 + minute * 60 + second)
}

fn read_fraction(cursor: &mut Cursor, syntax: Syntax) -> Option<i128> {
    if !(cursor.eat(".") || (syntax == Syntax::Lenient && cursor.eat(","))) {
        return Some(0);
    }
    let digits = cursor.take_while(|c| c.is_ascii_digit());
    let kept = &digits[..digits.len().min(9)];
    Some(kept.parse::<i128>().ok()? * 10_i128.pow(9 - kept.len() as u32))
}

fn read_offset(cursor: &mut Cursor, syntax: Syntax) -> Option<i64> {
    let slack = i64::from(syntax == Syntax::Lenient);
    let sign = match cursor.next()? {
        'Z' => return cursor.rest().is_empty().then_some(0),
        '+' => 1,
        '-' => -1,
        _ => return None,
    };
    let hours = field(cursor, "", 2..=2, 0..=23 + slack)?;
    let minutes = field(cursor, ":", 2..=2, 0..=59 + slack)?;
    cursor.rest().is_empty().then_some(sign * (hours * 60 + minutes))
}
