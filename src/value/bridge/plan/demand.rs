//! Which parts of a value a program can read.

use std::collections::BTreeMap;

use crate::text::Str;

/// Whatever lies deeper than this is read whole, so that no walk over a demand needs much stack.
const MAX_DEPTH: usize = 32;

/// The parts of a value that a program can read. The rest can be left out without changing its result.
#[derive(Clone)]
pub(crate) enum Demand {
    Whole,
    Parts {
        /// What is read under a fixed attribute, key or index, as by `x.a`, `x["a"]` and `x[0]`.
        named: BTreeMap<Str, Demand>,
        /// What is read of every element.
        each: Option<(Traversal, Box<Demand>)>,
    },
}

/// How a program reaches all elements. Each kind depends more on the value's type than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Traversal {
    /// `for` and `length`, which treat a list like a tuple and a map like an object.
    Loop,
    /// `x[key]` and `keys`, which tell them apart.
    Lookup,
    /// `x[*]`, which takes anything but a sequence as its only element.
    Splat,
}

impl Demand {
    /// No part, which still tells whether the value is null.
    pub const NOTHING: Self = Self::Parts { named: BTreeMap::new(), each: None };

    pub fn named(name: Str, part: Demand) -> Self {
        Self::Parts { named: BTreeMap::from([(name, part.bounded())]), each: None }
    }

    pub fn each(traversal: Traversal, element: Demand) -> Self {
        Self::Parts { named: BTreeMap::new(), each: Some((traversal, Box::new(element.bounded()))) }
    }

    /// Adds what `other` reads.
    pub fn merge(&mut self, other: Demand) {
        let (Self::Parts { named, each }, Self::Parts { named: more_named, each: more_each }) =
            (&mut *self, other)
        else {
            *self = Self::Whole;
            return;
        };
        for (name, part) in more_named {
            named.entry(name).or_insert(Self::NOTHING).merge(part);
        }
        if let Some((traversal, element)) = more_each {
            let each = each.get_or_insert_with(|| (traversal, Box::new(Self::NOTHING)));
            each.0 = each.0.max(traversal);
            each.1.merge(*element);
        }
    }

    /// How all elements are reached, if they are.
    pub fn traversal(&self) -> Option<Traversal> {
        match self {
            Self::Parts { each: Some((traversal, _)), .. } => Some(*traversal),
            _ => None,
        }
    }

    /// What is read of the attribute `name`, if it is read at all.
    pub fn of_attribute(&self, name: &str) -> Option<Demand> {
        let Self::Parts { named, each } = self else { return Some(Self::Whole) };
        let parts = named.get(name).into_iter().chain(each.as_ref().map(|(_, element)| &**element));
        parts.cloned().reduce(Self::merged)
    }

    /// All that is read of any one element.
    pub fn of_elements(&self) -> Demand {
        match self {
            Self::Whole => Self::Whole,
            Self::Parts { .. } => self.parts().cloned().fold(Self::NOTHING, Self::merged),
        }
    }

    /// The only attributes, keys or indices that are read, unless all are. They are sorted.
    pub fn names(&self) -> Option<impl Iterator<Item = &Str>> {
        match self {
            Self::Parts { named, each: None } => Some(named.keys()),
            _ => None,
        }
    }

    fn merged(mut self, other: Demand) -> Self {
        self.merge(other);
        self
    }

    fn parts(&self) -> impl Iterator<Item = &Demand> {
        let (named, each) = match self {
            Self::Whole => (None, None),
            Self::Parts { named, each } => (Some(named), each.as_ref()),
        };
        named.into_iter().flat_map(BTreeMap::values).chain(each.map(|(_, element)| &**element))
    }

    fn depth(&self) -> usize {
        self.parts().map(|part| part.depth() + 1).max().unwrap_or(0)
    }

    fn bounded(self) -> Self {
        if self.depth() < MAX_DEPTH { self } else { Self::Whole }
    }
}
