//! Reads a module and its children from a host.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::broken_blocks::BrokenBlocks;
use super::declare::{Child, Declarer};
use super::link::link;
use super::manifest::{self, Manifest};
use super::overrides::merged_blocks;
use super::requirements::requirements;
use super::static_eval::{InputSource, StaticModule};
use super::{files, plain, secrets, shape};
use crate::diagnostic::{Code, Diagnostic, Fault, Limit, Source};
use crate::host::path::{clean, relative, with_slashes};
use crate::host::{self, EntryKind};
use crate::module::environment::{Environment, InFolder};
use crate::module::model::{Blueprint, MergedBlock, ParsedFile};
use crate::providers::{Purpose, Root};
use crate::schema::{BlockSchema, language};

/// The most modules that one root may read. Only loops of symbolic links and computed sources come near it.
const MOST_MODULES: usize = 5000;

/// Loads each folder once, however many calls name it. Several threads can share one.
pub(crate) struct Loader {
    pub environment: Arc<Environment>,
    /// The folder that a run starts in. Without one, each module is seen from its own, and so is the
    /// same for every caller; it can then be checked, but not run.
    root: Option<Arc<Root>>,
    loaded: Mutex<foldhash::HashMap<PathBuf, Arc<Blueprint>>>,
}

/// The way from the first module down to the one being loaded.
#[derive(Clone, Copy)]
struct Descent<'a> {
    folder: &'a Path,
    /// The names of the calls since the manifest's root, joined by dots.
    key: &'a str,
    manifest: &'a Manifest,
    is_downloaded: bool,
    inputs_from: InputSource<'a>,
    caller: Option<&'a Descent<'a>>,
    modules_read: &'a Cell<usize>,
}

impl Loader {
    pub fn new(environment: Arc<Environment>, root: Option<PathBuf>) -> Self {
        Self {
            environment,
            root: root.map(|folder| Root::new(folder, Purpose::Run)),
            loaded: Mutex::default(),
        }
    }

    /// The module in `folder`, which is a clean path.
    pub fn module(&self, folder: &Path, inputs_from: InputSource<'_>) -> Result<Arc<Blueprint>, Fault> {
        let (manifest, modules_read) = (&Manifest::read(folder, &self.environment), &Cell::new(0));
        self.load(&Descent {
            folder,
            key: "",
            manifest,
            is_downloaded: false,
            inputs_from,
            caller: None,
            modules_read,
        })
    }

    fn load(&self, descent: &Descent<'_>) -> Result<Arc<Blueprint>, Fault> {
        let loaded = || self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(blueprint) = loaded().get(descent.folder) {
            return Ok(blueprint.clone());
        }
        self.check_bounds(descent)?;
        let blueprint = Arc::new(self.environment.limits.with_stack(|| self.read(descent))?);
        if blueprint.is_shaped_by_inputs {
            return Ok(blueprint);
        }
        Ok(loaded().entry(descent.folder.to_owned()).or_insert(blueprint).clone())
    }

    fn check_bounds(&self, descent: &Descent<'_>) -> Result<(), Fault> {
        let callers = || std::iter::successors(descent.caller, |caller| caller.caller);
        let refusal =
            |detail| Err(Fault::new(Code::InvalidModuleCall, "the calls have no end").detail(detail));
        descent.modules_read.update(|count| count + 1);
        if callers().any(|caller| caller.folder == descent.folder) {
            refusal("it calls itself, directly or through others".to_owned())
        } else if callers().count() > self.environment.limits.nesting {
            Err(self.environment.limits.exceeded(Limit::Nesting))
        } else if descent.modules_read.get() > MOST_MODULES {
            refusal(format!("the calls lead to more than {MOST_MODULES} different modules"))
        } else {
            Ok(())
        }
    }

    fn read(&self, descent: &Descent<'_>) -> Result<Blueprint, Fault> {
        let (limits, mut broken, mut errors) =
            (&self.environment.limits, BrokenBlocks::default(), Vec::new());
        let files = self.read_files(descent.folder, &mut errors)?;
        for file in &files {
            conceal_broken_blocks(file, &mut broken);
            errors.extend(file.errors.iter().cloned().chain(shape::strays_at_top(&file.body)));
        }
        let blocks = merged_blocks(&files, &mut errors);
        let blank = || self.blank(descent.folder, &blocks);
        let mut blueprint = Blueprint { errors, is_downloaded: descent.is_downloaded, ..blank() };
        let statics = StaticModule::new(&blocks, &blank, &self.environment, descent.inputs_from);
        let mut declarer = Declarer::new(&mut blueprint, limits);
        for block in &blocks {
            declarer.block(block, |call| {
                let child = self.child(descent, &statics, call);
                if let Some(text) = broken.around(&call.location())
                    && matches!(&child, Ok(Child::Loaded(child)) if child.has_secrets())
                {
                    text.source.conceal(text.span);
                }
                child
            });
        }
        blueprint.is_shaped_by_inputs = statics.has_used_inputs.get();
        link(&mut blueprint, limits);
        blueprint.errors.retain(|error| !broken.explains(error));
        blueprint.errors.iter_mut().for_each(secrets::withhold_quotation);
        Ok(Blueprint { files, blocks, ..blueprint })
    }

