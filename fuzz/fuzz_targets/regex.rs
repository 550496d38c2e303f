//! The translator of regular expressions, and replacement strings.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    hclx_fuzz::exercise(text, &["regex(a, b)", "regexall(a, b)", r#"replace(b, "/${a}/", c)"#]);
});
