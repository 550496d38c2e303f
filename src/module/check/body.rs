//! The expressions inside resources and other blocks whose schema is not known: checking and running them.

use super::definition::{DefinitionChecker, Extra};
use crate::check::{Compiled, Facts, Reach, wrong_condition};
use crate::diagnostic::{Code, Diagnostic, Error, Fault, Location};
use crate::function::Context;
use crate::module::model::{Assertion, Dynamic, Item, MergedBlock, SourceExpr};
use crate::text::Str;
use crate::types::{Mismatch, Type};
use crate::value::{Value, View, access_rule};

/// The fault of an `error_message` that is null, or has this mismatch.
pub(crate) fn wrong_message(mismatch: Option<Mismatch>) -> Fault {
    let need = "`error_message` must be a string";
    match mismatch {
        Some(mismatch) => mismatch.into_fault(Code::TypeMismatch, need),
        None => Fault::new(Code::NullValue, need).detail("this is null"),
    }
}

impl DefinitionChecker<'_> {
    /// Checks a top-level block.
    pub fn body(&mut self, block: &MergedBlock) -> Vec<Item> {
        // Its instances have no addresses, so an import may loop over a tuple, as a dynamic block may.
        if let Some(for_each) = block.get("for_each").filter(|_| block.is("import")) {
            return vec![self.repeated("each".into(), None, for_each, |this| this.values(block))];
        }
        let mut items = if block.is("module") {
            block.payload_arguments().map(|argument| self.value(&argument.value)).collect()
        } else {
            self.values(block)
        };
        for inner in block.blocks.iter().filter(|inner| inner.schema.is_some()) {
            match inner.kind.text.as_str() {
                // These run only during an apply, so they are checked and then dropped.
                "provisioner" | "connection" => self.with_self(inner),
                "lifecycle" => self.lifecycle(inner, &mut items),
                "assert" => self.rule(inner, &mut items),
                "config" => self.block(inner, &mut items),
                _ => {}
            }
        }
        block.payload_blocks().for_each(|inner| self.block(inner, &mut items));
        items
    }

    fn lifecycle(&mut self, lifecycle: &MergedBlock, items: &mut Vec<Item>) {
        items.extend(self.values(lifecycle));
        for inner in &lifecycle.blocks {
            match inner.kind.text.as_str() {
                "precondition" => self.rule(inner, items),
                "postcondition" => self.postcondition(inner, items),
                "action_trigger" => self.with_self(inner),
                _ => {}
            }
        }
    }

    fn values(&mut self, block: &MergedBlock) -> Vec<Item> {
        block.values().map(|argument| self.value(&argument.value)).collect()
    }

    fn value(&mut self, written: &SourceExpr) -> Item {
        Item::Value(Box::new(self.compile(written)))
    }

    fn with_self(&mut self, block: &MergedBlock) {
        let needs = self.needs.len();
        self.extras.push(Extra::new("self", Facts::ANY));
        self.values(block);
        block.blocks_of("connection").for_each(|connection| drop(self.values(connection)));
        self.extras.pop();
        self.needs.truncate(needs);
    }

    fn postcondition(&mut self, block: &MergedBlock, items: &mut Vec<Item>) {
        let mut rule = Vec::new();
        self.extras.push(Extra::new("self", Facts::ANY));
        self.rule(block, &mut rule);
        self.extras.pop();
        items.push(Item::WithSelf(self.extras.len(), rule));
    }

    fn rule(&mut self, block: &MergedBlock, items: &mut Vec<Item>) {
        items.extend(block.as_assertion().ok().map(|rule| self.assertion(&rule.condition, &rule.message)));
    }

    fn block(&mut self, block: &MergedBlock, items: &mut Vec<Item>) {
        if let Some(Dynamic { iterator, declaration, for_each, labels, content }) = block.as_dynamic() {
            items.push(self.repeated(iterator.into(), Some(declaration), for_each, |this| {
                let mut inner = Vec::from_iter(labels.map(|labels| this.value(labels)));
                this.block(content, &mut inner);
                inner
            }));
        } else if !block.is("dynamic") {
            items.extend(self.values(block));
            block.payload_blocks().for_each(|inner| self.block(inner, items));
        }
    }

    /// Checks `content`, which runs once for each element of `for_each`, with `iterator` in scope.
    fn repeated(
        &mut self,
        iterator: Str,
        declaration: Option<Location>,
        for_each: &SourceExpr,
        content: impl FnOnce(&mut Self) -> Vec<Item>,
    ) -> Item {
        let collection = self.compile(for_each);
        let facts = &collection.facts;
        let (key, value) = access_rule::iteration(if facts.is_null() { &Type::Dynamic } else { &facts.ty })
            .unwrap_or_else(|fault| {
                self.report(fault.at(for_each.location()));
                (Type::Any, Type::Any)
            });
        let (outer_reach, position) = (self.reach, self.extras.len());
        if facts.is_empty() {
            self.reach = Reach::Dead;
        }
        self.extras.push(Extra { name: iterator, facts: facts.entry(key, value), declaration });
        let content = content(self);
        self.extras.pop();
        self.reach = outer_reach;
        Item::Dynamic(Box::new(collection), position, content)
    }
}

/// Runs the items of one block.
pub(crate) struct BodyRun<'a> {
    pub slots: &'a mut Vec<Value>,
    /// The number of definitions, after which the extra slots start.
    pub first_extra: usize,
    pub context: &'a Context<'a>,
}

impl BodyRun<'_> {
    pub fn set_extra(&mut self, position: usize, value: Value) {
        self.slots.resize(self.first_extra + position, Value::NULL);
        self.slots.push(value);
    }

    /// Stops at the first item that fails. `refusal` makes the error of a condition that does not hold.
    pub fn items(&mut self, items: &[Item], refusal: &dyn Fn(&Compiled) -> Diagnostic) -> Result<(), Error> {
        items.iter().try_for_each(|item| match item {
            Item::Value(value) => self.value(value).map(drop),
            Item::Assertion(rule) => self.assertion(rule, refusal),
            Item::WithSelf(position, rule) => {
                self.set_extra(*position, Value::unknown_object());
                self.items(rule, refusal)
            }
            Item::Dynamic(for_each, position, content) => self.dynamic(for_each, *position, content, refusal),
        })
    }

    pub fn value(&self, compiled: &Compiled) -> Result<Value, Error> {
        compiled.run(self.slots, self.context)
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

    fn dynamic(
        &mut self,
        for_each: &Compiled,
        position: usize,
        content: &[Item],
        refusal: &dyn Fn(&Compiled) -> Diagnostic,
    ) -> Result<(), Error> {
        let collection = self.value(for_each)?;
        let Some(elements) = collection.bare().elements() else {
            let ty = if collection.is_null() { Type::Dynamic } else { collection.ty() };
            return if collection.is_known() {
                Err(access_rule::not_iterable(&ty).at(for_each.location()).into())
            } else {
                Ok(())
            };
        };
        elements.iter().enumerate().try_for_each(|(index, element)| {
            self.context.spend(content.len() + 10).map_err(|fault| fault.at(for_each.location()))?;
            let parts = [("key", collection.bare().key_at(index)), ("value", element.clone())];
            self.set_extra(
                position,
                Value::object(parts.map(|(name, part)| (name, part.with_marks(collection.marks())))),
            );
            self.items(content, refusal)
        })
    }
}
