//! A provider plugin for the tests. Its file name, `terraform-provider-TYPE`, sets how it behaves.
//!
//! The type `six` speaks protocol 6, and the others 5. `tcp`, `tls` and `mutual` differ in how they are
//! reached. `ancient` has no functions, `terse` lists them only in its schema, and `grumpy` reports
//! errors as gRPC statuses. `babbler`, `future`, `impostor`, `mute` and `stillborn` fail to start.

mod functions;
#[path = "../../src/providers/plugin/messages.rs"]
mod messages;
mod schema;
#[path = "../../src/providers/plugin/schema_messages.rs"]
mod schema_messages;
mod tls;

use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, process, thread};

use bytes::Bytes;
use h2::server::SendResponse;
use h2::{RecvStream, SendStream};
use prost::Message;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsAcceptor;

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

static HAS_BEEN_CALLED: AtomicBool = AtomicBool::new(false);

fn kind() -> String {
    let program = env::args().next().unwrap_or_default();
    program.rsplit("terraform-provider-").next().unwrap_or_default().replace(".exe", "")
}

fn protocol() -> u8 {
    if kind() == "six" { 6 } else { 5 }
}

fn main() -> Outcome {
    if !env::var("TF_PLUGIN_MAGIC_COOKIE")?.starts_with("d602bf8f") {
        return Err("this program is a plugin".into());
    }
    match kind().as_str() {
        "babbler" => println!("Welcome!"),
        "future" => println!("1|7|unix|nowhere|grpc|"),
        "mute" => {}
        "stillborn" => {
            eprintln!("cannot load libexample");
            process::exit(3);
        }
        _ => {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
            runtime.block_on(serve(tls::acceptor()?)).ok();
        }
    }
    // Like a real plugin, it does not notice that its host has gone.
    loop {
        thread::park();
    }
}

async fn serve(tls: Option<(TlsAcceptor, String)>) -> Outcome {
    let (acceptor, certificate) = tls.unzip();
    let announce = |network, address| {
        println!("1|{}|{network}|{address}|grpc|{}", protocol(), certificate.unwrap_or_default());
    };
    #[cfg(unix)]
    if kind() != "tcp" {
        let socket = format!("{}/plugin", env::var("PLUGIN_UNIX_SOCKET_DIR")?);
        let listener = tokio::net::UnixListener::bind(&socket)?;
        functions::note_socket_folder()?;
        announce("unix", socket);
        return secure(listener.accept().await?.0, acceptor).await;
    }
    let listener = tokio::net::TcpListener::bind((std::net::Ipv4Addr::LOCALHOST, 0)).await?;
    announce("tcp", listener.local_addr()?.to_string());
    secure(listener.accept().await?.0, acceptor).await
}

async fn secure(stream: impl AsyncRead + AsyncWrite + Unpin, acceptor: Option<TlsAcceptor>) -> Outcome {
    match acceptor {
        Some(acceptor) => converse(acceptor.accept(stream).await?).await,
        None => converse(stream).await,
    }
}

async fn converse(stream: impl AsyncRead + AsyncWrite + Unpin) -> Outcome {
    let mut connection = h2::server::handshake(stream).await?;
    while let Some((request, response)) = connection.accept().await.transpose()? {
        tokio::spawn(answer(request, response));
    }
    Ok(())
}

async fn answer(mut request: http::Request<RecvStream>, mut response: SendResponse<Bytes>) -> Outcome {
    let mut body = Vec::new();
    while let Some(chunk) = request.body_mut().data().await.transpose()? {
        request.body_mut().flow_control().release_capacity(chunk.len())?;
        body.extend(chunk);
    }
    let head = http::Response::builder().header("content-type", "application/grpc");
    let path = request.uri().path();
    let message = match path.strip_prefix(&format!("/tfplugin{}.Provider/", protocol())) {
        _ if path == "/plugin.GRPCStdio/StreamStdio" => {
            Some(messages::Printed { data: b"ready\n".to_vec() }.encode_to_vec())
        }
        _ if kind() == "ancient" => None,
        Some(method) if method == if protocol() == 5 { "GetSchema" } else { "GetProviderSchema" } => {
            HAS_BEEN_CALLED.store(true, Ordering::Relaxed);
            Some(schema::schema().encode_to_vec())
        }
        Some("GetFunctions") if kind() != "terse" => {
            assert!(HAS_BEEN_CALLED.load(Ordering::Relaxed), "some plugins break if listed before a call");
            Some(functions::declarations().encode_to_vec())
        }
        Some("CallFunction") => {
            HAS_BEEN_CALLED.store(true, Ordering::Relaxed);
            let call = messages::Call::decode(&body[5..])?;
            if kind() == "grumpy" && matches!(call.name.as_str(), "" | "refuse") {
                let head = head.header("grpc-status", "2").header("grpc-message", "not%20today");
                return Ok(response.send_response(head.body(())?, true).map(drop)?);
            }
            Some(tokio::task::spawn_blocking(move || functions::call(call)).await?)
        }
        _ => None,
    };
    match message {
        Some(message) => send(response.send_response(head.body(())?, false)?, &message),
        None => Ok(response.send_response(head.header("grpc-status", "12").body(())?, true).map(drop)?),
    }
}

fn send(mut stream: SendStream<Bytes>, message: &[u8]) -> Outcome {
    stream.send_data([&[0][..], &(message.len() as u32).to_be_bytes(), message].concat().into(), false)?;
    Ok(stream.send_trailers([("grpc-status".parse()?, "0".parse()?)].into_iter().collect())?)
}
