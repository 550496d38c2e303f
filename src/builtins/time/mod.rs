//! Dates and times, which the language holds as RFC 3339 strings.

mod duration;
mod instant;
mod layout;

use std::cell::OnceCell;
use std::time::UNIX_EPOCH;

pub(super) use self::instant::Instant;
use self::instant::Syntax;
use crate::diagnostic::Fault;
use crate::function::{Call, Query};
use crate::types::Type;

builtins! {
    /// Gives the current time in UTC, as an RFC 3339 timestamp.
    #[example(r#"timecmp(timestamp(), "2020-01-01T00:00:00Z")"# => "1")]
    #[volatile]
    fn timestamp(call: &Call) -> String {
        // `timestamp()` must not be earlier than `plantimestamp()`.
        run_time(call);
        Ok(Instant::from(call.context.host.now()).to_string())
    }

    /// Gives the time of the run in UTC, as an RFC 3339 timestamp. Every call in one run gives the same.
    #[example("plantimestamp() == plantimestamp()" => "true")]
    #[volatile]
    fn plantimestamp(call: &Call) -> String {
        Ok(run_time(call).to_string())
    }

    /// Writes an RFC 3339 timestamp in another layout, keeping its offset.
    ///
    /// The fields are `YYYY` and `YY` (year); `MMMM`, `MMM`, `MM` and `M` (month); `DD` and `D` (day);
    /// `EEEE` and `EEE` (weekday); `hh` and `h` (hour of 24); `HH` and `H` (hour of 12); `AA` and `aa`
    /// (AM or PM); `mm` and `m` (minute); `ss` and `s` (second); `ZZZZZ`, `ZZZZ`, `ZZZ` and `Z` (offset).
    /// Other letters need single quotes around them.
    #[example(r#"formatdate("D MMM YYYY 'at' hh:mm", "2024-03-09T14:05:00Z")"# => r#""9 Mar 2024 at 14:05""#)]
    #[returns(formatdate_rule)]
    fn formatdate(layout: &str, timestamp: &str) -> String {
        layout::format(layout, read_instant(timestamp, 1, Syntax::Strict)?)
    }

    /// Adds a duration such as `"1h30m"` or `"-10s"` to an RFC 3339 timestamp. The units are `h`, `m`,
    /// `s`, `ms`, `us` and `ns`. The result keeps the offset, and has whole seconds.
    #[example(r#"timeadd("2024-02-28T23:00:00Z", "1h30m")"# => r#""2024-02-29T00:30:00Z""#)]
    #[returns(timeadd_rule)]
    #[nullable]
    fn timeadd(timestamp: &str, duration: &str) -> String {
        let mut instant = read_instant(timestamp, 0, Syntax::Strict)?;
        instant.nanoseconds += i128::from(read_duration(duration)?);
        Ok(instant.to_string())
    }

    /// Compares two RFC 3339 timestamps: -1 if `first` is earlier, 1 if it is later, and otherwise 0.
    #[example(r#"timecmp("2024-01-01T01:00:00+01:00", "2024-01-01T00:00:00Z")"# => "0")]
    #[returns(timecmp_rule)]
    fn timecmp(first: &str, second: &str) -> i32 {
        let first = read_instant(first, 0, Syntax::Lenient)?;
        let second = read_instant(second, 1, Syntax::Lenient)?;
        Ok(first.nanoseconds.cmp(&second.nanoseconds) as i32)
    }
}

#[derive(Default)]
struct RunTime(OnceCell<Instant>);

fn run_time(call: &Call) -> Instant {
    *call.context.state::<RunTime>().0.get_or_init(|| call.context.host.now().into())
}

fn read_instant(text: &str, index: usize, syntax: Syntax) -> Result<Instant, Fault> {
    Instant::parse(text, syntax).map_err(|need| {
        Fault::argument(index, "the argument must be a timestamp such as \"2024-03-09T14:05:00Z\"")
            .detail(format_args!("this needs {need}"))
    })
}

fn read_duration(text: &str) -> Result<i64, Fault> {
    duration::parse(text).map_err(|problem| {
        Fault::argument(1, "the argument must be a duration such as \"1h30m\"").detail(problem)
    })
}

fn formatdate_rule(query: &Query) -> Result<Type, Fault> {
    query.check_literal(0, |layout| layout::format(layout, UNIX_EPOCH.into()))?;
    query.check_literal(1, |text| read_instant(text, 1, Syntax::Strict))?;
    Ok(Type::String)
}

fn timeadd_rule(query: &Query) -> Result<Type, Fault> {
    query.check_literal(0, |text| read_instant(text, 0, Syntax::Strict))?;
    query.check_literal(1, read_duration)?;
    Ok(Type::String)
}

fn timecmp_rule(query: &Query) -> Result<Type, Fault> {
    for index in 0..2 {
        query.check_literal(index, |text| read_instant(text, index, Syntax::Lenient))?;
    }
    Ok(Type::Number)
}
