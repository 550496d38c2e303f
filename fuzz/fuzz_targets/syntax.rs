//! The parsers of files, templates and JSON, and the drawing of their errors.
#![no_main]

use hclx::Source;
use hclx::syntax::{self, json};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (source, limits) = (Source::new("input", text), hclx_fuzz::limits());
    let mut errors = syntax::parse_body(&source, &limits).1;
    errors.extend(syntax::parse_expression_lenient(&source, &limits).1);
    errors.extend(syntax::parse_template_lenient(&source, &limits).1);
    let json = json::parse(&source, &limits).and_then(|node| node.to_expression(&source, &limits));
    for error in errors.into_iter().chain(json.err().into_iter().flatten()).take(8) {
        assert!(error.location().is_none_or(|at| text.get(at.span.range()).is_some()));
        assert!(!error.render(false).is_empty());
    }
    hclx::ide::Draft::default().push_line(text);
    assert!(syntax::tokens(text).all(|(_, span)| text.get(span.range()).is_some()));
});
