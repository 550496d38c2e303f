//! Makes an expression as small as it can be while the two sides still differ on it in the same way.

use std::mem::discriminant;

use crate::generator::Expression;
use crate::sides::{Sides, Verdict};

const SIMPLEST: [&str; 6] = ["1", "\"a\"", "true", "[]", "{}", "var.unknown"];

/// How many smaller expressions are tried in one go.
const ROUND: usize = 40;

pub fn smallest(sides: &mut Sides, expression: Expression, verdict: Verdict) -> (Expression, Verdict) {
    let size = |expression: &Expression| expression.to_string().len();
    let mut candidates = simplifications(&expression);
    candidates.retain(|candidate| size(candidate) < size(&expression) && sides.is_well_formed(candidate));
    candidates.sort_by_cached_key(size);
    let smaller = candidates.chunks(ROUND).find_map(|round| {
        let is_alike = |other: &Verdict| discriminant(other) == discriminant(&verdict);
        round.iter().cloned().zip(sides.compare(round)).find(|(_, other)| is_alike(other))
    });
    match smaller {
        Some((smaller, verdict)) => smallest(sides, smaller, verdict),
        None => (expression, verdict),
    }
}

/// The expression with one part, at any depth, replaced by something inside that part or by a literal.
fn simplifications(expression: &Expression) -> Vec<Expression> {
    let mut found = Vec::new();
    add_descendants(expression, &mut found);
    for (index, part) in expression.parts.iter().enumerate() {
        let literals = SIMPLEST.iter().filter(|_| !part.parts.is_empty());
        let literals = literals.map(|form| Expression { form, parts: Vec::new() });
        for replacement in literals.chain(simplifications(part)) {
            let mut whole = expression.clone();
            whole.parts[index] = replacement;
            found.push(whole);
        }
    }
    found
}

fn add_descendants(expression: &Expression, found: &mut Vec<Expression>) {
    for part in &expression.parts {
        found.push(part.clone());
        add_descendants(part, found);
    }
}
