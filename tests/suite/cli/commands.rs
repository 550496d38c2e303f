//! The command line, as tables of shell scripts and what they must print.

use tempfile::TempDir;

use crate::program::shell;
use crate::support::{assert_all, folder_with};
use Expect::{Fails, Misuse, Prints, Says};

#[derive(Debug)]
pub enum Expect {
    /// Status 0, exactly this output, and nothing on standard error.
    Prints(&'static str),
    /// Status 0, exactly this output, and this text somewhere on standard error.
    Says(&'static str, &'static str),
    /// Status 1, no output, and this text somewhere on standard error.
    Fails(&'static str),
    /// The same with status 2.
    Misuse(&'static str),
}

/// Runs each script in `folder`. No diagnostic may ever show the secret.
pub fn assert_scripts(folder: &TempDir, cases: &[(&str, Expect)]) {
    assert_all(cases, |(script, expect)| {
        let ran = shell(script, folder.path(), "");
        let (status, out, said) = match *expect {
            Prints(out) => (0, out, None),
            Says(out, said) => (0, out, Some(said)),
            Fails(said) => (1, "", Some(said)),
            Misuse(said) => (2, "", Some(said)),
        };
        let is_said = said.map_or(ran.err.is_empty(), |said| ran.err.contains(said));
        let is_right =
            ran.status == Some(status) && ran.out == out && is_said && !ran.err.contains("hunter2");
        if is_right { Ok(()) } else { Err(format!("{script}\n  want {expect:?}\n  got  {ran:?}")) }
    });
}

const APP: &str = r#"
variable "env" { type = string }
variable "size" { default = "small" }
variable "password" {
  default   = "hunter2"
  sensitive = true
}
variable "token" {
  default   = "hunter2"
  ephemeral = true
}
locals { unused = 1 / "x" }
module "double" {
  source = "../double"
  n      = 21
}
"#;

const OUTPUTS: &str = r#"
variable "env" { type = string }
output "names" { value = tolist([var.env]) }
output "secret" {
  value     = { (sensitive("hunter2")) = 1 }
  sensitive = true
}
"#;

fn project() -> TempDir {
    folder_with([
        ("app/main.tf", APP),
        ("app/note.txt", "inside"),
        ("note.txt", "outside"),
        ("outputs/main.tf", OUTPUTS),
        ("double/main.tf", "variable \"n\" { type = number }\nlocals { result = var.n * 2 }"),
        ("broken/main.tf", "locals {\n  a = \n}"),
        ("blank/main.tf", ""),
        ("plain.hcl", "service \"web\" { port = base + 1 }\nbase = 79"),
        ("large.tfvars", "size = \"large\""),
        ("names.json", r#"{"names": ["a", "b"]}"#),
        ("list.tftpl", "%{ for name in names }${name};%{ endfor }\n"),
    ])
}

#[test]
fn expressions() {
    let cases = [
        ("hclx eval -e '[1 + 1]'", Prints("[\n  2,\n]\n")),
        ("hclx eval -e -1", Prints("-1\n")),
        ("hclx eval --expr=-1", Prints("-1\n")),
        ("echo 'json = 2' | hclx eval - -e -json", Prints("-2\n")),
        ("hclx eval -e 'type([1])' --json", Prints("[\"tuple\",[\"number\"]]\n")),
        ("hclx eval -e '{ a = [0.5, null] }' -json", Prints("{\"a\":[0.5,null]}\n")),
        ("hclx eval -e '1 / 0' --json", Fails("infinity")),
        (r#"hclx eval -e '"a\nb"' --raw"#, Prints("a\nb")),
        ("hclx eval -e 1.5 -raw", Prints("1.5")),
        ("hclx eval -e '[]' --raw", Fails("the result is a tuple")),
        ("hclx eval -e null --raw", Fails("the result is null")),
        ("hclx eval app -e var.env", Prints("(known after apply)\n")),
        ("hclx eval app -e var.env --raw", Fails("not known")),
        ("hclx eval app -e '[var.env]' --json", Fails("not known")),
        ("hclx eval app -e '[var.env]' --json --allow-unset", Prints("[null]\n")),
        ("hclx eval app/main.tf -e var.size", Prints("\"small\"\n")),
        ("hclx eval app --scope module.double -e local.result", Prints("42\n")),
        ("hclx eval app --scope module.doubel -e 1", Fails("did you mean `double`")),
        ("hclx eval app -e 'file(\"note.txt\")' --raw", Prints("inside")),
        ("echo 'a = file(\"note.txt\")' | hclx eval - -e a --raw", Prints("outside")),
        ("hclx eval broken -e 1", Fails("broken/main.tf:2")),
        ("hclx eval -e '1 +'", Fails("<expr>:1")),
        ("hclx type app -e '[for n in [1] : var.env]'", Prints("tuple(string...)\n")),
        ("hclx type app --scope module.double -e local.result", Prints("number\n")),
        ("hclx type app -e var.evn", Fails("did you mean")),
    ];
    assert_scripts(&project(), &cases);
}

#[test]
fn modules_plain_files_and_templates() {
    let cases = [
        ("hclx eval outputs --var env=a", Prints("names = tolist([\n  \"a\",\n])\nsecret = <sensitive>\n")),
        ("hclx eval outputs", Fails("--allow-unset")),
        (
            "hclx eval outputs --allow-unset --json | tr -d ' \n'",
            Prints(concat!(
                r#"{"names":{"sensitive":false,"type":["list","string"],"unknown":true,"value":[null]},"#,
                r#""secret":{"sensitive":true,"type":"dynamic","value":null}}"#,
            )),
        ),
        ("hclx eval blank --json", Prints("{}\n")),
        ("hclx eval", Fails("there is no module here")),
        ("hclx eval absent", Fails("absent: No such file")),
        ("hclx eval plain.hcl --json | tr -d ' \n'", Prints(r#"{"base":79,"service":{"web":{"port":80}}}"#)),
        (
            r"printf '\357\273\277b = a\r\na = var.n' | hclx eval - --var n=1",
            Prints("a = \"1\"\nb = \"1\"\n"),
        ),
        (r"printf 'a = \377' | hclx eval -", Fails("not UTF-8")),
        ("hclx render list.tftpl --var-file names.json", Prints("a;b;\n")),
        ("hclx render list.tftpl", Fails("names")),
        ("hclx render absent.tftpl", Fails("absent.tftpl")),
        ("echo '${file(\"note.txt\")} ${a}' | TF_VAR_a=1 hclx render -", Prints("outside 1\n")),
    ];
    assert_scripts(&project(), &cases);
}

#[test]
fn the_last_value_wins() {
    let cases = [
        ("TF_VAR_size=env hclx eval app --raw -e var.size", Prints("env")),
        ("TF_VAR_size=env hclx eval app --raw -e var.size --var-file large.tfvars", Prints("large")),
        ("hclx eval app --raw -e var.size --var size=a=b --var-file large.tfvars", Prints("large")),
        ("hclx eval app --raw -e var.size -var-file=large.tfvars -var size=a=b", Prints("a=b")),
        ("hclx --var size=eval --no-color eval app --raw -e var.size", Prints("eval")),
        ("hclx --var size=a eval app --raw -e var.size --var size=b", Prints("b")),
        ("cd app && echo var.size | hclx -var size=a", Prints("\"a\"\n")),
        ("hclx eval app -e 1 --var sise=1", Fails("did you mean `size`")),
        (r"OTHER=$(printf '\377') hclx eval -e 1", Prints("1\n")),
        (r"TF_VAR_size=$(printf '\377') hclx eval app --raw -e var.size", Says("\u{fffd}", "TF_VAR_size")),
    ];
    assert_scripts(&project(), &cases);
}

#[test]
fn a_secret_is_printed_only_on_request() {
    let cases = [
        ("hclx eval app -e var.password", Prints("(sensitive value)\n")),
        ("hclx eval app -e var.password --show-sensitive", Prints("\"hunter2\"\n")),
        ("hclx eval app -e var.password --raw", Fails("--show-sensitive")),
        ("hclx eval app -e var.password --raw --show-sensitive", Prints("hunter2")),
        ("hclx eval app -e '[var.password]' --json", Says("[null]\n", "--show-sensitive")),
        ("hclx eval app -e '[var.token]' --json", Says("[null]\n", "--show-sensitive")),
        ("hclx eval app -e '[var.password]' --json --show-sensitive", Prints("[\"hunter2\"]\n")),
        ("hclx eval outputs --var env=a --show-sensitive | grep -c hunter2", Prints("1\n")),
        ("echo 'a = [sensitive(1)]' | hclx eval -", Prints("a = [\n  (sensitive value),\n]\n")),
        ("echo 'a ${sensitive(1)}' | hclx render -", Fails("--show-sensitive")),
        ("echo 'a ${sensitive(1)}' | hclx render - --show-sensitive", Prints("a 1\n")),
    ];
    assert_scripts(&project(), &cases);
}

#[test]
fn each_limit_has_the_flag_that_its_error_names() {
    let cases = [
        ("hclx eval app -e 1 --max-source-size 100", Fails("--max-source-size")),
        ("yes | hclx eval - --max-source-size 1K", Fails("1024 bytes")),
        ("hclx eval -e '[[[[1]]]]' --max-nesting 2", Fails("--max-nesting")),
        ("hclx eval -e 'jsondecode(\"[[[[1]]]]\")' --max-depth 2", Fails("--max-depth")),
        ("hclx eval -e 'format(\"%3000000s\", 1)' --max-memory 2MiB", Fails("2097152 bytes")),
        ("hclx eval -e '[for n in range(1000) : n + 1]' --max-steps 100", Fails("--max-steps")),
        ("hclx eval -e 12345 --max-output 4", Fails("--max-output")),
        ("hclx eval -e 12345 --max-output 4 --json", Fails("--max-output")),
        ("hclx eval -e '\"12345\"' --max-output 4 --raw", Fails("--max-output")),
        ("hclx eval plain.hcl --max-output 4", Fails("--max-output")),
        ("hclx eval outputs --allow-unset --json --max-output 4", Fails("--max-output")),
        ("hclx type -e 1 --max-output 4", Fails("--max-output")),
        ("echo 12345 | hclx render - --max-output 4", Fails("--max-output")),
        ("hclx eval -e 1 --max-nesting 100000", Misuse("1..=4096")),
        ("hclx eval -e 1 --max-source-size 4G", Misuse("the most is")),
        ("hclx eval -e 1 --max-memory 1.5G", Misuse("whole number")),
    ];
    assert_scripts(&project(), &cases);
}

#[test]
fn the_deepest_limits_are_safe() {
    let nested = format!("{}1{}", "[".repeat(4000), "]".repeat(4000));
    let module = format!("output \"a\" {{\n value = sensitive({nested})\n sensitive = true\n}}");
    let cases = [
        ("hclx eval --max-nesting 4096 --max-depth 4096 --show-sensitive | grep -c 1", Prints("1\n")),
        ("hclx eval --max-nesting 4096 --max-depth 4096 --json --max-output 1M", Fails("--max-output")),
        ("hclx check . . --max-nesting 4096 --max-depth 4096", Says("", "no errors")),
    ];
    assert_scripts(&folder_with([("main.tf", module.as_str())]), &cases);
}

#[test]
fn help_shows_the_limits_defaults() {
    let (help, limits) = (shell("hclx eval --help", project().path(), "").out, hclx::Limits::default());
    let mebibytes = |bytes: usize| format!("{}M", bytes >> 20);
    let cases = [
        ("--max-source-size", mebibytes(limits.source_size)),
        ("--max-nesting", limits.nesting.to_string()),
        ("--max-depth", limits.depth.to_string()),
        ("--max-memory", mebibytes(limits.memory)),
        ("--max-output", mebibytes(limits.output)),
        ("--max-steps", limits.steps.to_string()),
    ];
    for (flag, default) in cases {
        let line = help.lines().find(|line| line.contains(flag)).unwrap();
        assert!(line.ends_with(&format!("[default: {default}]")), "{line}");
    }
}

#[test]
fn usage_and_plumbing() {
    let cases = [
        ("hclx --version", Prints(concat!("hclx ", env!("CARGO_PKG_VERSION"), "\n"))),
        ("hclx -help | grep -c Examples:", Prints("1\n")),
        ("hclx evl", Misuse("'eval'")),
        ("hclx eval --raw", Misuse("--expr")),
        ("hclx eval --scope module.a", Misuse("--expr")),
        ("hclx eval -e 1 --raw --json", Misuse("cannot be used with")),
        ("hclx eval --var size", Misuse("NAME=VALUE")),
        ("hclx eval -- -json", Fails("-json: No such file")),
        ("hclx completions bash | grep -c -e --deny-warnings", Prints("1\n")),
        ("hclx functions upper | head -n 1 | cut -d: -f1", Prints("upper(text\n")),
        ("hclx functions provider::terraform | grep -c '^provider::terraform::'", Prints("3\n")),
        ("hclx functions core::abs --json | grep return_type", Prints("  \"return_type\": \"number\",\n")),
        ("hclx functions uper", Fails("did you mean `upper`")),
        ("{ hclx eval -e 'format(\"%9000000s\", 1)'; echo status $? >&2; } | true", Says("", "status 0")),
    ];
    assert_scripts(&project(), &cases);
}
