//! TLS for the plugins that insist on it, as go-plugin arranges it: the plugin announces its own
//! certificate in the handshake, and may be given ours in its environment.

use std::error::Error;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use p521::ecdsa::signature::Verifier;
use p521::pkcs8::DecodePublicKey;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, ring};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, PeerIncompatible, SignatureScheme};
use tokio_rustls::{Connect, TlsConnector};

use super::socket::Socket;

const HOST_NAME: &str = "localhost";

/// A new key and its self-signed certificate.
pub(super) struct Identity(rcgen::CertifiedKey<rcgen::KeyPair>);

impl Identity {
    pub fn generate() -> Result<Self, rcgen::Error> {
        rcgen::generate_simple_self_signed([HOST_NAME.to_owned()]).map(Self)
    }

    /// The certificate in PEM, for `PLUGIN_CLIENT_CERT`.
    pub fn pem(&self) -> String {
        let lines = self.0.cert.der().chunks(48).map(|line| STANDARD.encode(line) + "\n");
        format!("-----BEGIN CERTIFICATE-----\n{}-----END CERTIFICATE-----\n", String::from_iter(lines))
    }
}

/// Starts TLS with a server that must prove that `certificate` is its own.
pub(super) fn connect(
    socket: Socket,
    certificate: &[u8],
    identity: Option<&Identity>,
) -> Result<Connect<Socket>, Box<dyn Error>> {
    #[expect(deprecated, reason = "it lacks post-quantum key exchange, which a local socket does not need")]
    let provider = Arc::new(ring::default_provider());
    let pinned =
        Pinned { certificate: certificate.to_vec(), algorithms: provider.signature_verification_algorithms };
    let builder = ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(pinned));
    let mut config = match identity {
        Some(Identity(own)) => {
            let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der());
            builder.with_client_auth_cert(vec![own.cert.der().clone()], key.into())?
        }
        None => builder.with_no_client_auth(),
    };
    config.alpn_protocols = vec![b"h2".to_vec()];
    Ok(TlsConnector::from(Arc::new(config)).connect(ServerName::try_from(HOST_NAME)?, socket))
}

/// Trusts the one certificate that the plugin has announced.
#[derive(Debug)]
struct Pinned {
    certificate: Vec<u8>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if **certificate == *self.certificate {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(CertificateError::UnknownIssuer.into())
        }
    }

    /// `ring` lacks two kinds of key that plugins use: go-plugin's P-521, and the 1024-bit RSA of PyPI's `tf`.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let verify = match signed.scheme {
            SignatureScheme::ECDSA_NISTP521_SHA512 => verify_p521,
            SignatureScheme::RSA_PSS_SHA256 => verify_rsa,
            _ => {
                return rustls::crypto::verify_tls13_signature(
                    message,
                    certificate,
                    signed,
                    &self.algorithms,
                );
            }
        };
        let key = ParsedCertificate::try_from(certificate)?.subject_public_key_info();
        verify(&key, message, signed.signature()).ok_or(CertificateError::BadSignature)?;
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(PeerIncompatible::Tls12NotOffered.into())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![
            SignatureScheme::ECDSA_NISTP256_SHA256,
            SignatureScheme::ECDSA_NISTP384_SHA384,
            SignatureScheme::ECDSA_NISTP521_SHA512,
            SignatureScheme::ED25519,
            SignatureScheme::RSA_PSS_SHA256,
        ]
    }
}

fn verify_p521(key: &[u8], message: &[u8], signature: &[u8]) -> Option<()> {
    let key = p521::ecdsa::VerifyingKey::from_public_key_der(key).ok()?;
    key.verify(message, &p521::ecdsa::Signature::from_der(signature).ok()?).ok()
}

fn verify_rsa(key: &[u8], message: &[u8], signature: &[u8]) -> Option<()> {
    let key = rsa::pss::VerifyingKey::<sha2::Sha256>::new(rsa::PublicKey::from_public_key_der(key).ok()?);
    key.verify(message, &rsa::pss::Signature::try_from(signature).ok()?).ok()
}
