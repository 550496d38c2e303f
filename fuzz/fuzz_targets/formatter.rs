//! The formatter: what it writes parses, and has the attributes and blocks that it read.
#![no_main]

use hclx::{Source, syntax};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (source, limits) = (Source::new("input", text), hclx_fuzz::limits());
    let Ok(formatted) = syntax::format(&source, &limits) else { return };
    let (before, _) = syntax::parse_body(&source, &limits);
    let (after, errors) = syntax::parse_body(&Source::new("output", formatted), &limits);
    assert_eq!(errors, []);
    assert_eq!((before.attributes.len(), before.blocks.len()), (after.attributes.len(), after.blocks.len()));
});
