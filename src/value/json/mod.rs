//! Values from JSON text and back, with no tree in between.

mod read;
mod write;

pub(crate) use read::JsonOrigin;
pub use write::{JsonError, JsonStyle};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::{Code, Limits};
    use crate::value::{DecodeError, Value};

    fn read_file(text: &str, room: usize) -> Result<Value, DecodeError> {
        Value::from_json(text, JsonOrigin::File, &Limits::default(), room)
    }

    #[test]
    fn a_file_is_refused_at_the_place_of_its_mistake() {
        let cases = [
            ("[1, 2,]", Code::Syntax, 6),
            ("[1]]", Code::Syntax, 3),
            ("\u{feff}[1e999999]", Code::Syntax, 4),
            (r#"{"a": 1, "a": 1}"#, Code::Duplicate, 15),
            (&"[".repeat(600), Code::Limit, 512),
            (&format!(r#"[1, "{}"]"#, "x".repeat(1000)), Code::Limit, 4),
        ];
        for (text, code, offset) in cases {
            let error = read_file(text, 1000).unwrap_err();
            assert_eq!((error.fault.code(), error.offset), (code, offset), "{text}");
        }
    }

    #[test]
    fn records_share_their_keys() {
        let records = read_file(r#"[{"b": 1, "a": 2}, {"b": 3, "a": 4}]"#, 1000).unwrap();
        let keys = |index: usize| records.as_sequence().unwrap()[index].as_mapping().unwrap().keys();
        assert!(std::ptr::eq(keys(0), keys(1)));
    }

    #[test]
    fn styles() {
        let (plain, lossy) = (JsonStyle::default(), JsonStyle::default().null_for_hidden());
        let record = read_file(r#"{"b": [], "a": ["<\u2028…"]}"#, 1000).unwrap();
        let cases = [
            (record.clone(), plain, Ok(r#"{"a":["\u003c\u2028…"],"b":[]}"#)),
            (Value::object([("a", Value::tuple([]))]), plain.indented(1), Ok("{\n    \"a\": []\n  }")),
            (Value::tuple([Value::UNKNOWN]), plain, Err(JsonError::Unknown)),
            (record.clone().sensitive(), plain, Err(JsonError::Hidden)),
            (Value::tuple([Value::UNKNOWN, record.sensitive()]), lossy, Ok("[null,null]")),
        ];
        for (value, style, expected) in cases {
            let mut text = String::new();
            assert_eq!(value.write_json_as(style, &mut text).map(|()| text.as_str()), expected);
        }
    }
}
