//! The checker: recorded cases, warnings, risks and soundness.

mod recorded;
mod risks;
mod soundness;
mod type_rules;
mod warnings;
