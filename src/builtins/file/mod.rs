//! Files and paths. Files are reached through the host alone.

mod glob;
mod pattern;

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf, is_separator};

use md5::Md5;
use sha1::Sha1;
use sha2::digest::Output;
use sha2::{Digest, Sha256, Sha512};

use super::cache::once;
use super::encoding::to_base64;
use super::hash::{HASHED_PER_STEP, to_hex};
use crate::diagnostic::{Code, Fault, unreadable};
use crate::function::Call;
use crate::host::EntryKind;
use crate::host::path;
use crate::text::Str;
use crate::types::Type;
use crate::value::Value;

builtins! {
    /// Reads a UTF-8 file. A relative path starts from the working folder, and `~` is the home folder.
    #[example(r#"file("files/hello.txt")"# => r#""Hello, world!\n""#)]
    #[impure]
    #[gives(Type::String)]
    #[selects]
    fn file(call: &Call, path: &str) -> Value {
        once(call, || read_text(call, path))
    }

    /// Reads any file, and encodes its bytes as Base64.
    #[example(r#"filebase64("files/hello.txt")"# => r#""SGVsbG8sIHdvcmxkIQo=""#)]
    #[impure]
    #[gives(Type::String)]
    #[selects]
    fn filebase64(call: &Call, path: &str) -> Value {
        once(call, || read_bytes(call, path).map(to_base64))
    }

    /// Tells whether there is a file at a path. A folder or a device there is an error.
    #[example(r#"fileexists("files/missing.txt")"# => "false")]
    #[impure]
    #[gives(Type::Bool)]
    fn fileexists(call: &Call, path: &str) -> Value {
        once(call, || exists(call, path))
    }

    /// Finds the files that match a pattern, and gives their paths relative to `folder`. `*` stands for any
    /// part of a name, `?` for one character, `[a-z]` and `[^a-z]` for one of a class, `{a,b}` for either
    /// alternative, and `**` for any number of folders.
    #[example(r#"fileset("files/tree", "sub/**/*.txt")"# => r#"toset(["sub/c.txt", "sub/deep/e.txt"])"#)]
    #[gives(Type::set(Type::String))]
    #[impure]
    fn fileset(call: &Call, folder: &str, pattern: &str) -> Value {
        let folder = path::clean(folder);
        let pattern = path::clean(format!("{}/{pattern}", folder.display()));
        let files = glob::files(call.context, &path::with_slashes(&pattern))?;
        let names = files.iter().map(|file| path::with_slashes(&path::relative(file, &folder)).into());
        Ok(Value::set_of(Type::String, names.collect()))
    }

    /// Gives the MD5 digest of a file, in hexadecimal.
    #[example(r#"filemd5("files/hello.txt")"# => r#""746308829575e17c3331bbcb00c0898b""#)]
    #[impure]
    #[gives(Type::String)]
    #[selects]
    fn filemd5(call: &Call, path: &str) -> Value {
        once(call, || digest::<Md5>(call, path).map(to_hex))
    }

    /// Gives the SHA-1 digest of a file, in hexadecimal.
    #[example(r#"filesha1("files/hello.txt")"# => r#""09fac8dbfd27bd9b4d23a00eb648aa751789536d""#)]
    #[impure]
    #[gives(Type::String)]
    #[selects]
    fn filesha1(call: &Call, path: &str) -> Value {
        once(call, || digest::<Sha1>(call, path).map(to_hex))
    }

    /// Gives the SHA-256 digest of a file, in hexadecimal.
    #[example(r#"substr(filesha256("files/hello.txt"), 0, 16)"# => r#""d9014c4624844aa5""#)]
    #[impure]
    #[gives(Type::String)]
    #[selects]
    fn filesha256(call: &Call, path: &str) -> Value {
        once(call, || digest::<Sha256>(call, path).map(to_hex))
    }

    /// Gives the SHA-512 digest of a file, in hexadecimal.
    #[example(r#"substr(filesha512("files/hello.txt"), 0, 16)"# => r#""09e1e2a84c92b56c""#)]
    #[impure]
    #[gives(Type::String)]
    #[selects]
    fn filesha512(call: &Call, path: &str) -> Value {
        once(call, || digest::<Sha512>(call, path).map(to_hex))
    }

    /// Gives the SHA-256 digest of a file, in Base64.
    #[example(r#"substr(filebase64sha256("files/hello.txt"), 0, 16)"# => r#""2QFMRiSESqW6wxR3""#)]
    #[impure]
    #[gives(Type::String)]
    #[selects]
    fn filebase64sha256(call: &Call, path: &str) -> Value {
        once(call, || digest::<Sha256>(call, path).map(to_base64))
    }

    /// Gives the SHA-512 digest of a file, in Base64.
    #[example(r#"substr(filebase64sha512("files/hello.txt"), 0, 16)"# => r#""CeHiqEyStWyCgPSh""#)]
    #[impure]
    #[gives(Type::String)]
    #[selects]
    fn filebase64sha512(call: &Call, path: &str) -> Value {
        once(call, || digest::<Sha512>(call, path).map(to_base64))
    }

    /// Makes a path absolute, starting from the working folder. It does not look at any file.
    #[example(r#"abspath("/srv/app/../data/")"# => r#""/srv/data""#)]
    #[impure]
    fn abspath(call: &Call, path: &str) -> String {
        let start = if Path::new(path).is_absolute() { Ok(PathBuf::new()) } else { call.context.host.working_folder() };
        let start = start.map_err(|error| Fault::call("the working folder is not known").detail(error))?;
        Ok(path::with_slashes(&path::clean(start.join(path))))
    }

    /// Gives the last part of a path.
    #[example(r#"basename("conf/app.yaml")"# => r#""app.yaml""#)]
    fn basename(path: &str) -> Str {
        let last = path.rsplit(is_separator).find(|part| !part.is_empty());
        Ok(last.or(path.get(..1)).unwrap_or(".").into())
    }

    /// Gives a path without its last part.
    #[example(r#"dirname("conf/app.yaml")"# => r#""conf""#)]
    fn dirname(path: &str) -> String {
        Ok(path::clean(path.trim_end_matches(|c| !is_separator(c))).display().to_string())
    }

    /// Replaces a `~` at the start of a path with the home folder.
    #[example(r#"basename(pathexpand("~/.ssh"))"# => r#"".ssh""#)]
    #[impure]
    fn pathexpand(call: &Call, path: &str) -> String {
        Ok(path::expand_home(call.context.host, path)?.display().to_string())
    }
}

