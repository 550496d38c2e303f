//! The layouts of `formatdate`, in which a run of one letter stands for a field.

use std::fmt::Write;

use super::instant::{Civil, Instant};
use crate::builtins::cursor::Cursor;
use crate::diagnostic::Fault;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

pub(super) fn format(layout: &str, instant: Instant) -> Result<String, Fault> {
    let civil = instant.civil();
    let mut cursor = Cursor::new(layout);
    let mut out = String::with_capacity(layout.len());
    while let Some(first) = cursor.peek() {
        if cursor.eat("''") {
            out.push('\'');
        } else if cursor.eat("'") {
            copy_quoted(&mut cursor, &mut out)?;
        } else if first.is_ascii_alphabetic() {
            let field = cursor.take_while(|c| c == first);
            write_field(field, &civil, instant, &mut out).ok_or_else(|| no_such_field(field))?;
        } else {
            out.extend(cursor.next());
        }
    }
    Ok(out)
}

/// Copies what follows a quote. Two quotes stand for one, and at the very end they close it too.
fn copy_quoted(cursor: &mut Cursor, out: &mut String) -> Result<(), Fault> {
    loop {
        out.push_str(
            cursor.until("'").ok_or_else(|| Fault::argument(0, "a quote in the layout is not closed"))?,
        );
        if !cursor.eat("'") {
            return Ok(());
        }
        out.push('\'');
        if cursor.rest().is_empty() {
            return Ok(());
        }
    }
}

fn write_field(field: &str, civil: &Civil, instant: Instant, out: &mut String) -> Option<()> {
    let (month, weekday) = (MONTHS[civil.month as usize - 1], WEEKDAYS[civil.weekday as usize]);
    let is_utc = instant.offset_minutes == 0;
    let word = match field {
        "MMMM" => month,
        "MMM" => &month[..3],
        "EEEE" => weekday,
        "EEE" => &weekday[..3],
        "AA" => ["AM", "PM"][civil.hour as usize / 12],
        "aa" => ["am", "pm"][civil.hour as usize / 12],
        "Z" if is_utc => "Z",
        "ZZZ" if is_utc => "UTC",
        "Z" | "ZZZZZ" => return write!(out, "{}", instant.offset(":")).ok(),
        "ZZZ" | "ZZZZ" => return write!(out, "{}", instant.offset("")).ok(),
        _ => return write!(out, "{:01$}", number(field, civil)?, field.len()).ok(),
    };
    out.push_str(word);
    Some(())
}

fn number(field: &str, civil: &Civil) -> Option<i64> {
    Some(match field {
        "YYYY" => civil.year,
        "YY" => civil.year % 100,
        "MM" | "M" => civil.month,
        "DD" | "D" => civil.day,
        "hh" | "h" => civil.hour,
        "HH" | "H" => (civil.hour + 11) % 12 + 1,
        "mm" | "m" => civil.minute,
        "ss" | "s" => civil.second,
        _ => return None,
    })
}

fn no_such_field(field: &str) -> Fault {
    Fault::argument(0, "the layout has letters that stand for no field")
        .detail(format_args!("`{field:.20}` is not a field"))
        .help("put plain letters in single quotes, as in `YYYY-MM-DD'T'hh:mm:ssZ`")
}
