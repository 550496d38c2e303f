//! The mistakes that are found in libraries and in their callers.

use hclx::{Code, Inputs};

use super::{IMPORT, brief, doubling, importing, load};
use crate::support::assert_all;

const GENERIC: &str = r#"
function "same" {
  parameter "x" {}
  return = param.x
}
function "names" {
  parameter "items" {}
  return = [for item in param.items : symbols::same(item).name]
}
function "label" {
  parameter "by_name" { type = bool }
  parameter "x" {}
  return = param.by_name ? param.x.name : param.x.id
}
function "shout" {
  parameter "x" {}
  locals { text = param.x }
  return = upper(local.text)
}
function "or_else" {
  parameter "x" {}
  parameter "fallback" {}
  return = param.x != null ? param.x : param.fallback
}
function "all" {
  parameter "items" { variadic = true }
  return = param.items
}
"#;

const VARIABLES: &str = r#"
variable "flag" { type = bool }
variable "servers" { type = list(object({ name = string, zone = optional(string) })) }
variable "ids" { type = list(object({ id = number })) }
"#;

#[test]
fn each_call_of_a_generic_function_has_its_own_type() {
    let session = importing(GENERIC, VARIABLES).session(&Inputs::new().allow_unset(true)).unwrap();
    let cases = [
        ("symbols::lib::same(var.flag)", "bool"),
        ("symbols::lib::same(var.ids)[0].id", "number"),
        ("symbols::lib::names(var.servers)", "tuple(string...)"),
        ("symbols::lib::label(false, var.ids[0])", "number"),
        ("symbols::lib::all(var.flag, var.flag)", "list(bool)"),
    ];
    assert_all(&cases, |&(expr, wanted)| match session.type_of(&expr.into()).map(|ty| ty.to_string()) {
        Ok(found) if found == wanted => Ok(()),
        found => Err(format!("{expr} is {found:?}")),
    });
}

#[test]
fn mistakes_and_nulls_are_followed_through_calls() {
    let cases = [
        ("symbols::lib::same(var.servers[0]).nmae", &["missing-attribute .nmae"][..]),
        ("symbols::lib::names(var.ids)", &["call-failed symbols::lib::names(var.ids)"]),
        ("symbols::lib::label(var.flag, var.ids[0])", &[]),
        (
            "upper(symbols::lib::same(var.servers[0].zone))",
            &["possible-null symbols::lib::same(var.servers[0].zone)"],
        ),
        ("symbols::lib::shout(var.servers[0].zone)", &["possible-null local.text"]),
        ("upper(symbols::lib::or_else(var.servers[0].zone, \"a\"))", &[]),
    ];
    assert_all(&cases, |(expr, wanted)| {
        let found = importing(GENERIC, &format!("{VARIABLES}output \"o\" {{ value = {expr} }}")).check();
        if brief(&found) == *wanted { Ok(()) } else { Err(format!("{expr} gives {:?}", brief(&found))) }
    });
}

