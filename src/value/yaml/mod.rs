//! Values from YAML text and back, in OpenTofu's dialect, which lies between YAML 1.1 and 1.2.

mod dialect;
mod read;
mod scalar;
mod timestamp;
mod write;

use crate::diagnostic::{Code, Fault};

fn invalid(problem: impl std::fmt::Display) -> Fault {
    Fault::new(Code::Syntax, "invalid YAML").detail(problem)
}
