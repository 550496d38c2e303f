//! Wrong usage that the parser of arguments would miss, or would report by quoting a secret.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

/// The options whose value may be a secret.
const SECRET_OPTIONS: [&str; 2] = ["--var", "--override"];

/// The words that may be the rest of such an option's value, as `horse` is in `--var pw=correct horse`. They run up
/// to and including the next option.
fn suspects(words: &[OsString]) -> impl Iterator<Item = (&'static str, &OsString)> {
    words.iter().enumerate().flat_map(|(at, word)| {
        let (name, value) = word.to_str().map_or(("", None), |word| {
            word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)))
        });
        let option = SECRET_OPTIONS.into_iter().find(|option| *option == name);
        let rest =
            option.and_then(|_| words.get(at + if value.is_some() { 1 } else { 2 }..)).unwrap_or_default();
        let length = rest.iter().position(is_option).map_or(rest.len(), |at| at + 1);
        rest[..length].iter().map(move |word| (option.unwrap_or_default(), word))
    })
}

fn is_option(word: &OsString) -> bool {
    word.as_encoded_bytes().starts_with(b"-") && word != "-"
}

fn stray(option: &str, parser: &mut clap::Command) -> clap::Error {
    let message = format!(
        "the word after the value of {option} is neither an option nor a path that exists\n\n  \
         tip: put a value that has spaces in quotes. The word is not shown, since it may be part of a secret"
    );
    parser.error(ErrorKind::UnknownArgument, message)
}

/// Refuses a suspect word that would be taken for a path, and shown when it is not found.
pub(super) fn refuse_split_value(words: &[OsString], parser: &mut clap::Command) -> Result<(), clap::Error> {
    let is_stray = |word: &OsString| !is_option(word) && word != "-" && !Path::new(word).exists();
    suspects(words).find(|(_, word)| is_stray(word)).map_or(Ok(()), |(option, _)| Err(stray(option, parser)))
}

/// Replaces an error that would quote a suspect word, unless that word is a misspelt option.
pub(super) fn without_secret(
    error: clap::Error,
    words: &[OsString],
    parser: &mut clap::Command,
) -> clap::Error {
    let quoted = [ContextKind::InvalidArg, ContextKind::InvalidSubcommand]
        .into_iter()
        .find_map(|kind| error.get(kind));
    let (Some(ContextValue::String(quoted)), None) = (quoted, error.get(ContextKind::SuggestedArg)) else {
        return error;
    };
    let is_unknown = matches!(error.kind(), ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand);
    let suspect = suspects(words).find(|(_, word)| is_unknown && word.to_string_lossy().starts_with(quoted));
    suspect.map_or(error, |(option, _)| stray(option, parser))
}

/// Refuses a second `-`, which would silently read nothing.
pub(super) fn refuse_second_input(words: &[OsString], parser: &mut clap::Command) -> Result<(), clap::Error> {
    let is_input = |pair: &&[OsString]| {
        ["-", "--var-file=-", "--state=-"].iter().any(|word| pair[1] == *word)
            && pair[0] != "-e"
            && pair[0] != "--expr"
    };
    match words.windows(2).filter(is_input).count() {
        0 | 1 => Ok(()),
        _ => Err(parser
            .error(ErrorKind::ArgumentConflict, "standard input can be read only once, so give - only once")),
    }
}
