//! A running plugin, and the connection to it.

use std::fmt::Display;
use std::io::Write;
use std::time::{Duration, Instant};

use prost::Message;

use super::grpc::{Channel, Failure};
use super::messages;
use super::package::{self, Unpacked};
use super::process::{Launch, Process};
use super::tail::Tail;
use super::tls::Identity;
use crate::diagnostic::Fault;

/// A gRPC server hangs up on a client that has been silent for two hours.
const LONGEST_IDLE: Duration = Duration::from_secs(3600);

const HEALTH_CHECK: &str = "/grpc.health.v1.Health/Check";

pub(super) struct Connection {
    process: Process,
    pub channel: Channel,
    pub protocol: u8,
    pub tail: Tail,
    pub last_used: Instant,
    _program: Unpacked,
}

impl Connection {
    /// Starts a plugin. `cannot_start` makes the fault for a problem.
    ///
    /// A plugin that is offered a certificate uses TLS, which slows its start and every call. So only one
    /// that will not start without a certificate is given one.
    pub fn open(
        launch: &Launch,
        timeout: Duration,
        cannot_start: &dyn Fn(&dyn Display) -> Fault,
    ) -> Result<Self, Fault> {
        let unpacked = package::unpack(&launch.program, &launch.kind, launch.unpacks_in.as_deref());
        let unpacked = unpacked.map_err(|error| cannot_start(&error))?;
        let mut identity = None;
        loop {
            let tail = Tail::default();
            let mut process =
                Process::spawn(&unpacked.program, &launch.working_folder, identity.as_ref(), tail.clone())
                    .map_err(|error| cannot_start(&error))?;
            let start = Instant::now();
            let connected = process.handshake(timeout).and_then(|handshake| {
                let keeps_waiting = || start.elapsed() < timeout;
                let mut channel = Channel::connect(&handshake, identity.as_ref(), keeps_waiting)
                    .map_err(|error| format!("its socket cannot be reached ({error})"))?;
                // In TLS 1.3, a client learns only from its first request that it has been turned away.
                if handshake.certificate.is_some()
                    && let Err(Failure::Other(problem)) = channel.request(HEALTH_CHECK, &(), keeps_waiting)
                {
                    return Err(problem);
                }
                Ok((channel, handshake.protocol))
            });
            match connected {
                Ok((channel, protocol)) => {
                    process.unlink_socket();
                    let mut connection =
                        Self { process, channel, protocol, tail, last_used: start, _program: unpacked };
                    connection.collect_printing();
                    return Ok(connection);
                }
                Err(_) if identity.is_none() && start.elapsed() < timeout => {
                    identity = Some(Identity::generate().map_err(|error| cannot_start(&error))?);
                }
                Err(problem) => return Err(with_exit_notes(cannot_start(&problem), &mut process, &tail, 0)),
            }
        }
    }

    /// Whether it has ended, or may have, since its last call. Calls in quick succession do not ask.
    pub fn is_stale(&mut self) -> bool {
        let idle = self.last_used.elapsed();
        idle > LONGEST_IDLE || idle > Duration::from_millis(5) && !self.process.is_running()
    }

    /// Ends a plugin that has failed, and adds to `fault` how it ended and what it printed after `logged`.
    pub fn abandon(&mut self, fault: Fault, logged: usize) -> Fault {
        with_exit_notes(fault, &mut self.process, &self.tail, logged)
    }

    /// What a plugin's own code prints goes to a stream, and blocks the plugin unless it is read.
    fn collect_printing(&mut self) {
        let mut tail = self.tail.clone();
        self.channel.follow("/plugin.GRPCStdio/StreamStdio", move |message| {
            tail.write_all(&messages::Printed::decode(message).unwrap_or_default().data).ok();
        });
    }
}

fn with_exit_notes(fault: Fault, process: &mut Process, tail: &Tail, logged: usize) -> Fault {
    let status = process.abandon().map(|status| format!("it ended with {status}"));
    status.into_iter().chain(tail.note_since(logged)).fold(fault, Fault::note)
}
