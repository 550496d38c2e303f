//! The parser: the trees that it builds, the mistakes that it reports, and its limits.

use hclx::syntax::{self, Body, Expr, ExprKind, Loop, Part, Step, StepKind};
use hclx::{Code, Diagnostic, Error, Limits, Source};

fn source(text: &str) -> Source {
    Source::new("test", text)
}

pub fn expression(text: &str) -> Result<Expr, Error> {
    syntax::parse_expression(&source(text), &Limits::default())
}

pub fn body(text: &str) -> (Body, Vec<Diagnostic>) {
    syntax::parse_body(&source(text), &Limits::default())
}

pub fn join<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

/// The tree on one line, with every grouping made plain.
pub fn show(expr: &Expr) -> String {
    match &expr.kind {
        ExprKind::Error(None) => "?".into(),
        ExprKind::Error(Some(guess)) => format!("?<{}>", show(guess)),
        ExprKind::Null => "#null".into(),
        ExprKind::Bool(value) => format!("#{value}"),
        ExprKind::Number(text) | ExprKind::Name(text) => text.to_string(),
        ExprKind::String(text) => format!("{text:?}"),
        ExprKind::Template(parts) => format!("template({})", show_parts(parts)),
        ExprKind::Wrapped(inner) => format!("wrap({})", show(inner)),
        ExprKind::Tuple(elements) => format!("[{}]", join(elements, ", ", show)),
        ExprKind::Object(items) => {
            format!(
                "{{{}}}",
                join(items, ", ", |item| format!("{} = {}", show(&item.key), show(&item.value)))
            )
        }
        ExprKind::Path(term, steps) => show(term) + &join(steps, "", show_step),
        ExprKind::Call(call) => {
            let dots = if call.expands { "..." } else { "" };
            format!("{}({}{dots})", call.name.text, join(&call.arguments, ", ", show))
        }
        ExprKind::Unary(operator, operand) => format!("({}{})", operator.symbol(), show(operand)),
        ExprKind::Binary(first, rest) => {
            format!(
                "({}{})",
                show(first),
                join(rest, "", |(op, right)| format!(" {} {}", op.symbol(), show(right)))
            )
        }
        ExprKind::Conditional(parts) => format!("if({})", join(&parts[..], ", ", show)),
        ExprKind::For(each) => {
            let key = each.key.as_ref().map_or(String::new(), |key| show(key) + " => ");
            let filter = each.filter.as_ref().map_or(String::new(), |filter| format!(" if {}", show(filter)));
            let dots = if each.groups { "..." } else { "" };
            format!("for({}: {key}{}{dots}{filter})", show_loop(&each.head), show(&each.value))
        }
        other => panic!("{other:?}"),
    }
}

fn show_loop(head: &Loop) -> String {
    let key = head.key.as_ref().map_or(String::new(), |key| format!("{}, ", key.text));
    format!("{key}{} in {}", head.value.text, show(&head.collection))
}

fn show_step(step: &Step) -> String {
    let bound = |bound: &Option<Box<Expr>>| bound.as_deref().map(show).unwrap_or_default();
    match &step.kind {
        StepKind::Attribute(name) => format!(".{name}"),
        StepKind::Index(key) => format!("[{}]", show(key)),
        StepKind::Slice(start, end) => format!("[{}:{}]", bound(start), bound(end)),
        StepKind::Splat(each) => format!("<{}>", join(each, "", show_step)),
        other => panic!("{other:?}"),
    }
}

fn show_parts(parts: &[Part]) -> String {
    join(parts, " ", |part| match part {
        Part::Text(text) => format!("{text:?}"),
        Part::Interpolation(value) => show(value),
        Part::If { condition, then, otherwise } => {
            format!("if({}, {}, {})", show(condition), show_parts(then), show_parts(otherwise))
        }
        Part::For { head, body } => format!("for({}: {})", show_loop(head), show_parts(body)),
        other => panic!("{other:?}"),
    })
}

/// The attributes and then the blocks of a body, on one line.
pub fn show_body(body: &Body) -> String {
    let attributes = body.attributes.iter().map(|it| format!("{}={}", it.name.text, show(&it.value)));
    let blocks = body.blocks.iter().map(|block| {
        let labels = join(&block.labels, "", |label| format!(":{}", label.text));
        let mark = if block.body.is_broken { "!" } else { "" };
        format!("{}{labels}{mark}{{{}}}", block.kind.text, show_body(&block.body))
    });
    attributes.chain(blocks).collect::<Vec<_>>().join(" ")
}

/// The text that a diagnostic points at.
pub fn blamed(error: &Diagnostic) -> &str {
    let at = error.location().expect("a syntax error has a place");
    at.source.slice(at.span)
}

