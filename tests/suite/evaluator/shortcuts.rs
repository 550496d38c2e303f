//! A shortcut changes no result. Each test here compares the evaluator with its shortcuts on and off.

use crate::generator::{Generator, probed};
use crate::support::{Console, assert_all, console, corpus, engine_in};

fn assert_same_results(expressions: &[String]) {
    let consoles = [console(), Console::new(engine_in(&corpus("conformance/scope")).shortcuts(false))];
    assert_all(expressions, |expr| {
        // Numbers that are equal can still print differently.
        let result = |console: &Console| {
            let value = console.eval(expr).map_err(|error| error.code())?.value;
            Ok::<_, hclx::Code>((value.revealed().to_string(), value))
        };
        match consoles.each_ref().map(result) {
            [with, without] if with == without => Ok(()),
            [with, without] => Err(format!("{expr}\n  with    {with:?}\n  without {without:?}")),
        }
    });
}

fn generated(seed: u64, sort: &str, count: usize) -> Vec<String> {
    let mut generator = Generator::new(seed);
    (0..count).map(|_| probed(&generator.of_sort(sort, 6))).collect()
}

#[test]
fn any_expression() {
    assert_same_results(&Vec::from_iter(Generator::new(2).take(2000).map(|expr| probed(&expr))));
}

#[test]
fn reductions_of_loops() {
    assert_same_results(&generated(3, "reduction", 3000));
}

#[test]
fn arithmetic_on_decimals() {
    assert_same_results(&generated(4, "pricing", 2000));
}

#[test]
fn look_ups_with_a_default() {
    let maps = [
        "{ a = 1 }",
        "tomap({ a = 1 })",
        "tomap({ a = [1] })",
        "{ a = sensitive(1) }",
        "var.unknown_map",
        "null",
    ];
    let others = [r#""a""#, r#""b""#, "2", "null", "[]", "var.unknown", r#"sensitive("a")"#];
    let call =
        |map, key, default| format!("[for a in [[{map}, {key}, {default}]] : lookup(a[0], a[1], a[2])][0]");
    let with_map = |map| others.iter().flat_map(move |key| others.map(|default| call(map, key, default)));
    assert_same_results(&Vec::from_iter(maps.into_iter().flat_map(with_map)));
}

#[test]
fn expansions_and_choices_among_numbers() {
    let lists = [
        "[]",
        "[3, 1.5]",
        r#"[3, "4"]"#,
        "[3, null]",
        "[3, sensitive(4)]",
        "sensitive([3, 4])",
        "[3, var.unknown_number]",
        "[{ a = 1 }, { a = sensitive(2) }, null]",
        "[[1], [2]]",
    ];
    let forms = ["max(x...)", "merge(x...)", "concat(x...)", "abs(x...)", "(contains(x, 3) ? 0.5 : 2) * 3"];
    let with_list = |list| forms.map(|form| format!("[for x in [{list}] : {form}][0]"));
    assert_same_results(&Vec::from_iter(lists.into_iter().flat_map(with_list)));
}

#[test]
fn a_loop_stops_early_only_where_no_later_round_can_fail() {
    let rows = |last: &str| {
        format!(
            r#"tolist([{{ n = 1, m = tomap({{ a = 1 }}), s = "a" }}, {{ n = 2, m = tomap({{ b = 1 }}), s = {last} }}])"#
        )
    };
    let cases = [
        (r#""b""#, r#"startswith(r.s, "a")"#, Some("true")),
        ("null", "r.n == 1", Some("true")),
        ("null", r#"startswith(r.s, "a")"#, None),
        (r#""b""#, "r.m.a == 1", None),
        (r#""b""#, "(r.n - 2) / (r.n - 2) == 1", None),
        (r#""b""#, "var.zones[r.n * 9 - 9] != null", None),
        (r#"sensitive("b")"#, r#"r.s == "a""#, Some("(sensitive value)")),
    ];
    let console = console();
    assert_all(&cases, |(last, test, wanted)| {
        let expr = format!("anytrue([for r in {} : {test}])", rows(last));
        let printed = console.print(&expr).ok();
        if printed.as_deref() == *wanted { Ok(()) } else { Err(format!("{expr}\n  gives {printed:?}")) }
    });
}

#[test]
fn reuse_of_costly_expressions() {
    let costly = [
        "[for i in range(200) : i * a]",
        "[for i in range(200) : { n = i / a }][*].n",
        "[for i in range(200) : [b, k][i % 2]]",
        r#""%{ for i in range(200) }${a}%{ if i == b }!%{ endif }%{ endfor }""#,
        "[for i in range(200) : [[1, 2], [3, 4]][*][b]]",
        "try([for i in range(200) : var.zones[a]], b)",
        "contains([for i in range(200) : i * a], b + 200)",
        "length(distinct([for i in range(200) : uuid()])) + a",
    ];
    // Neighbours that are equal but for their precision, sign, marks or type.
    let outer = r#"[3, 3, length("abc"), pow(3, 1), sensitive(3), "3", 1, var.unknown_number, 9]"#;
    let nested = |body| format!("[for k, a in {outer} : [for b in [0, 0, 0, 1] : try({body}, null)]]");
    assert_same_results(&costly.map(nested));
    let random = "[for a in range(9) : [for i in range(200) : uuid()][0]]";
    assert_eq!(console().print(&format!("length(distinct({random}))")).unwrap(), "9");
}
