//! Running the real `hclx` program, apart from the environment of whoever runs the tests.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PROGRAM: &str = env!("CARGO_BIN_EXE_hclx");

/// What a finished process has left.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

/// A command for `hclx` in `folder`.
pub fn hclx(folder: &Path) -> Command {
    isolated(PROGRAM, folder)
}

/// Runs a script in `sh`, where `hclx` is the program under test.
pub fn shell(script: &str, folder: &Path, input: &str) -> Ran {
    let usual = std::env::var_os("PATH").unwrap_or_default();
    let own = Path::new(PROGRAM).parent().unwrap().to_owned();
    let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&usual))).unwrap();
    run(isolated("sh", folder).args(["-c", script]).env("PATH", path), input)
}

/// Runs a command to its end, with `input` as its standard input.
pub fn run(command: &mut Command, input: &str) -> Ran {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
    let output = command.stdin(file).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { status: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
}

/// Whether `UPDATE_DOCS` asks for this page to be rewritten.
pub fn is_being_updated(page: &Path) -> bool {
    std::env::var("UPDATE_DOCS").is_ok_and(|ending| page.to_string_lossy().ends_with(&ending))
}

fn isolated(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env_clear().env("HOME", folder);
    command
}
