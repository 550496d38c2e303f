//! `docs/functions.md`, which is made from what `hclx functions --json` prints.

use std::fs;
use std::path::Path;

use crate::program::{ROOT, hclx, is_being_updated, run};
use crate::support::Json;

const INTRODUCTION: &str = "\
# Functions

Each function outside a provider can also be called as `core::NAME`. `hclx functions NAME` prints one entry,
and [providers.md](providers.md) tells how to add more.

In a signature, `name?` may be left out, and `type...` takes any number of arguments. Where a result is `any`,
the checker works its type out from the arguments. An example shows a call, and under it an expression for
the same value.

This page is made from the functions' declarations, by `UPDATE_DOCS=functions.md cargo test --test suite reference`.
";

#[test]
fn the_reference_page_is_current() {
    let listing = run(hclx(tempfile::tempdir().unwrap().path()).args(["functions", "--json"]), "");
    let functions: Vec<Json> = serde_json::from_str(&listing.out).unwrap();
    let entries: String = functions.iter().map(entry).collect();
    let (page, wanted) = (
        Path::new(ROOT).join("docs/functions.md"),
        format!("{INTRODUCTION}\n{}{entries}", index(&functions)),
    );
    if is_being_updated(&page) {
        fs::write(&page, &wanted).unwrap();
    }
    let is_current = fs::read_to_string(page).unwrap() == wanted;
    assert!(is_current, "run `UPDATE_DOCS=functions.md cargo test --test suite reference`");
}

/// A link to each function, with a row for each first letter and one for the providers.
fn index(functions: &[Json]) -> String {
    let names = Vec::from_iter(functions.iter().map(|function| function["name"].as_str().unwrap()));
    let heading =
        |name: &str| if name.contains("::") { "providers".into() } else { name[..1].to_uppercase() };
    let rows = names.chunk_by(|a, b| heading(a) == heading(b)).map(|row| {
        let links = Vec::from_iter(row.iter().map(|name| format!("[{name}](#{})", name.replace(':', ""))));
        format!("| {} | {} |\n", heading(row[0]), links.join(", "))
    });
    format!("| | Functions |\n| --- | --- |\n{}", rows.collect::<String>())
}

fn entry(function: &Json) -> String {
    let [name, signature, description] =
        ["name", "signature", "description"].map(|field| function[field].as_str().unwrap());
    let example = match ["call", "result"].map(|field| function["example"][field].as_str()) {
        [Some(call), Some(result)] => format!("\n```text\n> {call}\n{result}\n```\n"),
        _ => String::new(),
    };
    format!("\n## {name}\n\n`{signature}`\n\n{description}\n{example}")
}
