//! The ways in which a type is written.

use std::fmt::{self, Display, Formatter, Write};

use super::Type;
use super::structure::Measure;
use crate::diagnostic::Bounded;

impl Type {
    /// The kind of type in a sentence, such as "a list". It tells no key, so it gives no secret away.
    pub fn noun(&self) -> &'static str {
        match self {
            Type::Dynamic => "null",
            Type::Bool => "a bool",
            Type::Number => "a number",
            Type::String => "a string",
            Type::List(_) => "a list",
            Type::Set(_) => "a set",
            Type::Map(_) => "a map",
            Type::Tuple(_) => "a tuple",
            Type::Object(_) => "an object",
            Type::Any | Type::Never => "a value",
            Type::Union(_) => self.shown_alternatives().next().map_or("a value", Type::noun),
        }
    }

    /// The one-line notation, cut short to fit into a message.
    pub fn brief(&self) -> String {
        Bounded::excerpt(90, |text| write!(text, "{self}"))
    }

    /// The type in a sentence: "a string", but `list(string)`.
    pub(crate) fn in_words(&self) -> String {
        let ty = self.without_null();
        if ty.is_primitive() || ty == Type::Dynamic { ty.noun().to_owned() } else { ty.brief() }
    }

    /// The name that OpenTofu's console uses, such as `list of object`.
    pub(crate) fn console_name(&self) -> String {
        match self.collection_element() {
            Some(element) => format!("{} of {}", self.keyword(), element.console_name()),
            None => self.keyword().to_owned(),
        }
    }

    /// Writes the type over several lines, as `type(…)` does in OpenTofu's console.
    pub(crate) fn write_console(&self, out: &mut impl Write, level: usize) -> fmt::Result {
        let indent = |level: usize| fmt::from_fn(move |f| (0..level).try_for_each(|_| f.write_str("    ")));
        match self {
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                write!(out, "{}(", self.keyword())?;
                if matches!(**element, Type::Tuple(_) | Type::Object(_)) {
                    write!(out, "\n{}", indent(level + 1))?;
                    element.write_console(out, level + 1)?;
                    write!(out, ",\n{}", indent(level))?;
                } else {
                    element.write_console(out, level)?;
                }
                out.write_char(')')
            }
            Type::Tuple(tuple) if !tuple.items().is_empty() => {
                out.write_str("tuple([\n")?;
                for item in tuple.items() {
                    write!(out, "{}", indent(level + 1))?;
                    item.write_console(out, level + 1)?;
                    out.write_str(",\n")?;
                }
                write!(out, "{}])", indent(level))
            }
            Type::Object(object) if !object.types().is_empty() => {
                out.write_str("object({\n")?;
                for (name, ty) in object.attributes() {
                    write!(out, "{}{name}: ", indent(level + 1))?;
                    ty.write_console(out, level + 1)?;
                    out.write_str(",\n")?;
                }
                write!(out, "{}}})", indent(level))
            }
            Type::Tuple(_) | Type::Object(_) => write!(out, "{self}"),
            _ => out.write_str(self.keyword()),
        }
    }

    /// The word that starts the type, such as `list` or `dynamic`.
    pub(crate) fn keyword(&self) -> &'static str {
        match self {
            Type::Bool => "bool",
            Type::Number => "number",
            Type::String => "string",
            Type::List(_) => "list",
            Type::Set(_) => "set",
            Type::Map(_) => "map",
            Type::Tuple(_) => "tuple",
            Type::Object(_) => "object",
            Type::Dynamic | Type::Any | Type::Never | Type::Union(_) => "dynamic",
        }
    }

    /// A union's members, without null, and without a structure such as `[]` beside a collection of its elements.
    fn shown_alternatives(&self) -> impl Iterator<Item = &Type> {
        let all = self.alternatives();
        let covers = |collection: &Type, structure: &Type| {
            collection.is_mapping() == structure.is_mapping()
                && collection
                    .collection_element()
                    .is_some_and(|element| structure.parts().all(|part| part == element))
        };
        all.iter().filter(move |&ty| {
            *ty != Type::Dynamic && !(ty.length().is_some() && all.iter().any(|other| covers(other, ty)))
        })
    }
}

fn separated<T: Display>(
    f: &mut Formatter<'_>,
    items: impl Iterator<Item = T>,
    between: &str,
) -> fmt::Result {
    items
        .enumerate()
        .try_for_each(|(index, item)| write!(f, "{}{item}", if index > 0 { between } else { "" }))
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Type::Dynamic | Type::Any | Type::Never => f.write_str("any"),
            Type::Bool | Type::Number | Type::String => f.write_str(self.keyword()),
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                write!(f, "{}({element})", self.keyword())
            }
            Type::Union(_) => separated(f, self.shown_alternatives(), " | "),
            _ if self.length().is_none() => match self.element() {
                element if element.shown_alternatives().count() > 1 => {
                    write!(f, "{}(({element})...)", self.keyword())
                }
                element => write!(f, "{}({element}...)", self.keyword()),
            },
            Type::Tuple(tuple) => {
                f.write_str("tuple([")?;
                Measure::of(self).descend(|| separated(f, tuple.items().iter(), ", "))?;
                f.write_str("])")
            }
            Type::Object(object) => {
                let attributes = object.attributes().enumerate().map(|(index, (name, ty))| {
                    fmt::from_fn(move |f| {
                        if crate::syntax::is_identifier(name) {
                            write!(f, "{name}")
                        } else {
                            write!(f, "{name:?}")
                        }?;
                        if object.is_optional(index) {
                            write!(f, " = optional({ty})")
                        } else {
                            write!(f, " = {ty}")
                        }
                    })
                });
                f.write_str("object({")?;
                Measure::of(self).descend(|| separated(f, attributes, ", "))?;
                f.write_str("})")
            }
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