#[test]
fn a_mistake_in_a_library_is_reported_once() {
    let function = |body: &str| format!("function \"f\" {{\n{}\n}}", body.replace("; ", "\n"));
    let with_x = |body: &str| function(&format!("parameter \"x\" {{ type = number }}; {body}"));
    let cases = [
        (with_x("return = param.x.a"), "missing-attribute .a", ""),
        (with_x("return = param.y"), "undeclared param.y", "`x`"),
        (with_x("return = x"), "undeclared x", "`param.x`"),
        (with_x("return = var.x"), "undeclared var", "only `param`"),
        (with_x("return = symbols::g()"), "undeclared symbols::g", "no function"),
        (with_x("return = value.v"), "undeclared value.v", "no value"),
        (with_x("return = symbols.other.v"), "undeclared symbols.other", "no library"),
        (with_x("return = symbols::f(1)"), "cycle \"f\"", "f → f"),
        (
            with_x("locals { a = local.b }; locals { b = local.a }; return = local.a"),
            "cycle b",
            "local.b → local.a → local.b",
        ),
        (with_x("type = bool; return = param.x"), "invalid-output param.x", "function's type"),
        (with_x("parameter \"x\" { variadic = true }; return = 1"), "duplicate \"x\"", "param.x"),
        (with_x("return = param."), "syntax ", "after the dot"),
        (with_x(""), "invalid-block function \"f\"", "`return`"),
        (function("parameter \"x\" { type = symbols::t() }; return = 1"), "undeclared symbols::t", "no type"),
        (
            with_x("return = 1") + "\ntypedef \"t\" { type = list(symbols::t()) }",
            "cycle \"t\"",
            "contains itself",
        ),
        (with_x("return = value.v") + "\nvalues { v = symbols::f(1) }", "cycle v", "value.v → f → value.v"),
        (with_x("return = 1") + "\nfunction \"f\" { return = 2 }", "duplicate \"f\"", ""),
        (with_x("return = 1") + "\nlanguage { edition = \"x\" }", "invalid-block \"x\"", "experimental2026"),
        (with_x("return = 1") + "\nvariable \"v\" {}", "invalid-block variable \"v\"", ""),
        (with_x("return = 1") + "\nsymbols \"me\" { source = \"./\" }", "cycle \"./\"", "lib → lib"),
        (with_x("return = 1") + "\nsymbols \"no\" { source = \"../\" }", "unreadable \"../\"", "no .sym.hcl"),
    ];
    assert_all(&cases, |(library, wanted, words)| {
        let caller = importing(library, "output \"o\" { value = symbols::lib::f(1) }").check();
        let alone = load(&[("lib/a.sym.hcl", library)], "lib").check();
        match brief(&caller) == [*wanted]
            && brief(&alone) == [*wanted]
            && caller[0].to_string().contains(words)
        {
            true => Ok(()),
            false => {
                Err(format!("{library}\ngives {:?} and {:?}: {caller:?}", brief(&caller), brief(&alone)))
            }
        }
    });
}

#[test]
fn a_module_is_told_that_opentofu_needs_the_experiment() {
    let files = [("lib/a.sym.hcl", ""), ("main.tf", IMPORT.split_once('\n').unwrap().1)];
    assert_eq!(brief(&load(&files, ".").check()), ["non-portable symbols \"lib\""]);
}

#[test]
fn functions_that_call_functions_do_not_blow_the_checker_up() {
    let caller = "variable \"n\" { default = 1 }\noutput \"o\" { value = symbols::lib::f0(var.n) + symbols::lib::f0(1) }";
    for calls in [["param.x", "param.x"], ["[param.x]", "{ a = param.x }"]] {
        assert_eq!(importing(&doubling(30, calls), caller).check(), []);
    }
}

#[test]
fn chains_of_types_and_of_calls_end_at_a_limit() {
    let typedef =
        |n: usize| format!("typedef \"t{}\" {{ type = tuple([symbols::t{n}(), symbols::t{n}()]) }}\n", n + 1);
    let types = "typedef \"t0\" { type = string }\n".to_owned() + &String::from_iter((0..30).map(typedef));
    for library in [types, doubling(1000, ["1", "2"])] {
        let errors = importing(&library, "").errors();
        assert_eq!(Vec::from_iter(errors.iter().map(|error| error.code())), [Code::Limit]);
    }
}

#[test]
fn a_library_that_is_cut_anywhere_still_loads() {
    let library =
        std::fs::read_to_string(crate::support::corpus("examples/symbols/lib/subnets.sym.hcl")).unwrap();
    let caller = "output \"o\" { value = symbols::lib::prefix_for(1) }";
    for (_, span) in hclx::syntax::tokens(&library).step_by(3) {
        let rest = &library[span.range().start..];
        let cut = [&library[..span.range().start], &rest[rest.find('\n').unwrap()..]].concat();
        let has_syntax_error = !crate::syntax::native::body(&cut).1.is_empty();
        let findings = importing(&cut, caller).check();
        assert_eq!(findings.iter().any(|finding| finding.code() == Code::Syntax), has_syntax_error, "{cut}");
    }
}
