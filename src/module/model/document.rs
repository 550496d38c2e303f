//! The blocks of a plain file once they are evaluated, in the order and with the places that values lose.

use std::sync::Arc;

use indexmap::IndexMap;

use super::configuration::DynamicHead;
use super::merged_block::MergedBlock;
use super::source_expr::{Argument, SourceExpr};
use crate::check::Compiled;
use crate::diagnostic::{Code, Diagnostic, Fault, Location, Source};
use crate::module::plain_files::PlainFiles;
use crate::syntax::Name;
use crate::text::Str;
use crate::types::Type;
use crate::value::Value;

/// An attribute's name, a block's kind or a label.
#[derive(Clone)]
pub(crate) struct Word {
    pub text: Str,
    pub location: Location,
}

impl Word {
    pub fn new(name: &Name, source: &Source) -> Self {
        Self { text: name.text.as_str().into(), location: source.at(name.span) }
    }

    /// The kind and the labels of a block.
    pub fn header(block: &MergedBlock) -> Vec<Self> {
        std::iter::once(&block.kind).chain(&block.labels).map(|name| Self::new(name, &block.source)).collect()
    }
}

#[derive(Clone)]
pub(crate) struct Block {
    /// The kind, and then the labels.
    pub header: Vec<Word>,
    pub location: Location,
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub(crate) enum Member {
    /// It has no value if its evaluation failed.
    Attribute {
        name: Word,
        written: SourceExpr,
        value: Option<Value>,
    },
    Block(Block),
    /// Stands before the blocks that a `dynamic` block has made, which may be none.
    Dynamic {
        kind: Word,
        has_labels: bool,
        is_known: bool,
    },
    /// Blocks that could not be evaluated.
    Failed(Word),
}

impl Member {
    pub fn name(&self) -> &Word {
        match self {
            Self::Attribute { name, .. } | Self::Dynamic { kind: name, .. } | Self::Failed(name) => name,
            Self::Block(block) => &block.header[0],
        }
    }

    pub fn as_block(&self) -> Option<&Block> {
        if let Self::Block(block) = self { Some(block) } else { None }
    }
}

impl MergedBlock {
    /// The kind of block that this one stands for in a plain file.
    pub fn plain_kind(&self, options: PlainFiles) -> &Name {
        if options.has_dynamic_blocks { self.generated_kind() } else { &self.kind }
    }
}

/// A block that is evaluated in one go with all of its kind, because `dynamic` makes some of them.
pub(crate) struct BlockTemplate {
    pub written: Arc<MergedBlock>,
    pub dynamic: Option<DynamicHead>,
    pub attributes: Vec<(Argument, Compiled)>,
    pub blocks: Vec<BlockTemplate>,
}

/// Items by a text that each has, in the order in which each text first comes.
pub(crate) fn grouped<'a, T>(
    items: impl IntoIterator<Item = T>,
    text: impl Fn(&T) -> &'a Str,
) -> IndexMap<&'a Str, Vec<T>> {
    let mut groups = IndexMap::<_, Vec<T>>::new();
    items.into_iter().for_each(|item| groups.entry(text(&item)).or_default().push(item));
    groups
}

/// The value of the members that have one name, by the same rules as for blocks that are all written out.
pub(crate) fn value_of(members: &[&Member]) -> Result<Value, Diagnostic> {
    let (mut is_repeated, mut is_labelled) = (false, false);
    for member in members {
        match member {
            Member::Attribute { value, .. } if members.len() == 1 => {
                return Ok(value.clone().unwrap_or(Value::UNKNOWN));
            }
            Member::Attribute { name, .. } => {
                let block = members.iter().find(|other| !std::ptr::eq(**other, *member)).unwrap_or(member);
                return Err(same_name(&name.location, block.name().location.clone()));
            }
            Member::Dynamic { is_known: false, .. } | Member::Failed(_) => {
                return Ok(Value::unknown(&Type::Dynamic));
            }
            Member::Dynamic { has_labels, .. } => (is_repeated, is_labelled) = (true, *has_labels),
            Member::Block(_) => {}
        }
    }
    let blocks: Vec<&Block> = members.iter().filter_map(|member| member.as_block()).collect();
    same_label_count(blocks.iter().map(|block| (block.header.len() - 1, block.location.clone())))?;
    match blocks.first().map_or(is_labelled, |first| first.header.len() > 1) {
        true if blocks.is_empty() => Ok(Value::object::<Str>([])),
        // How many blocks `dynamic` makes must not decide between an object and a tuple.
        false if is_repeated => bodies(&blocks).map(Value::tuple),
        _ => nested(&blocks, 1),
    }
}

/// Blocks whose headers agree in the words before `depth`.
fn nested(blocks: &[&Block], depth: usize) -> Result<Value, Diagnostic> {
    if depth == blocks[0].header.len() {
        let mut bodies = bodies(blocks)?;
        return Ok(if bodies.len() == 1 { bodies.remove(0) } else { Value::tuple(bodies) });
    }
    let by_label = grouped(blocks.iter().copied(), |block| &block.header[depth].text).into_iter();
    let entries = by_label.map(|(label, blocks)| Ok((label.clone(), nested(&blocks, depth + 1)?)));
    entries.collect::<Result<Vec<_>, _>>().map(Value::object)
}

fn bodies(blocks: &[&Block]) -> Result<Vec<Value>, Diagnostic> {
    let body = |block: &&Block| {
        let by_name = grouped(&block.members, |member| &member.name().text).into_iter();
        let entries = by_name.map(|(name, members)| Ok((name.clone(), value_of(&members)?)));
        entries.collect::<Result<Vec<_>, _>>().map(Value::object)
    };
    blocks.iter().map(body).collect()
}

pub(crate) fn same_name(attribute: &Location, block: Location) -> Diagnostic {
    Fault::new(Code::Duplicate, "an attribute and a block have the same name")
        .related(attribute.clone(), "the attribute is here")
        .at(block)
}

/// Fails at a block that has more or fewer labels than most of its kind.
pub(crate) fn same_label_count(
    blocks: impl Iterator<Item = (usize, Location)> + Clone,
) -> Result<(), Diagnostic> {
    let mut tally = IndexMap::<usize, (usize, Location)>::new();
    blocks.clone().for_each(|(labels, location)| tally.entry(labels).or_insert((0, location)).0 += 1);
    let Some((&usual, (_, example))) = tally.iter().rev().max_by_key(|(_, (blocks, _))| *blocks) else {
        return Ok(());
    };
    let Some((labels, location)) = { blocks }.find(|(labels, _)| *labels != usual) else { return Ok(()) };
    let summary = if labels < usual { LACKS_LABEL } else { EXTRA_LABEL };
    Err(Fault::new(Code::InvalidBlock, summary)
        .detail(format_args!("this has {labels}, but blocks of one kind must have the same number"))
        .related(example.clone(), format!("this has {usual}"))
        .at(location))
}

pub(crate) const LACKS_LABEL: &str = "the block lacks a label";
pub(crate) const EXTRA_LABEL: &str = "the block has too many labels";
