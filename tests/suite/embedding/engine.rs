//! Programs, their inputs, and the host's functions.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use hclx::{
    Call, Code, Engine, Error, Fault, Function, Inputs, Namespace, Optional, Parameter, Program, Provider,
    ProviderLookup, Rest, Source, Type, Value, eval,
};
use serde::Serialize;
use serde_json::json;

use crate::support::assert_all;

/// Compares an outcome with an expression for the exact value, or with `!` and a part of the error's text.
pub fn expect(outcome: Result<Value, Error>, expected: &str) -> Result<(), String> {
    match (outcome, expected.strip_prefix('!')) {
        (Ok(value), None) if value == eval(expected).unwrap() => Ok(()),
        (Err(error), Some(part)) if error.to_string().contains(part) => Ok(()),
        (outcome, _) => Err(format!("expected {expected}, got {outcome:?}")),
    }
}

fn compile(ty: &str, expr: &str) -> Result<Program, Error> {
    Engine::builder().variable("x", ty).build()?.compile(expr)
}

#[test]
fn one_program_serves_many_threads_and_outlives_its_engine() {
    let program = compile("number", "[for n in range(x) : n * n][x - 1]").unwrap();
    let square = |x: u32| program.eval(&json!({ "x": x + 1 })).unwrap().deserialize::<u32>().unwrap();
    std::thread::scope(|scope| {
        let threads = [3, 4, 5].map(|x| scope.spawn(move || square(x)));
        assert_eq!(threads.map(|thread| thread.join().unwrap()), [9, 16, 25]);
    });
}

#[test]
fn a_program_tells_its_type_references_and_warnings() {
    let expr = "[for port in x.ports : port + 1 if x.name != 1]";
    let program = compile("object({ name = string, ports = list(number) })", expr).unwrap();
    assert_eq!(program.result_type().to_string(), "tuple(number...)");
    let text = |found: &hclx::syntax::Reference| program.source().slice(found.span.to(found.steps[0].span));
    assert_eq!(Vec::from_iter(program.references().iter().map(text)), ["x.ports", "x.name"]);
    assert_eq!(Vec::from_iter(program.warnings().iter().map(|warning| warning.code())), [Code::NeverEqual]);
}

#[test]
fn mistakes_are_found_when_compiling() {
    let cases = [
        ("object({ name = string })", "upper(x.nmae)", Code::MissingAttribute, "<input>:1:8"),
        ("list(string)", "1 + x", Code::InvalidOperand, "<input>:1:5"),
        ("string", "y", Code::Undeclared, "<input>:1:1"),
        ("string", "x +", Code::Syntax, "<input>:1:4"),
        ("list(strng)", "x", Code::InvalidType, "<type of x>:1:6"),
    ];
    for (ty, expr, code, place) in cases {
        let error = compile(ty, expr).unwrap_err();
        assert_eq!((error.code(), error.location().unwrap().to_string().as_str()), (code, place), "{error}");
    }
}

#[test]
fn the_builder_refuses_what_could_never_be_used() {
    let builders = [
        (Engine::builder().variable("a.b", "string"), Code::Syntax),
        (Engine::builder().function("two words", || 1), Code::Syntax),
        (Engine::builder().without_function("fiel"), Code::UnknownFunction),
    ];
    for (builder, code) in builders {
        assert_eq!(builder.build().unwrap_err().code(), code);
    }
}

