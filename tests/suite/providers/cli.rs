//! Plugins under the command line: which folders are trusted, and that no process is left behind.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::cli::commands::Expect::Says;
use crate::cli::commands::assert_scripts;
use crate::providers::plugins::{folder, install, is_alive};
use crate::support::assert_all;

/// A module that has the test plugin in its own `.terraform`, as `p`.
fn module() -> TempDir {
    let folder = folder();
    install(&folder.path().join(".terraform/providers"), "registry.opentofu.org/acme/five/1.0.0");
    let main = "terraform {\n required_providers {\n p = { source = \"acme/five\" }\n }\n}\n";
    fs::write(folder.path().join("main.tf"), main).unwrap();
    folder
}

fn hclx(module: &TempDir, arguments: &str) -> Command {
    let mut command = crate::program::hclx(module.path());
    command.args(arguments.split(' '));
    command
}

#[test]
fn a_plugin_runs_in_the_folder_of_its_module() {
    let module = module();
    let mut command = hclx(&module, "eval --raw -e provider::p::folder()");
    let output = command.arg(module.path()).current_dir("/").output().unwrap();
    assert_eq!(output.stdout, module.path().file_name().unwrap().as_encoded_bytes());
}

#[test]
fn flags_reach_the_plugins() {
    let cases = [
        ("eval -e provider::p::count(0)", 0, "1\n"),
        ("eval -e provider::p::count(0) --verify-providers", 1, "two answers"),
        ("eval -e provider::p::hang() --plugin-timeout 1", 1, "1s"),
        ("type -e provider::p::count(0)", 0, "any\n"),
        ("type -e provider::p::count(0) --plugin-dir .terraform/providers", 0, "number\n"),
        ("functions", 0, "provider::p::count(value: any) -> number"),
        ("functions provider::p::count", 0, "Tells how often"),
    ];
    let module = module();
    assert_all(&cases, |&(arguments, status, text)| {
        let output = hclx(&module, arguments).output().unwrap();
        let printed = String::from_utf8_lossy(if status == 0 { &output.stdout } else { &output.stderr });
        let is_right = output.status.code() == Some(status) && printed.contains(text);
        if is_right { Ok(()) } else { Err(format!("{arguments}: {output:?}")) }
    });
}

#[test]
fn check_runs_a_plugin_only_from_where_it_is_told_to() {
    let module = module();
    fs::write(module.path().join("call.tf"), "locals { n = provider::p::count(0) }").unwrap();
    let cases = [
        ("hclx check", Says("", "Could not check provider acme/five")),
        ("TF_PLUGIN_CACHE_DIR=.terraform/providers hclx check", Says("", "no errors, no warnings")),
    ];
    assert_scripts(&module, &cases);
}

#[test]
fn plugins_are_found_where_opentofu_keeps_them() {
    let module = module();
    fs::rename(module.path().join(".terraform"), module.path().join("data")).unwrap();
    let count = |setting: &str| format!("{setting} hclx eval -e 'provider::p::count(0)'");
    let scripts = [
        "TF_DATA_DIR=data",
        r#"echo 'plugin_cache_dir = "$HOME/data/providers"' > rc; TF_CLI_CONFIG_FILE=rc"#,
        r#"mkdir -p x/opentofu; echo '{"plugin_cache_dir": "data/providers"}' > x/opentofu/a.tfrc.json; XDG_CONFIG_HOME=x"#,
        r#"printf '\357\273\277credentials "a" { "token" = 1 }\r\nplugin_cache_dir = "${D}/providers"' > .terraformrc; D=data"#,
    ]
    .map(count);
    let none = count("");
    let mut cases = vec![(none.as_str(), Says("(known after apply)\n", "missing-provider"))];
    cases.extend(scripts.iter().map(|script| (script.as_str(), Says("1\n", ""))));
    cases.iter().for_each(|case| assert_scripts(&module, std::slice::from_ref(case)));
}

#[test]
fn no_plugin_outlives_the_program() {
    let module = module();
    for signal in [None, Some("INT"), Some("TERM"), Some("KILL")] {
        let mut repl = hclx(&module, "repl").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, mut pid) = (repl.stdin.take().unwrap(), String::new());
        writeln!(input, "provider::p::pid()").unwrap();
        BufReader::new(repl.stdout.as_mut().unwrap()).read_line(&mut pid).unwrap();
        assert!(is_alive(pid.trim()), "{pid}");
        if let Some(signal) = signal {
            Command::new("kill").args(["-s", signal, &repl.id().to_string()]).status().unwrap();
        }
        drop(input);
        repl.wait().unwrap();
        let start = Instant::now();
        while is_alive(pid.trim()) {
            assert!(signal.is_some() && start.elapsed() < Duration::from_secs(10), "it outlives {signal:?}");
        }
    }
}
