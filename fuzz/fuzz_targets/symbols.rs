//! Loading a symbol library, and computing its values.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let engine = hclx::Engine::builder().limits(hclx_fuzz::limits()).symbols_from("lib", text).build();
    if let Err(error) = engine.and_then(|engine| engine.compile("symbols.lib")?.eval(&())) {
        assert!(!error.render(false).is_empty());
    }
});
