//! State files.

use hclx::{Code, Engine, Error, InMemory, Inputs, Limits, Source, State};
use serde_json::json;

use crate::support::{Json, assert_all};

fn state_of(resources: Json) -> String {
    json!({ "version": 4, "resources": resources }).to_string()
}

fn eval(module: &str, resource: Json, expr: &str) -> Result<String, Error> {
    let host = InMemory::new().file("main.tf", module).file("child/main.tf", CHILD);
    let mut session = Engine::builder().host(host).build()?.load(".")?.session(&Inputs::new())?;
    session
        .use_state(State::read(&Source::new("state", state_of(json!([resource]))), &Limits::default())?)?;
    Ok(session.eval(&expr.into())?.value.to_string())
}

const CHILD: &str = "resource \"terraform_data\" \"a\" {}\noutput \"id\" { value = terraform_data.a.id }";

fn resource(ty: &str, instances: Json) -> Json {
    json!({ "mode": "managed", "type": ty, "name": "a", "instances": instances })
}

#[test]
fn listed_paths_are_marked() {
    let input = json!({ "value": { "k": ["open", "hunter2"] }, "type": ["map", ["list", "string"]] });
    let index = |value: Json, ty| json!({ "type": "index", "value": { "value": value, "type": ty } });
    let path = json!([{ "type": "get_attr", "value": "input" }, index("k".into(), "string"), index(1.into(), "number")]);
    let instances =
        json!([{ "attributes": { "id": "x", "input": input, "gone": 1 }, "sensitive_attributes": [path] }]);
    let shown = eval(CHILD, resource("terraform_data", instances), "terraform_data.a.input.k").unwrap();
    assert_eq!(shown, "tolist([\n  \"open\",\n  (sensitive value),\n])");
}

#[test]
fn with_no_schema_every_attribute_is_hidden() {
    let stored = resource("other_thing", json!([{ "attributes": { "word": "hunter2" } }]));
    let eval = |expr| eval("resource \"other_thing\" \"a\" {}", stored.clone(), expr).unwrap();
    assert_eq!(eval("other_thing.a.word"), "(sensitive value)");
    assert_eq!(eval("nonsensitive(other_thing.a.word)"), "\"hunter2\"");
}

#[test]
fn instances_are_ordered_and_modules_keys_unescaped() {
    let instance = |index: usize| json!({ "index_key": index, "attributes": { "id": index.to_string() } });
    let stored = resource("terraform_data", Json::from_iter((0..11).rev().map(instance)));
    let module = "resource \"terraform_data\" \"a\" { count = 11 }";
    assert_eq!(eval(module, stored, "join(\"\", terraform_data.a[*].id)").unwrap(), "\"012345678910\"");

    let mut stored = resource("terraform_data", json!([{ "attributes": { "id": "x" } }]));
    stored["module"] = r#"module.m["$${\"\u00e9"]"#.into();
    let module = "module \"m\" {\nsource = \"./child\"\nfor_each = toset([\"$${\\\"é\"])\n}";
    assert_eq!(eval(module, stored, "values(module.m)[0].id").unwrap(), "\"x\"");
}

#[test]
fn a_state_that_cannot_be_used_is_refused_by_name() {
    let with = |instances| state_of(json!([resource("a_b", instances)]));
    let object = json!({ "attributes": { "word": "hunter2" } });
    let cases = [
        (" \n".to_owned(), "is empty"),
        (r#"{"encrypted_data": "hunter2", "encryption_version": "v0"}"#.into(), "is encrypted"),
        (r#"{"version": 3, "modules": []}"#.into(), "has version 3"),
        (r#"{"format_version": "1.0", "values": {}}"#.into(), "`tofu show -json`"),
        (r#"{"version": "hunter2"}"#.into(), "not a state file"),
        (with(json!([object])).replace("}}]", "}}"), "state:1:"),
        (with(json!([object, object])), "two instances with one key"),
        (with(json!([{ "attributes_flat": {} }])), "`attributes`"),
        (with(json!([{ "index_key": -1 }])), "`index_key`"),
        (with(json!([])) + "{}", "extra text"),
    ];
    assert_all(&cases, |(text, wanted)| {
        let error = State::read(&Source::new("state", text), &Limits::default()).unwrap_err();
        let said = error.to_string();
        let is_right =
            error.code() == Code::InvalidState && said.contains(wanted) && !said.contains("hunter2");
        if is_right { Ok(()) } else { Err(format!("{text}\n{said}")) }
    });
}