    /// The module that a call means.
    fn child(
        &self,
        caller: &Descent<'_>,
        statics: &StaticModule<'_>,
        call: &MergedBlock,
    ) -> Result<Child, Diagnostic> {
        let written = call.require("source")?;
        let source = statics.text(written)?;
        let source = match source.as_string() {
            Some(source) => source,
            None if source.is_known() => return Err(call.lacks(&["source"])),
            None => return Ok(Child::Missing(None)),
        };
        let version = call.get("version").map(|version| statics.text(version)).transpose()?;
        let key = if caller.key.is_empty() {
            call.name().to_owned()
        } else {
            format!("{}.{}", caller.key, call.name())
        };
        let descent = Descent {
            key: &key,
            inputs_from: InputSource::Call(statics, call),
            caller: Some(caller),
            ..*caller
        };
        if !manifest::is_local(source) {
            manifest::check_remote(source).map_err(|fault| fault.at(written.location()))?;
            // A manifest that is out of date is no reason to stop: the module is then as unknown as without one.
            let folder = caller.manifest.folder(&key, source);
            let child =
                folder.and_then(|folder| self.load(&Descent { folder, is_downloaded: true, ..descent }).ok());
            return Ok(child.map_or_else(|| Child::Missing(Some(source.clone())), Child::Loaded));
        }
        if let Some(version) =
            call.get("version").filter(|_| version.is_some_and(|text| text.as_str().is_some()))
        {
            return Err(
                Fault::new(Code::InvalidModuleCall, "a local module has no versions").at(version.location())
            );
        }
        let folder = &clean(caller.folder.join(source.replace('\\', "/")));
        self.local_child(&Descent { folder, ..descent }).map(Child::Loaded).map_err(|fault| {
            fault.restate(Code::InvalidModuleCall, "the module cannot be loaded").at(written.location())
        })
    }

    fn local_child(&self, descent: &Descent<'_>) -> Result<Arc<Blueprint>, Fault> {
        if self.root.is_some() || descent.is_downloaded {
            return self.load(descent);
        }
        self.load(&Descent {
            key: "",
            manifest: &Manifest::read(descent.folder, &self.environment),
            ..*descent
        })
    }

    /// The files of the module in a folder. One that cannot be read adds to the `errors`.
    fn read_files(&self, folder: &Path, errors: &mut Vec<Diagnostic>) -> Result<Vec<Arc<ParsedFile>>, Fault> {
        let Environment { host, limits, .. } = &*self.environment;
        let mut parsed = Vec::new();
        for name in files::module_files(&host::entries(&**host, folder)?) {
            let path = clean(folder.join(name));
            match host::read_source(&**host, &path, limits) {
                Ok(source) => parsed.push(self.parse(&path, &source, Some(language::module()))),
                Err(_) if host.kind(&path).is_ok_and(|kind| kind == EntryKind::Folder) => {}
                Err(error) => errors.push(error),
            }
        }
        Ok(parsed)
    }

    fn parse(&self, path: &Path, source: &Source, schema: Option<&'static BlockSchema>) -> Arc<ParsedFile> {
        Arc::new(files::parse(path, source, schema, &self.environment.limits))
    }

    /// A file that is no part of a module. Its relative paths start from its folder.
    pub fn plain_file(&self, path: &Path, source: &Source, folder: &Path) -> Arc<Blueprint> {
        let (limits, file) = (&self.environment.limits, self.parse(path, source, None));
        let mut blueprint = Blueprint { errors: file.errors.clone(), ..self.blank(folder, &[]) };
        limits.with_stack(|| plain::declare(&mut blueprint, &file.body));
        link(&mut blueprint, limits);
        Arc::new(Blueprint { files: vec![file], ..blueprint })
    }

    /// A module with nothing in it yet. With no `blocks` it names providers by their type.
    fn blank(&self, folder: &Path, blocks: &[Arc<MergedBlock>]) -> Blueprint {
        let Environment { registry, providers, host, .. } = &*self.environment;
        let root = self.root.clone().unwrap_or_else(|| Root::new(folder.to_owned(), Purpose::Check));
        let path = with_slashes(&relative(folder, &root.folder));
        let host = InFolder { host: host.clone(), folder: root.folder.clone() };
        let providers = providers.lookup(root, (!blocks.is_empty()).then(|| requirements(blocks)));
        Blueprint::new(host, registry.clone(), providers, path.into())
    }
}

fn conceal_broken_blocks(file: &ParsedFile, broken: &mut BrokenBlocks) {
    let places = file.errors.iter().filter_map(Diagnostic::location);
    let mut spans: Vec<_> = places.map(|place| broken.add(place, &file.body.blocks)).collect();
    spans.dedup();
    for span in spans.into_iter().filter(|&span| secrets::may_hold_secret_default(file.source().slice(span)))
    {
        file.source().conceal(span);
    }
}
