//! The trees that the parser makes of broken text.

use hclx::syntax::{self, ExprKind};
use hclx::{Diagnostic, Limits, Source};

use super::native::{body, join, show, show_body};

/// Each case is a file, the lines of its errors, and its tree. `?` is an error node and `!` a broken block.
fn check_files(cases: &[(&str, &[usize], &str)]) {
    let wrong = cases.iter().filter_map(|&(text, lines, tree)| {
        let (body, errors) = body(text);
        let found: Vec<_> = errors.iter().map(|error| error.location().unwrap().start().line).collect();
        let (shown, report) = (show_body(&body), join(&errors, "\n", Diagnostic::to_string));
        (found != lines || shown != tree).then(|| format!("{text:?} gives {found:?} {shown}\n{report}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_unfinished_expression_has_a_tree() {
    for (text, tree) in [
        ("", "?"),
        ("x.", "?<x.>"),
        ("x[*].a.", "?<x<.a.>>"),
        ("[a, b., 1 + ]", "[a, ?<b.>, (1 + ?)]"),
        ("{ a = , b = 2 }", r#"{"a" = ?, "b" = 2}"#),
        ("f(a, ", "?<f(a, ?)>"),
        ("f(g(", "?<f(g(?))>"),
        ("x[", "?<x[?]>"),
        ("a ? b.", "?<if(a, ?<b.>, ?)>"),
        ("[for s in xs : s.", "?<for(s in xs: ?<s.>)>"),
        ("[for s in x.]", "?<for(s in ?<x.>: ?)>"),
        ("[for ", "?<for( in ?: ?)>"),
        ("{ for k, v in m : v.", "?<for(k, v in m: ?<v.> => ?)>"),
        ("{ a = 1, b", r#"?<{"a" = 1, "b" = ?}>"#),
        ("\"${var.", "?<wrap(?<var.>)>"),
        ("\"a${var.\"", r#"?<template("a" ?<var.>)>"#),
        ("\"${f(a}\"", "?<wrap(f(a))>"),
        ("\"%{ for s in xs }${s.}\"", "template(for(s in xs: ?<s.>))"),
        ("\"\\d${a}\"", "?<wrap(a)>"),
        ("<<E\n${a.", "?<wrap(?<a.>)>"),
        ("provider::aws::", "?<provider::aws::()>"),
        ("[1 2; 3, 4]", "?<[1, 2, 4]>"),
    ] {
        let (expr, error) = syntax::parse_expression_lenient(&Source::new("test", text), &Limits::default());
        assert_eq!((show(&expr).as_str(), error.is_some()), (tree, true), "{text}");
        assert_eq!(show_body(&body(&format!("v = {text}")).0), format!("v={tree}"), "{text}");
    }
}

#[test]
fn an_unfinished_template_has_a_tree() {
    let source = Source::new("test", "a\n%{ for s in xs }${s.");
    let (expr, error) = syntax::parse_template_lenient(&source, &Limits::default());
    assert_eq!(show(&expr), r#"?<template("a\n" for(s in xs: ?<s.>))>"#);
    assert!(error.is_some());
}

#[test]
fn an_error_node_reaches_the_cursor() {
    let text = "a = f(1,  \nb =  \n";
    let (body, _) = body(text);
    let [a, b] = &body.attributes[..] else { panic!("{}", show_body(&body)) };
    let ExprKind::Error(Some(guess)) = &a.value.kind else { panic!("{}", show(&a.value)) };
    let ExprKind::Call(call) = &guess.kind else { panic!("{}", show(guess)) };
    let spans = [a.value.span, guess.span, call.arguments[1].span, b.value.span];
    assert_eq!(spans.map(|span| &text[span.range()]), ["f(1,  ", "f(1,  ", "  ", "  "]);
}

#[test]
fn every_mistake_is_reported_once_and_the_rest_is_kept() {
    check_files(&[
        ("a = 1 +\nb = 2\nc = * 3\nd = 4", &[1, 3], "a=(1 + ?) b=2 c=(? * 3) d=4"),
        ("x {\n  a = var.\n  b = 2\n}\n", &[2], "x{a=?<var.> b=2}"),
        (
            "x {\n  a = (1\n  b = 2\n  y {\n    c = ]\n  }\n}\nd = ;\n",
            &[2, 5, 8],
            "d=?<?> x!{a=?<wrap(1)> b=2 y!{c=?<?>}}",
        ),
        ("x {\n  a = [1,\n}\ny {\n  b = 1\n}\n", &[2], "x!{a=?<[1, ?]>} y{b=1}"),
        ("a = {\nb = 1 2\nc = 3\n}\nd = 4\n", &[2], r#"a=?<{"b" = 1, 2 = ?, "c" = 3}> d=4"#),
        ("a = {\n  b = 1\nx \"y\" {\n  c = 1\n}\n", &[1], r#"a=?<{"b" = 1}> x:y{c=1}"#),
        ("a = [\n  b = 1\n  c = 2\n]\nd = 4\n", &[2], "a=?<[b]> d=4"),
        ("a = b\n  ? 1\n  : 2\nc = 3\n", &[2], "a=b c=3"),
        (
            "x {\n  a = }\n  b = f({\n    c = 1)\n  })\n  d = 2\n}\n",
            &[2, 4],
            r#"x!{a=?<?> b=?<f({"c" = 1})> d=2}"#,
        ),
        ("x {\n  a = 1 }\nb = 2\n", &[2], "b=2 x!{a=?<1>}"),
        ("x {\n  a = f}(1)\n  b = 2\n}\n", &[2], "x!{a=?<f(1)> b=2}"),
        ("x {\n  y {\n  }}\n  b = 2\n}\n", &[3], "x{b=2 y!{}}"),
        ("x {\n} y\nb = 2\n", &[2], "b=2 x!{}"),
        ("x {\n  a\n  b 2\n  c = 3\n}\n", &[2, 3], "x!{a=? b=? c=3}"),
        ("}\na = 1\n\"b\" = 2\n\"c\" = 3\n", &[1, 3, 4], "a=1"),
        ("a = \"one\ntwo\"\nb = 2\n", &[1], r#"a=?<"one"> b=2"#),
        ("a = <<E\n${b c}\nd = 1\nE\ne = 2\n", &[2], r#"a=?<template(b "\nd = 1\n")> e=2"#),
        ("x {\n  a = 1\n  a = 2\n  b = +\n}\n", &[3, 4], "x{a=1 b=(? + ?)}"),
    ]);
}

#[test]
fn a_block_with_a_broken_header_keeps_its_items() {
    check_files(&[
        ("x \"y\"\n{\n  a = 1\n}\nb = 2\n", &[1], "b=2 x:y!{a=1}"),
        ("x \"y\"\n  a = 1\n}\nb = 2\n", &[1], "b=2 x:y!{a=1}"),
        ("x \"y\" = {\n  a = 1\n}\n", &[1], "x:y!{a=1}"),
        ("x {\n  y \"z {\n    a = 1\n  }\n  a = 2\n}\n", &[2], "x!{a=2 y!{a=1}}"),
        ("x \"y\"\nz {}\n", &[1], "x:y!{} z{}"),
        ("x { a = 1, b = 2 }\nc = 3\n", &[1], "c=3 x!{a=?<1>}"),
        ("x { a = b. }\n", &[1], "x!{a=?<b.>}"),
        ("x { a = 1\n  b = 2\n}\n", &[1], "x!{a=?<1> b=2}"),
    ]);
}

#[test]
fn indentation_tells_where_a_brace_is_missing() {
    check_files(&[
        ("x {\n  a = 1\n\ny {\n  a = 2\n}\n", &[1], "x!{a=1} y{a=2}"),
        ("x {\ny {\n  a = 2\n}\n", &[1], "x!{} y{a=2}"),
        ("x {\n  y {\n    a = 1\n  a = 2\n}\nz {}\n", &[2], "x{a=2 y!{a=1}} z{}"),
        ("x {\n  y {\n    a = 1\n}\nz {}\n", &[2], "x{y!{a=1}} z{}"),
        ("x {\n  y {\n    a = 1\nz {}\n", &[1, 2], "x!{y!{a=1}} z{}"),
        ("x {\n  a = {\n    b = 1\n  c = 2\n}\nz {}\n", &[2], r#"x!{a=?<{"b" = 1}> c=2} z{}"#),
        ("w {\nv {}\n}\nx {\na = 1\nb = 2\n", &[4], "w{v{}} x!{a=1 b=2}"),
        ("x {\n  a = 1 2\n  b = 1\n", &[1, 2], "x!{a=?<1> b=1}"),
        ("x {\n  b = 1\n  a = 1 2\n", &[1, 3], "x!{b=1 a=?<1>}"),
    ]);
}
