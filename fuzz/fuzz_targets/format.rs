//! The interpreter of format strings.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    hclx_fuzz::exercise(
        text,
        &[
            "format(a, b)",
            "format(a, b, tonumber(c))",
            "format(a, [b], null)",
            "formatlist(a, [b, c], 1 / 3)",
        ],
    );
});
