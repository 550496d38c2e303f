//! Source and variable files as people save them, and the places of wrong values in them.

use hclx::{Error, Inputs, Value};

use crate::modules::recorded::{outputs_in, shows};
use crate::support::{assert_all, folder_with};

const MODULE: &str = r#"variable "services" {
  type    = map(object({ rules = list(object({ port = number })) }))
  default = {}
}
output "services" { value = var.services }
"#;

/// Files that give the same value, each with the line and column of its last port.
const SAMPLES: [(&str, &str, &str); 5] = [
    ("v.tfvars", "services = {\n  \"é\" = {\n    rules = [{ port = 1 }, { port = 22 }]\n  }\n}\n", "3:37"),
    ("v.json", "{\n  \"services\": {\"é\": {\"rules\": [{\"port\": 1}, {\"port\": 22}]}}\n}\n", "2:54"),
    ("v.yaml", "# ports\nservices:\n  é:\n    rules:\n      - port: 1\n      - port: 22\n", "6:15"),
    ("V.YML", "---\nservices: {é: {rules: [{port: 1}, {port: 22}]}}\n", "2:42"),
    (
        "override.tf",
        "variable \"services\" {\n  default = { é = { rules = [{ port = 1 }, { port = 22 }] } }\n}\n",
        "2:53",
    ),
];

fn outputs(name: &str, bytes: &[u8]) -> Result<Value, Error> {
    let folder = folder_with([("main.tf", MODULE)]);
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let inputs = if name.ends_with(".tf") { Inputs::new() } else { Inputs::new().file(name) };
    outputs_in(folder.path(), ".", &inputs)
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn saved_forms_give_the_same_value() {
    let wanted = r#"tomap({"é"={"rules"=tolist([{"port"=1},{"port"=22},])}})"#;
    assert_all(&SAMPLES, |(name, text, _)| {
        let marked = format!("\u{feff}{text}");
        let forms = [
            text.as_bytes().to_vec(),
            text.trim_end().into(),
            text.replace('\n', "\r\n").into(),
            text.replace(" = ", "\t=\t").into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            marked.into(),
        ];
        forms.iter().try_for_each(|bytes| shows(outputs(name, bytes), wanted))
    });
}

#[test]
fn other_encodings_are_named() {
    assert_all(&SAMPLES, |(name, text, _)| {
        let latin1 = Vec::from_iter(text.chars().map(|character| character as u8));
        shows(outputs(name, &latin1), &format!("{name} has invalid bytes on line"))?;
        [u16::to_le_bytes, u16::to_be_bytes].into_iter().try_for_each(|order| {
            shows(outputs(name, &utf16(text, order)), &format!("{name} looks like UTF-16"))
        })
    });
}

#[test]
fn a_wrong_value_is_shown_at_its_place_with_its_path() {
    assert_all(&SAMPLES, |(name, text, place)| {
        let outcome = outputs(name, text.replace("22", "\"ssh\"").as_bytes());
        shows(outcome.clone(), &format!("{name}:{place}"))?;
        shows(outcome, r#"services["é"].rules[1].port: "ssh" is not a number"#)
    });
}

#[test]
fn a_blank_file_gives_no_values() {
    let cases = [
        ("v.yaml", ""),
        ("v.yaml", "# none yet\n\n"),
        ("v.yaml", "--- # none\n...\n"),
        ("v.tfvars", "# none"),
    ];
    assert_all(&cases, |(name, text)| shows(outputs(name, text.as_bytes()), "tomap({})"));
}

#[test]
fn a_yaml_comment_ends_at_a_carriage_return() {
    assert_eq!(shows(outputs("v.yaml", b"# ports\rservices: {db: {rules: []}}\r"), r#""db""#), Ok(()));
}
