//! `hclx check`: what it visits, and how it reports.

use serde_json::json;
use tempfile::TempDir;

use crate::cli::commands::Expect::{Fails, Prints, Says};
use crate::cli::commands::assert_scripts;
use crate::editor::repl_screen::Terminal;
use crate::program::{hclx, run};
use crate::support::{Json, folder_with};

const GOOD: &str = "variable \"size\" { type = number }";
const BAD: &str = "locals { a = local.nope }";
const DOUBTFUL: &str = "variable \"a\" { type = list(string) }\nlocals { b = var.a == [] }";

fn project() -> TempDir {
    folder_with([
        ("tree/.gitignore", "build/"),
        ("tree/build/main.tf", BAD),
        ("tree/good/main.tf", GOOD),
        ("tree/good/other.tofu", ""),
        ("tree/good/.terraform/modules/x/main.tf", BAD),
        ("tree/.hidden/main.tf", GOOD),
        ("callers/a/main.tf", "module \"bad\" { source = \"../bad\" }"),
        ("callers/b/main.tf", "module \"bad\" { source = \"../bad\" }"),
        ("callers/bad/main.tf", BAD),
        ("home/.gitignore", "*"),
        ("home/repository/.git/HEAD", ""),
        ("home/repository/.gitignore", "build/"),
        ("home/repository/src/main.tf", GOOD),
        ("home/repository/src/build/main.tf", BAD),
        ("doubtful/main.tf", DOUBTFUL),
        ("wrong.tfvars", "size = \"large\""),
        ("plain.hcl", "a = 1"),
    ])
}

#[test]
fn verdicts() {
    let cases = [
        ("cd tree/good && hclx check", Says("", "Checked 1 module: no errors, no warnings.")),
        ("hclx check tree/good/main.tf ./tree/good/ plain.hcl", Says("", "Checked 1 module and 1 file:")),
        ("hclx check -r tree", Says("", "Checked 2 modules: no errors")),
        ("hclx check -r home/repository/src", Says("", "Checked 1 module: no errors, no warnings")),
        ("hclx check -r tree/build", Fails("local.nope")),
        ("hclx check -r callers", Fails("Checked 3 modules: 1 error, no warnings.")),
        ("hclx check tree", Says("", "with -r")),
        ("mkdir none && hclx check -r none --deny-warnings", Fails("there is no module here")),
        ("hclx check tree/good/absent.tf", Fails("absent.tf")),
        ("hclx check doubtful", Says("", "no errors, 1 warning.")),
        ("hclx check doubtful --deny-warnings", Fails("never-equal")),
        ("hclx check tree/good --var-file wrong.tfvars", Fails("wrong.tfvars:1")),
        ("TF_VAR_size=large hclx check tree/good", Says("", "no errors")),
        ("echo 'a = b' | hclx check - plain.hcl", Fails("<stdin>:1:5")),
    ];
    assert_scripts(&project(), &cases);
}

#[test]
fn many_findings_come_in_order_and_are_cut_short() {
    let names = Vec::from_iter((100..230).map(|number| format!("m{number}/main.tf")));
    let files = names.iter().map(|name| (name.as_str(), BAD)).chain([("a/main.tf", DOUBTFUL)]);
    let cases = [
        (
            "hclx check -r",
            Fails(
                "Not shown: 30 errors, 1 warning (30 undeclared, 1 never-equal).\nChecked 131 modules: 130 errors, 1 warning.",
            ),
        ),
        ("hclx check -r 2>&1 | grep -c '^error'", Prints("100\n")),
        (
            "hclx check -r --json | grep filename | tee names | wc -l | tr -d ' '; sort -c names",
            Prints("131\n"),
        ),
    ];
    assert_scripts(&folder_with(files), &cases);
}

#[test]
fn json_is_that_of_validate() {
    let ran = run(hclx(project().path()).args(["check", "callers/bad", "-json"]), "");
    let mut report: Json = serde_json::from_str(&ran.out).unwrap();
    for wording in ["summary", "detail"] {
        assert_ne!(report["diagnostics"][0].as_object_mut().unwrap().remove(wording).unwrap(), "");
    }
    let point = |byte: usize| json!({ "line": 1, "column": byte + 1, "byte": byte });
    let range = json!({ "filename": "callers/bad/main.tf", "start": point(13), "end": point(23) });
    let snippet = json!({
        "context": "locals", "code": BAD, "start_line": 1, "highlight_start_offset": 13, "highlight_end_offset": 23, "values": [],
    });
    let wanted = json!({
        "format_version": "1.0",
        "valid": false,
        "error_count": 1,
        "warning_count": 0,
        "diagnostics": [{ "severity": "error", "code": "undeclared", "range": range, "snippet": snippet }],
    });
    assert_eq!((ran.status, report, ran.err.as_str()), (Some(1), wanted, ""));
}

#[test]
fn a_slow_run_shows_its_progress_on_a_terminal() {
    let folder = project();
    // Standard input keeps the run waiting until it is closed.
    let mut terminal = Terminal::start(folder.path(), &["check", "-", "tree/good"], &[]);
    terminal.wait(|screen| screen.contents().contains("Checking: 1 of 2"));
    terminal.press("\x04");
    let screen = terminal.wait(|screen| screen.contents().contains("warnings."));
    assert_eq!(screen, "Checked 1 module and 1 file: no errors, no warnings.");
}

#[test]
fn a_terminal_gets_colour_unless_it_is_refused() {
    let folder = project();
    for (flag, no_color, is_coloured) in [("-r", "", true), ("-r", "1", false), ("-no-color", "", false)] {
        let mut terminal =
            Terminal::start(folder.path(), &["check", "callers/bad", flag], &[("NO_COLOR", no_color)]);
        terminal.wait(|screen| screen.contents().contains("Checked"));
        let colour = terminal.screen().cell(0, 0).unwrap().fgcolor();
        assert_eq!(colour != vt100::Color::Default, is_coloured, "{flag} NO_COLOR={no_color}");
    }
}
