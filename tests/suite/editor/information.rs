//! Hover, inlay hints, the outline, folding and quick fixes.

use hclx::Span;

use super::fixture::{Fixture, place};
use crate::support::assert_all;

const ALL: Span = Span { start: 0, end: u32::MAX };

const DECLARATIONS: &str = r#"
--- declarations.tf
variable "zones" {
  description = "Where *it* runs."
  type        = list(string)
  default     = ["a"]
}
variable "tls" {
  type    = object({ days = optional(number) })
  default = null
}
variable "password" {
  type      = string
  sensitive = true
}
locals { login = { user = "ada", password = var.password } }
--- terraform.tfvars
zones    = ["a", "b"]
password = "hunter2"
--- prod.tfvars
zones = ["a", "b", "c"]"#;

fn hover(fixture: &Fixture) -> String {
    let Some(hover) = fixture.workspace.hover(&fixture.path, fixture.offset) else { return String::new() };
    let value = hover.value.map(|value| Vec::from_iter(value.split_whitespace()).join(" "));
    let parts = [hover.heading, hover.notes.join(" "), hover.documentation.text, value.unwrap_or_default()];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" | ")
}

#[test]
fn hover_gives_the_type_the_description_and_the_value() {
    let zones = r#"var.zones: list(string) | Where *it* runs. | tolist([ "a", "b", ])"#;
    let cases = [
        ("locals { x = var.zo$0nes }", zones),
        ("locals { x = v$0ar.zones[0] }", zones),
        ("locals { $0x = length(var.zones) }", "local.x: number | 2"),
        ("output \"$0o\" { value = var.zones[1] }", "output.o: string | \"b\""),
        (
            "locals { x = var.$0tls }",
            "var.tls: object({days = optional(number)}) | May be null. | null /* object */",
        ),
        ("locals { x = local.login.$0user }", "local.login.user: string | \"ada\""),
        ("locals { x = [for zone in var.zones : $0zone] }", "zone: string"),
        ("locals { x = [for $0zone in var.zones : 1] }", "zone: string"),
        ("locals { x = [for var in [{ zones = 1 }] : var.$0zones] }", "var.zones: number"),
        ("resource \"cloud_server\" \"a\" { $0name = 1 }", "name: string | Required. | The name."),
        (
            "resource \"cloud_server\" \"a\" { name = 1 }\nlocals { x = cloud_server.a.$0name }",
            "cloud_server.a.name: string | The name. | \"1\"",
        ),
        (
            "resource \"cloud_server\" \"a\" { name = 1 }\nlocals { x = cloud_server.a.$0id }",
            "cloud_server.a.id: string | The id.",
        ),
        ("--- a.tfvars\n$0zones = []", "var.zones: list(string) | Where *it* runs."),
        ("locals { x = \"zo$0nes\" }", ""),
        ("--- plain.hcl\na = 2\nb = $0a * 2", "a: number | 2"),
    ];
    assert_all(&cases, |(text, expected)| {
        let found = hover(&Fixture::new(&format!("{text}{DECLARATIONS}")));
        (found == *expected).then_some(()).ok_or(format!("{text}\ngives {found}"))
    });
    assert!(hover(&Fixture::new("locals { x = up$0per(1) }")).starts_with("upper("));
}

#[test]
fn a_chosen_file_of_values_wins() {
    let mut fixture = Fixture::new(&format!("locals {{ $0x = length(var.zones) }}{DECLARATIONS}"));
    fixture.workspace.set_var_file(Some("prod.tfvars".into()));
    assert_eq!(hover(&fixture), "local.x: number | 3");
}

#[test]
fn no_hover_or_hint_shows_a_secret() {
    let texts = [
        "locals {\n x = upper(var.password)\n y = local.login\n z = [local.login.password, local.x]\n}",
        "locals { x = sensitive({ hunter2 = \"hunter2\" }) }\nlocals { y = local.x }",
        "output \"o\" {\n value = \"hunter2\"\n sensitive = true\n}",
        "variable \"v\" {\n default = \"hunter2\"\n ephemeral = true\n}\nlocals { x = var.v }",
        "variable \"v\" {\n default = \"hunter2\"\n sensitive = tr\n}\nlocals { x = var.v }",
        "variable \"v\" {\n default = \"hunter2\"\n sensitiv = true\n}\nlocals { x = var.v }",
        "variable \"v\" {\n default = \"hunter2\"\n type = list(\n sensitive = true\n}\nlocals { x = var.v }",
    ];
    for text in texts {
        let Fixture { workspace, files, .. } = Fixture::new(&format!("{text}{DECLARATIONS}"));
        for (path, text) in files {
            let hovers = Vec::from_iter((0..text.len()).filter_map(|offset| workspace.hover(&path, offset)));
            let shown = format!("{hovers:?} {:?}", workspace.inlay_hints(&path, ALL)).to_lowercase();
            assert!(!hovers.is_empty() && !shown.contains("hunter2"), "{text}\n{shown}");
        }
    }
}

