//! The configuration file, and `--exclude`.

use super::{BAD, DOUBTFUL, GOOD};
use crate::cli::commands::Expect::*;
use crate::cli::commands::assert_scripts;
use crate::support::folder_with;

#[test]
fn exclusions() {
    let folder = folder_with([
        ("a/.hclx.hcl", r#"exclude = ["./tests/fixtures", "*.gen.tf"]"#),
        ("a/app/main.tf", "module \"f\" { source = \"../tests/fixtures/x\" }"),
        ("a/app/b.gen.tf", BAD),
        ("a/tests/fixtures/x/main.tf", BAD),
        ("b/good/main.tf", GOOD),
        ("b/old/deep/main.tf", BAD),
    ]);
    let cases = [
        ("hclx check -r a", Says("", "Checked 1 module: no errors")),
        ("cd a/app && hclx check", Says("", "no errors")),
        ("cd b && hclx check -r ../a/app/..", Says("", "Checked 1 module: no errors")),
        ("hclx check a/tests/fixtures/x", Fails("local.nope")),
        ("hclx check -r b", Fails("local.nope")),
        ("hclx check -r b --exclude old", Says("", "Checked 1 module: no errors")),
        ("hclx check -r b --exclude 'b/o*/**'", Says("", "Checked 1 module: no errors")),
        ("hclx check b/good b/old/deep --exclude old/", Says("", "Checked 1 module: no errors")),
        ("hclx check -r b --exclude '[a'", Misuse("--exclude")),
    ];
    assert_scripts(&folder, &cases);
}

#[test]
fn levels() {
    let config = r#"
levels = { never-equal = "error", undeclared = "warning" }
override {
  paths  = ["legacy"]
  levels = { never-equal = "off", unused = "error" }
}"#;
    let folder = folder_with([
        (".hclx.hcl", config),
        ("new/main.tf", DOUBTFUL),
        ("bad/main.tf", BAD),
        ("legacy/x/main.tf", DOUBTFUL),
        ("own/.hclx.hcl", ""),
        ("own/main.tf", DOUBTFUL),
        ("legacy/spare/main.tf", "variable \"v\" {}"),
        ("spare/main.tf", "variable \"v\" {}"),
    ]);
    let cases = [
        ("hclx check new", Fails("error[never-equal]")),
        ("hclx check bad", Says("", "warning[undeclared]")),
        ("cd legacy/x && hclx check", Says("", "no errors, no warnings")),
        ("hclx check own", Says("", "warning[never-equal]")),
        ("hclx check legacy/spare", Fails("error[unused]")),
        ("hclx check spare", Says("", "no errors, no warnings")),
    ];
    assert_scripts(&folder, &cases);
}

#[test]
fn unused_declarations() {
    let module = r#"
variable "checked" {
  validation {
    condition     = var.checked != var.limit
    error_message = "No."
  }
}
variable "limit" {}
variable "in_json" {}
locals {
  spare = 1
  used  = 2
}
data "terraform_remote_state" "spare" { backend = "local" }
data "terraform_remote_state" "awaited" { backend = "local" }
output "o" {
  value      = [for spare in [1] : "${spare}${local.used}"]
  depends_on = [data.terraform_remote_state.awaited]
}"#;
    let folder = folder_with([
        (".hclx.hcl", r#"levels = { unused = "warning" }"#),
        ("main.tf", module),
        ("more.tf.json", r#"{"output": {"p": {"value": "${var.in_json}"}}}"#),
    ]);
    let names = "`var.checked`\n`local.spare`\n`data.terraform_remote_state.spare`\n";
    assert_scripts(&folder, &[("hclx check --format short | grep -o '`.*`'", Says(names, "3 warnings"))]);
}

#[test]
fn mistakes() {
    let folder = folder_with([
        ("repo/.git/HEAD", ""),
        ("repo/app/main.tf", BAD),
        ("repo/bin/x", ""),
        ("plugins/x", ""),
    ]);
    let with = |config: &str| format!("cd repo/app && echo \"{config}\" >.hclx.hcl && hclx check");
    let outside = "must lie outside the repository";
    let cases = [
        ("exclud = []", Fails("did you mean `exclude`?")),
        ("strict = [", Fails(".hclx.hcl:1")),
        (r#"levels = { never-equals = \"off\" }"#, Fails("did you mean `never-equal`?")),
        (r#"levels = { unused = \"warn\" }"#, Fails("did you mean `warning`?")),
        (r#"exclude = [\"[a\"]"#, Fails(".hclx.hcl:1:12")),
        (r#"exclude = [file(\"main.tf\")]"#, Fails("no access to files")),
        (r#"plugin_dirs = [\"../bin\"]"#, Fails(outside)),
        (r#"plugin_dirs = [\"$HOME/repo/bin\"]"#, Fails(outside)),
        (r#"plugin_dirs = [\"~/plugins/../repo/bin\"]"#, Fails(outside)),
        (r#"plugin_dirs = [\"~\"]"#, Fails(outside)),
        (r#"plugin_dirs = [\"~/plugins\", \"~/absent\"]"#, Fails("local.nope")),
    ];
    for (config, expect) in cases {
        assert_scripts(&folder, &[(&with(config), expect)]);
    }
}
