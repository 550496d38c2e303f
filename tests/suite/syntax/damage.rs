//! A module with planted mistakes is checked while one of its files is damaged at each token in turn.

use std::ops::Range;

use hclx::syntax::{self, Body, Expr, Visitor};
use hclx::{Code, Diagnostic, Engine, InMemory, Span};

use super::native::{blamed, body};
use crate::support::{assert_all, corpus};

/// What may be typed by accident. None of them opens a comment or a heredoc, which hides all that follows.
const STRAYS: [&str; 14] = [".", ",", "(", ")", "[", "]", "{", "}", "\"", "${", "=", "?", "x", "\n"];

fn check(main: &str, other: &str) -> Vec<Diagnostic> {
    let host = InMemory::new().file("main.tf", main).file("other.tf", other);
    Engine::builder().host(host).build().unwrap().load(".").unwrap().check()
}

#[test]
fn a_syntax_error_hides_no_other_mistake_and_causes_none() {
    let main = "variable \"s\" {\n  type = object({ port = number })\n}\nlocals {\n  x = var.s.\n}\n";
    let findings = check(main, "output \"o\" {\n  value = [local.x, var.s.prot]\n}\n");
    let codes: Vec<_> = findings.iter().map(Diagnostic::code).collect();
    assert_eq!(codes, [Code::Syntax, Code::MissingAttribute]);
}

/// The text with `removed` replaced by `added`.
struct Damage {
    removed: Range<usize>,
    added: String,
}

fn damages(text: &str) -> Vec<Damage> {
    let mut random = fastrand::Rng::with_seed(1);
    let at_token = |(_, span): (_, Span)| {
        let Range { start, end } = span.range();
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let damage = |removed, added: &str| Damage { removed, added: added.to_owned() };
        let slip = match random.usize(..3) {
            0 => damage(start..end, ""),
            1 => damage(end..end, &text[start..end]),
            _ => damage(start..start, random.choice(STRAYS).unwrap()),
        };
        [damage(start..if random.bool() { line_end } else { text.len() }, ""), slip]
    };
    syntax::tokens(text).flat_map(at_token).collect()
}

/// The innermost attribute or block that holds `offset`.
fn item_at(body: &Body, offset: usize) -> Option<Range<usize>> {
    let attributes = body.attributes.iter().map(|it| it.name.span.to(it.value.span).range());
    let block = body.blocks.iter().find(|block| block.span.range().contains(&offset));
    let inner = block.map(|block| item_at(&block.body, offset).unwrap_or(block.span.range()));
    attributes.chain(inner).find(|item| item.contains(&offset))
}

struct ValidSpans<'a>(&'a str);

impl Visitor<'_> for ValidSpans<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        assert!(self.0.get(expr.span.range()).is_some(), "{:?} in\n{}", expr.span, self.0);
        syntax::walk_expr(self, expr);
    }
}

#[test]
fn findings_outside_the_damaged_item_stay() {
    let [main, other] =
        ["damage/main.tf", "damage/other.tf"].map(|name| std::fs::read_to_string(corpus(name)).unwrap());
    let planted: Vec<_> = check(&main, &other).into_iter().filter(Diagnostic::is_error).collect();
    assert_eq!(
        planted.iter().map(blamed).collect::<Vec<_>>(),
        ["var.nmae", "uper", ".szie", ".zoen", ".prot"]
    );
    let (intact, _) = body(&main);
    let item_of = |text| item_at(&intact, main.find(text).unwrap()).unwrap();
    // Two of the mistakes show only through these.
    let (servers, for_each) = (item_of("variable \"servers\""), item_of("for_each = var"));
    assert_all(&damages(&main), |Damage { removed, added }| {
        let text = [&main[..removed.start], added, &main[removed.end..]].concat();
        let (tree, errors) = body(&text);
        ValidSpans(&text).visit_body(&tree);
        let found = check(&text, &other);
        crate::editor::ask_everything(&text, &other, removed.start + added.len());
        // What follows a heredoc with no end is text, and a block that has ended early cannot be told from a whole one.
        let is_beyond_repair = |error: &Diagnostic| {
            let line = error.location().unwrap().start().line;
            blamed(error).starts_with("<<")
                || (blamed(error) == "}" && text.lines().nth(line - 1) == Some("}"))
        };
        if errors.iter().any(is_beyond_repair) {
            return Ok(());
        }
        let item = item_at(&intact, removed.start).unwrap_or(removed.clone());
        let is_expected = |mistake: &&Diagnostic| {
            let at = mistake.location().unwrap();
            let offset = at.span.start as usize;
            let is_damaged =
                at.source.name() == "main.tf" && (item.start..item.end.max(removed.end)).contains(&offset);
            let is_untyped = servers.contains(&removed.start) || for_each.contains(&removed.start);
            let needs_type = is_untyped && matches!(blamed(mistake), ".szie" | ".zoen");
            !errors.is_empty() && !is_damaged && !needs_type
        };
        let is_found = |mistake: &&Diagnostic| {
            found.iter().any(|it| it.code() == mistake.code() && blamed(it) == blamed(mistake))
        };
        // A cut takes declarations with it, and damage to a name or a header declares something else.
        let keeps_names =
            removed.end < main.len() && removed.start > item.start && !main[item.clone()].ends_with("\n}");
        let is_echo = |finding: &&Diagnostic| {
            let is_planted = planted.iter().any(|mistake| blamed(mistake) == blamed(finding));
            keeps_names
                && !errors.is_empty()
                && finding.is_error()
                && !is_planted
                && finding.code() != Code::Syntax
        };
        let line = text[text[..removed.start].rfind('\n').map_or(0, |at| at + 1)..].lines().next();
        if let Some(lost) = planted.iter().filter(is_expected).find(|mistake| !is_found(mistake)) {
            return Err(format!("{line:?} loses {}", blamed(lost)));
        }
        found
            .iter()
            .find(is_echo)
            .map_or(Ok(()), |echo| Err(format!("{line:?} causes {} {}", echo.summary(), blamed(echo))))
    });
}
