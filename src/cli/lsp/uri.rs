//! Converts between URIs and paths.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// All but RFC 3986's unreserved characters.
const IN_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IN_PATH: &AsciiSet = &IN_SEGMENT.remove(b'/');

/// The path of a `file:` URI.
pub(super) fn to_path(uri: &Uri) -> Option<PathBuf> {
    let (scheme, rest) = uri.0.split_once(':')?;
    let rest = String::from_utf8(percent_decode_str(rest.split(['?', '#']).next()?).collect()).ok()?;
    let local = ["//localhost/", "///"].iter().find_map(|authority| rest.strip_prefix(authority));
    let path = match local {
        Some(path) if cfg!(windows) => path.to_owned(),
        Some(path) => format!("/{path}"),
        None => rest,
    };
    scheme.eq_ignore_ascii_case("file").then(|| Path::new(&path).components().collect())
}

/// A path for a document that is no file, such as `untitled:Untitled-1`. It is alone in its folder.
pub(super) fn stand_in_path(uri: &Uri, language: &str) -> PathBuf {
    let name = match language {
        "terraform" | "opentofu" => "main.tf",
        "terraform-template" => "main.tftpl",
        _ => "main.hcl",
    };
    Path::new("/").join(format!(".{}", utf8_percent_encode(&uri.0, IN_SEGMENT))).join(name)
}

pub(super) fn from_path(path: &Path) -> Uri {
    let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    // A Windows share, `//host/folder`, brings its own authority.
    let slashes = 3 - path.bytes().take(2).take_while(|&byte| byte == b'/').count();
    let slashes = if slashes == 1 { 0 } else { slashes };
    format!("file:{}{}", "/".repeat(slashes), utf8_percent_encode(&path, IN_PATH)).into()
}
