//! What a `provider` block may depend on, given that it is configured before its resources are planned.

use super::providers::configuration_of;
use super::{Rules, invalid};
use crate::diagnostic::{Code, Fault};
use crate::module::model::{MergedBlock, Slot};

impl Rules<'_> {
    /// A provider's instances must be known before any plan.
    pub(super) fn provider_instances(&mut self, slot: Slot, provider: &MergedBlock) {
        if let Some(for_each) = provider.get("for_each")
            && let Some(late) = self.first_planned(self.blueprint.definitions[slot].dependencies.clone())
        {
            let fault = invalid("a provider's `for_each` takes only a value that needs no plan")
                .detail(format_args!("this uses `{}`", self.blueprint.definitions[late].address()));
            self.errors.push(fault.at(for_each.location()));
        }
    }

    /// A provider's arguments cannot read a resource that needs it, directly or through other providers.
    pub(super) fn provider_cycle(&mut self, slot: Slot, provider: &MergedBlock) {
        let definitions = &self.blueprint.definitions;
        let (mut pending, mut seen) = (vec![slot], vec![slot]);
        while let Some(current) = pending.pop() {
            for resource in self.blueprint.behind([self.blueprint.body_of(current)]) {
                match self.provider_of(resource) {
                    Some(needed) if needed == slot => {
                        let fault = Fault::new(Code::Cycle, "the provider's configuration depends on itself")
                            .detail(format_args!(
                                "it uses `{}`, which needs this provider",
                                definitions[resource].address()
                            ))
                            .help("give that block another configuration, with an `alias`");
                        return self.errors.push(fault.at(provider.location()));
                    }
                    Some(needed) if !seen.contains(&needed) => {
                        seen.push(needed);
                        pending.push(needed);
                    }
                    _ => {}
                }
            }
        }
    }

    /// The `provider` block of this module that configures a resource's provider.
    fn provider_of(&self, resource: Slot) -> Option<Slot> {
        let implied = &self.blueprint.resource(resource)?.provider;
        let name = match self.blueprint.definitions[resource].block.as_ref()?.get("provider") {
            Some(written) => configuration_of(written, self.limits)?,
            None => implied.to_string(),
        };
        self.providers.get(&format!("provider.{name}")).copied()
    }
}
