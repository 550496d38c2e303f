//! Turns the flat pieces of a template into its parts: it decodes escapes, applies strip markers,
//! removes a heredoc's indentation, and pairs directives.

use std::borrow::Cow;
use std::mem::take;

use super::ast::{Expr, ExprKind, Loop, Part};
use super::build::Builder;
use super::escape::unescape;
use super::input::mistake;
use super::text::Text;
use super::token::Lexeme;
use crate::diagnostic::{Diagnostic, Span};

/// The pieces of one template that were read so far.
#[derive(Default)]
pub(super) struct Pieces {
    row: Vec<(PieceKind, Span)>,
    open_directives: usize,
}

pub(super) enum PieceKind {
    /// All the text between two sequences of a quoted string, and at most one line of any other template.
    Text,
    Interpolation(Expr),
    If(Expr),
    Else,
    EndIf,
    For(Box<Loop>),
    EndFor,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Quoted,
    Unquoted,
    /// `<<-`
    Indented,
}

impl<'a> Builder<'a> {
    pub fn piece(&mut self, mut pieces: Pieces, kind: PieceKind, span: Span) -> Result<Pieces, Diagnostic> {
        match kind {
            PieceKind::If(_) | PieceKind::For(_) => {
                self.enter(span)?;
                pieces.open_directives += 1;
            }
            PieceKind::EndIf | PieceKind::EndFor if pieces.open_directives > 0 => {
                self.leave();
                pieces.open_directives -= 1;
            }
            _ => {}
        }
        pieces.row.push((kind, span));
        Ok(pieces)
    }

    pub fn quoted(&self, pieces: Pieces, span: Span) -> Result<Expr, Diagnostic> {
        Ok(self.assemble(pieces.row, Style::Quoted)?.at(span))
    }

    pub fn heredoc(&self, open: Lexeme, pieces: Pieces, close: Lexeme) -> Result<Expr, Diagnostic> {
        let style = if self.text(open.span()).starts_with("<<-") { Style::Indented } else { Style::Unquoted };
        Ok(self.assemble(pieces.row, style)?.at(open.to(close)))
    }

    pub fn template(&self, pieces: Pieces, span: Span) -> Result<Expr, Diagnostic> {
        Ok(self.assemble(pieces.row, Style::Unquoted)?.at(span))
    }

    fn assemble(&self, mut row: Vec<(PieceKind, Span)>, style: Style) -> Result<ExprKind, Diagnostic> {
        if let [(PieceKind::Interpolation(_), _)] = row[..]
            && let Some((PieceKind::Interpolation(value), _)) = row.pop()
        {
            return Ok(ExprKind::Wrapped(Box::new(value)));
        }
        let indent = if style == Style::Indented { self.common_indent(&row) } else { 0 };
        let mut parts = Parts::default();
        let mut starts_line = true;
        for at in 0..row.len() {
            let span = row[at].1;
            if let PieceKind::Text = row[at].0 {
                let decoded = self.decode(span, style)?;
                let text = self.strip(&decoded, &row, at);
                parts.text.push_str(if starts_line { dedent(text, indent) } else { text });
                starts_line = text.ends_with('\n');
            } else {
                let kind = std::mem::replace(&mut row[at].0, PieceKind::Else);
                parts.add(kind, span, self)?;
                starts_line = false;
            }
        }
        parts.finish(self)
    }

    fn decode(&self, span: Span, style: Style) -> Result<Cow<'a, str>, Diagnostic> {
        unescape(self.text(span), style == Style::Quoted).map_err(|(fault, range)| {
            let start = self.input.unplace(span).start as usize;
            fault.at(self.input.locate(Span::new(start + range.start, start + range.end)))
        })
    }

    /// What the strip markers beside the piece `at` leave of its `text`.
    fn strip<'t>(&self, mut text: &'t str, row: &[(PieceKind, Span)], at: usize) -> &'t str {
        let sequence = |at: usize| match row.get(at) {
            None | Some((PieceKind::Text, _)) => "",
            Some((_, span)) => self.text(*span),
        };
        if at > 0 && sequence(at - 1).ends_with("~}") {
            text = text.trim_start();
        }
        if sequence(at + 1).as_bytes().get(2) == Some(&b'~') {
            text = text.trim_end();
        }
        text
    }

    /// The least indentation of any line that is not blank.
    fn common_indent(&self, row: &[(PieceKind, Span)]) -> usize {
        let mut least = usize::MAX;
        let mut starts_line = true;
        for (at, (kind, span)) in row.iter().enumerate() {
            let text = if let PieceKind::Text = kind { self.strip(self.text(*span), row, at) } else { "" };
            if starts_line && !is_blank_line(text) {
                least = least.min(text.chars().take_while(|c| c.is_whitespace()).count());
            }
            starts_line = text.ends_with('\n');
        }
        least
    }
}

