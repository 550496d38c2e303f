//! The providers that the runs of a test file give to their modules.
//!
//! A test file has no `required_providers`. The first run that uses one of its `provider` blocks decides
//! which provider that name stands for. Each run of the module under test must then agree with it.

use foldhash::HashMap;

use super::provider_passing::Passed;
use super::providers::{configuration_aliases, configurations};
use super::test_file::refused_by_terraform;
use super::{Rules, invalid};
use crate::diagnostic::{Code, Fault, Limits, Location};
use crate::module::load::requirements::entries;
use crate::module::load::source::{self, Remote};
use crate::module::model::{Blueprint, MergedBlock};
use crate::providers::Address;

/// What the runs of a test file can run.
pub(crate) struct ModuleUnderTest<'a> {
    pub module: Option<&'a Blueprint>,
    /// Reads the module at a path from that one. It gives `None` if there is no folder to start from.
    pub load_local: &'a dyn Fn(&str) -> Result<Option<Blueprint>, Fault>,
}

/// The provider that each name in the file stands for, and the run that decided it. There is no address if
/// that run's module is not at hand.
type Bindings = HashMap<String, (Option<Address>, Location)>;

/// A run's use of a `provider` block.
struct ProviderUse {
    name: String,
    /// The provider that the run's module takes it for.
    wanted: Option<Address>,
    /// Where a mismatch is reported. There is none if the module has the block's name but not its alias.
    location: Option<Location>,
}

impl Rules<'_> {
    pub(super) fn providers_of_runs(&mut self, under_test: &ModuleUnderTest<'_>) {
        let (mut bindings, mut locals) = (Bindings::default(), HashMap::default());
        for run in self.blocks_of("run") {
            let passed = self.provider_map(run);
            self.expect_configured(&passed);
            let module = match run.block("module") {
                Some(call) => self.module_of_run(call, under_test, &mut locals),
                None => under_test.module,
            };
            let module = module.filter(|module| module.unread.is_empty());
            for ProviderUse { name, wanted, location } in self.providers_used(&passed, module) {
                let (bound, first_run) = bindings.entry(name).or_insert((wanted.clone(), run.location()));
                // OpenTofu compares them only for the module under test.
                if run.block("module").is_none()
                    && let (Some(bound), Some(wanted), Some(location)) = (bound, wanted, location)
                    && *bound != wanted
                {
                    let fault = invalid("the configuration is for another provider")
                        .detail(format_args!("this is {bound}, and the module needs {wanted}"))
                        .related(first_run.clone(), "this run decides which provider it is");
                    let error = fault.at(location);
                    if !self.errors.contains(&error) {
                        self.errors.push(error);
                    }
                }
            }
        }
    }

    /// Warns of each configuration that a run passes and the file lacks.
    fn expect_configured(&mut self, passed: &[Passed]) {
        for Passed { in_caller, .. } in passed {
            let mut blocks = self.blocks_of("provider").chain(self.blocks_of("mock_provider"));
            if !blocks.any(|block| provider_key(block, self.limits) == in_caller.configuration) {
                let fault = Fault::new(Code::Undeclared, "there is no such provider configuration").detail(
                    format_args!("no `provider` or `mock_provider` block is `{}`", in_caller.configuration),
                );
                self.errors.push(refused_by_terraform(fault.at(in_caller.location.clone())));
            }
        }
    }

    /// Checks the `module` block of a run, and gives the module if it is local. `locals` has them by source.
    fn module_of_run<'m>(
        &mut self,
        call: &MergedBlock,
        under_test: &ModuleUnderTest<'_>,
        locals: &'m mut HashMap<String, Result<Option<Blueprint>, Fault>>,
    ) -> Option<&'m Blueprint> {
        let (path, location) = (call.text("source", self.limits)?, call.get("source")?.location());
        let remote = self.report(Remote::parse(&path).map_err(|fault| fault.at(location.clone())))?;
        if let Some(written) = call.get("version") {
            let constraint =
                source::constraint(call.text("version", self.limits).as_deref(), remote.as_ref());
            self.report(constraint.map_err(|fault| fault.at(written.location())));
        }
        if remote.is_some() {
            return None;
        }
        let loaded = &*locals.entry(path.to_string()).or_insert_with(|| (under_test.load_local)(&path));
        self.report(loaded.as_ref().map_err(|fault| fault.clone().at(location)))?.as_ref()
    }

    /// The `provider` blocks that a run uses. One that lists no `providers` takes them by name.
    fn providers_used(&self, passed: &[Passed], module: Option<&Blueprint>) -> Vec<ProviderUse> {
        let wanted = |name: &str| module?.providers.address(name).ok();
        if !passed.is_empty() {
            let is_real =
                |passed: &&Passed| self.blocks_of("provider").any(|it| it.name() == passed.in_caller.name);
            let used = |Passed { in_child, in_caller }: &Passed| ProviderUse {
                name: in_caller.name.clone(),
                wanted: wanted(&in_child.name),
                location: Some(in_caller.location.clone()),
            };
            return passed.iter().filter(is_real).map(used).collect();
        }
        let declared = module.map(declared_configurations);
        let used = |block: &MergedBlock| {
            let (name, key) = (block.name(), provider_key(block, self.limits));
            let mut names = declared.iter().flatten().filter_map(|key| key.split('.').next());
            let is_named = declared.is_none() || names.any(|declared| declared == name);
            let is_taken = declared.as_ref().is_some_and(|declared| declared.contains(&key));
            is_named.then(|| ProviderUse {
                name: name.to_owned(),
                wanted: wanted(name),
                location: is_taken.then(|| block.location()),
            })
        };
        self.blocks_of("provider").filter_map(used).collect()
    }
}

/// The configurations that a module requires or configures, such as `aws` and `aws.west`.
fn declared_configurations(module: &Blueprint) -> Vec<String> {
    let required = entries(&module.blocks).into_keys().map(str::to_owned);
    let aliases = configuration_aliases(module).into_iter().map(|alias| alias.configuration);
    required.chain(aliases).chain(configurations(module).map(|(key, _)| key)).collect()
}

/// The name and alias of a `provider` or `mock_provider` block, such as `aws.west`.
pub(super) fn provider_key(block: &MergedBlock, limits: &Limits) -> String {
    match block.text("alias", limits) {
        Some(alias) => format!("{}.{alias}", block.name()),
        None => block.name().to_owned(),
    }
}
