//! The CSV reader, and the other small decoders.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    hclx_fuzz::exercise(
        text,
        &["csvdecode(a)", "urldecode(a)", "textdecodebase64(base64encode(a), b)", "textencodebase64(a, b)"],
    );
    hclx_fuzz::exercise(text, &["provider::terraform::encode_tfvars(provider::terraform::decode_tfvars(a))"]);
    hclx_fuzz::exercise(text, &[r#"rsadecrypt("AA==", a)"#]);
    hclx_fuzz::assert_holds(text, "urldecode(urlencode(a)) == a");
});
