//! Compiled patterns, and the cache that keeps them.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use regex_automata::meta;
use regex_syntax::hir::Hir;

use super::shape::Shape;
use super::syntax::{Alphabet, Translation, translate};
use crate::diagnostic::{Fault, Limit};
use crate::function::Context;
use crate::text::Str;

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
    pub engine: meta::Regex,
    pub hir: Hir,
    /// The name of each capturing group, in order. It is empty for a group that has none.
    pub groups: Vec<Str>,
    pub shape: Result<Shape, Fault>,
    pub steps_per_byte: usize,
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
        // The lazy DFA needs the pattern in reverse too, which is slow to make for many Unicode classes.
        let is_cheap_to_reverse = alphabet == Alphabet::Ascii || size <= 32;
        let config = meta::Config::new()
            .nfa_size_limit(Some(context.memory_left() / 4))
            .hybrid(is_cheap_to_reverse)
            .hybrid_cache_capacity(256 << 10)
            .dfa(false);
        let engine = meta::Builder::new().configure(config).build_from_hir(&hir);
        let engine = engine.map_err(|_| context.limits.exceeded(Limit::Memory))?;
        context.spend(engine.memory_usage())?;
        Ok(Self { engine, hir, shape: Shape::of(&groups), groups, steps_per_byte: 1 + size / 16 })
    }
}
