//! Schemas: reading them from plugins and JSON, choosing their version, and keeping them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use hclx::{Engine, PluginOptions, SchemaDump, SchemaProgress, Source, System};
use serde_json::json;
use tempfile::TempDir;

use crate::program::{Ran, shell};
use crate::providers::plugins::{folder, install};

const ENTRY: &str = ".cache/hclx/schemas/registry.opentofu.org/acme/five/1.0.0.v1";

/// A module with one resource, whose version 1.0.0 is installed in `.terraform`.
fn module(kind: &str) -> TempDir {
    let module = folder();
    install(&module.path().join(".terraform/providers"), &format!("registry.opentofu.org/acme/{kind}/1.0.0"));
    write(
        &module,
        "main.tf",
        &format!("resource \"{kind}_thing\" \"a\" {{\n name = \"a\"\n password = \"b\"\n}}"),
    );
    write(&module, "versions.tf", &requiring(kind, ">= 1"));
    module
}

fn write(module: &TempDir, name: &str, text: &str) {
    let path = module.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn requiring(kind: &str, version: &str) -> String {
    format!(
        "terraform {{\n required_providers {{\n {kind} = {{ source = \"acme/{kind}\", version = \"{version}\" }}\n}}\n}}\n"
    )
}

fn lock(module: &TempDir, version: &str) {
    let entry = format!("provider \"registry.terraform.io/acme/five\" {{\n version = \"{version}\"\n}}");
    write(module, ".terraform.lock.hcl", &entry);
}

fn sh(module: &TempDir, script: &str) -> Ran {
    shell(script, module.path(), "")
}

/// What `hclx type` prints, with further flags.
fn type_of(module: &TempDir, expr: &str, flags: &str) -> String {
    sh(module, &format!("hclx type -e '{expr}' {flags}")).out.trim().to_owned()
}

const OWN: &str = "--plugin-dir .terraform/providers";

#[test]
fn both_protocols_give_types() {
    for kind in ["five", "six"] {
        let module = module(kind);
        let thing = |path: &str| type_of(&module, &format!("{kind}_thing.a.{path}"), OWN);
        assert_eq!(thing("v1"), "set(number)");
        assert_eq!(thing("rule"), "set(object({port = number}))");
        assert_eq!(thing("routes"), if kind == "six" { "list(object({port = number}))" } else { "" });
        assert_eq!(sh(&module, &format!("hclx eval -e '{kind}_thing.a.password == null'")).out, "true\n");
        write(&module, "outputs.tf", &format!("output \"token\" {{ value = {kind}_thing.a.token }}"));
        let ran = sh(&module, "hclx eval");
        assert!(ran.status == Some(1) && ran.err.contains("sensitive"), "{ran:?}");
    }
}

#[test]
fn the_cache_serves_a_module_whose_plugin_may_not_run() {
    let module = module("five");
    let types = || ["five_thing.a.id", "provider::five::pid()"].map(|expr| type_of(&module, expr, ""));
    assert_eq!(types(), ["any", "any"]);
    assert!(!module.path().join(ENTRY).exists());
    let listed = "acme/five 1.0.0  1 resource type, 1 data source, 1 ephemeral type, 15 functions\n";
    assert_eq!(sh(&module, "hclx schemas").out, listed);
    assert_eq!(sh(&module, "rm -r .terraform; mkdir empty; hclx schemas empty").out, listed);
    assert_eq!(types(), ["string", "number"]);
}

#[test]
fn the_lock_file_or_else_every_constraint_chooses_the_version() {
    let module = module("five");
    sh(&module, "hclx schemas");
    install(&module.path().join(".terraform/providers"), "registry.opentofu.org/acme/five/2.0.0");
    sh(&module, "hclx schemas; rm -r .terraform");
    let versions = || ["v1", "v2"].map(|name| type_of(&module, &format!("five_thing.a.{name}"), ""));
    assert_eq!(versions(), ["", "set(number)"]);
    write(&module, "call.tf", "module \"child\" {\n source = \"./child\"\n}");
    write(&module, "child/main.tf", &requiring("five", "< 2"));
    assert_eq!(versions(), ["set(number)", ""]);
    lock(&module, "2.0.0");
    assert_eq!(versions(), ["", "set(number)"]);
    lock(&module, "1.5.0");
    assert_eq!(versions(), ["any", "any"]);
    let ran = sh(&module, "hclx schemas");
    assert!(
        ran.status == Some(1) && ran.err.contains("the lock file asks for 1.5.0, not 1.0.0, 2.0.0"),
        "{ran:?}"
    );
}

#[test]
fn a_damaged_entry_is_never_misread_and_is_rebuilt() {
    let module = module("five");
    sh(&module, "hclx schemas");
    let entry = module.path().join(ENTRY);
    let sound = fs::read(&entry).unwrap();
    let changed = |at: usize| [&sound[..at], &[sound[at] ^ 1], &sound[at + 1..]].concat();
    let in_type = sound.windows(5).position(|bytes| bytes == b"token").unwrap();
    for damaged in
        [Vec::new(), sound[..in_type].to_vec(), changed(13), changed(19), changed(40), changed(in_type)]
    {
        fs::write(&entry, damaged).unwrap();
        assert_eq!(type_of(&module, "five_thing.a.token", ""), "any");
        assert_eq!(type_of(&module, "five_thing.a.token", OWN), "string");
        assert!(fs::read(&entry).unwrap() == sound);
    }
}

#[test]
fn an_unwritable_cache_and_simultaneous_runs_do_no_harm() {
    let module = module("five");
    let query = format!("hclx type -e five_thing.a.id {OWN}");
    assert_eq!(sh(&module, &format!("XDG_CACHE_HOME=$PWD/main.tf {query}")).out, "string\n");
    let ran = sh(&module, "XDG_CACHE_HOME=$PWD/main.tf hclx schemas");
    assert!(ran.status == Some(1) && ran.err.contains("cannot be written"), "{ran:?}");
    let ran = sh(&module, &format!("for _ in 1 2 3 4; do {query} & done | cat"));
    assert_eq!(ran.out, "string\n".repeat(4));
    assert_eq!(fs::read_dir(module.path().join(ENTRY).parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_plugin_that_is_replaced_is_read_again() {
    let module = module("five");
    sh(&module, "hclx schemas");
    let replace = "f=$(echo .terraform/providers/*/acme/five/*/*/*); rm $f; printf '#!/bin/sh\\nexit 3' > $f; chmod +x $f";
    sh(&module, replace);
    assert_eq!(type_of(&module, "five_thing.a.id", OWN), "any");
}

fn dump() -> serde_json::Value {
    let port = json!({ "port": { "type": "number", "required": true } });
    let thing = json!({ "block": {
        "attributes": {
            "name": { "type": "string", "required": true },
            "password": { "type": "string", "optional": true },
            "routes": { "nested_type": { "attributes": port, "nesting_mode": "map" }, "optional": true },
        },
        "block_types": { "rule": { "nesting_mode": "single", "block": { "attributes": port } } },
    }});
    let twice =
        json!({ "return_type": ["list", "bool"], "parameters": [{ "name": "x", "type": "dynamic" }] });
    let provider = json!({ "resource_schemas": { "five_thing": thing }, "functions": { "twice": twice } });
    json!({ "format_version": "1.0", "provider_schemas": { "registry.opentofu.org/acme/five": provider } })
}

#[test]
fn json_is_imported_under_the_version_in_the_lock_file() {
    let module = module("five");
    write(&module, "schemas.json", &format!("\u{feff}{:#}", dump()).replace('\n', "\r\n"));
    let ran = sh(&module, "hclx schemas --import schemas.json");
    assert!(ran.status == Some(1) && ran.err.contains("no lock file gives its version"), "{ran:?}");
    lock(&module, "1.0.0");
    let ran = sh(&module, "hclx schemas --import - --json < schemas.json");
    let listed: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((&listed["schemas"][0]["version"], &listed["missing"]), (&json!("1.0.0"), &json!([])));
    assert_eq!(
        type_of(&module, "[five_thing.a.routes, five_thing.a.rule, provider::five::twice(1)]", ""),
        "tuple([map(object({port = number})), object({port = number}), list(bool)])"
    );
}

#[test]
fn json_of_another_shape_is_refused_at_its_place() {
    let text = dump().to_string();
    let cases = [
        (text.replace(r#""string""#, r#""text""#), "five_thing.block.attributes.name.type` must be a type"),
        (text.replace("single", "some"), "rule.nesting_mode` must be single"),
        (text.replace("true", "1"), "` must be a bool"),
        (text.replace("1.0", "2.0"), "`format_version` must be"),
        (r#"{"format_version": "1.2", "planned_values": {}}"#.into(), "`provider_schemas` must be an object"),
        ("[]".into(), "the whole must be an object"),
        (text[..40].into(), "invalid JSON"),
    ];
    for (text, expected) in cases {
        let error = SchemaDump::parse(&Source::new("schemas.json", text)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

fn errors(engine: &Engine, module: &Path) -> usize {
    engine.load(module).unwrap().check().iter().filter(|finding| finding.is_error()).count()
}

#[test]
fn a_host_can_give_the_json_itself() {
    let module = module("five");
    write(&module, "wrong.tf", "resource \"five_thing\" \"b\" {}");
    let dump = SchemaDump::parse(&Source::new("schemas.json", dump().to_string())).unwrap();
    let builder = || Engine::builder().host(System);
    assert_eq!(errors(&builder().build().unwrap(), module.path()), 0);
    assert_eq!(errors(&builder().schemas(dump).build().unwrap(), module.path()), 1);
}

#[derive(Debug)]
struct Finished(Sender<String>);

impl SchemaProgress for Finished {
    fn finished(&self, plugin: &str) {
        self.0.send(plugin.to_owned()).unwrap();
    }
}

#[test]
fn a_background_read_tells_when_it_is_done() {
    let (module, (sender, finished)) = (module("five"), channel());
    write(&module, "wrong.tf", "resource \"five_thing\" \"b\" {}");
    let options = PluginOptions {
        folders: vec![PathBuf::from(module.path()).join(".terraform/providers")],
        progress: Some(Arc::new(Finished(sender))),
        reads_in_background: true,
        ..PluginOptions::default()
    };
    let engine = Engine::builder().host(System).plugins(options).build().unwrap();
    assert_eq!(errors(&engine, module.path()), 0);
    assert_eq!(finished.recv().unwrap(), "acme/five 1.0.0");
    assert_eq!(errors(&engine, module.path()), 1);
}

#[test]
fn terraform_data_has_a_store_only_where_one_is_written() {
    let module = folder();
    let store = "store {\n input = 1\n sensitive = true\n}";
    write(
        &module,
        "main.tf",
        &format!(
            "resource \"terraform_data\" \"new\" {{\n{store}\n}}\nresource \"terraform_data\" \"old\" {{}}"
        ),
    );
    assert_eq!(sh(&module, "hclx check").status, Some(0));
    assert_eq!(type_of(&module, "terraform_data.new.store.sensitive", ""), "bool");
    assert!(!type_of(&module, "terraform_data.old", "").contains("store"));
}
