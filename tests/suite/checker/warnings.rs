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
        if found.eq(wanted.iter().copied()) {
            Ok(())
        } else {
            Err(findings.iter().fold(text.to_string(), |all, found| format!("{all}\n{found}")))
        }
    });
}

#[test]
fn code_that_cannot_do_what_was_meant_gets_a_warning() {
    assert_findings(&[
        ("locals { a = var.names == [] }", &[("never-equal", 1)]),
        (r#"locals { a = [for n in var.names : var.size != "1"] }"#, &[("never-equal", 1)]),
        ("locals { a = [var.names == null, var.names == tolist([]), [for n in var.names : n] == []] }", &[]),
        ("locals { a = try(var.site.domian, null) }", &[("never-succeeds", 1)]),
        ("locals { a = [for r in [{ from_port = 1 }] : try(r.to_port, r.from_port)] }", &[]),
        ("locals { a = [for r in [{ port = var.size }] : try(r.prot, 0)] }", &[("never-succeeds", 1)]),
        ("locals { a = try(var.site.colour, null) }", &[("never-succeeds", 1)]),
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
    let (dropped, in_local) = (&[("dropped-attribute", 3)][..], &[("dropped-attribute", 5)][..]);
    assert_findings(&[
        (&call(r#"{ domain = "a", colour = 1 }"#), dropped),
        (&call("merge(var.site, { colour = 1 })"), dropped),
        (&local(r#"{ domain = "a", colour = 1 }"#), in_local),
        (&local(r#"merge({ domain = "a" }, { colour = 1 })"#), in_local),
        (&shared(r#"{ domain = "a", prot = 1 }"#), in_local),
        (&call("{\ndomain = \"a\"\ncolour = 1\n}"), in_local),
        (&call("merge(var.site, { ttl = 1 })"), &[]),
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
        (r#"locals { a = var.size > 0 ? true : tobool("[ERROR]") }"#, &[]),
        ("locals { why = \"it is too small\" }\nlocals { a = var.size > 0 || tobool(local.why) }", &[]),
        (r#"locals { a = var.size > 0 ? "" : cidrhost("not a prefix", 1) }"#, invalid),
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
        ("locals { a = var.site.nope }\nlocals { b = var.site.nope.x }", missing),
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

#[test]
fn a_loop_over_a_record_has_only_its_keys() {
    let copy = |read: &str| {
        format!(
            "locals {{ site = {{ for k, v in var.site : k => v if v != null }} }}\nlocals {{ a = {read} }}"
        )
    };
    assert_findings(&[
        (&copy("local.site.domain"), &[]),
        (&copy("local.site.domian"), &[("missing-attribute", 2)]),
        (&copy("try(local.site.domian, 1)"), &[("never-succeeds", 2)]),
        (&copy("try(local.site.colour, 1)"), &[]),
    ]);
}

#[test]
fn each_arm_of_a_conditional_must_fit() {
    let call = |port: &str| {
        format!("module \"m\" {{\nsource = \"./child\"\nsite = {{ domain = \"a\", port = ({port}) }}\n}}")
    };
    let output = "output \"o\" {\ntype = number\nvalue = var.size > 0 ? 1 : \"none\"\n}";
    assert_findings(&[
        (&call("var.size > 0 ? 443 :\n\"http\""), &[("invalid-variable", 4)]),
        (&call("var.size > 0 ? 443 : var.size < 0 ? \"80\" :\n\"http\""), &[("invalid-variable", 4)]),
        (&call("var.size > 0 ? 443 : \"80\""), &[]),
        (&call("var.size > 0 ? var.site.domain : null"), &[]),
        (&call("true ? 443 : \"http\""), &[]),
        (output, &[("invalid-output", 3)]),
        ("locals { a = abs(var.size > 0 ? 1 : \"none\") }", &[("invalid-argument", 1)]),
    ]);
}

#[test]
fn advice_fits_what_was_written() {
    let cases = [
        ("var.names != []", "`length(…) > 0`"),
        ("var.names == []", "`length(…) == 0`"),
        ("var.pools.disk.size", r#"as in `["…"].disk.size`"#),
    ];
    assert_all(&cases, |(expr, advice)| {
        let pools = "variable \"pools\" { type = map(object({ disk = object({ size = number }) })) }";
        let text = format!("{VARIABLES}{pools}\nlocals {{ a = {expr} }}");
        let folder = folder_with([("main.tf", text.as_str())]);
        match engine_in(folder.path()).build().unwrap().load(".").unwrap().check().as_slice() {
            [only] if only.to_string().contains(advice) => Ok(()),
            other => Err(format!("{expr}\n{other:#?}")),
        }
    });
}

#[test]
fn a_deprecation_is_reported_where_it_is_met() {
    let old = "variable \"old\" {\ndefault = 0\ndeprecated = \"Use new.\"\n}\n\
               output \"old\" {\nvalue = 1\ndeprecated = \"Use new.\"\n}";
    let call = |source: &str, rest: &str| format!("module \"m\" {{\nsource = \"{source}\"\n{rest}\n}}\n");
    let ignoring = "ignore_nested_deprecations = true";
    let cases = [
        (call("./old", "old = 1"), vec![("main.tf", 3)]),
        (call("./old", "old = null"), vec![]),
        (call("./old", ignoring) + "locals { a = module.m.old }", vec![("main.tf", 5)]),
        (call("./old", "count = 1") + "locals { a = module.m[*].old }", vec![("main.tf", 5)]),
        (call("./old", "") + "output \"a\" {\nvalue = module.m.old\ndeprecated = \"Gone.\"\n}", vec![]),
        (call("./between", ""), vec![("between/main.tf", 3)]),
        (call("./between", ignoring), vec![]),
    ];
    assert_all(&cases, |(text, wanted)| {
        let between = call("../old", "old = 1");
        let folder =
            folder_with([("main.tf", text.as_str()), ("old/main.tf", old), ("between/main.tf", &between)]);
        let findings = engine_in(folder.path()).build().unwrap().load(".").unwrap().check();
        let places = findings.iter().map(|found| found.location().unwrap());
        let is_right = places.map(|at| (at.source.name(), at.start().line)).eq(wanted.iter().copied())
            && findings
                .iter()
                .all(|found| found.code().name() == "deprecated" && found.notes() == ["Use new."]);
        if is_right { Ok(()) } else { Err(format!("{text}\n{findings:#?}")) }
    });
}
