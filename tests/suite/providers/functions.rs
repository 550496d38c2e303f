//! Providers of the host, the purity that every provider is held to, and the built-in `terraform`.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use hclx::{
    Code, Engine, Error, Fault, Function, Inputs, Namespace, Parameter, Provider, ProviderLookup, Source,
    Type, Value,
};

use crate::support::assert_all;
use Expect::{Fails, Gives};

#[derive(Clone, Copy)]
pub enum Expect {
    /// The value of this expression, type and marks included.
    Gives(&'static str),
    /// An error of this kind, whose text holds each line of this one.
    Fails(Code, &'static str),
}

/// Evaluates in a scope with no module, where `unknown` is an unknown of no type.
pub fn eval(engine: &Engine, expr: &str) -> Result<Value, Error> {
    let mut session = engine.load_plain(&Source::new("empty.hcl", "")).session(&Inputs::new())?;
    session.bind("unknown", Value::UNKNOWN);
    Ok(session.eval(&Source::new("<input>", expr))?.value)
}

pub fn assert_outcomes(engine: &Engine, cases: &[(impl AsRef<str>, Expect)]) {
    assert_all(cases, |(expr, expect)| {
        let outcome = eval(engine, expr.as_ref());
        let is_right = match (&outcome, expect) {
            (Ok(value), Gives(wanted)) => *value == eval(engine, wanted).unwrap(),
            (Err(error), Fails(code, parts)) => {
                let said = messages(error);
                error.code() == *code
                    && parts.lines().all(|part| said.contains(part))
                    && !said.contains("HUNTER2")
            }
            _ => false,
        };
        if is_right { Ok(()) } else { Err(format!("{}\n  got {outcome:?}", expr.as_ref())) }
    });
}

/// What an error says, without the source that it quotes.
fn messages(error: &Error) -> String {
    let said = error.diagnostics().iter().map(|it| {
        let help = it.help().iter().map(|help| format!("help: {}", help.message()));
        let notes: Vec<_> = it.notes().iter().cloned().chain(help).collect();
        format!("{}\n{}\n{}\n", it.summary(), it.detail(), notes.join("\n"))
    });
    said.collect()
}

fn unreliable() -> Namespace {
    let calls = Arc::new(AtomicI64::new(0));
    let anything = || [Parameter::new("value", Type::Dynamic).nullable().untyped()];
    Namespace::from_iter([
        Function::new("count", anything(), Type::Number, move |_| {
            Ok(calls.fetch_add(1, Ordering::Relaxed).into())
        }),
        Function::new("names", anything(), Type::list(Type::String), |call| Ok(call.arguments()[0].clone())),
        Function::new("shrug", [], Type::Any, |_| Ok(Value::tuple([Value::UNKNOWN]))),
    ])
}

#[test]
fn a_provider_is_held_to_its_declarations() {
    let engine = Engine::builder().provider("own", unreliable()).build().unwrap();
    assert_outcomes(
        &engine,
        &[
            (
                r#"[for x in [1, "1", 1, [1], tolist([1]), null, tostring(null), null] : provider::own::count(x)]"#,
                Gives("[0, 1, 0, 2, 3, 4, 5, 4]"),
            ),
            // A new run asks again.
            ("[provider::own::count(sensitive(1)), provider::own::count(1)]", Gives("[sensitive(6), 6]")),
            (r#"provider::own::names(tolist(["a"]))"#, Gives(r#"tolist(["a"])"#)),
            (
                "try(provider::own::names(1), 0)",
                Fails(Code::ProviderFailure, "`provider::own::names` declares list(string)"),
            ),
            (
                "can(provider::own::shrug())",
                Fails(Code::ProviderFailure, "`provider::own::shrug` gave an unknown"),
            ),
            ("provider::own::count(1).size", Fails(Code::MissingAttribute, "")),
            ("provider::own::cuont(1)", Fails(Code::Undeclared, "did you mean `count`?")),
            ("try(provider::onw::count(1), 0)", Fails(Code::Undeclared, "did you mean `own`?")),
        ],
    );
}

#[test]
fn a_lookup_supplies_providers_on_demand() {
    struct Greeters;
    impl ProviderLookup for Greeters {
        fn provider(&self, name: &str) -> Result<Option<Arc<dyn Provider>>, Fault> {
            let Some(greeting) = name.strip_prefix("say_").map(Value::from) else { return Ok(None) };
            let greet = Function::new("greet", [], Type::String, move |_| Ok(greeting.clone()));
            Ok(Some(Arc::new(Namespace::new().with(greet))))
        }
    }
    assert_outcomes(
        &Engine::builder().provider_lookup(Greeters).build().unwrap(),
        &[
            ("[provider::say_hi::greet(), provider::say_ho::greet()]", Gives(r#"["hi", "ho"]"#)),
            ("provider::other::greet()", Fails(Code::Undeclared, "")),
        ],
    );
}

#[test]
fn terraform_writes_as_opentofu_does() {
    assert_outcomes(
        &Engine::default(),
        &[
            (
                r#"provider::terraform::encode_expr([[{ a = "[\"" }], [{ b = { "é 🙂" = 1, cc = "\u00a0" }, long = 2 }]])"#,
                Gives(
                    r#""[[{\n  a = \"[\\\"\"\n  }], [{\n  b = {\n    cc    = \"\\u00a0\"\n    \"é 🙂\" = 1\n  }\n  long = 2\n}]]""#,
                ),
            ),
            (
                "provider::terraform::encode_expr([[{ a = 1 }], { b = 2 }])",
                Gives(r#""[[{\n  a = 1\n  }], {\n  b = 2\n}]""#),
            ),
            ("provider::terraform::encode_tfvars({})", Gives(r#""""#)),
            (
                "provider::terraform::encode_tfvars(tomap({ a = 1 }))",
                Fails(Code::InvalidArgument, "must be an object"),
            ),
            (r#"provider::terraform::decode_tfvars("a = true ? 1 : f(x)")"#, Gives("{ a = 1 }")),
            (
                r#"provider::terraform::decode_tfvars("a = try(1)")"#,
                Fails(Code::InvalidArgument, "`.tfvars`"),
            ),
        ],
    );
}

#[cfg(feature = "lua")]
#[test]
fn the_examples_in_the_manual_hold() {
    let rows =
        include_str!("../../../docs/providers.md").lines().filter(|line| line.starts_with("| `provider::"));
    let cases: Vec<_> = rows
        .map(|row| row.trim_matches(['|', ' ', '`']).split_once("` | `").unwrap())
        .map(|(expr, result)| (expr, Gives(result)))
        .collect();
    assert_outcomes(&Engine::default(), &cases);
}

/// The cases of the built-in providers always run. Those of real plugins run when `HCLX_TEST_PLUGINS`
/// names a folder that holds them; only the huge aws plugin may be absent from it.
#[cfg(all(feature = "lua", feature = "plugins"))]
#[test]
fn recorded_cases() {
    use crate::support::{Console, cases, corpus, engine_in};

    let folders =
        Vec::from_iter(std::env::var_os("HCLX_TEST_PLUGINS").map(|it| std::path::absolute(it).unwrap()));
    let mut groups = vec!["builtin-terraform", "lua"];
    for folder in &folders {
        groups.extend(["plugin-kubernetes", "plugin-local", "plugin-time"]);
        groups.extend(folder.join("registry.terraform.io/hashicorp/aws").exists().then_some("plugin-aws"));
    }
    let options = hclx::PluginOptions { folders, ..Default::default() };
    let console = Console::new(engine_in(&corpus("providers/scope")).plugins(options));
    let recorded: Vec<_> =
        groups.iter().flat_map(|group| cases(&format!("providers/cases/{group}.jsonl"))).collect();
    assert_all(&recorded, |case| {
        let expr = case["expr"].as_str().unwrap();
        crate::evaluator::conformance::check(&console, expr, case)
            .map_err(|fault| format!("{expr}\n  {fault}"))
    });
}
