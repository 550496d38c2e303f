//! The provider configurations that a call hands to its child.

use super::Rules;
use super::providers::{ProviderReference, configuration_aliases, configurations};
use crate::diagnostic::{Code, Fault};
use crate::module::load::requirements::entries;
use crate::module::model::{Blueprint, MergedBlock, repetition};
use crate::syntax::{ExprKind, Item};

/// One entry of a `providers` argument: `in_child = in_caller`.
pub(super) struct Passed {
    pub in_child: ProviderReference,
    pub in_caller: ProviderReference,
}

impl Rules<'_> {
    pub(super) fn passed_providers(&mut self, call: &MergedBlock, child: Option<&Blueprint>) {
        let before = self.errors.len();
        let passed = self.provider_map(call);
        for Passed { in_child, in_caller } in &passed {
            self.configuration(in_caller);
            if in_child.has_key {
                self.refuse("the child's name for a provider takes no key", in_child.location.clone());
            }
        }
        let Some(child) = child.filter(|child| child.unread.is_empty() && self.errors.len() == before) else {
            return;
        };
        passed.iter().for_each(|passed| self.fits_child(passed, child));
        let is_passed = |name: &String| passed.iter().any(|passed| passed.in_child.configuration == *name);
        let lacking = child.undeclared_aliases.iter().filter(|(name, _)| !is_passed(name));
        self.errors.extend(lacking.map(|(_, error)| error.clone()));
        for alias in configuration_aliases(child) {
            let is_own = own_configurations(child).any(|(name, _)| name == alias.configuration);
            if !is_own && !is_passed(&alias.configuration) {
                let fault = refusal("the call does not pass a provider that the module needs")
                    .detail(format_args!("`{}` is missing from `providers`", alias.configuration))
                    .related(alias.location, "it is demanded here");
                self.errors.push(fault.at(call.location()));
            }
        }
        let repeats = repetition::read(call).ok().flatten().map(|(_, written)| written);
        if let Some(written) = repeats.as_ref().or(call.get("depends_on"))
            && let Some(own) = first_configuration_below(child)
        {
            let summary = "a module that configures providers cannot be repeated, or have `depends_on`";
            self.errors.push(
                refusal(summary).related(own.location(), "it configures this one").at(written.location()),
            );
        }
    }

    /// Reads the `providers` of a module call or of a test's run.
    pub(super) fn provider_map(&mut self, call: &MergedBlock) -> Vec<Passed> {
        let (Some(written), mut passed) = (call.get("providers"), Vec::<Passed>::new()) else {
            return Vec::new();
        };
        let items = match &written.expr.kind {
            ExprKind::Object(items) => &items[..],
            ExprKind::Error(_) => &[],
            _ => {
                self.refuse("`providers` must be an object that is written out", written.location());
                &[]
            }
        };
        for Item { key, value, .. } in items {
            let (Some(in_child), Some(in_caller)) =
                (self.reference(written, key), self.reference(written, value))
            else {
                continue;
            };
            if !in_child.has_key
                && passed.iter().any(|earlier| earlier.in_child.configuration == in_child.configuration)
            {
                self.errors.push(
                    Fault::new(Code::Duplicate, "the provider is passed twice").at(in_child.location.clone()),
                );
            }
            passed.push(Passed { in_child, in_caller });
        }
        passed
    }

    fn fits_child(&mut self, Passed { in_child, in_caller }: &Passed, child: &Blueprint) {
        if let Some((_, own)) = own_configurations(child).find(|(name, _)| *name == in_child.configuration) {
            let fault = refusal("the module configures this provider itself")
                .related(own.location(), "it does so here");
            return self.errors.push(fault.at(in_child.location.clone()));
        }
        let (Some(wanted), Some(given)) = (
            child.providers.address(&in_child.name).ok(),
            self.blueprint.providers.address(&in_caller.name).ok(),
        ) else {
            return;
        };
        let is_declared =
            configuration_aliases(child).iter().any(|alias| alias.configuration == in_child.configuration)
                || configurations(child).any(|(name, _)| name == in_child.configuration)
                || (!in_child.has_alias() && entries(&child.blocks).contains_key(in_child.name.as_str()));
        // OpenTofu looks the child's name up among the caller's requirements too.
        let is_required_alike = entries(&self.blueprint.blocks).contains_key(in_child.configuration.as_str())
            && self.blueprint.providers.address(&in_child.configuration).ok().as_ref() == Some(&wanted);
        if !is_declared && !wanted.is_default() {
            let fault = refusal("the module does not declare this provider configuration");
            self.errors.push(
                fault.help("list it in the module's `configuration_aliases`").at(in_child.location.clone()),
            );
        } else if wanted != given && !is_required_alike {
            let fault = refusal("the configuration is for another provider")
                .detail(format_args!("this is {given}, and the module's `{}` is {wanted}", in_child.name));
            self.errors.push(fault.at(in_caller.location.clone()));
        }
    }
}

fn refusal(summary: &'static str) -> Fault {
    Fault::new(Code::InvalidModuleCall, summary)
}

/// The `provider` blocks that set something. An empty one only says that the caller is to pass it.
fn own_configurations(module: &Blueprint) -> impl Iterator<Item = (String, &MergedBlock)> {
    configurations(module).filter(|(_, block)| {
        block.payload_arguments().next().is_some()
            || block.payload_blocks().next().is_some()
            || block.get("version").is_some()
    })
}

fn first_configuration_below(module: &Blueprint) -> Option<&MergedBlock> {
    let (mut pending, mut seen) = (vec![module], foldhash::HashSet::default());
    while let Some(module) = pending.pop() {
        if let Some((_, block)) = own_configurations(module).next() {
            return Some(block);
        }
        pending.extend(
            module
                .calls()
                .map(|(_, call)| &*call.child)
                .filter(|child| seen.insert(std::ptr::from_ref(*child))),
        );
    }
    None
}
