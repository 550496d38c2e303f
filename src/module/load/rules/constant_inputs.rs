//! What a call may give to a variable that has `const = true`.

use super::Rules;
use crate::diagnostic::{Code, Fault};
use crate::module::model::{Call, Kind};

impl Rules<'_> {
    /// The value of a `const` variable must be known before any plan, so it can come only from variables, locals and `path`.
    pub(super) fn constant_inputs(&mut self, call: &Call) {
        let definitions = &self.blueprint.definitions;
        for (&variable, &input) in &call.inputs {
            let declared = &call.child.definitions[variable];
            let flag = declared.block.as_ref().and_then(|block| block.flag("const", self.limits).ok()?);
            let Kind::Input { call: own, .. } = definitions[input].kind else { continue };
            let reads = definitions[input].dependencies.iter().copied().filter(|&slot| slot != own);
            if flag == Some(true)
                && let Some(late) = self.first_planned(reads)
            {
                let fault =
                    Fault::new(Code::InvalidModuleCall, "the variable takes only a value that needs no plan")
                        .detail(format_args!(
                            "it has `const = true`, and this uses `{}`",
                            definitions[late].address()
                        ));
                self.errors.push(definitions[input].error(fault));
            }
        }
    }
}
