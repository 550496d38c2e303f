//! Entries of the form `target = expression`.

use hclx::syntax::{self, Expr, ExprKind, Step, StepKind, TokenKind};
use hclx::{Limits, Source};

pub(super) struct Assignment<'a> {
    /// The text before `=`.
    pub address: &'a str,
    pub target: Target,
    pub expression: &'a str,
}

pub(super) enum Target {
    /// `name`
    Temporary(String),
    /// `var.name` or `var["name"]`
    Variable(String),
    /// `var.name.attribute` or `var.name[0]`
    PartOfVariable(String),
    /// Any other path, such as `local.zones` or `data.aws_region.current`.
    Override,
}

impl<'a> Assignment<'a> {
    /// The assignment that `text` is, if a name or a path stands before its first `=`.
    pub fn parse(text: &'a str) -> Option<Self> {
        // An entry can be very long, so the search ends at the first token that no path has.
        let is_in_path = |kind, word: &str| {
            !matches!(word, "(" | "{" | ",") && (kind != TokenKind::Punctuation || word == ".")
        };
        let (_, sign) = syntax::tokens(text).find(|&(kind, span)| !is_in_path(kind, &text[span.range()]))?;
        let expression = text[sign.range().end..].trim_start();
        let address = Some(&text[..sign.range().start]).filter(|_| &text[sign.range()] == "=")?;
        let target = match syntax::parse_expression(&Source::from(address), &Limits::default()).ok()?.kind {
            ExprKind::Name(name) => Target::Temporary(name.to_string()),
            ExprKind::Path(term, steps) => match (&term.kind, steps.first().and_then(key)) {
                (ExprKind::Name(root), Some(name)) if root == "var" && steps.len() == 1 => {
                    Target::Variable(name)
                }
                (ExprKind::Name(root), name) if root == "var" => {
                    Target::PartOfVariable(name.unwrap_or_default())
                }
                (ExprKind::Name(_), _) => Target::Override,
                _ => return None,
            },
            _ => return None,
        };
        Some(Self { address: address.trim(), target, expression })
    }
}

fn key(step: &Step) -> Option<String> {
    match &step.kind {
        StepKind::Attribute(name) => Some(name.to_string()),
        StepKind::Index(key) if let Expr { kind: ExprKind::String(name), .. } = &**key => {
            Some(name.to_string())
        }
        _ => None,
    }
}
