//! The grammar's actions, which turn what it recognises into the tree.

use super::ast::*;
use super::body::Bodies;
use super::explain::chained_index;
use super::input::{Input, mistake};
use super::token::Lexeme;
use crate::diagnostic::{Diagnostic, Fault, Limit, Span};

/// The state of one parse. The spans that it takes and gives are those of the source.
pub(super) struct Builder<'a> {
    pub input: Input<'a>,
    pub bodies: Bodies,
    /// How many prefix operators, conditionals, splats and directives are open. The lexer counts brackets.
    pub depth: usize,
    /// True in a repair, where a template's open directives end with it.
    pub closes_directives: bool,
}

impl<'a> Builder<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self { input, bodies: Bodies::default(), depth: 0, closes_directives: false }
    }

    #[inline(always)]
    pub fn text(&self, span: Span) -> &'a str {
        &self.input.text[self.input.unplace(span).range()]
    }

    pub fn error(&self, fault: Fault, span: Span) -> Diagnostic {
        fault.at(self.input.source.at(span))
    }

    /// Counts a level of nesting at `span`. It runs before the operands are read, so no deep tree is built.
    pub fn enter(&mut self, span: Span) -> Result<Span, Diagnostic> {
        self.depth += 1;
        if self.depth > self.input.limits.nesting {
            return Err(self.error(self.input.limits.exceeded(Limit::Nesting), span));
        }
        Ok(span)
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    #[inline(always)]
    pub fn name(&self, Lexeme(_, span): Lexeme) -> Name {
        Name { text: self.text(span).into(), span }
    }

    #[inline]
    pub fn attribute(&mut self, name: Lexeme, value: Expr) {
        let name = self.name(name);
        self.bodies.add(Attribute { name, value });
    }

    pub fn open_block(&mut self, kind: Lexeme, labels: Vec<Name>) {
        self.bodies.open(self.name(kind), labels);
    }

    pub fn close_block(&mut self, Lexeme(_, close): Lexeme) {
        self.bodies.close(self.input.source, close);
    }

    pub fn label(&self, string: Expr) -> Result<Name, Diagnostic> {
        let ExprKind::String(text) = string.kind else {
            let fault = mistake("a block's label cannot be a template")
                .detail("this must be plain text")
                .help("write `$${` for a literal `${`, and `%%{` for `%{`");
            return Err(self.error(fault, string.span));
        };
        Ok(Name { text, span: string.span })
    }

    #[inline]
    pub fn word(&self, Lexeme(_, span): Lexeme) -> Expr {
        ExprKind::word(self.text(span)).at(span)
    }

    pub fn number(&self, Lexeme(_, span): Lexeme) -> Expr {
        ExprKind::Number(self.text(span).into()).at(span)
    }

    #[inline(always)]
    pub fn plain_string(&self, Lexeme(_, span): Lexeme) -> Expr {
        let quoted = self.text(span);
        ExprKind::String(quoted[1..quoted.len() - 1].into()).at(span)
    }

    pub fn qualified(&self, mut namespace: Name, Lexeme(_, name): Lexeme) -> Name {
        namespace.text.push_str("::");
        namespace.text.push_str(self.text(name));
        Name { text: namespace.text, span: namespace.span.to(name) }
    }

    #[inline]
    pub fn item(&self, key: Expr, value: Expr) -> Item {
        let word = match key.kind {
            ExprKind::Name(word) => word,
            ExprKind::Null | ExprKind::Bool(_) => self.text(key.span).into(),
            _ => return Item { key, value, form: KeyForm::Expression },
        };
        Item { key: ExprKind::String(word).at(key.span), value, form: KeyForm::Word }
    }

    pub fn unary(&mut self, sign: Span, operator: UnaryOp, operand: Expr) -> Expr {
        self.leave();
        let span = sign.to(operand.span);
        ExprKind::Unary(operator, Box::new(operand)).at(span)
    }

    pub fn conditional(&mut self, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        self.leave();
        let span = condition.span.to(otherwise.span);
        ExprKind::Conditional(Box::new([condition, then, otherwise])).at(span)
    }

    pub fn splat(&mut self, before: Option<Vec<Step>>, span: Span, each: Vec<Step>) -> Vec<Step> {
        self.leave();
        push(before, Step { kind: StepKind::Splat(each), span })
    }

    /// Adds a step that starts with a dot: to the `.*` before it, if there is one.
    #[inline]
    pub fn dotted(&self, mut steps: Option<Vec<Step>>, step: Step) -> Result<Vec<Step>, Diagnostic> {
        let Some([.., Step { kind: StepKind::Splat(each), .. }]) = steps.as_deref_mut() else {
            return Ok(push(steps, step));
        };
        if let StepKind::Splat(_) = step.kind {
            let fault = mistake("`.*` cannot stand inside another `.*`").help("write `[*]` for both");
            return Err(self.error(fault, step.span));
        }
        each.push(step);
        Ok(steps.unwrap_or_default())
    }

    #[inline]
    pub fn dotted_name(&self, span: Span) -> Step {
        Step { kind: StepKind::Attribute(self.text(span)[1..].into()), span }
    }

    pub fn spaced_name(&self, dot: Lexeme, name: Lexeme) -> Step {
        Step { kind: StepKind::Attribute(self.text(name.span()).into()), span: dot.to(name) }
    }

    pub fn dotted_index(&self, dot: Lexeme, index: Lexeme) -> Result<Step, Diagnostic> {
        let (digits, span) = (self.text(index.span()), dot.span().to(index.span()));
        if digits.contains('.') {
            return Err(self.error(chained_index(digits), span));
        }
        Ok(Step { kind: StepKind::Index(Box::new(self.number(index))), span })
    }
}

