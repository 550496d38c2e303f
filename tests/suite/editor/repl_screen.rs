//! The real program behind a pseudo-terminal, and the screen that its user would see.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::path::Path;
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use pty_process::Size;
use pty_process::blocking::{Command, Pty};

const ROWS: NonZeroU16 = NonZeroU16::new(80).unwrap();
const COLUMNS: NonZeroU16 = NonZeroU16::new(160).unwrap();

/// Only a test that is about to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Terminal {
    child: Child,
    pty: Arc<Pty>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
}

impl Terminal {
    /// Starts hclx, and waits for the prompt.
    pub fn open(folder: &Path, arguments: &[&str], environment: &[(&str, &str)]) -> Self {
        let mut terminal = Self::start(folder, arguments, environment);
        terminal.next_prompt();
        terminal
    }

    /// Starts hclx in `folder`, which also holds its state.
    pub fn start(folder: &Path, arguments: &[&str], environment: &[(&str, &str)]) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(ROWS.get(), COLUMNS.get())).unwrap();
        let command =
            Command::new(env!("CARGO_BIN_EXE_hclx")).args(arguments).current_dir(folder).env_clear();
        let command = command.env("TERM", "xterm").env("XDG_STATE_HOME", folder.join("state"));
        let child = command.envs(environment.iter().copied()).spawn(pts).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), mpsc::channel());
        let reader = pty.clone();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = (&*reader).read(&mut buffer) {
                sender.send(buffer[..length].to_vec()).ok();
            }
        });
        Self { child, pty, output, parser: vt100::Parser::new(ROWS, COLUMNS, 0) }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn press(&mut self, keys: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
    }

    /// Waits until the screen is as `is_ready` wants it, and gives its text.
    pub fn wait(&mut self, is_ready: impl Fn(&vt100::Screen) -> bool) -> String {
        while !is_ready(self.screen()) {
            match self.output.recv_timeout(PATIENCE) {
                Ok(bytes) => self.parser.process(&bytes),
                Err(error) => panic!("{error}, with this on the screen:\n{}", self.screen().contents()),
            }
        }
        Vec::from_iter(self.screen().contents().lines().map(str::trim_end)).join("\n")
    }

    /// Waits for an empty prompt below the first row, and gives the text above it.
    pub fn next_prompt(&mut self) -> String {
        let text = self.wait(|screen| screen.cursor_position().0 > 0 && is_at_prompt(screen));
        text.rsplit_once('\n').map_or("", |(above, _)| above).trim_end().to_owned()
    }

    /// Leaves nothing on the screen but the prompt.
    pub fn clear(&mut self) {
        self.press("\x0c");
        self.wait(|screen| screen.cursor_position().0 == 0 && is_at_prompt(screen));
    }

    /// Presses keys and Enter on a clear screen, and gives what is there before the next prompt.
    pub fn enter(&mut self, keys: &str) -> String {
        self.clear();
        self.press(&format!("{keys}\r"));
        self.next_prompt()
    }

    /// The screen after pressing keys on a clear one, with `¦` for the cursor. The input is then dropped.
    pub fn attempt(&mut self, keys: &str) -> String {
        self.clear();
        self.press(&format!("{keys}¦"));
        let text = self.wait(|screen| {
            let (row, column) = screen.cursor_position();
            screen.contents_between(row, 0, row, column).ends_with('¦')
        });
        self.press("\x03");
        self.next_prompt();
        text
    }

    /// Presses keys that end the program, and tells whether it ended well.
    pub fn leave(mut self, keys: &str) -> bool {
        self.press(keys);
        self.child.wait().unwrap().success()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// The line editor asks for bracketed paste exactly while it reads.
fn is_at_prompt(screen: &vt100::Screen) -> bool {
    let (row, column) = screen.cursor_position();
    let line = screen.contents_between(row, 0, row, column);
    screen.bracketed_paste() && line.strip_suffix("> ").is_some_and(|scope| !scope.contains(' '))
}
