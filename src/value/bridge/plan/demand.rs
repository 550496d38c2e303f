//! Which parts of a value a program can read.

use std::collections::BTreeMap;

use crate::text::Str;

/// Whatever lies deeper than this is read whole, so that no walk over a demand needs much stack.
const MAX_DEPTH: usize = 32;

/// With more wanted keys than this, comparing each entry with all of them saves nothing.
const MOST_KEYS: usize = 8;

/// The parts of a value that a program can read. The rest can be left out without changing its result.
#[derive(Clone)]
pub(crate) enum Demand {
    Whole,
    Parts {
        /// What is read under a fixed attribute, key or index, as by `x.a`, `x["a"]` and `x[0]`.
        named: BTreeMap<Str, Demand>,
        each: Option<Box<Each>>,
    },
}

/// What is read of every element.
#[derive(Clone)]
pub(crate) struct Each {
    traversal: Traversal,
    element: Demand,
    /// The only keys under which an element is reached, if they can be told beforehand.
    keys: Option<Vec<WantedKey>>,
}

/// The key of an entry that a program reads.
#[derive(Clone)]
pub(crate) struct WantedKey {
    pub source: KeySource,
    /// Whether it is an error if there is no such entry.
    pub is_required: bool,
}

#[derive(Clone)]
pub(crate) enum KeySource {
    Fixed(Str),
    /// A position among the keys that are read ahead from the input.
    Input(usize),
}

impl WantedKey {
    /// The key, unless it is not among those that have been `read`.
    #[inline]
    pub(in crate::value::bridge) fn text<'a>(&'a self, read: &'a [Option<Str>]) -> Option<&'a Str> {
        match &self.source {
            KeySource::Fixed(text) => Some(text),
            KeySource::Input(position) => read.get(*position)?.as_ref(),
        }
    }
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
        Self::of_each(Each { traversal, element: element.bounded(), keys: None })
    }

    /// The demand of `x[key]`, for a key that is not fixed or need not be there.
    pub fn keyed(key: Option<WantedKey>, element: Demand) -> Self {
        let keys = key.map(|key| vec![key]);
        Self::of_each(Each { traversal: Traversal::Lookup, element: element.bounded(), keys })
    }

    fn of_each(each: Each) -> Self {
        Self::Parts { named: BTreeMap::new(), each: Some(Box::new(each)) }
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
        match (each, more_each) {
            (Some(each), Some(more)) => {
                let Each { traversal, element, keys } = *more;
                each.traversal = each.traversal.max(traversal);
                each.element.merge(element);
                each.keys = each.keys.take().zip(keys).map(|(own, more)| [own, more].concat());
                each.keys.take_if(|keys| keys.len() > MOST_KEYS);
            }
            (each, more) => *each = each.take().or(more),
        }
    }

    /// How all elements are reached, if they are.
    pub fn traversal(&self) -> Option<Traversal> {
        match self {
            Self::Parts { each: Some(each), .. } => Some(each.traversal),
            _ => None,
        }
    }

    /// What is read of the attribute `name`, if it is read at all.
    pub fn of_attribute(&self, name: &str) -> Option<Demand> {
        let Self::Parts { named, each } = self else { return Some(Self::Whole) };
        let parts = named.get(name).into_iter().chain(each.as_ref().map(|each| &each.element));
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

    /// The keys of the only entries that are read, if some of them are not among the [names](Self::names).
    pub fn wanted_keys(&self) -> Option<Vec<WantedKey>> {
        let Self::Parts { named, each: Some(each) } = self else { return None };
        let fixed = |name: &Str| WantedKey { source: KeySource::Fixed(name.clone()), is_required: true };
        Some(each.keys.clone()?.into_iter().chain(named.keys().map(fixed)).collect())
            .filter(|_| named.len() <= MOST_KEYS)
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
        named.into_iter().flat_map(BTreeMap::values).chain(each.map(|each| &each.element))
    }

    fn depth(&self) -> usize {
        self.parts().map(|part| part.depth() + 1).max().unwrap_or(0)
    }

    fn bounded(self) -> Self {
        if self.depth() < MAX_DEPTH { self } else { Self::Whole }
    }
}
