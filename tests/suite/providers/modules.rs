//! Which plugin a module's calls reach: local names, folders, versions and the lock file.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hclx::{Answer, Code, Error, Inputs, Module, PluginOptions, Source};
use tempfile::TempDir;

use crate::providers::plugins::{folder, install};
use crate::support::{assert_all, engine_in};

const RELEASES: &[&str] = &[
    "plugins/registry.terraform.io/acme/five/1.2.0",
    "plugins/registry.opentofu.org/acme/five/1.10.0",
    "plugins/registry.terraform.io/acme/five/2.0.0",
    "plugins/example.com/other/five/3.0.0",
    ".terraform/providers/registry.opentofu.org/acme/five/1.5.0",
];

/// A module with these `required_providers`, beside further files and every one of the releases.
fn module(required: &str, files: &[(&str, &str)], use_module_folder: bool) -> (Module, TempDir) {
    let folder = folder();
    for release in RELEASES {
        let (plugins, release) = release.split_at(release.rmatch_indices('/').nth(3).unwrap().0);
        install(&folder.path().join(plugins), &release[1..]);
    }
    let versions = format!("terraform {{\n required_providers {{\n{required}\n}}\n}}\n");
    for (name, text) in files.iter().chain([&("versions.tf", versions.as_str())]) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let options = PluginOptions { folders: vec!["plugins".into()], use_module_folder, ..Default::default() };
    (engine_in(folder.path()).plugins(options).build().unwrap().load(".").unwrap(), folder)
}

fn eval(module: &Module, expr: &str) -> Result<Answer, Error> {
    module.session(&Inputs::new())?.eval(&Source::new("<input>", expr))
}

#[test]
fn the_lock_file_or_else_the_constraint_chooses_the_version() {
    let lock =
        |version| format!("provider \"registry.opentofu.org/acme/five\" {{\n version = \"{version}\"\n}}");
    let cases = [
        (r#"source = "acme/five""#, String::new(), false, "2.0.0"),
        (r#"source = "acme/five""#, String::new(), true, "1.5.0"),
        (r#"source = "acme/five", version = "~> 1.0""#, String::new(), false, "1.10.0"),
        (r#"source = "acme/five", version = ">= 2""#, String::new(), true, "2.0.0"),
        (r#"source = "registry.terraform.io/ACME/five""#, lock("1.2.0"), true, "1.2.0"),
        (r#"source = "example.com/other/five""#, lock("1.2.0"), true, "3.0.0"),
        (r#"source = "acme/five""#, lock("9.0.0"), true, "without acme/five 9.0.0"),
        (r#"source = "acme/five""#, lock("new"), true, "lock file is not valid"),
        (r#"source = "acme/five""#, "provider {".into(), true, "lock file is not valid"),
        (r#"source = "acme/five", version = "newest""#, String::new(), true, "constraint is not valid"),
        (r#"source = "../acme/five""#, String::new(), true, "not a valid address"),
    ];
    assert_all(&cases, |(entry, lock, use_module_folder, expected)| {
        let (module, _folder) =
            module(&format!("p = {{ {entry} }}"), &[(".terraform.lock.hcl", lock)], *use_module_folder);
        let outcome = format!("{:?}", eval(&module, "provider::p::program()"));
        if outcome.contains(expected) { Ok(()) } else { Err(format!("{entry} {lock}: {outcome}")) }
    });
}

#[test]
fn each_module_has_its_own_names_and_all_share_one_process() {
    let child = r#"terraform {
        required_providers { c = { source = "acme/five" } }
    }
    output "counts" { value = [provider::c::count("x"), provider::c::count("y")] }"#;
    let (module, _folder) = module(
        "a = { source = \"acme/five\" }\nb = { source = \"acme/five\" }",
        &[("main.tf", r#"module "child" { source = "./child" }"#), ("child/main.tf", child)],
        false,
    );
    let counts = r#"jsonencode([module.child.counts, provider::a::count("y"), provider::b::count("z")])"#;
    assert_eq!(eval(&module, counts).unwrap().value.as_str(), Some("[[1,2],2,3]"));
    for (call, advice) in [
        ("c::pid()", "available: `a`, `b`"),
        ("five::pid()", "add `five ="),
        ("terraform::encode_expr(1)", "builtin"),
    ] {
        let error = eval(&module, &format!("try(provider::{call}, 0)")).unwrap_err();
        assert!(error.code() == Code::Undeclared && error.to_string().contains(advice), "{error}");
    }
    let functions = module.provider_functions("a").unwrap();
    let function = functions.iter().find(|function| function.name() == "to_hex").unwrap();
    assert_eq!(function.to_string(), "to_hex(value: string, value: number...) -> string");
    assert_eq!(function.documentation(), "Shows its arguments' MessagePack.");
}

#[test]
fn a_missing_plugin_gives_unknowns_and_one_warning() {
    let main = "locals { a = provider::gone::f(null, 1) }\noutput \"o\" { value = [local.a.b, provider::gone::g()] }";
    let (module, _folder) = module(r#"gone = { source = "acme/gone" }"#, &[("main.tf", main)], true);
    let outputs = module.session(&Inputs::new()).unwrap().outputs().unwrap();
    let answer = eval(&module, "[local.a, provider::gone::h()]").unwrap();
    assert!(!outputs.value.is_wholly_known() && !answer.value.is_wholly_known());
    assert!(module.check().is_empty() && module.unchecked()[0].name == "acme/gone");
    for warnings in [outputs.warnings, answer.warnings] {
        let [warning] = &warnings[..] else { panic!("{warnings:?}") };
        assert!(!warning.is_error() && warning.render(false).contains("tofu init"), "{warning:?}");
    }
}

#[test]
fn a_run_that_calls_no_plugin_starts_none() {
    let main = "locals {\n used = 1\n unused = provider::stillborn::f()\n}";
    let (module, folder) =
        module(r#"stillborn = { source = "acme/stillborn" }"#, &[("main.tf", main)], false);
    install(&folder.path().join("plugins"), "registry.opentofu.org/acme/stillborn/1.0.0");
    assert_eq!(eval(&module, "local.used").unwrap().warnings, []);
    assert_eq!(eval(&module, "local.unused").unwrap_err().code(), Code::ProviderFailure);
}

#[test]
fn a_waiting_call_can_be_cancelled() {
    let (module, _folder) = module(r#"p = { source = "acme/five" }"#, &[], false);
    let (mut session, flag) = (module.session(&Inputs::new()).unwrap(), Arc::new(AtomicBool::new(false)));
    session.cancel_on(flag.clone());
    let mut eval = |expr| session.eval(&Source::new("<input>", expr));
    eval("provider::p::pid()").unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(100));
            flag.store(true, Ordering::Relaxed);
        });
        assert_eq!(eval("can(provider::p::hang())").unwrap_err().code(), Code::Cancelled);
    });
    flag.store(false, Ordering::Relaxed);
    assert_eq!(eval("provider::p::echo(1)").unwrap().value, 1.into());
}
