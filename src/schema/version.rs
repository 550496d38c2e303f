//! Version constraints, as `required_providers`, `required_version` and a call's `version` write them.

use std::cmp::Ordering;
use std::fmt;

pub(crate) use semver::Version;

use crate::diagnostic::{Code, Fault};

/// Conditions such as `>= 1.2, != 1.4.0`, which must all hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constraint(Vec<Condition>);

#[derive(Clone, Debug)]
struct Condition {
    text: String,
    operator: &'static str,
    bound: Version,
    /// How many numbers the bound was written with.
    written: usize,
}

impl Constraint {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let conditions = text.split(',').map(str::trim).map(Condition::parse);
        conditions.collect::<Option<_>>().map(Self).ok_or_else(|| {
            Fault::new(Code::InvalidBlock, "the version constraint is not valid")
                .detail(format_args!("it is {text:?}"))
                .help("write it as in `~> 5.0` or `>= 1.2.0, < 2.0.0`")
        })
    }

    /// The constraint that all of `texts` make together. With none, it allows every release.
    pub fn all<'a>(texts: impl IntoIterator<Item = &'a String>) -> Result<Self, Fault> {
        texts.into_iter().try_fold(Self::default(), |mut all, text| {
            all.0.extend(Self::parse(text)?.0);
            Ok(all)
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A pre-release is allowed only where it is asked for exactly.
    pub fn allows(&self, version: &Version) -> bool {
        (version.pre.is_empty() || self.0.iter().any(|condition| condition.operator == "="))
            && self.0.iter().all(|condition| condition.allows(version))
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(|condition| condition.text.as_str())).join(", "))
    }
}

impl Condition {
    fn parse(text: &str) -> Option<Self> {
        let (operator, rest) = ["~>", ">=", "<=", "!=", ">", "<", "="]
            .into_iter()
            .find_map(|operator| Some((operator, text.strip_prefix(operator)?.trim_start())))
            .unwrap_or(("=", text));
        let rest = rest.strip_prefix('v').unwrap_or(rest);
        let (numbers, suffix) = rest.split_at(rest.find(['-', '+']).unwrap_or(rest.len()));
        // Unlike semver, OpenTofu takes leading zeros and more than three numbers.
        let numbers = numbers.split('.').map(|digits| digits.parse().ok()).collect::<Option<Vec<u64>>>()?;
        let [major, minor, patch] = [0, 1, 2].map(|index| numbers.get(index).copied().unwrap_or(0));
        let bound = format!("{major}.{minor}.{patch}{suffix}").parse().ok()?;
        Some(Self { text: text.to_owned(), operator, bound, written: numbers.len() })
    }

    fn allows(&self, version: &Version) -> bool {
        let Self { operator, bound, written, .. } = self;
        match (*operator, version.cmp_precedence(bound)) {
            ("~>", order) => {
                order.is_ge()
                    && version.major == bound.major
                    && (*written < 3 || version.minor == bound.minor)
            }
            (_, Ordering::Less) => matches!(*operator, "<" | "<=" | "!="),
            (_, Ordering::Equal) => matches!(*operator, "=" | "<=" | ">="),
            (_, Ordering::Greater) => matches!(*operator, ">" | ">=" | "!="),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selects_versions() {
        let versions = ["1.2.0", "1.2.9", "1.10.0", "2.0.0-beta1", "2.0.0"];
        for (constraint, expected) in [
            (">= 0.12.0.1", "1.2.0 1.2.9 1.10.0 2.0.0"),
            ("~> 1.02.0", "1.2.0 1.2.9"),
            ("1.2", "1.2.0"),
            ("v1.2.9", "1.2.9"),
            ("= 2.0.0-beta1", "2.0.0-beta1"),
            ("~> 1", "1.2.0 1.2.9 1.10.0"),
            ("~> 1.3", "1.10.0"),
            ("~>1.2.1", "1.2.9"),
            (">= 1.2.9, != 1.10.0", "1.2.9 2.0.0"),
            ("> 1.2, < 2", "1.2.9 1.10.0"),
            ("<= 1.2.9", "1.2.0 1.2.9"),
        ] {
            let parsed = Constraint::parse(constraint).unwrap();
            let allowed: Vec<_> =
                versions.into_iter().filter(|text| parsed.allows(&text.parse().unwrap())).collect();
            assert_eq!(allowed.join(" "), expected, "{constraint}");
        }
        for constraint in ["", ">= 1.0,", "1..2", "latest", "=> 1", "^1.0"] {
            assert!(Constraint::parse(constraint).is_err(), "{constraint}");
        }
    }
}
