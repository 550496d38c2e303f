//! Running jobs on all cores, with a progress line when they take long.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crate::cli::say;

const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// As much as a main thread usually has, so that the library seldom needs to map more.
const STACK_SIZE: usize = 8 << 20;

/// The result for each job, in no fixed order.
pub(super) fn map<J: Sync, T: Send>(jobs: &[J], run: impl Fn(&J) -> T + Sync) -> Vec<T> {
    if let [job] = jobs {
        return vec![run(job)];
    }
    let (run, next, (sender, receiver)) = (&run, &AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        let workers = thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
        for sender in std::iter::repeat_n(sender, workers) {
            let unclaimed = std::iter::from_fn(|| jobs.get(next.fetch_add(1, Ordering::Relaxed)));
            let work = move || unclaimed.for_each(|job| _ = sender.send(run(job)));
            thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work).expect("a thread starts");
        }
        collect_with_progress(&receiver, jobs.len())
    })
}

/// Receives until every sender is gone. Once that takes long, a terminal shows how far it has come.
fn collect_with_progress<T>(receiver: &Receiver<T>, total: usize) -> Vec<T> {
    if !io::stderr().is_terminal() {
        return receiver.iter().collect();
    }
    let (mut done, mut due, mut is_shown) = (Vec::new(), Instant::now() + PROGRESS_DELAY, false);
    loop {
        match receiver.recv_timeout(due.saturating_duration_since(Instant::now())) {
            Ok(result) => done.push(result),
            Err(mpsc::RecvTimeoutError::Timeout) => {
                say(format_args!("{CLEAR_LINE}Checking: {} of {total}", done.len()));
                (due, is_shown) = (Instant::now() + PROGRESS_INTERVAL, true);
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        }
    }
    if is_shown {
        say(CLEAR_LINE);
    }
    done
}
