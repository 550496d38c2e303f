//! What holds for all generated expressions.

use crate::generator::{Generator, probed};
use crate::support::{Console, assert_all, console, corpus, engine_in};

#[test]
fn most_generated_expressions_have_a_value() {
    let (console, expressions) = (console(), Generator::new(1).without("unknown").take(500));
    let values: Vec<_> = expressions.filter_map(|expr| console.eval(&expr.to_string()).ok()).collect();
    assert!((300..500).contains(&values.len()), "{} of 500 have a value", values.len());
    assert!(values.iter().all(|answer| answer.value.is_wholly_known()));
}

#[test]
fn shortcuts_change_no_result() {
    let consoles = [console(), Console::new(engine_in(&corpus("conformance/scope")).shortcuts(false))];
    assert_all(&Vec::from_iter(Generator::new(2).take(2000)), |expr| {
        match consoles.each_ref().map(|console| console.eval(&probed(expr)).ok().map(|answer| answer.value)) {
            [with, without] if with == without => Ok(()),
            [with, without] => Err(format!("{expr}\n  with    {with:?}\n  without {without:?}")),
        }
    });
}
