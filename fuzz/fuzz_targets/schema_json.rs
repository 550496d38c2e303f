//! The reader of `tofu providers schema -json`. The input is the block of one resource type.
#![no_main]

use hclx::{Engine, InMemory, SchemaDump, Source};

libfuzzer_sys::fuzz_target!(|block: &str| {
    let types = format!(r#"{{"resource_schemas": {{"a_b": {{"block": {block}}}}}}}"#);
    let text = format!(r#"{{"format_version": "1.0", "provider_schemas": {{"a": {types}}}}}"#);
    if let Ok(dump) = SchemaDump::parse(&Source::new("schemas.json", text)) {
        let files =
            InMemory::new().file("main.tf", "resource \"a_b\" \"c\" {}\noutput \"d\" { value = a_b.c }");
        Engine::builder().host(files).schemas(dump).build().unwrap().load(".").unwrap().check();
    }
});
