//! The test plugin's functions.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, process, thread};

use prost::Message;

use crate::messages::{Answer, Call, DynamicValue, Function, FunctionError, Functions, Parameter, Return};

const STRING: &str = r#""string""#;
const NUMBER: &str = r#""number""#;
const DYNAMIC: &str = r#""dynamic""#;
const RECORD: &str = r#"["object",{"ids":["set","number"],"extra":"dynamic"}]"#;

static CALLS: AtomicU32 = AtomicU32::new(0);
static SOCKET_FOLDER: OnceLock<String> = OnceLock::new();

/// Remembers the folder's path, and the mode of the one that guards it, while it exists.
#[cfg(unix)]
pub fn note_socket_folder() -> crate::Outcome {
    use std::os::unix::fs::PermissionsExt;

    let folder = env::var("PLUGIN_UNIX_SOCKET_DIR")?;
    let mode = std::fs::metadata(format!("{folder}/.."))?.permissions().mode() & 0o777;
    Ok(SOCKET_FOLDER.set(format!("{mode:o} {folder}"))?)
}

pub fn declarations() -> Functions {
    let strict = |ty: &str| Parameter { name: "value".into(), type_json: ty.into(), ..Parameter::default() };
    let lenient = |ty| Parameter { allows_null: true, allows_unknown: true, ..strict(ty) };
    let table = [
        ("count", vec![strict(DYNAMIC)], None, NUMBER, "Tells how often it has been called."),
        ("crash", vec![strict(STRING)], None, STRING, "Prints its argument and a stack trace, and exits."),
        ("echo", vec![lenient(DYNAMIC)], None, DYNAMIC, "Gives its argument."),
        ("folder", vec![], None, STRING, "Gives the name of its working folder."),
        ("from_hex", vec![strict(STRING)], None, r#"["list","number"]"#, "Answers with this MessagePack."),
        ("from_json", vec![strict(STRING)], None, RECORD, "Answers with this JSON."),
        ("garble", vec![], None, STRING, "Answers with something that is not protobuf."),
        ("hang", vec![], None, STRING, "Never answers."),
        ("log", vec![strict(STRING)], None, STRING, "Prints its argument, and gives it."),
        ("pid", vec![], None, NUMBER, "Gives the number of its process."),
        ("program", vec![], None, STRING, "Gives the path of its program."),
        ("record", vec![strict(RECORD)], None, RECORD, "Gives its argument."),
        ("refuse", vec![strict(STRING), strict(NUMBER)], None, STRING, "Fails, and blames an argument."),
        ("socket_folder", vec![], None, STRING, "Gives the mode and path of its socket's folder."),
        ("to_hex", vec![strict(STRING)], Some(lenient(NUMBER)), STRING, "Shows its arguments' MessagePack."),
    ];
    let functions = table.map(|(name, parameters, variadic, result, summary)| {
        let result = Some(Return { type_json: result.into() });
        (
            name.to_owned(),
            Function { parameters, variadic, result, summary: summary.into(), ..Function::default() },
        )
    });
    Functions { functions: functions.into(), diagnostics: Vec::new() }
}

/// The encoded answer to a call.
pub fn call(Call { name, arguments }: Call) -> Vec<u8> {
    let text = || rmp::decode::read_str_from_slice(&arguments[0].msgpack).unwrap().0;
    let mut error = None;
    let mut result = DynamicValue::default();
    match name.as_str() {
        "count" => result.msgpack = number(CALLS.fetch_add(1, Ordering::Relaxed) + 1),
        "crash" => {
            eprint!("panic: {}\n{}last frame\n", text(), "frame\n".repeat(100));
            process::exit(2);
        }
        "echo" | "record" => result.msgpack = arguments[0].msgpack.clone(),
        "folder" => {
            result.msgpack = string(&env::current_dir().unwrap().file_name().unwrap().to_string_lossy())
        }
        "from_hex" => {
            result.msgpack =
                text().split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
        }
        "from_json" => result.json = text().to_owned(),
        "garble" => return vec![0xff; 3],
        "hang" => loop {
            eprintln!("still thinking");
            thread::park();
        },
        "log" => {
            eprintln!("{}", text());
            println!("{}", text());
            result.msgpack = string(text());
        }
        "pid" => result.msgpack = number(process::id()),
        "program" => result.msgpack = string(&env::args().next().unwrap()),
        "refuse" => {
            let argument = rmp::decode::read_int(&mut &arguments[1].msgpack[..]).ok();
            error = Some(FunctionError { text: format!("{} will not do", text()), argument });
            result.msgpack = vec![0xd4, 0, 0];
        }
        "socket_folder" => result.msgpack = string(SOCKET_FOLDER.get().unwrap()),
        "to_hex" => {
            let bytes = arguments.iter().flat_map(|argument| &argument.msgpack);
            result.msgpack = string(&bytes.map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" "));
        }
        _ => error = Some(FunctionError { text: "no such function".into(), argument: None }),
    }
    Answer { result: Some(result), error }.encode_to_vec()
}

fn number(value: u32) -> Vec<u8> {
    let mut out = Vec::new();
    rmp::encode::write_uint(&mut out, value.into()).unwrap();
    out
}

fn string(text: &str) -> Vec<u8> {
    let mut out = Vec::new();
    rmp::encode::write_str(&mut out, text).unwrap();
    out
}
