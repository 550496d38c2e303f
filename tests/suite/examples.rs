//! The example in each built-in function's documentation.

use hclx::{Engine, Source};

use crate::support::{assert_all, console};

#[test]
fn each_gives_its_result() {
    let (console, module) = (console(), Engine::default().load_plain(&Source::new("empty", "")));
    assert_all(&module.function_names(), |name| {
        let function = module.function(name).unwrap();
        let (call, result) = function.example().unwrap();
        match (console.print(call), console.print(result)) {
            (Ok(given), Ok(wanted)) if given == wanted => Ok(()),
            (given, wanted) => Err(format!("{call}\n  want {wanted:?}\n  got  {given:?}")),
        }
    });
}
