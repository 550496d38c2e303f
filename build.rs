//! Links the release program so that it starts about an eighth sooner, where the system allows that.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

const LINK_OPTIONS: [&str; 2] = [
    // The unwinder becomes part of the program, so there is one library less to load.
    "-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive",
    // The loader has far fewer pages of relocations to read. This needs glibc 2.36.
    "-Wl,-z,pack-relative-relocs",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_native_linux = variable("TARGET") == variable("HOST") && variable("TARGET").ends_with("linux-gnu");
    if is_native_linux && variable("PROFILE") == "release" && variable("CARGO_FEATURE_CLI") == "1" {
        for option in LINK_OPTIONS.into_iter().filter(|option| works(option).unwrap_or(false)) {
            println!("cargo::rustc-link-arg-bins={option}");
        }
    }
}

/// Whether a program that is linked with `option` starts, and can unwind.
fn works(option: &str) -> Option<bool> {
    let program = PathBuf::from(env::var_os("OUT_DIR")?).join("probe");
    let source = program.with_extension("rs");
    fs::write(&source, "fn main() { std::panic::catch_unwind(|| panic!()).unwrap_err(); }").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.arg(&source).arg("-o").arg(&program).arg(format!("-Clink-arg={option}"));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").ok()?.split_terminator('\x1f'));
    let succeeds = |mut command: Command| command.stderr(Stdio::null()).status().is_ok_and(|it| it.success());
    Some(succeeds(rustc) && succeeds(Command::new(program)))
}
