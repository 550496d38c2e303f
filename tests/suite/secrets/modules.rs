//! No diagnostic shows a secret, wherever it comes from and whatever else is wrong beside it.

use crate::program::shell;
use crate::support::{assert_all, folder_with};

const SECRET: &str = "hunter2";

/// Ways to give `s` a secret string and `n` a plain one: a file's name and text, and the command's start and end.
const SOURCES: &[(&str, &str, &str, &str)] = &[
    ("override.tf", "variable \"s\" { default = \"hunter2\" }\nvariable \"n\" { default = \"x\" }", "", ""),
    ("override.tf.json", r#"{"variable": {"s": {"default": "hunter2"}, "n": {"default": "x"}}}"#, "", ""),
    ("terraform.tfvars", "s = \"hunter2\"\nn = \"x\"\nss = \"hunter2\"", "", ""),
    ("terraform.tfvars", "s = <<-EOT\n  hunter2\nEOT\nn = \"x\"", "", ""),
    ("v.json", r#"{"s": "hunter2", "n": "x", "ss": "hunter2"}"#, "", "--var-file v.json"),
    ("v.yaml", "s: |\n  hunter2\nn: x\nss: hunter2", "", "--var-file v.yaml"),
    ("v.yaml", "{s: &a hunter2, 'n': x, ss: [hunter2]}", "", "--var-file v.yaml"),
    ("none", "", "", "--var s=hunter2 --var n=x"),
    ("none", "", "TF_VAR_s=hunter2 TF_VAR_n=x", ""),
];

/// Mistakes: more lines for the blocks of `s` and of `n`, and further blocks.
const MISTAKES: &[(&str, &str, &str)] = &[
    ("type = number", "", ""),
    ("type = list(string)", "", ""),
    ("", "type = number", ""),
    ("validation {\ncondition = var.s == \"\"\nerror_message = \"Not ${var.s}.\"\n}", "", ""),
    ("", "validation {\ncondition = var.n == var.s\nerror_message = upper(var.s)\n}", ""),
    ("", "", "output \"a\" { value = var.s }"),
    ("", "", "output \"a\" {\ntype = number\nvalue = var.s\n}"),
    ("", "", "output \"a\" {\ntype = string\nvalue = { (var.s) = 1 }\n}"),
    ("", "", "output \"a\" {\nvalue = 1\nprecondition {\ncondition = var.s\nerror_message = \"x\"\n}\n}"),
    ("", "", "check \"a\" {\nassert {\ncondition = var.s == \"\"\nerror_message = var.s\n}\n}"),
    ("", "", "locals { a = {}[var.s] }"),
    ("", "", "locals { a = file(var.s) }"),
    ("", "", "locals { a = [for x in split(\",\", var.s) : x + 1] }"),
    ("", "", "resource \"x\" \"y\" { count = var.s }"),
    ("", "", "resource \"x\" \"y\" { for_each = { (var.s) = 1 } }"),
    ("", "", "resource \"x\" \"y\" { for_each = toset([var.s]) }"),
    ("", "", "resource \"x\" \"y\" {\nfor_each = { k = var.s }\na = each.value + 1\n}"),
    (
        "",
        "",
        "resource \"x\" \"y\" {\ndynamic \"d\" {\nfor_each = { (var.s) = 1 }\ncontent { a = d.key + 1 }\n}\n}",
    ),
    ("", "", "module \"m\" { source = \"./${var.s}\" }"),
    ("", "", "module \"m\" {\nsource = \"./child\"\nplain = { (var.s) = \"x\" }\n}"),
    ("", "", "module \"m\" {\nsource = \"./child\"\nplain = { k = var.s }\n}"),
];

const CHILD: &str = r#"variable "plain" {
  type    = map(number)
  default = {}
}
variable "secret" {
  type      = object({ pin = optional(number), word = optional(string) })
  default   = {}
  sensitive = true
}
"#;

/// Runs a script, which must report something, and nothing of the secret.
fn keeps_secret(files: &[(&str, &str)], script: &str) -> Result<(), String> {
    let folder = folder_with(files.iter().copied().chain([("child/main.tf", CHILD)]));
    let ran = shell(&format!("exec 2>&1\n{script}"), folder.path(), "");
    let has_report = ran.out.contains("error[") || ran.out.contains("warning[");
    if has_report && !ran.out.to_lowercase().contains(SECRET) {
        Ok(())
    } else {
        Err(format!("{files:#?}\n{}", ran.out))
    }
}

fn module(secret_lines: &str, plain_lines: &str) -> String {
    format!("variable \"s\" {{\nsensitive = true\n{secret_lines}\n}}\nvariable \"n\" {{\n{plain_lines}\n}}\n")
}

#[test]
fn no_mistake_shows_a_given_secret() {
    let cases = SOURCES.iter().flat_map(|source| MISTAKES.iter().map(move |mistake| (source, mistake)));
    assert_all(&Vec::from_iter(cases), |&(&(name, text, before, after), &(secret, plain, blocks))| {
        let main = module(secret, plain) + blocks;
        keeps_secret(&[("main.tf", &main), (name, text)], &format!("{before} hclx eval . {after}"))
    });
}

#[test]
fn no_mistake_in_or_beside_its_text_shows_a_secret() {
    let call = |arguments| format!("module \"m\" {{\nsource = \"./child\"\n{arguments}\n}}");
    let cases: &[(&str, &str)] = &[
        ("v.tfvars", "s = hunter2"),
        ("v.tfvars", "s = \"hunter2"),
        ("v.tfvars", "s = upper(\"hunter2\")"),
        ("v.tfvars", "s = \"hunter2\"\nn = 1\ns = \"hunter2\""),
        ("v.json", r#"{"s": "hunter2", "n": }"#),
        ("v.json", r#"{"s": {"hunter2": 1, "hunter2": 2}}"#),
        ("v.yaml", "s: *hunter2"),
        ("v.yaml", "s: !hunter2 x"),
        ("a.tf", "variable \"t\" {\nsensitive = true\ndefault = hunter2\n}"),
        ("a.tf", "variable \"t\" {\nsensitive = true\ndefault = \"hunter2\n}"),
        ("a.tf", "variable \"t\" {\ndefault = \"hunter2\" x\nsensitive = true\n}"),
        ("a.tf", "variable \"t\" {\nsensitive = true\ndefalt = \"hunter2\"\n}"),
        ("a.tf", "variable \"t\" {\nsensitive = true\ndefault = \"hunter2\"\ndefault = \"hunter2\"\n}"),
        ("a.tf", "variable \"t\" {\nephemeral = true\ntype = number\ndefault = \"hunter2\"\n}"),
        (
            "a.tf.json",
            r#"{"variable": {"t": {"default": "hunter2", "sensitive": true}}, "locals": {"a": "${nope}"}}"#,
        ),
        ("a.tf.json", r#"{"variable": {"t": {"default": "hunter2", "sensitive": true,}}}"#),
        ("a.tf", &call("secret = { pin = \"hunter2\" }")),
        ("a.tf", &call("secret = { hunter2 = 1, pin = [] }")),
        ("a.tf", &call("secret = \"hunter2\\q\"")),
        ("a.tf", &call("secret = \"hunter2")),
        ("a.tf", &call("secret = { pin = 1 word = \"hunter2\" }")),
        ("a.tf", &call("secret = \"hunter2\"\nsecret = \"hunter2\"")),
        ("a.tf", &call("secret = \"hunter2\" + 1")),
        ("a.tf", &call("secret = { pin = tonumber(\"hunter2\") }")),
        ("a.tf", "locals { a = { port = \"x\" + 1, word = sensitive(\"hunter2\") } }"),
        ("a.tf", "locals { a = sensitive({ word = \"hunter2\" }) }\nlocals { b = local.a.nope }"),
        ("a.tf", "locals { a = sensitive({ hunter2 = var.n }) }\nlocals { b = local.a.nope }"),
        ("a.tf", "locals { a = merge(sensitive({ hunter2 = var.n }), { b = 1 }) + 1 }"),
        ("a.tf", "locals { a = [sensitive(\"hunter2\"), local.a] }"),
        ("a.tf", "locals {\na = 1\na = sensitive(upper(\"hunter2\"))\n}"),
        ("a.tf", "variable \"t\" {\nsensitive = true\ndefault {\nword = \"hunter2\"\n}\n}"),
        ("a.tf", "variable \"t\" { default = sensitive(\"hunter2\") }"),
        ("a.tf", "output \"o\" {\nsensitive = true\nvalue = \"hunter2${var.nope}\"\n}"),
        ("a.tf", "module \"m\" {\nsource = \"./child\nsecret = { word = \"hunter2\", pin = nope }\n}"),
        ("a.tf", "module \"m\" {\nsource = \"./gone\"\nsecret = { word = \"hunter2\", pin = nope }\n}"),
        ("v.tfvars", "n = sensitive(\"hunter2\")"),
        ("a.tf", "s = \"hunter2\""),
        ("a.tf", "locals { a = sensitive(\"x${var.nhunter2}\") }"),
        ("a.tf.json", r#"{"varaible": {"t": {"default": "hunter2", "sensitive": true}}}"#),
        ("a.tf.json", r#"{"local": {"a": "${sensitive(\"hunter2\")}"}}"#),
        ("v.yaml", "{s:hunter2}"),
        ("v.yaml", "{s: a,hunter2}"),
        ("a.tf", &call("secret = hunter2")),
        ("a.tf", &call("secrte = \"hunter2\"")),
        ("a.tf", &call("secret = { word = \"hunter2\", pin = nope }")),
        ("a.tf", &call("plain = {\n} + 1\nsecret = { word = \"hunter2\" }")),
    ];
    assert_all(cases, |&(name, text)| {
        let given = if name.starts_with("v.") { format!("--var-file {name}") } else { String::new() };
        let script =
            format!("hclx eval . --allow-unset {given}; hclx check . {given}; hclx check . --json {given}");
        keeps_secret(&[("main.tf", &module("", "")), (name, text)], &script)
    });
}

#[test]
fn a_yaml_alias_shares_the_secret() {
    let main = module("", "type = number");
    for values in ["s: &a hunter2\nn: *a", "n: &a hunter2\ns: *a"] {
        keeps_secret(&[("main.tf", &main), ("v.yaml", values)], "hclx eval --var-file v.yaml").unwrap();
    }
}

#[test]
fn a_type_shows_the_keys_of_a_secret_only_when_asked() {
    let main = module("default = \"hunter2\"", "") + "locals { a = sensitive({ hunter2 = var.n }) }";
    let folder = folder_with([("main.tf", main.as_str())]);
    for expr in ["type({ (var.s) = 1 })", "type([local.a])"] {
        let run = |flags| shell(&format!("hclx eval -e '{expr}' {flags}"), folder.path(), "");
        for refused in [run(""), run("--json")] {
            assert!(refused.err.contains("--show-sensitive") && !refused.err.contains(SECRET), "{refused:?}");
        }
        assert!(run("--show-sensitive").out.contains(SECRET));
    }
    assert_eq!(shell("hclx type -e local.a", folder.path(), "").out, "object(any...)\n");
}

#[test]
fn only_the_secret_is_hidden() {
    let main = module("", "") + "locals { a = [\"open\", sensitive(\"x${var.n}y\"), var.nn] }";
    let report = shell("hclx check", folder_with([("main.tf", main.as_str())]).path(), "").err;
    assert!(report.contains(r#"["open", sensitive(************), var.nn]"#), "{report}");
    assert!(report.contains("did you mean `n`?") || report.contains("available"), "{report}");
}

#[test]
fn what_is_no_secret_stays_readable() {
    let rule = "validation {\ncondition = length(var.s) > 9\nerror_message = \"Too short.\"\n}";
    let cases = [
        ("module \"m\" {\nsource = \"./child\"\ns = \"hunter2\"\n}", "Too short."),
        ("module \"m\" {\nsource = \"./child\"\ns = \"hunter2\" 1\n}", "s = ********* *"),
        ("module \"m\" {\nsource = \"a/b/aws\"\nname = \"open\" 1\n}", "name = \"open\" 1"),
    ];
    assert_all(&cases, |&(main, wanted)| {
        let folder = folder_with([("main.tf", main), ("child/main.tf", &module(rule, "default = 1"))]);
        let report = shell("hclx check", folder.path(), "").err;
        if report.contains(wanted) && !report.contains(SECRET) { Ok(()) } else { Err(report) }
    });
}
