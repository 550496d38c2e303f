//! Messages on standard input and output.

use std::io::{self, BufRead, Read, Write};

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::json;

const LENGTH_HEADER: &str = "content-length:";

/// A longer message is taken for a damaged header. Waiting for all of it would swallow every later one.
const LONGEST_MESSAGE: u64 = 1 << 30;

/// The next well-formed message, or `None` at the end of the input. Malformed ones are answered and skipped.
///
/// `lsp_server`'s own reader cannot find the next message after a damaged header.
pub(super) fn receive(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    while let Some(body) = read_body(input)? {
        let (id, code, problem) = match serde_json::from_slice::<serde_json::Value>(&body) {
            Err(_) => (json!(null), ErrorCode::ParseError, "the message is not JSON"),
            Ok(json) => {
                let id = json.get("id").cloned().unwrap_or_default();
                match serde_json::from_value(json) {
                    Ok(Message::Notification(_)) if !id.is_null() => {
                        (id, ErrorCode::InvalidRequest, "the id must be an integer or a string")
                    }
                    Ok(message) => return Ok(Some(message)),
                    Err(_) => (id, ErrorCode::InvalidRequest, "the message is not a request"),
                }
            }
        };
        let reply = json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": problem}});
        let (reply, mut out) = (reply.to_string(), io::stdout().lock());
        write!(out, "Content-Length: {}\r\n\r\n{reply}", reply.len()).and_then(|()| out.flush())?;
    }
    Ok(None)
}

fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a wrong length, the rest of the last body stands before the header.
        if let Some((_, digits)) = header.rsplit_once(LENGTH_HEADER) {
            length = digits.trim().parse().ok().filter(|&length| length <= LONGEST_MESSAGE);
        } else if let Some(length) = length.filter(|_| header.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            return Ok(Some(body));
        }
    }
}

/// Sends a message from any thread. If the client has gone, the end of the input stops the server.
pub(super) fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}

pub(super) fn notify<N: lsp::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.to_string(), params));
}

/// Sends a request whose answer does not matter.
pub(super) fn request<R: lsp::Request>(params: R::Params) {
    static COUNT: std::sync::atomic::AtomicI32 = std::sync::atomic::AtomicI32::new(0);
    let id = COUNT.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    send(Request::new(id.into(), R::METHOD.to_string(), params));
}

/// Writes a line to the editor's log.
pub(super) fn log(kind: lsp::MessageType, message: String) {
    notify::<lsp::LogMessageNotification>(lsp::LogMessageParams { kind, message });
}
