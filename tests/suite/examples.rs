//! The example in each built-in function's documentation.

use hclx::Console;

use crate::support::{assert_all, console};

#[test]
fn each_gives_its_result() {
    let console = console();
    assert_all(&Console::examples(), |(call, result)| match (console.print(call), console.print(result)) {
        (Ok(given), Ok(wanted)) if given == wanted => Ok(()),
        (given, wanted) => Err(format!("{call}\n  want {wanted:?}\n  got  {given:?}")),
    });
}
