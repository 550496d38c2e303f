//! The REPL with piped input.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::support::{assert_all, folder_with};

const MAIN: &str = r#"
variable "servers" {
  type    = list(object({ name = string, disks = list(object({ size = number })) }))
  default = [{ name = "web", disks = [{ size = 8 }] }]
}
variable "tags" {
  type    = map(string)
  default = { team = "ops", "cost centre" = "7" }
}
variable "loose" { default = { inner = [{ deep = 1 }] } }
variable "tokens" {
  type      = map(object({ hush = string }))
  default   = { classified = { hush = "hunter2" } }
  sensitive = true
}
locals {
  hidden = sensitive({ classified = var.tags.team })
  late   = tonumber(var.tags.team)
  later  = local.late + 1
  one    = 1
}
module "app" {
  source = "./app"
  port   = 80 + local.one
}
"#;

const CHILD: &str = r#"
variable "port" { type = number }
output "url" { value = ":${var.port}" }
output "login" {
  value     = { classified = var.port }
  sensitive = true
}
"#;

/// A module with a child, secrets, and locals that fail when they are evaluated.
pub fn module() -> TempDir {
    folder_with([("main.tf", MAIN), ("app/main.tf", CHILD), ("a file.hcl", "base = 5\n")])
}

fn spawn(folder: &Path, arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hclx"));
    command.args(arguments).current_dir(folder).env("XDG_STATE_HOME", folder.join("state"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The exit status, standard output and standard error.
fn pipe(folder: &Path, arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let (mut child, input) = (spawn(folder, arguments), input.as_ref().to_vec());
    let mut stdin = child.stdin.take().unwrap();
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn entries_give_their_results() {
    let cases = [
        ("", ""),
        ("1\n\n2\n", "1\n\n2\n"),
        ("\u{feff}1\r\n[\r\n]\r\n2", "1\n[]\n2\n"),
        ("# a note\n/* and\nanother */\n1 # more", "1\n"),
        ("1 +\n2\n3 \\\n* 4\n", "3\n12\n"),
        ("<<EOT\n  a \\\n\n:quit\nEOT\n", "<<EOT\n  a \\\n\n:quit\n\nEOT\n"),
        ("1\nexit\n2\n", "1\n"),
        ("\u{feff}1\n:q\n2\n", "1\n"),
        ("x = 2\nx =\n x * 3\nx == 6\n", "true\n"),
        ("7\nx = 1\ntype(x)\n:type x\n_ + 1\n_ + 1\n", "7\nnumber\nnumber\n8\n9\n"),
        ("s = var.tokens\ns\n\"${s.classified.hush}!\"\n", "(sensitive value)\n(sensitive value)\n"),
        ("module\n", "{\n  \"app\" = {\n    \"login\" = (sensitive value)\n    \"url\" = \":81\"\n  }\n}\n"),
        (":type [for s in var.servers :\n s.name]\n", "tuple(string...)\n"),
        (":json {a = [\nvar.tags.team]}\n", "{\n  \"a\": [\n    \"ops\"\n  ]\n}\n"),
        (":scope module.app\nvar\nlocal\n:scope\nlocal.one\n", "{\n  \"port\" = 81\n}\n{}\n1\n"),
        ("x = 2\n:load a\\ file.hcl\nbase + x\n:vars\n", "7\nbase = 5\nx = 2\n_ = 7\n"),
        ("x = 1\nvar.tags = {team = 4}\nlocal.later\n:reload\nlocal.late + x\n", "5\n5\n"),
        ("var[\"tags\"] = {team = 4}\nlocal.late\n", "4\n"),
        ("local.one = 9\nvar.tags = {}\n:reload\nmodule.app.url\n:load .\nlocal.one\n", "\":89\"\n1\n"),
        (
            ":why local.hidden\n",
            "is (sensitive value)\ndefined at main.tf:17:12 as\n  sensitive({ ********** = var.tags.team })\nmade from\n  var.tags = {\"cost centre\" = \"7\", team = \"ops\"}\n",
        ),
        (":load app/\nvar.port\n", "(known after apply)\n"),
    ];
    let folder = module();
    assert_all(&cases, |(input, expected)| {
        let outcome = pipe(folder.path(), &[], input);
        (outcome == (0, expected.to_string(), String::new()))
            .then_some(())
            .ok_or(format!("{input:?}: {outcome:?}"))
    });
    assert!(!folder.path().join("state").exists());
}

#[test]
fn a_failed_entry_is_reported_and_the_rest_go_on() {
    let cases = [
        ("1\n[\n2]\nnope\n3\n", "1\n[\n  2,\n]\n3\n", "<input at line 4>"),
        ("1\n[2,\n3", "1\n", "a bracket is never closed"),
        ("1\n/* open\n2", "1\n", "comment"),
        ("total = 1\ntotl\n", "", "did you mean `total`?"),
        ("var = 1\nvar.tags.team\n", "\"ops\"\n", "a temporary cannot take a name that is in use"),
        ("x = 1\nx = nope\nx\n", "1\n", "not declared"),
        ("local\n", "{\n  \"hidden\" = (sensitive value)\n  \"one\" = 1\n}\n", "tonumber"),
        ("var.tags = 1\nvar.tags.team\n", "\"ops\"\n", "map"),
        ("var.tag = {}\n", "", "did you mean `tags`?"),
        ("var.tags.team = 2\n", "", "only a whole variable can be set"),
        ("local.on = 2\nlocal.one\n", "1\n", "`one`"),
        (":scope module.app\nvar.port = 1\n", "", "only its caller"),
        (":nope\n1\n", "1\n", "there is no such command"),
        (":type\n1\n", "1\n", "the command needs an argument"),
        (":reload now\n", "", "the command takes no argument"),
        (":doc uper\n", "", "did you mean `upper`?"),
        (":load nowhere\nlocal.one\n", "1\n", "nowhere"),
        (":scope module.app\n:scope module.ap\nvar.port\n", "81\n", "did you mean `app`?"),
    ];
    let folder = module();
    assert_all(&cases, |(input, expected, complaint)| {
        let (status, out, errors) = pipe(folder.path(), &[], input);
        let is_right = (status, out.as_str(), errors.matches("error[").count()) == (1, expected, 1)
            && errors.contains(complaint);
        is_right.then_some(()).ok_or(format!("{input:?}: {status} {out:?}\n{errors}"))
    });
}

#[test]
fn listings_keep_secrets_and_outlast_failures() {
    let (status, out, _) = pipe(module().path(), &[], ":vars\nvar\n:json var.tokens\n:doc upper\nhelp\n");
    assert_eq!(status, 0);
    for wanted in
        ["var.tokens = (sensitive value)", "local.late # fails", "local.one = 1", "upper(", ":reload"]
    {
        assert!(out.contains(wanted), "{wanted} is not in {out}");
    }
    assert!(!out.contains("hunter2") && !out.contains("classified"), "{out}");
}

#[test]
fn a_module_with_errors_still_opens() {
    let folder = folder_with([("main.tf", "locals {\n  good = 1\n  bad = 1 +* 2\n}\n")]);
    let (status, out, errors) = pipe(folder.path(), &[], "local.good\n");
    assert_eq!((status, out.as_str()), (0, "1\n"));
    assert!(errors.contains("main.tf:3"), "{errors}");
}

#[test]
fn odd_input_is_read_or_refused() {
    let folder = folder_with([]);
    let wide: Vec<u8> = "\u{feff}\"é\"\r\n2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(pipe(folder.path(), &[], wide), (0, "\"é\"\n2\n".into(), String::new()));
    let (status, out, errors) = pipe(folder.path(), &[], b"1\n\"\xe9\"\n2\n");
    assert!((status, out.as_str()) == (1, "1\n2\n") && errors.contains("UTF-8"), "{errors}");
    let endless = format!("1\n[\n{}", "2,\n".repeat(1000));
    let (status, out, errors) = pipe(folder.path(), &["repl", "--max-source-size", "100"], endless);
    assert!((status, out.as_str()) == (1, "1\n") && errors.contains("--max-source-size"), "{errors}");
}

#[test]
fn each_answer_comes_before_the_next_entry_is_awaited() {
    let folder = module();
    let mut child = spawn(folder.path(), &["repl", "--scope", "module.app"]);
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for (entry, result) in [("1", "1"), ("var.port", "81")] {
        writeln!(child.stdin.as_ref().unwrap(), "{entry}").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), result);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_secret_that_is_typed_wrongly_is_not_shown() {
    let folder = module();
    for target in [
        "var.tokens",
        "var[\"tokens\"]",
        "var.tokns",
        "tokens",
        "var.tokens.a",
        ":json var.tokens",
        "local.hidden",
    ] {
        for value in ["hunter2", "'hunter2'", "\"hunter2", "tonumber(\"hunter2\")", "{ hunter2 = 1 }.a"] {
            let (status, out, errors) = pipe(folder.path(), &[], format!("{target} = {value}\n"));
            assert!(status == 1 && !(out + &errors).contains("hunter2"), "{target} = {value}\n{errors}");
        }
    }
}

#[test]
fn the_state_and_the_overrides_outlast_a_new_session() {
    let main = "variable \"v\" {}\ndata \"a_b\" \"c\" {}\nresource \"terraform_data\" \"d\" {}";
    let state = r#"{"version": 4, "resources": [{"mode": "managed", "type": "terraform_data", "name": "d",
        "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"id": "kept"}}]}]}"#;
    let folder = folder_with([("main.tf", main), ("state.json", state)]);
    let arguments = ["repl", "--state", "state.json", "--override", "data.a_b.c={ x = 1 }"];
    let outcome = pipe(folder.path(), &arguments, "var.v = 1\n:reload\ndata.a_b.c.x\nterraform_data.d.id\n");
    assert_eq!(outcome, (0, "1\n\"kept\"\n".into(), String::new()));
}

#[cfg(unix)]
#[test]
fn the_run_ends_when_its_reader_has_gone() {
    for entry in ["1", "x = 1", "nope"] {
        let ran =
            crate::program::shell(&format!("yes '{entry}' | hclx 2>/dev/null | true"), module().path(), "");
        assert_eq!(ran.status, Some(0));
    }
}
