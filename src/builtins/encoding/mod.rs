//! Base64, character encodings and the escapes of URLs.

#[cfg(feature = "charsets")]
mod charset;
#[cfg(feature = "charsets")]
pub(super) mod text;

use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::{DecodeError, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::diagnostic::{Fault, shorten};
use crate::function::Call;
use crate::text::Str;

builtins! {
    /// Encodes the UTF-8 bytes of a string as Base64.
    #[example(r#"base64encode("hi")"# => r#""aGk=""#)]
    fn base64encode(text: &str) -> String {
        Ok(to_base64(text))
    }

    /// Decodes Base64. The bytes must be UTF-8.
    #[example(r#"base64decode("aGk=")"# => r#""hi""#)]
    fn base64decode(base64: &str) -> Str {
        decoded_text(&from_base64(base64)?)
    }

    /// Escapes a string for the query of a URL. A space becomes `+`.
    #[example(r#"urlencode("a b&c")"# => r#""a+b%26c""#)]
    fn urlencode(call: &Call, text: &str) -> String {
        call.context.ensure_room(text.len().saturating_mul(3))?;
        Ok(utf8_percent_encode(text, RESERVED).map(|piece| if piece == "%20" { "+" } else { piece }).collect())
    }

    /// Undoes the escapes in the query of a URL. `+` becomes a space.
    #[example(r#"urldecode("a+b%26c")"# => r#""a b&c""#)]
    fn urldecode(text: &str) -> Str {
        if let Some(rest) = text.split('%').skip(1).find(|rest| !starts_with_hex_byte(rest)) {
            return Err(Fault::argument(0, "two hexadecimal digits must follow each `%`")
                .detail(format_args!("this has `%{}`", shorten(rest, 2))));
        }
        decoded_text(&percent_decode_str(&text.replace('+', " ")).collect::<Vec<u8>>())
    }
}

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub(super) fn to_base64(bytes: impl AsRef<[u8]>) -> String {
    BASE64.encode(bytes)
}

/// Decodes a function's first argument, which may be broken into lines.
pub(super) fn from_base64(text: &str) -> Result<Vec<u8>, Fault> {
    let decoded = match memchr::memchr2(b'\r', b'\n', text.as_bytes()) {
        None => BASE64.decode(text),
        Some(_) => BASE64.decode(text.replace(['\r', '\n'], "")),
    };
    decoded.map_err(|error| {
        let fault = Fault::argument(0, "the string must be Base64");
        match error {
            DecodeError::InvalidByte(at, _) => {
                fault.detail(format_args!("symbol {} does not belong", at + 1))
            }
            _ => fault.detail("this is not padded with `=` to a multiple of four symbols"),
        }
    })
}

/// The string in the bytes that a function's first argument was decoded to.
pub(super) fn decoded_text(bytes: &[u8]) -> Result<Str, Fault> {
    str::from_utf8(bytes).map(Str::from).map_err(|_| Fault::argument(0, "the decoded bytes must be UTF-8"))
}

fn starts_with_hex_byte(text: &str) -> bool {
    matches!(text.as_bytes(), [high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit())
}
