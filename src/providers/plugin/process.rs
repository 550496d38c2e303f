//! A plugin's process: its start, its handshake and its end.

use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use tempfile::TempDir;

use super::socket::Endpoint;
use super::tail::Tail;
use super::tls::Identity;
use crate::diagnostic::shorten;

const MAGIC_COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// Calls come one at a time and allocate little, so more threads and garbage collections only slow them.
const GO_SETTINGS: [(&str, &str); 2] = [("GOMAXPROCS", "1"), ("GOGC", "400")];

/// A socket's whole path may have about 100 bytes.
const LONGEST_TEMPORARY_FOLDER: usize = 48;

/// The socket's place in the private folder.
const SOCKET_FOLDER: &str = "socket";

const LONGEST_HANDSHAKE: u64 = 4096;

/// How long a failed plugin is given to exit by itself, and for its last output to arrive.
const GRACE: Duration = Duration::from_millis(200);

/// What to run, and where.
pub(super) struct Launch {
    /// The program, or the zip file that holds it.
    pub program: PathBuf,
    /// The provider's type, which is part of the program's name.
    pub kind: String,
    pub working_folder: PathBuf,
    pub unpacks_in: Option<PathBuf>,
}

/// What a plugin announces on its first line.
#[derive(Debug, PartialEq)]
pub(super) struct Handshake {
    pub protocol: u8,
    pub endpoint: Endpoint,
    /// The plugin's certificate in DER, if it speaks TLS.
    pub certificate: Option<Vec<u8>>,
}

impl Handshake {
    fn parse(line: &str) -> Result<Self, String> {
        match line.trim().split('|').collect::<Vec<_>>()[..] {
            [""] => Err("it gave no handshake".into()),
            ["1", protocol, ..] if !matches!(protocol, "5" | "6") => {
                Err(format!("it speaks protocol {}, but 5 or 6 is needed", shorten(protocol, 20)))
            }
            ["1", protocol, network, address, "grpc", ref rest @ ..] => {
                let endpoint = Endpoint::parse(network, address).ok_or_else(|| {
                    format!("it listens on {:?}, which is no socket of this machine", shorten(address, 100))
                })?;
                // go-plugin ignores a field that is too short to be a certificate.
                let certificate = rest.first().filter(|text| text.len() > 50);
                let certificate = certificate.map(|text| STANDARD_NO_PAD.decode(text.trim_end_matches('=')));
                Ok(Self {
                    protocol: if protocol == "5" { 5 } else { 6 },
                    endpoint,
                    certificate: certificate.transpose().map_err(|_| "its certificate is not in Base64")?,
                })
            }
            _ => Err(format!("it printed {:?} in place of a handshake", shorten(line.trim(), 100))),
        }
    }
}

/// A running plugin. Dropping it ends the process.
pub(super) struct Process {
    child: Child,
    folder: Option<TempDir>,
    guard: Guard,
    first_line: Receiver<String>,
    /// Nothing is sent: it disconnects once all of standard error has been read.
    stderr_end: Receiver<()>,
}

