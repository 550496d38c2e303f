//! The blocks of a test file. What only Terraform refuses is a warning, and what either accepts is no error.

use std::sync::Arc;

use super::Rules;
use super::endpoint::Endpoint;
use super::invalid;
use super::test_providers::{ModuleUnderTest, provider_key};
use crate::diagnostic::{Code, Diagnostic, Fault, Location};
use crate::module::load::address::{addresses, segments};
use crate::module::load::declare::{duplicate, expect_names};
use crate::module::model::{MergedBlock, SourceExpr, Syntax, Variable};
use crate::schema::ArgumentKind;
use crate::syntax::{Expr, ExprKind, StepKind};

impl Rules<'_> {
    pub(super) fn test_file(&mut self, under_test: &ModuleUnderTest<'_>) {
        let blocks = &self.blueprint.blocks;
        blocks.iter().for_each(|block| self.unquoted_keywords(block));
        self.overrides(blocks);
        self.test_variables();
        self.test_provider_blocks();
        self.blocks_of("run").for_each(|run| self.run(run));
        let names = self.blocks_of("run").map(|run| (run.address(), run.location()));
        self.errors.extend(duplicates(names).map(refused_by_terraform));
        self.providers_of_runs(under_test);
    }

    /// Unlike the keywords of a module, those of a test have never been written in quotes.
    fn unquoted_keywords(&mut self, block: &MergedBlock) {
        for argument in block.arguments.iter().filter(|argument| argument.syntax == Syntax::Native) {
            if let Some(ArgumentKind::Keyword(words)) =
                block.meaning_of(&argument.name.text).map(|meaning| &meaning.kind)
                && let Some(word) = argument.value.literal_text().filter(|word| words.contains(word))
            {
                let fault = invalid("the keyword takes no quotes").help(format_args!("write `{word}`"));
                self.errors.push(fault.at(argument.value.location()));
            }
        }
        block.blocks.iter().for_each(|inner| self.unquoted_keywords(inner));
    }

    /// A `variable` block is read as in a module, and the file's `variables` cannot set the same name.
    fn test_variables(&mut self) {
        for block in self.blocks_of("variable").filter(|block| block.labels.len() == 1) {
            self.report(expect_names(block));
            self.report(Variable::read(block, self.blueprint.registry.symbols(), self.limits));
        }
        let declared = self.blocks_of("variable").map(|block| (block.name(), block.location()));
        let set = self.blocks_of("variables").take(1).flat_map(|block| &block.arguments);
        let all = declared.chain(set.map(|argument| (argument.name.text.as_str(), argument.location())));
        self.errors.extend(duplicates(all.map(|(name, location)| (format!("var.{name}"), location))));
    }

    fn test_provider_blocks(&mut self) {
        let [real, mocks] = ["provider", "mock_provider"]
            .map(|kind| Vec::from_iter(self.blocks_of(kind).filter(|block| block.labels.len() == 1)));
        real.iter().chain(&mocks).for_each(|block| self.provider_block(block));
        for mock in &mocks {
            self.overrides(&mock.blocks);
            let types = mock.blocks.iter().filter(|block| block.is("mock_resource") || block.is("mock_data"));
            self.errors.extend(duplicates(types.map(|block| (block.address(), block.location()))));
        }
        let keyed = |block: &&MergedBlock| (provider_key(block, self.limits), block.location());
        let errors = Vec::from_iter(duplicates(mocks.iter().map(keyed)));
        let warnings = duplicates(real.iter().chain(&mocks).map(keyed))
            .filter(|warning| errors.iter().all(|error| error.location() != warning.location()));
        let warnings = Vec::from_iter(warnings.map(refused_by_terraform));
        self.errors.extend([errors, warnings].concat());
    }

    fn run(&mut self, run: &MergedBlock) {
        if run.labels.len() == 1 {
            self.report(expect_names(run));
        }
        self.overrides(&run.blocks);
        for assert in run.blocks_of("assert") {
            // The schema has reported a missing argument.
            if assert.get("condition").and(assert.get("error_message")).is_some() {
                self.report(assert.as_assertion());
            }
        }
        run.blocks_of("plan_options").for_each(|options| self.plan_options(options));
        if let Some(list) = run.argument("expect_failures") {
            let failures = self.report(addresses(list, true, self.limits));
            failures.iter().flatten().for_each(|failure| self.expected_failure(failure));
        }
    }

    fn plan_options(&mut self, options: &MergedBlock) {
        for list in ["replace", "target"].iter().filter_map(|name| options.argument(name)) {
            self.report(addresses(list, true, self.limits));
        }
        let mode = options.get("mode").map(|mode| &mode.expr.kind);
        if matches!(mode, Some(ExprKind::Name(word)) if word == "refresh-only")
            && let Some(refresh) = options.get("refresh")
            && matches!(options.flag("refresh", self.limits), Ok(Some(false)))
        {
            self.refuse("a plan that only refreshes cannot have `refresh = false`", refresh.location());
        }
    }

    fn expected_failure(&mut self, address: &SourceExpr) {
        let words = segments(&address.expr).unwrap_or_default();
        let can_fail = match words.first().filter(|root| root.key.is_none()).map(|root| root.name) {
            None | Some("local" | "module" | "path" | "terraform" | "self" | "each" | "count") => false,
            Some("data" | "ephemeral" | "resource") => words.len() >= 3,
            Some(_) => words.len() >= 2,
        };
        if !can_fail {
            let fault = invalid("this is not the address of something that has conditions")
                .help("name a variable, an output, a check, a resource or a data source, as in `var.size`");
            self.errors.push(fault.at(address.location()));
        }
    }

    /// Checks the `override_…` blocks among those of one file, run or mock provider.
    fn overrides(&mut self, blocks: &[Arc<MergedBlock>]) {
        let mut seen = foldhash::HashMap::default();
        for block in
            blocks.iter().filter(|block| block.schema.is_some() && block.kind.text.starts_with("override_"))
        {
            let Some(written) = block.get("target") else { continue };
            if let Some(target) = self.override_target(block, written)
                && let Some(first) = seen.insert(target, written.location())
            {
                let fault = Fault::new(Code::Duplicate, "the target is overridden twice");
                self.errors.push(fault.related(first, "it stands here too").at(written.location()));
            }
        }
    }

    /// Gives a text that is the same for equal addresses.
    fn override_target(&mut self, block: &MergedBlock, written: &SourceExpr) -> Option<String> {
        // Later releases of OpenTofu take `aws_instance.web[*]` for all instances.
        if !block.is("override_module") && has_splat(&written.expr) {
            return Some(written.source.slice(written.expr.span).to_owned());
        }
        let target = self.report(Endpoint::read(written))?;
        let (wanted_mode, summary) = match block.kind.text.as_str() {
            "override_module" => (None, "the target must be a module call"),
            "override_data" => (Some("data"), "the target must be a data source"),
            _ => (None, "the target must be a managed resource"),
        };
        let (identity, wrong_kind) = (target.identity(), invalid(summary).at(written.location()));
        if identity.is_none() {
            self.refuse("the keys in this address must be written out", written.location());
        } else if target.resource.is_none() != block.is("override_module") {
            self.errors.push(wrong_kind);
        } else if target.mode() != wanted_mode {
            self.errors.push(refused_by_terraform(wrong_kind));
        }
        identity
    }
}

/// An error for each name that has come before.
fn duplicates(named: impl Iterator<Item = (String, Location)>) -> impl Iterator<Item = Diagnostic> {
    let mut firsts = foldhash::HashMap::default();
    named.filter_map(move |(name, location)| {
        let first = firsts.entry(name.clone()).or_insert_with(|| location.clone());
        (*first != location).then(|| duplicate(&name, first, location))
    })
}

/// The warning for a mistake that `tofu validate` lets pass.
pub(super) fn refused_by_terraform(error: Diagnostic) -> Diagnostic {
    error.with_help("`tofu validate` lets this pass, but `terraform validate` does not").into_warning()
}

fn has_splat(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Path(_, steps) if steps.iter().any(|step| matches!(step.kind, StepKind::Splat(_))))
}
