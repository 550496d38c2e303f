//! Runs the generated parser.

use std::iter::{from_fn, once, repeat_n};

use lalrpop_util::ParseError;

use super::ast::{Body, Expr, ExprKind};
use super::body::{Bodies, MAX_ERRORS};
use super::build::Builder;
use super::explain::{UnexpectedToken, unclosed};
use super::generated_parser::TextParser;
use super::input::{Input, bom_length, mistake};
use super::layout::Layout;
use super::lexer::{Context, Lexer};
use super::recover::{end_block, recover};
use super::repair::repair;
use super::token::{Lexeme, Token};
use crate::diagnostic::{Diagnostic, Error, Limits, Source, Span};

/// Parses a file of attributes and blocks.
///
/// After a mistake it goes on with the next attribute or block. So the result holds every syntax error
/// of the file and every item. A broken attribute keeps its name, and has an [`ExprKind::Error`] in its value.
///
/// ```
/// use hclx::{Limits, Source, syntax};
///
/// let source = Source::new("main.tf", "a = 1 +\nb = 2\nc = 'three'\n");
/// let (body, errors) = syntax::parse_body(&source, &Limits::default());
/// assert_eq!((body.attributes.len(), errors.len()), (3, 2));
/// ```
pub fn parse_body(source: &Source, limits: &Limits) -> (Body, Vec<Diagnostic>) {
    let input = match Input::whole(source, limits).and_then(|input| input.within_memory(Context::File)) {
        Ok(input) => input,
        Err(error) => return (Body { is_broken: true, ..Body::default() }, vec![error]),
    };
    let mut bodies = file(input, Layout::default());
    if let Some((from, missing)) = bodies.still_open() {
        drop(bodies);
        bodies = file(input, Layout::new(from, missing));
    }
    bodies.finish(source)
}

fn file(input: Input, mut layout: Layout) -> Bodies {
    let mut tree = Builder { bodies: Bodies::for_file(), ..Builder::new(input) };
    let mut lexer = Lexer::new(input.text, Context::File, input.limits.nesting);
    loop {
        if tree.bodies.errors.len() >= MAX_ERRORS {
            let at = Span::new(lexer.offset(), lexer.offset());
            let fault = mistake("the file has too many errors").detail("it is not read beyond this point");
            tree.bodies.abandon(tree.error(fault, at), input.source);
            return tree.bodies;
        }
        let parsed = if layout.is_watching() {
            let mut tokens = preamble(&lexer, Token::StartFile).chain(from_fn(|| layout.next(&mut lexer)));
            drive(&mut tree, &mut tokens as &mut dyn Iterator<Item = Lexeme>)
        } else {
            run(&mut tree, &mut lexer, Token::StartFile)
        };
        let failure = match (parsed, layout.unclosed.take()) {
            (Ok(_), _) => return tree.bodies,
            (Err(Stop::Unexpected(..)), Some((frame, next))) if frame.context == Context::Block => {
                end_block(&mut tree, &mut lexer, frame, next);
                continue;
            }
            (Err(_), Some((frame, stop))) => Failure { error: unclosed(&input, frame), stop },
            (Err(stop), None) => Failure::new(stop, &input, &lexer),
        };
        if !recover(&mut tree, &mut lexer, failure) {
            return tree.bodies;
        }
    }
}

/// Parses a source that is one expression, on any number of lines.
pub fn parse_expression(source: &Source, limits: &Limits) -> Result<Expr, Error> {
    Ok(expression(Input::whole(source, limits)?)?)
}

/// Parses a template that has no quotes around it, as `templatefile` reads one.
pub fn parse_template(source: &Source, limits: &Limits) -> Result<Expr, Error> {
    Ok(template(Input::whole(source, limits)?)?)
}

/// As [`parse_expression`], but text that is still being typed has a tree too, beside its first error.
///
/// ```
/// use hclx::syntax::{self, ExprKind};
/// use hclx::{Limits, Source};
///
/// let source = Source::new("prompt", "max(1, ");
/// let (expr, error) = syntax::parse_expression_lenient(&source, &Limits::default());
/// assert!(matches!(expr.kind, ExprKind::Error(Some(guess)) if matches!(guess.kind, ExprKind::Call(_))));
/// assert!(error.is_some());
/// ```
pub fn parse_expression_lenient(source: &Source, limits: &Limits) -> (Expr, Option<Diagnostic>) {
    lenient(source, limits, Context::LoneExpression, Token::StartExpression)
}

/// As [`parse_template`], but text that is still being typed has a tree too, beside its first error.
pub fn parse_template_lenient(source: &Source, limits: &Limits) -> (Expr, Option<Diagnostic>) {
    lenient(source, limits, Context::TemplateFile, Token::StartTemplate)
}

