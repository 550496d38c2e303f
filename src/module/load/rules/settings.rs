//! The `terraform` and `language` blocks.

use super::{Rules, invalid};
use crate::module::load::declare::duplicate;
use crate::module::load::requirements;
use crate::module::model::{MergedBlock, constant};
use crate::schema::Constraint;
use crate::syntax::{Expr, ExprKind};

impl Rules<'_> {
    pub(super) fn settings(&mut self) {
        for block in self.blocks_of("terraform") {
            self.edition(block, "language", "TF2021");
            self.version_constraint(block, "required_version");
            block.blocks_of("provider_meta").for_each(|meta| self.provider_meta(meta));
        }
        for block in self.blocks_of("language") {
            self.edition(block, "edition", "tofu2024");
            block
                .blocks_of("compatible_with")
                .for_each(|programs| self.version_constraint(programs, "opentofu"));
        }
        self.unique_settings();
        requirements::entries(&self.blueprint.blocks).into_values().for_each(|entry| self.requirement(entry));
    }

    /// Checks the edition in `argument`, which must be `only`, and the block's experiments.
    fn edition(&mut self, block: &MergedBlock, argument: &str, only: &str) {
        if let Some(edition) = block.get(argument)
            && matches!(&edition.expr.kind, ExprKind::Name(name) if name != only)
        {
            let fault = invalid("there is no such edition of the language");
            self.errors.push(fault.help(format_args!("write `{only}`")).at(edition.location()));
        }
        let is_current =
            |name: &Expr| matches!(&name.kind, ExprKind::Name(name) if name == "symbol_libraries");
        if let Some(experiments) = block.get("experiments")
            && (block.is("terraform")
                || !matches!(&experiments.expr.kind, ExprKind::Tuple(names) if names.iter().all(is_current)))
        {
            let fault = invalid("no release allows these experiments")
                .help("only `symbol_libraries` exists, and it goes in a `language` block");
            self.errors.push(fault.at(experiments.location()));
        }
    }

    pub(super) fn version_constraint(&mut self, block: &MergedBlock, argument: &str) {
        if let Some(written) = block.get(argument)
            && let Some(Err(fault)) = written.literal_text().map(Constraint::parse)
        {
            self.errors.push(fault.at(written.location()));
        }
    }

    fn provider_meta(&mut self, meta: &MergedBlock) {
        self.provider_name(meta.name(), meta.location());
        for value in meta.arguments.iter().map(|argument| &argument.value) {
            self.report(constant::evaluate(&value.expr, &value.source, self.limits));
        }
    }

    /// The ordinary files together may have each setting once. An override file may replace it, once.
    fn unique_settings(&mut self) {
        let mut firsts = foldhash::HashMap::default();
        for (position, file) in self.blueprint.files.iter().enumerate() {
            for block in file.body.blocks_of("terraform").flat_map(|settings| &settings.blocks) {
                let name = match block.kind.text.as_str() {
                    "backend" | "cloud" | "state_store" => "backend".to_owned(),
                    "required_providers" if file.is_override => continue,
                    _ => block.address(),
                };
                let key = (name.clone(), file.is_override.then_some(position));
                if let Some(first) = firsts.insert(key, block.location()) {
                    self.errors.push(duplicate(&name, &first, block.location()));
                }
            }
        }
    }
}
