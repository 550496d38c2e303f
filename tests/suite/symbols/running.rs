//! What symbols evaluate to, wherever they are imported.

use hclx::{Code, Engine, Inputs, Limits, Source};

use super::{IMPORT, brief, doubling, eval, host, importing, load};
use crate::support::assert_all;

const LIBRARY: &str = r#"
typedef "port" { type = number }
typedef "server" { type = object({ name = string, port = optional(symbols::port(), 80) }) }
values {
  loud  = upper(value.quiet)
  quiet = "hi"
  key   = sensitive("hunter2")
}
function "port" {
  parameter "server" { type = symbols::server() }
  return = param.server.port
}
function "same" {
  parameter "x" {}
  return = param.x
}
function "first" {
  parameter "rest" { variadic = true }
  parameter "x" {}
  return = [param.x, param.rest][0]
}
function "all" {
  parameter "items" { variadic = true }
  return = param.items
}
function "texts" {
  type = set(string)
  parameter "items" {
    type     = number
    variadic = true
    validation {
      condition     = length(param.items) < 3
      error_message = "${length(param.items)} are too many"
    }
  }
  return = param.items
}
function "strict" {
  type = list(string)
  parameter "x" {
    allow_null    = false
    allow_unknown = false
  }
  return = ["called"]
}
function "pick" {
  parameter "key" {}
  locals {
    found  = local.table[param.key]
    unused = tonumber(param.key)
  }
  locals { table = { a = value.loud } }
  return = local.found
}
function "as_server" {
  parameter "x" {}
  return = convert(param.x, symbols::server())
}
"#;

const MODULE: &str = r#"
variable "unset" { type = string }
variable "server" {
  type    = symbols::lib::server()
  default = { name = symbols.lib.quiet }
}
"#;