fn check_trees(cases: &[(&str, &str)]) {
    for (text, tree) in cases {
        let expr = expression(text).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(show(&expr), *tree, "{text}");
        assert_eq!(&text[expr.span.range()], text.trim_start_matches('\u{feff}').trim(), "the span");
    }
}

#[test]
fn operators_group_by_precedence() {
    check_trees(&[
        ("a * b - c", "(a * b - c)"),
        ("a - b * c + d", "(a - (b * c) + d)"),
        ("a || b && c == d < e + f % g", "(a || (b && (c == (d < (e + (f % g))))))"),
        ("a == b * c + d || e", "(a == (b * c + d) || e)"),
        ("-a.b * !c[0]", "((-a.b) * (!c[0]))"),
        ("a ? b ? 1 : 2 : c ? 3 : 4", "if(a, if(b, 1, 2), if(c, 3, 4))"),
        ("n-1 - 1.e2", "(n-1 - 1.e2)"),
        ("\u{feff}(true) /* c */ != # d\r\n null", "(wrap(#true) != #null)"),
    ]);
}

#[test]
fn steps_follow_any_term_and_splats_take_theirs() {
    check_trees(&[
        ("f()[0][1].a", "f()[0][1].a"),
        ("a.größe. b./**/c", "a.größe.b.c"),
        ("a.1 .2.e", "a[1][2].e"),
        ("a[*].b[0][*].c", "a<.b[0]<.c>>"),
        ("a.*.b.0[1].c", "a<.b[0]>[1].c"),
        ("a.*.b[*].c.*", "a<.b><.c<>>"),
        ("a[:][1:][:2][b ? 1 : 2:3]", "a[:][1:][:2][if(b, 1, 2):3]"),
        ("a :: b::c(1, 2...)", "a::b::c(1, 2...)"),
    ]);
}