fn is_blank_line(text: &str) -> bool {
    text.ends_with('\n') && text.trim_end().is_empty()
}

fn dedent(line: &str, indent: usize) -> &str {
    if indent == 0 || is_blank_line(line) {
        return line;
    }
    line.char_indices().nth(indent).map_or("", |(at, _)| &line[at..])
}

/// The parts of a template while its directives are being paired.
#[derive(Default)]
struct Parts {
    /// The parts inside the innermost open directive.
    current: Vec<Part>,
    /// The text since the last part.
    text: Text,
    open: Vec<OpenDirective>,
}

struct OpenDirective {
    head: Head,
    span: Span,
    before: Vec<Part>,
}

enum Head {
    If(Expr),
    Else(Expr, Vec<Part>),
    For(Box<Loop>),
}

impl Parts {
    fn add(&mut self, kind: PieceKind, span: Span, tree: &Builder) -> Result<(), Diagnostic> {
        self.end_text();
        match kind {
            PieceKind::Interpolation(value) => self.current.push(Part::Interpolation(value)),
            PieceKind::If(condition) => self.begin(Head::If(condition), span),
            PieceKind::For(head) => self.begin(Head::For(head), span),
            _ => return self.end(&kind, span, tree),
        }
        Ok(())
    }

    fn end_text(&mut self) {
        if !self.text.is_empty() {
            self.current.push(Part::Text(take(&mut self.text)));
        }
    }

    fn begin(&mut self, head: Head, span: Span) {
        self.open.push(OpenDirective { head, span, before: take(&mut self.current) });
    }

    /// Ends the innermost directive, or its first branch, with the `else`, `endif` or `endfor` at `at`.
    fn end(&mut self, kind: &PieceKind, at: Span, tree: &Builder) -> Result<(), Diagnostic> {
        let unbalanced = || mistake("the template's directives are unbalanced");
        let Some(OpenDirective { head, span, before }) = self.open.pop() else {
            let opener = if let PieceKind::EndFor = kind { "for" } else { "if" };
            return Err(
                tree.error(unbalanced().detail(format_args!("no `%{{ {opener} }}` is open here")), at)
            );
        };
        let inner = std::mem::replace(&mut self.current, before);
        match (head, kind) {
            (Head::If(condition), PieceKind::Else) => self.begin(Head::Else(condition, inner), span),
            (Head::If(condition), PieceKind::EndIf) => {
                self.current.push(Part::If { condition, then: inner, otherwise: Vec::new() });
            }
            (Head::Else(condition, then), PieceKind::EndIf) => {
                self.current.push(Part::If { condition, then, otherwise: inner });
            }
            (Head::For(head), PieceKind::EndFor) => self.current.push(Part::For { head, body: inner }),
            (head, _) => {
                let fault = unbalanced().detail(format_args!("expected `{}`", head.closer()));
                return Err(tree.error(fault.related(tree.input.source.at(span), "to close this"), at));
            }
        }
        Ok(())
    }

    fn finish(mut self, tree: &Builder) -> Result<ExprKind, Diagnostic> {
        while tree.closes_directives
            && let Some(OpenDirective { head, span, .. }) = self.open.last()
        {
            let closer = if let Head::For(_) = head { PieceKind::EndFor } else { PieceKind::EndIf };
            self.add(closer, *span, tree)?;
        }
        if let Some(OpenDirective { head, span, .. }) = self.open.last() {
            let fault = mistake("a directive is never closed")
                .detail(format_args!("this has no `{}`", head.closer()));
            return Err(tree.error(fault, *span));
        }
        if self.current.is_empty() {
            return Ok(ExprKind::String(self.text));
        }
        self.end_text();
        Ok(ExprKind::Template(self.current))
    }
}

impl Head {
    fn closer(&self) -> &'static str {
        if let Head::For(_) = self { "%{ endfor }" } else { "%{ endif }" }
    }
}
