//! Reads a JSON value as a body of attributes and blocks.

use super::{Node, NodeKind, Property};
use crate::diagnostic::{Diagnostic, Limits, Source};
use crate::syntax::ast::{Attribute, Body, Name};
use crate::syntax::body::Bodies;
use crate::syntax::input::mistake;

/// What a property of a body stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Blocks, with a level of objects for each label.
    Block {
        /// How many labels each block has.
        labels: usize,
    },
    /// An attribute that is read by [`Node::to_expression`].
    Expression,
    /// An attribute that is read by [`Node::to_literal`].
    Literal,
    /// An attribute that is read by [`Node::to_native`].
    Native,
    /// Nothing that the caller needs. It is left out unread.
    Ignored,
}

impl Node {
    /// The value as a body, with all its errors. Properties named `//` are comments.
    ///
    /// `schema` is given the kinds of the blocks around a property, from the outermost, and its name.
    ///
    /// ```
    /// use hclx::syntax::json::{self, Role};
    /// use hclx::{Limits, Source};
    ///
    /// let source = Source::new("main.tf.json", r#"{ "variable": { "ids": { "type": "list(string)" } } }"#);
    /// let limits = Limits::default();
    /// let (body, errors) = json::parse(&source, &limits)?.to_body(&source, &limits, |around, name| {
    ///     match (around, name) {
    ///         ([], "variable") => Role::Block { labels: 1 },
    ///         (["variable"], "type") => Role::Native,
    ///         _ => Role::Literal,
    ///     }
    /// });
    /// assert!(errors.is_empty());
    /// assert_eq!(body.blocks[0].labels[0].text, "ids");
    /// # Ok::<(), hclx::Error>(())
    /// ```
    pub fn to_body(
        &self,
        source: &Source,
        limits: &Limits,
        schema: impl Fn(&[&str], &str) -> Role,
    ) -> (Body, Vec<Diagnostic>) {
        let mut reading =
            Reading { source, limits, schema: &schema, around: Vec::new(), bodies: Bodies::default() };
        limits.with_stack(|| reading.body(self));
        reading.bodies.finish(source)
    }
}

struct Reading<'a> {
    source: &'a Source,
    limits: &'a Limits,
    schema: &'a dyn Fn(&[&str], &str) -> Role,
    around: Vec<&'a str>,
    bodies: Bodies,
}

impl<'a> Reading<'a> {
    fn body(&mut self, node: &'a Node) {
        let properties = self.properties(node, "its properties are attributes and blocks");
        for Property { name, value } in properties.into_iter().filter(|property| property.name.text != "//") {
            let read = match (self.schema)(&self.around, &name.text) {
                Role::Expression => Node::to_expression,
                Role::Literal => Node::to_literal,
                Role::Native => Node::to_native,
                Role::Ignored => continue,
                Role::Block { labels } => {
                    self.labelled(name, &mut Vec::new(), labels, value);
                    continue;
                }
            };
            match read(value, self.source, self.limits) {
                Ok(value) => self.bodies.add(Attribute { name: name.clone(), value }),
                Err(error) => self.bodies.errors.extend(error),
            }
        }
    }

    /// Reads the blocks in `node`, which have `count` labels and start with `labels`.
    fn labelled(&mut self, kind: &'a Name, labels: &mut Vec<Name>, count: usize, node: &'a Node) {
        if labels.len() == count {
            return one_or_many(node).iter().for_each(|body| self.block(kind, labels, body));
        }
        let known_errors = self.bodies.errors.len();
        let properties = self.properties(node, "its properties are the labels of blocks");
        if properties.is_empty() && self.bodies.errors.len() == known_errors {
            let fault = mistake("a block's label is missing")
                .detail(format_args!("this needs a property whose name labels the `{}` block", kind.text));
            self.bodies.errors.push(fault.at(self.source.at(node.span)));
        }
        for Property { name, value } in properties {
            labels.push(name.clone());
            self.labelled(kind, labels, count, value);
            labels.pop();
        }
    }

    fn block(&mut self, kind: &'a Name, labels: &[Name], body: &'a Node) {
        self.bodies.open(kind.clone(), labels.to_vec());
        self.around.push(&kind.text);
        self.body(body);
        self.around.pop();
        self.bodies.close(self.source, body.span);
    }

    /// The properties of an object, or of all the objects in an array.
    fn properties(&mut self, node: &'a Node, purpose: &str) -> Vec<&'a Property> {
        let mut all = Vec::new();
        for object in one_or_many(node) {
            if let NodeKind::Object(properties) = &object.kind {
                all.extend(properties);
            } else {
                let fault = mistake("a JSON object must stand here").detail(purpose);
                self.bodies.errors.push(fault.at(self.source.at(object.span)));
            }
        }
        all
    }
}

fn one_or_many(node: &Node) -> &[Node] {
    match &node.kind {
        NodeKind::Null => &[],
        NodeKind::Array(elements) => elements,
        _ => std::slice::from_ref(node),
    }
}
