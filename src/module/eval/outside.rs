//! Expressions that are no definition of a module, but are evaluated in its scope.

use super::instance::{Instance, Run};
use crate::check::{Compiled, prevents_running};
use crate::diagnostic::Diagnostic;
use crate::function::Context;
use crate::module::check::{DefinitionChecker, Extra, concerns_a_run};
use crate::module::model::{Blueprint, Slot, SourceExpr, View};
use crate::value::Value;

/// Such an expression, ready to run.
pub(crate) struct Prepared {
    pub compiled: Compiled,
    /// Those of the checker's findings that concern a run.
    pub findings: Vec<Diagnostic>,
    /// The definitions that it needs.
    pub needs: Vec<Slot>,
    /// The values of the slots after those of the definitions.
    pub temporaries: Vec<Value>,
    /// The view for each slot after those.
    pub extra_views: Vec<View>,
}

impl Prepared {
    /// Checks an expression that sees the names of `module`, and the `temporaries` with their values.
    pub fn new(
        module: &Blueprint,
        written: &SourceExpr,
        temporaries: Vec<(Extra, Value)>,
        context: &Context<'_>,
    ) -> Self {
        let (mut checker, (extras, temporaries)) =
            (DefinitionChecker::new(module, context), temporaries.into_iter().unzip());
        checker.extras = extras;
        let compiled = checker.compile(written);
        let DefinitionChecker { mut findings, needs, extra_views, .. } = checker;
        findings.retain(concerns_a_run);
        Self { compiled, findings, needs, temporaries, extra_views }
    }
}

impl Instance {
    /// Evaluates an expression that is no definition of the module, and only what it needs.
    pub fn evaluate_outside(&mut self, written: &SourceExpr, run: &mut Run<'_>) -> Option<Value> {
        self.evaluate_prepared(Prepared::new(&self.blueprint, written, Vec::new(), run.checking), run)
    }

    pub fn evaluate_prepared(&mut self, prepared: Prepared, run: &mut Run<'_>) -> Option<Value> {
        let Prepared { compiled, findings, needs, mut temporaries, extra_views } = prepared;
        let (blocking, unreached): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|finding| prevents_running(finding.code()));
        run.diagnostics.extend(blocking);
        run.unreached.extend(unreached);
        let is_ready =
            needs.iter().fold(run.diagnostics.is_empty(), |ready, &slot| self.demand(slot, run) && ready);
        for view in is_ready.then_some(extra_views)? {
            temporaries.push(self.view(view, run).ok()?);
        }
        self.values.splice(self.blueprint.definitions.len().., temporaries);
        compiled.run(&self.values, run.context).map_err(|error| run.diagnostics.extend(error)).ok()
    }
}
