//! Answers serde's requests for a group of blocks: as a list, a map by label, a struct or an enum.

use serde::de::{self, Deserializer, Expected, Visitor};

use super::entries::Entries;
use super::mistakes;
use super::reader::Reader;
use super::stop::Stop;
use super::tree::{Entry, Group, LABEL, LABELS, Shape};
use crate::module::model::document::Block;
use crate::value::visit_newtype_at;

#[derive(Clone, Copy)]
pub(super) struct Blocks<'r, 't, 'd> {
    pub reader: &'r Reader<'t, 'd>,
    pub entry: &'t Entry<'d>,
    pub group: &'t Group<'d>,
    pub parent: Option<&'t Group<'d>>,
    /// Whether blocks give a probe if serde does not tell what it wants of them.
    pub is_probing: bool,
}

impl<'r, 't, 'd> Blocks<'r, 't, 'd> {
    /// The block, where there must be exactly one.
    fn only(self) -> Result<&'d Block, Stop> {
        match self.group.blocks[..] {
            [block] => Ok(block),
            [] => Err(Stop::Mistake(mistakes::no_block(&self.entry.name))),
            [first, second, ..] => Err(Stop::Mistake(mistakes::duplicate_block(self.group, first, second))),
        }
    }

    /// Fails if the block has more labels left than `taken`.
    fn expect_labels(self, taken: usize) -> Result<(), Stop> {
        match self.group.labels().get(taken) {
            Some(label) => Err(Stop::Mistake(mistakes::extra_label(self.group.blocks[0], label))),
            None => Ok(()),
        }
    }

    /// For where serde tells which shape it wants.
    fn without_probes(self) -> Self {
        Self { is_probing: false, ..self }
    }

    /// A struct whose fields serde does not tell, because it has `flatten` or is an enum with a tag.
    fn buffered_struct<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.only()?;
        self.group.is_buffered.set(true);
        let this = Self { is_probing: !self.group.is_probed.get(), ..self };
        visitor.visit_map(Entries::fields(this, self.group.body(None)))
    }

    /// The entries by label, or those of the only body.
    fn map_entries(self) -> Result<&'t [Entry<'d>], Stop> {
        if self.group.blocks.is_empty() || !self.group.labels().is_empty() {
            return Ok(self.group.by_label());
        }
        self.only().map(|_| self.group.body(Some(&[])))
    }

    fn not_a_block<T>(self) -> Result<T, Stop> {
        let block = self.group.blocks.first().copied().map_or_else(|| self.only(), Ok)?;
        Err(Stop::Mistake(match block.header.last().filter(|_| self.group.depth > 1) {
            Some(label) => mistakes::extra_label(block, label),
            None => mistakes::not_an_argument(block),
        }))
    }
}

/// What serde's derived code says that it expects is the only sign of which type is asking.
fn expects(visitor: &dyn Expected, start: &str) -> bool {
    visitor.to_string().starts_with(start)
}

macro_rules! refuse {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'t>>(self, _: V) -> Result<V::Value, Stop> {
            self.not_a_block()
        }
    )*};
}

impl<'t> Deserializer<'t> for Blocks<'_, 't, '_> {
    type Error = Stop;

    fn deserialize_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value, Stop> {
        if expects(&visitor, "internally tagged enum") {
            return self.buffered_struct(visitor);
        }
        let group = self.group;
        let this = Self { is_probing: self.is_probing && !group.is_probed.get(), ..self };
        let is_tuple = group.blocks.len() != 1 && group.labels().is_empty();
        match group.wanted.get() {
            None if this.is_probing => visitor.visit_str(&self.reader.probe(self.entry, self.parent)),
            Some(Shape::List) => visitor.visit_seq(Entries::all(this, group.one_by_one())),
            Some(Shape::Struct) => {
                self.only()?;
                visitor.visit_map(Entries::all(this, group.body(None)))
            }
            _ if is_tuple => visitor.visit_seq(Entries::all(this, group.one_by_one())),
            _ => visitor.visit_map(Entries::all(this, self.map_entries()?)),
        }
    }

    fn deserialize_option<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value, Stop> {
        if self.group.blocks.is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'t>>(self, name: &str, visitor: V) -> Result<V::Value, Stop> {
        visit_newtype_at(name, || Some(self.entry.location()), self, visitor)
    }

    fn deserialize_seq<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value, Stop> {
        // An element is one block, and reading that as a list again would never end.
        if self.parent.is_none() || self.entry.is_element {
            return self.not_a_block();
        }
        visitor.visit_seq(Entries::resumed(self.without_probes(), self.group.one_by_one()))
    }

    fn deserialize_tuple<V: Visitor<'t>>(self, length: usize, visitor: V) -> Result<V::Value, Stop> {
        if self.parent.is_none() || self.entry.is_element {
            return self.not_a_block();
        }
        if self.group.blocks.len() != length {
            return Err(de::Error::invalid_length(self.group.blocks.len(), &&*format!("{length} blocks")));
        }
        visitor.visit_seq(Entries::fields(self.without_probes(), self.group.one_by_one()))
    }

    fn deserialize_tuple_struct<V: Visitor<'t>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value, Stop> {
        if expects(&visitor, "struct ") {
            return self.buffered_struct(visitor);
        }
        let entries = self.map_entries()?;
        self.group.is_map.set(self.parent.is_some() && self.group.labels().is_empty());
        visitor.visit_map(Entries::resumed(self.without_probes(), entries))
    }

    fn deserialize_struct<V: Visitor<'t>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let group = self.group;
        let taken = if fields.contains(&LABELS) { usize::MAX } else { usize::from(fields.contains(&LABEL)) };
        // Labels may name the fields.
        let is_field = |entry: &Entry<'_>| fields.contains(&entry.name.text.as_str());
        if taken == 0 && !group.labels().is_empty() && group.by_label().iter().any(is_field) {
            return visitor.visit_map(Entries::fields(self.without_probes(), group.by_label()));
        }
        self.expect_labels(taken)?;
        self.only()?;
        visitor.visit_map(Entries::fields(self.without_probes(), group.body(Some(fields))))
    }

    /// The variant is the next label, or else the only attribute or block inside.
    fn deserialize_enum<V: Visitor<'t>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Stop> {
        let block = self.only()?;
        match self.map_entries()? {
            entries @ [_] => visitor.visit_enum(Entries::fields(self.without_probes(), entries)),
            _ => Err(Stop::Mistake(mistakes::missing_label(block))),
        }
    }

    fn deserialize_unit<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.expect_labels(0)?;
        let block = self.only()?;
        match self.group.body(Some(&[])).first() {
            Some(entry) => Err(Stop::Mistake(mistakes::unknown_field(entry, Some(block), &[]))),
            None => visitor.visit_unit(),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'t>>(self, _: &str, visitor: V) -> Result<V::Value, Stop> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_unit()
    }

    refuse! {
        deserialize_bool deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f32
        deserialize_f64 deserialize_char deserialize_str deserialize_string deserialize_bytes
        deserialize_byte_buf deserialize_identifier
    }
}
