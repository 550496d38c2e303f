//! What `check` does with each kind of file.

use super::{BAD, GOOD, SECRET};
use crate::cli::commands::Expect::*;
use crate::cli::commands::assert_scripts;
use crate::support::folder_with;

const VALIDATED: &str = r#"
variable "env" {
  type = string
  validation {
    condition     = contains(local.names, var.env)
    error_message = "Dev or prod."
  }
}
variable "unset" {}
locals { names = ["dev", "prod"] }"#;

#[test]
fn values() {
    let folder = folder_with([
        ("app/main.tf", VALIDATED),
        ("app/good.tfvars", "env = \"dev\""),
        ("app/bad.tfvars", "env = \"prd\""),
        ("auto/main.tf", VALIDATED),
        ("auto/x.auto.tfvars", "env = \"prd\""),
        ("secret/main.tf", SECRET),
        ("secret/broken.tfvars", "pw = \"hunter2\n"),
        ("alone/good.tfvars", "pw = \"hunter2\""),
        ("alone/broken.tfvars", "pw = hunter2"),
    ]);
    let cases = [
        ("hclx check app app/good.tfvars", Says("", "no errors, no warnings")),
        ("hclx check app/bad.tfvars", Fails("Dev or prod.")),
        ("hclx check app --var env=prd", Fails("Dev or prod.")),
        ("hclx check auto", Fails("x.auto.tfvars:1")),
        ("hclx check auto --var env=dev", Says("", "no errors")),
        ("hclx check secret/broken.tfvars", Fails("broken.tfvars:1")),
        ("hclx fmt secret/broken.tfvars", Misuse("broken.tfvars:1")),
        ("hclx eval secret/broken.tfvars", Fails("broken.tfvars:1")),
        ("hclx check alone/good.tfvars", Says("", "no errors, no warnings")),
        ("hclx check alone/broken.tfvars", Fails("broken.tfvars:1")),
    ];
    assert_scripts(&folder, &cases);
}

#[test]
fn dialects() {
    let folder = folder_with([
        ("live/root.hcl", "locals { a = read_terragrunt_config(find_in_parent_folders(\"env.hcl\")) }"),
        ("live/env.hcl", "locals {\n  a = 1\n  b = local.a\n}"),
        ("live/db/terragrunt.hcl", "inputs = { id = dependency.vpc.outputs.id }"),
        ("images/ami.pkr.hcl", "locals { name = var.region }"),
        ("images/job.nomad.hcl", "job \"a\" { region = node.region }"),
        ("broken/terragrunt.hcl", "inputs = {"),
        ("tested/main.tf", SECRET),
        ("tested/tests/a.tftest.hcl", "variables {\n  pw = \"hunter2\n}"),
        ("locked/main.tf", GOOD),
        ("locked/.terraform.lock.hcl", "<<<<<<< HEAD"),
        ("hidden/main.tf", GOOD),
        ("hidden/.old.tf", BAD),
        ("plain.hcl", "locals { a = nope }"),
    ]);
    let cases = [
        ("hclx check live/*.hcl live/db images/*", Says("", "Checked 5 files: no errors, no warnings")),
        ("hclx check -r live images", Says("", "Checked 5 files: no errors, no warnings")),
        ("hclx check -r broken", Fails("error[syntax]")),
        ("hclx check tested", Fails("a.tftest.hcl:2")),
        ("hclx check -r tested", Fails("Checked 1 module: 1 error")),
        ("hclx check tested/tests/a.tftest.hcl", Fails("a.tftest.hcl:2")),
        ("hclx check locked", Fails(".terraform.lock.hcl:1")),
        ("hclx check hidden/.old.tf hidden/main.tf", Says("", "Checked 1 module: no errors")),
        ("hclx check plain.hcl", Fails("nope")),
    ];
    assert_scripts(&folder, &cases);
}

#[test]
fn a_tracked_file_counts_although_git_would_ignore_it() {
    let folder = folder_with([(".gitignore", "build/"), ("build/main.tf", BAD), ("app/main.tf", GOOD)]);
    let cases = [
        ("git init -q . 2>/dev/null && hclx check -r", Says("", "Checked 1 module: no errors")),
        ("git add -f build && hclx check -r", Fails("Checked 2 modules: 1 error")),
        ("hclx check -r --exclude build", Says("", "Checked 1 module: no errors")),
    ];
    assert_scripts(&folder, &cases);
}

#[test]
fn explain() {
    let cases = [
        ("hclx explain cycle | grep -c 'error\\[cycle\\]'", Prints("1\n")),
        ("hclx explain | grep -c '^never-equal '", Prints("1\n")),
        ("hclx explain cycles", Fails("did you mean `cycle`?")),
    ];
    assert_scripts(&folder_with([]), &cases);
}
