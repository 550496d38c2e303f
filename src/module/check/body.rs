//! Checks the expressions in a top-level block that are not its value: arguments, nested blocks and conditions.

use super::definition::{DefinitionChecker, Extra};
use crate::check::{Compiled, Facts, Reach};
use crate::diagnostic::{Code, Fault, Location};
use crate::module::model::{Argument, Assertion, Dynamic, Item, MergedBlock, Slot};
use crate::types::{Mismatch, Type};
use crate::value::access_rule;

/// The fault of an `error_message` that is null, or has this mismatch.
pub(crate) fn wrong_message(mismatch: Option<Mismatch>) -> Fault {
    not_a_string("`error_message` must be a string", mismatch)
}

/// The fault of a value that is null, or has this mismatch, where `need` says that a string is needed.
pub(crate) fn not_a_string(need: &'static str, mismatch: Option<Mismatch>) -> Fault {
    match mismatch {
        Some(mismatch) => mismatch.into_fault(Code::TypeMismatch, need),
        None => Fault::new(Code::NullValue, need).detail("this is null"),
    }
}

impl DefinitionChecker<'_> {
    /// Checks a top-level block, which runs for each instance of `owner`.
    pub fn body(&mut self, owner: Option<Slot>, block: &MergedBlock) -> Vec<Item> {
        // Its instances have no addresses, so an import may loop over a tuple, as a dynamic block may.
        if let Some(for_each) = block.get("for_each").filter(|_| block.is("import")) {
            let (for_each, position) = (self.compile(for_each), self.extras.len());
            let content = self.with_iterator("each", None, &for_each, |this| {
                this.provider_keys(block);
                this.values(block)
            });
            return vec![Item::Dynamic(Box::new(for_each), position, content)];
        }
        if owner.is_none() {
            self.provider_keys(block);
        }
        let mut items = Vec::new();
        match owner.and_then(|owner| self.provided(owner, block)) {
            Some(configuration) => items.push(Item::Configuration(Box::new(configuration))),
            None if block.is("module") => {
                items.extend(block.payload_arguments().map(|argument| self.value(block, argument)))
            }
            None => self.block(block, &mut items),
        }
        for inner in block.blocks.iter().filter(|inner| inner.schema.is_some()) {
            match inner.kind.text.as_str() {
                "provisioner" | "connection" => self.during_apply(owner, inner),
                "lifecycle" => self.lifecycle(owner, inner, &mut items),
                "assert" => items.extend(self.rule(inner).map(Item::Assertion)),
                "config" => self.block(inner, &mut items),
                _ => {}
            }
        }
        items
    }

    fn lifecycle(&mut self, owner: Option<Slot>, lifecycle: &MergedBlock, items: &mut Vec<Item>) {
        items.extend(self.values(lifecycle));
        for inner in &lifecycle.blocks {
            match inner.kind.text.as_str() {
                "precondition" => items.extend(self.rule(inner).map(Item::Assertion)),
                "postcondition" => {
                    items.extend(self.with_self(owner, |this| this.rule(inner)).map(Item::Postcondition))
                }
                "action_trigger" => self.during_apply(owner, inner),
                _ => {}
            }
        }
    }

    fn values(&mut self, block: &MergedBlock) -> Vec<Item> {
        block.values().map(|argument| self.value(block, argument)).collect()
    }

    fn value(&mut self, block: &MergedBlock, argument: &Argument) -> Item {
        let value = Box::new(match block.meaning_of(&argument.name.text).filter(|_| !block.is("module")) {
            Some(meaning) => self.typed_argument(argument, meaning).value,
            None => self.compile(&argument.value),
        });
        let is_import_id = block.schema.is_some() && block.is("import") && argument.name.text == "id";
        if is_import_id { Item::ImportId(value) } else { Item::Value(value) }
    }

    /// Checks a block that runs only during an apply, and so is never evaluated here.
    fn during_apply(&mut self, owner: Option<Slot>, block: &MergedBlock) {
        let needs = self.needs.len();
        self.with_self(owner, |this| {
            this.values(block);
            block.blocks_of("connection").for_each(|connection| drop(this.values(connection)));
        });
        self.needs.truncate(needs);
    }

    fn with_self<T>(&mut self, owner: Option<Slot>, check: impl FnOnce(&mut Self) -> T) -> T {
        let ty = owner.map_or(Type::Any, |owner| self.blueprint.instance_type(owner));
        self.extras.push(Extra::new("self", Facts::of(ty)));
        let result = check(self);
        self.extras.pop();
        result
    }

    fn rule(&mut self, block: &MergedBlock) -> Option<Box<Assertion<Compiled>>> {
        block.as_assertion().ok().map(|rule| self.assertion(&rule))
    }

    /// Checks the expressions in a block for which no provider's schema is at hand.
    pub(super) fn block(&mut self, block: &MergedBlock, items: &mut Vec<Item>) {
        if let Some(Dynamic { iterator, declaration, for_each, labels, content }) = block.as_dynamic() {
            let (for_each, position) = (self.compile(for_each), self.extras.len());
            let content = self.with_iterator(iterator, Some(declaration), &for_each, |this| {
                let mut inner =
                    Vec::from_iter(labels.map(|labels| Item::Value(Box::new(this.compile(labels)))));
                this.block(content, &mut inner);
                inner
            });
            items.push(Item::Dynamic(Box::new(for_each), position, content));
        } else if !block.is("dynamic") {
            items.extend(self.values(block));
            block.payload_blocks().for_each(|inner| self.block(inner, items));
        }
    }

    /// Checks `content`, which runs once for each element of `for_each`, with `iterator` in scope.
    pub(super) fn with_iterator<T>(
        &mut self,
        iterator: &str,
        declaration: Option<Location>,
        for_each: &Compiled,
        content: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let facts = &for_each.facts;
        let (key, value) = access_rule::iteration(if facts.is_null() { &Type::Dynamic } else { &facts.ty })
            .unwrap_or_else(|fault| {
                self.report(fault.at(for_each.location()));
                (Type::Any, Type::Any)
            });
        let outer_reach = self.reach;
        if facts.is_empty() {
            self.reach = Reach::Dead;
        }
        self.extras.push(Extra { name: iterator.into(), facts: facts.entry(key, value), declaration });
        let content = content(self);
        self.extras.pop();
        self.reach = outer_reach;
        content
    }
}
