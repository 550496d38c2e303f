//! The whole-command cases of `corpus/commands/cases`, run by the real program.
//!
//! Those that use a provider other than the built-in one run only if `HCLX_TEST_PLUGINS` names a folder
//! of plugins.

use std::path::Path;

use crate::program::{Ran, hclx, run};
use crate::support::{Json, assert_all, cases, corpus, folder_with, texts};

const REAL_PROVIDERS: [&str; 9] =
    ["aws", "azurerm", "google", "kubernetes", "local", "null", "random", "time", "tls"];

#[test]
fn each_command_does_what_is_recorded() {
    let (plugins, cache) = (std::env::var_os("HCLX_TEST_PLUGINS"), tempfile::tempdir().unwrap());
    let groups = corpus("commands/cases").read_dir().unwrap().map(|file| file.unwrap().file_name());
    let all = groups.flat_map(|group| cases(&format!("commands/cases/{}", group.display())));
    assert_all(&Vec::from_iter(all.filter(|case| plugins.is_some() || !needs_plugin(case))), |case| {
        let folder = folder_with(texts(&case["files"]));
        for (link, target) in case.get("links").into_iter().flat_map(texts) {
            std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
        }
        let mut command = hclx(&folder.path().join(case["cwd"].as_str().unwrap_or_default()));
        match case["args"].as_array() {
            Some(words) => command.args(words.iter().map(|word| word.as_str().unwrap())),
            None => command.args(["check", "--json"]),
        };
        command.args(plugins.iter().flat_map(|folder| ["--plugin-dir".as_ref(), folder.as_os_str()]));
        command.env("XDG_CACHE_HOME", cache.path()).envs(case.get("env").into_iter().flat_map(texts));
        let ran = run(&mut command, "");
        if is_as_wanted(&case["want"], &ran) { Ok(()) } else { Err(format!("{case}\n  got {ran:?}")) }
    });
}

fn needs_plugin(case: &Json) -> bool {
    let uses = |text: &str, name| {
        text.contains(&format!("\"{name}_")) || text.contains(&format!("hashicorp/{name}"))
    };
    texts(&case["files"]).any(|(_, text)| REAL_PROVIDERS.iter().any(|name| uses(text, name)))
}

fn is_as_wanted(want: &Json, ran: &Ran) -> bool {
    let printed = || serde_json::from_str::<Json>(&ran.out).unwrap_or_default();
    let reports =
        |holds: &dyn Fn(&[Json]) -> bool| printed()["diagnostics"].as_array().is_some_and(|all| holds(all));
    want.as_object().unwrap().iter().all(|(kind, wanted)| match kind.as_str() {
        "hides" => [&ran.out, &ran.err].iter().all(|text| !text.contains(wanted.as_str().unwrap())),
        "stdout" => ran.status == Some(0) && ran.out == *wanted,
        "fails" => ran.status == Some(1),
        "quiet" => reports(&|all| all.is_empty()),
        "valid" => reports(&|all| all.iter().all(|report| report["severity"] != "error")),
        "finding" => reports(&|all| all.iter().any(|report| is_at(report, wanted))),
        "resources" => has_resources(&printed(), want),
        "unknown" | "plan" => true,
        other => panic!("no case can want `{other}`"),
    })
}

fn is_at(report: &Json, wanted: &Json) -> bool {
    let (file, line) = (report["range"]["filename"].as_str(), report["range"]["start"]["line"].as_u64());
    file.map(Path::new) == wanted["file"].as_str().map(Path::new)
        && (wanted["lines"][0].as_u64()..=wanted["lines"][1].as_u64()).contains(&line)
        && ["severity", "code"].iter().all(|key| wanted.get(key).is_none_or(|value| *value == report[key]))
}

/// Exactly the wanted addresses are listed, with the wanted arguments known or unknown, and no known
/// value contradicts the recorded plan.
fn has_resources(printed: &Json, want: &Json) -> bool {
    let (Some(listed), Some(wanted)) =
        (printed["resource_changes"].as_array(), want["resources"].as_object())
    else {
        return false;
    };
    listed.len() == wanted.len()
        && wanted.iter().all(|(address, arguments)| {
            let Some(item) = listed.iter().find(|item| item["address"] == *address) else { return false };
            let (after, unknown) = (&item["change"]["after"], &item["change"]["after_unknown"]);
            let is_known = |(name, value): (&String, &Json)| value.is_null() || unknown[name] != true;
            let mut unknowns = want["unknown"][address].as_array().into_iter().flatten();
            !contradicts(arguments, after)
                && arguments.as_object().unwrap().iter().all(is_known)
                && unknowns.all(|name| unknown[name.as_str().unwrap()] == true)
                && want["plan"].get(address).is_none_or(|plan| !contradicts(after, plan))
        })
}

/// Null, or a key that is left out, claims nothing. Objects may come in any order, as in a set of blocks.
fn contradicts(claim: &Json, truth: &Json) -> bool {
    match (claim, truth) {
        (Json::Null, _) => false,
        (Json::Object(claims), Json::Object(_)) => {
            claims.iter().any(|(key, claim)| contradicts(claim, &truth[key]))
        }
        (Json::Array(claims), Json::Array(truths)) if claims.len() == truths.len() => {
            claims.iter().zip(truths).any(|(claim, twin)| match claim {
                Json::Object(_) => truths.iter().all(|truth| contradicts(claim, truth)),
                _ => contradicts(claim, twin),
            })
        }
        _ => claim != truth,
    }
}
