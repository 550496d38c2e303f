//! The reader of state files, and the decoding of their objects with a schema and without one.
#![no_main]

use hclx::{Engine, InMemory, Inputs, Source, State};

const MODULE: &str = r#"
resource "terraform_data" "a" {}
resource "other_thing" "b" { count = 2 }
"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let engine = Engine::builder().host(InMemory::new().file("main.tf", MODULE)).build().unwrap();
    // The second text gets past the outer structure, which a fuzzer seldom finds.
    let resource = |ty, name| {
        format!(r#"{{"mode": "managed", "type": "{ty}", "name": "{name}", "instances": [{text}]}}"#)
    };
    let resources = [resource("terraform_data", "a"), resource("other_thing", "b")].join(",");
    for text in [text, &format!(r#"{{"version": 4, "resources": [{resources}]}}"#)] {
        let Ok(state) = State::read(&Source::new("state", text), engine.limits()) else { continue };
        let mut session = engine.load(".").unwrap().session(&Inputs::new()).unwrap();
        if session.use_state(state).is_ok() {
            _ = session
                .eval(&"[terraform_data.a, other_thing.b]".into())
                .map(|answer| answer.value.to_string());
        }
    }
});
