//! Checks a test file as `tofu validate` does: its blocks, but not the expressions that a run evaluates.

use std::path::Path;

use super::folder::Folder;
use super::loader::Loader;
use super::overrides::merged_blocks;
use super::rules::{self, ModuleUnderTest};
use super::{files, shape, unread};
use crate::diagnostic::{Code, Diagnostic};
use crate::host::read_source;
use crate::module::model::Blueprint;
use crate::providers::{Purpose, Root};
use crate::schema::test_file::test_file;

impl Loader {
    /// The mistakes in the test file at `path`. Without its `module`, only the rules that need none apply.
    pub fn check_test_file(&self, path: &Path, module: Option<&Blueprint>) -> Vec<Diagnostic> {
        let (host, limits) = (&*self.environment.host, &self.environment.limits);
        let file = match read_source(host, path, limits) {
            Ok(source) => files::parse(path, &source, Some(test_file()), limits),
            Err(error) => return vec![error],
        };
        if !file.errors.is_empty() {
            return file.errors;
        }
        let folder = module.and_then(Blueprint::folder).map(|folder| Folder::new(&folder, host));
        let root = Root::new(".".into(), Purpose::Check);
        let with_blocks = |blocks: Vec<_>| {
            let blank = self.blank(Path::new("."), ".", &root, &blocks);
            Blueprint { blocks, ..blank }
        };
        // Only the top-level blocks of a run's module are needed, so its children are not loaded.
        let load_local = |source: &str| {
            let Some(folder) = &folder else { return Ok(None) };
            let files = self
                .read_files(&folder.join(&source.replace('\\', "/"), host).path)
                .map_err(|fault| fault.restate(Code::InvalidModuleCall, "the module cannot be loaded"))?;
            let unread = unread::of(&files.parsed, &files.unreadable);
            Ok(Some(Blueprint { unread, ..with_blocks(merged_blocks(&files.parsed, &mut Vec::new())) }))
        };
        let mut test = with_blocks(file.body.blocks.clone());
        limits.with_stack(|| {
            shape::check(&file.body, limits, &mut test);
            let found =
                rules::check_test(&test, &ModuleUnderTest { module, load_local: &load_local }, limits);
            [test.errors, found].concat()
        })
    }
}