#[test]
fn newlines_and_keywords_depend_on_context() {
    check_trees(&[
        ("[1\n-2,\n]", "[(1 - 2)]"),
        (
            "{\n\na = 1 # c\n\nnull: 2,\n(b) = (3\n+ 4), c.d = 5 }",
            r#"{"a" = 1, "null" = 2, wrap(b) = wrap((3 + 4)), c.d = 5}"#,
        ),
        ("{ a = 1, for = 2 }", r#"{"a" = 1, "for" = 2}"#),
        ("{\nfor k, v in m :\nk => v...\nif v\n}", "for(k, v in m: k => v... if v)"),
        ("[for for, in in in[for] : if.* if if]", "for(for, in in in[for]: if<> if if)"),
        ("[for größe in [if] : größe if true(1)]", "for(größe in [if]: größe if true(1))"),
    ]);
}

#[test]
fn templates_are_decoded_stripped_and_flushed() {
    check_trees(&[
        (r#""a\n\"\u00e9\U0001F600\\""#, r#""a\n\"é😀\\""#),
        (r#""$$ $${a} $$${b} %%{c} 5%""#, r#""$$ ${a} $${b} %{c} 5%""#),
        (r#""${a}""#, "wrap(a)"),
        (r#"" \n${~ a ~}\t b""#, r#"template(a "b")"#),
        (
            r#""%{if a}b%{else}%{for k, v in c}${v}%{endfor}%{endif}""#,
            r#"template(if(a, "b", for(k, v in c: v)))"#,
        ),
        ("<<EOT\n \\n\"$${a}\r\n EOT", r#"" \\n\"${a}\r\n""#),
        ("<<-EOT\n    a\n\n   ${b} c\n EOT\n", r#"template(" a\n\n" b " c\n")"#),
        ("<<-EOT\n  a\n${b}\nEOT\n", r#"template("  a\n" b "\n")"#),
        ("<<-EOT\n  %{ if a ~}\n  b\n  %{ endif }\nEOT\n", r#"template(if(a, "  b\n", ) "\n")"#),
        ("<<A\n${<<B\nA\nB\n}A\nA\n", r#"template("A\n" "A\n")"#),
        ("<<EOT\n5% \n${~ a}\nEOT\n", r#"template("5% " a "\n")"#),
        ("<<EOT\r\nEOT\r\n", r#""""#),
    ]);
}

#[test]
fn a_template_file_has_no_quotes_or_backslash_escapes() {
    for (text, tree) in [
        ("\u{feff}${a}", "wrap(a)"),
        ("${a}\n", r#"template(a "\n")"#),
        ("\"\\ $", r#""\"\\ $""#),
        ("", r#""""#),
    ] {
        assert_eq!(show(&syntax::parse_template(&source(text), &Limits::default()).unwrap()), tree);
    }
}

#[test]
fn bodies_hold_attributes_and_blocks() {
    for (text, tree) in [
        ("", ""),
        ("\u{feff}# c\r\n\r\na = 1 // c\r\nb {\r\n}", "a=1 b{}"),
        ("a b \"c\\t\" {\n for = 1\n d {}\n e { f = {} }\n}\n", "a:b:c\t{for=1 d{} e{f={}}}"),
        ("a = <<E\nx\nE\nb = [\n1]", r#"a="x\n" b=[1]"#),
    ] {
        let (body, errors) = body(text);
        assert_eq!((show_body(&body).as_str(), errors), (tree, vec![]));
    }
}

#[test]
fn a_mistake_is_named_at_its_place() {
    for (text, place, advice) in [
        ("a = f([1, 2", "[", "never closed"),
        ("a = f(1,\nb = 2", "(", "never closed"),
        ("a {\n  b = 1\n", "{", "block is never closed"),
        ("a = [1)", ")", "expected `]`"),
        ("a = 'b'", "'", "use double quotes"),
        ("a = “b”", "“", "curly quotes"),
        ("a = 1; b = 2", ";", "semicolons"),
        ("a = 1\u{200b}", "\u{200b}", "U+200B"),
        ("a = b.c”", "”", "curly quotes"),
        ("a = [1 2]", "2", "comma is missing"),
        ("a = f(1 \"b\")", "\"b\"", "comma is missing"),
        ("a = { b = 1 c = 2 }", "c", "separator is missing"),
        ("a = { b }", "}", "key has no value"),
        ("a = 1, b = 2", ",", "not commas"),
        ("a = 1 +\nb = 2", "", "parentheses"),
        ("a = b ? 1", "", "second result"),
        (r#"a = "é\d""#, r"\d", r"write `\\`"),
        (r#"a = "\u12""#, r"\u12", "4 hexadecimal digits"),
        (r#"a = "\ud800""#, r"\ud800", "not a character"),
        ("a = \"b\nc = 1", "\"b", "string is never closed"),
        ("a = \"${b\"", "${", "never closed"),
        ("a = \"${b:-c}\"", ":", "`$${`"),
        ("a = \"%{ if b }\"", "%{ if b }", "no `%{ endif }`"),
        ("a = \"%{ for b in c }%{ endif }\"", "%{ endif }", "expected `%{ endfor }`"),
        ("a = \"%{ else }\"", "%{ else }", "no `%{ if }`"),
        ("a = \"%{ endfro }\"", "endfro", "did you mean `endfor`"),
        ("a = <<EOT\nb\neot\n", "<<EOT", "holds `EOT`"),
        ("a = <<EOT \nb\nEOT\n", "<<", "start of a heredoc"),
        ("a = 1 /* b", "/*", "comment is never closed"),
        ("a = var.grid.1.2", ".1.2", "write `[1][2]`"),
        ("a = 1.2.3", "1.2.3", "invalid number"),
        ("a = b.*.c.*", ".*", "write `[*]`"),
        ("a = b[\n*]", "]", "one line"),
        ("a = [for b in c : b => b]", "=>", "need braces"),
        ("a = { for b in c : b }", "}", "expected `=>`"),
        ("a = b::c", "", "not called"),
        ("\"a\" = 1", "\"a\"", "no quotes"),
        ("a \"${b}\" {}", "\"${b}\"", "label"),
        ("a { b = 1\n}", "", "one line"),
        ("a = 1\nb = 2\na = 3", "a", "set twice"),
    ] {
        let (_, errors) = body(text);
        let [error] = &errors[..] else { panic!("{text}: {}", join(&errors, "\n", Diagnostic::to_string)) };
        assert_eq!(blamed(error), place, "{error}");
        assert!(error.to_string().contains(advice), "{error}");
    }
}

#[test]
fn nesting_of_any_kind_stops_at_the_limit() {
    let nest =
        |before: &str, core: &str, after: &str, depth| before.repeat(depth) + core + &after.repeat(depth);
    for (start, before, core, after, end) in [
        ("a = ", "[", "1", "]", ""),
        ("a = ", "f(", "1", ")", ""),
        ("a = ", "{a=", "1", "}", ""),
        ("a = ", "\"a${", "1", "}\"", ""),
        ("a = \"", "%{if a}", "a", "%{endif}", "\""),
        ("a = ", "!", "a", "", ""),
        ("a = ", "- ", "a", "", ""),
        ("a = ", "a ? 0 : ", "1", "", ""),
        ("a = ", "a ? ", "1", " : 0", ""),
        ("a = ", "", "a", "[*]", ""),
        ("", "a {\n", "", "}\n", ""),
    ] {
        let codes = |depth| -> Vec<_> {
            body(&format!("{start}{}{end}", nest(before, core, after, depth)))
                .1
                .iter()
                .map(Diagnostic::code)
                .collect()
        };
        assert_eq!((codes(100), codes(100_000)), (vec![], vec![Code::Limit]), "{before}{after}");
    }
}

#[test]
fn long_flat_input_is_not_nesting() {
    for repeated in [" + -1 * 2", ".b[0]", ".*[0]", " + (a ? b[*] : \"%{if c}%{endif}\")"] {
        assert!(expression(&format!("a{}", repeated.repeat(20_000))).is_ok(), "{repeated}");
    }
    let (body, errors) = body(&(0..50_000).map(|n| format!("a{} = 1\n", n % 49_999)).collect::<String>());
    assert_eq!((body.attributes.len(), errors.len()), (49_999, 1));
}

#[test]
fn a_source_past_the_size_limit_is_refused() {
    let mut limits = Limits::default();
    limits.source_size = 4;
    assert_eq!(syntax::parse_body(&source("a = 1"), &limits).1[0].code(), Code::Limit);
    assert_eq!(syntax::parse_expression(&source("1 + 1"), &limits).unwrap_err().code(), Code::Limit);
}

#[test]
fn references_skip_the_names_that_loops_bind() {
    for (text, expected) in [
        ("f(a.b[c], { d = e, (g) = 1 })", "a.b[c] c e g"),
        ("[for k, v in v : [for w in k : w + v + x] if k][k]", "v x k"),
        (r#""%{ for a in b }${a.c}${d[*].e}%{ endfor }${a}""#, "b d<.e> a"),
    ] {
        let expr = expression(text).unwrap();
        let show = |found: &syntax::Reference| {
            text[found.span.range()].to_owned() + &join(found.steps, "", show_step)
        };
        assert_eq!(join(&syntax::references(&expr), " ", show), expected);
    }
}

#[test]
fn a_prompt_waits_only_where_another_line_can_help() {
    let unfinished = ["[1,", "f({", "1 +", "a ? b :", "x =", "\"${", "<<EOT", "<<EOT\na", "/* a", "a && # b"];
    let finished = ["", "1", "a.*", "\"a", "[1)", "[)(", "['a", "<<EOT\na\nEOT", "\"[\"", "1 # ("];
    for text in unfinished.iter().chain(&finished) {
        assert_eq!(hclx::ide::Draft::default().push_line(text), unfinished.contains(text), "{text}");
    }
}

#[test]
fn a_draft_ends_at_its_last_line() {
    for text in
        ["[\n\n[1],\n]", "<<E\n${\n1}\\\nE", "1 /* a\n(\n*/ +\n2", "1 \\\n+ 2", "\u{feff}(\n)", "[\n'"]
    {
        let mut draft = hclx::ide::Draft::default();
        let last = text.lines().position(|line| !draft.push_line(line));
        assert_eq!(last, Some(text.lines().count() - 1), "{text}");
    }
}

#[test]
fn tokens_cover_broken_text_too() {
    let text = "[for a in b.true : \"c${null}\" ; 1] # d\r\n\"e";
    let found: Vec<_> =
        syntax::tokens(text).map(|(kind, span)| format!("{kind:?} {}", &text[span.range()])).collect();
    let expected = "Bracket [|Keyword for|Name a|Keyword in|Name b|Punctuation .|Name true|Punctuation :|\
        String \"|String c|Bracket ${|Keyword null|Bracket }|String \"|Invalid ;|Number 1|Bracket ]|\
        Comment # d|String \"|String e";
    assert_eq!(found.join("|"), expected);
}

#[test]
fn random_text_gives_places_inside_the_source() {
    let words: Vec<_> =
        "a|é|for|in|if|endif|else|1|.|e|*|\"|\\|$|%|${|%{|~|}|{|[|]|(|)|,|:|?|=|-| |  |\n|\n|\r|\
        <<E\n|<<-E\n|\nE\n|#|/*|*/|“|\u{feff}|a = |b {\n|}\n"
            .split('|')
            .collect();
    let (mut random, limits) = (fastrand::Rng::with_seed(1), Limits::default());
    for _ in 0..3000 {
        let text: String = (0..random.usize(..16)).map(|_| words[random.usize(..words.len())]).collect();
        let (source, mut errors) = (source(&text), body(&text).1);
        errors.extend(expression(&text).err().into_iter().flatten());
        errors.extend(syntax::parse_template(&source, &limits).err().into_iter().flatten());
        let blamed = errors.iter().map(|error| error.location().unwrap().span);
        let mut spans = blamed.chain(syntax::tokens(&text).map(|(_, span)| span));
        assert!(spans.all(|span| text.get(span.range()).is_some()), "{text:?}");
    }
}
