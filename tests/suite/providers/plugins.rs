//! Plugins, through the test plugin in `tests/plugin/`.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, thread};

use hclx::{Code, Engine, PluginOptions};
use tempfile::TempDir;

use crate::program::ROOT;
use crate::providers::functions::Expect::{Fails, Gives};
use crate::providers::functions::{assert_outcomes, eval};

/// `cargo test` does not build it when it is told to build one test alone.
pub static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let profile = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let program = profile.join(format!("examples/test-plugin{EXE_SUFFIX}"));
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    let mut sources = fs::read_dir(Path::new(ROOT).join("tests/plugin")).unwrap();
    if sources.any(|source| modified(&source.unwrap().path()) > modified(&program)) {
        let release = profile.ends_with("release").then_some("--release");
        let arguments = ["build", "--example", "test-plugin"].into_iter().chain(release);
        assert!(Command::new(env!("CARGO")).args(arguments).status().unwrap().success());
    }
    program
});

/// This platform, as in `linux_amd64`.
pub fn platform() -> String {
    let architecture = std::env::consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
    format!("{}_{architecture}", std::env::consts::OS.replace("macos", "darwin"))
}

/// A new folder, on the file system that holds the test plugin.
pub fn folder() -> TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

/// Installs the test plugin as `HOST/NAMESPACE/TYPE/VERSION`.
pub fn install(folder: &Path, release: &str) {
    let kind = release.split('/').nth(2).unwrap();
    let home = folder.join(release).join(platform());
    fs::create_dir_all(&home).unwrap();
    fs::hard_link(&*PROGRAM, home.join(format!("terraform-provider-{kind}{EXE_SUFFIX}"))).unwrap();
}

/// An engine that finds every type of the test plugin.
fn engine_with(options: PluginOptions) -> (Engine, TempDir) {
    let folder = folder();
    for kind in
        "five six tcp tls mutual ancient terse grumpy babbler future impostor mute stillborn".split(' ')
    {
        install(folder.path(), &format!("registry.opentofu.org/acme/{kind}/1.0.0"));
    }
    let options = PluginOptions { folders: vec![folder.path().to_owned()], ..options };
    (Engine::builder().plugins(options).build().unwrap(), folder)
}

fn engine() -> (Engine, TempDir) {
    engine_with(PluginOptions::default())
}

/// Whether a process exists, and is more than an exit status that waits to be collected.
#[cfg(unix)]
pub fn is_alive(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|state| *state != b'Z')
}

#[test]
fn values_cross_to_every_kind_of_plugin() {
    let values = [
        "null",
        "tostring(null)",
        "unknown",
        "[1, tonumber(unknown)]",
        "[0.1, 0.5, -7, 1e30, 18446744073709551615, 1 / 3, -1 / 0]",
        r#"{ "żółw" = toset(["b", "a"]), map = tomap({ a = tolist([true]) }), none = null, empty = [[], {}] }"#,
        "tolist([])",
        r#"join("", [for n in range(1000) : format("%05000d", n)])"#,
    ];
    let (engine, _folder) = engine();
    for name in ["five", "six", "tcp", "tls", "mutual", "terse", "grumpy"] {
        assert_outcomes(
            &engine,
            &values.map(|value| (format!("provider::{name}::echo({value})"), Gives(value))),
        );
    }
}

