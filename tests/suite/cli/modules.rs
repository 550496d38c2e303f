//! The recorded modules of `corpus/modules/cases`, evaluated by the real program.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::program::{hclx, run};
use crate::support::{Json, assert_all, corpus, folder_with, texts};

/// A JSON object whose members are still text, since numbers are compared to their last digit.
type Members<'a> = BTreeMap<String, &'a RawValue>;

#[test]
fn each_gives_the_recorded_outputs_or_fails() {
    let files = corpus("modules/cases").read_dir().unwrap();
    let groups = Vec::from_iter(files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()));
    assert_all(&Vec::from_iter(groups.iter().flat_map(|group| group.lines())), |line| {
        let case: Json = serde_json::from_str(line).unwrap();
        let words = case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let folder = folder_with(texts(&case["files"]));
        let mut command = hclx(folder.path());
        command.args(["eval", ".", "--json", "--show-sensitive"]).args(words).envs(texts(&case["env"]));
        let ran = run(&mut command, "");
        let mut mentions = case["mentions"].as_array().into_iter().flatten().filter_map(Json::as_str);
        let is_right = match members(line).get("outputs") {
            Some(outputs) => ran.status == Some(0) && are_same(outputs.get(), &ran.out),
            None => ran.status == Some(1) && ran.out.is_empty() && mentions.all(|it| ran.err.contains(it)),
        };
        if is_right { Ok(()) } else { Err(format!("{line}\n  got {ran:?}")) }
    });
}

/// Outputs that are null or partly unknown have no recorded type.
fn are_same(recorded: &str, printed: &str) -> bool {
    let (recorded, printed) = (members(recorded), members(printed));
    recorded.keys().eq(printed.keys())
        && recorded.values().zip(printed.values()).all(|(recorded, printed)| {
            let (recorded, mut printed) = (members(recorded.get()), members(printed.get()));
            printed.retain(|field, _| field != "type" || recorded.contains_key(field));
            canonical_members(&recorded) == canonical_members(&printed)
        })
}

fn members(object: &str) -> Members<'_> {
    serde_json::from_str(object).unwrap()
}

fn canonical_members(members: &Members<'_>) -> Json {
    Json::from_iter(members.iter().map(|(name, member)| (name, canonical(member))))
}

/// The same JSON, with each number as an object that holds its text.
fn canonical(json: &RawValue) -> Json {
    let text = json.get();
    match text.as_bytes()[0] {
        b'{' => canonical_members(&members(text)),
        b'[' => serde_json::from_str::<Vec<&RawValue>>(text).unwrap().into_iter().map(canonical).collect(),
        b'-' | b'0'..=b'9' => serde_json::json!({ "#": text }),
        _ => serde_json::from_str(text).unwrap(),
    }
}
