//! How a program's input is converted.
//!
//! A key that comes from the input, as `tenant` in `quotas[tenant]`, is read ahead. Then only the entry under it
//! has to be converted.

use serde::Serialize;

use super::variables::Variables;
use crate::diagnostic::{Fault, Limits};
use crate::text::Str;
use crate::value::{Demand, Plan, Value};

/// A variable, by its slot, and the attributes that follow it.
#[derive(PartialEq)]
pub(super) struct InputPath {
    pub slot: usize,
    pub attributes: Vec<Str>,
}

impl InputPath {
    fn follow<'v>(&self, variable: &'v Value) -> Option<&'v Str> {
        self.attributes.iter().try_fold(variable, |value, name| value.as_mapping()?.get(name))?.as_string()
    }
}

/// The plan for a program's input, and one for each key that it needs beforehand.
pub(super) struct InputPlan {
    pub variables: Plan,
    keys: Vec<(InputPath, Plan)>,
}

impl InputPlan {
    /// The plan that reads each of `variables` as far as its demand says.
    pub fn new(variables: &Variables, demands: &[Demand], keys: Vec<InputPath>, is_strict: bool) -> Self {
        let planned = |slot: usize, demand: &Demand| {
            (variables[slot].name.clone(), Plan::new(&variables[slot].constraint, demand, is_strict))
        };
        let all = Plan::of_variables(demands.iter().enumerate().map(|(slot, demand)| planned(slot, demand)));
        let key_plan = |path: InputPath| {
            let demand =
                path.attributes.iter().rfold(Demand::Whole, |part, name| Demand::named(name.clone(), part));
            let plan = Plan::of_variables([planned(path.slot, &demand)].into_iter());
            (path, plan)
        };
        let keys = if all.selects_entries() { keys.into_iter().map(key_plan).collect() } else { Vec::new() };
        Self { variables: all, keys }
    }

    /// Converts a struct or a map of variables, and gives their values by slot.
    #[inline]
    pub fn encode(&self, input: &(impl Serialize + ?Sized), limits: &Limits) -> Result<Vec<Value>, Fault> {
        if self.keys.is_empty() {
            return self.variables.encode_variables(input, &[], limits);
        }
        // A key that cannot be read selects all entries. The whole input then explains what is wrong.
        let read = |(path, plan): &(InputPath, Plan)| {
            path.follow(plan.encode_variables(input, &[], limits).ok()?.first()?).cloned()
        };
        let keys = Vec::from_iter(self.keys.iter().map(read));
        let slots = self.variables.encode_variables(input, &keys, limits)?;
        // Data behind a lock can change between the two readings.
        let is_same = |((path, _), key): (&(InputPath, Plan), &Option<Str>)| {
            path.follow(&slots[path.slot]) == key.as_ref()
        };
        if self.keys.iter().zip(&keys).all(is_same) {
            Ok(slots)
        } else {
            self.variables.encode_variables(input, &[], limits)
        }
    }
}
