//! Baselines.

use super::{BAD, DOUBTFUL, SECRET};
use crate::cli::commands::Expect::*;
use crate::cli::commands::assert_scripts;
use crate::support::folder_with;

const WRITE: &str = "hclx check -r --write-baseline base.json 2>/dev/null";

/// Writes a baseline of a fresh repository, and then runs the script.
fn after_baseline(script: &str, expect: crate::cli::commands::Expect) {
    let untidy =
        "locals {\n a=[ \"${lookup(  {b=1},nope)}\", /* why */ ]\n}\nmodule \"c\" { source = \"../c\" }\n";
    let folder = folder_with([
        (".hclx.hcl", "baseline = \"base.json\""),
        ("a/main.tf", BAD),
        ("a/untidy.tf", untidy),
        ("b/main.tf", DOUBTFUL),
        ("c/main.tf", SECRET),
        ("d/main.tf", "variable \"n\" {\ntype = number\nsensitive = true\ndefault = \"hunter2\"\n}"),
    ]);
    assert_scripts(&folder, &[(&format!("{WRITE} && {script}"), expect)]);
}

#[test]
fn old_findings_stay_accepted() {
    let passes = || Says("", "no errors, no warnings, and 5 in the baseline.");
    for change in [
        "true",
        "for f in */*.tf; do (echo '# a'; echo; cat $f) >new && mv new $f; done",
        "hclx fmt -r >/dev/null",
        "sed -i.old 's/hunter2/a longer secret/' d/main.tf",
    ] {
        after_baseline(&format!("{change} && hclx check -r --deny-warnings"), passes());
    }
    after_baseline(
        "cd b && hclx check",
        Says("", "Checked 1 module: no errors, no warnings, and 1 in the baseline."),
    );
    after_baseline("rm .hclx.hcl && hclx check -r --baseline base.json", passes());
    after_baseline("grep -c hunter2 base.json; grep -c '\"count\":1}' base.json", Prints("0\n5\n"));
}

#[test]
fn new_findings_fail() {
    for change in [
        "echo 'output \"b\" { value = local.nope }' >>a/main.tf",
        "sed -i.old 's/local.nope/[local.nope, local.nope2]/' a/main.tf",
        "sed -i.old 's/local.nope/local.other/' a/main.tf",
        "sed -i.old 's/\"pw\"/\"word\"/' c/main.tf",
        "cp a/main.tf b/copy.tf",
    ] {
        after_baseline(&format!("{change} && hclx check -r"), Fails(": 1 error, no warnings"));
    }
}

#[test]
fn each_place_of_one_mistake_counts() {
    let head = "variable \"o\" { type = object({ id = string }) }\n";
    let uses = ["a", "b"].map(|name| format!("output \"{name}\" {{ value = var.o.idd }}\n")).concat();
    let cases = [
        (&*format!("{WRITE} && hclx check"), Says("", "and 2 in the baseline")),
        ("sed -i.old 2d main.tf && hclx check", Says("", "no errors, no warnings, and 1 in the baseline")),
        ("echo 'locals { c = var.o.idd }' >>main.tf && hclx check", Fails("main.tf:3")),
    ];
    let files = [("main.tf", &*format!("{head}{uses}")), (".hclx.hcl", "baseline = \"base.json\"")];
    assert_scripts(&folder_with(files), &cases);
}

#[test]
fn stale_entries_are_named_and_dropped() {
    after_baseline("rm -r b && hclx check -r", Says("", "  b/main.tf: never-equal in output.b.value\n"));
    after_baseline("rm a/main.tf && hclx check a --json | grep -c '\"file\"'", Prints("1\n"));
    after_baseline("rm -r b && hclx check -r a 2>&1 | grep -c stale; true", Prints("0\n"));
    let rewrite =
        "rm a/main.tf && hclx check a --write-baseline base.json 2>/dev/null && grep -c count base.json";
    after_baseline(rewrite, Prints("4\n"));
}

#[test]
fn a_broken_baseline_is_an_error() {
    after_baseline("rm base.json && hclx check c", Fails("base.json is not there"));
    after_baseline(
        "echo '\"hunter2\"' >base.json && hclx check c",
        Fails("base.json is malformed on line 1"),
    );
    after_baseline(
        "sed -i.old 's/version\": 1/version\": 2/' base.json && hclx check c",
        Fails("format version 2"),
    );
}
