//! The blocks of a document as groups and entries, with what earlier passes have learnt about each.

use std::cell::{Cell, OnceCell, RefCell};

use crate::diagnostic::Location;
use crate::module::model::SourceExpr;
use crate::module::model::document::{Block, Member, Word, grouped};
use crate::value::Value;

/// The fields that take a block's next label, all of its remaining labels, and the blocks that no other
/// field takes.
pub(super) const LABEL: &str = "$label";
pub(super) const LABELS: &str = "$labels";
pub(super) const BLOCKS: &str = "$blocks";

/// Something that a field, a map's value or a list's element is read from.
pub(super) struct Entry<'d> {
    pub name: Word,
    pub content: Content<'d>,
    pub state: Cell<State>,
    /// Whether it is one block of a list.
    pub is_element: bool,
    /// An attribute's value without its marks, if secrets are to be read.
    pub revealed: OnceCell<Value>,
}

pub(super) enum Content<'d> {
    Attribute(&'d Value, &'d SourceExpr),
    /// One label, or a tuple of them.
    Label(Value),
    Blocks(Group<'d>),
    /// Blocks of which even the number is not known yet.
    Unknown,
    /// Its evaluation has failed, and that is reported.
    Failed,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Untried,
    /// It has failed, so a field gets a stand-in for it.
    Failed,
    /// It is left out, since not even a stand-in will do.
    Omitted,
}

