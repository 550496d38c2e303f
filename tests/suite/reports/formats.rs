//! The formats of `check`'s report.

use serde_json::json;

use super::SECRET;
use crate::program::{Ran, shell};
use crate::support::{Json, folder_with};

fn check(format: &str) -> Ran {
    let folder = folder_with([
        ("a,b: 5%/main.tf", "locals {\n  zone = 1\n  x = [\"😀\", sensitive(\"hunter2\"), local.zon]\n}\n"),
        ("a,b: 5%/text.tf", "locals { y = { a = 1 }[\"{0}\\n::error::[x](y) 1%\"] }\n"),
        ("secret/main.tf", SECRET),
        ("secret/terraform.tfvars", "pw = [\"hunter2\"]"),
    ]);
    let ran = shell(&format!("hclx check -r --format {format}"), folder.path(), "");
    assert!(ran.status == Some(1) && !ran.out.contains("hunter2") && !ran.err.contains("hunter2"), "{ran:?}");
    ran
}

#[test]
fn short() {
    let Ran { out, err, .. } = check("short");
    let first = "a,b: 5%/main.tf:3:35: error[undeclared]: the local is not declared: nothing is named `zon`";
    assert_eq!((out.lines().next(), out.lines().count()), (Some(first), 3));
    assert_eq!(err, "Checked 2 modules: 3 errors, no warnings.\n");
}

#[test]
fn github() {
    let out = check("github").out;
    let start =
        "::error file=a%2Cb%3A 5%25/main.tf,line=3,endLine=3,col=35,endColumn=44,title=hclx (undeclared)::";
    assert!(out.starts_with(start) && out.contains("%0Ahelp: did you mean `zone`?\n"), "{out}");
    assert_eq!(out.lines().count(), 3);
}

#[test]
fn sarif() {
    let log: Json = serde_json::from_str(&check("sarif").out).unwrap();
    let (rules, results) = (&log["runs"][0]["tool"]["driver"]["rules"], &log["runs"][0]["results"]);
    for result in results.as_array().unwrap() {
        assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
        assert!(result["partialFingerprints"]["hclx/v1"].as_str().unwrap().ends_with(":1"));
    }
    let change = json!({
        "artifactLocation": { "uri": "a%2Cb%3A%205%25/main.tf", "uriBaseId": "%SRCROOT%" },
        "replacements": [{
            "deletedRegion": { "startLine": 3, "startColumn": 42, "endLine": 3, "endColumn": 45 },
            "insertedContent": { "text": "zone" },
        }],
    });
    assert_eq!(results[0]["fixes"][0]["artifactChanges"], json!([change]));
    let text = results[1]["message"]["text"].as_str().unwrap();
    assert!(text.contains("{{0}}") && text.contains(r"\[x\](y)"), "{text}");
}

#[test]
fn a_json_snippet_has_stars_for_secrets() {
    let report: Json = serde_json::from_str(&check("json").out).unwrap();
    let snippet = &report["diagnostics"][0]["snippet"];
    let code = snippet["code"].as_str().unwrap();
    assert_eq!(code, "  x = [\"😀\", sensitive(*********), local.zon]");
    let offset = |name: &str| snippet[name].as_u64().unwrap() as usize;
    assert_eq!(&code[offset("highlight_start_offset")..offset("highlight_end_offset")], "local.zon");
}
