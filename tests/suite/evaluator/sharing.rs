//! Work on one large value that a loop shares is done once. The step limit stands in for a clock.

use hclx::{Code, Limits};

use crate::support::{Console, assert_all, engine_in, folder_with};

const ROWS: usize = 2000;

const MODULE: &str = r#"
variable "later" { type = string }
locals {
  rows    = jsondecode(file("rows.json"))
  names   = keys(local.rows)
  secrets = merge(local.rows, { password = { id = sensitive(-1) } })
}
"#;

/// Evaluates `each`, which sees a row `v` and its key `k`, for every row, in a few hundred steps for each.
fn for_each_row(each: &str) -> Result<String, hclx::Error> {
    let rows = Vec::from_iter((0..ROWS).map(|id| format!(r#""k{id:04}": {{"id": {id}}}"#)));
    let rows = format!("{{{}}}", rows.join(","));
    let folder =
        folder_with([("main.tf", MODULE), ("rows.json", &rows), ("t", "${all[k].id}"), ("u", "${k0001.id}")]);
    let mut limits = Limits::default();
    limits.steps = 300 * ROWS as u64;
    let console = Console::new(engine_in(folder.path()).limits(limits));
    console.print(&format!("length([for k, v in local.rows : k if nonsensitive({each})])"))
}

#[test]
fn sharing_takes_linear_time() {
    let cases = [
        "(v.id >= 0 ? local.rows : {})[k].id == v.id",
        "length(v.id < 0 ? local.rows : {}) == 0",
        "(v.id >= 0 ? local.names : tolist([]))[v.id] == k",
        "(v.id >= 0 ? { all = local.rows, n = v.id } : { all = {}, n = \"\" }).n == tostring(v.id)",
        "coalesce(v.id < 0 ? tomap({}) : null, local.rows)[k].id == v.id",
        "convert({ k = k, all = local.rows }, object({ k = string, all = map(object({ id = string })) })).k == k",
        r#"templatefile("t", { k = k, all = local.rows }) == v.id"#,
        r#"templatefile("t", { k = k, all = local.secrets }) == v.id"#,
        r#"templatefile("u", local.rows) == 1"#,
        "contains(local.names, k) && !contains(local.names, v.id)",
        "contains(values(local.secrets), v)",
        "contains([for name in local.names : upper(name)], upper(k))",
        "contains(concat([var.later], local.names), k)",
        "index(local.names, k) == v.id",
        "element(values(local.rows)[*].id, v.id) == v.id",
        "(values(local.rows)[*].id)[v.id] == v.id",
        "[for all in [local.rows] : keys(all)][0][v.id] == k",
        "local.secrets != null",
    ];
    assert_all(&cases, |each| match for_each_row(each) {
        Ok(count) if count == ROWS.to_string() => Ok(()),
        other => Err(format!("{each}\n  gives {other:?}")),
    });
}

#[test]
fn work_that_is_really_repeated_is_charged_for() {
    let cases = [
        "length(v.id >= 0 ? local.rows : { (k) = v }) > 0",
        "length(coalesce(local.rows, { (k) = v })) > 0",
        "length(merge(local.rows, { (k) = v })) > 0",
    ];
    assert_all(&cases, |each| match for_each_row(each) {
        Err(error) if error.code() == Code::Limit => Ok(()),
        other => Err(format!("{each}\n  gives {other:?}")),
    });
}

#[test]
fn an_index_finds_what_a_search_finds() {
    let list = r#"concat(range(200), [null, 0.5, "7", [1], { a = 1 }, 7], [var.later])"#;
    let found = |wanted: &str| {
        let expr = format!("[for xs in [{list}] : [for i in range(20) : index(xs, [{wanted}, i][0])]][0]");
        let folder = folder_with([("main.tf", MODULE)]);
        let answer = Console::new(engine_in(folder.path())).eval(&expr).unwrap();
        let mut positions =
            Vec::from_iter(answer.value.as_sequence().unwrap().iter().map(ToString::to_string));
        positions.dedup();
        positions.join(" then ")
    };
    let wanted = ["7", "pow(2, -1)", r#""7""#, "[1]", "{ a = 1 }", r#""8""#];
    assert_eq!(wanted.map(found), ["7", "201", "202", "203", "204", "(known after apply)"]);
}
