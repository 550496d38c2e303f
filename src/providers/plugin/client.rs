//! Requests to one plugin, whose process is started when it is needed and replaced when it fails.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use prost::Message;

use super::grpc::{Channel, Failure};
use super::process::{Launch, Process, private_folder};
use super::schema_messages::ProviderSchema;
use super::tail::Tail;
use super::{lock, messages};
use crate::diagnostic::{Code, Fault, Help, Setting, shorten};
use crate::function::{Call, Context};

/// A gRPC server hangs up on a client that has been silent for two hours.
const LONGEST_IDLE: Duration = Duration::from_secs(3600);

pub(super) const LONGEST_ERROR: usize = 2000;

pub(super) const NONSENSE: &str = "the provider's plugin gave an answer that makes no sense";
const CANNOT_START: &str = "the provider's plugin cannot be started";
const FAILED: &str = "the provider's plugin failed";

pub(super) struct Client {
    /// The plugin's address and version, for messages.
    label: String,
    pub launch: Launch,
    timeout: Duration,
    session: Mutex<Option<Session>>,
}

/// One process, and the connection to it.
struct Session {
    process: Process,
    channel: Channel,
    protocol: u8,
    tail: Tail,
    last_used: Instant,
}

/// What a working plugin says to a request.
enum Reply<A> {
    Answer(A),
    Unimplemented,
    Error(String),
}

impl Client {
    pub fn new(label: String, launch: Launch, timeout: Duration) -> Self {
        Self { label, launch, timeout, session: Mutex::default() }
    }

    /// The functions that the plugin lists apart from its schema. One that cannot list them has none.
    pub fn functions(&self) -> Result<BTreeMap<String, messages::Function>, Fault> {
        self.with_session(true, |session| self.list_functions(session))
    }

    /// The whole schema with every function in it, and the number of its protocol.
    pub fn schema(&self) -> Result<(ProviderSchema, u8), Fault> {
        self.with_session(false, |session| {
            let method = if session.protocol == 5 { "GetSchema" } else { "GetProviderSchema" };
            let mut schema = match self.ask(session, method, &(), None)? {
                Reply::Answer(schema) => schema,
                Reply::Unimplemented => self.warm_up(session).map(|()| ProviderSchema::default())?,
                Reply::Error(problem) => return Err(self.fault(FAILED, problem)),
            };
            self.expect_no_error("the provider's plugin cannot give its schema", &schema.diagnostics)?;
            for (name, function) in self.list_functions(session)? {
                schema.functions.entry(name).or_insert(function);
            }
            Ok((schema, session.protocol))
        })
    }

    pub fn call(&self, request: &messages::Call, call: &Call<'_>) -> Result<messages::Answer, Fault> {
        let reply = self.with_session(true, |session| {
            if call.has_secret || call.context.is_secret.get() {
                session.tail.seal();
            }
            self.ask(session, "CallFunction", request, Some(call.context))
        })?;
        match reply {
            Reply::Answer(answer) => Ok(answer),
            Reply::Unimplemented => Err(self.fault(FAILED, "it does not implement `CallFunction`")),
            // Frameworks report an exception in a function so, and `try` catches it in OpenTofu.
            Reply::Error(text) => Ok(messages::Answer {
                result: None,
                error: Some(messages::FunctionError { text, argument: None }),
            }),
        }
    }

    fn list_functions(&self, session: &mut Session) -> Result<BTreeMap<String, messages::Function>, Fault> {
        let Reply::Answer(messages::Functions { functions, diagnostics }) =
            self.ask(session, "GetFunctions", &(), None)?
        else {
            return Ok(BTreeMap::new());
        };
        self.expect_no_error("the provider's plugin cannot list its functions", &diagnostics)?;
        Ok(functions)
    }

    fn expect_no_error(
        &self,
        summary: &'static str,
        diagnostics: &[messages::Diagnostic],
    ) -> Result<(), Fault> {
        match diagnostics.iter().find(|diagnostic| diagnostic.severity == 1) {
            Some(error) => {
                Err(self.fault(summary, &error.summary).note(shorten(&error.detail, LONGEST_ERROR)))
            }
            None => Ok(()),
        }
    }

    pub fn stop(&self) {
        *lock(&self.session) = None;
    }

    /// The fault for something that the plugin has done wrong.
    pub fn fault(&self, summary: &'static str, problem: impl Display) -> Fault {
        Fault::new(Code::ProviderFailure, summary).detail(format_args!("{}: {problem}", self.label))
    }

