//! YAML's dates and times.

use std::ops::RangeInclusive;

/// The RFC 3339 form, without a fraction, of `2024-3-9`, `2024-3-9 1:2:3.5` or `2024-3-9T1:2:3.5+02:00`.
pub(super) fn normalize(mut text: &str) -> Option<String> {
    let rest = &mut text;
    let year = field(rest, "", 4..=4, 9999)?;
    let (month, day) = (field(rest, "-", 1..=2, 12)?, field(rest, "-", 1..=2, 31)?);
    jiff::civil::Date::new(year, month as i8, day as i8).ok()?;
    let (time, zone) = if let Some(after_t) = rest.strip_prefix(['T', 't']) {
        *rest = after_t;
        (time(rest)?, zone(rest)?)
    } else if rest.starts_with(' ') {
        *rest = rest.trim_start_matches(' ');
        (time(rest)?, "Z".into())
    } else {
        ("00:00:00".into(), "Z".into())
    };
    rest.is_empty().then(|| format!("{year:04}-{month:02}-{day:02}T{time}{zone}"))
}

fn time(rest: &mut &str) -> Option<String> {
    let hour = field(rest, "", 1..=2, 23)?;
    let (minute, second) = (field(rest, ":", 1..=2, 59)?, field(rest, ":", 1..=2, 59)?);
    if let [b'.' | b',', b'0'..=b'9', ..] = rest.as_bytes() {
        *rest = rest[1..].trim_start_matches(|c: char| c.is_ascii_digit());
    }
    Some(format!("{hour:02}:{minute:02}:{second:02}"))
}

fn zone(rest: &mut &str) -> Option<String> {
    let sign = if rest.starts_with('-') { "-" } else { "+" };
    let minutes = match rest.strip_prefix('Z') {
        Some(after) => {
            *rest = after;
            0
        }
        None => field(rest, sign, 2..=2, 24)? * 60 + field(rest, ":", 2..=2, 60)?,
    };
    Some(if minutes == 0 { "Z".into() } else { format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60) })
}

/// Reads `separator`, and then a number of at most `most`.
fn field(rest: &mut &str, separator: &str, widths: RangeInclusive<usize>, most: i16) -> Option<i16> {
    let text = rest.strip_prefix(separator)?;
    let width = text.bytes().take_while(u8::is_ascii_digit).count();
    *rest = &text[width..];
    widths.contains(&width).then(|| text[..width].parse().ok())?.filter(|&number| number <= most)
}