fn lenient(source: &Source, limits: &Limits, context: Context, start: Token) -> (Expr, Option<Diagnostic>) {
    let input = match Input::whole(source, limits) {
        Ok(input) => input,
        Err(error) => return (ExprKind::Error(None).at(Span::default()), Some(error)),
    };
    match lone(input, context, start) {
        Ok(expr) => (expr, None),
        Err(error) => {
            let begin = bom_length(input.text);
            let end = if context.is_text() { input.text.len() } else { begin };
            let lexer = Lexer::new(input.text, context, limits.nesting);
            (repair(input, lexer, Lexeme(start, Span::new(begin, end))).expr, Some(error))
        }
    }
}

pub(super) fn expression(input: Input) -> Result<Expr, Diagnostic> {
    lone(input, Context::LoneExpression, Token::StartExpression)
}

pub(super) fn template(input: Input) -> Result<Expr, Diagnostic> {
    lone(input, Context::TemplateFile, Token::StartTemplate)
}

fn lone(input: Input, context: Context, start: Token) -> Result<Expr, Diagnostic> {
    let input = input.within_memory(context)?;
    let mut lexer = Lexer::new(input.text, context, input.limits.nesting);
    let parsed = run(&mut Builder::new(input), &mut lexer, start);
    Ok(parsed
        .map_err(|stop| Failure::new(stop, &input, &lexer).error)?
        .expect("only a file is no expression"))
}

/// Parses the rest of the text, up to its first mistake.
fn run(tree: &mut Builder, lexer: &mut Lexer, start: Token) -> Result<Option<Expr>, Stop> {
    let input = tree.input;
    let lexemes = preamble(lexer, start).chain(lexer);
    drive(tree, lexemes.map(|Lexeme(token, span)| Lexeme(token, input.place(span))))
}

/// The tokens that tell the parser what the text is, and how many blocks are open.
fn preamble(lexer: &Lexer, start: Token) -> impl Iterator<Item = Lexeme> + use<> {
    let all = Span::new(0, lexer.text().len());
    once(start).chain(repeat_n(Token::ResumeBlock, lexer.depth())).map(move |token| Lexeme(token, all))
}

/// Feeds tokens to the generated parser. A file gives no expression: its items stay in `tree`.
pub(super) fn drive(tree: &mut Builder, tokens: impl Iterator<Item = Lexeme>) -> Result<Option<Expr>, Stop> {
    TextParser::new().parse(tree, tokens).map_err(|error| {
        let (found, expected) = match error {
            ParseError::User { error } => return Stop::Refused(error),
            ParseError::UnrecognizedToken { token: (_, found, _), expected } => (Some(found), expected),
            ParseError::ExtraToken { token: (_, found, _) } => (Some(found), Vec::new()),
            ParseError::UnrecognizedEof { expected, .. } => (None, expected),
            ParseError::InvalidToken { .. } => (None, Vec::new()),
        };
        Stop::Unexpected(found, Expected(expected))
    })
}

/// Why the parser stopped.
pub(super) enum Stop {
    /// The grammar has no place for this token, or for the end of the text.
    Unexpected(Option<Lexeme>, Expected),
    /// One of the grammar's actions found a mistake.
    Refused(Diagnostic),
}

/// The grammar's names for the tokens that could have come next.
pub(super) struct Expected(Vec<String>);

impl Expected {
    pub fn has(&self, terminal: &str) -> bool {
        self.0.iter().any(|name| name.trim_matches('"') == terminal)
    }

    pub fn is_only(&self, terminal: &str) -> bool {
        self.0.len() == 1 && self.has(terminal)
    }

    pub fn is_expression(&self) -> bool {
        self.has("NUMBER") && self.has("(")
    }

    pub fn is_after_dot(&self) -> bool {
        self.has("NUMBER") && !self.has("(")
    }

    /// True after a name such as `a::b`, which can only be a function's.
    pub fn is_call(&self) -> bool {
        self.has("::") && !self.has("+")
    }
}

/// A mistake, and the token at which the parser stopped.
pub(super) struct Failure {
    pub error: Diagnostic,
    pub stop: Span,
}

impl Failure {
    #[cold]
    fn new(stop: Stop, input: &Input, lexer: &Lexer) -> Self {
        let end = Span::new(input.text.len(), input.text.len());
        let (found, expected) = match stop {
            Stop::Refused(error) => return Self { stop: error.location().map_or(end, |at| at.span), error },
            Stop::Unexpected(found, expected) => (found, expected),
        };
        let span = found.as_ref().map_or(end, |found| input.unplace(found.span()));
        let token = found.map(|Lexeme(token, _)| token).filter(|_| span != end);
        let unexpected =
            UnexpectedToken { input, token, span, frame: lexer.frame_of(span), expected: &expected };
        Self { error: unexpected.explain(), stop: span }
    }
}