#[test]
fn inputs_take_their_declared_types() {
    let cases = [
        ("list(string)", json!([]), "slice(tolist([\"\"]), 0, 0)"),
        ("number", json!(null), "tonumber(null)"),
        ("number", json!("12"), "12"),
        ("number", json!(0.1), "0.1"),
        ("string", json!(1.5), r#""1.5""#),
        ("list(string)", json!([1, "a", null]), r#"tolist(["1", "a", null])"#),
        ("set(number)", json!([2, 1, 2]), "toset([1, 2])"),
        ("list(any)", json!([1, "a"]), r#"tolist(["1", "a"])"#),
        (
            "map(list(number))",
            json!({ "b": [1], "a": [] }),
            "tomap({ a = slice(tolist([1]), 0, 0), b = tolist([1]) })",
        ),
        ("tuple([string, any])", json!([1, [2]]), r#"["1", tolist([2])]"#),
        ("object({ a = number })", json!({ "a": 1, "extra": 2 }), "{ a = 1 }"),
        ("object({ a = optional(number) })", json!({}), "{ a = tonumber(null) }"),
        (
            "list(object({ a = optional(number, 7) }))",
            json!([{}, { "a": null }]),
            "tolist([{ a = 7 }, { a = 7 }])",
        ),
        ("any", json!({ "a": [1, 2], "b": [1, "x"] }), r#"{ a = tolist([1, 2]), b = [1, "x"] }"#),
        (
            "list(object({ n = number }))",
            json!([{ "n": 1 }, { "n": "one" }]),
            "!at x[1].n: \"one\" is not a number",
        ),
        (
            "object({ a = object({ b = bool }) })",
            json!({ "a": {} }),
            "!at x.a: the attribute `b` is required",
        ),
        ("map(bool)", json!({ "k": [] }), "!at x[\"k\"]: a bool is needed"),
        ("string", json!({ "k": 1 }), "!at x: a string is needed"),
    ];
    assert_all(&cases, |(ty, input, expected)| {
        let program = compile(ty, "x").unwrap();
        expect(program.eval(&json!({ "x": input })), expected)?;
        let value = Value::from_serialize(input).unwrap();
        expect(program.bind_with(|_| Some(value.clone())).and_then(|bound| bound.run()), expected)
    });
}

#[test]
fn only_the_variables_that_are_used_are_read() {
    #[derive(Serialize)]
    struct Input {
        a: f64,
        b: f64,
    }
    let engine = Engine::builder().variable("a", Type::Number).variable("b", Type::Number).build().unwrap();
    let input = Input { a: 1.0, b: f64::NAN };
    let cases = [
        (engine.compile("a").unwrap().eval(&input), "1"),
        (engine.compile("b").unwrap().eval(&input), "!at b: the result is not a number"),
        (engine.compile("a").unwrap().eval(&()), "!the input has no `a`"),
        (engine.compile("a").unwrap().eval(&[1]), "!the input must be a struct or a map"),
    ];
    assert_all(&cases, |(outcome, expected)| expect(outcome.clone(), expected));
}

#[test]
fn templates_compile_like_expressions() {
    let engine = Engine::builder().variable("names", "list(string)").build().unwrap();
    let program = engine.compile_template("%{ for name in names }hi ${name}! %{ endfor }").unwrap();
    assert_eq!(program.eval(&json!({ "names": ["a", "b"] })).unwrap(), "hi a! hi b! ".into());
    assert_eq!(engine.compile_template("hi ${names}").unwrap_err().code(), Code::InvalidInterpolation);
}

#[test]
fn unknown_inputs_give_partial_results() {
    let engine =
        Engine::builder().variable("x", "number").function("double", |n: i64| 2 * n).build().unwrap();
    let program = engine.compile("[1 + 1, double(x), false && x > 0]").unwrap();
    let result = program.bind_with(|_| Some(Value::UNKNOWN)).unwrap().run().unwrap();
    assert_eq!(result, Value::tuple([2.into(), Value::unknown(&Type::Number), false.into()]));
}

#[test]
fn variables_and_providers_resolve_on_demand() {
    struct Echoes;
    impl ProviderLookup for Echoes {
        fn provider(&self, name: &str) -> Result<Option<Arc<dyn Provider>>, Fault> {
            let name = name.to_owned();
            Ok(Some(Arc::new(Namespace::new().function("name", move || name.clone()))))
        }
    }
    let engine = Engine::builder()
        .variable_lookup(|name| name.starts_with("env_").then_some(Type::String))
        .provider_lookup(Echoes)
        .build()
        .unwrap();
    let program = engine.compile(r#""${env_user}@${provider::host::name()}""#).unwrap();
    let bound = program.bind_with(|name| Some(name.to_uppercase().into())).unwrap();
    assert_eq!(bound.run().unwrap(), "ENV_USER@host".into());
    assert_eq!(engine.compile("other").unwrap_err().code(), Code::Undeclared);
}

fn with_functions() -> Engine {
    let first = Function::from_closure("first", |call: &Call, items: Vec<Value>| {
        Ok::<_, Fault>(items.first().cloned().unwrap_or(Value::null(&call.return_type()?)))
    });
    let text = || [Parameter::new("text", Type::String)];
    Engine::builder()
        .function("shout", |text: &str, times: u8| text.to_uppercase().repeat(times.into()))
        .function("half", |n: f64| n / 2.0)
        .function("root", |n: f64| n.sqrt())
        .function("parse", |text: String| text.parse::<i64>())
        .function(
            "positive",
            |n: i64| if n > 0 { Ok(n) } else { Err(Fault::argument(0, "it must be positive")) },
        )
        .function("or_zero", |n: Option<i64>| n.unwrap_or(0))
        .function("initial", |text: &str| text.chars().next().map(String::from))
        .function("words", |text: &str| Vec::from_iter(text.split_whitespace().map(String::from)))
        .function("glue", |with: &str, parts: Rest<&str>| parts.join(with))
        .function("total", |sizes: HashMap<String, Vec<u32>>| sizes.values().flatten().sum::<u32>())
        .function("lengths", |texts: Vec<&str>| {
            BTreeMap::from_iter(texts.iter().map(|text| (text.to_string(), text.len())))
        })
        .function("pad", |text: &str, width: Optional<usize>| format!("{text:.<0$}", width.0.unwrap_or(3)))
        .function("same", |value: Value| value)
        .function("upper", |_: &str| "replaced")
        .without_function("lower")
        .define(first.returns(|query| Ok(query.ty(0).element())))
        .define(Function::new("liar", text(), Type::Number, |call| Ok(call.arguments()[0].clone())))
        .define(Function::from_closure("rule_breaker", |value: Value| value).returns(|_| Ok(Type::Bool)))
        .define(Function::from_closure("vague", |value: Value| value).returns(|_| Ok(Type::Dynamic)))
        .provider("geo", Namespace::new().function("depot", |region: &str| format!("{region}-1")))
        .build()
        .unwrap()
}

#[test]
fn closures_are_functions() {
    let cases = [
        (r#"shout("a", "3")"#, r#""AAA""#),
        (r#"shout("a", 300)"#, "!a whole number from 0 to 255 is needed, but this is 300"),
        (r#"shout("a")"#, "!shout(arg1: string, arg2: number) -> string"),
        ("shout(null, 1)", "!must not be null"),
        ("half(0.2)", "0.1"),
        ("root(-1)", "!the result is not a number"),
        (r#"parse("12")"#, "12"),
        (r#"parse("x")"#, "!invalid digit"),
        (r#"try(parse("x"), 0)"#, "0"),
        ("positive(0)", "!error[invalid-argument]: it must be positive"),
        ("[or_zero(null), or_zero(4)]", "[0, 4]"),
        (r#"[initial("ab"), initial("")]"#, r#"["a", tostring(null)]"#),
        (r#"words("")"#, r#"slice(tolist([""]), 0, 0)"#),
        (r#"glue("-", [1, "b"]...)"#, r#""1-b""#),
        (r#"[pad("a"), pad("a", 2)]"#, r#"["a..", "a."]"#),
        ("total({ a = [1, 2], b = [3] })", "6"),
        ("total({ a = [null] })", "!a number is needed, but this is null"),
        (r#"lengths(["ab"])"#, "tomap({ ab = 2 })"),
        ("[same(null), same(toset([1]))]", "[null, toset([1])]"),
        (r#"[upper("a"), templatestring("$${upper(1)}", {})]"#, r#"["replaced", "replaced"]"#),
        (r#"lower("A")"#, "!no function is named `lower`"),
        (r#"first(slice(tolist([1]), 0, 0))"#, "tonumber(null)"),
        (r#"first([[1]]) + 1"#, "!error[invalid-operand]"),
        (r#"try(liar("a"), 1)"#, "!it declares number, but gave string"),
        ("rule_breaker(1)", "!it declares bool, but gave number"),
        ("vague(1) + 1", "2"),
        (r#"provider::geo::depot("eu")"#, r#""eu-1""#),
        (r#"shout(sensitive("a"), 1)"#, r#"sensitive("A")"#),
    ];
    let engine = with_functions();
    assert_all(&cases, |(expr, expected)| {
        expect(engine.compile(expr).and_then(|program| program.eval(&())), expected)
    });
}

#[test]
fn files_see_the_hosts_functions() {
    let file =
        with_functions().load_plain(&Source::new("a.hcl", r#"a = shout(provider::geo::depot("eu"), 1)"#));
    let outputs = file.session(&Inputs::new()).unwrap().outputs().map(|answer| answer.value);
    expect(outputs, r#"{ a = "EU-1" }"#).unwrap();
}

#[test]
fn functions_read_the_context_of_their_evaluation() {
    struct Tenant(&'static str);
    let tenant = |call: &Call| call.context::<Tenant>().map(|tenant| tenant.0).ok_or("no tenant is set");
    let program = Engine::builder().function("tenant", tenant).build().unwrap().compile("tenant()").unwrap();
    for name in ["a", "b"] {
        assert_eq!(program.bind(&()).unwrap().context(&Tenant(name)).run().unwrap(), name.into());
    }
    expect(program.eval(&()), "!no tenant is set").unwrap();
}

#[test]
fn a_deadline_ends_a_run_of_slow_functions() {
    let deadline = Instant::now() + Duration::from_millis(20);
    let wait = move |_: i64| {
        std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
        true
    };
    let engine = Engine::builder().function("wait", wait).build().unwrap();
    let program = engine.compile("try([for n in range(3) : wait(n)], [])").unwrap();
    assert_eq!(program.bind(&()).unwrap().deadline(deadline).run().unwrap_err().code(), Code::Cancelled);
    assert!(program.eval(&()).is_ok());
}