#[test]
fn hints_give_types_and_counts() {
    let text = "locals {\n a = 1\n b = [for i, z in var.zones : z]\n}\n\
        resource \"a_b\" \"c\" { for_each = toset(var.zones) }\n\
        resource \"a_b\" \"d\" { count = length(a_b.c[\"a\"].id) }\n\
        resource \"a_b\" \"e\" { count = length(var.password) }";
    let Fixture { workspace, path, .. } = Fixture::new(&format!("{text}{DECLARATIONS}"));
    let hints = workspace.inlay_hints(path, ALL).into_iter();
    let hints =
        Vec::from_iter(hints.map(|hint| format!("{}{}", &text[hint.offset - 2..hint.offset], hint.label)));
    assert_eq!(hints, [" b: tuple(string...)", " i: number", " z: string", "c\"2 instances"]);
}

#[test]
fn the_outline_and_the_folds_follow_the_text() {
    let text = "# a\n# b\nlocals {\n  x = [\n    1,\n  ]\n}\nresource \"a_b\" \"c\" {\n  disk {}\n  y = (\n}";
    let Fixture { workspace, path, .. } = Fixture::new(&format!("{text}{DECLARATIONS}"));
    let outline = workspace.symbols(&path).into_iter().map(|symbol| (symbol.name, symbol.children.len()));
    assert_eq!(Vec::from_iter(outline), [("local.x".into(), 0), ("a_b.c".into(), 1)]);
    let line = |offset: u32| text[..offset as usize].matches('\n').count();
    let folds = workspace.folds(&path).into_iter().map(|fold| (line(fold.span.start), line(fold.span.end)));
    assert_eq!(Vec::from_iter(folds), [(0, 1), (2, 5), (3, 4), (7, 9)]);
    let found = workspace.search_symbols("VAR.zon").into_iter().map(|symbol| place(&symbol.location));
    assert_eq!(Vec::from_iter(found), ["declarations.tf:1:1"]);
}

#[test]
fn each_fix_ends_its_diagnostic() {
    let cases = [
        ("locals {\n  x = var.$0zone\n}", "Did you mean `zones`?", "locals {\n  x = var.zones\n}"),
        (
            "resource \"$0cloud_server\" \"a\" {}",
            "Add `name`",
            "resource \"cloud_server\" \"a\" {\n  name = \"\"\n}",
        ),
        (
            "module \"$0m\" { source = \"./c\" }\n--- c/main.tf\nvariable \"n\" { type = number }",
            "Add `n`",
            "module \"m\" {\n  source = \"./c\"\n  n = 0\n}",
        ),
        (
            "locals {\n  x = var.tls.$0a\n}",
            "Ignore `missing-attribute` here",
            "locals {\n  # hclx:ignore missing-attribute\n  x",
        ),
    ];
    for (text, title, expected) in cases {
        let fixture = Fixture::new(&format!("{text}{DECLARATIONS}"));
        let fixes = fixture.workspace.fixes(&fixture.path, Span::new(fixture.offset, fixture.offset));
        let fix = fixes.iter().find(|fix| fix.title == title).unwrap_or_else(|| panic!("{text}\n{fixes:?}"));
        let edited = fixture.edited(&fix.edits);
        assert!(edited.starts_with(expected), "{edited}");
        let after = Fixture::new(&edited).workspace.check("/w").diagnostics;
        assert!(after.iter().all(|found| found.code() != fix.diagnostic.code()), "{after:?}");
    }
}

#[test]
fn a_template_is_checked_with_what_its_call_gives() {
    let fixture = Fixture::new(
        "locals { x = templatefile(\"${path.module}/a.tftpl\", { host = { name = 1 } }) }\n--- a.tftpl\n\n${host.nmae}",
    );
    let found = fixture.workspace.check("/w/a.tftpl").diagnostics;
    assert_eq!(Vec::from_iter(found.iter().map(|found| place(found.location().unwrap()))), ["a.tftpl:2:7"]);
}
