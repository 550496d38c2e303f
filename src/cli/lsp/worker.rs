//! Threads that answer requests, so that a slow one holds up neither edits nor other kinds of request.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::{io, thread};

/// As much as a main thread usually has, so that the library seldom needs to map more.
const STACK_SIZE: usize = 8 << 20;

type Job = Box<dyn FnOnce() + Send>;

/// A thread that runs jobs in order.
pub(super) struct Worker(Sender<Job>);

impl Worker {
    pub fn start(name: &str) -> io::Result<Self> {
        let (sender, jobs) = mpsc::channel::<Job>();
        spawn(name, move || jobs.into_iter().for_each(|job| job()))?;
        Ok(Self(sender))
    }

    pub fn run(&self, job: impl FnOnce() + Send + 'static) {
        _ = self.0.send(Box::new(job));
    }
}

pub(super) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name(name.into()).stack_size(STACK_SIZE).spawn(work).map(drop)
}

/// The result of `work`, or `None` if it panics. The panic's message goes to standard error.
pub(super) fn catch_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
