//! Converts each given value to its variable's type, and shows a mistake where the value was given.

use super::precedence::{Candidate, GatheredInputs};
use crate::diagnostic::{Diagnostic, Limits, Source};
use crate::module::check::Dropped;
use crate::module::model::{Blueprint, Slot, SourceExpr, Variable, constant, locate};
use crate::text::Str;
use crate::value::Value;

impl GatheredInputs {
    /// The value of each variable that is given one, converted to its type, or why it cannot be.
    pub fn accepted<'a>(
        &'a self,
        blueprint: &'a Blueprint,
        limits: &'a Limits,
    ) -> impl Iterator<Item = (Slot, Result<Value, Diagnostic>)> {
        self.declared(blueprint).map(|(slot, variable, candidate)| {
            (slot, limits.with_stack(|| self.accept(variable, candidate, limits)))
        })
    }

    fn declared<'a>(
        &'a self,
        blueprint: &'a Blueprint,
    ) -> impl Iterator<Item = (Slot, &'a Variable, &'a Candidate)> {
        blueprint
            .variables()
            .filter_map(|(name, slot)| Some((slot, blueprint.variable(slot)?, self.candidates.get(name)?)))
    }

    fn accept(
        &self,
        variable: &Variable,
        candidate: &Candidate,
        limits: &Limits,
    ) -> Result<Value, Diagnostic> {
        let is_secret = self.secrets.contains(&variable.name);
        let (value, written) = match candidate {
            Candidate::Value(value) | Candidate::FromFile(_, value) => (value.clone(), None),
            Candidate::Text(_, text) if variable.takes_text() => (text.as_str().into(), None),
            Candidate::Text(origin, text) => evaluate_text(origin, text, is_secret, limits)?,
        };
        let (error, path) = match variable.accept(&value) {
            Ok(Some(value)) => return Ok(value),
            Ok(None) => (variable.null_refused().nowhere(), Vec::new()),
            Err(mismatch) => (
                variable.misfit(
                    mismatch.clone(),
                    is_secret || self.hides(candidate, &variable.name) || value.deep_marks().any(),
                ),
                mismatch.path().to_vec(),
            ),
        };
        Err(match (candidate, written) {
            (Candidate::FromFile(file, _), _) => self.files[*file].place(error, &variable.name, &path),
            (_, Some(SourceExpr { source, expr })) => error.at(source.at(locate(&expr, &path))),
            (Candidate::Text(origin, _), _) => error.with_note(format!("the value comes from {origin}")),
            _ => error,
        })
    }

    /// Whether the file of this candidate hides the text of its value.
    fn hides(&self, candidate: &Candidate, name: &Str) -> bool {
        matches!(candidate, Candidate::FromFile(file, _) if self.files[*file].hides(name))
    }

    /// Adds to an error about a variable where its value comes from.
    pub fn with_origin(&self, error: Diagnostic, name: &str) -> Diagnostic {
        match self.candidates.get(name) {
            Some(Candidate::FromFile(file, _)) => self.files[*file].relate(error, &name.into()),
            Some(Candidate::Text(origin, _)) => error.with_note(format!("the value comes from {origin}")),
            _ => error,
        }
    }

    /// A warning for each attribute in a file that its variable's type drops.
    pub fn dropped_attributes(&self, blueprint: &Blueprint) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (_, variable, candidate) in self.declared(blueprint) {
            if let Candidate::FromFile(file, value) = candidate
                && !self.hides(candidate, &variable.name)
            {
                let dropped = variable.dropped_attributes(&value.ty()).into_iter();
                warnings.extend(dropped.map(|Dropped { fault, path, .. }| {
                    self.files[*file].place(fault.nowhere(), &variable.name, &path).into_warning()
                }));
            }
        }
        warnings
    }
}

/// The value of text that is an expression, and that expression if it may be shown.
fn evaluate_text(
    origin: &str,
    text: &str,
    is_secret: bool,
    limits: &Limits,
) -> Result<(Value, Option<SourceExpr>), Diagnostic> {
    let source = Source::new(format!("<{origin}>"), text);
    let evaluate = |written: SourceExpr| {
        Ok((constant::evaluate(&written.expr, &written.source, limits)?, (!is_secret).then_some(written)))
    };
    SourceExpr::parse(source.clone(), limits)
        .and_then(evaluate)
        .map_err(|error| if is_secret { error.withheld().concealing(&source) } else { error })
}
