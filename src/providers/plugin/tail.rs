//! The end of what a plugin has printed, kept to show if the plugin fails.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use super::lock;
use crate::diagnostic::shorten;

const KEPT_BYTES: usize = 64 << 10;
const SHOWN_LINES: usize = 12;
const SHOWN_WIDTH: usize = 200;

/// A bounded log. Clones write to the same one.
#[derive(Clone, Default)]
pub(super) struct Tail(Arc<Mutex<Log>>);

#[derive(Default)]
struct Log {
    kept: VecDeque<u8>,
    written: usize,
    may_hold_secret: bool,
}

impl Tail {
    /// How much has been written so far.
    pub fn position(&self) -> usize {
        lock(&self.0).written
    }

    /// Hides the log from now on, since a process that has seen a secret may print it at any later time.
    pub fn withhold(&self) {
        lock(&self.0).may_hold_secret = true;
    }

    /// A note that quotes what was written after `position`, if anything was.
    pub fn note_since(&self, position: usize) -> Option<String> {
        let log = lock(&self.0);
        let start = log.kept.len().saturating_sub(log.written - position);
        let bytes: Vec<u8> = log.kept.range(start..).copied().collect();
        let text = String::from_utf8_lossy(&bytes);
        match text.trim() {
            "" => None,
            _ if log.may_hold_secret => {
                Some("its output is withheld, because it has been given a sensitive value".into())
            }
            text => Some(format!("its standard error ends with:\n  {}", last_lines(text).join("\n  "))),
        }
    }
}

/// Go prints the cause of a crash before a long stack trace, so that line is kept too.
fn last_lines(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let (earlier, last) = lines.split_at(lines.len().saturating_sub(SHOWN_LINES));
    let cause = earlier.iter().rfind(|line| line.starts_with("panic:") || line.starts_with("fatal error:"));
    let shown = cause.into_iter().flat_map(|cause| [*cause, "…"]).chain(last.iter().copied());
    shown.map(|line| shorten(line, SHOWN_WIDTH).into_owned()).collect()
}

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut log = lock(&self.0);
        log.written += bytes.len();
        log.kept.extend(bytes);
        let excess = log.kept.len().saturating_sub(KEPT_BYTES);
        log.kept.drain(..excess);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
