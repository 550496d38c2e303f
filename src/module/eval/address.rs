//! Addresses that a user writes: that of a child module's instance, such as `module.app["web"].module.dns[0]`,
//! and that of something inside one.

use std::fmt;

use super::instance::{Instance, Run};
use crate::diagnostic::{Code, Error, Fault, Limits, Source, suggest};
use crate::module::model::{Blueprint, Call, Slot, attribute_name};
use crate::syntax::{self, Expr, ExprKind, StepKind};
use crate::text::{Literal, Str};

const MOST_LISTED: usize = 5;

/// One name in an address.
#[derive(Clone, PartialEq)]
pub(crate) struct Segment {
    pub name: Str,
    /// The instance's key as an address writes it: `[0]`, `["a"]` or nothing.
    pub suffix: String,
}

/// The calls from the root down to one instance of a module. The root's own is empty.
#[derive(Clone, Default)]
pub(crate) struct ModulePath(pub Vec<Segment>);

impl ModulePath {
    pub fn child(&self, name: &Str, suffix: String) -> Self {
        Self(self.0.iter().cloned().chain([Segment { name: name.clone(), suffix }]).collect())
    }

    /// The whole address of what has the address `inner` in this module.
    pub fn qualify(&self, inner: impl fmt::Display) -> String {
        if self.0.is_empty() { inner.to_string() } else { format!("{self}.{inner}") }
    }

    /// Whether `pattern` means this instance. A call with no key there stands for all its instances.
    pub fn matches(&self, pattern: &[Segment]) -> bool {
        self.0.len() == pattern.len()
            && self
                .0
                .iter()
                .zip(pattern)
                .all(|(own, wanted)| own.name == wanted.name && wanted.selects(&own.suffix))
    }
}

impl Segment {
    pub fn selects(&self, suffix: &str) -> bool {
        self.suffix.is_empty() || self.suffix == suffix
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, Segment { name, suffix })| {
            write!(f, "{}module.{name}{suffix}", if index == 0 { "" } else { "." })
        })
    }
}

/// The module calls that an address starts with, and the names after them.
pub(crate) fn parse(address: &Source, limits: &Limits) -> Result<Option<(ModulePath, Vec<Segment>)>, Error> {
    let Some(mut rest) = segments(&syntax::parse_expression(address, limits)?) else { return Ok(None) };
    let mut calls = Vec::new();
    while matches!(&rest[..], [keyword, _, ..] if keyword.name.as_str() == "module" && keyword.suffix.is_empty())
    {
        calls.extend(rest.drain(..2).skip(1));
    }
    Ok(Some((ModulePath(calls), rest)))
}

/// The calls in the address of a module, from the root down.
pub(crate) fn steps(address: &Source, limits: &Limits) -> Result<Vec<Segment>, Error> {
    match parse(address, limits)? {
        Some((path, rest)) if rest.is_empty() => Ok(path.0),
        _ => Err(Fault::new(Code::Syntax, "this is not the address of a module")
            .help(r#"write it as `module.network` or `module.app["web"].module.dns[0]`"#)
            .at(address.at(address.span()))
            .into()),
    }
}

fn segments(address: &Expr) -> Option<Vec<Segment>> {
    let ExprKind::Path(root, steps) = &address.kind else { return None };
    let ExprKind::Name(root) = &root.kind else { return None };
    let named = |name: &str| Segment { name: name.into(), suffix: String::new() };
    let mut segments = vec![named(root)];
    for step in steps {
        let StepKind::Index(key) = &step.kind else {
            segments.push(named(attribute_name(step)?));
            continue;
        };
        segments.last_mut().filter(|last| last.suffix.is_empty())?.suffix = match &key.kind {
            ExprKind::String(text) => format!("[{}]", Literal(&Str::from(text))),
            ExprKind::Number(digits) => format!("[{digits}]"),
            _ => return None,
        };
    }
    Some(segments)
}

impl Instance {
    /// Evaluates a call and its inputs, and gives its slot and the position of the instance that is meant.
    pub fn find_child(&mut self, step: &Segment, run: &mut Run<'_>) -> Result<(Slot, usize), Fault> {
        let (Segment { name, suffix }, blueprint) = (step, self.blueprint.clone());
        let (slot, call) = blueprint.call_named(name)?;
        for &needed in std::iter::once(&slot).chain(call.inputs.values()) {
            self.demand(needed, run);
        }
        let instances = self.expansions.get(&slot).map(|expansion| &expansion.instances);
        let suffixes = || instances.iter().flat_map(|all| (0..all.len()).map(|index| all.suffix(index)));
        let index = suffixes().position(|known| known == *suffix).ok_or_else(|| {
            let help = match &Vec::from_iter(suffixes().take(MOST_LISTED))[..] {
                [] => "it has none in this run".to_owned(),
                [only] if only.is_empty() => "it takes no key".to_owned(),
                keys => format!("follow it with a key, such as `{}`", keys.join("`, `")),
            };
            Fault::new(Code::InvalidIndex, "the module has no such instance")
                .detail(format_args!("there is no `module.{name}{suffix}`"))
                .help(help)
        })?;
        Ok((slot, index))
    }
}

impl Blueprint {
    pub(super) fn call_named(&self, name: &str) -> Result<(Slot, &Call), Fault> {
        let name_of = |slot: Slot| self.definitions[slot].name.as_str();
        self.calls().find(|(slot, _)| name_of(*slot) == name).ok_or_else(|| {
            Fault::new(Code::Undeclared, "there is no such child module, or it is not installed")
                .detail(format_args!(
                    "`module.{name}` is not at hand, and an address starts at the root module"
                ))
                .maybe_help(suggest(name, self.calls().map(|(slot, _)| name_of(slot))))
        })
    }
}
