//! The JSON reader and writer.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    hclx_fuzz::assert_holds(text, "jsondecode(jsonencode(a)) == a");
    hclx_fuzz::assert_holds(text, "[for v in [jsondecode(a)] : can(jsondecode(jsonencode(v)))][0]");
});
