//! Sets: distinct elements, in the order in which OpenTofu iterates over them.

use std::cmp::Ordering;
use std::fmt::{self, Write};

use super::container::{Container, Shape};
use super::{Marks, Value, View};
use crate::text::Quoted;
use crate::text::sort_by_text;
use crate::types::Type;

impl Value {
    /// A set. Each item must have the type `element`. Their marks move onto the set.
    pub(crate) fn set_of(element: Type, mut items: Vec<Value>) -> Self {
        debug_assert!(items.iter().all(|item| item.ty() == element));
        let mut marks = Marks::NONE;
        for item in items.iter_mut().filter(|item| item.deep_marks().any()) {
            marks |= item.deep_marks();
            *item = item.revealed();
        }
        // An element that holds an unknown is never removed as a duplicate.
        if element.is_primitive() {
            if items.iter().all(|item| item.as_str().is_some()) {
                sort_by_text(&mut items, |item| item.as_str().unwrap_or_default());
            } else {
                items.sort_by(primitive_order);
            }
            items.dedup_by(|later, kept| later.is_known() && later == kept);
        } else {
            let mut seen = foldhash::HashSet::default();
            items.retain(|item| !item.is_wholly_known() || seen.insert(item.clone()));
            items.sort_by_cached_key(|item| (rank(item), sort_text(item)));
        }
        Container::make(Shape::Set(element), None, items.into_iter()).with_marks(marks)
    }
}

fn rank(item: &Value) -> u8 {
    match item.view() {
        View::Null => 2,
        View::Unknown => 1,
        _ => 0,
    }
}

fn primitive_order(a: &Value, b: &Value) -> Ordering {
    match (a.view(), b.view()) {
        (View::String(a), View::String(b)) => a.cmp(b),
        (View::Number(a), View::Number(b)) => a.compare(b),
        (View::Bool(a), View::Bool(b)) => a.cmp(&b),
        _ => rank(a).cmp(&rank(b)),
    }
}

/// The text by which compound elements are ordered.
fn sort_text(item: &Value) -> String {
    let mut text = String::new();
    write_sort_text(item, &mut text).expect("a string takes any text");
    text
}

fn write_sort_text(value: &Value, out: &mut String) -> fmt::Result {
    let (open, close) = match value.view() {
        View::Null => return out.write_char('~'),
        View::Unknown | View::Hidden => return out.write_char('?'),
        View::Bool(flag) => return out.write_char(if flag { 'T' } else { 'F' }),
        View::String(text) => return write!(out, "{}", Quoted(text)),
        View::Number(number) => {
            return match number.to_i64() {
                Some(small) if small != 0 && small.unsigned_abs() < 10_000_000_000 => write!(out, "{small}"),
                _ => out.write_str(&number.text('g', Some(10))),
            };
        }
        View::List(_) | View::Set(_) => ('[', ']'),
        View::Tuple(_) | View::Object(_) => ('<', '>'),
        View::Map(_) => ('{', '}'),
    };
    out.push(open);
    for (index, item) in value.elements().unwrap_or_default().iter().enumerate() {
        if let View::Map(entries) = value.view() {
            write!(out, "{}:", Quoted(&entries.keys()[index]))?;
        }
        write_sort_text(item, out)?;
        out.push(';');
    }
    out.write_char(close)
}
