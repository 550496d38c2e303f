//! `hclx lsp`: the language server, a thin layer over the library's `ide`.
//!
//! The main thread only reads messages and applies edits. Requests and checks run on other threads, each on
//! a snapshot of the documents.

mod capabilities;
mod diagnostics;
mod engines;
mod markdown;
mod positions;
mod publisher;
mod requests;
mod server;
mod snapshot;
mod transport;
mod uri;
mod worker;

use std::io;

use lsp_server::{ErrorCode, Message, Response};

use super::arguments::Setup;
use super::{Failure, Options, Outcome};
#[cfg(feature = "plugins")]
pub(super) use publisher::CheckAgain;
use server::{Server, refuse};

/// Serves until `exit` or the end of the input. As the protocol asks, it fails unless `shutdown` came first.
pub(super) fn run(setup: &Setup, options: &Options) -> Outcome {
    // Huge pages speed up one large evaluation, but would double the memory of a server's many threads.
    #[cfg(target_os = "linux")]
    rustix::thread::disable_transparent_huge_pages(true).ok();
    let (mut input, mut server, mut is_shut_down) = (io::stdin().lock(), None::<Server>, false);
    while let Some(message) = transport::receive(&mut input)? {
        match (message, &mut server) {
            (Message::Notification(notification), _) if notification.method == "exit" => break,
            (Message::Request(request), _) if is_shut_down => {
                refuse(request.id, ErrorCode::InvalidRequest, "the server is shut down");
            }
            (Message::Request(request), None) if request.method == "initialize" => {
                server = Some(Server::start(setup, options, request)?);
            }
            (Message::Request(request), None) => {
                refuse(request.id, ErrorCode::ServerNotInitialized, "`initialize` must come first");
            }
            (Message::Request(request), Some(_)) if request.method == "shutdown" => {
                (server, is_shut_down) = (None, true);
                transport::send(Response::new_ok(request.id, ()));
            }
            (Message::Request(request), Some(server)) => server.request(request),
            (Message::Notification(notification), Some(server)) => server.notification(notification),
            (Message::Notification(_), None) | (Message::Response(_), _) => {}
        }
    }
    if is_shut_down { Ok(()) } else { Err(Failure::Reported) }
}
