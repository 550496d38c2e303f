//! The test plugin's side of TLS.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use tokio_rustls::TlsAcceptor;

use crate::{Outcome, kind};

/// The acceptor and the certificate to announce, for the types that speak TLS.
pub fn acceptor() -> Outcome<Option<(TlsAcceptor, String)>> {
    #[expect(deprecated, reason = "it lacks post-quantum key exchange, which a local socket does not need")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder =
        ServerConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions()?;
    let builder = match kind().as_str() {
        "tls" | "impostor" => builder.with_no_client_auth(),
        "mutual" => {
            let mut clients = RootCertStore::empty();
            clients.add(CertificateDer::from_pem_slice(std::env::var("PLUGIN_CLIENT_CERT")?.as_bytes())?)?;
            builder.with_client_cert_verifier(
                WebPkiClientVerifier::builder_with_provider(clients.into(), provider).build()?,
            )
        }
        _ => return Ok(None),
    };
    let generate = || rcgen::generate_simple_self_signed(["localhost".to_owned()]);
    let own = generate()?;
    let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der());
    let config = builder.with_single_cert(vec![own.cert.der().clone()], key.into())?;
    let announced = if kind() == "impostor" { generate()?.cert } else { own.cert };
    Ok(Some((Arc::new(config).into(), STANDARD_NO_PAD.encode(announced.der()))))
}
