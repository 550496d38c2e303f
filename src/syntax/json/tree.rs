//! A JSON text as a tree with spans.

use super::{Malformed, Reader, Token};
use crate::diagnostic::{Diagnostic, Error, Limit, Limits, Source, Span};
use crate::syntax::Text;
use crate::syntax::ast::Name;
use crate::syntax::input::{Input, mistake};

/// A JSON value.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// What it is, and its parts.
    pub kind: NodeKind,
    /// Where it stands, with its quotes or brackets.
    pub span: Span,
}

/// The forms of a JSON value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NodeKind {
    /// `null`
    Null,
    /// `true` or `false`
    Bool(bool),
    /// A number as it is written, with its sign.
    Number(Text),
    /// A string, with its escapes decoded.
    String(Text),
    /// `[a, b]`
    Array(Vec<Node>),
    /// `{ "name": value }`, in source order. A name may occur more than once.
    Object(Vec<Property>),
}

/// One `"name": value` of an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    /// The name. Its span includes the quotes.
    pub name: Name,
    /// The value.
    pub value: Node,
}

/// Parses a JSON file.
pub fn parse(source: &Source, limits: &Limits) -> Result<Node, Error> {
    let input = Input::whole(source, limits)?;
    let mut parser = Parser { input, reader: Reader::for_file(input.text), tokens: 0 };
    let root = limits.with_stack(|| parser.node(0))?;
    parser.reader.finish().map_err(|malformed| malformed.in_source(source))?;
    Ok(root)
}

impl Malformed {
    /// The error for a mistake in the text of `source`.
    pub fn in_source(self, source: &Source) -> Diagnostic {
        let end = source.text().ceil_char_boundary(self.offset + 1);
        mistake("invalid JSON").detail(self.message).at(source.at(Span::new(self.offset, end)))
    }
}

struct Parser<'a> {
    input: Input<'a>,
    reader: Reader<'a>,
    tokens: usize,
}

impl<'a> Parser<'a> {
    /// Reads a value that stands in `depth` others.
    fn node(&mut self, depth: usize) -> Result<Node, Diagnostic> {
        let (token, start) = (self.read(Reader::value)?, self.reader.span());
        let kind = match token {
            Token::Null => NodeKind::Null,
            Token::Bool(value) => NodeKind::Bool(value),
            Token::Number(text) => NodeKind::Number(text.into()),
            Token::String(text) => NodeKind::String(text.into()),
            _ if depth == self.input.limits.nesting => {
                return Err(self.input.limits.exceeded(Limit::Nesting).at(self.input.locate(start)));
            }
            Token::Array => {
                let mut elements = Vec::new();
                while self.read(Reader::has_element)? {
                    elements.push(self.node(depth + 1)?);
                }
                NodeKind::Array(elements)
            }
            Token::Object => {
                let mut properties = Vec::new();
                while let Some((text, span)) = self.read(Reader::key)? {
                    // These are the name and its colon.
                    self.tokens += 2;
                    let name = Name { text: text.into(), span };
                    properties.push(Property { name, value: self.node(depth + 1)? });
                }
                NodeKind::Object(properties)
            }
        };
        Ok(Node { kind, span: start.to(self.reader.span()) })
    }

    fn read<T>(&mut self, step: fn(&mut Reader<'a>) -> Result<T, Malformed>) -> Result<T, Diagnostic> {
        self.tokens += 1;
        if self.tokens > self.input.max_tokens() {
            return Err(self.input.too_many_tokens());
        }
        step(&mut self.reader).map_err(|malformed| malformed.in_source(self.input.source))
    }
}
