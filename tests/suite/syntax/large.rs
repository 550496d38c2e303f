//! The bounds on what a large source may cost, and the reading of variable files without a tree.

use hclx::{Code, Engine, Inputs, Limits, Source, Value, syntax};

use crate::support::{assert_all, engine_in, folder_with};

fn small_memory() -> Limits {
    let mut limits = Limits::default();
    limits.memory = 64 << 10;
    limits
}

/// The value of `var.v` with this variable file.
fn given(file: &str, limits: Limits) -> Result<Value, hclx::Error> {
    let folder = folder_with([("main.tf", "variable \"v\" {}"), ("terraform.tfvars", file)]);
    let engine: Engine = engine_in(folder.path()).limits(limits).build()?;
    Ok(engine.load(".")?.session(&Inputs::new())?.eval(&"var.v".into())?.value)
}

#[test]
fn a_tree_must_fit_the_memory_limit() {
    let limits = small_memory();
    for (count, wanted) in [(100, None), (2000, Some(Code::Limit))] {
        let tuple = format!("[{}1]", "1, ".repeat(count));
        let file = syntax::parse_body(&format!("a = {tuple}").into(), &limits).1;
        let codes = [
            file.first().map(|error| error.code()),
            syntax::parse_expression(&Source::from(&tuple), &limits).err().map(|error| error.code()),
            syntax::parse_template(&"${a}".repeat(count).into(), &limits).err().map(|error| error.code()),
            syntax::json::parse(&Source::from(&tuple), &limits).err().map(|error| error.code()),
        ];
        assert_eq!(codes, [wanted; 4]);
    }
    assert!(syntax::parse_expression(&format!("\"{}\"", "a".repeat(30_000)).into(), &limits).is_ok());
}

#[test]
fn a_file_of_mistakes_gives_a_bounded_number_of_errors() {
    for line in ["a = ?\n", "a = 1\n", "x {\n  a = 1\n  a = 1\n}\n"] {
        let errors = syntax::parse_body(&line.repeat(3000).into(), &Limits::default()).1;
        assert!((1000..=1001).contains(&errors.len()), "{line}: {}", errors.len());
    }
}

#[test]
fn a_variable_file_needs_no_room_for_a_tree() {
    let file = format!("v = [\n{}]\n", "{ a = -1, \"b\\n\" = \"${1}\" },\n".repeat(200));
    assert_eq!(syntax::parse_body(&Source::from(&file), &small_memory()).1[0].code(), Code::Limit);
    assert_eq!(given(&file, small_memory()).unwrap().as_sequence().unwrap().len(), 200);
}

#[test]
fn a_variable_file_gives_what_its_expressions_do() {
    let values = [
        "[1, 2.50, -3, \"e\u{301}\", \"a\\tb\", true, null, [], {},\n 1 +\n 2,]",
        "{\n  b = 1 # c\n\n  \"a\" : [2], null = 3,\n  b = 4, \"\\u0063\" = 5\n}",
        "{ a = <<-E\n  x\n  E\n  b = true ? 1 : 2, c = [for n in [1] : n], d = { for n in [\"k\"] : n => n } }",
        "{ 1.0 = 2, (\"a\") = 3, \"${\"b\"}\" = 4 }",
        "[[1, 2][1], { a = 1 }.a, [1] == [1], \"a\" == \"a\"]",
        "[1 2]",
        "[1,,]",
        "{ a = 1 b = 2 }",
        "{ a =\n1 }",
        "{ a = 1\n, b = 2 }",
        "{ \"\\n\"\n= 1 }",
        "{ a = [1][\n*] }",
        "[1}",
        "[a]",
        "1e999999999999",
    ];
    assert_all(&values, |value| {
        let found = given(&format!("\u{feff}v = {value}"), Limits::default()).ok();
        if found == hclx::eval(value).ok() { Ok(()) } else { Err(format!("{value} gives {found:?}")) }
    });
    assert_eq!(given("v = 1\nv = 2\n", Limits::default()).unwrap_err().code(), Code::Duplicate);
}
