//! The YAML reader and writer.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    hclx_fuzz::exercise(text, &["yamlencode(yamldecode(a))"]);
    hclx_fuzz::assert_holds(text, "yamldecode(yamlencode({ key = [a] })).key[0] == a");
});
