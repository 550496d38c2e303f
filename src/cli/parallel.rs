//! Running jobs on all cores, with a progress line when they take long.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::cli::say;

const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// As much as a main thread usually has, so that the library seldom needs to map more.
const STACK_SIZE: usize = 8 << 20;

/// The result for each job, in no fixed order.
///
/// Neighbouring jobs tend to need the same modules, and two threads would then load them twice or wait for
/// each other. So each thread has a run of jobs to itself, and afterwards helps the others from the far end.
pub(super) fn map<J: Sync, T: Send>(jobs: &[J], run: impl Fn(&J) -> T + Sync) -> Vec<T> {
    if jobs.len() < 2 {
        return jobs.iter().map(run).collect();
    }
    let length = jobs.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
    let queues = Vec::from_iter(jobs.chunks(length).map(|chunk| Mutex::new(chunk.iter())));
    let queue = |index: usize| queues[index % queues.len()].lock().unwrap_or_else(PoisonError::into_inner);
    let done = AtomicUsize::new(0);
    let work = |own: usize| {
        let claimed = std::iter::from_fn(|| {
            let next = queue(own).next();
            next.or_else(|| (1..queues.len()).find_map(|offset| queue(own + offset).next_back()))
        });
        Vec::from_iter(claimed.map(&run).inspect(|_| _ = done.fetch_add(1, Ordering::Relaxed)))
    };
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for (own, sender) in std::iter::repeat_n(sender, queues.len()).enumerate() {
            let work = &work;
            let builder = thread::Builder::new().stack_size(STACK_SIZE);
            builder.spawn_scoped(scope, move || _ = sender.send(work(own))).expect("a thread starts");
        }
        collect_with_progress(&receiver, &done, jobs.len())
    })
}

/// Receives until every sender is gone. Once that takes long, a terminal shows how many jobs are `done`.
fn collect_with_progress<T>(receiver: &Receiver<Vec<T>>, done: &AtomicUsize, total: usize) -> Vec<T> {
    if !io::stderr().is_terminal() {
        return receiver.iter().flatten().collect();
    }
    let (mut results, mut is_shown) = (Vec::new(), false);
    loop {
        match receiver.recv_timeout(if is_shown { PROGRESS_INTERVAL } else { PROGRESS_DELAY }) {
            Ok(more) => results.extend(more),
            Err(RecvTimeoutError::Timeout) => {
                say(format_args!("{CLEAR_LINE}Checking: {} of {total}", done.load(Ordering::Relaxed)));
                is_shown = true;
            }
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    if is_shown {
        say(CLEAR_LINE);
    }
    results
}
