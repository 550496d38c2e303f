//! As much of gRPC as a plugin needs: one HTTP/2 connection, served by a thread of its own.
//!
//! The runtime never runs on a caller's thread, so a host may call from inside a runtime of its own.

use std::error::Error;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};

use bytes::{Buf, BufMut, Bytes, BytesMut};
use h2::RecvStream;
use h2::client::SendRequest;
use http::HeaderMap;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

/// OpenTofu allows as much.
const LARGEST_MESSAGE: usize = 64 << 20;

/// A flag for compression, and the message's length.
const PREFIX: usize = 5;

/// A large answer flows without waiting for permission at every 64 kB.
const WINDOW: u32 = 4 << 20;

/// Why a request got no answer.
pub(super) enum Failure {
    /// The server does not have the method.
    Unimplemented,
    Other(String),
}

impl<E: Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Other(format!("the connection broke ({error})"))
    }
}

pub(super) type Reply = Result<Bytes, Failure>;

struct Request {
    path: String,
    body: Bytes,
    /// Is given each message of the answer, or the failure.
    deliver: Box<dyn FnMut(Reply) + Send>,
}

/// A connection. It closes when this is dropped.
pub(super) struct Channel(UnboundedSender<Request>);

impl Channel {
    pub fn connect(address: &str) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let (sender, requests) = unbounded_channel();
        let address = address.to_owned();
        std::thread::Builder::new().spawn(move || runtime.block_on(serve(&address, requests)))?;
        Ok(Self(sender))
    }

    /// Sends one message. The receiver gets the answer, or disconnects if there is none.
    pub fn request(&self, path: String, message: &impl prost::Message) -> Receiver<Reply> {
        let (sender, receiver): (Sender<Reply>, _) = mpsc::channel();
        self.stream(path, message, move |reply| drop(sender.send(reply)));
        receiver
    }

    /// Sends one message, and passes each one that comes back to `deliver`.
    pub fn stream(
        &self,
        path: String,
        message: &impl prost::Message,
        deliver: impl FnMut(Reply) + Send + 'static,
    ) {
        let message = message.encode_to_vec();
        let mut body = BytesMut::with_capacity(PREFIX + message.len());
        body.put_u8(0);
        body.put_u32(message.len() as u32);
        body.put_slice(&message);
        self.0.send(Request { path, body: body.freeze(), deliver: Box::new(deliver) }).ok();
    }
}

async fn serve(address: &str, mut requests: UnboundedReceiver<Request>) {
    let client = open(address).await;
    while let Some(mut request) = requests.recv().await {
        match &client {
            Ok(client) => drop(tokio::spawn(answer(client.clone(), request))),
            Err(error) => {
                (request.deliver)(Err(Failure::Other(format!("its socket cannot be reached ({error})"))))
            }
        }
    }
}

async fn open(address: &str) -> Result<SendRequest<Bytes>, Box<dyn Error>> {
    #[cfg(unix)]
    let socket = tokio::net::UnixStream::connect(address).await?;
    #[cfg(not(unix))]
    let socket = {
        let port = address.parse::<std::net::SocketAddr>()?.port();
        let socket = tokio::net::TcpStream::connect((std::net::Ipv4Addr::LOCALHOST, port)).await?;
        socket.set_nodelay(true)?;
        socket
    };
    let mut builder = h2::client::Builder::new();
    builder.initial_window_size(WINDOW).initial_connection_window_size(WINDOW);
    let (client, connection) = builder.handshake(socket).await?;
    tokio::spawn(connection);
    Ok(client)
}

async fn answer(client: SendRequest<Bytes>, mut request: Request) {
    if let Err(failure) = exchange(client, &mut request).await {
        (request.deliver)(Err(failure));
    }
}

async fn exchange(client: SendRequest<Bytes>, request: &mut Request) -> Result<(), Failure> {
    let head = http::Request::post(format!("http://localhost{}", request.path))
        .header("content-type", "application/grpc")
        .header("te", "trailers")
        .body(())?;
    let (response, mut upload) = client.ready().await?.send_request(head, false)?;
    upload.send_data(request.body.clone(), true)?;
    let (head, mut body) = response.await?.into_parts();
    let mut buffer = BytesMut::new();
    while let Some(message) = next_message(&mut body, &mut buffer).await? {
        (request.deliver)(Ok(message));
    }
    check_status(&body.trailers().await?.unwrap_or(head.headers))
}

async fn next_message(body: &mut RecvStream, buffer: &mut BytesMut) -> Result<Option<Bytes>, Failure> {
    loop {
        if let Some(&[is_compressed, a, b, c, d]) = buffer.first_chunk() {
            let length = u32::from_be_bytes([a, b, c, d]) as usize;
            if is_compressed != 0 || length > LARGEST_MESSAGE {
                return Err(Failure::Other("its answer is compressed, or larger than 64 MiB".into()));
            }
            if buffer.len() >= PREFIX + length {
                buffer.advance(PREFIX);
                return Ok(Some(buffer.split_to(length).freeze()));
            }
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
            Err(Failure::Other(format!("it answered with gRPC status {status} ({message})")))
        }
        None => Err(Failure::Other("its answer is not gRPC".into())),
    }
}
