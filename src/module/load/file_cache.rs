//! Parsed files that are kept for as long as their text stays the same.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::files;
use crate::diagnostic::{Limits, Source};
use crate::module::model::ParsedFile;
use crate::schema::BlockSchema;

/// Several threads can share one.
#[derive(Default)]
pub(crate) struct FileCache(Mutex<Entries>);

/// Each file, and whether it has been asked for since the last trimming.
type Entries = foldhash::HashMap<PathBuf, (Arc<ParsedFile>, bool)>;

impl FileCache {
    pub fn parse(
        &self,
        path: &Path,
        source: &Source,
        schema: Option<&'static BlockSchema>,
        limits: &Limits,
    ) -> Arc<ParsedFile> {
        let earlier = self.entries().get_mut(path).map(|(file, is_used)| {
            *is_used = true;
            file.clone()
        });
        earlier.filter(|file| file.source() == source).unwrap_or_else(|| {
            let file = Arc::new(files::parse(path, source, schema, limits));
            self.entries().insert(path.to_owned(), (file.clone(), true));
            file
        })
    }

    /// A cache that starts with the same files, and then goes its own way.
    pub fn fork(&self) -> Arc<Self> {
        Arc::new(Self(Mutex::new(self.entries().clone())))
    }

    /// If the texts take more than `bytes`, drops the files that have not been asked for since the last time.
    pub fn trim(&self, bytes: usize) {
        let mut entries = self.entries();
        if entries.values().map(|(file, _)| file.source().text().len()).sum::<usize>() > bytes {
            entries.retain(|_, (_, is_used)| std::mem::take(is_used));
        }
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
