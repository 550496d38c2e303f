//! Requests to one plugin, whose process is started when it is needed and replaced when it fails.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use prost::Message;

use super::connection::Connection;
use super::grpc::Failure;
use super::process::Launch;
use super::schema_messages::ProviderSchema;
use super::{lock, messages};
use crate::diagnostic::{Code, Fault, Help, Setting, shorten};
use crate::function::{Call, Context};

pub(super) const LONGEST_ERROR: usize = 2000;

/// The protocol's number for a diagnostic that is an error.
const ERROR_SEVERITY: i32 = 1;

pub(super) const MALFORMED_ANSWER: &str = "the provider's plugin gave an answer that makes no sense";
const CANNOT_START: &str = "the provider's plugin cannot be started";
const FAILED: &str = "the provider's plugin failed";

pub(super) struct Client {
    /// The plugin's address and version, for messages.
    label: String,
    pub launch: Launch,
    timeout: Duration,
    connection: Mutex<Option<Connection>>,
}

/// What a working plugin says to a request.
enum Reply<A> {
    Answer(A),
    Unimplemented,
    Error(String),
}

impl Client {
    pub fn new(label: String, launch: Launch, timeout: Duration) -> Self {
        Self { label, launch, timeout, connection: Mutex::default() }
    }

    /// The functions that the plugin lists apart from its schema. One that cannot list them has none.
    pub fn functions(&self) -> Result<BTreeMap<String, messages::Function>, Fault> {
        self.with_connection(true, |connection| self.list_functions(connection))
    }

    /// The whole schema with every function in it, and the number of its protocol.
    pub fn schema(&self) -> Result<(ProviderSchema, u8), Fault> {
        self.with_connection(false, |connection| {
            let method = if connection.protocol == 5 { "GetSchema" } else { "GetProviderSchema" };
            let mut schema = match self.ask(connection, method, &(), None)? {
                Reply::Answer(schema) => schema,
                Reply::Unimplemented => self.warm_up(connection).map(|()| ProviderSchema::default())?,
                Reply::Error(problem) => return Err(self.fault(FAILED, problem)),
            };
            self.expect_no_error("the provider's plugin cannot give its schema", &schema.diagnostics)?;
            for (name, function) in self.list_functions(connection)? {
                schema.functions.entry(name).or_insert(function);
            }
            Ok((schema, connection.protocol))
        })
    }

    pub fn call(&self, request: &messages::Call, call: &Call<'_>) -> Result<messages::Answer, Fault> {
        let reply = self.with_connection(true, |connection| {
            if call.has_secret || call.context.is_secret.get() {
                connection.tail.withhold();
            }
            self.ask(connection, "CallFunction", request, Some(call.context))
        })?;
        match reply {
            Reply::Answer(answer) => Ok(answer),
            Reply::Unimplemented => Err(self.fault(FAILED, "it does not implement `CallFunction`")),
            // Frameworks report an exception in a function as a gRPC error, which OpenTofu's `try` catches.
            Reply::Error(text) => Ok(messages::Answer {
                result: None,
                error: Some(messages::FunctionError { text, argument: None }),
            }),
        }
    }

    fn list_functions(
        &self,
        connection: &mut Connection,
    ) -> Result<BTreeMap<String, messages::Function>, Fault> {
        let Reply::Answer(messages::Functions { functions, diagnostics }) =
            self.ask(connection, "GetFunctions", &(), None)?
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
        match diagnostics.iter().find(|diagnostic| diagnostic.severity == ERROR_SEVERITY) {
            Some(error) => {
                Err(self.fault(summary, &error.summary).note(shorten(&error.detail, LONGEST_ERROR)))
            }
            None => Ok(()),
        }
    }

    pub fn stop(&self) {
        *lock(&self.connection) = None;
    }

    /// The fault for something that the plugin has done wrong.
    pub fn fault(&self, summary: &'static str, problem: impl Display) -> Fault {
        Fault::new(Code::ProviderFailure, summary).detail(format_args!("{}: {problem}", self.label))
    }

    /// Lends the connection to one caller at a time. It is kept only if `work` succeeds.
    fn with_connection<T>(
        &self,
        warms_up: bool,
        work: impl FnOnce(&mut Connection) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut kept = lock(&self.connection);
        kept.take_if(Connection::is_stale);
        let mut connection = kept.take().map_or_else(|| self.start(warms_up), Ok)?;
        let result = work(&mut connection)?;
        *kept = Some(connection);
        Ok(result)
    }

    fn start(&self, warms_up: bool) -> Result<Connection, Fault> {
        let cannot_start = |problem: &dyn Display| {
            self.fault(CANNOT_START, problem)
                .note(format_args!("its program is {}", self.launch.program.display()))
        };
        let mut connection = Connection::open(&self.launch, self.timeout, &cannot_start)?;
        if warms_up {
            self.warm_up(&mut connection)?;
        }
        Ok(connection)
    }

    /// Makes an empty call, and ignores its error. A plugin that combines several servers refuses all calls
    /// if its very first request is `GetFunctions`.
    fn warm_up(&self, connection: &mut Connection) -> Result<(), Fault> {
        self.ask::<()>(connection, "CallFunction", &(), None).map(drop)
    }

    /// The answer of one of the provider's methods.
    fn ask<A: Message + Default>(
        &self,
        connection: &mut Connection,
        method: &str,
        request: &impl Message,
        context: Option<&Context<'_>>,
    ) -> Result<Reply<A>, Fault> {
        let (start, logged) = (Instant::now(), connection.tail.position());
        connection.last_used = start;
        let go_on = || context.map_or(Ok(()), Context::check_cancelled);
        let path = format!("/tfplugin{}.Provider/{method}", connection.protocol);
        let fault = match connection
            .channel
            .request(&path, request, || start.elapsed() < self.timeout && go_on().is_ok())
        {
            Ok(message) => match A::decode(message) {
                Ok(answer) => return Ok(Reply::Answer(answer)),
                Err(error) => self.fault(MALFORMED_ANSWER, error),
            },
            Err(Failure::Unimplemented) => return Ok(Reply::Unimplemented),
            Err(Failure::Status(problem)) => return Ok(Reply::Error(problem)),
            Err(Failure::Other(problem)) => self.fault(FAILED, problem),
            Err(Failure::TimedOut) => {
                go_on()?;
                self.fault(
                    "the provider's plugin does not answer",
                    format_args!("{:?} have passed", self.timeout),
                )
                .help(Help::new("wait longer with `PluginOptions::timeout`").about(Setting::PluginTimeout))
            }
        };
        Err(connection.abandon(fault, logged))
    }
}
