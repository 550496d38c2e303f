//! `docs/diagnostics.md` is the snapshot of the messages, so it must leave no code out.

use hclx::Code;

use crate::support::assert_all;

#[test]
fn the_manual_shows_every_code_under_its_own_heading() {
    let page = include_str!("../../docs/diagnostics.md");
    assert_all(Code::ALL, |code| {
        let section = page.split("\n### ").find(|section| section.starts_with(&format!("`{code}`\n")));
        match section.is_some_and(|section| section.contains(&format!("[{code}]: "))) {
            true => Ok(()),
            false => Err(format!("`{code}` has no example")),
        }
    });
}

#[test]
fn columns_count_characters_on_lines_of_any_length() {
    for count in [3, 1000, 5000] {
        let source = hclx::Source::new("", format!("é\r\n{}!", "ae\u{301}".repeat(count)));
        let position = source.position(source.text().len() - 1);
        assert_eq!((position.line, position.column), (2, 2 * count + 1));
    }
}

#[test]
fn an_error_serializes_as_a_list_of_redacted_diagnostics() {
    let error = hclx::eval(r#"[sensitive("hunter2"), nope]"#).unwrap_err();
    let json = serde_json::to_value(&error).unwrap();
    assert_eq!((&json[0]["code"], &json[0]["range"]["start"]["column"]), (&"undeclared".into(), &24.into()));
    assert_eq!(json[0]["snippet"]["code"], "[sensitive(*********), nope]");
}

#[test]
fn a_report_holds_no_control_character_of_its_source() {
    let drawn = hclx::eval("\"é\u{1b}[2J\u{9b}2J\" + 1").unwrap_err().to_string();
    assert!(drawn.contains("\"é [2J 2J\" + 1") && !drawn.contains(['\u{1b}', '\u{9b}']), "{drawn:?}");
}
