//! How inputs are read: only as far as needed, shared where they are values already, and strictly on request.

use std::collections::BTreeMap;

use hclx::{Code, Engine, Error, Program, Type, Value};
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::embedding::engine::expect;
use crate::support::assert_all;

/// Makes random data of one type.
type Maker = Box<dyn Fn(&mut fastrand::Rng) -> Json>;

fn compile(ty: &str, expr: &str, shortcuts: bool) -> Result<Program, Error> {
    Engine::builder().variable("x", ty).shortcuts(shortcuts).build()?.compile(expr)
}

#[test]
fn what_is_not_read_is_not_checked_until_asked() {
    let ty = "object({ kind = string, tag = string, items = list(object({ n = number, bad = number })), tags = map(number) })";
    let input = json!({ "x": {
        "kind": "a",
        "tag": "good",
        "items": [{ "n": 1, "bad": 1 }, { "n": 2, "bad": "two" }],
        "tags": { "good": 1, "bad": [] },
    }});
    let cases = [
        ("x.kind", r#""a""#),
        ("x != null", "true"),
        ("x.items[*].n", "tolist([1, 2])"),
        ("[for item in x.items : item.n]", "[1, 2]"),
        ("length([for item in x.items : item if item.n > 1])", "1"),
        ("[for kept in [for item in x.items : item if item.n > 1] : kept.n]", "[2]"),
        (r#""%{ for item in x.items }${item.n}%{ endfor }""#, r#""12""#),
        ("x.items[0].bad", "1"),
        ("x.tags.good", "1"),
        (r#"lookup(x.tags, "good", 0)"#, "1"),
        ("lookup(x.tags, x.kind, 0)", "0"),
        ("x.tags[x.tag]", "1"),
        ("x.tags[upper(x.tag)]", r#"!at x.tags["bad"]: a number is needed"#),
        ("x.items[1].bad", r#"!at x.items[1].bad: "two" is not a number"#),
        ("x.tags.bad", r#"!at x.tags["bad"]: a number is needed"#),
        ("x.items", "!at x.items[1].bad"),
    ];
    assert_all(&cases, |(expr, expected)| {
        let program = compile(ty, expr, true).unwrap();
        expect(program.validate(&input).map(|()| Value::NULL), "!the input does not fit")?;
        expect(program.eval(&input), expected)
    });
}

#[test]
fn a_missing_key_is_explained_from_the_whole_map() {
    for ty in ["map(string)", "any"] {
        let outcome = compile(ty, "x.regoin", true).unwrap().eval(&json!({ "x": { "region": "eu" } }));
        expect(outcome, "!did you mean `region`?").unwrap();
    }
}

#[test]
fn a_key_from_the_input_selects_its_entry() {
    let ty = "object({ key = string, map = map(number) })";
    let map = json!({ "region": 1, "\u{212a}": 2, "7": 3 });
    let cases = [
        ("x.map[x.key]", json!("regoin"), "!did you mean `region`?"),
        ("lookup(x.map, x.key)", json!("regoin"), "!did you mean `region`?"),
        ("x.map[x.key]", json!("K"), "2"),
        ("x.map[x.key]", json!(7), "3"),
        ("x.map[x.key]", json!(null), "!null"),
        ("x.map[x.key]", json!([]), "!at x.key"),
        ("x.map[x.key] + x.map.region", json!("7"), "4"),
        ("x.map[x.key] + length(x.map)", json!("7"), "6"),
    ];
    assert_all(&cases, |(expr, key, expected)| {
        expect(compile(ty, expr, true).unwrap().eval(&json!({ "x": { "key": key, "map": map } })), expected)
    });
}

#[test]
fn a_key_that_changes_while_it_is_read_still_finds_its_entry() {
    struct Changing(std::cell::Cell<&'static str>);
    impl Serialize for Changing {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            json!({ "x": { "key": self.0.replace("b"), "map": { "a": 1, "b": 2 } } }).serialize(serializer)
        }
    }
    let program = compile("object({ key = string, map = map(number) })", "lookup(x.map, x.key, 0)", true);
    expect(program.unwrap().eval(&Changing("a".into())), "2").unwrap();
}

/// A random type, and data that fits it but for nulls and optional attributes that are left out.
fn random_input(random: &mut fastrand::Rng, depth: usize) -> (String, Maker) {
    let (ty, data): (String, Maker) = match random.usize(..if depth == 0 { 2 } else { 9 }) {
        0 => ("number".into(), Box::new(|random| json!(random.i64(0..3)))),
        1 => (
            "string".into(),
            Box::new(|random| [json!("a"), json!("b"), json!(1)][random.usize(..3)].clone()),
        ),
        2 => ("any".into(), random_input(random, depth).1),
        kind @ 3..=5 => {
            let (element, data) = random_input(random, depth - 1);
            let ty = format!("{}({element})", ["list", "set", "map"][kind - 3]);
            let collection = move |random: &mut fastrand::Rng| {
                let keys = &["a", "b", "c"][..random.usize(..4)];
                match kind {
                    5 => keys.iter().map(|key| (*key, data(random))).collect(),
                    _ => keys.iter().map(|_| data(random)).collect(),
                }
            };
            (ty, Box::new(collection))
        }
        6 => {
            let [(a, first), (b, second)] = [(); 2].map(|()| random_input(random, depth - 1));
            (format!("tuple([{a}, {b}])"), Box::new(move |random| json!([first(random), second(random)])))
        }
        _ => {
            let [(a, first), (b, second)] = [(); 2].map(|()| random_input(random, depth - 1));
            let ty = format!("object({{ a = {a}, b = optional({b}), c = optional(number, 7) }})");
            let object = move |random: &mut fastrand::Rng| match random.bool() {
                true => json!({ "a": first(random) }),
                false => json!({ "a": first(random), "b": second(random), "c": null }),
            };
            (ty, Box::new(object))
        }
    };
    (ty, Box::new(move |random| if random.usize(..12) == 0 { Json::Null } else { data(random) }))
}

/// A random expression that reads `name`.
fn random_reader(random: &mut fastrand::Rng, name: &str, depth: usize) -> String {
    if depth == 0 {
        return name.to_owned();
    }
    let element = format!("e{depth}");
    let mut then = |name: &str| random_reader(&mut random.fork(), name, depth - 1);
    let (body, filter) = (then(&element), then(&element));
    let forms = [
        format!("{name}.a"),
        format!("{name}.b"),
        format!("{name}[\"c\"]"),
        format!("{name}[0]"),
        format!("{name}[1]"),
        format!("{name}[key]"),
        format!("lookup({name}, key)"),
        format!("lookup({name}, key, null)"),
        format!("lookup({name}, \"b\", 1)"),
        format!("{name}[*]"),
        format!("({name}[*].a)"),
        format!("[for {element} in {name} : {body}]"),
        format!("[for {element} in {name} : {element} if can({filter})]"),
        format!("{{ for k, {element} in {name} : \"${{k}}\" => {body} }}"),
        format!("{{ for {element} in {name} : \"a\" => {body}... }}"),
    ];
    match random.usize(..forms.len() + 6).checked_sub(6) {
        Some(form) => random_reader(random, &forms[form], depth - 1),
        None => {
            let [a, b] = [(); 2].map(|()| random_reader(random, name, depth - 1));
            let forms = [
                format!("length({a})"),
                format!("keys({a})"),
                format!("{a} == null"),
                format!("try({a}, {b})"),
                format!("[try({a}, 0), try({b}, 0)]"),
                format!("(key == \"a\" ? {a} : {b})"),
            ];
            forms[random.usize(..forms.len())].clone()
        }
    }
}

#[test]
fn reading_less_changes_no_result() {
    let (mut random, mut successes) = (fastrand::Rng::with_seed(18), 0);
    for _ in 0..120 {
        let (ty, data) = random_input(&mut random, 3);
        let engines = [true, false].map(|shortcuts| {
            Engine::builder()
                .variable("x", &*ty)
                .variable("key", "string")
                .shortcuts(shortcuts)
                .build()
                .unwrap()
        });
        let converted = compile("any", &format!("convert(x, {ty})"), false).unwrap();
        for _ in 0..20 {
            let (depth, key) = (random.usize(1..4), ["a", "0"][random.usize(..2)]);
            let expr = random_reader(&mut random, "x", depth);
            let input = json!({ "x": data(&mut random), "key": key });
            let (Ok(prepared), Ok(narrow), Ok(whole)) =
                (engines[1].prepare(&input), engines[0].compile(&*expr), engines[1].compile(&*expr))
            else {
                continue;
            };
            let outcome = |result: Result<Value, Error>| {
                result.map(|value| (value.ty(), value.to_string())).map_err(|error| error.code())
            };
            let expected = outcome(whole.eval(&input));
            successes += usize::from(expected.is_ok());
            assert_eq!(outcome(narrow.eval(&input)), expected, "{ty}\n{expr}\n{input}");
            assert_eq!(outcome(narrow.eval(&prepared)), expected, "prepared: {ty}\n{expr}\n{input}");
            if !ty.contains("any")
                && let Ok(by_the_language) = converted.eval(&input)
            {
                assert_eq!(prepared.as_mapping().unwrap().get("x"), Some(&by_the_language), "{ty}\n{input}");
            }
        }
    }
    assert!(successes > 400, "only {successes} expressions gave a value");
}

#[test]
fn values_in_an_input_are_shared() {
    #[derive(Serialize)]
    struct Input<'a> {
        x: &'a Value,
    }
    let items = Value::from(Vec::from_iter(0..100));
    let program = compile("list(number)", "x", true).unwrap();
    let results = [
        program.eval(&BTreeMap::from([("x", items.clone())])),
        program.eval(&Input { x: &items }),
        program.eval(&Value::object([("x", items.clone())])),
    ];
    for result in results {
        assert!(std::ptr::eq(result.unwrap().as_sequence().unwrap(), items.as_sequence().unwrap()));
    }
    let program = compile("string", "upper(x)", true).unwrap();
    assert_eq!(
        program.eval(&Input { x: &Value::from("a").sensitive() }).unwrap(),
        Value::from("A").sensitive()
    );
    assert!(!program.eval(&Input { x: &Value::unknown(&Type::String) }).unwrap().is_known());
}

#[test]
fn an_enums_data_takes_its_declared_type() {
    #[derive(Serialize)]
    enum Action {
        Move { to: Vec<u8>, by: &'static str },
    }
    let input = BTreeMap::from([("x", Action::Move { to: Vec::new(), by: "far" })]);
    let ty = "object({ Move = optional(object({ to = list(number), by = number })), Stop = optional(bool) })";
    expect(compile(ty, "[length(x.Move.to), x.Stop]", true).unwrap().eval(&input), "[0, tobool(null)]")
        .unwrap();
    expect(compile(ty, "x.Move.by", true).unwrap().eval(&input), "!at x.Move.by").unwrap();
}

#[test]
fn strict_inputs_refuse_what_the_type_does_not_ask_for() {
    let user = "object({ role = string, team = optional(string), extra = optional(any) })";
    let cases = [
        (user, json!({ "role": null }), "!at x.role: a string is needed, but this is null"),
        (user, json!({ "role": 1 }), "!at x.role: a string is needed, but this is a number"),
        (user, json!(null), "!at x: an object is needed, but this is null"),
        (user, json!({ "role": "a", "team": true }), "!at x.team"),
        (user, json!({ "role": "a", "team": null, "extra": [null] }), "true"),
        ("list(number)", json!([1, "2"]), "!at x[1]: a number is needed, but this is a string"),
        ("set(bool)", json!([true, null]), "!at x[1]: a bool is needed, but this is null"),
        ("map(list(number))", json!({ "k": [1] }), "true"),
        ("any", json!(null), "true"),
    ];
    assert_all(&cases, |(ty, input, expected)| {
        let engine = Engine::builder().variable("x", *ty).strict_inputs(true).build().unwrap();
        let program = engine.compile("can(x)").unwrap();
        expect(program.eval(&json!({ "x": input })), expected)?;
        let value: Value = serde_json::from_value(input.clone()).unwrap();
        expect(program.bind_with(|_| Some(value.clone())).and_then(|bound| bound.run()), expected)
    });
}

#[test]
fn a_result_must_have_the_required_type() {
    let engine = Engine::builder().variable("n", "number").variable("x", "any").build().unwrap();
    let refused = [
        ("n + 1", "bool"),
        (r#""true""#, "bool"),
        ("null", "bool"),
        (r#"try(x.flag > 1, "no")"#, "bool"),
        ("[for i in range(n) : i]", "list(string)"),
        ("{ a = n }", "object({ a = number, b = string })"),
    ];
    for (expr, ty) in refused {
        assert_eq!(engine.compile_as(expr, ty).unwrap_err().code(), Code::TypeMismatch, "{expr}");
    }
    let cases = [
        ("n > 1", "bool", "true"),
        ("[for i in range(n) : i]", "list(number)", "tolist([0, 1])"),
        ("{ a = n }", "object({ a = number, b = optional(bool, false) })", "{ a = 2, b = false }"),
        ("x", "bool", "!a bool is needed, but this is a string"),
        ("n > 1 ? null : true", "bool", "!a bool is needed, but this is null"),
    ];
    assert_all(&cases, |(expr, ty, expected)| {
        expect(engine.compile_as(*expr, *ty).unwrap().eval(&json!({ "n": 2, "x": "true" })), expected)
    });
}
