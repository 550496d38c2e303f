//! What `check` finds in test files. An error is what both `tofu validate` and `terraform validate` refuse.

use hclx::{Diagnostic, Inputs};

use crate::cli::commands::Expect::*;
use crate::cli::commands::assert_scripts;
use crate::support::{assert_all, engine_in, folder_with};

const MAIN: &str = r#"
terraform {
  required_providers {
    a = { source = "hashicorp/a", configuration_aliases = [a.west] }
  }
}
variable "pw" { sensitive = true }
"#;

const OTHER: &str = "terraform {\n  required_providers {\n    a = { source = \"other/a\" }\n  }\n}";

/// The findings in one test file, each as its severity and summary. In the text, `;` ends a line.
fn findings(name: &str, text: &str) -> Vec<String> {
    let (path, text) = (format!("tests/{name}"), text.replace(';', "\n"));
    let folder = folder_with([("main.tf", MAIN), ("other/main.tf", OTHER), (path.as_str(), text.as_str())]);
    let engine = engine_in(folder.path()).build().unwrap();
    let found = engine.load(".").unwrap().check();
    let show = |found: &[Diagnostic]| Vec::from_iter(found.iter().map(|it| it.render(false)));
    assert_eq!(show(&engine.survey().check(&path, &Inputs::new())), show(&found), "{text}");
    assert!(!show(&found).concat().contains("hunter2"), "{:#?}", show(&found));
    let severity = |it: &Diagnostic| if it.is_error() { "error" } else { "warning" };
    found.iter().map(|it| format!("{}: {}", severity(it), it.summary())).collect()
}

/// Each text must give exactly one finding that starts as expected, or none if that is empty.
fn assert_findings(name: &str, cases: &[(&str, &str)]) {
    assert_all(cases, |(text, expected)| match &findings(name, text)[..] {
        [] if expected.is_empty() => Ok(()),
        [found] if !expected.is_empty() && found.starts_with(expected) => Ok(()),
        found => Err(format!("{text}\n  want {expected:?}\n  got  {found:?}")),
    });
}

#[test]
fn what_either_program_accepts_is_no_mistake() {
    let text = r#"
        test { parallel = true }
        variable "own" { type = string }
        variables { size = upper(var.own) }
        provider "a" {
          alias = "west"
          auth { token = var.own }
        }
        mock_provider "a" {
          override_during = plan
          source          = "./mocks"
          mock_resource "a_b" { defaults = { id = upper("x") } }
          mock_data "a_b" {}
          override_data { target = module.m["k"].data.a_b.c[0] }
        }
        override_resource { target = a_b.c[*] }
        override_resource { target = a_b.c[0] }
        override_module { target = module.m }
        run "setup" {
          module { source = "./other" }
          providers = { a = a }
        }
        run "remote" {
          module {
            source  = "acme/net/aws"
            version = "~> 1.0"
          }
        }
    "#;
    let run = r#"
        run "main" {
          command         = plan
          state_key       = "k"
          expect_failures = [var.pw, output.o, check.c, a_b.c[0], data.a_b.c, "var.pw"]
          plan_options {
            mode   = refresh-only
            target = [module.m]
          }
          override_module { target = module.m }
          assert {
            condition     = run.setup.id != ""
            error_message = "It has no id."
          }
        }
    "#;
    assert_findings("a.tftest.hcl", &[(text, ""), (run, ""), ("", "")]);
}

#[test]
fn the_form_of_blocks() {
    let cases = [
        ("size = 1", "error: there is no such argument"),
        ("locals {}", "error: there is no such block"),
        ("run {}", "error: the block has the wrong number of labels"),
        ("run \"a b\" {}", "error: the name is not an identifier"),
        ("run \"a\" {};run \"a\" {}", "warning: the name is declared twice"),
        ("variables {};variables {}", "error: there can be only one"),
        ("variables {;a {};}", "error: there is no such block"),
        ("variable \"a\" { type = strin }", "error"),
        ("variable \"a\" {};variables { a = 1 }", "error: the name is declared twice"),
        ("provider \"A\" {}", "error: this is not a provider's name"),
        ("provider \"a\" { count = 1 }", "error: there is no such argument"),
        ("provider \"a\" {};mock_provider \"a\" {}", "warning: the name is declared twice"),
        ("mock_provider \"a\" {};mock_provider \"a\" {}", "error: the name is declared twice"),
        ("mock_provider \"a\" { region = 1 }", "error: there is no such argument"),
        ("mock_provider \"a\" { for_each = {} }", "error: a provider with `for_each` needs"),
        ("mock_provider \"a\" {;mock_data \"b\" {};mock_data \"b\" {};}", "error: the name is declared"),
        ("override_resource {}", "error: the block lacks a required argument"),
        ("override_resource { target = \"a.b\" }", "error: this is not the address"),
        ("override_resource { target = a.b[var.k] }", "error: the keys in this address"),
        ("override_resource { target = module.m }", "error: the target must be a managed resource"),
        ("override_data { target = a.b }", "warning: the target must be a data source"),
        ("override_module { target = a.b }", "error: the target must be a module call"),
        ("override_resource { target = a.b };override_resource { target = a.b }", "error: the target is"),
        ("run \"a\" {;foo = ;}", "error"),
    ];
    assert_findings("a.tftest.hcl", &cases);
}

