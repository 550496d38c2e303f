//! Requests to one plugin, whose process is started when it is needed and replaced when it fails.

use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use prost::Message;

use super::grpc::{Channel, Failure};
use super::process::{Process, private_folder};
use super::tail::Tail;
use super::{lock, messages};
use crate::diagnostic::{Code, Fault};
use crate::function::{Call, Context};

/// How often a waiting call looks whether its run has been cancelled.
const POLL: Duration = Duration::from_millis(20);

const CANNOT_START: &str = "the provider's plugin cannot be started";

pub(super) struct Client {
    /// The plugin's address and version, for messages.
    pub label: String,
    pub program: PathBuf,
    timeout: Duration,
    current: Mutex<Option<Arc<Session>>>,
}

/// One process, and the connection to it. Threads share it, and their calls overlap.
struct Session {
    channel: Channel,
    protocol: u8,
    process: Mutex<Process>,
    tail: Tail,
}

impl Client {
    pub fn new(label: String, program: PathBuf, timeout: Duration) -> Self {
        Self { label, program, timeout, current: Mutex::default() }
    }

    pub fn functions(&self) -> Result<messages::Functions, Fault> {
        // A plugin from before protocols 5.5 and 6.5 has no functions.
        Ok(self.ask(&*self.session()?, "GetFunctions", &(), None)?.unwrap_or_default())
    }

    pub fn call(&self, request: &messages::Call, call: &Call<'_>) -> Result<messages::Answer, Fault> {
        let session = self.session()?;
        if call.has_secret || call.context.is_secret.get() {
            session.tail.seal();
        }
        let answer = self.ask(&session, "CallFunction", request, Some(call.context))?;
        answer
            .ok_or_else(|| self.fault("the provider's plugin failed", "it does not implement `CallFunction`"))
    }

    /// The fault for something that the plugin has done wrong.
    pub fn fault(&self, summary: &'static str, problem: impl std::fmt::Display) -> Fault {
        Fault::new(Code::ProviderFailure, summary).detail(format_args!("{}: {problem}", self.label))
    }

    fn session(&self) -> Result<Arc<Session>, Fault> {
        let mut current = lock(&self.current);
        match current.take().filter(|session| lock(&session.process).is_running()) {
            Some(session) => Ok(current.insert(session).clone()),
            None => Ok(current.insert(Arc::new(self.start()?)).clone()),
        }
    }

    fn start(&self) -> Result<Session, Fault> {
        let cannot_start = |error| {
            self.fault(CANNOT_START, error).note(format_args!("its program is {}", self.program.display()))
        };
        let (folder, tail) = (private_folder().map_err(cannot_start)?, Tail::default());
        let mut process = Process::spawn(&self.program, folder.path(), tail.clone()).map_err(cannot_start)?;
        let handshake = process
            .handshake(self.timeout)
            .map_err(|problem| post_mortem(self.fault(CANNOT_START, problem), &mut process, &tail, 0))?;
        let channel = Channel::connect(&handshake.address).map_err(cannot_start)?;
        let session = Session { channel, protocol: handshake.protocol, process: Mutex::new(process), tail };
        session.collect_printing();
        // A plugin that combines several servers refuses every call if its functions were listed
        // before the first one. The error that this empty call earns does not matter.
        self.ask::<()>(&session, "CallFunction", &(), None)?;
        // The connection outlasts the socket's name. So nobody else can connect, and no kill leaves litter.
        drop(folder);
        Ok(session)
    }

    /// The answer of one of the provider's methods, or `None` if it has no such method.
    fn ask<A: Message + Default>(
        &self,
        session: &Session,
        method: &str,
        request: &impl Message,
        context: Option<&Context<'_>>,
    ) -> Result<Option<A>, Fault> {
        let (start, logged) = (Instant::now(), session.tail.position());
        let replies =
            session.channel.request(format!("/tfplugin{}.Provider/{method}", session.protocol), request);
        let (summary, problem) = loop {
            match replies.recv_timeout(POLL) {
                Ok(Ok(message)) => match A::decode(message) {
                    Ok(answer) => return Ok(Some(answer)),
                    Err(error) => break (NONSENSE, error.to_string()),
                },
                Ok(Err(Failure::Unimplemented)) => return Ok(None),
                Ok(Err(Failure::Other(problem))) => break ("the provider's plugin failed", problem),
                Err(RecvTimeoutError::Disconnected) => break (NONSENSE, "it holds no message".into()),
                Err(RecvTimeoutError::Timeout) if start.elapsed() > self.timeout => {
                    let problem =
                        format!("{:?} have passed, which is the limit of --plugin-timeout", self.timeout);
                    break ("the provider's plugin does not answer", problem);
                }
                Err(RecvTimeoutError::Timeout) => context.map_or(Ok(()), Context::check_cancelled)?,
            }
        };
        Err(post_mortem(self.fault(summary, problem), &mut lock(&session.process), &session.tail, logged))
    }
}

pub(super) const NONSENSE: &str = "the provider's plugin gave an answer that makes no sense";

impl Session {
    /// What a plugin's own code prints goes to a stream, and blocks the plugin unless it is read.
    fn collect_printing(&self) {
        let mut tail = self.tail.clone();
        self.channel.stream("/plugin.GRPCStdio/StreamStdio".into(), &(), move |reply| {
            if let Some(printed) = reply.ok().and_then(|message| messages::Printed::decode(message).ok()) {
                tail.write_all(&printed.data).ok();
            }
        });
    }
}

/// Ends a process that has failed, and adds to `fault` how it ended and what it printed after `logged`.
fn post_mortem(fault: Fault, process: &mut Process, tail: &Tail, logged: usize) -> Fault {
    let status = process.abandon().map(|status| format!("it ended with {status}"));
    status.into_iter().chain(tail.note_since(logged)).fold(fault, Fault::note)
}
