//! Generated calls and expressions never panic, and their messages tell nothing of a secret.
//!
//! Each runs in two scopes that differ only in their secrets. A message that comes up in both must read the
//! same, which rules out the secret in any form: in upper case, in pieces, hashed, as a key or as a number.
//! Debug builds also assert that each function's result fits its type rule.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use hclx::{Arity, Diagnostic, Engine, Function, Limits, Source, Type};
use tempfile::TempDir;

use crate::generator::Generator;
use crate::support::{Console, assert_all, corpus, engine_in, folder_with};

#[test]
fn every_function_keeps_secrets() {
    let module = Engine::default().load_plain(&Source::new("empty", ""));
    let (mut generator, mut rng) = (Generator::new(3).without("nonsensitive"), Rng::with_seed(3));
    let mut calls = Vec::new();
    for name in module.function_names() {
        let function = module.function(name).unwrap();
        calls.extend((0..40).map(|_| call(&function, &mut generator, &mut rng)));
    }
    let twins = Twins::new();
    assert_all(&calls, |call| twins.tell_the_same(call));
}

#[test]
fn every_construct_keeps_secrets() {
    let expressions = Generator::new(4).without("nonsensitive").map(|expression| expression.to_string());
    let with_secrets = Vec::from_iter(expressions.filter(|expr| expr.contains("var.secret")).take(2000));
    let twins = Twins::new();
    assert_all(&with_secrets, |expr| twins.tell_the_same(expr));
}

#[test]
fn a_secret_in_a_message_is_found() {
    assert!(Twins::new().tell_the_same("tonumber(md5(nonsensitive(var.secret)))").is_err());
}

fn call(function: &Function, generator: &mut Generator, rng: &mut Rng) -> String {
    let mut arguments = Vec::new();
    for parameter in function.parameters() {
        let count = match parameter.arity() {
            Arity::Required => 1,
            Arity::Optional => rng.usize(..=1),
            _ => rng.usize(..=3),
        };
        for _ in 0..count {
            let argument = match rng.u32(..12) {
                0 => "var.unknown".to_owned(),
                1 => generator.of_sort("null", 1).to_string(),
                2..6 => generator.of_sort("secret", 1).to_string(),
                _ => generator.of_sort(sort_of(parameter.ty()), 1).to_string(),
            };
            arguments.push(argument);
        }
    }
    format!("{}({})", function.name(), arguments.join(", "))
}

fn sort_of(ty: &Type) -> &'static str {
    match ty {
        Type::String => "string",
        Type::Number => "number",
        Type::List(element) if **element == Type::String => "list.string",
        _ if ty.is_sequence() => "list.any",
        _ => "any",
    }
}

/// The scope of the recorded cases, with its own secrets and with others.
struct Twins([(Console, TempDir); 2]);

impl Twins {
    fn new() -> Self {
        let scope = std::fs::read_to_string(corpus("conformance/scope/main.tf")).unwrap();
        let other = scope.replace("hunter2", "hyphon5qzzk").replace("s3cr3t", "z9mw7kj");
        Self([scope, other].map(|text| {
            let folder = folder_with([("main.tf", text.as_str())]);
            std::os::unix::fs::symlink(corpus("conformance/scope/files"), folder.path().join("files"))
                .unwrap();
            // Few steps keep `bcrypt` and the like quick.
            let mut limits = Limits::default();
            limits.steps = 1_000_000;
            (Console::new(engine_in(folder.path()).limits(limits)), folder)
        }))
    }

    fn tell_the_same(&self, expr: &str) -> Result<(), String> {
        let messages = |console: &Console| match console.eval(expr) {
            Ok(answer) => answer.warnings,
            Err(error) => error.diagnostics().to_vec(),
        };
        let both = catch_unwind(AssertUnwindSafe(|| self.0.each_ref().map(|(console, _)| messages(console))));
        let [first, second] = both.map_err(|_| format!("{expr}\n  panics"))?;
        let place = |message: &Diagnostic| (message.code(), message.location().map(|location| location.span));
        for (a, b) in first.iter().zip(&second).filter(|(a, b)| place(a) == place(b)) {
            if a.render(false) != b.render(false) {
                return Err(format!("{}{}", a.render(false), b.render(false)));
            }
        }
        Ok(())
    }
}
