//! The readers of numbers, timestamps, durations, date layouts, addresses and file patterns.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    hclx_fuzz::exercise(
        text,
        &[
            "[a + b, a * b, a / b, a % b]",
            "parseint(a, b)",
            "formatdate(b, a)",
            "timeadd(a, b)",
            "timecmp(a, b)",
        ],
    );
    hclx_fuzz::exercise(
        text,
        &[
            "cidrsubnet(a, b, c)",
            "cidrhost(a, b)",
            "cidrsubnets(a, b, c)",
            "cidrcontains(a, b)",
            r#"fileset(".", a)"#,
        ],
    );
});
