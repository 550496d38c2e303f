//! Stepping through the matches in a text.

use std::ops::Range;

use regex_automata::Input;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::primitives::NonMaxUsize;

use super::pattern::Pattern;
use crate::diagnostic::{Fault, Limit};
use crate::function::Context;

/// The work of looking for one more match.
const STEPS_PER_MATCH: usize = 8;

/// The bytes that one search may have read again before a [`Meter`] finds out how many it really does.
const UNMETERED_BYTES: usize = 1 << 26;

/// A search through one text, which tells of its latest match.
pub(super) struct Search<'a> {
    pattern: &'a Pattern,
    text: &'a str,
    found: Option<Range<usize>>,
    /// The start and the end of each group, the whole match first. It is empty if no group is wanted.
    slots: Vec<Option<NonMaxUsize>>,
    most_bytes_reread: usize,
    meter: Option<Box<Meter>>,
}

impl<'a> Search<'a> {
    /// It is quicker without the groups.
    pub fn new(pattern: &'a Pattern, text: &'a str, with_groups: bool) -> Self {
        let groups = if with_groups { pattern.groups.len() } else { 0 };
        let slots = if groups == 0 { Vec::new() } else { vec![None; 2 * (groups + 1)] };
        Self { pattern, text, found: None, slots, most_bytes_reread: 0, meter: None }
    }

    /// Moves to the next match and gives its place. An empty one right after another does not count.
    pub fn advance(&mut self, context: &Context) -> Result<Option<Range<usize>>, Fault> {
        let previous_end = self.found.as_ref().map(|found| found.end);
        self.found = self.find_from(previous_end.unwrap_or(0), context)?;
        if let Some(end) = self.found.as_ref().map(|found| found.end).filter(|end| Some(*end) == previous_end)
        {
            let Some(next) = self.text[end..].chars().next() else { return Ok(None) };
            self.found = self.find_from(end + next.len_utf8(), context)?;
        }
        Ok(self.found.clone())
    }

    fn find_from(&mut self, start: usize, context: &Context) -> Result<Option<Range<usize>>, Fault> {
        let input = Input::new(self.text).range(start..);
        self.count_work(&input, context)?;
        let engine = &self.pattern.engine;
        Ok(if self.slots.is_empty() {
            engine.search(&input).map(|found| found.range())
        } else {
            engine.search_slots(&input, &mut self.slots).and_then(|_| self.place(0))
        })
    }

    fn count_work(&mut self, input: &Input, context: &Context) -> Result<(), Fault> {
        if let Some(meter) = &mut self.meter {
            let bytes = meter.bytes_read(input).unwrap_or(input.get_span().len());
            context.spend(bytes.saturating_mul(self.pattern.steps_per_byte))?;
        } else if self.found.is_some() {
            self.most_bytes_reread += input.get_span().len();
            if self.most_bytes_reread > UNMETERED_BYTES {
                let meter = context.limits.with_stack(|| Meter::of(self.pattern));
                self.meter = Some(meter.ok_or_else(|| context.limits.exceeded(Limit::Memory))?.into());
            }
        }
        context.spend(STEPS_PER_MATCH)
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

/// Measures how far the engine reads to settle on a match.
///
/// A pattern such as `a*b|a` reads to the end of the text for each one, and the engine does not tell.
struct Meter {
    automaton: DFA,
    cache: Cache,
}

impl Meter {
    fn of(pattern: &Pattern) -> Option<Self> {
        let nfa = thompson::Compiler::new().build_from_hir(&pattern.hir).ok()?;
        let config = DFA::config().skip_cache_capacity_check(true);
        let automaton = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        Some(Self { cache: automaton.create_cache(), automaton })
    }

    /// It is `None` where the engine reads to the end.
    fn bytes_read(&mut self, input: &Input) -> Option<usize> {
        let mut state = self.automaton.start_state_forward(&mut self.cache, input).ok()?;
        for (count, byte) in input.haystack()[input.get_range()].iter().enumerate() {
            state = self.automaton.next_state(&mut self.cache, state, *byte).ok()?;
            if state.is_dead() {
                return Some(count);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limits, Sealed};

    #[test]
    fn the_meter_sees_how_far_a_match_needs_reading() {
        let context = Context::new(&Sealed, Limits::default());
        for (source, text, wanted) in
            [("a", "xaaaaa", Some(3)), ("a*b|a", "aaaxxx", Some(3)), ("a*b|a", "aaaaaa", None)]
        {
            let pattern = Pattern::for_searching(source, text, &context).unwrap();
            assert_eq!(
                Meter::of(&pattern).unwrap().bytes_read(&Input::new(text)),
                wanted,
                "{source} in {text}"
            );
        }
    }
}
