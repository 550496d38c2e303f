//! What holds for all generated expressions.

use crate::generator::Generator;
use crate::support::console;

#[test]
fn most_generated_expressions_have_a_value() {
    let (console, expressions) = (console(), Generator::new(1).without("unknown").take(500));
    let values: Vec<_> = expressions.filter_map(|expr| console.eval(&expr.to_string()).ok()).collect();
    assert!((300..500).contains(&values.len()), "{} of 500 have a value", values.len());
    assert!(values.iter().all(|answer| answer.value.is_wholly_known()));
}
