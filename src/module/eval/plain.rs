//! Evaluates the blocks of one kind in a plain file, where `dynamic` makes some of them.

use super::body::BodyRun;
use super::instance::{Instance, Run};
use crate::check::Compiled;
use crate::diagnostic::{Code, Error, Fault, Limit};
use crate::module::model::document::{Block, BlockTemplate, Member, Word, value_of};
use crate::module::model::{Checked, Item, Slot};
use crate::types::Type;
use crate::value::{Marks, Value};

impl Instance {
    /// The value of the blocks of a definition. The blocks themselves are kept for reading into Rust types.
    pub(super) fn generate_blocks(
        &mut self,
        slot: Slot,
        checked: &Checked,
        run: &Run<'_>,
    ) -> Result<Value, Error> {
        let [Item::Blocks(templates)] = &checked.items[..] else { return Ok(Value::NULL) };
        let (members, value) = run.context.limits.with_stack(|| {
            let members = self.body_run(run.context).blocks(templates, Marks::NONE)?;
            let value = value_of(&Vec::from_iter(&members))?;
            Ok::<_, Error>((members, value))
        })?;
        self.generated.insert(slot, members);
        Ok(value)
    }
}

impl BodyRun<'_> {
    /// The blocks that the templates make. `marks` are those of the collections that are looped over.
    pub fn blocks(&mut self, templates: &[BlockTemplate], marks: Marks) -> Result<Vec<Member>, Error> {
        let mut members = Vec::new();
        for template in templates {
            let written = &template.written;
            let Some(head) = &template.dynamic else {
                members.push(self.block(template, Word::header(written), marks)?);
                continue;
            };
            let (kind, mut made) = (Word::new(written.generated_kind(), &written.source), Vec::new());
            let collection = self.for_each_element(&head.for_each, head.iterator, |this, collection| {
                let mut header = vec![kind.clone()];
                header.extend(head.labels.as_ref().map_or(Ok(Vec::new()), |labels| this.labels(labels))?);
                made.push(this.block(template, header, marks | collection.marks())?);
                Ok(())
            })?;
            let is_known = collection.is_known() && collection.bare().element_count().is_known();
            members.push(Member::Dynamic { kind, has_labels: head.labels.is_some(), is_known });
            members.extend(made);
        }
        Ok(members)
    }

    fn block(&mut self, template: &BlockTemplate, header: Vec<Word>, marks: Marks) -> Result<Member, Error> {
        let location = template.written.location();
        let bytes = size_of::<Member>() * (template.attributes.len() + template.blocks.len() + header.len());
        self.context.allocate(bytes).map_err(|fault| fault.at(location.clone()))?;
        let mut members = self.blocks(&template.blocks, marks)?;
        for (argument, compiled) in &template.attributes {
            let (name, written) = (Word::new(&argument.name, &argument.value.source), argument.value.clone());
            let value = Some(self.converted(compiled, Ok)?.with_marks(marks));
            members.push(Member::Attribute { name, written, value });
        }
        members.sort_by_key(|member| member.name().location.span.start);
        Ok(Member::Block(Block { header, location, members }))
    }

    /// The labels of a block that `dynamic` makes.
    pub(super) fn labels(&self, labels: &Compiled) -> Result<Vec<Word>, Error> {
        let (value, location) =
            (self.value(labels)?.convert(&Type::list(Type::String)).ok(), labels.location());
        let word =
            |label: &Value| Some(Word { text: label.as_string()?.clone(), location: location.clone() });
        let words: Option<Vec<Word>> =
            value.and_then(|value| value.as_sequence()?.iter().map(word).collect());
        let fault = match words {
            Some(words) if words.len() <= self.context.limits.nesting => return Ok(words),
            Some(_) => self.context.limits.exceeded(Limit::Nesting),
            None => {
                Fault::new(Code::InvalidBlock, "`labels` must hold strings that are known and not sensitive")
            }
        };
        Err(fault.at(location).into())
    }
}
