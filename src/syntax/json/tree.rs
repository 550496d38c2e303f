//! A JSON text as a tree with spans.

use super::{Event, Malformed, Reader};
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
    let mut parser = Parser { input, reader: Reader::for_file(input.text), events: 0 };
    let first = parser.read()?;
    let root = limits.with_stack(|| parser.node(first))?;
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
    events: usize,
}

impl<'a> Parser<'a> {
    fn read(&mut self) -> Result<(Event<'a>, Span), Diagnostic> {
        let (event, span) = self.reader.read().map_err(|malformed| malformed.in_source(self.input.source))?;
        if self.reader.depth() > self.input.limits.nesting {
            return Err(self.input.limits.exceeded(Limit::Nesting).at(self.input.locate(span)));
        }
        // Most events come with a comma or a colon.
        self.events += 1;
        if 2 * self.events > self.input.max_tokens() {
            return Err(self.input.too_many_tokens());
        }
        Ok((event, span))
    }

    fn node(&mut self, (event, span): (Event, Span)) -> Result<Node, Diagnostic> {
        let kind = match event {
            Event::Null => NodeKind::Null,
            Event::Bool(value) => NodeKind::Bool(value),
            Event::Number(text) => NodeKind::Number(text.into()),
            Event::String(text) => NodeKind::String(text.into()),
            Event::StartArray => return self.array(span),
            Event::StartObject => return self.object(span),
            Event::Key(_) | Event::EndArray | Event::EndObject => unreachable!("events are well nested"),
        };
        Ok(Node { kind, span })
    }

    fn array(&mut self, open: Span) -> Result<Node, Diagnostic> {
        let mut elements = Vec::new();
        loop {
            match self.read()? {
                (Event::EndArray, close) => {
                    return Ok(Node { kind: NodeKind::Array(elements), span: open.to(close) });
                }
                first => elements.push(self.node(first)?),
            }
        }
    }

    fn object(&mut self, open: Span) -> Result<Node, Diagnostic> {
        let mut properties = Vec::new();
        loop {
            let (event, span) = self.read()?;
            let Event::Key(text) = event else {
                return Ok(Node { kind: NodeKind::Object(properties), span: open.to(span) });
            };
            let first = self.read()?;
            properties.push(Property { name: Name { text: text.into(), span }, value: self.node(first)? });
        }
    }
}
