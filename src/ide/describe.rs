//! How names, types and definitions are shown to a person.

use std::fmt::Write;

use crate::diagnostic::Bounded;
use crate::function::Function;
use crate::module::Module;
use crate::module::model::{self, Blueprint, Definition, Slot};
use crate::types::Type;

/// A type that is wider than this is spread over lines.
const WIDTH: usize = 72;

/// More lines than this are cut off.
const MOST_LINES: usize = 30;

/// What sort of thing a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// An input variable, a loop's variable, an iterator or a temporary.
    Variable,
    /// A local, or an attribute of a plain file.
    Local,
    /// An output.
    Output,
    /// A resource or a data source.
    Resource,
    /// A module call.
    Module,
    /// A word that further names follow, such as `var`.
    Namespace,
    /// An attribute of an object.
    Attribute,
    /// A name that may be an attribute. The value's type does not tell.
    Guess,
    /// A key in quotes.
    Key,
    /// An argument of a block.
    Argument,
    /// A block.
    Block,
    /// A function.
    Function,
    /// A type of values, of resources or of nested blocks.
    Type,
    /// A word of the language.
    Keyword,
}

/// What is said about a name. Each part may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Documentation {
    /// The description.
    pub text: String,
    /// True for hclx's own text. That of users and providers must be shown as it is.
    pub is_markdown: bool,
    /// An example in HCL.
    pub example: String,
}

impl Documentation {
    pub(super) fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub(super) fn markdown(text: &str) -> Self {
        Self { is_markdown: !text.is_empty(), ..Self::plain(text) }
    }

    pub(super) fn of_function(function: &Function) -> Self {
        // Only built-in functions have examples.
        match function.example() {
            Some((call, result)) => {
                Self { example: format!("{call}  # {result}"), ..Self::markdown(function.documentation()) }
            }
            None => Self::plain(function.documentation()),
        }
    }

    pub(super) fn of_definition(definition: &Definition) -> Self {
        let blocks = definition.block.iter().filter(|block| block.meaning_of("description").is_some());
        let texts = blocks
            .flat_map(|block| block.with_overrides())
            .filter_map(|block| block.get("description")?.literal_text());
        Self::plain(texts.last().unwrap_or_default())
    }
}

impl Kind {
    pub(super) fn of(definition: &Definition) -> Self {
        match &definition.kind {
            model::Kind::Variable(_) | model::Kind::BuiltinValue(_) => Self::Variable,
            model::Kind::Output(_) => Self::Output,
            model::Kind::Resource(_) => Self::Resource,
            model::Kind::Call(_) | model::Kind::MissingCall(_) => Self::Module,
            _ => Self::Local,
        }
    }
}

/// The static type of a definition of `blueprint`, which is `module`'s or a child's.
pub(super) fn type_of(module: &Module, blueprint: &Blueprint, slot: Slot) -> Type {
    match blueprint.variable(slot) {
        Some(variable) => variable.constraint.ty().clone(),
        None => blueprint.checked(slot, &module.environment.checking(&blueprint.host)).facts.ty.clone(),
    }
}

/// What to use instead of a variable or an output that is deprecated.
pub(super) fn deprecation(definition: &Definition) -> Option<&str> {
    match &definition.kind {
        model::Kind::Variable(variable) => variable.deprecation.as_deref(),
        model::Kind::Output(output) => output.deprecation.as_deref(),
        _ => None,
    }
}

/// The type on one line of at most about `width` bytes.
pub(super) fn short(ty: &Type, width: usize) -> String {
    Bounded::excerpt(width, |text| write!(text, "{ty}"))
}

/// The type on one line if that is short, and otherwise with a line for each attribute.
pub(super) fn spread(ty: &Type) -> String {
    cut_lines(&spread_at(ty, 0))
}

fn spread_at(ty: &Type, depth: usize) -> String {
    let line = short(ty, WIDTH);
    match ty {
        _ if line.len() < WIDTH || depth > 2 => line,
        Type::List(element) | Type::Set(element) | Type::Map(element) => {
            format!("{}({})", ty.keyword(), spread_at(element, depth))
        }
        Type::Tuple(_) | Type::Object(_) if ty.length().is_none() && ty.parts().count() == 1 => {
            format!("{}({}...)", ty.keyword(), spread_at(&ty.element(), depth))
        }
        Type::Object(object) => {
            let mut text = String::from("object({\n");
            // Attributes are spread too only while all of them can still be seen.
            let inner_depth = if object.types().len() > 8 { usize::MAX } else { depth + 1 };
            for (position, (name, ty)) in object.attributes().enumerate().take(MOST_LINES) {
                let ty = spread_at(ty, inner_depth);
                let ty = if object.is_optional(position) { format!("optional({ty})") } else { ty };
                _ = writeln!(text, "{}{} = {ty}", "  ".repeat(depth + 1), name.escape_debug());
            }
            text + &"  ".repeat(depth) + "})"
        }
        _ => line,
    }
}

/// The start of a text that has too many lines.
pub(super) fn cut_lines(text: &str) -> String {
    match text.match_indices('\n').nth(MOST_LINES - 1) {
        Some((end, _)) => format!("{}\n…", &text[..end]),
        None => text.to_owned(),
    }
}
