//! As much of gRPC as a plugin needs, on one HTTP/2 connection.

use std::error::Error;
use std::io::ErrorKind;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::Poll;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use h2::RecvStream;
use h2::client::SendRequest;
use http::HeaderMap;
use percent_encoding::percent_decode_str;
use prost::Message;
use tokio::io::{AsyncRead, AsyncWrite};

use super::process::Handshake;
use super::socket::{Driver, Socket};
use super::tls::{self, Identity};

/// The largest schemas have tens of megabytes.
const LARGEST_MESSAGE: usize = 256 << 20;

/// A flag for compression, and the message's length.
const PREFIX: usize = 5;

/// A large answer flows without waiting for permission at every 64 kB.
const WINDOW: u32 = 4 << 20;

/// Why a request got no answer.
pub(super) enum Failure {
    /// The server does not have the method.
    Unimplemented,
    /// The time is up, or the run was cancelled.
    TimedOut,
    /// The server answered with an error, and can go on.
    Status(String),
    Other(String),
}

impl<E: Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Other(format!("the connection broke ({error})"))
    }
}

trait Transport: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Transport for T {}

/// A connection. It makes progress only during a request.
pub(super) struct Channel {
    driver: Arc<Driver>,
    client: SendRequest<Bytes>,
    /// The connection itself, and the streams that are being followed.
    background: Vec<Pin<Box<dyn Future<Output = ()> + Send>>>,
}

impl Channel {
    /// Connects as the handshake says, and waits for TLS to be set up for as long as `keeps_waiting` says.
    pub fn connect(
        handshake: &Handshake,
        identity: Option<&Identity>,
        keeps_waiting: impl Fn() -> bool,
    ) -> Result<Self, Box<dyn Error>> {
        let driver = Arc::<Driver>::default();
        let socket = Socket::connect(&handshake.endpoint, driver.clone())?;
        let Some(certificate) = &handshake.certificate else { return Self::over(Box::new(socket), driver) };
        let mut connecting = tls::connect(socket, certificate, identity)?;
        let stream = driver.run(|context| match Pin::new(&mut connecting).poll(context) {
            Poll::Pending if !keeps_waiting() => Poll::Ready(Err(ErrorKind::TimedOut.into())),
            progress => progress,
        })?;
        Self::over(Box::new(stream), driver)
    }

    fn over(stream: Box<dyn Transport>, driver: Arc<Driver>) -> Result<Self, Box<dyn Error>> {
        let mut builder = h2::client::Builder::new();
        builder.initial_window_size(WINDOW).initial_connection_window_size(WINDOW);
        // This reads nothing, so it cannot hang.
        let mut handshake = pin!(builder.handshake(stream));
        let (client, connection) = driver.run(|context| handshake.as_mut().poll(context))?;
        Ok(Self { driver, client, background: vec![Box::pin(async { drop(connection.await) })] })
    }

    /// Sends one message, and waits for the one that answers it for as long as `keeps_waiting` says.
    pub fn request(
        &mut self,
        path: &str,
        message: &impl Message,
        keeps_waiting: impl Fn() -> bool,
    ) -> Result<Bytes, Failure> {
        let mut answer = None;
        {
            let mut exchange =
                pin!(exchange(self.client.clone(), path, framed(message), |reply| answer = Some(reply)));
            self.driver.run(|context| {
                self.background.retain_mut(|task| task.as_mut().poll(context).is_pending());
                match exchange.as_mut().poll(context) {
                    Poll::Pending if !keeps_waiting() => Poll::Ready(Err(Failure::TimedOut)),
                    progress => progress,
                }
            })?;
        }
        answer.ok_or_else(|| Failure::Other("its answer is empty".into()))
    }

    /// Opens a stream, if the server has it, and passes each of its messages to `deliver`.
    pub fn follow(&mut self, path: &'static str, deliver: impl FnMut(Bytes) + Send + 'static) {
        let stream = exchange(self.client.clone(), path, framed(&()), deliver);
        self.background.push(Box::pin(async { drop(stream.await) }));
    }
}

fn framed(message: &impl Message) -> Bytes {
    let message = message.encode_to_vec();
    let mut body = BytesMut::with_capacity(PREFIX + message.len());
    body.put_u8(0);
    body.put_u32(message.len() as u32);
    body.put_slice(&message);
    body.freeze()
}

async fn exchange(
    client: SendRequest<Bytes>,
    path: &str,
    body: Bytes,
    mut deliver: impl FnMut(Bytes),
) -> Result<(), Failure> {
    let head = http::Request::post(format!("http://localhost{path}"))
        .header("content-type", "application/grpc")
        .header("te", "trailers")
        .body(())?;
    let (response, mut upload) = client.ready().await?.send_request(head, false)?;
    upload.send_data(body, true)?;
    let (head, mut body) = response.await?.into_parts();
    let mut buffer = BytesMut::new();
    while let Some(message) = next_message(&mut body, &mut buffer).await? {
        deliver(message);
    }
    check_status(&body.trailers().await?.unwrap_or(head.headers))
}

async fn next_message(body: &mut RecvStream, buffer: &mut BytesMut) -> Result<Option<Bytes>, Failure> {
    loop {
        if let Some(&[is_compressed, a, b, c, d]) = buffer.first_chunk() {
            let length = u32::from_be_bytes([a, b, c, d]) as usize;
            if is_compressed != 0 || length > LARGEST_MESSAGE {
                return Err(Failure::Other("its answer is compressed, or larger than 256 MiB".into()));
            }
            if buffer.len() >= PREFIX + length {
                buffer.advance(PREFIX);
                return Ok(Some(buffer.split_to(length).freeze()));
            }
            buffer.reserve(PREFIX + length - buffer.len());
        }
        let Some(chunk) = body.data().await.transpose()? else { return Ok(None) };
        body.flow_control().release_capacity(chunk.len())?;
        buffer.extend_from_slice(&chunk);
    }
}

fn check_status(headers: &HeaderMap) -> Result<(), Failure> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    match header("grpc-status") {
        Some("0") => Ok(()),
        Some("12") => Err(Failure::Unimplemented),
        Some(status) => {
            let message = header("grpc-message").unwrap_or("no message");
            let message = Vec::from_iter(percent_decode_str(message));
            let message = String::from_utf8_lossy(&message);
            Err(Failure::Status(format!("it answered with gRPC status {status} ({message})")))
        }
        None => Err(Failure::Other("its answer is not gRPC".into())),
    }
}
