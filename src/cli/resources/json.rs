//! The listing as the part of `tofu show -json` that policy tools read.

use std::fmt::{self, Write};

use hclx::{JsonStyle, ResourceInstance, Resources, Unchecked, UnlistedBlock, Value, View};

use crate::cli::report;

/// The version of OpenTofu's format that this follows.
const FORMAT_VERSION: &str = "1.2";

pub(super) fn write(listed: &Resources, shows_sensitive: bool, mut out: &mut dyn Write) -> fmt::Result {
    write!(out, r#"{{"format_version":"{FORMAT_VERSION}""#)?;
    let mut array = |name: &str, items: &mut dyn Iterator<Item = Value>| {
        write!(out, r#","{name}":["#)?;
        for (index, item) in items.enumerate() {
            out.write_str(if index == 0 { "" } else { "," })?;
            item.write_json_as(JsonStyle::default().null_for_hidden(), &mut out).map_err(|_| fmt::Error)?;
        }
        out.write_char(']')
    };
    array("resource_changes", &mut listed.instances.iter().map(|one| change(one, shows_sensitive)))?;
    array("unlisted", &mut listed.unlisted.iter().map(unlisted))?;
    array("unchecked", &mut listed.unchecked.iter().map(unchecked))?;
    out.write_str("}\n")
}

fn change(instance: &ResourceInstance, shows_sensitive: bool) -> Value {
    let object = if instance.value.is_known() { &instance.value } else { &instance.arguments };
    let shown = if shows_sensitive { object.revealed() } else { object.clone() };
    let change = Value::object([
        ("actions", Value::tuple(["create".into()])),
        ("after", without_unknowns(&shown)),
        ("after_sensitive", flags(object, Value::is_sensitive)),
        ("after_unknown", flags(&shown, is_unknown)),
        ("before", Value::NULL),
    ]);
    let always = [
        ("address", instance.address.as_str().into()),
        ("change", change),
        ("mode", "managed".into()),
        ("name", instance.name.clone().into()),
        ("type", instance.type_name.clone().into()),
    ];
    let module = Some(instance.module_address.as_str()).filter(|address| !address.is_empty());
    let optional = [("index", instance.key.clone()), ("module_address", module.map(Value::from))];
    Value::object(
        always.into_iter().chain(optional.into_iter().filter_map(|(name, value)| Some((name, value?)))),
    )
}

/// Nothing is known about a set of several unknowns, not even its length, since they may turn out equal.
fn is_unknown(value: &Value) -> bool {
    match value.view() {
        View::Set(items) => items.len() > 1 && !items.iter().any(Value::is_known),
        _ => !value.is_known(),
    }
}

/// An unknown attribute is left out. An unknown element stays, and is written as null.
fn without_unknowns(value: &Value) -> Value {
    match value.view() {
        _ if value.is_wholly_known() => value.clone(),
        _ if is_unknown(value) => Value::NULL,
        View::List(items) | View::Set(items) | View::Tuple(items) => {
            Value::tuple(items.iter().map(without_unknowns))
        }
        View::Map(entries) | View::Object(entries) => Value::object(
            entries
                .iter()
                .filter(|(_, part)| !is_unknown(part))
                .map(|(key, part)| (key.clone(), without_unknowns(part))),
        ),
        _ => value.clone(),
    }
}

/// The value's shape with `true` at each part that `holds`. An attribute that would be `false` is left out.
fn flags(value: &Value, holds: fn(&Value) -> bool) -> Value {
    match value.view() {
        _ if holds(value) => true.into(),
        View::List(items) | View::Set(items) | View::Tuple(items) => {
            Value::tuple(items.iter().map(|item| flags(item, holds)))
        }
        View::Map(entries) | View::Object(entries) => {
            let flagged = entries.iter().map(|(key, part)| (key.clone(), flags(part, holds)));
            Value::object(flagged.filter(|(_, flag)| flag.as_bool() != Some(false)))
        }
        _ => false.into(),
    }
}

fn unlisted(block: &UnlistedBlock) -> Value {
    Value::object([
        ("address", block.address.as_str().into()),
        ("reasons", Value::tuple(block.origins.iter().map(|origin| origin.to_string().into()))),
    ])
}

fn unchecked(missing: &Unchecked) -> Value {
    Value::object(report::json::unchecked(missing).map(|(name, text)| (name, text.into())))
}
