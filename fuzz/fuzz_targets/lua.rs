//! Lua's sandbox, and the matcher that prices its patterns.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    hclx_fuzz::exercise(
        text,
        &[
            "provider::lua::exec(a, b, [c, null, { c = 0.5 }])",
            r#"provider::lua::exec("return function(p, s) pcall(s.find, s, p) return (s:gsub(p, '')) end", a, b)"#,
        ],
    );
});
