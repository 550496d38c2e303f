//! Password hashing and decryption.

use rsa::pkcs1::DecodeRsaPrivateKey;
use rsa::pkcs8::DecodePrivateKey;
use rsa::{BoxedUint, Pkcs1v15Encrypt, PrivateKey};

use super::encoding::{decoded_text, from_base64};
use super::hash::random_bytes;
use crate::diagnostic::Fault;
use crate::function::{Call, Optional};
use crate::text::Str;

builtins! {
    /// Hashes a password of at most 72 bytes with bcrypt and a random salt, so each call gives a new result.
    /// The cost is from 4 to 31. It is 10 if it is left out or lower than that.
    #[example(r#"substr(bcrypt("secret", 4), 0, 7)"# => r#""$2a$04$""#)]
    #[volatile]
    fn bcrypt(call: &Call, password: &str, cost: Optional<i64>) -> String {
        let cost = bcrypt_cost(cost.0)?;
        if password.len() > 72 {
            return Err(Fault::argument(0, "the password must not be longer than 72 bytes"));
        }
        call.context.spend(STEPS_PER_BCRYPT_ROUND.saturating_mul(1 << cost))?;
        let hash = ::bcrypt::hash_with_salt(password, cost, random_bytes(call)?).map_err(|error| error.to_string())?;
        Ok(hash.format_for_version(::bcrypt::Version::TwoA))
    }

    /// Decrypts Base64 text that was encrypted with RSA and PKCS #1 v1.5 padding. The private key is PEM
    /// text in the PKCS #1, PKCS #8 or OpenSSH format, with no passphrase.
    #[example(r#"can(rsadecrypt("aGk=", "not a key"))"# => "false")]
    fn rsadecrypt(call: &Call, ciphertext: &str, private_key: &str) -> Str {
        let ciphertext = from_base64(ciphertext)?;
        // The work grows with the cube of the key's size. A 2048-bit key takes a few milliseconds.
        call.context.spend((private_key.len() / 20).saturating_pow(3))?;
        let key = read_key(private_key)?;
        decoded_text(&key.decrypt(Pkcs1v15Encrypt, &ciphertext).map_err(|_| {
            Fault::argument(0, "the ciphertext must have been made for this key, with PKCS #1 v1.5 padding")
        })?)
    }
}

const STEPS_PER_BCRYPT_ROUND: usize = 10_000;

fn bcrypt_cost(cost: Option<i64>) -> Result<u32, Fault> {
    match cost {
        None | Some(..4) => Ok(10),
        Some(cost @ ..32) => Ok(cost as u32),
        Some(cost) => {
            Err(Fault::argument(1, "the cost must be at most 31").detail(format_args!("this is {cost}")))
        }
    }
}

/// No message quotes the text, because a key is a secret even if it is not marked.
fn read_key(pem: &str) -> Result<PrivateKey, Fault> {
    let (label, der) = first_pem_block(pem)
        .ok_or_else(|| Fault::argument(1, "the private key must be PEM text, with no passphrase"))?;
    let key = match label {
        "RSA PRIVATE KEY" => PrivateKey::from_pkcs1_der(&der).ok(),
        "PRIVATE KEY" => PrivateKey::from_pkcs8_der(&der).ok(),
        "OPENSSH PRIVATE KEY" => openssh_key(&der),
        _ => None,
    };
    key.ok_or_else(|| Fault::argument(1, "the private key must be a valid RSA key, with no passphrase"))
}

/// The label and the bytes of a block. Like OpenTofu, and unlike the strict readers of the key crates, it takes
/// any text around the block and lines of any length.
fn first_pem_block(text: &str) -> Option<(&str, Vec<u8>)> {
    let mut lines = text.lines().map(str::trim_end);
    let label = lines.find_map(|line| line.strip_prefix("-----BEGIN ")?.strip_suffix("-----"))?;
    let end = format!("-----END {label}-----");
    let length = lines.clone().position(|line| line == end)?;
    let base64: String = lines.take(length).flat_map(str::split_ascii_whitespace).collect();
    Some((label, from_base64(&base64).ok()?))
}

/// Reads an unencrypted RSA key as OpenSSH's `PROTOCOL.key` lays it out.
fn openssh_key(bytes: &[u8]) -> Option<PrivateKey> {
    let mut rest = bytes.strip_prefix(b"openssh-key-v1\0")?;
    let [cipher, _kdf, _kdf_options] = ssh_strings(&mut rest)?;
    let [_public, private] = ssh_strings(&mut rest.strip_prefix(&1u32.to_be_bytes())?)?;
    let (checks, mut rest) = private.split_at_checked(8)?;
    let [algorithm, numbers @ ..] = ssh_strings::<7>(&mut rest)?;
    if cipher != b"none" || algorithm != b"ssh-rsa" || checks[..4] != checks[4..] {
        return None;
    }
    let [n, e, d, _inverse, p, q] =
        numbers.map(|bytes| BoxedUint::from_be_slice_vartime(bytes.strip_prefix(&[0]).unwrap_or(bytes)));
    PrivateKey::from_components(n, e, d, vec![p, q]).ok()
}

/// Reads strings that each start with their length.
fn ssh_strings<'a, const N: usize>(rest: &mut &'a [u8]) -> Option<[&'a [u8]; N]> {
    let mut strings = [&[][..]; N];
    for string in &mut strings {
        let (length, after) = rest.split_first_chunk()?;
        (*string, *rest) = after.split_at_checked(u32::from_be_bytes(*length) as usize)?;
    }
    Some(strings)
}
