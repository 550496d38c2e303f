//! Results as text, in each format. Every one is within the output limit, and keeps secrets unless asked.

use std::borrow::Cow;
use std::io::{self, Write};

use hclx::ide::asks_for_type;
use hclx::{Answer, Code, Fault, JsonStyle, Origin, OriginKind, Type, Value, View};

use super::{Options, Outcome};

/// Writes to standard output in one go.
pub fn write_out(text: impl AsRef<[u8]>) -> Outcome {
    let mut out = io::stdout().lock();
    out.write_all(text.as_ref())?;
    Ok(out.flush()?)
}

impl Options {
    /// The text that OpenTofu's console prints.
    pub fn console(&self, answer: &Answer) -> Result<String, Fault> {
        let limits = self.engine.limits();
        if asks_for_type(answer) {
            self.shown_type(&answer.value)?;
            let mut revealed = answer.clone();
            revealed.value = answer.value.revealed();
            revealed.to_console(limits)
        } else {
            self.shown(&answer.value).to_console(limits)
        }
    }

    /// Plain JSON, with null for whatever is unknown or must stay hidden.
    pub fn json(&self, value: &Value, style: JsonStyle) -> Result<String, Fault> {
        self.shown(value).to_json_text(style.null_for_hidden(), self.engine.limits())
    }

    /// A string, a number or a bool with no quotes.
    pub(super) fn raw(&self, value: &Value) -> Result<String, Fault> {
        let value = self.shown(value);
        let text = match value.view() {
            View::String(text) => text.as_str(),
            View::Number(_) | View::Bool(_) => return value.to_console(self.engine.limits()),
            View::Unknown => return Err(not_known(&[])),
            View::Hidden => return Err(hidden("the result is sensitive or ephemeral")),
            View::Null => return Err(Fault::new(Code::NullValue, "the result is null, so it has no text")),
            _ => {
                return Err(Fault::new(
                    Code::TypeMismatch,
                    "only a string, a number or a bool has a bare text",
                )
                .detail(format_args!("the result is {}", value.ty().noun()))
                .help("make a string of it with `jsonencode(…)` or `join(…)`"));
            }
        };
        self.engine.limits().print(|out| out.write_str(text))
    }

    /// A `name = value` line for each member of an object, as `tofu output` prints them.
    pub(super) fn assignments(&self, members: &Value) -> Result<String, Fault> {
        let members = self.shown(members);
        self.engine.limits().print(|out| {
            entries(&members).try_for_each(|(name, value)| {
                if value.is_sensitive() {
                    writeln!(out, "{name} = <sensitive>")
                } else {
                    writeln!(out, "{name} = {value}")
                }
            })
        })
    }

    /// A module's outputs as `tofu output -json` prints them.
    pub(super) fn outputs_json(&self, outputs: &Value) -> Result<String, Fault> {
        let records = entries(outputs).map(|(name, value)| {
            let is_sensitive = value.holds_sensitive();
            let ty = self.shown_type(value).unwrap_or(Type::Dynamic);
            let fields =
                [("sensitive", is_sensitive.into()), ("type", ty.described()), ("value", value.clone())];
            let unknown = (!value.is_wholly_known()).then(|| ("unknown", true.into()));
            (name, Value::object(fields.into_iter().chain(unknown)))
        });
        self.json(&Value::object(records), JsonStyle::default().indented(0))
    }

    /// The type of a value, unless it would give away the attribute names of a secret.
    pub fn shown_type(&self, value: &Value) -> Result<Type, Fault> {
        if self.shows_sensitive || !value.has_secret_keys() {
            return Ok(value.ty());
        }
        Err(hidden("the type would show the attribute names of a sensitive value"))
    }

    fn shown<'a>(&self, value: &'a Value) -> Cow<'a, Value> {
        if self.shows_sensitive { Cow::Owned(value.revealed()) } else { Cow::Borrowed(value) }
    }
}

fn entries(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object
        .as_mapping()
        .into_iter()
        .flat_map(|members| members.iter())
        .map(|(name, value)| (name.as_str(), value))
}

/// The fault of an unknown result, with its `origins` and advice for each kind.
pub(super) fn not_known(origins: &[Origin]) -> Fault {
    const MOST_NAMED: usize = 5;
    let fault = Fault::new(Code::MissingVariable, "the result is not known");
    let advice = |kind| match kind {
        OriginKind::Variable => "give variables their values with --var or --var-file",
        OriginKind::NoSchema => {
            "read the provider's schema with `hclx schemas`, or give a value with --override"
        }
        OriginKind::MissingModule => "fetch the module with `tofu get`, or give it outputs with --override",
        _ => "give it a value with --override, or take it from a state with --state",
    };
    let Some((first, others)) = origins.split_first() else {
        return fault
            .detail("it depends on a variable that has no value, or on something that only an apply can tell")
            .help(advice(OriginKind::Variable));
    };
    let more =
        origins.len().checked_sub(MOST_NAMED).filter(|more| *more > 0).map(|more| format!("and {more} more"));
    let notes = others.iter().take(MOST_NAMED - 1).map(Origin::to_string).chain(more);
    let helps: std::collections::BTreeSet<_> = origins.iter().map(|origin| advice(origin.kind)).collect();
    helps.into_iter().fold(notes.fold(fault.detail(first), Fault::note), Fault::help)
}

pub(super) fn hidden(summary: &'static str) -> Fault {
    Fault::new(Code::SensitiveOutput, summary).help("print it with --show-sensitive")
}
