//! Timing, and the table of results.

use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 40;
const LEAST_BATCH_TIME: Duration = Duration::from_millis(2);

/// Does some work a given number of times, and tells how long that took.
pub type Batch<'a> = Box<dyn Fn(u32) -> Duration + 'a>;

pub fn batch<'a, T>(work: impl Fn() -> T + 'a) -> Option<Batch<'a>> {
    Some(Box::new(move |count| {
        let start = Instant::now();
        (0..count).for_each(|_| drop(black_box(work())));
        start.elapsed()
    }))
}

pub fn print_heading() {
    println!("| work | hcl-rs | cel | hclx | against the faster peer | hclx from a serde struct |");
    println!("| --- | --- | --- | --- | --- | --- |");
}

/// Times hcl-rs, cel, hclx and hclx from serde. They take turns, and each one's best round counts.
pub fn print_row(work: &str, sides: [Option<Batch>; 4], show: impl Fn(f64) -> String) {
    let sized = sides.map(|side| {
        let side = side?;
        // Three times over, so that one interruption cannot make a batch too short.
        let is_enough = |&count: &u32| (0..3).all(|_| side(count) >= LEAST_BATCH_TIME);
        let count = (0..31).map(|power| 1 << power).find(is_enough)?;
        Some((side, count))
    });
    let mut best = [f64::INFINITY; 4];
    for _ in 0..ROUNDS {
        for (best, side) in best.iter_mut().zip(&sized) {
            if let Some((side, count)) = side {
                *best = best.min(side(*count).as_secs_f64() / f64::from(*count));
            }
        }
    }
    let ratio = best[0].min(best[1]) / best[2];
    let [hcl, cel, hclx, serde] = best.map(|time| if time.is_finite() { show(time) } else { String::new() });
    println!("| {work} | {hcl} | {cel} | {hclx} | {ratio:.1}x | {serde} |");
}

pub fn show_time(seconds: f64) -> String {
    if seconds < 2e-6 { format!("{:.0} ns", seconds * 1e9) } else { format!("{:.1} µs", seconds * 1e6) }
}
