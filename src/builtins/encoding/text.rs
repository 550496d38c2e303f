//! Text in character encodings other than UTF-8.

use super::charset::Charset;
use super::{from_base64, to_base64};
use crate::diagnostic::{Fault, shorten};
use crate::function::Call;

builtins! {
    /// Writes a string in a character encoding, and those bytes as Base64. The encoding goes by its IANA name.
    #[example(r#"textencodebase64("hi", "UTF-16LE")"# => r#""aABpAA==""#)]
    fn textencodebase64(call: &Call, text: &str, encoding: &str) -> String {
        call.context.spend(text.len())?;
        charset(encoding)?.encode(text).map(to_base64).ok_or_else(|| {
            Fault::argument(0, "the string must hold only characters that the encoding has")
        })
    }

    /// Decodes Base64, and reads the bytes in a character encoding. The encoding goes by its IANA name.
    #[example(r#"textdecodebase64("6Q==", "ISO-8859-1")"# => r#""é""#)]
    fn textdecodebase64(call: &Call, base64: &str, encoding: &str) -> String {
        call.context.spend(base64.len())?;
        charset(encoding)?.decode(&from_base64(base64)?).ok_or_else(|| {
            Fault::argument(0, "the decoded bytes must be valid text in the encoding")
        })
    }
}

fn charset(name: &str) -> Result<&'static Charset, Fault> {
    Charset::named(name).ok_or_else(|| {
        Fault::argument(1, "the encoding must be a supported one, under its IANA name")
            .detail(format_args!("this is `{}`", shorten(name, 60)))
            .help("some names are UTF-8, UTF-16LE, ISO-8859-1, windows-1252 and Shift_JIS")
    })
}
