//! Values from options, the environment and standard input.

use super::SECRET;
use crate::cli::commands::Expect::*;
use crate::cli::commands::assert_scripts;
use crate::support::folder_with;

fn project() -> tempfile::TempDir {
    folder_with([
        ("app/main.tf", "variable \"a\" { default = \"d\" }\nlocals { b = upper(var.a) }"),
        ("app/prod.tfvars", "a = \"file\""),
        ("app/.tfdata/environment", "prod"),
        ("secret/main.tf", SECRET),
        (
            "unreached/main.tf",
            "variable \"on\" { default = false }\noutput \"o\" { value = var.on ? [1].a : 0 }",
        ),
    ])
}

#[test]
fn the_environment() {
    let cases = [
        ("TF_DATA_DIR=.tfdata hclx eval app -e terraform.workspace", Prints("\"prod\"\n")),
        ("TF_CLI_ARGS='-lock=false -var \"a=x y\"' TF_VAR_a=z hclx eval app -e var.a", Prints("\"x y\"\n")),
        ("TF_CLI_ARGS_plan=-var-file=prod.tfvars hclx eval app -e var.a", Prints("\"file\"\n")),
        ("TF_CLI_ARGS_plan=-var=a=plan TF_CLI_ARGS=--var=a=all hclx eval app -e var.a", Prints("\"all\"\n")),
        ("TF_CLI_ARGS=-var=a=all hclx eval app -e var.a --var a=own", Prints("\"own\"\n")),
        ("TF_CLI_ARGS=-var-file=prod.tfvars hclx eval -e 1", Prints("1\n")),
        ("TF_CLI_ARGS='-var \"pw=hunter2' hclx eval secret", Fails("TF_CLI_ARGS has a quote")),
        ("TF_CLI_ARGS='-var hunter2' hclx eval secret", Fails("NAME=VALUE")),
    ];
    assert_scripts(&project(), &cases);
}

#[test]
fn scripts() {
    let cases = [
        ("hclx eval app -e var.a -e local.b", Prints("\"d\"\n\"D\"\n")),
        ("hclx eval app -e var.a -e local.b --raw", Prints("d\nD")),
        ("hclx eval app -e var -e local --json", Prints("{\"a\":\"d\"}\n{\"b\":\"D\"}\n")),
        ("hclx eval app -e 1 -e nope", Fails("nope")),
        ("hclx eval unreached -e local --var on=true", Prints("{}\n")),
        ("echo 'a = \"piped\"' | hclx eval app -e var.a --var-file -", Prints("\"piped\"\n")),
        ("echo '{\"a\": 1}' | hclx eval app -e var.a --var-file=-", Prints("1\n")),
        ("hclx eval - --var-file -", Misuse("only once")),
        (
            "hclx eval unreached 2>&1",
            Prints("`hclx check` finds 1 error in code that this run did not reach.\no = 0\n"),
        ),
    ];
    assert_scripts(&project(), &cases);
}

#[test]
fn wrong_usage_quotes_no_secret() {
    let split = || Misuse("neither an option nor a path");
    let cases = [
        ("hclx eval secret --var pw:hunter2", Misuse("NAME=VALUE")),
        ("hclx eval secret --var =hunter2", Misuse("NAME=VALUE")),
        ("hclx eval secret --var pw:hunter2=", Fails("not a valid one")),
        ("hclx eval secret --var pw hunter2", split()),
        ("hclx eval secret --var pw=a hunter2", split()),
        ("hclx eval -var=pw=a hunter2", split()),
        ("hclx check --var pw=a secret hunter2", split()),
        ("hclx --var pw = hunter2", split()),
        ("hclx eval secret --var pw=a --hunter2", split()),
        ("hclx eval secret --var pw=a --jsno", Misuse("--json")),
        ("hclx --var a=x eval app -e var.a", Prints("\"x\"\n")),
        ("hclx eval secret -e 'var.pw = hunter2'", Fails("error[syntax]")),
    ];
    assert_scripts(&project(), &cases);
}
