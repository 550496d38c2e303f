//! The errors in blocks that a run leaves out, such as one with `count = 0`.
//!
//! OpenTofu validates before it plans: it evaluates each module once, with every variable unknown and one
//! instance of every block. What fails there fails the plan, so it fails here too.

use std::sync::Arc;

use super::instance::{Instance, Run};
use super::phase::Phase;
use crate::module::model::{Blueprint, Call, Mode};
use crate::types::Type;
use crate::value::Value;

/// Adds the errors that validation would find in `root` and below, if the run has left something out.
pub(crate) fn validate_skipped(root: &Arc<Blueprint>, run: &mut Run<'_>) {
    if !run.has_skipped || run.diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
        return;
    }
    let (warnings, unreached) = (std::mem::take(&mut run.diagnostics), run.unreached.len());
    run.phase = Phase::Validate;
    for member in root.family().into_iter().filter(|member| !member.is_downloaded) {
        let mut instance = Instance::new(member.clone(), true);
        instance.demand_all(run);
        for (call, _) in member.calls() {
            _ = instance.in_each_child(call, run, |child, run| {
                child.demand_variables(run);
                Ok(())
            });
        }
    }
    run.phase = Phase::Plan;
    run.unreached.truncate(unreached);
    run.diagnostics.retain(|diagnostic| diagnostic.is_error());
    run.diagnostics.extend(warnings);
}

impl Call {
    /// What `module.NAME` is in validation: unknown, but with the names of the outputs in its type.
    pub fn supposed_value(&self, outputs: Type) -> Value {
        match self.repetition {
            None => Value::unknown(&outputs),
            Some((Mode::Count, _)) => Value::unknown(&Type::list(outputs)),
            Some((Mode::ForEach, _)) => Value::unknown(&Type::map(outputs)),
            Some((Mode::Enabled, _)) => Value::UNKNOWN,
        }
    }
}
