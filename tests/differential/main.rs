//! Compares hclx with the real OpenTofu on generated expressions, and prints each difference, made small.
//!
//! ```text
//! cargo test --test differential -- TOFU SEED COUNT [WORD...]
//! ```
//!
//! Forms that hold one of the words are left out.

#[path = "../suite/generator/mod.rs"]
mod generator;
mod shrink;
mod sides;

use std::collections::BTreeSet;
use std::process::ExitCode;

use generator::{Expression, Generator};
use sides::{Sides, Verdict};

/// How many expressions one OpenTofu process gets.
const BATCH: usize = 250;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [tofu, seed, count, words @ ..] = &arguments[..]
        && let (Ok(seed), Ok(count)) = (seed.parse(), count.parse())
    {
        let generator = words.iter().fold(Generator::new(seed), |generator, word| generator.without(word));
        return compare(&mut Sides::new(tofu.as_ref()), generator.take(count));
    }
    eprintln!("usage: cargo test --test differential -- TOFU SEED COUNT [WORD...]");
    ExitCode::from(2)
}

fn compare(sides: &mut Sides, mut expressions: impl Iterator<Item = Expression>) -> ExitCode {
    let [mut values, mut failures, mut crashes, mut secrets, mut changed, mut differences] = [0; 6];
    let mut shown = BTreeSet::new();
    while let batch @ [_, ..] = &expressions.by_ref().take(BATCH).collect::<Vec<_>>()[..] {
        for (expression, verdict) in batch.iter().zip(sides.compare(batch)) {
            match verdict {
                Verdict::SameValue => values += 1,
                Verdict::BothFail => failures += 1,
                Verdict::Crash => crashes += 1,
                Verdict::KeepsMark => secrets += 1,
                Verdict::Differ(_) => {
                    let (small, verdict) = shrink::smallest(sides, expression.clone(), verdict);
                    if sides.was_changed_later(&small) {
                        changed += 1;
                        continue;
                    }
                    differences += 1;
                    if shown.insert(small.to_string()) {
                        println!("{small}\n{}\n", verdict.report().unwrap_or_default());
                    }
                }
            }
        }
    }
    println!("{values} give the same value, and {failures} fail in both");
    println!("{crashes} crash OpenTofu, and {secrets} differ only in that hclx keeps a sensitive mark");
    println!("{changed} differ as later releases do");
    println!("{differences} differ");
    ExitCode::from(u8::from(differences > 0))
}
