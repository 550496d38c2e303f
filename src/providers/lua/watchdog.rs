//! Ends a run whose Lua code takes far longer than its steps account for.
//!
//! One instruction can copy or compare megabytes, so steps alone do not bound the time. The watchdog
//! counts processor time, which the machine's load does not change. Its fault is fatal, so no value
//! ever depends on it.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::diagnostic::{Code, Fault, Help, Limits, Setting};

/// What a run may take beyond the time of its steps. It grows with the step limit.
const SPARE_TIME: Duration = Duration::from_secs(3);

/// Several times what an ordinary step of Lua takes.
const NANOSECONDS_PER_STEP: u64 = 20;

/// The time and the steps of a run's finished calls.
#[derive(Default)]
pub(super) struct Totals {
    time: Cell<Duration>,
    steps: Cell<u64>,
}

/// Watches one call.
pub(super) struct Watchdog<'a> {
    totals: &'a Totals,
    spare_time: Duration,
    start: Instant,
    processor_start: Duration,
}

impl<'a> Watchdog<'a> {
    pub fn new(totals: &'a Totals, limits: &Limits) -> Self {
        let scale = u32::try_from(limits.steps / Limits::default().steps).unwrap_or(u32::MAX).max(1);
        Self {
            totals,
            spare_time: SPARE_TIME * scale,
            start: Instant::now(),
            processor_start: processor_time(),
        }
    }

    /// Fails if the run is overdue, now that this call has taken `steps`.
    pub fn check(&self, steps: u64) -> Result<(), Fault> {
        let earned =
            Duration::from_nanos((self.totals.steps.get() + steps).saturating_mul(NANOSECONDS_PER_STEP));
        let left = (self.spare_time + earned).checked_sub(self.totals.time.get());
        // The wall clock is quicker to read, and never behind.
        if left.is_some_and(|left| self.start.elapsed() <= left || self.used() <= left) {
            return Ok(());
        }
        Err(Fault::new(Code::Limit, "the Lua code takes too long for its steps")
            .detail(format_args!(
                "a run may spend {:?} on copying, comparing and collecting large values",
                self.spare_time
            ))
            .help(Help::new("raise it with `Limits::steps`").about(Setting::Limit("steps"))))
    }

    /// Adds the finished call to the totals.
    pub fn finish(&self, steps: u64) {
        self.totals.time.update(|time| time + self.used());
        self.totals.steps.update(|total| total + steps);
    }

    fn used(&self) -> Duration {
        processor_time().saturating_sub(self.processor_start)
    }
}

/// The processor time of this thread.
#[cfg(unix)]
fn processor_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// Elsewhere the wall clock stands in for it.
#[cfg(not(unix))]
fn processor_time() -> Duration {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}
