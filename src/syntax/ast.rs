//! The syntax tree. Strings in it are unescaped but not yet normalised.

use super::text::Text;
use crate::diagnostic::Span;

/// The attributes and blocks of a file or a block, each in source order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// The `name = expression` items. No two have the same name.
    pub attributes: Vec<Attribute>,
    /// The `kind "label" { … }` items.
    pub blocks: Vec<Block>,
    /// True if a syntax error may have lost or misread some of its own items, or its block's labels.
    /// Nothing should then be reported as missing from it.
    pub is_broken: bool,
}

/// `name = value`
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// The name left of `=`.
    pub name: Name,
    /// The expression right of `=`.
    pub value: Expr,
}

/// `kind "label" "label" { body }`
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// The first word, such as `variable`.
    pub kind: Name,
    /// The labels, quoted or bare.
    pub labels: Vec<Name>,
    /// What stands between the braces.
    pub body: Body,
    /// From the first word to the closing brace.
    pub span: Span,
}

/// An identifier or a block's label.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// The text, without quotes.
    pub text: Text,
    /// Where it stands.
    pub span: Span,
}

/// An expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    /// What it is, and its parts.
    pub kind: ExprKind,
    /// Where it stands.
    pub span: Span,
}

/// The forms of an expression.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ExprKind {
    /// `null`
    Null,
    /// `true` or `false`
    Bool(bool),
    /// A number as it is written, without a sign.
    Number(Text),
    /// A string or heredoc that is all literal text, or an object's bare key.
    String(Text),
    /// A string or heredoc with interpolations or directives. Its value is always a string.
    Template(Vec<Part>),
    /// A bare name, such as `var` in `var.region`.
    Name(Text),
    /// `(inner)`, or the template `"${inner}"`: both give the inner value as it is.
    Wrapped(Box<Expr>),
    /// `[a, b]`
    Tuple(Vec<Expr>),
    /// `{ key = value }`
    Object(Vec<Item>),
    /// A term and the one or more steps that follow it: `f(x).a[0]`.
    Path(Box<Expr>, Vec<Step>),
    /// `name(arguments)`
    Call(Box<Call>),
    /// `-operand` or `!operand`
    Unary(UnaryOp, Box<Expr>),
    /// A first operand and one or more operations, applied strictly from left to right: `a * b - c`.
    /// An operand that binds tighter, as in `a - b * c`, is a `Binary` of its own.
    Binary(Box<Expr>, Vec<(BinaryOp, Expr)>),
    /// `condition ? then : otherwise`
    Conditional(Box<[Expr; 3]>),
    /// `[for … : value]` or `{for … : key => value}`
    For(Box<For>),
    /// An expression that is missing or does not parse. Its syntax error is reported already.
    ///
    /// A missing operand holds nothing, and spans the blanks in its place. Any other holds the parser's
    /// best guess, if it has one, which is good for completion but not for reports. In a guess a missing
    /// name is empty: `var.` is the path `var` with the attribute `""`.
    Error(Option<Box<Expr>>),
}

/// One `key = value` of an object constructor.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The key. A bare word, even `null`, is an [`ExprKind::String`].
    pub key: Expr,
    /// The value.
    pub value: Expr,
    /// How the key is written.
    pub form: KeyForm,
}

/// The ways to write an object's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyForm {
    /// `name = …`
    Word,
    /// `"name" = …`, `(name) = …` or any other expression.
    Expression,
    /// `"name": …` in JSON, where no two keys of an object may be equal.
    Property,
}

/// One postfix step of an [`ExprKind::Path`].
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// What the step does.
    pub kind: StepKind,
    /// The step with its dot or brackets. A splat's span covers only `[*]` or `.*`.
    pub span: Span,
}

/// The forms of a postfix step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StepKind {
    /// `.name`
    Attribute(Text),
    /// `[key]`, or `.0`
    Index(Box<Expr>),
    /// `[start:end]`, where either bound may be absent.
    Slice(Option<Box<Expr>>, Option<Box<Expr>>),
    /// `[*]` or `.*`, with the steps that it applies to each element.
    Splat(Vec<Step>),
}

/// A function call.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The whole name with no white space, such as `upper` or `provider::aws::arn_parse`.
    pub name: Name,
    /// The arguments as written.
    pub arguments: Vec<Expr>,
    /// Whether `...` follows the last argument.
    pub expands: bool,
}

/// `for key, value in collection`, in an expression or a template.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    /// The name of each element's key or index, if two names are given.
    pub key: Option<Name>,
    /// The name of each element.
    pub value: Name,
    /// What the loop runs over.
    pub collection: Expr,
}

/// A `for` expression.
#[derive(Clone, Debug, PartialEq)]
pub struct For {
    /// The names and the collection.
    pub head: Loop,
    /// The expression left of `=>`. With one the result is an object, and otherwise a tuple.
    pub key: Option<Expr>,
    /// The expression that gives each element of the result.
    pub value: Expr,
    /// Whether `...` follows the value, so that values with one key are collected.
    pub groups: bool,
    /// The expression after `if`.
    pub filter: Option<Expr>,
}

/// A piece of a template, with strip markers and heredoc indentation already applied.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Part {
    /// Literal text.
    Text(Text),
    /// `${expression}`
    Interpolation(Expr),
    /// `%{ if condition }then%{ else }otherwise%{ endif }`
    If {
        /// The expression after `if`.
        condition: Expr,
        /// The parts for a true condition.
        then: Vec<Part>,
        /// The parts for a false condition; none without `else`.
        otherwise: Vec<Part>,
    },
    /// `%{ for … }body%{ endfor }`
    For {
        /// The names and the collection.
        head: Box<Loop>,
        /// The parts that are repeated.
        body: Vec<Part>,
    },
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnaryOp {
    /// `-`
    Negate,
    /// `!`
    Not,
}

/// An operator with two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BinaryOp {
    /// `||`
    Or,
    /// `&&`
    And,
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `%`
    Modulo,
}

impl ExprKind {
    #[inline]
    pub(super) fn word(text: &str) -> Self {
        match text {
            "null" => Self::Null,
            "true" => Self::Bool(true),
            "false" => Self::Bool(false),
            name => Self::Name(name.into()),
        }
    }

    pub(super) fn at(self, span: Span) -> Expr {
        Expr { kind: self, span }
    }
}

impl Loop {
    /// Whether the loop gives `name` a meaning in its body.
    pub fn binds(&self, name: &str) -> bool {
        self.value.text == name || self.key.as_ref().is_some_and(|key| key.text == name)
    }
}

impl For {
    /// The key, the value and the filter: the expressions in which the loop's names are bound.
    pub fn per_element(&self) -> impl Iterator<Item = &Expr> {
        self.key.iter().chain([&self.value]).chain(&self.filter)
    }
}

impl UnaryOp {
    /// The operator as it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Negate => "-",
            Self::Not => "!",
        }
    }
}

impl BinaryOp {
    /// The operator as it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "||",
            Self::And => "&&",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Modulo => "%",
        }
    }

    /// How tightly it binds, from 1.
    pub(super) fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Equal | Self::NotEqual => 3,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 4,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide | Self::Modulo => 6,
        }
    }
}
