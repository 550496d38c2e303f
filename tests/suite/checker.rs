//! The static checker's recorded cases.

use crate::support::{assert_all, cases, console};

#[test]
fn types() {
    let console = console();
    assert_all(&cases("checker/cases/types.jsonl"), |case| {
        let expr = case["expr"].as_str().unwrap();
        match console.type_of(expr) {
            Ok(ty) if ty.to_string() == case["type"] => Ok(()),
            other => Err(format!("{expr}\n  want {}\n  got  {other:?}", case["type"])),
        }
    });
}
