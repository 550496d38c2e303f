//! Symbol libraries: folders of `.sym.hcl` files that define functions, types and values.
//!
//! A library is loaded as a blueprint with no definitions. Its symbols are in its registry.

mod declare;
mod function;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::folder::Folder;
use super::loader::{Files, Loader};
use super::manifest::Manifest;
use super::source::{self, Remote};
use super::{declare::duplicate, files, shape, unread};
use crate::diagnostic::{Code, Diagnostic, Fault, Limit};
use crate::function::{Import, Library, Symbols, Table};
use crate::module::check::without_repeats;
use crate::module::model::{Blueprint, MergedBlock};
use crate::providers::{Purpose, Root};
use crate::schema;
use crate::text::Str;
use crate::types::Type;

/// Loads the libraries that are imported below one root, each once.
pub(super) struct Importer<'a> {
    loader: &'a Loader,
    root: Folder,
    manifest: Rc<Manifest>,
    loaded: RefCell<foldhash::HashMap<PathBuf, Arc<Blueprint>>>,
    /// The libraries that are being loaded, outermost first.
    open: RefCell<Vec<Folder>>,
}

/// The libraries that a list of `symbols` blocks imports.
#[derive(Default)]
pub(super) struct Imported {
    imports: Table<Import>,
    pub errors: Vec<Diagnostic>,
    /// What checking the libraries has found.
    findings: Vec<Diagnostic>,
}

impl Imported {
    /// Lets `module` use the libraries, beside those of its engine.
    pub fn add_to(&self, mut module: Blueprint) -> Blueprint {
        if !self.imports.is_empty() {
            let mut symbols = module.registry.symbols().clone();
            Arc::make_mut(&mut symbols.imports).extend(self.imports.clone());
            module.registry = module.registry.with_symbols(symbols);
        }
        module.warnings.extend_from_slice(&self.findings);
        module
    }
}

impl<'a> Importer<'a> {
    pub fn new(loader: &'a Loader, root: Folder, manifest: Rc<Manifest>) -> Self {
        Self { loader, root, manifest, loaded: RefCell::default(), open: RefCell::default() }
    }

    /// Loads what the `symbols` blocks among `blocks` name. `key` is the manifest's key for the module or
    /// library that holds them.
    pub fn imports(&self, blocks: &[Arc<MergedBlock>], folder: &Folder, key: &str) -> Imported {
        let mut imported = Imported::default();
        for block in blocks.iter().filter(|block| is_import(block)) {
            let location = block.source.at(block.labels[0].span);
            if let Some(Import { location: Some(first), .. }) = imported.imports.get(block.name()) {
                imported.errors.push(duplicate(&block.address(), first, location));
                continue;
            }
            let key = format!("{key}{}symbols:{}", if key.is_empty() { "" } else { "." }, block.name());
            let library = self.import(block, folder, &key, &mut imported).unwrap_or_else(|error| {
                imported.errors.push(error);
                None
            });
            let import = Import { location: Some(location), library: library.unwrap_or_default() };
            imported.imports.insert(block.name().into(), import);
        }
        // Two imports may share a third.
        (imported.errors, imported.findings) =
            (without_repeats(imported.errors), without_repeats(imported.findings));
        imported
    }

    fn import(
        &self,
        block: &MergedBlock,
        from: &Folder,
        key: &str,
        imported: &mut Imported,
    ) -> Result<Option<Arc<Library>>, Diagnostic> {
        let environment = &*self.loader.environment;
        let (host, limits) = (&*environment.host, &environment.limits);
        let written = block.require("source")?;
        let text = |name| -> Result<Option<Str>, Diagnostic> {
            Ok(block.constant(name, &Type::String, limits)?.and_then(|text| text.as_string().cloned()))
        };
        let (source, version) = (text("source")?.unwrap_or_default(), text("version")?);
        let remote = Remote::parse(&source).map_err(|fault| fault.at(written.location()))?;
        let constraint = source::constraint(version.as_deref(), remote.as_ref())
            .map_err(|fault| fault.at(block.get("version").unwrap_or(written).location()))?;
        let folder = match &remote {
            None => from.join(&source.replace('\\', "/"), host),
            Some(remote) => {
                let Some(folder) = self.manifest.folder(key, remote, constraint.as_ref()) else {
                    let fault = Fault::new(Code::Unreadable, "the library has not been fetched")
                        .detail("its functions and values are unknown, and its types are `any`")
                        .help("run `tofu init`");
                    imported.findings.push(fault.at(written.location()).into_warning());
                    return Ok(None);
                };
                self.root.join(folder, host)
            }
        };
        let library = self.library(&folder, key).map_err(|fault| fault.at(written.location()))?;
        imported.errors.extend_from_slice(&library.errors);
        if remote.is_none() {
            imported.findings.extend_from_slice(&library.warnings);
        }
        Ok(library.registry.symbols().own.clone())
    }

