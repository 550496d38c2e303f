//! A blocking socket that `h2` can use, and the loop that drives it on the caller's own thread.
//!
//! A call takes about a tenth of a millisecond, so handing it to a runtime's thread would double its cost.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll, Wake, Waker, ready};
use std::time::Duration;

use bytes::{Buf, BytesMut};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// The longest that one read or write blocks, and so how soon a wait can be given up.
const LONGEST_BLOCK: Duration = Duration::from_millis(20);

/// Where a plugin listens.
#[derive(Debug, PartialEq)]
pub(super) enum Endpoint {
    #[cfg(unix)]
    Unix(String),
    Loopback(SocketAddr),
}

impl Endpoint {
    /// Reads the network and the address of a handshake. An address on another machine is refused.
    pub fn parse(network: &str, address: &str) -> Option<Self> {
        match network {
            #[cfg(unix)]
            "unix" => Some(Self::Unix(address.to_owned())),
            "tcp" => {
                let (host, port) = address.rsplit_once(':')?;
                let ip = match host {
                    "" | "localhost" | "0.0.0.0" => Ipv4Addr::LOCALHOST.into(),
                    "[::]" => Ipv6Addr::LOCALHOST.into(),
                    _ => host.trim_matches(['[', ']']).parse().ok()?,
                };
                let address = SocketAddr::new(ip, port.parse().ok()?);
                ip.is_loopback().then_some(Self::Loopback(address))
            }
            _ => None,
        }
    }
}

trait Stream: Read + Write + Send {}

impl<T: Read + Write + Send> Stream for T {}

pub(super) struct Socket {
    stream: Box<dyn Stream>,
    /// Held back until the next read, so that acknowledgements travel with the next request.
    unsent: BytesMut,
    driver: Arc<Driver>,
}

/// Polls futures on the caller's thread. It lets the socket block in a read only if the last poll woke nothing.
#[derive(Default)]
pub(super) struct Driver {
    was_woken: AtomicBool,
    may_read: AtomicBool,
}

impl Driver {
    /// Polls `work` until it is ready.
    pub fn run<T>(self: &Arc<Self>, mut work: impl FnMut(&mut Context<'_>) -> Poll<T>) -> T {
        let waker = Waker::from(self.clone());
        self.may_read.store(false, Relaxed);
        loop {
            if let Poll::Ready(result) = work(&mut Context::from_waker(&waker)) {
                return result;
            }
            self.may_read.store(!self.was_woken.swap(false, Relaxed), Relaxed);
        }
    }
}

impl Wake for Driver {
    fn wake(self: Arc<Self>) {
        self.was_woken.store(true, Relaxed);
    }
}

impl Socket {
    pub fn connect(endpoint: &Endpoint, driver: Arc<Driver>) -> io::Result<Self> {
        let stream: Box<dyn Stream> = match endpoint {
            #[cfg(unix)]
            Endpoint::Unix(path) => {
                let stream = std::os::unix::net::UnixStream::connect(path)?;
                stream.set_read_timeout(Some(LONGEST_BLOCK))?;
                stream.set_write_timeout(Some(LONGEST_BLOCK))?;
                Box::new(stream)
            }
            Endpoint::Loopback(address) => {
                let stream = TcpStream::connect(address)?;
                stream.set_nodelay(true)?;
                stream.set_read_timeout(Some(LONGEST_BLOCK))?;
                stream.set_write_timeout(Some(LONGEST_BLOCK))?;
                Box::new(stream)
            }
        };
        Ok(Self { stream, unsent: BytesMut::new(), driver })
    }
}

fn unless_timed_out<T>(result: io::Result<T>) -> Poll<io::Result<T>> {
    match result.as_ref().map_err(io::Error::kind) {
        Err(ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => Poll::Pending,
        _ => Poll::Ready(result),
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if !self.driver.may_read.swap(false, Relaxed) {
            return Poll::Pending;
        }
        let Self { stream, unsent, .. } = &mut *self;
        while !unsent.is_empty() {
            let count = ready!(unless_timed_out(stream.write(unsent)))?;
            unsent.advance(count);
        }
        unless_timed_out(stream.read(buffer.initialize_unfilled())).map_ok(|count| buffer.advance(count))
    }
}

impl AsyncWrite for Socket {
    fn poll_write(mut self: Pin<&mut Self>, _: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.unsent.extend_from_slice(bytes);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
