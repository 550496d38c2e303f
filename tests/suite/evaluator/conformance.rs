//! The recorded expression cases: what OpenTofu's console printed for each, and for its type.

use hclx::{Answer, Limits};

use crate::support::{Console, Json, assert_all, cases, console, corpus, engine_in};

macro_rules! groups {
    ($($group:ident)*) => {$(
        #[test]
        fn $group() {
            run_groups(&stringify!($group).replace('_', "-"));
        }
    )*};
}

groups! {
    ext_secrets ext_slice extra_gzip fn_collection fn_convert fn_encoding fn_file fn_format fn_hash
    fn_network fn_numeric fn_regex fn_secret_errors fn_sensitive fn_set fn_string fn_time fn_unknown
    fn_yaml lang_calls lang_collections lang_conditionals lang_convert lang_for lang_idioms lang_index
    lang_literals lang_operators lang_print lang_sensitive lang_splat lang_syntax_errors lang_templates
    lang_unknown later_releases reports more
}

/// Runs every file of cases whose name starts with `prefix`.
fn run_groups(prefix: &str) {
    let names = corpus("conformance/cases").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap()).filter(|name| name.starts_with(prefix));
    let recorded: Vec<Json> = names.flat_map(|name| cases(&format!("conformance/cases/{name}"))).collect();
    let (console, deviations) = (console(), cases("conformance/deviations.jsonl"));
    let without_shortcuts = Console::new(engine_in(&corpus("conformance/scope")).shortcuts(false));
    assert_all(&recorded, |case| {
        let deviates = deviations.iter().any(|deviation| deviation["expr"] == case["expr"]);
        let expr = case["expr"].as_str().unwrap();
        assert!(deviates || case["value"].is_string() || case["code"].is_string(), "{expr} needs a code");
        match check(&console, expr, case).and_then(|()| check(&without_shortcuts, expr, case)) {
            Ok(()) if deviates => Err(format!("{expr}\n  passes, but is listed as a deviation")),
            Err(fault) if !deviates => Err(format!("{expr}\n  {fault}")),
            _ => Ok(()),
        }
    });
}

/// A case that fails names the `code` of its first error. One that evaluates must pass the checker too, unless it
/// names the code with which it is `rejected`.
pub fn check(console: &Console, expr: &str, case: &Json) -> Result<(), String> {
    let has_secret =
        |text: &str| ["hunter2", "s3cr3t"].iter().any(|secret| text.to_lowercase().contains(secret));
    let answer = match (console.eval(expr), case["value"].as_str()) {
        (Err(error), _)
            if has_secret(&error.to_string()) && !has_secret(expr) && !expr.contains("nonsensitive") =>
        {
            return Err(format!("shows a secret: {error}"));
        }
        (Err(error), None) if case["code"].as_str().is_none_or(|code| code == error.code().name()) => {
            return Ok(());
        }
        (Err(error), None) => return Err(format!("want the code {}\n  got  {error}", case["code"])),
        (Err(error), Some(wanted)) => return Err(format!("want {wanted}\n  got  {error}")),
        (Ok(answer), None) => {
            return Err(format!("want an error ({})\n  got  {}", case["error"], answer.value));
        }
        (Ok(answer), Some(_)) => answer,
    };
    let print = |answer: &Answer| answer.to_console(&Limits::default()).map_err(|fault| fault.to_string());
    let printed = print(&answer)?;
    if printed != case["value"] {
        return Err(format!("want {}\n  got  {printed}", case["value"]));
    }
    let printed = print(&console.type_call(answer.value.revealed()))?;
    if printed != case["type"] {
        return Err(format!("want type {}\n  got  {printed}", case["type"]));
    }
    match (console.type_of(expr), case["rejected"].as_str()) {
        (Err(error), Some(code)) if error.code().name() == code => Ok(()),
        (Err(error), _) => Err(format!("evaluates, but the checker rejects it: {error}")),
        (Ok(_), Some(code)) => Err(format!("is listed as rejected with `{code}`, but passes the checker")),
        (Ok(ty), None) if !expr.contains("unknown") && !answer.value.fits(&ty) => {
            Err(format!("does not fit its static type {ty}"))
        }
        (Ok(_), None) => Ok(()),
    }
}

/// OpenTofu panics on these, so they have no recorded answer.
#[test]
fn a_set_of_unknown_length_takes_the_type_of_a_functions_result() {
    let set = "toset([1, var.unknown_number])";
    let cases = [
        format!(r#"concat(tolist([{set}]), tolist([var.zones]))[0]"#),
        format!(r#"lookup(tomap({{ a = var.zones }}), "b", {set})"#),
        format!(r#"setproduct([{set}, var.zones], [1])[0][0]"#),
    ];
    assert_all(&cases, |expr| match console().eval(expr).map(|answer| answer.value.ty().to_string()) {
        Ok(ty) if ty == "list(string)" => Ok(()),
        other => Err(format!("{expr}\n  gives {other:?}")),
    });
}

#[test]
fn a_byte_order_mark_is_named_as_the_cause() {
    let cases = [
        r#"jsondecode("\ufeff{}")"#,
        r#"csvdecode("\ufeff\"a\",b\n1,2")"#,
        r#"csvdecode("\ufeffa,b\n1,2")[0].a"#,
        r#"[for row in csvdecode("\ufeffa,b\n${uuid()},2") : lookup(row, "a")]"#,
    ];
    assert_all(&cases, |expr| match console().print(expr) {
        Err(error) if error.to_string().contains("starts with a byte order mark") => Ok(()),
        other => Err(format!("{expr}\n  gives {other:?}")),
    });
}
