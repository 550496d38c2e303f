//! Values as OpenTofu's console prints them, and shortened for messages.

use std::fmt::{self, Display, Formatter, Write};

use super::{Value, View};
use crate::diagnostic::{Bounded, Fault, Limit, Limits, descend, shorten};
use crate::text::Quoted;
use crate::types::Type;

impl Value {
    /// The text that `Display` gives, unless it is longer than the output limit allows.
    pub fn to_console(&self, limits: &Limits) -> Result<String, Fault> {
        limits.print_bounded(|out| write_value(out, self, 0))
    }

    /// The value on one short line, for a message. Secrets stay hidden.
    pub fn brief(&self) -> String {
        Bounded::excerpt(100, |out| write_brief(out, self))
    }
}

impl Limits {
    /// What `write` writes, unless it is longer than the output limit allows.
    pub fn print(&self, write: impl FnOnce(&mut dyn Write) -> fmt::Result) -> Result<String, Fault> {
        self.print_bounded(|out| write(out))
    }

    /// The same, with no dynamic dispatch for each piece.
    pub(crate) fn print_bounded(
        &self,
        write: impl FnOnce(&mut Bounded) -> fmt::Result,
    ) -> Result<String, Fault> {
        self.with_stack(|| Bounded::within(self.output, write)).ok_or_else(|| self.exceeded(Limit::Output))
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_value(f, self, 0)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

fn write_value(out: &mut impl Write, value: &Value, indent: usize) -> fmt::Result {
    let (open, close) = match value.view() {
        View::Hidden if value.is_known() && value.is_sensitive() => {
            return out.write_str("(sensitive value)");
        }
        View::Hidden if value.is_known() => return out.write_str("(ephemeral value)"),
        View::Hidden | View::Unknown => return out.write_str("(known after apply)"),
        View::Null => return write_null(out, &value.ty()),
        View::Bool(flag) => return out.write_str(if flag { "true" } else { "false" }),
        View::Number(number) => return write!(out, "{number}"),
        View::String(text) => return write_string(out, text, indent),
        View::List(_) => ("tolist([", "])"),
        View::Set(_) => ("toset([", "])"),
        View::Tuple(_) => ("[", "]"),
        View::Map(_) => ("tomap({", "})"),
        View::Object(_) => ("{", "}"),
    };
    out.write_str(open)?;
    let (items, entries) = (value.elements().unwrap_or_default(), value.as_mapping());
    for (index, item) in items.iter().enumerate() {
        new_line(out, indent + 2)?;
        if let Some(entries) = entries {
            write_string(out, &entries.keys()[index], indent + 2)?;
            out.write_str(" = ")?;
        }
        descend(item.depth(), || write_value(out, item, indent + 2))?;
        if entries.is_none() {
            out.write_char(',')?;
        }
    }
    if !items.is_empty() {
        new_line(out, indent)?;
    }
    out.write_str(close)
}

fn new_line(out: &mut impl Write, indent: usize) -> fmt::Result {
    const SPACES: &str = "                                ";
    out.write_char('\n')?;
    (0..indent / SPACES.len()).try_for_each(|_| out.write_str(SPACES))?;
    out.write_str(&SPACES[..indent % SPACES.len()])
}

fn write_null(out: &mut impl Write, ty: &Type) -> fmt::Result {
    match ty.collection_element() {
        _ if *ty == Type::Dynamic => out.write_str("null"),
        _ if ty.is_primitive() => write!(out, "to{ty}(null)"),
        Some(element) => write!(out, "to{}(null) /* of {} */", ty.keyword(), element.console_name()),
        None => write!(out, "null /* {} */", ty.keyword()),
    }
}

fn write_string(out: &mut impl Write, text: &str, indent: usize) -> fmt::Result {
    if !text.contains('\n') {
        return write!(out, "{}", Quoted(text));
    }
    let taken: foldhash::HashSet<&str> =
        text.split('\n').map(str::trim).filter(|line| line.starts_with("EOT")).collect();
    let mut marker = String::from("EOT");
    while taken.contains(marker.as_str()) {
        marker.push('_');
    }
    write!(out, "<<{}{marker}", if indent > 0 { "-" } else { "" })?;
    text.split('\n').chain([marker.as_str()]).try_for_each(|line| {
        new_line(out, indent)?;
        out.write_str(line)
    })
}

fn write_brief(out: &mut impl Write, value: &Value) -> fmt::Result {
    let (items, entries) = match (value.view(), value.elements()) {
        (View::String(text), _) => return write!(out, "{}", Quoted(&shorten(text, 60))),
        (View::Null, _) => return out.write_str("null"),
        (_, Some(items)) => (items, value.as_mapping()),
        (_, None) => return write_value(out, value, 0),
    };
    let (open, close) = if entries.is_some() { ('{', '}') } else { ('[', ']') };
    out.write_char(open)?;
    for (index, item) in items.iter().enumerate() {
        out.write_str(if index > 0 { ", " } else { "" })?;
        match entries.map(|entries| &entries.keys()[index]) {
            Some(key) if crate::syntax::is_identifier(key) => write!(out, "{key} = ")?,
            Some(key) => write!(out, "{} = ", Quoted(key))?,
            None => {}
        }
        write_brief(out, item)?;
    }
    out.write_char(close)
}
