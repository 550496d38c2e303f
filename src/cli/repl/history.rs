//! The file in which entries are kept between runs.

use std::env;
use std::fs::DirBuilder;
use std::path::{Path, PathBuf};

use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};

use crate::cli::say;

/// The history's file. It is `None` if there is no folder for it, or after a failure to read or write it.
pub(super) struct HistoryFile(Option<PathBuf>);

impl HistoryFile {
    /// Fills `history` with the entries of earlier runs.
    pub fn open(history: &mut FileHistory) -> Self {
        let mut file = Self(state_folder().map(|folder| folder.join("hclx").join("history")));
        file.attempt(|path| {
            let mut folder = DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
            folder.recursive(true).create(path.with_file_name(""))?;
            if path.exists() { history.load(path) } else { Ok(()) }
        });
        file
    }

    /// Adds an entry, and saves it at once. rustyline locks the file, and lets only its owner read it.
    pub fn record(&mut self, history: &mut FileHistory, entry: &str) {
        if history.add(entry).is_ok_and(|is_new| is_new) {
            self.attempt(|path| history.append(path));
        }
    }

    /// A failure is told once, and the run goes on without the file.
    fn attempt(&mut self, work: impl FnOnce(&Path) -> Result<(), ReadlineError>) {
        if let Some(path) = &self.0
            && let Err(error) = work(path)
        {
            say(format_args!("warning: the history cannot be kept in {}: {error}\n", path.display()));
            self.0 = None;
        }
    }
}

/// A relative path is ignored, as the XDG Base Directory Specification asks.
fn state_folder() -> Option<PathBuf> {
    let named = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    named("XDG_STATE_HOME")
        .or_else(|| named("LOCALAPPDATA").filter(|_| cfg!(windows)))
        .or_else(|| Some(env::home_dir()?.join(".local/state")))
}
