//! Runs the generated parser.

use std::iter::{once, repeat_n};

use lalrpop_util::{ParseError, lalrpop_mod};

use super::ast::{Body, Expr};
use super::body::Bodies;
use super::build::Builder;
use super::explain::{UnexpectedToken, unclosed};
use super::input::Input;
use super::lexer::{Context, Lexer};
use super::recover::skip_item;
use super::token::{Lexeme, Token};
use crate::diagnostic::{Code, Diagnostic, Error, Limits, Source, Span};

lalrpop_mod!(
    #[allow(clippy::all, unused, private_interfaces)]
    hcl
);

/// Parses a file of attributes and blocks.
///
/// After a mistake it goes on with the next attribute or block. So the result holds every syntax error
/// of the file, and every item that has none.
///
/// ```
/// use hclx::{Limits, Source, syntax};
///
/// let source = Source::new("main.tf", "a = 1 +\nb = 2\nc = 'three'\n");
/// let (body, errors) = syntax::parse_body(&source, &Limits::default());
/// assert_eq!((body.attributes.len(), errors.len()), (1, 2));
/// ```
pub fn parse_body(source: &Source, limits: &Limits) -> (Body, Vec<Diagnostic>) {
    let input = match Input::whole(source, limits) {
        Ok(input) => input,
        Err(error) => return (Body::default(), vec![error]),
    };
    let mut tree = Builder { bodies: Bodies::for_file(), ..Builder::new(input) };
    let mut lexer = Lexer::new(input.text, Context::File, limits.nesting);
    while let Err(failure) = run(&mut tree, &mut lexer, Token::StartFile) {
        if !recover(&mut tree, &mut lexer, failure) {
            break;
        }
    }
    tree.bodies.finish(source)
}

/// Parses a source that is one expression, on any number of lines.
pub fn parse_expression(source: &Source, limits: &Limits) -> Result<Expr, Error> {
    Ok(expression(Input::whole(source, limits)?)?)
}

/// Parses a template that has no quotes around it, as `templatefile` reads one.
pub fn parse_template(source: &Source, limits: &Limits) -> Result<Expr, Error> {
    Ok(template(Input::whole(source, limits)?)?)
}

pub(super) fn expression(input: Input) -> Result<Expr, Diagnostic> {
    lone(input, Context::LoneExpression, Token::StartExpression)
}

pub(super) fn template(input: Input) -> Result<Expr, Diagnostic> {
    lone(input, Context::TemplateFile, Token::StartTemplate)
}

fn lone(input: Input, context: Context, start: Token) -> Result<Expr, Diagnostic> {
    let mut lexer = Lexer::new(input.text, context, input.limits.nesting);
    let parsed = run(&mut Builder::new(input), &mut lexer, start)?;
    Ok(parsed.expect("only a file is no expression"))
}

/// Parses the rest of the text, up to its first mistake.
fn run(tree: &mut Builder, lexer: &mut Lexer, start: Token) -> Result<Option<Expr>, Failure> {
    let input = tree.input;
    let all = Span::new(0, input.text.len());
    let preamble = once(start).chain(repeat_n(Token::ResumeBlock, lexer.depth()));
    let lexemes = preamble.map(|token| Lexeme(token, all)).chain(&mut *lexer);
    let placed = lexemes.map(|Lexeme(token, span)| Lexeme(token, input.place(span)));
    hcl::TextParser::new().parse(tree, placed).map_err(|error| Failure::new(error, &input, lexer))
}

/// A mistake, and the token at which the parser stopped.
struct Failure {
    error: Diagnostic,
    stop: Span,
}

impl Failure {
    #[cold]
    fn new(error: ParseError<(), Lexeme, Diagnostic>, input: &Input, lexer: &Lexer) -> Self {
        let end = Span::new(input.text.len(), input.text.len());
        let (found, expected) = match error {
            ParseError::User { error } => {
                return Self { stop: error.location().map_or(end, |at| at.span), error };
            }
            ParseError::UnrecognizedToken { token: (_, found, _), expected } => (Some(found), expected),
            ParseError::ExtraToken { token: (_, found, _) } => (Some(found), Vec::new()),
            ParseError::UnrecognizedEof { expected, .. } => (None, expected),
            ParseError::InvalidToken { .. } => (None, Vec::new()),
        };
        let span = found.as_ref().map_or(end, |found| input.unplace(found.span()));
        let token = found.map(|Lexeme(token, _)| token).filter(|_| span != end);
        let surprise =
            UnexpectedToken { input, token, span, frame: lexer.frame_of(span), expected: &expected };
        Self { error: surprise.explain(), stop: span }
    }
}

impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}

/// Records the failure and moves on to the next item. Returns whether there is more to parse.
#[cold]
fn recover(tree: &mut Builder, lexer: &mut Lexer, Failure { error, stop }: Failure) -> bool {
    let input = tree.input;
    if error.code() == Code::Limit {
        tree.bodies.errors.push(error);
        return false;
    }
    let skipped = skip_item(input.text, lexer.item_of(stop), input.limits.nesting);
    // A parser that stopped in a later item was led there by a bracket that is never closed.
    let cause = skipped.unclosed.filter(|_| skipped.next.offset <= stop.start as usize);
    tree.bodies.errors.push(cause.map_or(error, |frame| unclosed(&input, frame)));
    tree.bodies.close_down_to(
        skipped.next.depth,
        input.source,
        Span::new(skipped.next.offset, skipped.next.offset),
    );
    tree.depth = 0;
    lexer.resume(skipped.next);
    // At the end of the text, one more run finds a block that is still open.
    let end = input.text.len();
    skipped.next.offset < end || (skipped.unclosed.is_none() && (stop.start as usize) < end)
}
