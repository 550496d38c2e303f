//! Loads one root module and all that it calls.
//!
//! A module is made once for all its callers if nothing about it depends on the way to it. Whether that
//! holds is a property of the module alone, so the order in which trees are loaded changes no result.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::declare::{Child, Declarer};
use super::folder::Folder;
use super::link::link;
use super::loader::{Files, Loader};
use super::manifest::Manifest;
use super::memo::Memo;
use super::overrides::merged_blocks;
use super::reuse::Reuse;
use super::source::{self, Remote};
use super::static_eval::{InputSource, StaticModule};
use super::symbols::{self, Importer};
use super::{rules, shape, unread};
use crate::diagnostic::{Code, Diagnostic, Fault, Limit};
use crate::host::path::{clean, relative, with_slashes};
use crate::module::model::{Blueprint, MergedBlock};
use crate::providers::Root;

/// The most modules that one root may have made for it alone. Only computed sources come near it.
const MOST_MODULES: usize = 5000;

/// A module's folder, whether `init` has fetched it, and its `path.module` if that matters to it.
type Place = (OsString, bool, Option<String>);

/// The modules of the trees that have the same providers.
pub(super) struct Group {
    providers: Arc<Root>,
    modules: Memo<Place, Loaded>,
}

impl Group {
    pub fn new(providers: Arc<Root>) -> Self {
        Self { providers, modules: Memo::default() }
    }
}

#[derive(Clone)]
struct Loaded {
    blueprint: Arc<Blueprint>,
    /// The length of the longest chain of calls below it.
    height: usize,
    reuse: Reuse,
}

pub(super) struct Tree<'a> {
    loader: &'a Loader,
    group: &'a Group,
    root: Folder,
    manifest: Rc<Manifest>,
    importer: Importer<'a>,
    modules: RefCell<foldhash::HashMap<Place, Loaded>>,
    unshared: Cell<usize>,
}

/// The way from the root down to the module being loaded.
#[derive(Clone, Copy)]
struct Descent<'a> {
    folder: &'a Folder,
    /// The value of `path.module`.
    path: &'a str,
    /// The names of the calls, joined by dots.
    key: &'a str,
    is_downloaded: bool,
    inputs_from: InputSource<'a>,
    caller: Option<&'a Descent<'a>>,
}

impl Descent<'_> {
    fn callers(&self) -> impl Iterator<Item = &Descent<'_>> {
        std::iter::successors(self.caller, |caller| caller.caller)
    }
}

impl<'a> Tree<'a> {
    pub fn new(loader: &'a Loader, group: &'a Group, root: &Path) -> Self {
        let manifest = Rc::new(Manifest::read(root, &loader.environment));
        let root = loader.root_folder(root);
        let importer = Importer::new(loader, root.clone(), manifest.clone());
        Self { loader, group, root, manifest, importer, modules: RefCell::default(), unshared: Cell::new(0) }
    }

    pub fn load(&self, files: Files, inputs_from: InputSource<'_>) -> Result<Arc<Blueprint>, Fault> {
        let root = Descent {
            folder: &self.root,
            path: ".",
            key: "",
            is_downloaded: false,
            inputs_from,
            caller: None,
        };
        Ok(self.module(&root, || Ok(files))?.blueprint)
    }

    fn module(
        &self,
        descent: &Descent<'_>,
        files: impl FnOnce() -> Result<Files, Fault>,
    ) -> Result<Loaded, Fault> {
        let limits = &self.loader.environment.limits;
        let place = |path: Option<&str>| {
            (descent.folder.path.as_os_str().to_owned(), descent.is_downloaded, path.map(str::to_owned))
        };
        let (anywhere, here, depth) = (place(None), place(Some(descent.path)), descent.callers().count());
        let in_group = || [&anywhere, &here].into_iter().find_map(|place| self.group.modules.get(place));
        let earlier = self.modules.borrow().get(&here).cloned().or_else(in_group);
        if let Some(earlier) = earlier.filter(|earlier| depth + earlier.height <= limits.nesting) {
            return Ok(earlier);
        }
        let endless = |detail| Fault::new(Code::InvalidModuleCall, "the calls have no end").detail(detail);
        if descent.callers().any(|caller| caller.folder.real == descent.folder.real) {
            return Err(endless("it calls itself, directly or through others".to_owned()));
        } else if depth > limits.nesting {
            return Err(limits.exceeded(Limit::Nesting));
        } else if self.unshared.get() > MOST_MODULES {
            return Err(endless(format!("the calls lead to more than {MOST_MODULES} different modules")));
        }
        let files = files()?;
        let loaded = limits.with_stack(|| self.read(descent, files));
        match loaded.reuse {
            Reuse::Never => self.unshared.update(|count| count + 1),
            // A path that does not climb leads here from one root alone.
            Reuse::AtPath if descent.path.starts_with("..") => {
                return Ok(self.group.modules.get_or_make(here, || loaded));
            }
            Reuse::AtPath | Reuse::InTree => drop(self.modules.borrow_mut().insert(here, loaded.clone())),
            Reuse::InGroup => return Ok(self.group.modules.get_or_make(anywhere, || loaded)),
        }
        Ok(loaded)
    }