#[test]
fn symbols_give_their_values() {
    let module = importing(LIBRARY, MODULE);
    let cases = [
        ("symbols.lib.loud", r#""HI""#),
        ("keys(symbols.lib)", r#"[ "key", "loud", "quiet", ]"#),
        ("symbols.lib.key", "(sensitive value)"),
        ("var.server", r#"{ "name" = "hi" "port" = 80 }"#),
        ("symbols::lib::port({ name = 1 })", "80"),
        ("symbols::lib::port({ name = 1, port = \"8\" })", "8"),
        ("symbols::lib::as_server({ name = 1 }).port", "80"),
        ("symbols::lib::same(null)", "null"),
        ("symbols::lib::first(1, 2, 3)", "1"),
        ("symbols::lib::all([1, 2]...)", "tolist([ 1, 2, ])"),
        ("symbols::lib::all(1, \"a\")", r#"[ 1, "a", ]"#),
        ("symbols::lib::texts()", "toset([])"),
        ("symbols::lib::texts(\"01\", 1)", r#"toset([ "1", ])"#),
        ("symbols::lib::pick(\"a\")", r#""HI""#),
        ("try(symbols::lib::pick(\"b\"), 0)", "0"),
        ("symbols::lib::first(1, var.unset)", "1"),
        ("symbols::lib::strict(var.unset)", "(known after apply)"),
        ("symbols::lib::same([sensitive(1), 2])", "[ (sensitive value), 2, ]"),
        ("templatestring(\"$${symbols::lib::same(1)}\", {})", "1"),
        ("[for symbols in [{ lib = 1 }] : symbols.lib]", "[ 1, ]"),
    ];
    assert_all(&cases, |(expr, wanted)| match eval(&module, expr) {
        Ok(found) if found == *wanted => Ok(()),
        found => Err(format!("{expr} gives {found:?}")),
    });
}

#[test]
fn an_error_shows_the_call_and_the_place_inside() {
    let module = importing(LIBRARY, MODULE);
    let cases = [
        ("symbols::lib::pick(\"b\")", &["<input>:1:1", "lib/a.sym.hcl:", "local.table[param.key]"][..]),
        ("symbols::lib::texts(1, 2, 3)", &["3 are too many", "length(param.items) < 3"]),
        ("symbols::lib::port({})", &["wrong type", "name"]),
        ("symbols::lib::strict(null)", &["must not be null"]),
        ("symbols::lib::same()", &["too few", "same(x: any)"]),
        ("symbols::lib::sane(1)", &["did you mean `same`"]),
        ("try(symbols::lob::same(1), 0)", &["did you mean `lib`"]),
        ("symbols::same(1)", &["library's name is missing"]),
        ("symbols.lib.lod", &["did you mean `loud`"]),
    ];
    assert_all(&cases, |(expr, parts)| match eval(&module, expr).map_err(|error| error.to_string()) {
        Err(message) if parts.iter().all(|part| message.contains(part)) => Ok(()),
        found => Err(format!("{expr} gives {}", found.unwrap_or_else(|message| message))),
    });
}

#[test]
fn no_error_shows_a_secret() {
    let module = importing(LIBRARY, MODULE);
    for expr in
        ["symbols::lib::pick(symbols.lib.key)", "symbols::lib::texts(symbols.lib.key)", "symbols.lib.key + 1"]
    {
        let message = eval(&module, expr).unwrap_err().to_string();
        assert!(!message.contains("hunter2"), "{message}");
    }
    let broken = importing("values { key = [sensitive(\"hunter2\"), value.nothing] }", "").check();
    assert!(broken.len() == 1 && !broken[0].to_string().contains("hunter2"), "{broken:?}");
}

#[test]
fn calls_count_against_the_step_limit() {
    let mut limits = Limits::default();
    limits.steps = 100_000;
    let library = doubling(30, ["param.x", "param.x"]);
    let engine = Engine::builder().limits(limits).symbols_from("lib", library).build().unwrap();
    let error = engine.compile("try(symbols::lib::f0(1), 0)").unwrap().eval(&()).unwrap_err();
    assert_eq!(error.code(), Code::Limit);
    assert!(error.to_string().len() < 2000, "{error}");
}

#[test]
fn libraries_import_others_from_their_own_folder_or_from_the_manifest() {
    let outer = r#"
        symbols "near" { source = "../inner" }
        symbols "far" { source = "example/far/any" }
        typedef "id" { type = symbols::near::id() }
        values { both = [symbols.near.v, symbols::far::f()] }"#;
    let manifest = r#"{"Modules": [{"Key": "symbols:lib.symbols:far", "Version": "1.0.0",
        "Source": "registry.opentofu.org/example/far/any", "Dir": ".terraform/modules/far"}]}"#;
    let main = format!("{IMPORT}variable \"id\" {{\n type = symbols::lib::id()\n default = 1\n}}");
    let files = [
        ("main.tf", &*main),
        ("lib/a.sym.hcl", outer),
        ("inner/a.sym.hcl", "typedef \"id\" { type = string }\nvalues { v = 1 }"),
        (".terraform/modules/far/a.sym.hcl", "function \"f\" { return = 2 }"),
        (".terraform/modules/modules.json", manifest),
    ];
    assert_eq!(eval(&load(&files, "."), "[var.id, symbols.lib.both]").unwrap(), r#"[ "1", [ 1, 2, ], ]"#);
    let unfetched = load(&files[..3], ".");
    assert_eq!(eval(&unfetched, "symbols.lib.both").unwrap(), "[ 1, (known after apply), ]");
    assert_eq!(brief(&unfetched.check()), ["unreadable \"example/far/any\""]);
}

#[test]
fn a_plain_file_imports_a_library_and_keeps_other_blocks_as_data() {
    let plain = "symbols \"lib\" { source = \"./lib\" }\nn = symbols::lib::same(symbols.lib.quiet)\n";
    let files = [("lib/a.sym.hcl", LIBRARY), ("a.hcl", plain), ("b.hcl", "symbols \"x\" { y = 1 }")];
    let outputs = |path| load(&files, path).session(&Inputs::new()).unwrap().outputs().unwrap().value;
    assert_eq!(outputs("a.hcl"), hclx::eval("{ n = \"hi\" }").unwrap());
    assert_eq!(outputs("b.hcl"), hclx::eval("{ symbols = { x = { y = 1 } } }").unwrap());
}

#[test]
fn an_engine_gives_its_libraries_to_programs_and_files() {
    let engine = Engine::builder()
        .host(host(&[("lib/a.sym.hcl", LIBRARY)]))
        .function("double", |n: i64| 2 * n)
        .symbols("lib", "lib")
        .symbols_from("more", "function \"four\" { return = double(2) }")
        .variable("server", "symbols::lib::server()")
        .build()
        .unwrap();
    let program = engine.compile("server.port + symbols::more::four()").unwrap();
    assert_eq!(program.eval(&serde_json::json!({ "server": { "name": "a" } })).unwrap(), 84.into());
    assert_eq!(
        eval(&engine.load_plain(&Source::new("a.hcl", "n = symbols.lib.loud")), "n").unwrap(),
        r#""HI""#
    );
    for broken in ["values { a = value.a }", "values { a = 1 + [] }"] {
        assert!(Engine::builder().symbols_from("lib", broken).build().is_err(), "{broken}");
    }
}
