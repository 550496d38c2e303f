//! Warnings, comments that silence a report, and one report for each mistake.

use hclx::{Inputs, Survey};

use crate::support::{assert_all, engine_in, folder_with};

const VARIABLES: &str = r#"
variable "names" { type = list(string) }
variable "size" { type = number }
variable "site" { type = object({ domain = string, ttl = number, tls = optional(bool) }) }
"#;

const CHILD: &str = r#"
variable "site" { type = object({ domain = string, port = optional(number) }) }
"#;

/// Checks each text as `main.tf`, beside the variables and a child, for exactly these codes and lines.
fn assert_findings(cases: &[(&str, &[(&str, usize)])]) {
    assert_all(cases, |(text, wanted)| {
        let folder = folder_with([("main.tf", *text), ("variables.tf", VARIABLES), ("child/main.tf", CHILD)]);
        let findings = engine_in(folder.path()).build().unwrap().survey().check(".", &Inputs::new());
        let found =
            findings.iter().map(|found| (found.code().name(), found.location().unwrap().start().line));
        if found.eq(wanted.iter().copied()) { Ok(()) } else { Err(format!("{text}\n{findings:#?}")) }
    });
}

#[test]
fn code_that_cannot_do_what_was_meant_gets_a_warning() {
    assert_findings(&[
        ("locals { a = var.names == [] }", &[("never-equal", 1)]),
        (r#"locals { a = [for n in var.names : var.size != "1"] }"#, &[("never-equal", 1)]),
        ("locals { a = [var.names == null, var.names == tolist([]), [for n in var.names : n] == []] }", &[]),
        ("locals { a = try(var.site.domian, null) }", &[("never-succeeds", 1)]),
        ("locals { a = can(var.size.value) }", &[("never-succeeds", 1)]),
        ("locals { a = [try(var.names[3], null), can(tonumber(var.site.domain))] }", &[]),
        ("locals { a = false ? try(var.site.domian, var.names == []) : true }", &[]),
        ("locals { a = var.names[1:] }", &[("non-portable", 1)]),
    ]);
}

#[test]
fn a_splat_gets_a_warning_only_where_it_is_meant_for_the_values_of_a_map() {
    let over = |ty: &str| format!("variable \"it\" {{ type = {ty} }}\nlocals {{ a = var.it[*].id }}");
    let instances = "resource \"a\" \"b\" { for_each = toset(var.names) }\nlocals { a = a.b[*].id }";
    let warned = &[("splat-over-map", 2)][..];
    assert_findings(&[
        (&over("map(object({ id = string }))"), warned),
        (instances, warned),
        (&over("map(string)"), &[]),
        (&over("map(any)"), &[]),
        (&over("object({ id = object({ id = string }) })"), &[]),
    ]);
}

#[test]
fn a_dropped_attribute_is_reported_unless_the_value_has_other_uses() {
    let call = |site: &str| format!("module \"m\" {{\nsource = \"./child\"\nsite = {site}\n}}\n");
    let local = |value: &str| format!("{}locals {{ site = {value} }}\n", call("local.site"));
    let shared = |value: &str| format!("{}output \"site\" {{ value = local.site }}", local(value));
    let dropped = &[("dropped-attribute", 3)][..];
    assert_findings(&[
        (&call(r#"{ domain = "a", colour = 1 }"#), dropped),
        (&call("merge(var.site, { colour = 1 })"), dropped),
        (&local(r#"{ domain = "a", colour = 1 }"#), dropped),
        (&local(r#"merge({ domain = "a" }, { colour = 1 })"#), dropped),
        (&shared(r#"{ domain = "a", prot = 1 }"#), dropped),
        (&shared(r#"{ domain = "a", colour = 1 }"#), &[]),
        (&shared(r#"{ domain = "a", port_sets = { web = [80] } }"#), &[]),
        (&call("var.site"), &[]),
    ]);
}

#[test]
fn a_file_of_values_is_checked_for_dropped_attributes() {
    let values = "site = {\n  domain = \"a\"\n  colour = 1\n}\n";
    let folder = folder_with([("main.tf", CHILD), ("prod.tfvars", values)]);
    let inputs = Inputs::new().file("prod.tfvars");
    let findings = engine_in(folder.path()).build().unwrap().survey().check(".", &inputs);
    let found = findings.iter().map(|found| (found.code().name(), found.location().unwrap().start().line));
    assert_eq!(Vec::from_iter(found), [("dropped-attribute", 3)]);
}

#[test]
fn a_comment_silences_its_codes_on_one_line() {
    assert_findings(&[
        ("locals { a = var.names == [] } # hclx:ignore never-equal", &[]),
        (
            "// hclx:ignore never-equal, missing-attribute\r\nlocals { a = [var.names == [], var.size.x] }",
            &[],
        ),
        ("locals { a = var.names == [] /* hclx:ignore never-equal*/ }", &[]),
        ("locals { a = var.names == [] } # hclx:ignore non-portable", &[("never-equal", 1)]),
        ("locals { a = 1 } # hclx:ignore never-equal\nlocals { b = var.names == [] }", &[("never-equal", 2)]),
        ("locals { a = [var.names == [], \"# hclx:ignore never-equal\"] }", &[("never-equal", 1)]),
    ]);
}

#[test]
fn only_a_branch_with_a_message_fails_on_purpose() {
    let invalid = &[("invalid-argument", 1)][..];
    assert_findings(&[
        (r#"locals { a = var.size > 0 ? true : tobool("size is too small") }"#, &[]),
        (r#"locals { a = var.size > 0 ? true : tobool("yes") }"#, invalid),
        (r#"locals { a = tobool("size is too small") }"#, invalid),
    ]);
}

#[test]
fn one_mistake_gives_one_report() {
    let missing = &[("missing-attribute", 1)][..];
    assert_findings(&[
        ("locals { a = var.site.nope }\nlocals { b = upper(local.a.x) + local.a[0] }", missing),
        ("locals { a = [for n in var.names : n.id] }\nlocals { b = [for x in local.a : x.y] }", missing),
        ("locals { a = merge(var.site, { b = var.size.x }) }\nlocals { b = local.a.b }", missing),
        ("locals { a = try(var.site.nope, var.site.never) }", &[("call-failed", 1)]),
        ("locals { a = upper(try(module.nope.name, null)) }", &[("undeclared", 1)]),
        ("locals { a = var.site.nope }\nlocals { b = upper(try(local.a, null)) }", missing),
        ("locals { a = can(upper(try(var.site.nope, null))) }", &[("never-succeeds", 1)]),
    ]);
}

#[test]
fn a_mistake_in_a_dynamic_block_points_to_its_iterator() {
    let cases = [
        ("each.value", "write `rule.value`"),
        ("ingress.key", "write `rule.key`"),
        ("rule.port", "did you mean `value.port`?"),
        ("rule.default_value", "did you mean `value.default_value`?"),
        ("rule.values", "did you mean `value`?"),
    ];
    assert_all(&cases, |(expr, advice)| {
        let block = format!("dynamic \"rule\" {{\nfor_each = var.rules\ncontent {{ a = {expr} }}\n}}");
        let text = format!("variable \"rules\" {{}}\nresource \"a\" \"b\" {{\n{block}\n}}");
        let folder = folder_with([("main.tf", text.as_str())]);
        match engine_in(folder.path()).build().unwrap().survey().check(".", &Inputs::new()).as_slice() {
            [only] if only.to_string().contains(advice) => Ok(()),
            other => Err(format!("{expr}\n{other:#?}")),
        }
    });
}

#[test]
fn a_mistake_in_a_child_is_reported_once_for_all_its_callers() {
    let call = "module \"m\" {\n  source = \"../child\"\n}\n";
    let folder =
        folder_with([("a/main.tf", call), ("b/main.tf", call), ("child/main.tf", "locals { a = 1 + true }")]);
    let survey = engine_in(folder.path()).build().unwrap().survey();
    let findings = Survey::merge(["a", "b", "child"].map(|path| survey.check(path, &Inputs::new())));
    assert_eq!(Vec::from_iter(findings.iter().map(|found| found.code().name())), ["invalid-operand"]);
}
