//! Evaluates the body of a block to the object that it configures.

use super::body::BodyRun;
use crate::diagnostic::{Code, Diagnostic, Error, Fault};
use crate::function::Context;
use crate::module::model::{
    BlockGroup, Configuration, DynamicHead, GroupMember, TypedArgument, only_computed,
};
use crate::schema::Presence;
use crate::text::Str;
use crate::value::{Marks, Value};

impl BodyRun<'_> {
    /// The block's object as it is written, with null for each argument that is left out.
    pub fn configuration(&mut self, configuration: &Configuration) -> Result<Value, Error> {
        let Configuration { schema, arguments, groups, error } = configuration;
        if let Some(error) = error {
            return Err(error.clone().into());
        }
        let (mut attributes, mut errors, context) = (schema.unset_attributes(), Vec::new(), self.context);
        let is_lenient = self.is_lenient;
        // The parts are independent of each other, so all their errors are reported.
        let mut keep = |position: usize, outcome: Result<Value, Error>| {
            match outcome {
                Ok(value) => attributes[position] = value,
                Err(error) if error.code().is_fatal() => return Err(error),
                Err(_) if is_lenient => attributes[position] = Value::unknown(&attributes[position].ty()),
                Err(error) => errors.extend(error),
            }
            Ok(())
        };
        for argument in arguments {
            keep(
                argument.position,
                self.converted(&argument.value, |value| Ok(accept(argument, &value, context)?)),
            )?;
        }
        for group in groups {
            keep(group.position, self.group(group))?;
        }
        Error::unless_clean(errors)?;
        let object = Value::object_from(schema.keys().clone(), attributes.into_iter());
        context.spend_on_bytes(object.own_weight())?;
        context.allocate(object.own_weight())?;
        Ok(object)
    }

    /// The value that all blocks of one kind make. It is unknown if their number is.
    fn group(&mut self, group: &BlockGroup) -> Result<Value, Error> {
        let (mut blocks, mut is_known, mut too_many) = (Vec::new(), true, None);
        for member in &group.members {
            match &member.dynamic {
                None => blocks.push((member.label.clone(), self.configuration(&member.content)?)),
                Some(head) => is_known &= self.expand(head, member, &mut blocks)?,
            }
            too_many = too_many.or_else(|| group.too_many(blocks.len(), member));
        }
        if !is_known {
            return Ok(Value::unknown(&group.schema.implied_type()));
        }
        match too_many.or_else(|| group.too_few(blocks.len())) {
            Some(error) => Err(error.into()),
            None => Ok(group.schema.gather(blocks)),
        }
    }

    /// Adds the blocks that a `dynamic` block makes, and tells whether those are all.
    fn expand(
        &mut self,
        head: &DynamicHead,
        member: &GroupMember,
        blocks: &mut Vec<(Str, Value)>,
    ) -> Result<bool, Error> {
        let collection = self.for_each_element(&head.for_each, head.iterator, |this, collection| {
            let label = this.label(head)?;
            blocks.push((label, this.configuration(&member.content)?.with_marks(collection.marks())));
            Ok(())
        })?;
        Ok(collection.is_known() && collection.bare().element_count().is_known())
    }

    fn label(&self, head: &DynamicHead) -> Result<Str, Error> {
        let Some(labels) = &head.labels else { return Ok(Str::default()) };
        match &self.labels(labels)?[..] {
            [label] => Ok(label.text.clone()),
            _ => Err(Fault::new(Code::InvalidBlock, "`labels` must hold one string")
                .at(labels.location())
                .into()),
        }
    }
}

/// The value of an argument, converted to its type.
fn accept(argument: &TypedArgument, given: &Value, context: &Context<'_>) -> Result<Value, Diagnostic> {
    let here = |fault: Fault| fault.at(argument.written.value.location());
    if argument.is_stored && given.deep_marks().has(Marks::EPHEMERAL) {
        return Err(here(
            Fault::new(Code::EphemeralArgument, "an ephemeral value cannot be stored")
                .detail(format_args!("`{}` is saved in the state and in plans", argument.written.name.text))
                .help("use a write-only argument, whose name usually ends in `_wo`"),
        ));
    }
    match argument.presence {
        Presence::Required if given.is_null() => return Err(argument.null_refused()),
        Presence::Computed if given.is_certainly_not_null() => {
            return Err(only_computed(&argument.written.name.text).at(argument.written.location()));
        }
        _ => {}
    }
    let cost = given.conversion_cost(&argument.constraint);
    context.spend_on_bytes(cost).and_then(|()| context.allocate(cost)).map_err(here)?;
    let converted = context.limits.with_stack(|| given.convert(&argument.constraint));
    converted.map_err(|mismatch| argument.misfit(mismatch, given.deep_marks().any()))
}