    /// The library in `folder`.
    pub fn library(&self, folder: &Folder, key: &str) -> Result<Arc<Blueprint>, Fault> {
        let environment = &*self.loader.environment;
        if let Some(earlier) = self.loaded.borrow().get(&folder.real) {
            return Ok(earlier.clone());
        }
        if let Some(start) = self.open.borrow().iter().position(|open| open.real == folder.real) {
            let open = self.open.borrow();
            let path = open[start..].iter().chain([folder]).map(|open| environment.host.display(&open.path));
            return Err(Fault::new(Code::Cycle, "the library imports itself")
                .detail(Vec::from_iter(path).join(" → ")));
        } else if self.open.borrow().len() >= environment.limits.nesting {
            return Err(environment.limits.exceeded(Limit::Nesting));
        }
        let files =
            self.loader.read_listed(&folder.path, files::library_files, schema::symbols::library())?;
        if files.parsed.is_empty() && files.unreadable.is_empty() {
            return Err(Fault::new(Code::Unreadable, "there is no symbol library here")
                .detail(format_args!("`{}` has no .sym.hcl files", environment.host.display(&folder.path))));
        }
        self.open.borrow_mut().push(folder.clone());
        let library = Arc::new(environment.limits.with_stack(|| self.read(files, folder, key)));
        self.open.borrow_mut().pop();
        self.loaded.borrow_mut().insert(folder.real.clone(), library.clone());
        Ok(library)
    }

    /// The library that these files make up.
    pub fn read(
        &self,
        Files { parsed: files, unreadable, .. }: Files,
        folder: &Folder,
        key: &str,
    ) -> Blueprint {
        let environment = &*self.loader.environment;
        let blocks = Vec::from_iter(files.iter().flat_map(|file| file.body.blocks.iter().cloned()));
        let imported = self.imports(&blocks, folder, key);
        let root = Root::new(self.root.path.clone(), Purpose::Check);
        let mut library = self.loader.blank(&self.root.path, ".", &root, &[]);
        (library.unread, library.errors) = (unread::of(&files, &unreadable), unreadable);
        for file in &files {
            library.errors.extend_from_slice(&file.errors);
            shape::check(&file.body, &environment.limits, &mut library);
        }
        let symbols = Symbols { own: None, imports: Arc::new(imported.imports) };
        library.registry = environment.registry.clone().with_symbols(symbols);
        declare::declare(&mut library, &blocks, environment);
        library.errors.retain(|error| !library.unread.causes(error) && !library.unread.explains(error));
        library.errors.extend(imported.errors);
        library.warnings.extend(imported.findings);
        Blueprint { files, blocks, ..library }
    }
}

/// Whether a block imports a library. In a plain file, any other block named `symbols` is data.
pub(super) fn is_import(block: &MergedBlock) -> bool {
    block.is("symbols")
        && block.labels.len() == 1
        && (block.schema.is_some() || block.get("source").is_some())
}

/// A warning if a module imports a library, and does not take part in OpenTofu's experiment.
pub(super) fn without_experiment(blocks: &[Arc<MergedBlock>]) -> impl Iterator<Item = Diagnostic> {
    let experiments =
        blocks.iter().filter(|block| block.is("language")).filter_map(|block| block.get("experiments"));
    let mut names = experiments.flat_map(|list| crate::syntax::references(&list.expr));
    let is_enabled = names.any(|name| name.root == "symbol_libraries");
    blocks.iter().filter(move |block| !is_enabled && is_import(block)).take(1).map(|block| {
        Fault::new(Code::NonPortable, "OpenTofu reads symbol libraries only as an experiment")
            .help("add `language { experiments = [symbol_libraries] }` to the module")
            .at(block.location())
            .into_warning()
    })
}
