//! `check` as a blocking step, and the values and states that a run is given.
#![cfg(all(unix, feature = "cli"))]

mod baseline;
mod config;
mod files;
mod formats;
mod ignores;
mod inputs;
mod state;

const GOOD: &str = "variable \"size\" { type = number }\noutput \"size\" { value = var.size }\n";
const BAD: &str = "output \"a\" { value = local.nope }\n";
const DOUBTFUL: &str = "variable \"a\" { type = list(string) }\noutput \"b\" { value = var.a == [] }\n";
const SECRET: &str = "variable \"pw\" {\n  type      = string\n  sensitive = true\n}\n";
