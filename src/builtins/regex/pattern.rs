//! Compiled patterns, the cache that keeps them, and their matches.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use regex_automata::util::primitives::NonMaxUsize;
use regex_automata::{Input, meta};

use super::shape::Shape;
use super::syntax::{Alphabet, Translation, translate};
use crate::diagnostic::{Fault, Limit};
use crate::function::Context;
use crate::types::Str;

/// A thread's cache starts afresh when it holds this many patterns, or this many bytes of them.
const MOST_PATTERNS: usize = 256;
const MOST_BYTES: usize = 16 << 20;

thread_local! {
    /// One for each thread, so that a hit takes no lock and threads never share an engine's scratch space.
    static CACHE: RefCell<Cache> = RefCell::default();
}

#[derive(Default)]
struct Cache {
    by_alphabet: [HashMap<Box<str>, Rc<Pattern>>; 2],
    count: usize,
    bytes: usize,
}

impl Cache {
    fn insert(&mut self, source: &str, alphabet: Alphabet, pattern: Rc<Pattern>) {
        if self.count >= MOST_PATTERNS || self.bytes >= MOST_BYTES {
            *self = Self::default();
        }
        self.count += 1;
        self.bytes += source.len() + pattern.engine.memory_usage();
        self.by_alphabet[alphabet as usize].insert(source.into(), pattern);
    }
}

pub(super) struct Pattern {
    engine: meta::Regex,
    /// The name of each capturing group, in order. It is empty for a group that has none.
    pub groups: Vec<Str>,
    pub shape: Result<Shape, Fault>,
    steps_per_byte: usize,
}

impl Pattern {
    /// The pattern, ready for one search through `text`, whose work is counted here.
    pub fn for_searching(source: &str, text: &str, context: &Context) -> Result<Rc<Self>, Fault> {
        let alphabet = if text.is_ascii() { Alphabet::Ascii } else { Alphabet::Unicode };
        let pattern =
            match CACHE.with_borrow(|cache| cache.by_alphabet[alphabet as usize].get(source).cloned()) {
                Some(pattern) => pattern,
                None => {
                    let pattern =
                        Rc::new(context.limits.with_stack(|| Self::compile(source, alphabet, context))?);
                    CACHE.with_borrow_mut(|cache| cache.insert(source, alphabet, pattern.clone()));
                    pattern
                }
            };
        context.spend(text.len().saturating_mul(pattern.steps_per_byte))?;
        Ok(pattern)
    }

    fn compile(source: &str, alphabet: Alphabet, context: &Context) -> Result<Self, Fault> {
        let Translation { hir, groups, size } = translate(source, alphabet, context)?;
        // At worst, every state has to remember where every group starts and ends.
        context.ensure_room(size.saturating_mul(groups.len() + 1).saturating_mul(128))?;
        let config = meta::Config::new()
            .nfa_size_limit(Some(context.memory_left() / 4))
            .hybrid_cache_capacity(256 << 10)
            .dfa(false);
        let engine = meta::Builder::new().configure(config).build_from_hir(&hir);
        let engine = engine.map_err(|_| context.limits.exceeded(Limit::Memory))?;
        context.spend(engine.memory_usage())?;
        Ok(Self { engine, shape: Shape::of(&groups), groups, steps_per_byte: 1 + size / 16 })
    }

    /// A search through `text`. It is quicker without the groups.
    pub fn search<'a>(&'a self, text: &'a str, with_groups: bool) -> Search<'a> {
        let groups = if with_groups { self.groups.len() } else { 0 };
        let slots = if groups == 0 { Vec::new() } else { vec![None; 2 * (groups + 1)] };
        Search { engine: &self.engine, text, found: None, slots }
    }
}

/// Steps through the matches in a text, and tells of the latest.
pub(super) struct Search<'a> {
    engine: &'a meta::Regex,
    text: &'a str,
    found: Option<Range<usize>>,
    /// The start and the end of each group, the whole match first.
    slots: Vec<Option<NonMaxUsize>>,
}

impl<'a> Search<'a> {
    /// Moves to the next match and gives its place. An empty one right after another does not count.
    pub fn advance(&mut self) -> Option<Range<usize>> {
        let previous_end = self.found.as_ref().map(|found| found.end);
        let mut found = self.find_from(previous_end.unwrap_or(0))?;
        if Some(found.end) == previous_end {
            let next = self.text[found.end..].chars().next()?;
            found = self.find_from(found.end + next.len_utf8())?;
        }
        self.found = Some(found);
        self.found.clone()
    }

    fn find_from(&mut self, start: usize) -> Option<Range<usize>> {
        let input = Input::new(self.text).range(start..);
        if self.slots.is_empty() {
            return self.engine.search(&input).map(|found| found.range());
        }
        self.engine.search_slots(&input, &mut self.slots)?;
        self.place(0)
    }

    fn place(&self, group: usize) -> Option<Range<usize>> {
        let [start, end] = self.slots.as_chunks().0.get(group)?;
        Some(start.as_ref()?.get()..end.as_ref()?.get())
    }

    /// The size of all groups together. Nested ones each hold a copy of the same text.
    pub fn group_bytes(&self) -> usize {
        (1..self.slots.len() / 2).filter_map(|group| self.place(group)).map(|place| place.len()).sum()
    }

    /// The text that a group took, if it took part. Group 0 is the whole match.
    pub fn group(&self, group: usize) -> Option<&'a str> {
        self.text.get(if group == 0 { self.found.clone() } else { self.place(group) }?)
    }
}
