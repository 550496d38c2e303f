//! Ignore comments.

use hclx::{Engine, InMemory, Inputs, Survey};

use crate::support::assert_all;

const HEAD: &str = "variable \"a\" { type = list(string) }\n";

fn engine(files: &[(&str, &str)]) -> Engine {
    let host = files.iter().fold(InMemory::new(), |host, (name, text)| host.file(name, *text));
    Engine::builder().host(host).build().unwrap()
}

#[test]
fn what_a_comment_covers() {
    let cases = [
        ("locals {\n# hclx:ignore never-equal\n\n/* other */\n# more\nx = var.a == []\n}", ""),
        (
            "locals {\n# hclx:ignore never-equal\nx = <<EOT\n}\n${var.a == []}\nEOT\ny = var.a == []\n}",
            "never-equal 8",
        ),
        (
            "// hclx:ignore never-equal, undeclared -- old-style code\nlocals {\nx = var.a == []\ny = nope\n}",
            "",
        ),
        (
            "# hclx:ignore never-equal as it was\nlocals { x = var.a == [] }\nlocals { y = var.a == [] }",
            "never-equal 4",
        ),
        (
            "locals {\nx = {\n# hclx:ignore never-equal\na = var.a == []\nb = var.a == []\n}\n}",
            "never-equal 6",
        ),
        (
            "locals {\r\nx = 1 # hclx:ignore never-equal\r\ny = var.a == []\r\n}",
            "unused-ignore 3, never-equal 4",
        ),
        ("locals { x = var.a == [] }\n# hclx:ignore-file never-equal\nlocals { y = var.a == [] }", ""),
        ("# hclx:ignore never-equal undeclared\nlocals { x = var.a == [] }", "unused-ignore 2"),
        ("# hclx:ignore never-equals\nlocals { x = var.a == [] }", "invalid-ignore 2, never-equal 3"),
        ("# hclx:ignore\nlocals { x = 1 }", "invalid-ignore 2"),
        ("# Write hclx:ignore to silence this.\nlocals { x = \"# hclx:ignore nope\" }", ""),
        ("# hclx:ignore unused\nlocals { x = 1 }", ""),
        ("# hclx:ignore cycle unused-ignore\nlocals { x = 1 }", ""),
    ];
    assert_all(&cases, |(text, wanted)| {
        let findings = engine(&[("main.tf", &format!("{HEAD}{text}"))]).load(".").unwrap().check();
        let found =
            findings.iter().map(|it| format!("{} {}", it.code(), it.location().unwrap().start().line));
        let found = Vec::from_iter(found).join(", ");
        if found == *wanted { Ok(()) } else { Err(format!("{text}\n  want {wanted}\n  got  {found}")) }
    });
}

#[test]
fn a_survey_reports_an_unused_comment_once_with_its_fix() {
    let call = "module \"c\" { source = \"../child\" }";
    let child = "locals {\n  # hclx:ignore cycle\n  a = 1\n}\n";
    let survey = engine(&[("a/main.tf", call), ("b/main.tf", call), ("child/main.tf", child)]).survey();
    let found = ["a", "b", "child", "child"].map(|path| survey.check(path, &Inputs::new()));
    assert_eq!(Survey::merge(found), []);
    let [warning] = &survey.unused_ignores()[..] else { panic!("one warning is wanted") };
    let edit = &warning.help()[0].edits()[0];
    assert_eq!(&child[edit.location.span.range()], "  # hclx:ignore cycle\n");
}
