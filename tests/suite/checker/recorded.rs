//! The static checker's recorded cases.

use hclx::{Diagnostic, Inputs};

use crate::support::{Json, assert_all, cases, console, engine_in, folder_with, texts};

fn recorded(set: &str) -> Vec<Json> {
    ["", "more-"].iter().flat_map(|prefix| cases(&format!("checker/cases/{prefix}{set}.jsonl"))).collect()
}

#[test]
fn types() {
    let console = console();
    assert_all(&recorded("types"), |case| {
        let expr = case["expr"].as_str().unwrap();
        match console.type_of(expr) {
            Ok(ty) if ty.to_string() == case["type"] => Ok(()),
            other => Err(format!("{expr}\n  want {}\n  got  {other:?}", case["type"])),
        }
    });
}

fn errors(case: &Json) -> Vec<Diagnostic> {
    let folder = folder_with(texts(&case["files"]));
    let findings = engine_in(folder.path()).build().unwrap().survey().check(".", &Inputs::new());
    findings.into_iter().filter(Diagnostic::is_error).collect()
}

fn shown(case: &Json, errors: &[Diagnostic]) -> String {
    errors.iter().fold(case["name"].to_string(), |text, error| format!("{text}\n{error}"))
}

#[test]
fn each_bug_is_reported_at_its_place_and_nowhere_else() {
    assert_all(&recorded("bugs"), |case| {
        let is_at = |error: &Diagnostic, place: &Json| {
            let lines = [0, 1].map(|end| place["lines"][end].as_u64().unwrap_or(0) as usize);
            error.location().is_some_and(|at| {
                at.source.name() == place["file"] && (lines[0]..=lines[1]).contains(&at.start().line)
            })
        };
        let errors = errors(case);
        let is_at_bug = |error| is_at(error, &case["bug"]) || is_at(error, &case["bug"]["also"]);
        if !errors.is_empty() && errors.iter().all(is_at_bug) { Ok(()) } else { Err(shown(case, &errors)) }
    });
}

#[test]
fn no_correct_module_gets_an_error() {
    assert_all(&recorded("clean"), |case| match errors(case).as_slice() {
        [] => Ok(()),
        errors => Err(shown(case, errors)),
    });
}
