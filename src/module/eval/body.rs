//! Runs the expressions in the body of a block.

use crate::check::{Compiled, wrong_condition};
use crate::diagnostic::{Code, Diagnostic, Error, Fault};
use crate::function::Context;
use crate::module::check::{not_a_string, wrong_message};
use crate::module::model::{Assertion, Item};
use crate::types::{Mismatch, Type};
use crate::value::{Marks, Value, View, access_rule};

/// Runs the items of one block, for one instance after another.
pub(crate) struct BodyRun<'a> {
    slots: &'a mut Vec<Value>,
    /// The number of definitions, after which the extra slots start.
    first_extra: usize,
    pub context: &'a Context<'a>,
    /// Whether an argument that fails is taken as unknown.
    pub is_lenient: bool,
    /// The converted values of the expressions that are the same in every instance.
    shared: foldhash::HashMap<*const Compiled, Value>,
}

impl<'a> BodyRun<'a> {
    pub fn new(slots: &'a mut Vec<Value>, first_extra: usize, context: &'a Context<'a>) -> Self {
        Self { slots, first_extra, context, is_lenient: false, shared: Default::default() }
    }

    pub fn set_extra(&mut self, position: usize, value: Value) {
        self.slots.resize(self.first_extra + position, Value::NULL);
        self.slots.push(value);
    }

    /// Stops at the first item that fails. `refusal` makes the error of a condition that does not hold.
    pub fn items(&mut self, items: &[Item], refusal: &dyn Fn(&Compiled) -> Diagnostic) -> Result<(), Error> {
        items.iter().try_for_each(|item| match item {
            Item::Value(value) => self.converted(value, Ok).map(drop),
            Item::ImportId(id) => self.import_id(id),
            Item::Assertion(rule) => self.assertion(rule, refusal),
            Item::Postcondition(rule) => self.assertion(rule, refusal),
            Item::Configuration(configuration) => self.configuration(configuration).map(drop),
            Item::Blocks(templates) => self.blocks(templates, Marks::NONE).map(drop),
            Item::Dynamic(for_each, position, content) => {
                self.for_each_element(for_each, *position, |this, _| this.items(content, refusal)).map(drop)
            }
        })
    }

    pub fn value(&self, compiled: &Compiled) -> Result<Value, Error> {
        compiled.run(self.slots, self.context)
    }

    /// What `convert` makes of an expression's value. Both run only once if no instance can change the value.
    pub fn converted(
        &mut self,
        compiled: &Compiled,
        convert: impl FnOnce(Value) -> Result<Value, Error>,
    ) -> Result<Value, Error> {
        let is_shared = self.context.shortcuts
            && compiled.is_pure
            && compiled.slots.iter().all(|&slot| slot < self.first_extra);
        if is_shared && let Some(value) = self.shared.get(&std::ptr::from_ref(compiled)) {
            return Ok(value.clone());
        }
        let value = convert(self.value(compiled)?)?;
        self.shared.extend(is_shared.then(|| (std::ptr::from_ref(compiled), value.clone())));
        Ok(value)
    }

    fn assertion(
        &self,
        rule: &Assertion<Compiled>,
        refusal: &dyn Fn(&Compiled) -> Diagnostic,
    ) -> Result<(), Error> {
        let holds = self.primitive(&rule.condition, &Type::Bool, wrong_condition)?;
        // OpenTofu evaluates the message even when the condition holds.
        let message = self.primitive(&rule.message, &Type::String, wrong_message)?;
        if holds.bare().as_bool() != Some(false) {
            return Ok(());
        }
        let message = match message.view() {
            View::String(text) => text.trim(),
            View::Hidden => "the error message is withheld, because it holds a sensitive value",
            _ => "the error message is not known until apply",
        };
        Err(refusal(&rule.condition).with_note(message).into())
    }

    fn import_id(&self, id: &Compiled) -> Result<(), Error> {
        let wrong = |mismatch| not_a_string("an import's `id` must be a string", mismatch);
        if self.primitive(id, &Type::String, wrong)?.marks().any() {
            let summary = "an import's `id` cannot be sensitive or ephemeral";
            return Err(Fault::new(Code::InvalidBlock, summary).at(id.location()).into());
        }
        Ok(())
    }

    fn primitive(
        &self,
        compiled: &Compiled,
        ty: &Type,
        wrong: fn(Option<Mismatch>) -> Fault,
    ) -> Result<Value, Error> {
        let value = self.value(compiled)?;
        let converted = if value.is_null() { Err(None) } else { value.convert(ty).map_err(Some) };
        Ok(converted.map_err(|mismatch| {
            wrong(mismatch).withheld_if(value.deep_marks().any()).at(compiled.location())
        })?)
    }

    /// Runs `content` with each element of `for_each` as the iterator at `position`, and with the collection.
    /// It gives the collection, which may be unknown.
    pub fn for_each_element(
        &mut self,
        for_each: &Compiled,
        position: usize,
        mut content: impl FnMut(&mut Self, &Value) -> Result<(), Error>,
    ) -> Result<Value, Error> {
        let collection = self.converted(for_each, Ok)?;
        if collection.is_known() && collection.bare().elements().is_none() {
            let ty = if collection.is_null() { Type::Dynamic } else { collection.ty() };
            return Err(access_rule::not_iterable(&ty).at(for_each.location()).into());
        }
        for (index, element) in collection.bare().elements().unwrap_or_default().iter().enumerate() {
            self.context.spend(10).map_err(|fault| fault.at(for_each.location()))?;
            let parts = [("key", collection.bare().key_at(index)), ("value", element.clone())];
            let iterator =
                Value::object(parts.map(|(name, part)| (name, part.with_marks(collection.marks()))));
            self.set_extra(position, iterator);
            content(self, &collection)?;
        }
        Ok(collection)
    }
}
