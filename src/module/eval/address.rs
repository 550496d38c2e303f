//! The address of one instance of a child module, such as `module.app["web"].module.dns[0]`.

use super::instance::{Instance, Run};
use crate::diagnostic::{Code, Error, Fault, Limits, Source, suggest};
use crate::module::model::{Slot, attribute_name};
use crate::syntax::{self, Expr, ExprKind, Step, StepKind};

const MOST_LISTED: usize = 5;

/// One call in an address.
pub(crate) struct CallStep {
    name: String,
    /// The instance's key as an address writes it: `[0]`, `["a"]` or nothing.
    suffix: String,
}

/// The calls in an address, from the root down.
pub(crate) fn steps(address: &Source, limits: &Limits) -> Result<Vec<CallStep>, Error> {
    read(&syntax::parse_expression(address, limits)?, address).ok_or_else(|| {
        Fault::new(Code::Syntax, "this is not the address of a module")
            .help(r#"write it as `module.network` or `module.app["web"].module.dns[0]`"#)
            .at(address.at(address.span()))
            .into()
    })
}

fn read(address: &Expr, source: &Source) -> Option<Vec<CallStep>> {
    let ExprKind::Path(root, steps) = &address.kind else { return None };
    let (mut steps, mut keyword, mut calls) = (steps.iter().peekable(), source.slice(root.span), Vec::new());
    while keyword == "module" {
        let name = attribute_name(steps.next()?)?.to_owned();
        let suffix = match steps.next_if(|step| matches!(step.kind, StepKind::Index(_))) {
            Some(Step { kind: StepKind::Index(key), .. }) => format!("[{}]", source.slice(key.span)),
            _ => String::new(),
        };
        calls.push(CallStep { name, suffix });
        let Some(next) = steps.next() else { return Some(calls) };
        keyword = attribute_name(next)?;
    }
    None
}

impl Instance {
    /// Evaluates a call and its inputs, and gives its slot and the position of the instance that is meant.
    pub fn find_child(&mut self, step: &CallStep, run: &mut Run<'_>) -> Result<(Slot, usize), Fault> {
        let (CallStep { name, suffix }, blueprint) = (step, self.blueprint.clone());
        let name_of = |slot: Slot| blueprint.definitions[slot].name.as_str();
        let (slot, call) = blueprint.calls().find(|(slot, _)| name_of(*slot) == name).ok_or_else(|| {
            Fault::new(Code::Undeclared, "there is no such child module, or it is not installed")
                .detail(format_args!(
                    "`module.{name}` is not at hand, and an address starts at the root module"
                ))
                .maybe_help(suggest(name, blueprint.calls().map(|(slot, _)| name_of(slot))))
        })?;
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
