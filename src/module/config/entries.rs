//! Hands the entries of a group to serde one by one.

use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::blocks::Blocks;
use super::mistakes;
use super::stop::{Clue, Stop};
use super::tree::{Entry, State};
use crate::value::{Misfit, decode_key};

pub(super) struct Entries<'r, 't, 'd> {
    blocks: Blocks<'r, 't, 'd>,
    entries: &'t [Entry<'d>],
    /// Past the entries come the group's missing fields.
    next: usize,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// All are needed, so one that has failed gets a stand-in.
    Fields,
    /// One that has failed is left out.
    All,
    /// The same, and those that are dealt with need not be read again.
    Resumed,
}

impl<'r, 't, 'd> Entries<'r, 't, 'd> {
    pub fn fields(blocks: Blocks<'r, 't, 'd>, entries: &'t [Entry<'d>]) -> Self {
        Self { blocks, entries, next: 0, kind: Kind::Fields }
    }

    pub fn all(blocks: Blocks<'r, 't, 'd>, entries: &'t [Entry<'d>]) -> Self {
        Self { blocks, entries, next: 0, kind: Kind::All }
    }

    pub fn resumed(blocks: Blocks<'r, 't, 'd>, entries: &'t [Entry<'d>]) -> Self {
        let next = if blocks.reader.resumes.get() { blocks.group.resume_at.get() } else { 0 };
        if next > 0 {
            blocks.reader.note_gap();
        }
        Self { blocks, entries, next, kind: Kind::Resumed }
    }

    /// Moves on to the next entry that is to be read.
    fn peek(&mut self) -> Option<&'t Entry<'d>> {
        loop {
            let entry = self.entries.get(self.next)?;
            match entry.state.get() {
                State::Untried => return Some(entry),
                State::Failed if self.kind == Kind::Fields => return Some(entry),
                State::Failed | State::Omitted => self.blocks.reader.note_gap(),
            }
            self.next += 1;
        }
    }

    /// Moves on to the next missing field that can have a stand-in.
    fn peek_missing(&mut self) -> Option<&'static str> {
        let missing = self.blocks.group.missing.borrow();
        let later = missing.iter().skip(self.next - self.entries.len());
        self.next += later.take_while(|(_, has_stand_in)| !has_stand_in).count();
        missing
            .get(self.next - self.entries.len())
            .map(|(name, _)| *name)
            .filter(|_| self.kind == Kind::Fields)
    }

    fn read<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        let Blocks { reader, group, is_probing, .. } = self.blocks;
        let index = self.next;
        self.next += 1;
        let Some(entry) = self.entries.get(index) else {
            let refuse = |_: &Stop| group.missing.borrow_mut()[index - self.entries.len()].1 = false;
            return reader.stand_in(seed).inspect_err(refuse);
        };
        if self.kind == Kind::Resumed {
            group.resume_at.set(index);
        }
        reader.entry(entry, Some(group), seed, is_probing)
    }

    fn key<S: DeserializeSeed<'t>>(&self, entry: &'t Entry<'d>, seed: S) -> Result<S::Value, Stop> {
        let Blocks { reader, group, .. } = self.blocks;
        let block = group.blocks.first().copied();
        let error = if self.kind == Kind::Fields {
            match seed.deserialize(entry.name.text.as_str().into_deserializer()) {
                Ok(key) => return Ok(key),
                Err(Stop::Objection(_, Clue::UnknownField(_, fields))) => {
                    mistakes::unknown_field(entry, block, fields)
                }
                Err(Stop::Objection(fault, _)) => mistakes::wrong_name(fault, entry),
                Err(other) => return Err(other),
            }
        } else {
            match decode_key(&entry.name.text, seed) {
                Ok(key) => return Ok(key),
                Err(Misfit { fault, .. }) => mistakes::wrong_name(fault, entry),
            }
        };
        Err(reader.fail(entry, State::Omitted, error))
    }
}

impl<'t> de::SeqAccess<'t> for Entries<'_, 't, '_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>, Stop> {
        self.peek().map(|_| self.read(seed)).transpose()
    }
}

impl<'t> de::MapAccess<'t> for Entries<'_, 't, '_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>, Stop> {
        match self.peek() {
            Some(entry) => self.key(entry, seed).map(Some),
            None => self.peek_missing().map(|name| seed.deserialize(name.into_deserializer())).transpose(),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        self.read(seed)
    }
}

impl<'t> de::EnumAccess<'t> for Entries<'_, 't, '_> {
    type Error = Stop;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'t>>(mut self, seed: S) -> Result<(S::Value, Self), Stop> {
        let entry = self.peek().ok_or_else(|| de::Error::custom("the variant has a mistake"))?;
        Ok((self.key(entry, seed)?, self))
    }
}

impl<'t> de::VariantAccess<'t> for Entries<'_, 't, '_> {
    type Error = Stop;

    fn unit_variant(mut self) -> Result<(), Stop> {
        self.read(std::marker::PhantomData)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'t>>(mut self, seed: S) -> Result<S::Value, Stop> {
        self.read(seed)
    }

    fn tuple_variant<V: Visitor<'t>>(mut self, length: usize, visitor: V) -> Result<V::Value, Stop> {
        self.read(VariantData::Tuple(length, visitor))
    }

    fn struct_variant<V: Visitor<'t>>(
        mut self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.read(VariantData::Struct(fields, visitor))
    }
}

/// Asks for the data of a variant: a struct with these fields, or a tuple of this length.
enum VariantData<V> {
    Struct(&'static [&'static str], V),
    Tuple(usize, V),
}

impl<'t, V: Visitor<'t>> DeserializeSeed<'t> for VariantData<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'t>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        match self {
            Self::Struct(fields, visitor) => deserializer.deserialize_struct("", fields, visitor),
            Self::Tuple(length, visitor) => deserializer.deserialize_tuple(length, visitor),
        }
    }
}
