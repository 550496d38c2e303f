//! Answers that several threads look up, and that are kept for as long as a loader lives.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

pub(super) struct Memo<K, V>(Mutex<foldhash::HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
    }

    /// `work` runs with no lock held. If two threads race, both get the answer that came first.
    pub fn get_or_make(&self, key: K, work: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let answer = work();
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(answer).clone()
        })
    }
}