/// About the time of one request to the operating system.
const STEPS_PER_ACCESS: usize = 400;

/// The text of the file that a function's first argument names. A byte order mark stays.
pub(super) fn read_text(call: &Call, path: &str) -> Result<Str, Fault> {
    let bytes = read_bytes(call, path)?;
    str::from_utf8(&bytes).map(Str::from).map_err(|error| {
        let line = memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count() + 1;
        Fault::new(Code::Encoding, "the file's encoding is not UTF-8")
            .detail(format_args!("{path} has invalid bytes on line {line}"))
            .help("`filebase64` reads any file")
            .blame(0)
    })
}

fn exists(call: &Call, path: &str) -> Result<bool, Fault> {
    let path = locate(call, path)?;
    match call.context.host.kind(&path) {
        Ok(EntryKind::File) => Ok(true),
        Ok(kind) => Err(not_a_file(&path, kind)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(unreadable(&path, error).blame(0)),
    }
}

fn read_bytes(call: &Call, path: &str) -> Result<Vec<u8>, Fault> {
    let path = locate(call, path)?;
    let bytes = call.context.limits.read(call.context.host.open(&path), &path);
    let bytes = bytes.map_err(|fault| fault.blame(0))?;
    call.context.ensure_room(bytes.len())?;
    Ok(bytes)
}

/// The path to ask the host for.
fn locate(call: &Call, path: &str) -> Result<PathBuf, Fault> {
    call.context.spend(STEPS_PER_ACCESS)?;
    path::expand_home(call.context.host, path).map(path::clean)
}

/// A regular file is hashed in pieces, whatever its size. Anything else may never end, so the size limit holds.
fn digest<D: Digest>(call: &Call, path: &str) -> Result<Output<D>, Fault> {
    let (host, file) = (call.context.host, locate(call, path)?);
    if !matches!(host.kind(&file), Ok(EntryKind::File)) {
        return read_bytes(call, path).map(D::digest);
    }
    let failed = |error| unreadable(&file, error).blame(0);
    let mut reader = BufReader::with_capacity(64 << 10, host.open(&file).map_err(failed)?);
    let mut hasher = D::new();
    while let piece @ [_, ..] = reader.fill_buf().map_err(failed)? {
        let length = piece.len();
        call.context.spend(length / HASHED_PER_STEP)?;
        hasher.update(piece);
        reader.consume(length);
    }
    Ok(hasher.finalize())
}

fn not_a_file(path: &Path, kind: EntryKind) -> Fault {
    let found = if kind == EntryKind::Folder { "a folder" } else { "a device, a pipe or a socket" };
    Fault::argument(0, "the path must lead to a regular file, or to nothing")
        .detail(format_args!("{} is {found}", path.display()))
}