/// Blocks whose headers agree in the words before `depth`.
pub(super) struct Group<'d> {
    pub blocks: Vec<&'d Block>,
    pub depth: usize,
    /// The entries of each [`Arrangement`], made when first asked for.
    arrangements: [OnceCell<Vec<Entry<'d>>>; 3],
    /// The required fields that its body lacks, and whether each can have a stand-in.
    pub missing: RefCell<Vec<(&'static str, bool)>>,
    /// The entry of a list or a map that was read last. Those before it have been dealt with.
    pub resume_at: Cell<usize>,
    /// What the type has turned out to want, where serde hides that.
    pub wanted: Cell<Option<Shape>>,
    /// Whether serde buffers its entries before it tells what they must be.
    pub is_buffered: Cell<bool>,
    /// Whether its body is read as a map, as the blocks would be if they had a label.
    pub is_map: Cell<bool>,
    /// Whether nothing more can be learnt by probing it.
    pub is_probed: Cell<bool>,
}

#[derive(Clone, Copy)]
enum Arrangement {
    /// An entry for each distinct next label.
    ByLabel,
    /// An entry for each block.
    OneByOne,
    /// An entry for each attribute and kind of block in the only block.
    Body,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    List,
    Struct,
    /// The shape that the blocks have in an expression: an object by label, one body, or a tuple of bodies.
    Natural,
}

impl<'d> Entry<'d> {
    pub fn new(name: Word, content: Content<'d>) -> Self {
        let state = if matches!(content, Content::Failed) { State::Failed } else { State::Untried };
        Self { name, content, state: Cell::new(state), is_element: false, revealed: OnceCell::new() }
    }

    pub fn group(&self) -> Option<&Group<'d>> {
        if let Content::Blocks(group) = &self.content { Some(group) } else { None }
    }

    /// The value, or the header of the first block.
    pub fn location(&self) -> Location {
        match &self.content {
            Content::Attribute(_, written) => written.location(),
            Content::Blocks(Group { blocks, .. }) if let Some(first) = blocks.first() => {
                first.location.clone()
            }
            _ => self.name.location.clone(),
        }
    }

    /// The first entry below this one, in the order of writing, that has been read and meets `test`.
    pub fn find(&self, test: &impl Fn(&Entry<'d>) -> bool) -> Option<&Entry<'d>> {
        let entries = || self.group().into_iter().flat_map(Group::entries_so_far);
        let untried = || entries().filter(|entry| entry.state.get() == State::Untried);
        untried().find(|entry| test(entry)).or_else(|| untried().find_map(|entry| entry.find(test)))
    }
}

impl<'d> Group<'d> {
    pub fn new(blocks: Vec<&'d Block>, depth: usize) -> Self {
        let (arrangements, missing, resume_at, wanted, is_buffered, is_map, is_probed) = Default::default();
        Self { blocks, depth, arrangements, missing, resume_at, wanted, is_buffered, is_map, is_probed }
    }

    /// The labels of the first block that no map or enum has taken.
    pub fn labels(&self) -> &'d [Word] {
        self.blocks.first().map_or(&[], |block| &block.header[self.depth..])
    }

    pub fn entries_so_far(&self) -> impl Iterator<Item = &Entry<'d>> {
        self.arrangements.iter().filter_map(OnceCell::get).flatten()
    }

    pub fn by_label(&self) -> &[Entry<'d>] {
        self.arrangements[Arrangement::ByLabel as usize].get_or_init(|| {
            let groups = grouped(self.blocks.iter().copied(), |block| &block.header[self.depth].text);
            groups.into_values().map(|blocks| self.subgroup(blocks, self.depth + 1)).collect()
        })
    }

    pub fn one_by_one(&self) -> &[Entry<'d>] {
        let element =
            |block: &&'d Block| Entry { is_element: true, ..self.subgroup(vec![block], self.depth) };
        self.arrangements[Arrangement::OneByOne as usize]
            .get_or_init(|| self.blocks.iter().map(element).collect())
    }

    fn subgroup(&self, blocks: Vec<&'d Block>, depth: usize) -> Entry<'d> {
        let name = blocks[0].header[depth.saturating_sub(1)].clone();
        Entry::new(name, Content::Blocks(Group::new(blocks, depth)))
    }

    /// The entries of the first block. `fields` are those of the struct that reads it, if serde tells them.
    pub fn body(&self, fields: Option<&[&str]>) -> &[Entry<'d>] {
        self.arrangements[Arrangement::Body as usize].get_or_init(|| {
            let Some(block) = self.blocks.first() else { return Vec::new() };
            let mut entries = self.label_entries(block, fields);
            let takes_rest = fields.filter(|fields| fields.contains(&BLOCKS));
            let (rest, named): (Vec<_>, Vec<_>) = block.members.iter().partition(|member| {
                matches!(member, Member::Block(_) | Member::Dynamic { is_known: true, .. })
                    && takes_rest.is_some_and(|fields| !fields.contains(&member.name().text.as_str()))
            });
            let groups = grouped(named, |member| &member.name().text).into_values();
            entries.extend(groups.map(|members| Entry::new(members[0].name().clone(), content(&members, 1))));
            let name = Word { text: BLOCKS.into(), location: block.location.clone() };
            entries.extend(takes_rest.map(|_| Entry::new(name, content(&rest, 0))));
            entries
        })
    }

    fn label_entries(&self, block: &Block, fields: Option<&[&str]>) -> Vec<Entry<'d>> {
        let entry = |field: &str, value: Value, location: &Location| {
            Entry::new(Word { text: field.into(), location: location.clone() }, Content::Label(value))
        };
        let (mut labels, mut entries) = (self.labels(), Vec::new());
        if fields.map_or(labels.len() == 1, |fields| fields.contains(&LABEL)) {
            // The value of a map can ask for its own key.
            let label = labels.split_off_first().or(block.header.get(1..).and_then(<[Word]>::last));
            entries.extend(label.map(|label| entry(LABEL, label.text.clone().into(), &label.location)));
        }
        if fields.map_or(!labels.is_empty(), |fields| fields.contains(&LABELS)) {
            let texts = Value::tuple(labels.iter().map(|label| label.text.clone().into()));
            entries.push(entry(LABELS, texts, &block.location));
        }
        entries
    }
}

/// What the members of one name hold.
fn content<'d>(members: &[&'d Member], depth: usize) -> Content<'d> {
    let other = members.iter().find_map(|member| match member {
        Member::Attribute { value: Some(value), written, .. } => Some(Content::Attribute(value, written)),
        Member::Attribute { .. } | Member::Failed(_) => Some(Content::Failed),
        Member::Dynamic { is_known: false, .. } => Some(Content::Unknown),
        Member::Dynamic { .. } | Member::Block(_) => None,
    });
    let blocks = || members.iter().filter_map(|member| member.as_block()).collect();
    other.unwrap_or_else(|| Content::Blocks(Group::new(blocks(), depth)))
}
