//! The variables, locals and data sources that nothing refers to.

use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::module::model::{Blueprint, Kind};
use crate::syntax;

impl Blueprint {
    /// A warning for each. There are none if a reference may have been lost to a syntax error.
    pub fn unused(&self) -> Vec<Diagnostic> {
        if self.errors.iter().any(|error| error.code().leaves_text_unread()) {
            return Vec::new();
        }
        let mut is_used = vec![false; self.definitions.len()];
        for block in self.files.iter().flat_map(|file| &file.body.blocks) {
            // A variable's own validation makes no use of it.
            let own = block.is("variable").then(|| self.variable_slot(block.name())).flatten();
            block.for_each_argument(&mut |argument| {
                syntax::for_each_reference(&argument.value.expr, |reference| {
                    let slot =
                        self.names.find(reference).map(|(slot, _)| slot).filter(|&slot| Some(slot) != own);
                    slot.into_iter().for_each(|slot| is_used[slot] = true);
                });
            });
        }
        let unused = self.definitions.iter().zip(is_used).filter(|(_, is_used)| !is_used);
        let warnings = unused.filter_map(|(definition, _)| {
            let summary = match definition.kind {
                Kind::Variable(_) => "the variable is never used",
                Kind::Local(_) if definition.prefix.as_str() == "local" => "the local is never used",
                Kind::Resource(_) if definition.block.as_ref()?.is("data") => "the data source is never used",
                _ => return None,
            };
            let fault = Fault::new(Code::Unused, summary)
                .detail(format_args!("nothing refers to `{}`", definition.address()));
            Some(definition.error(fault).into_warning())
        });
        warnings.collect()
    }
}