#[test]
fn the_inside_of_a_run() {
    let cases = [
        ("comand = plan", "error: there is no such argument"),
        ("command = destroy", "error: the argument takes bare words"),
        ("command = \"plan\"", "error: the keyword takes no quotes"),
        ("parallel = 2", "error: the argument has the wrong type"),
        ("plan_options {;mode = refresh-only;refresh = false;}", "error: a plan that only refreshes"),
        ("plan_options { target = a.b }", "error: the argument must be a list"),
        ("expect_failures = var.pw", "error: the argument must be a list"),
        ("expect_failures = [local.a]", "error: this is not the address"),
        ("expect_failures = [data.a]", "error: this is not the address"),
        ("assert { condition = var.pw }", "error: the block lacks a required argument"),
        ("assert {;condition = true;error_message = \"\";}", "error: the condition uses no name"),
        ("module {}", "error: the block lacks a required argument"),
        ("module { source = \"other\" }", "error: the source is neither"),
        ("module { source = \"../other\" }", "error: the module cannot be loaded"),
        ("module {;source = \"./other\";version = \"1\";}", "error: a local module has no versions"),
        ("providers = 1", "error: `providers` must be an object"),
        ("providers = { a = b }", "warning: there is no such provider configuration"),
    ];
    let texts = cases.map(|(body, _)| format!("run \"r\" {{;{body};}}"));
    let cases = texts.iter().zip(cases).map(|(text, (_, expected))| (text.as_str(), expected));
    assert_findings("a.tofutest.hcl", &Vec::from_iter(cases));
}

#[test]
fn the_first_run_decides_what_a_provider_is() {
    let (main, other) = ("run \"main\" {};", "run \"other\" {;module { source = \"./other\" };};");
    let remote = "run \"remote\" {;module { source = \"a/b/c\" };};";
    let twice = "run \"r\" { providers = { a = a, b = a } }";
    let mismatch = "error: the configuration is for another provider";
    let cases = [
        (["provider \"a\" {};", other, main].concat(), mismatch),
        (["provider \"a\" { alias = \"west\" };", other, main, "run \"again\" {}"].concat(), mismatch),
        (["provider \"a\" { alias = \"east\" };", other, main].concat(), ""),
        (["provider \"a\" {};", main, other].concat(), ""),
        (["provider \"a\" {};", remote, other, main].concat(), ""),
        (["mock_provider \"a\" {};", other, main].concat(), ""),
        (["provider \"a\" {};", twice].concat(), mismatch),
        (["mock_provider \"a\" {};", twice].concat(), ""),
        ("provider \"b\" {};run \"r\" { providers = { a = b } }".to_owned(), ""),
    ];
    let cases = cases.iter().map(|(text, expected)| (text.as_str(), *expected));
    assert_findings("a.tftest.hcl", &Vec::from_iter(cases));
}

#[test]
fn json_tests() {
    let valid = r#"{
        "//": "A comment.",
        "provider": {"a": [{}, {"alias": "west"}]},
        "override_resource": {"target": "a.b", "values": {"id": "${"}},
        "run": {"r": {
            "command": "plan", "expect_failures": ["var.pw"], "providers": {"a": "a.west"},
            "plan_options": {"mode": "refresh-only"},
            "assert": [{"condition": "${var.pw != 1}", "error_message": "No."}]
        }}
    }"#;
    let cases = [
        (valid, ""),
        (r#"{"rn": {}}"#, "error: there is no such"),
        (r#"{"run": {"r": {"command": "destroy"}}}"#, "error: the argument takes bare words"),
    ];
    assert_findings("a.tftest.json", &cases);
}

#[test]
fn a_finding_shows_no_secret() {
    let native = [
        ("variables \"a\" { pw = \"hunter2\" }", "error"),
        ("variable \"pw\" { defualt = \"hunter2\" }", "error"),
    ];
    assert_findings("a.tftest.hcl", &native);
    let json = [
        (r#"{"variables": {"pw": "hunter2"}, "rn": {}}"#, "error"),
        (r#"{"variables": {"pw": "hunter2" "a": 1}}"#, "error"),
        (r#"{"variable": {"own": {"sensitive": true, "default": "hunter2"}}, "rn": {}}"#, "error"),
    ];
    assert_findings("a.tftest.json", &json);
}

#[test]
fn which_files_are_read() {
    let (bad, setup) = ("run {}", "run \"r\" {\n  module { source = \"./tests\" }\n}");
    let folder = folder_with([
        ("beside/main.tf", ""),
        ("beside/a.tftest.hcl", bad),
        ("hidden/main.tf", ""),
        ("hidden/tests/.a.tftest.hcl", bad),
        ("hidden/tests/b.tftest.hcl", bad),
        ("hidden/tests/b.tofutest.hcl", ""),
        ("deep/main.tf", ""),
        ("deep/tests/unit/a.tftest.hcl", setup),
        ("deep/tests/unit/b.tftest.hcl", bad),
        ("setup/main.tf", ""),
        ("setup/tests/main.tf", ""),
        ("setup/tests/a.tftest.hcl", setup),
    ]);
    let cases = [
        ("hclx check beside", Fails("a.tftest.hcl:1")),
        ("hclx check beside/a.tftest.hcl", Fails("Checked 1 file: 1 error")),
        ("hclx check hidden deep", Says("", "Checked 2 modules: no errors")),
        ("hclx check -r deep", Fails("Checked 1 module and 2 files: 1 error")),
        ("hclx check -r setup", Says("", "Checked 2 modules: no errors")),
    ];
    assert_scripts(&folder, &cases);
}
