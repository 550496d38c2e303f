//! What a large container remembers about itself, so that sharing it costs no work again.
//!
//! `contains(local.names, name)` in a loop searches one list many times, and each instance of a module converts
//! the same map to its variable's type. Containers are immutable, so such results hold for as long as they live.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::{HashMap, HashMapExt};

use super::{Defaults, Value};
use crate::types::{Mismatch, Type};

/// A container of at least this weight is large.
pub(super) const LARGE: usize = 2048;
/// Building an index takes about as long as this many searches from end to end.
const SEARCHES_BEFORE_INDEX: u32 = 8;
const MOST_CONVERSIONS: usize = 4;

#[derive(Default)]
pub(super) struct Derived {
    searches: AtomicU32,
    index: OnceLock<Box<Index>>,
    /// The same container without marks.
    pub revealed: OnceLock<Value>,
    conversions: Mutex<Vec<Converted>>,
}

struct Index {
    /// The first position of each element that is wholly known and not null.
    known: HashMap<Value, usize>,
    /// The positions of the elements that hold an unknown.
    doubtful: Vec<usize>,
}

/// What a search of a sequence finds.
pub(crate) struct Search {
    /// The first element that equals the value.
    pub found: Option<usize>,
    /// The first element before that which may turn out to equal it.
    pub doubtful: Option<usize>,
    /// The work done, as bytes compared.
    pub cost: usize,
}

/// How a value is converted.
#[derive(Clone, PartialEq)]
pub(super) enum Method {
    Direct(Option<Defaults>),
    /// By the plan for this type.
    Planned(Type),
    /// As a branch of `?:` beside a collection of this type.
    TwoSteps(Type),
}

struct Converted {
    to: Type,
    method: Method,
    /// Absent until it has been asked for twice. Most values are converted once, and need not keep a copy alive.
    result: Option<Value>,
}

impl Value {
    #[inline]
    pub(super) fn derived(&self) -> Option<&Derived> {
        self.bare().container()?.derived()
    }

    /// Whether it is a container that is worth remembering things about.
    #[inline]
    pub(crate) fn is_large(&self) -> bool {
        self.derived().is_some()
    }

    /// Looks for `wanted` among the elements, as `==` compares. Neither may hold a mark.
    pub(crate) fn search(&self, wanted: &Value) -> Search {
        let items = self.elements().unwrap_or_default();
        let mut search = Search { found: None, doubtful: None, cost: 0 };
        let mut compared = 0;
        let derived = self.derived().filter(|_| wanted.is_wholly_known() && !wanted.is_null());
        if let Some(index) = derived.and_then(|derived| derived.index(items, &mut search.cost)) {
            search.found = index.known.get(wanted).copied();
            let earlier =
                index.doubtful.iter().take_while(|&&at| search.found.is_none_or(|found| at < found));
            search.doubtful =
                earlier.copied().inspect(|_| compared += 1).find(|&at| items[at].equals(wanted).is_none());
        } else {
            search.found = items.iter().position(|item| {
                let verdict = item.equals(wanted);
                search.doubtful = search.doubtful.or(verdict.is_none().then_some(compared));
                compared += 1;
                verdict == Some(true)
            });
        }
        search.cost = wanted.weight().saturating_mul(compared + 1).saturating_add(search.cost);
        search
    }

    /// The result of `convert`, or the one that it gave earlier for the same type and method.
    #[inline]
    pub(super) fn convert_once(
        &self,
        to: &Type,
        method: impl FnOnce() -> Method,
        convert: impl FnOnce() -> Result<Value, Mismatch>,
    ) -> Result<Value, Mismatch> {
        let Some(derived) = self.derived() else { return convert() };
        let method = method();
        let is_same = |earlier: &Converted| earlier.to == *to && earlier.method == method;
        let earlier = derived.conversions().iter().find(|one| is_same(one)).map(|one| one.result.clone());
        if let Some(Some(result)) = earlier {
            return Ok(result);
        }
        let converted = convert()?;
        // A container that held itself would never be freed.
        let result = (earlier.is_some() && !converted.is_same_container(self)).then(|| converted.clone());
        let mut conversions = derived.conversions();
        conversions.retain(|one| !is_same(one));
        conversions.truncate(MOST_CONVERSIONS - 1);
        conversions.insert(0, Converted { to: to.clone(), method, result });
        Ok(converted)
    }

    /// Roughly the bytes that a conversion to `to` visits. Parts that need no work count for nothing.
    pub(crate) fn conversion_cost(&self, to: &Type) -> usize {
        let value = self.bare();
        if value.plainly_is(to) {
            return 0;
        }
        let Some(derived) = value.derived() else { return value.weight() };
        if derived.conversions().iter().any(|earlier| earlier.result.is_some() && earlier.to == *to) {
            return 0;
        }
        let items = value.elements().unwrap_or_default().iter();
        let costs =
            |total: usize, (item, to): (&Value, &Type)| total.saturating_add(item.conversion_cost(to));
        match (to, value.as_mapping()) {
            (Type::Object(object), Some(entries)) => {
                let given = object.attributes().filter_map(|(name, ty)| Some((entries.get(name)?, ty)));
                given.fold(size_of_val(object.types()), costs)
            }
            (Type::Tuple(tuple), None) => items.zip(tuple.items()).fold(value.own_weight(), costs),
            // These sort or unify the elements, which visits all their parts.
            _ if matches!(to, Type::Set(_)) || to.has_placeholder() => value.weight(),
            _ => items.zip(to.parts().cycle()).fold(value.own_weight(), costs),
        }
    }

    /// Roughly the bytes that [`Value::revealed`] copies.
    pub(crate) fn revealing_cost(&self) -> usize {
        match (self.bare().container(), self.derived()) {
            (Some(container), derived)
                if container.summary().marks.any()
                    && derived.is_none_or(|one| one.revealed.get().is_none()) =>
            {
                container
                    .items()
                    .iter()
                    .map(Value::revealing_cost)
                    .fold(self.own_weight(), usize::saturating_add)
            }
            _ => 0,
        }
    }
}

impl Derived {
    /// The index of `items`, once they have been searched often enough. Building it adds to `cost`.
    fn index(&self, items: &[Value], cost: &mut usize) -> Option<&Index> {
        if self.index.get().is_none() && self.searches.fetch_add(1, Relaxed) < SEARCHES_BEFORE_INDEX {
            return None;
        }
        Some(self.index.get_or_init(|| {
            let mut index = Index { known: HashMap::with_capacity(items.len()), doubtful: Vec::new() };
            for (position, item) in items.iter().enumerate() {
                *cost = cost.saturating_add(item.weight());
                if !item.is_wholly_known() {
                    index.doubtful.push(position);
                } else if !item.is_null() {
                    index.known.entry(item.clone()).or_insert(position);
                }
            }
            Box::new(index)
        }))
    }

    fn conversions(&self) -> MutexGuard<'_, Vec<Converted>> {
        self.conversions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