    fn read(&self, descent: &Descent<'_>, files: Files) -> Loaded {
        let Files { parsed: files, unreadable, reuse: own_reuse } = files;
        let environment = &*self.loader.environment;
        let (unread, mut errors) = (unread::of(&files, &unreadable), unreadable);
        errors.extend(files.iter().flat_map(|file| file.errors.iter().cloned()));
        let blocks = merged_blocks(&files, &mut errors);
        let (start, path) = if own_reuse == Reuse::InGroup {
            (&descent.folder.path, ".")
        } else {
            (&self.root.path, descent.path)
        };
        let imported = self.importer.imports(&blocks, descent.folder, descent.key);
        errors.extend_from_slice(&imported.errors);
        let blank = || imported.add_to(self.loader.blank(start, path, &self.group.providers, &blocks));
        let mut blueprint = Blueprint { errors, unread, is_downloaded: descent.is_downloaded, ..blank() };
        if own_reuse == Reuse::AtPath {
            blueprint.host.stand_for_all_with(path.as_ref());
        }
        blueprint.warnings.extend(symbols::without_experiment(&blocks));
        files.iter().for_each(|file| shape::check_file(&file.body, &mut blueprint));
        let statics = StaticModule::new(&blocks, &blank, environment, descent.inputs_from);
        let (mut height, mut reuse) = (0, own_reuse);
        if !self.manifest.is_empty() && blocks.iter().any(|block| symbols::is_import(block)) {
            // A library may come from the manifest, where each import has an entry of its own.
            reuse = Reuse::Never;
        }
        let mut declarer = Declarer::new(&mut blueprint, &environment.limits);
        for block in &blocks {
            declarer.block(block, |call| self.child(descent, &statics, call, &mut height, &mut reuse));
        }
        if statics.has_used_inputs.get() {
            (blueprint.is_shaped_by_inputs, reuse) = (true, Reuse::Never);
        }
        link(&mut blueprint, &environment.limits);
        let mut blueprint = Blueprint { files, blocks, ..blueprint };
        rules::check(&mut blueprint, &environment.limits);
        blueprint.errors.retain(|error| !blueprint.unread.causes(error));
        Loaded { blueprint: Arc::new(blueprint), height, reuse }
    }

    /// The module that a call means. It may raise the caller's `height` and lower its `reuse`.
    fn child(
        &self,
        caller: &Descent<'_>,
        statics: &StaticModule<'_>,
        call: &MergedBlock,
        height: &mut usize,
        reuse: &mut Reuse,
    ) -> Result<Child, Diagnostic> {
        let written = call.require("source")?;
        let source = statics.text(written)?;
        let source = match source.as_string() {
            Some(source) => source,
            None if source.is_known() => return Err(call.lacks(&["source"])),
            None => return Ok(Child::Missing(None)),
        };
        let remote = Remote::parse(source).map_err(|fault| fault.at(written.location()))?;
        let constraint = match call.get("version") {
            Some(version) => {
                let text = statics.text(version)?;
                source::constraint(text.as_str(), remote.as_ref())
                    .map_err(|fault| fault.at(version.location()))?
            }
            None => None,
        };
        let key = [caller.key, call.name()].join(if caller.key.is_empty() { "" } else { "." });
        let folder = match &remote {
            None => Some(self.loader.called_folder(caller.folder, source)),
            Some(remote) => {
                // Each call has an entry of its own. A group has either one tree with a manifest, or none.
                *reuse = if self.manifest.is_empty() { *reuse } else { Reuse::Never };
                self.manifest
                    .folder(&key, remote, constraint.as_ref())
                    .map(|folder| self.root.join(folder, &*self.loader.environment.host))
            }
        };
        let Some(folder) = &folder else { return Ok(Child::Missing(Some(source.clone()))) };
        let (is_downloaded, inputs_from) =
            (caller.is_downloaded || remote.is_some(), InputSource::Call(statics, call));
        // OpenTofu joins the sources as they are written, unless a symbolic link is on the way.
        let written_path = clean(Path::new(caller.path).join(source.replace('\\', "/")));
        let is_as_written = remote.is_none() && clean(self.root.real.join(&written_path)) == folder.real;
        let path =
            with_slashes(&if is_as_written { written_path } else { relative(&folder.real, &self.root.real) });
        let descent =
            Descent { folder, path: &path, key: &key, is_downloaded, inputs_from, caller: Some(caller) };
        match self.module(&descent, || self.loader.read_files(&folder.path)) {
            Ok(child) => {
                // From another root, the same caller could reach the child by another path.
                let is_from_root = child.reuse == Reuse::AtPath && !is_as_written;
                *reuse = (*reuse).min(if is_from_root { Reuse::InTree } else { child.reuse });
                *height = (*height).max(child.height + 1);
                Ok(Child::Loaded(child.blueprint))
            }
            // A manifest that is out of date is no reason to stop: the module is then as unknown as without one.
            Err(_) if remote.is_some() => Ok(Child::Missing(Some(source.clone()))),
            Err(fault) => {
                *reuse = if fault.code() == Code::Unreadable { *reuse } else { Reuse::Never };
                Err(fault
                    .restate(Code::InvalidModuleCall, "the module cannot be loaded")
                    .at(written.location()))
            }
        }
    }
}