#[test]
fn arguments_follow_their_parameters() {
    assert_outcomes(
        &engine().0,
        &[
            ("provider::five::to_hex(7)", Gives(r#""a1 37""#)),
            (r#"provider::five::to_hex("", "1", null, unknown)"#, Gives(r#""a0 01 c0 d4 00 00""#)),
            (
                r#"provider::six::to_hex("", [0.5, 0.1]...)"#,
                Gives(r#""a0 cb 3f e0 00 00 00 00 00 00 a3 30 2e 31""#),
            ),
            ("provider::five::to_hex(null)", Fails(Code::NullValue, "")),
            ("provider::five::to_hex()", Fails(Code::ArgumentCount, "")),
            (r#"provider::five::to_hex("", [])"#, Fails(Code::InvalidArgument, "")),
            ("provider::five::crash(unknown)", Gives("tostring(unknown)")),
            ("provider::five::count([{ a = unknown }])", Gives("tonumber(unknown)")),
            ("provider::five::echo([sensitive(1)])", Gives("sensitive([1])")),
            (
                r#"provider::six::record({ ids = ["2", 1], extra = [1] })"#,
                Gives("{ ids = toset([1, 2]), extra = [1] }"),
            ),
        ],
    );
}

#[test]
fn results_are_decoded_or_blamed_on_the_plugin() {
    let nonsense = |text| Fails(Code::ProviderFailure, text);
    assert_outcomes(
        &engine().0,
        &[
            (
                r#"provider::five::from_hex("93 01 a3 31 2e 35 ca 3f 00 00 00")"#,
                Gives("tolist([1, 1.5, 0.5])"),
            ),
            (
                r#"provider::five::from_json(jsonencode({ ids = [2, 1], extra = { type = ["list", "bool"], value = [true] } }))"#,
                Gives("{ ids = toset([1, 2]), extra = tolist([true]) }"),
            ),
            (
                r#"can(provider::five::from_hex("91 c3"))"#,
                nonsense("acme/five 1.0.0\ntrue stands where number"),
            ),
            (
                r#"can(provider::five::from_hex("91 d4 00 00"))"#,
                nonsense("`provider::five::from_hex` gave an unknown"),
            ),
            (r#"provider::five::from_hex("dd ff ff ff ff")"#, nonsense("not valid MessagePack")),
            (r#"provider::five::from_hex("90 90")"#, nonsense("not valid MessagePack")),
            (r#"provider::five::from_hex("")"#, nonsense("not valid MessagePack")),
            (
                r#"provider::five::from_hex(join(" ", [for _ in range(1000) : "91"]))"#,
                Fails(Code::Limit, "depth"),
            ),
            (r#"provider::five::from_json("{\"ids\": []}")"#, nonsense("declared type")),
            ("provider::five::garble()", nonsense("makes no sense\nprovider::five::garble()")),
        ],
    );
}

#[test]
fn a_refusal_is_an_ordinary_error() {
    assert_outcomes(
        &engine().0,
        &[
            (r#"provider::five::refuse("this", 0)"#, Fails(Code::InvalidArgument, "this will not do")),
            (r#"provider::five::refuse("this", 2)"#, Fails(Code::CallFailed, "this will not do")),
            (r#"try(provider::five::refuse("this", 0), 1)"#, Gives("1")),
            (r#"provider::grumpy::refuse("this", 0)"#, Fails(Code::CallFailed, "not today")),
            (r#"try(provider::grumpy::refuse("this", 0), provider::grumpy::count(0))"#, Gives("1")),
            (
                r#"provider::five::refuse(sensitive(upper("hunter2")), 0)"#,
                Fails(Code::InvalidArgument, "withheld"),
            ),
        ],
    );
}

#[test]
fn equal_calls_reach_the_plugin_once_unless_they_are_verified() {
    assert_outcomes(&engine().0, &[("[for x in [7, 8, 7] : provider::five::count(x)]", Gives("[1, 2, 1]"))]);
    assert_outcomes(
        &engine_with(PluginOptions { verify: true, ..PluginOptions::default() }).0,
        &[
            ("provider::five::echo(7)", Gives("7")),
            (
                "try(provider::five::count(7), 0)",
                Fails(Code::ProviderFailure, "two answers\n`provider::five::count` gave 1, and then 2"),
            ),
        ],
    );
}

#[test]
fn a_crash_is_reported_and_the_next_call_starts_afresh() {
    let crash = |text| Fails(Code::ProviderFailure, text);
    assert_outcomes(
        &engine().0,
        &[
            (
                r#"try(provider::five::crash("oh"), 0)"#,
                crash("exit\npanic: oh\nlast frame\nthe call was provider::five::crash(\"oh\")"),
            ),
            ("provider::five::count(0)", Gives("1")),
            (r#"provider::five::crash(sensitive(upper("hunter2")))"#, crash("withheld")),
            (
                r#"[provider::five::log(sensitive(upper("hunter2"))), provider::five::crash("oh")]"#,
                crash("output is withheld"),
            ),
            (
                r#"[[for s in sensitive([upper("hunter2")]) : provider::five::log(s)], provider::five::crash("oh")]"#,
                crash("output is withheld"),
            ),
            (r#"provider::five::crash("again")"#, crash("panic: again")),
        ],
    );
}

#[test]
fn a_plugin_that_hangs_is_given_up() {
    assert_outcomes(
        &engine_with(PluginOptions { timeout: Duration::from_secs(2), ..PluginOptions::default() }).0,
        &[
            ("can(provider::six::hang())", Fails(Code::ProviderFailure, "does not answer\nstill thinking")),
            ("provider::six::echo(1)", Gives("1")),
            ("provider::mute::echo(1)", Fails(Code::ProviderFailure, "no handshake within 2s")),
        ],
    );
}

#[test]
fn a_plugin_that_cannot_start_says_why() {
    let failure = |text| Fails(Code::ProviderFailure, text);
    assert_outcomes(
        &engine().0,
        &[
            ("can(provider::stillborn::echo(1))", failure("cannot be started\nexit\ncannot load libexample")),
            ("provider::babbler::echo(1)", failure("\"Welcome!\" in place of a handshake")),
            ("provider::future::echo(1)", failure("protocol 7")),
            ("provider::impostor::echo(1)", failure("invalid peer certificate")),
            ("provider::ancient::echo(1)", Fails(Code::Undeclared, "")),
            ("provider::fiev::echo(1)", Fails(Code::Undeclared, "did you mean `five`?")),
        ],
    );
}

#[cfg(feature = "cli")]
#[test]
fn a_packed_mirror_is_unpacked_once() {
    let (mirror, cache) = (folder(), folder());
    let home = mirror.path().join("registry.opentofu.org/acme/five");
    fs::create_dir_all(&home).unwrap();
    let create = |name: String| fs::File::create(home.join(name)).unwrap();
    create("terraform-provider-five_2.0.0_plan9_386.zip".into());
    let mut zip = zip::ZipWriter::new(create(format!("terraform-provider-five_1.0.0_{}.zip", platform())));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    zip.start_file(format!("terraform-provider-five{EXE_SUFFIX}"), stored).unwrap();
    std::io::copy(&mut fs::File::open(&*PROGRAM).unwrap(), &mut zip).unwrap();
    zip.finish().unwrap();
    // The command runs apart from this process, whose other threads could inherit the open program.
    let program = |cache: &Path| {
        let mut command = crate::program::hclx(mirror.path());
        command.env("XDG_CACHE_HOME", cache).args([
            "eval",
            "--raw",
            "--plugin-dir=.",
            "-e",
            "provider::five::program()",
        ]);
        let ran = crate::program::run(&mut command, "");
        assert_eq!(ran.status, Some(0), "{ran:?}");
        PathBuf::from(ran.out)
    };
    let kept = program(cache.path());
    assert!(kept.starts_with(cache.path()) && kept.exists() && kept == program(cache.path()), "{kept:?}");
    assert!(!program(&kept).exists(), "with no cache to write to, the copy is temporary");
}

#[test]
fn a_plugin_that_prints_much_is_not_stalled() {
    let expr = r#"length([for n in range(100) : provider::five::log(format("%05000d", n))])"#;
    assert_outcomes(&engine().0, &[(expr, Gives("100"))]);
}

#[cfg(unix)]
#[test]
fn one_process_serves_every_thread_and_ends_with_the_engine() {
    let (engine, _folder) = engine();
    let pid = || eval(&engine, "provider::five::pid()").unwrap().to_string();
    let pids = thread::scope(|scope| [(); 4].map(|()| scope.spawn(pid)).map(|thread| thread.join().unwrap()));
    assert!(pids.iter().all(|other| *other == pid()) && is_alive(&pids[0]), "{pids:?}");

    let socket = eval(&engine, "provider::five::socket_folder()").unwrap();
    let (mode, path) = socket.as_str().unwrap().split_once(' ').unwrap();
    assert_eq!((mode, Path::new(path).exists()), ("700", false));

    drop(engine);
    assert!(!is_alive(&pids[0]));
}
