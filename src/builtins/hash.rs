//! Digests and UUIDs.

use md5::Md5;
use sha1::Sha1;
use sha2::digest::Output;
use sha2::{Digest, Sha256, Sha512};
use uuid::{Builder, Uuid};

use super::encoding::to_base64;
use crate::diagnostic::{Fault, shorten};
use crate::function::Call;

builtins! {
    /// Gives the MD5 digest of a string's UTF-8 bytes, in hexadecimal.
    #[example(r#"md5("hi")"# => r#""49f68a5c8493ec2c0bf489821c21fc3b""#)]
    fn md5(call: &Call, text: &str) -> String {
        digest::<Md5>(call, text).map(to_hex)
    }

    /// Gives the SHA-1 digest of a string's UTF-8 bytes, in hexadecimal.
    #[example(r#"sha1("hi")"# => r#""c22b5f9178342609428d6f51b2c5af4c0bde6a42""#)]
    fn sha1(call: &Call, text: &str) -> String {
        digest::<Sha1>(call, text).map(to_hex)
    }

    /// Gives the SHA-256 digest of a string's UTF-8 bytes, in hexadecimal.
    #[example(r#"substr(sha256("hi"), 0, 16)"# => r#""8f434346648f6b96""#)]
    fn sha256(call: &Call, text: &str) -> String {
        digest::<Sha256>(call, text).map(to_hex)
    }

    /// Gives the SHA-512 digest of a string's UTF-8 bytes, in hexadecimal.
    #[example(r#"substr(sha512("hi"), 0, 16)"# => r#""150a14ed5bea6cc7""#)]
    fn sha512(call: &Call, text: &str) -> String {
        digest::<Sha512>(call, text).map(to_hex)
    }

    /// Gives the SHA-256 digest of a string's UTF-8 bytes, in Base64.
    #[example(r#"base64sha256("hi")"# => r#""j0NDRmSPa5bfid2pAcUXaxCm2Dlh3TwayItZstwyeqQ=""#)]
    fn base64sha256(call: &Call, text: &str) -> String {
        digest::<Sha256>(call, text).map(to_base64)
    }

    /// Gives the SHA-512 digest of a string's UTF-8 bytes, in Base64.
    #[example(r#"substr(base64sha512("hi"), 0, 16)"# => r#""FQoU7VvqbMcxz4bE""#)]
    fn base64sha512(call: &Call, text: &str) -> String {
        digest::<Sha512>(call, text).map(to_base64)
    }

    /// Gives a random UUID, a new one at each call.
    #[example("length(uuid())" => "36")]
    #[volatile]
    fn uuid(call: &Call) -> String {
        Ok(Builder::from_random_bytes(random_bytes(call)?).into_uuid().to_string())
    }

    /// Gives the version 5 UUID of a name. The namespace is `dns`, `url`, `oid`, `x500` or a UUID.
    #[example(r#"uuidv5("dns", "example.com")"# => r#""cfbff0d1-9375-5685-968c-48ce8b15ae17""#)]
    fn uuidv5(namespace: &str, name: &str) -> String {
        let digest = Sha1::new().chain_update(namespace_id(namespace)?).chain_update(name).finalize();
        Ok(Builder::from_sha1_bytes(std::array::from_fn(|index| digest[index])).into_uuid().to_string())
    }
}

/// About as many bytes are hashed in the time of one step.
pub(super) const HASHED_PER_STEP: usize = 8;

fn digest<D: Digest>(call: &Call, text: &str) -> Result<Output<D>, Fault> {
    call.context.spend(text.len() / HASHED_PER_STEP)?;
    Ok(D::digest(text))
}

pub(super) fn to_hex(bytes: impl AsRef<[u8]>) -> String {
    let digit = |half: u8| char::from(b"0123456789abcdef"[usize::from(half)]);
    bytes.as_ref().iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

pub(super) fn random_bytes<const N: usize>(call: &Call) -> Result<[u8; N], Fault> {
    const STEPS_PER_REQUEST: usize = 30;
    call.context.spend(STEPS_PER_REQUEST)?;
    let mut bytes = [0; N];
    let outcome = call.context.host.fill_random(&mut bytes);
    outcome.map(|()| bytes).map_err(|error| Fault::call("no random bytes are to be had").detail(error))
}

fn namespace_id(namespace: &str) -> Result<Uuid, Fault> {
    match namespace {
        "dns" => Ok(Uuid::NAMESPACE_DNS),
        "url" => Ok(Uuid::NAMESPACE_URL),
        "oid" => Ok(Uuid::NAMESPACE_OID),
        "x500" => Ok(Uuid::NAMESPACE_X500),
        _ => Uuid::try_parse(&namespace.to_ascii_lowercase()).map_err(|_| {
            Fault::argument(0, "the namespace must be `dns`, `url`, `oid`, `x500` or a UUID")
                .detail(format_args!("this is `{}`", shorten(namespace, 60)))
        }),
    }
}