impl Process {
    /// Starts a plugin. With an identity, it is asked for mutual TLS.
    pub fn spawn(
        program: &Path,
        working_folder: &Path,
        identity: Option<&Identity>,
        mut tail: Tail,
    ) -> io::Result<Self> {
        let folder = private_folder()?;
        let sockets = folder.path().join(SOCKET_FOLDER);
        fs::create_dir(&sockets)?;
        let mut command = Command::new(program);
        command
            .current_dir(working_folder)
            // A plugin is killed, and so cannot remove its temporary files itself.
            .env("TMPDIR", folder.path())
            .env("TF_PLUGIN_MAGIC_COOKIE", MAGIC_COOKIE)
            .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
            .env("PLUGIN_UNIX_SOCKET_DIR", sockets)
            .env("TF_LOG_SDK", "off")
            .env_remove("PLUGIN_CLIENT_CERT")
            .env_remove("PLUGIN_MULTIPLEX_GRPC")
            .envs(identity.map(|identity| ("PLUGIN_CLIENT_CERT", identity.pem())));
        for (name, value) in GO_SETTINGS.into_iter().filter(|(name, _)| std::env::var_os(name).is_none()) {
            command.env(name, value);
        }
        let guard = Guard::over(&mut command, folder.path())?;
        let ((stdout, stdout_writer), (mut stderr, stderr_writer)) = (io::pipe()?, io::pipe()?);
        let child = command.stdin(Stdio::null()).stdout(stdout_writer).stderr(stderr_writer).spawn()?;
        let ((line_sender, first_line), (end_sender, stderr_end)) = (mpsc::channel(), mpsc::channel());
        let process = Self { child, folder: Some(folder), guard, first_line, stderr_end };
        // Both pipes are read to their ends: a full one stalls the plugin, and a closed one kills it.
        thread::Builder::new().spawn(move || {
            let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
            stdout.by_ref().take(LONGEST_HANDSHAKE).read_until(b'\n', &mut line).ok();
            line_sender.send(String::from_utf8_lossy(&line).into_owned()).ok();
            io::copy(&mut stdout, &mut io::sink())
        })?;
        thread::Builder::new().spawn(move || {
            io::copy(&mut stderr, &mut tail).ok();
            drop(end_sender);
        })?;
        Ok(process)
    }

    pub fn handshake(&self, timeout: Duration) -> Result<Handshake, String> {
        let line = self.first_line.recv_timeout(timeout);
        Handshake::parse(&line.map_err(|_| format!("it gave no handshake within {timeout:?}"))?)
    }

    /// A connection outlasts the socket's name, and nobody else can connect once that is gone.
    pub fn unlink_socket(&self) {
        self.folder.iter().for_each(|folder| drop(fs::remove_dir_all(folder.path().join(SOCKET_FOLDER))));
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Ends a plugin that has failed, and tells how it exited if it did so by itself.
    pub fn abandon(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        while self.is_running() && start.elapsed() < GRACE {
            thread::sleep(Duration::from_millis(1));
        }
        let status = self.child.try_wait().ok().flatten();
        self.kill();
        self.stderr_end.recv_timeout(GRACE).ok();
        status
    }

    /// The plugin is not asked to shut down: it was never configured, so it has nothing to save.
    fn kill(&mut self) {
        self.child.kill().ok();
        self.folder = None;
        self.guard.release();
        self.child.wait().ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A new folder that only this user can enter. It is all that keeps others from the plugin's socket.
fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let usual = std::env::temp_dir();
    let is_too_long = cfg!(unix) && std::path::absolute(&usual)?.as_os_str().len() > LONGEST_TEMPORARY_FOLDER;
    builder.prefix("hclx-").tempdir_in(if is_too_long { Path::new("/tmp") } else { &usual })
}

/// A shell that leads the plugin's process group, and kills the group when its standard input closes.
///
/// A plugin ignores Ctrl-C and does not notice that its host is gone. The pipe closes however this
/// process ends, even by `SIGKILL`, and the group takes in whatever the plugin itself has started.
struct Guard(Option<Child>);

impl Guard {
    #[cfg(unix)]
    fn over(plugin: &mut Command, folder: &Path) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        const SCRIPT: &str =
            r#"trap '' HUP INT TERM; read -r _; [ -d "$1" ] && rm -rf -- "$1"; kill -s KILL 0"#;
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "hclx-plugin-guard"])
            .arg(folder)
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| io::Error::other(format!("/bin/sh is needed to watch over it: {error}")))?;
        plugin.process_group(shell.id().cast_signed());
        Ok(Self(Some(shell)))
    }

    #[cfg(not(unix))]
    fn over(_plugin: &mut Command, _folder: &Path) -> io::Result<Self> {
        Ok(Self(None))
    }

    /// Kills the group: `wait` closes the shell's standard input, which is its signal.
    fn release(&mut self) {
        if let Some(mut shell) = self.0.take() {
            shell.wait().ok();
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.release();
    }
}