    /// Lends the session to one caller at a time. It is kept only if `work` succeeds.
    fn with_session<T>(
        &self,
        warms_up: bool,
        work: impl FnOnce(&mut Session) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut kept = lock(&self.session);
        kept.take_if(Session::is_stale);
        let mut session = kept.take().map_or_else(|| self.start(warms_up), Ok)?;
        let result = work(&mut session)?;
        *kept = Some(session);
        Ok(result)
    }

    fn start(&self, warms_up: bool) -> Result<Session, Fault> {
        let cannot_start = |problem: &dyn Display| {
            self.fault(CANNOT_START, problem)
                .note(format_args!("its program is {}", self.launch.program.display()))
        };
        let (folder, tail) = (private_folder().map_err(|error| cannot_start(&error))?, Tail::default());
        let mut process = Process::spawn(&self.launch, folder.path(), tail.clone())
            .map_err(|error| cannot_start(&error))?;
        let connected = process.handshake(self.timeout).and_then(|handshake| {
            match Channel::connect(&handshake.address) {
                Ok(channel) => Ok((channel, handshake.protocol)),
                Err(error) => Err(format!("its socket cannot be reached ({error})")),
            }
        });
        let (channel, protocol) =
            connected.map_err(|problem| post_mortem(cannot_start(&problem), &mut process, &tail, 0))?;
        // The connection outlasts the socket's name. So nobody else can connect, and no kill leaves litter.
        drop(folder);
        let mut session = Session { process, channel, protocol, tail, last_used: Instant::now() };
        session.collect_printing();
        if warms_up {
            self.warm_up(&mut session)?;
        }
        Ok(session)
    }

    /// A plugin that combines several servers refuses every call if its functions were listed before
    /// the first call or its schema. The error that this empty call earns does not matter.
    fn warm_up(&self, session: &mut Session) -> Result<(), Fault> {
        self.ask::<()>(session, "CallFunction", &(), None).map(drop)
    }

    /// The answer of one of the provider's methods.
    fn ask<A: Message + Default>(
        &self,
        session: &mut Session,
        method: &str,
        request: &impl Message,
        context: Option<&Context<'_>>,
    ) -> Result<Reply<A>, Fault> {
        let (start, logged) = (Instant::now(), session.tail.position());
        session.last_used = start;
        let go_on = || context.map_or(Ok(()), Context::check_cancelled);
        let path = format!("/tfplugin{}.Provider/{method}", session.protocol);
        let fault = match session
            .channel
            .request(&path, request, || start.elapsed() < self.timeout && go_on().is_ok())
        {
            Ok(message) => match A::decode(message) {
                Ok(answer) => return Ok(Reply::Answer(answer)),
                Err(error) => self.fault(NONSENSE, error),
            },
            Err(Failure::Unimplemented) => return Ok(Reply::Unimplemented),
            Err(Failure::Status(problem)) => return Ok(Reply::Error(problem)),
            Err(Failure::Other(problem)) => self.fault(FAILED, problem),
            Err(Failure::GivenUp) => {
                go_on()?;
                self.fault(
                    "the provider's plugin does not answer",
                    format_args!("{:?} have passed", self.timeout),
                )
                .help(Help::new("wait longer with `PluginOptions::timeout`").about(Setting::PluginTimeout))
            }
        };
        Err(post_mortem(fault, &mut session.process, &session.tail, logged))
    }
}

impl Session {
    /// Whether it has ended, or may have, since its last call. Calls in quick succession do not ask.
    fn is_stale(&mut self) -> bool {
        let idle = self.last_used.elapsed();
        idle > LONGEST_IDLE || idle > Duration::from_millis(5) && !self.process.is_running()
    }

    /// What a plugin's own code prints goes to a stream, and blocks the plugin unless it is read.
    fn collect_printing(&mut self) {
        let mut tail = self.tail.clone();
        self.channel.follow("/plugin.GRPCStdio/StreamStdio", move |message| {
            tail.write_all(&messages::Printed::decode(message).unwrap_or_default().data).ok();
        });
    }
}

/// Ends a process that has failed, and adds to `fault` how it ended and what it printed after `logged`.
fn post_mortem(fault: Fault, process: &mut Process, tail: &Tail, logged: usize) -> Fault {
    let status = process.abandon().map(|status| format!("it ended with {status}"));
    status.into_iter().chain(tail.note_since(logged)).fold(fault, Fault::note)
}
