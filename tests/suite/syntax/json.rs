//! JSON, and HCL's JSON syntax.

use hclx::syntax::json::{self, Node, NodeKind, Role};
use hclx::syntax::{self, Expr};
use hclx::{Code, Error, Limits, Source};

use crate::syntax::native::{blamed, show, show_body};

type Reading = fn(&Node, &Source, &Limits) -> Result<Expr, Error>;

fn parse(text: &str) -> Result<Node, Error> {
    json::parse(&Source::new("test", text), &Limits::default())
}

fn read(text: &str, reading: Reading) -> Result<Expr, Error> {
    reading(&parse(text)?, &Source::new("test", text), &Limits::default())
}

#[test]
fn strings_are_text_templates_or_code() {
    let cases: [(_, Reading, _); 6] = [
        ("\u{feff} [null, true, -1.5e+3, {}]\r\n", Node::to_literal, "[#null, #true, (-1.5e+3), {}]"),
        (r#""\/\t\u00e9\ud83d\ude00\ud83d\u0041\ude00""#, Node::to_literal, r#""/\té😀�A�""#),
        (r#"{"${a}": "${b}"}"#, Node::to_literal, r#"{"${a}" = "${b}"}"#),
        (
            r#"{"${a}": ["b${c}", "$${d}\\n"]}"#,
            Node::to_expression,
            r#"{wrap(a) = [template("b" c), "${d}\\n"]}"#,
        ),
        (r#""\t ${~ f(\"\\u00e9\u00e9\")}""#, Node::to_expression, r#"template(f("éé"))"#),
        (r#"{"a": ["list(string)", "b.c"]}"#, Node::to_native, r#"{"a" = [list(string), b.c]}"#),
    ];
    for (text, reading, tree) in cases {
        assert_eq!(show(&read(text, reading).unwrap()), tree);
    }
}

#[test]
fn spans_in_a_string_point_into_the_file() {
    let text = r#"["\ud83d\ude00\n${f(\"é\", abc)}${\u0064e}"]"#;
    let expr = read(text, Node::to_expression).unwrap();
    let places: Vec<_> = syntax::references(&expr).iter().map(|found| &text[found.span.range()]).collect();
    assert_eq!(places, ["abc", r"\u0064e"]);
}

#[test]
fn a_mistake_is_named_at_its_place() {
    for (text, place, advice) in [
        ("", "", "ends too early"),
        ("[1, 2,]", "]", "no comma"),
        (r#"{"a": 1,}"#, "}", "no comma"),
        ("{a: 1}", "a", "double quotes"),
        ("['a']", "'", "double quotes"),
        ("[1] // a", "/", "no comments"),
        ("[01]", "1", "expected `,`"),
        ("1 é", "é", "extra text"),
        (r#"["a"#, "\"", "never closed"),
        (r#""\x""#, "\\", "invalid escape"),
        ("\"\t\"", "\t", "control character"),
        (r#"{"a": 1, "\u0061": 2}"#, r#""\u0061""#, "set twice"),
        (r#""\t${a b}""#, "b", "expected `}`"),
        (r#""\t${\"\\q\"}""#, r"\\q", "invalid escape"),
        (r#""\t${a""#, "${", "never closed"),
    ] {
        let error = read(text, Node::to_expression).unwrap_err();
        assert_eq!(blamed(&error.diagnostics()[0]), place, "{error}");
        assert!(error.to_string().contains(advice), "{error}");
    }
    assert_eq!(parse(&"[".repeat(100_000)).unwrap_err().code(), Code::Limit);
}

#[test]
fn accepts_what_serde_json_accepts() {
    let words: Vec<_> =
        r#"[|]|{|}|,|:|"a"|"a":|"|\|\u00e9|\n|u|0|1|-|.|e1|+|null|true| |é"#.split('|').chain(["\n", "\u{c}"]).collect();
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..50_000 {
        let inner: String = (0..random.usize(..5)).map(|_| words[random.usize(..words.len())]).collect();
        let text = ["@", "[@]", "{@}", "{\"b\":@}", "\"@\""][random.usize(..5)].replace('@', &inner);
        match (parse(&text).map(|node| node.kind), serde_json::from_str(&text)) {
            (Ok(NodeKind::String(ours)), Ok(serde_json::Value::String(theirs))) => assert_eq!(ours, theirs),
            (Ok(_), Ok(_)) => accepted += 1,
            (Ok(_), Err(error)) => assert!(error.to_string().contains("out of range"), "{text}"),
            (Err(_), theirs) => assert!(theirs.is_err(), "{text}"),
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn a_schema_tells_blocks_from_attributes() {
    let schema = |around: &[&str], name: &str| match (around, name) {
        ([], "two") => Role::Block { labels: 2 },
        (_, "none") => Role::Block { labels: 0 },
        (["two"], "type") => Role::Native,
        (_, "default") => Role::Literal,
        (_, "other") => Role::Ignored,
        _ => Role::Expression,
    };
    for (text, tree, places) in [
        (
            r#"{"//": 1, "a": {"//": "${b}"}, "default": "${b}", "other": "${"}"#,
            r#"a={"//" = wrap(b)} default="${b}""#,
            &[][..],
        ),
        (r#"[{"none": [{"a": 1}, {"none": {}}]}, {"none": null}]"#, "none{a=1} none{none{}}", &[]),
        (
            r#"{"two": {"a": [{"b": {"type": "t"}}, {"c": [{}, {}]}]}}"#,
            "two:a:b{type=t} two:a:c{} two:a:c{}",
            &[],
        ),
        (r#"{"two": {"a": {}, "b": 1}, "c": 2, "c": 3, "d": "${"}"#, "c=2", &["{}", "1", "\"c\"", "${"]),
        ("true", "", &["true"]),
    ] {
        let (body, errors) =
            parse(text).unwrap().to_body(&Source::new("test", text), &Limits::default(), schema);
        assert_eq!(
            (show_body(&body).as_str(), &errors.iter().map(blamed).collect::<Vec<_>>()[..]),
            (tree, places)
        );
    }
}
