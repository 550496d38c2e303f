//! Runs the library with the interpreter released, and turns what ends a run into an exception.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use hclx::{Code, Diagnostic, Error, Fault};
use pyo3::exceptions::{PyException, PyRuntimeError};
use pyo3::prelude::*;

use crate::report;

/// How often a run takes the interpreter back, to let it handle signals.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// `try` in a loop can catch any number of exceptions, so only the latest are kept.
const MOST_EXCEPTIONS: usize = 256;

thread_local! {
    /// The runs on this thread. A Python function may start another inside its own.
    static RUNS: RefCell<Vec<Run>> = const { RefCell::new(Vec::new()) };
}

struct Run {
    signals_handled: Instant,
    /// An exception such as `KeyboardInterrupt`, which ends the run and is raised again as it is.
    interruption: Option<PyErr>,
    /// What functions have raised, each with its text in a diagnostic.
    exceptions: VecDeque<(String, PyErr)>,
}

/// Does `work` while other threads run.
pub fn run<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    let new = Run { signals_handled: Instant::now(), interruption: None, exceptions: VecDeque::new() };
    RUNS.with_borrow_mut(|runs| runs.push(new));
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    let ended = RUNS.with_borrow_mut(Vec::pop).expect("the run was pushed");
    match (ended.interruption, outcome) {
        (Some(interruption), _) => Err(interruption),
        (None, Ok(Ok(result))) => Ok(result),
        (None, Ok(Err(error))) => {
            // A diagnostic about a secret has no such text, and so gets no cause that could show the secret.
            let is_reported = |text: &str| error.diagnostics().iter().any(|one| mentions(one, text));
            let cause = ended.exceptions.into_iter().rfind(|(text, _)| is_reported(text));
            let exception = report::exception(py, error);
            exception.set_cause(py, cause.map(|(_, cause)| cause));
            Err(exception)
        }
        // PyO3's own exception for a panic would pass through `except Exception`.
        (None, Err(_)) => Err(PyRuntimeError::new_err("hclx has failed; this is a bug in it")),
    }
}

fn mentions(diagnostic: &Diagnostic, text: &str) -> bool {
    diagnostic.detail().contains(text) || diagnostic.causes().iter().any(|cause| mentions(cause, text))
}

/// The fault of a call whose Python function has raised `exception`.
pub fn fault_of(py: Python<'_>, exception: PyErr) -> Fault {
    if !exception.is_instance_of::<PyException>(py) {
        with_run(|run| run.interruption.replace(exception));
        return Fault::new(Code::Cancelled, "the evaluation was interrupted");
    }
    let text = exception.to_string();
    let line = String::from_iter(text.lines().next().unwrap_or_default().chars().take(500));
    let fault = Fault::call("the Python function raised an exception").detail(&line);
    with_run(|run| {
        run.exceptions.push_back((line, exception));
        (run.exceptions.len() > MOST_EXCEPTIONS).then(|| run.exceptions.pop_front())
    });
    fault
}

/// Whether the run must end, because a signal's handler or a function has interrupted it.
pub fn is_interrupted() -> bool {
    if with_run(|run| run.interruption.is_none() && run.signals_handled.elapsed() > SIGNAL_INTERVAL) {
        let interruption = Python::attach(|py| py.check_signals().err());
        with_run(|run| (run.signals_handled, run.interruption) = (Instant::now(), interruption));
    }
    with_run(|run| run.interruption.is_some())
}

/// `work` must run no Python code, which could start a run while `RUNS` is borrowed. Dropping an exception can run
/// some, so `work` returns the one that it removes.
fn with_run<T: Default>(work: impl FnOnce(&mut Run) -> T) -> T {
    RUNS.with_borrow_mut(|runs| runs.last_mut().map(work).unwrap_or_default())
}
