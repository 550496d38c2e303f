//! Builds a value from the events of a decoder, without recursion and within the limits.

use std::borrow::Cow;

use indexmap::IndexMap;

use super::Value;
use super::access_rule::{BYTE_ORDER_MARK, WITHOUT_BYTE_ORDER_MARK};
use crate::diagnostic::{Code, Fault, Limit, Limits, Position, Source};
use crate::text::{Keys, Str, same_text, swaps_for};

/// An object with more keys than this is unlikely to have the same keys as another, so they are not shared.
const MOST_SHARED_KEYS: usize = 64;

/// This many different kinds of record are remembered.
const MOST_LAYOUTS: usize = 4096;

/// Why a text could not be decoded, and the byte offset at which that showed.
#[derive(Debug)]
pub(crate) struct DecodeError {
    pub offset: usize,
    pub fault: Fault,
}

impl DecodeError {
    /// The fault of a function whose first argument is the `text` that was decoded. `need` says what is wanted.
    pub fn in_argument(self, text: &str, need: &'static str) -> Fault {
        if self.fault.is_fatal() {
            return self.fault;
        }
        if text.starts_with(BYTE_ORDER_MARK) && self.offset <= BYTE_ORDER_MARK.len_utf8() {
            return Fault::argument(0, need)
                .detail("it starts with a byte order mark")
                .help(WITHOUT_BYTE_ORDER_MARK);
        }
        let Position { line, column, .. } = Source::new("", text).position(self.offset);
        let place = format_args!("this is at line {line}, column {column} of the string");
        self.fault.restate(Code::InvalidArgument, need).note(place).blame(0)
    }
}

/// How the entries of an object, as they are written, become sorted ones.
struct Layout {
    keys: Keys,
    /// For each key, the position of the last entry that has it.
    sources: Vec<usize>,
    /// For each key in turn, the position to swap its value in from.
    swaps: Vec<usize>,
}

impl Layout {
    fn of(names: &[Cow<'_, str>]) -> Self {
        let (keys, sources) = Keys::split(names.iter().map(|name| Str::from(&**name)).zip(0..).collect());
        Self { keys, swaps: swaps_for(sources.iter().copied()), sources }
    }
}

/// The tuples and objects that are open, and their elements so far.
pub(crate) struct Assembler<'a> {
    limits: &'a Limits,
    room: usize,
    /// Where the elements of each open container start in `values`.
    starts: Vec<usize>,
    values: Vec<Value>,
    names: Vec<Cow<'a, str>>,
    layouts: IndexMap<Vec<Cow<'a, str>>, Layout, foldhash::fast::RandomState>,
    /// The positions of recent layouts, by their objects' depth and size. Records mostly follow their like.
    recent: [usize; 32],
}

impl<'a> Assembler<'a> {
    /// An assembler for a value that may take `room` bytes.
    pub fn new(limits: &'a Limits, room: usize) -> Self {
        let (starts, values, names, layouts, recent) = Default::default();
        Self { limits, room, starts, values, names, layouts, recent }
    }

    /// How many containers are open.
    #[inline]
    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    /// Starts a tuple or an object.
    #[inline]
    pub fn open(&mut self) -> Result<(), Fault> {
        self.starts.push(self.values.len());
        if self.starts.len() > self.limits.depth { Err(self.limits.exceeded(Limit::Depth)) } else { Ok(()) }
    }

    /// Names the next element of the open object.
    #[inline]
    pub fn key(&mut self, name: Cow<'a, str>) {
        push_in_place(&mut self.names, name);
    }

    /// Adds an element that was not assembled here.
    #[inline(always)]
    pub fn push(&mut self, value: Value) -> Result<(), Fault> {
        let bytes = value.weight();
        self.place(value, bytes)
    }

    #[inline(always)]
    fn place(&mut self, value: Value, bytes: usize) -> Result<(), Fault> {
        push_in_place(&mut self.values, value);
        self.room = self.room.checked_sub(bytes).ok_or_else(|| self.limits.exceeded(Limit::Memory))?;
        Ok(())
    }

    /// Ends the innermost container, as a tuple.
    pub fn close_tuple(&mut self) -> Result<(), Fault> {
        let start = self.starts.pop().unwrap_or_default();
        let elements = size_of_val(&self.values[start..]);
        let tuple = Value::tuple_from(self.values.drain(start..));
        let bytes = tuple.own_weight() - elements + size_of::<Value>();
        self.place(tuple, bytes)
    }

    /// Ends the innermost container, as an object. Of entries with one key the last wins, if `may_replace`,
    /// which is given the key, an earlier value and the last one, does not object.
    pub fn close_object(
        &mut self,
        may_replace: impl Fn(&str, &Value, &Value) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let start = self.starts.pop().unwrap_or_default();
        let values = &mut self.values[start..];
        let first_name = self.names.len() - values.len();
        let names = &self.names[first_name..];
        let recent = &mut self.recent[(7 * self.starts.len() + names.len()) % 32];
        let are_same = |known: &[Cow<'_, str>]| {
            known.len() == names.len() && known.iter().zip(names).all(|(a, b)| same_text(a, b))
        };
        let Layout { keys, sources, swaps } = match self.layouts.get_index(*recent) {
            Some((known, layout)) if are_same(known) => layout,
            _ if names.len() > MOST_SHARED_KEYS => &Layout::of(names),
            _ if let Some((position, _, layout)) = self.layouts.get_full(names) => {
                *recent = position;
                layout
            }
            _ if self.layouts.len() == MOST_LAYOUTS => &Layout::of(names),
            _ => self.layouts.entry(names.to_vec()).or_insert(Layout::of(names)),
        };
        if keys.len() < names.len() {
            for (index, name) in names.iter().enumerate() {
                let last = keys.position(&Str::from(&**name)).map(|position| sources[position]);
                if let Some(last) = last.filter(|&last| last != index) {
                    may_replace(name, &values[index], &values[last])?;
                }
            }
        }
        swaps.iter().enumerate().for_each(|(index, &source)| values.swap(index, source));
        self.values.truncate(start + keys.len());
        let object = Value::object_from(keys.clone(), self.values.drain(start..));
        let bytes =
            object.own_weight() - size_of::<Value>() * keys.len() + size_of::<Value>() + keys.weight();
        self.names.truncate(first_name);
        self.place(object, bytes)
    }

    /// The element that was added or closed last. Once nothing is open, it is the whole value.
    pub fn last(&self) -> Value {
        self.values.last().cloned().unwrap_or(Value::NULL)
    }

    /// Takes the last element back. Its room stays counted.
    #[cfg(feature = "yaml")]
    pub fn take_last(&mut self) -> Value {
        self.values.pop().unwrap_or(Value::NULL)
    }
}

/// `Vec::push` first puts the item on the stack, in pieces. Reading it back whole stalls the processor.
#[inline(always)]
fn push_in_place<T>(items: &mut Vec<T>, item: T) {
    items.extend(std::iter::once(item));
}
