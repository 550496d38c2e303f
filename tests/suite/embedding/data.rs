//! Values to and from Rust, configuration files, and the secrets in both.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use hclx::{Code, Engine, Error, InMemory, Inputs, Source, Value, eval};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::embedding::engine::expect;
use crate::support::assert_all;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Point,
    Circle(f32),
    Line(i8, i8),
    Box { width: u64 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Everything {
    shapes: Vec<Shape>,
    by_number: BTreeMap<u8, char>,
    pair: (bool, Option<String>),
    extremes: (i128, u128, f64, f64),
}

#[test]
fn rust_data_comes_back_unchanged() {
    let data = Everything {
        shapes: vec![Shape::Point, Shape::Circle(0.1), Shape::Line(-1, 1), Shape::Box { width: u64::MAX }],
        by_number: [(10, 'é'), (9, 'x')].into(),
        pair: (true, None),
        extremes: (i128::MIN, u128::MAX, f64::MIN_POSITIVE, f64::NEG_INFINITY),
    };
    assert_eq!(Value::from_serialize(&data).unwrap().deserialize::<Everything>().unwrap(), data);
}

#[test]
fn floats_come_back_unchanged() {
    let mut random = fastrand::Rng::with_seed(8);
    for float in (0..500).map(|_| f64::from_bits(random.u64(..))).filter(|float| !float.is_nan()) {
        assert_eq!(f64::try_from(Value::try_from(float).unwrap()).unwrap().to_bits(), float.to_bits());
    }
}

#[test]
fn a_float_is_the_number_that_it_prints_as() {
    let mut random = fastrand::Rng::with_seed(9);
    let short =
        (0..3000).map(|_| (random.i64(..) >> random.u32(5..60)) as f64 / 10f64.powi(random.i32(0..9)));
    for float in short.chain([0.0, -0.0, 0.1 + 0.2, 1e-7, 999_999_999.999_999]) {
        let (value, printed) =
            (Value::try_from(float).unwrap(), eval(&format!("tonumber(\"{float:?}\")")).unwrap());
        assert_eq!((value.to_string(), value), (printed.to_string(), printed));
    }
}

#[test]
fn from_gives_the_rust_types_element_type() {
    let cases = [
        (Value::from(Vec::<String>::new()), "list(string)"),
        (Value::from(None::<Vec<u8>>), "list(number)"),
        (Value::from(vec![None, Some(true)]), "list(bool)"),
        (Value::from(BTreeSet::from(["a"])), "set(string)"),
        (Value::from(HashMap::<String, Vec<i32>>::new()), "map(list(number))"),
        (Value::from(vec![Value::from(1), Value::NULL]), "list(number)"),
        (Value::from(vec![Value::from(1), Value::from("a")]), "tuple([number, string])"),
    ];
    for (value, ty) in cases {
        assert_eq!(value.ty().to_string(), ty);
    }
}

#[test]
fn reading_says_what_does_not_fit_and_where() {
    #[derive(Debug, Deserialize)]
    struct Nested(#[expect(dead_code, reason = "it is never made")] Vec<Nested>);
    fn read<T: serde::de::DeserializeOwned>(expr: &str) -> Result<Value, Error> {
        eval(expr)?.deserialize::<T>().map(|_| Value::NULL)
    }
    let cases = [
        (
            read::<BTreeMap<String, Vec<u8>>>("{ a = [1, 256] }"),
            "!at a[1]: a whole number from 0 to 255 is needed, but this is 256",
        ),
        (read::<i64>("1.5"), "!a whole number that fits 64 bits is needed, but this is 1.5"),
        (read::<f64>("1e400"), "!too large"),
        (read::<f32>("1e40"), "!too large"),
        (read::<String>("null"), "!a string is needed, but this is null"),
        (read::<(u8, u8)>("[1, 2, 3]"), "!2 elements are needed, but there are 3"),
        (read::<Shape>(r#""Piont""#), "!did you mean `Point`?"),
        (read::<Nested>("{}"), "!not of the kind that is needed"),
        (Value::UNKNOWN.deserialize::<Option<u8>>().map(Value::from), "!not known yet"),
    ];
    assert_all(&cases, |(outcome, expected)| expect(outcome.clone(), expected));
}

#[test]
fn values_pass_through_other_formats() {
    let text = r#"{"a":[1,2.5,null,18446744073709551615],"b":{"c":"d"}}"#;
    let value: Value = serde_json::from_str(text).unwrap();
    assert_eq!(value, eval(&format!("jsondecode({text:?})")).unwrap());
    assert_eq!(serde_json::to_string(&value).unwrap(), text);
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    #[serde(default)]
    service: BTreeMap<String, Service>,
    #[serde(default)]
    rule: Vec<Service>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Service {
    ports: Vec<u16>,
}

fn config(text: &str) -> hclx::Module {
    Engine::default().load_plain(&Source::new("app.hcl", text))
}

#[test]
fn a_file_becomes_a_struct() {
    let file = config("service \"web\" {\n  ports = [var.port]\n}\nrule {\n  ports = service.web.ports\n}\n");
    let web = || Service { ports: vec![80] };
    let expected = Config { service: [("web".into(), web())].into(), rule: vec![web()] };
    assert_eq!(file.deserialize::<Config>(&Inputs::new().value("port", 80)).unwrap(), expected);
}

#[test]
fn a_files_errors_point_at_the_value() {
    let cases = [
        ("service \"web\" {\n  ports = [80, 70000]\n}\n", "app.hcl:2:16"),
        ("service \"web\" {\n  port = 80\n}\n", "app.hcl:1:1"),
        ("rule {\n  ports = []\n}\nrule {\n  ports = true\n}\n", "app.hcl:5:11"),
        ("rule {\n  ports = concat([1], [-1])\n}\n", "app.hcl:2:11"),
        ("service = { web = { ports = [\"http\"] } }\n", "app.hcl:1:30"),
        ("\nrules = []\n", "app.hcl:2:1"),
    ];
    for (text, place) in cases {
        let error = config(text).deserialize::<Config>(&Inputs::new()).unwrap_err();
        assert_eq!(error.location().unwrap().to_string(), place, "{error}");
    }
}

const SECRET: &str = "hunter2";

#[test]
fn a_secret_is_read_only_on_request() {
    let (file, inputs) =
        (config("token = var.token\n"), Inputs::new().value("token", Value::from(SECRET).sensitive()));
    assert_eq!(
        file.deserialize::<BTreeMap<String, String>>(&inputs).unwrap_err().code(),
        Code::SensitiveOutput
    );
    assert_eq!(file.deserialize_revealed::<BTreeMap<String, String>>(&inputs).unwrap()["token"], SECRET);
}

#[test]
fn nothing_shows_a_secret() {
    #[derive(Serialize)]
    struct Input<T: Serialize> {
        #[serde(serialize_with = "hclx::as_sensitive")]
        x: T,
    }
    let run = |ty: &str, expr: &str, x: serde_json::Value| {
        let engine = Engine::builder()
            .variable("x", ty)
            .function("refuse", |text: &str| Err::<bool, _>(format!("{text} is refused")))
            .function("byte", |_: u8| true)
            .build()?;
        let program = engine.compile(expr)?;
        let bound = program.bind(&Input { x })?;
        Ok::<_, Error>(format!("{bound:?} {:?}", bound.run()))
    };
    let secret = Value::object([(SECRET, Value::from(SECRET))]).sensitive();
    let (holder, inputs) = (Value::tuple([secret.clone()]), Inputs::new().value("x", secret.clone()));
    let shown = [
        format!("{holder} {holder:?} {:?} {}", holder.view(), holder.brief()),
        format!("{:?}", serde_json::to_string(&holder)),
        format!("{:?}", holder.deserialize::<serde_json::Value>()),
        format!("{:?}", holder.deserialize::<Vec<u8>>()),
        format!("{:?}", holder.deserialize::<u8>()),
        format!("{:?}", run("string", "upper(x)", json!(SECRET))),
        format!("{:?}", run("string", "refuse(x)", json!(SECRET))),
        format!("{:?}", run("string", "byte(x)", json!(SECRET))),
        format!("{:?}", run("map(number)", "x", json!({ SECRET: SECRET }))),
        format!("{:?}", run("number", "x", json!({ SECRET: 1 }))),
        format!("{:?}", Value::from_serialize(&Input { x: BTreeMap::from([(SECRET, f64::NAN)]) })),
        format!("{:?}", config("service = var.x\n").deserialize_revealed::<Config>(&inputs)),
        format!("{:?}", Inputs::new().text("password", SECRET)),
        format!("{:?}", InMemory::new().file("terraform.tfvars", SECRET)),
    ];
    for text in shown {
        assert!(!text.to_lowercase().contains(SECRET), "{text}");
    }
}
