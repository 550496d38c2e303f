//! Times pieces of work in turns, so that a busy moment slows all of them alike.

use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 30;
const LEAST_BATCH_TIME: Duration = Duration::from_millis(1);

/// Does some work a given number of times, and tells how long that took.
pub type Batch<'a> = Box<dyn FnMut(u32) -> Duration + 'a>;

pub fn batch<'a, T>(mut work: impl FnMut() -> T + 'a) -> Batch<'a> {
    Box::new(move |count| {
        let start = Instant::now();
        (0..count).for_each(|_| drop(black_box(work())));
        start.elapsed()
    })
}

/// The seconds that each piece of work takes in its best round.
pub fn best_times(mut batches: Vec<Batch>) -> Vec<f64> {
    let counts: Vec<u32> = batches.iter_mut().map(repetitions).collect();
    let mut best = vec![f64::INFINITY; batches.len()];
    for _ in 0..ROUNDS {
        for ((best, batch), &count) in best.iter_mut().zip(&mut batches).zip(&counts) {
            *best = best.min(batch(count).as_secs_f64() / f64::from(count));
        }
    }
    best
}

/// Each count is tried three times, so that one interruption cannot make a batch too short.
fn repetitions(batch: &mut Batch) -> u32 {
    let is_enough = |&count: &u32| (0..3).all(|_| batch(count) >= LEAST_BATCH_TIME);
    (0..31).map(|power| 1 << power).find(is_enough).expect("the work takes time")
}

pub fn show_time(seconds: f64) -> String {
    if seconds < 2e-6 { format!("{:.0} ns", seconds * 1e9) } else { format!("{:.1} µs", seconds * 1e6) }
}
