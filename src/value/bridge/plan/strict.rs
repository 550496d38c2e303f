//! What a strict plan refuses although the language would take it.

use super::{Plan, WRONG_INPUT, wrong_input};
use crate::diagnostic::{Code, Fault};
use crate::types::{Mismatch, PathStep, Type};
use crate::value::{Misfit, Value};

impl Plan {
    /// Fails at a null that the type does not ask for, and at a string, number or bool of another type.
    pub(super) fn check_strictly(&self, value: &Value) -> Result<(), Misfit> {
        let checked = self.check_unmarked(value.bare());
        checked.map_err(|misfit| if value.marks().any() { misfit.fault.withhold().into() } else { misfit })
    }

    fn check_unmarked(&self, value: &Value) -> Result<(), Misfit> {
        if self.converts || (value.is_null() && self.is_nullable) {
            return Ok(());
        }
        if value.is_null() {
            let problem = format_args!("{} is needed, but this is null", self.ty.noun());
            return Err(Fault::new(Code::InvalidVariable, WRONG_INPUT).detail(problem).into());
        }
        if let Some(entries) = value.as_mapping().filter(|_| self.ty.is_mapping()) {
            return entries.iter().try_for_each(|(key, entry)| {
                let checked = self.entry(key).map_or(Ok(()), |plan| plan.check_strictly(entry));
                checked.map_err(|misfit| misfit.within(self.step_to(key)))
            });
        }
        if let Some(items) = value.as_sequence().filter(|_| self.ty.is_sequence()) {
            let planned =
                items.iter().enumerate().map_while(|(at, item)| Some((at, item, self.element(at)?)));
            return { planned }.try_for_each(|(index, item, plan)| {
                plan.check_strictly(item).map_err(|misfit| misfit.within(PathStep::Index(index)))
            });
        }
        match value.elements() {
            // Conversion says what is wrong with a container of the other kind.
            Some(_) => Ok(()),
            None => self.check_type(&value.ty()).map_err(|mismatch| wrong_input(mismatch).into()),
        }
    }

    /// Fails if a value of the checker's type `found` may have a shape or a part that the plan refuses.
    pub(crate) fn check_type(&self, found: &Type) -> Result<(), Mismatch> {
        for found in found.alternatives().iter().filter(|_| !self.converts) {
            if found.is_primitive() && *found != self.ty {
                return Err(Mismatch::kind(&self.ty, found));
            }
            found.converted(self.constraint.ty())?;
            for (index, part) in found.parts().enumerate() {
                let step = found.step_to_part(index);
                let plan = match &step {
                    PathStep::Attribute(key) | PathStep::Key(key) => self.entry(key),
                    PathStep::Index(index) => self.element(*index),
                    PathStep::Element => self.ty.collection_element().and(self.element(0)),
                };
                plan.map_or(Ok(()), |plan| plan.check_type(part)).map_err(|inner| inner.within(step))?;
            }
        }
        Ok(())
    }
}
