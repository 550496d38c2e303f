//! The listing as text that diffs well: each value on a line of its own, in a fixed order, with no alignment.

use std::fmt::{self, Write};

use hclx::schema::{ArgumentKind, BlockSchema, NestedBlock, Nesting};
use hclx::{Resources, Type, Value, View, syntax};

use crate::cli::report::{counted, printable};

/// The most origins that are named for one block.
const MOST_NAMED: usize = 3;

pub(super) fn write(listed: &Resources, shows_sensitive: bool, out: &mut dyn Write) -> fmt::Result {
    let mut printer = Printer { out, depth: 1 };
    for instance in &listed.instances {
        writeln!(printer.out, "{}", instance.address)?;
        let arguments =
            if shows_sensitive { instance.arguments.revealed() } else { instance.arguments.clone() };
        printer.body(&arguments, instance.schema.as_deref())?;
    }
    for block in &listed.unlisted {
        writeln!(printer.out, "{} (instances not known)", block.address)?;
        block
            .origins
            .iter()
            .take(MOST_NAMED)
            .try_for_each(|origin| printer.line(format_args!("# {origin}")))?;
    }
    Ok(())
}

pub(super) fn summary(listed: &Resources) -> String {
    let unlisted = match listed.unlisted.len() {
        0 => String::new(),
        count => format!(", and {} whose instances are not known", counted(count, "block")),
    };
    let missing = listed
        .unchecked
        .iter()
        .map(|one| printable(&format!("No values from {one}; {}.", one.advice.message())) + "\n");
    format!(
        "Listed {}{unlisted}.\n{}",
        counted(listed.instances.len(), "resource"),
        String::from_iter(missing)
    )
}

struct Printer<'a> {
    out: &'a mut dyn Write,
    depth: usize,
}

impl Printer<'_> {
    fn line(&mut self, text: fmt::Arguments<'_>) -> fmt::Result {
        writeln!(self.out, "{:indent$}{text}", "", indent = 2 * self.depth)
    }

    fn indented(&mut self, inside: impl FnOnce(&mut Self) -> fmt::Result) -> fmt::Result {
        self.depth += 1;
        let written = inside(self);
        self.depth -= 1;
        written
    }

    /// The arguments that are set, and then the nested blocks.
    fn body(&mut self, object: &Value, schema: Option<&BlockSchema>) -> fmt::Result {
        let entries = || object.as_mapping().into_iter().flat_map(|entries| entries.iter());
        let nested = |name: &str| schema.and_then(|schema| schema.blocks.get(name));
        for (name, value) in entries().filter(|(name, value)| !value.is_null() && nested(name).is_none()) {
            let kind = schema.and_then(|schema| schema.arguments.get(name)).map(|argument| &argument.kind);
            let shows_nulls = kind == Some(&ArgumentKind::Value(Type::Dynamic));
            self.value(format_args!("{name} = "), value, "", shows_nulls)?;
        }
        entries().try_for_each(|(name, value)| {
            nested(name).map_or(Ok(()), |nested| self.blocks(name, value, nested))
        })
    }

    fn blocks(&mut self, kind: &str, value: &Value, nested: &NestedBlock) -> fmt::Result {
        let mut block = |label: String, object: &Value| {
            if object.as_mapping().is_none() {
                return self.value(format_args!("{kind}{label} = "), object, "", false);
            }
            self.line(format_args!("{kind}{label} {{"))?;
            self.indented(|this| this.body(object, Some(&nested.body)))?;
            self.line(format_args!("}}"))
        };
        match (nested.nesting, value.as_sequence(), value.as_mapping()) {
            _ if value.is_null() => Ok(()),
            (_, Some(objects), _) => objects.iter().try_for_each(|object| block(String::new(), object)),
            (Nesting::Map, _, Some(objects)) => {
                objects.iter().try_for_each(|(label, object)| block(format!(" {}", quoted(label)), object))
            }
            _ => block(String::new(), value),
        }
    }

    fn value(
        &mut self,
        start: fmt::Arguments<'_>,
        value: &Value,
        end: &str,
        shows_nulls: bool,
    ) -> fmt::Result {
        match value.view() {
            View::List([]) | View::Set([]) | View::Tuple([]) => self.line(format_args!("{start}[]{end}")),
            View::Map(entries) | View::Object(entries) if entries.is_empty() => {
                self.line(format_args!("{start}{{}}{end}"))
            }
            View::List(items) | View::Set(items) | View::Tuple(items) => {
                self.line(format_args!("{start}["))?;
                self.indented(|this| {
                    items.iter().try_for_each(|item| this.value(format_args!(""), item, ",", shows_nulls))
                })?;
                self.line(format_args!("]{end}"))
            }
            View::Map(entries) | View::Object(entries) => {
                self.line(format_args!("{start}{{"))?;
                for (key, part) in entries.iter().filter(|(_, part)| shows_nulls || !part.is_null()) {
                    self.indented(|this| match syntax::is_identifier(key) {
                        true => this.value(format_args!("{key} = "), part, "", shows_nulls),
                        false => this.value(format_args!("{} = ", quoted(key)), part, "", shows_nulls),
                    })?;
                }
                self.line(format_args!("}}{end}"))
            }
            View::Null => self.line(format_args!("{start}null{end}")),
            View::String(text) if is_plain_lines(text) => {
                self.line(format_args!("{start}<<-EOT"))?;
                self.indented(|this| text.lines().try_for_each(|line| this.line(format_args!("{line}"))))?;
                self.line(format_args!("EOT{end}"))
            }
            View::String(text) if text.contains('\n') => {
                self.line(format_args!("{start}{}{end}", quoted(text)))
            }
            _ => self.line(format_args!("{start}{value}{end}")),
        }
    }
}

/// Whether text is whole lines that can be shown as they are.
fn is_plain_lines(text: &str) -> bool {
    text.ends_with('\n') && !text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t'))
}

fn quoted(text: &str) -> String {
    format!("{text:?}")
}