/// Adds to a list, or starts one.
#[inline(always)]
pub(super) fn push<T>(list: Option<Vec<T>>, last: T) -> Vec<T> {
    // Most paths have one or two steps, and most rows one operation. Spare room would be most of a tree.
    let mut list =
        list.unwrap_or_else(|| Vec::with_capacity(if size_of::<T>() <= size_of::<Expr>() { 2 } else { 1 }));
    list.push(last);
    list
}

#[inline]
pub(super) fn path(term: Expr, steps: Vec<Step>) -> Expr {
    let (mut span, mut rest) = (term.span, &steps[..]);
    while let Some(last) = rest.last() {
        span = span.to(last.span);
        rest = if let StepKind::Splat(each) = &last.kind { each } else { &[] };
    }
    ExprKind::Path(Box::new(term), steps).at(span)
}

/// A path that ends in a dot, such as `var.`.
pub(super) fn unfinished_path(term: Expr, steps: Vec<Step>) -> Expr {
    let guess = path(term, steps);
    let span = guess.span;
    ExprKind::Error(Some(Box::new(guess))).at(span)
}

pub(super) fn call(name: Name, arguments: Vec<Expr>, expands: bool, Lexeme(_, close): Lexeme) -> Expr {
    let span = name.span.to(close);
    ExprKind::Call(Box::new(Call { name, arguments, expands })).at(span)
}

/// Applies precedence to a flat row of operations.
pub(super) fn binary(first: Expr, rest: Vec<(BinaryOp, Expr)>) -> Expr {
    if rest.is_sorted_by(|(left, _), (right, _)| left.precedence() >= right.precedence()) {
        return left_to_right(first, rest);
    }
    tighter_than(0, first, &mut rest.into_iter())
}

/// Takes the operations that bind tighter than `floor`. It recurses once for each level of precedence.
fn tighter_than(floor: u8, first: Expr, rest: &mut std::vec::IntoIter<(BinaryOp, Expr)>) -> Expr {
    let upcoming = |rest: &[(BinaryOp, Expr)]| rest.first().map_or(0, |(operator, _)| operator.precedence());
    let mut operations = Vec::with_capacity(if floor == 0 { rest.len() } else { 1 });
    while upcoming(rest.as_slice()) > floor
        && let Some(operation) = rest.next()
    {
        let (operator, level) = (operation.0, operation.0.precedence());
        match upcoming(rest.as_slice()) > level {
            true => operations.push((operator, tighter_than(level, operation.1, rest))),
            false => operations.push(operation),
        }
    }
    left_to_right(first, operations)
}

fn left_to_right(first: Expr, operations: Vec<(BinaryOp, Expr)>) -> Expr {
    let Some((_, last)) = operations.last() else { return first };
    let span = first.span.to(last.span);
    ExprKind::Binary(Box::new(first), operations).at(span)
}
