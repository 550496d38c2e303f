//! Parsed files that are kept for as long as their text stays the same.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::files;
use crate::diagnostic::{Limits, Source};
use crate::module::model::ParsedFile;
use crate::schema::BlockSchema;

/// Several threads can share one.
#[derive(Default)]
pub(crate) struct FileCache(Mutex<foldhash::HashMap<PathBuf, Arc<ParsedFile>>>);

impl FileCache {
    pub(super) fn parse(
        &self,
        path: &Path,
        source: &Source,
        schema: Option<&'static BlockSchema>,
        limits: &Limits,
    ) -> Arc<ParsedFile> {
        let cached = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = cached().get(path).cloned();
        earlier.filter(|file| file.source() == source).unwrap_or_else(|| {
            let file = Arc::new(files::parse(path, source, schema, limits));
            cached().insert(path.to_owned(), file.clone());
            file
        })
    }
}
