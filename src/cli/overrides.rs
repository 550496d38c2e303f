//! `--override ADDRESS=EXPR`.

use hclx::{Code, Error, Fault, Session, Source};

/// Evaluates the expression in the root module, and gives its value to the address.
pub(super) fn apply(text: &str, session: &mut Session) -> Result<(), Error> {
    let (address, expr) = split(text).ok_or_else(|| {
        Fault::new(Code::InvalidOverride, "an override needs an address, `=` and an expression")
            .help(r#"write it as --override 'data.aws_region.current={ region = "eu-west-1" }'"#)
    })?;
    let value = session.eval(&Source::new("<override>", expr))?.value;
    session.override_value(address.trim(), value)
}

/// Splits at the first `=` that is not inside the quotes of a key.
fn split(text: &str) -> Option<(&str, &str)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.split_once(|c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        c == '=' && !is_quoted
    })
}
