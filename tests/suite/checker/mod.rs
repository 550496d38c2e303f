//! The checker: recorded cases, warnings and soundness.

mod recorded;
mod soundness;
mod type_rules;
mod warnings;
