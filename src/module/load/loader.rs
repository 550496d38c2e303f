//! Reads a module and its children from a host.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::broken_blocks::BrokenBlocks;
use super::declare::{self, Declaring, stray_at_top};
use super::files;
use super::manifest::{self, Manifest};
use super::overrides::Overriding;
use super::plain;
use super::secrets;
use super::static_eval::{InputSource, StaticEvaluator};
use crate::diagnostic::{Code, Diagnostic, Fault, Limit, Source};
use crate::host::EntryKind;
use crate::host::path::{clean, relative, with_slashes};
use crate::module::environment::{Environment, InFolder};
use crate::module::model::{Blueprint, MergedBlock};
use crate::providers::{Purpose, Root};
use crate::syntax::ExprKind;
use crate::syntax::json::Role;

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
        let mut broken = BrokenBlocks::default();
        let (blocks, errors) = self.read_blocks(descent.folder, &mut broken)?;
        let mut blueprint = self.blank(descent.folder, Some(&blocks).filter(|blocks| !blocks.is_empty()));
        (blueprint.errors, blueprint.is_downloaded) = (errors, descent.is_downloaded);
        let mut declaring = Declaring::new(&mut blueprint, &self.environment.limits);
        let calls = declaring.all_but_calls(blocks);
        let statics = StaticEvaluator::new(declaring.blueprint, &self.environment, descent.inputs_from);
        let children: Vec<_> = calls.iter().map(|call| self.child(descent, &statics, call)).collect();
        declaring.blueprint.is_shaped_by_inputs = statics.has_asked.get();
        for (call, child) in calls.into_iter().zip(children) {
            if let Some(text) = broken.around(&call.location())
                && matches!(&child, Ok(Some(child)) if child.has_secrets())
            {
                text.source.conceal(text.span);
            }
            declaring.call(call, child);
        }
        blueprint.errors.retain(|error| !broken.explains(error));
        blueprint.errors.iter_mut().for_each(secrets::withhold_quotation);
        blueprint.link();
        Ok(blueprint)
    }

    /// The module that a call means, if it is at hand.
    fn child(
        &self,
        caller: &Descent<'_>,
        statics: &StaticEvaluator<'_>,
        call: &MergedBlock,
    ) -> Result<Option<Arc<Blueprint>>, Diagnostic> {
        let written = call.require("source")?;
        let Some(source) = statics.source(written)? else { return Ok(None) };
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
        if !manifest::is_local(&source) {
            manifest::check_remote(&source).map_err(|fault| fault.at(written.location()))?;
            // A manifest that is out of date is no reason to stop: the module is then as unknown as without one.
            let folder = caller.manifest.folder(&key, &source);
            return Ok(
                folder.and_then(|folder| self.load(&Descent { folder, is_downloaded: true, ..descent }).ok())
            );
        }
        if let Some(version) = call.get("version").filter(|version| version.expr.kind != ExprKind::Null) {
            return Err(
                Fault::new(Code::InvalidModuleCall, "a local module has no versions").at(version.location())
            );
        }
        let folder = &clean(caller.folder.join(source.replace('\\', "/")));
        self.local_child(&Descent { folder, ..descent }).map(Some).map_err(|fault| {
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

    /// The top-level blocks of all files, with the overrides applied, and the errors in them.
    fn read_blocks(
        &self,
        folder: &Path,
        broken: &mut BrokenBlocks,
    ) -> Result<(Vec<MergedBlock>, Vec<Diagnostic>), Fault> {
        let (mut blocks, mut changes, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for name in files::module_files(&files::entries(&*self.environment.host, folder)?) {
            let read = self.read_file(&clean(folder.join(name)), &mut errors, broken);
            if files::is_override(name) { changes.extend(read) } else { blocks.extend(read) }
        }
        if !changes.is_empty() {
            let mut overriding = Overriding::new(&mut blocks, &mut errors);
            changes.into_iter().for_each(|change| overriding.apply(change));
        }
        Ok((blocks, errors))
    }

    fn read_file(
        &self,
        path: &Path,
        errors: &mut Vec<Diagnostic>,
        broken: &mut BrokenBlocks,
    ) -> Vec<MergedBlock> {
        let (host, limits) = (&*self.environment.host, &self.environment.limits);
        let source = match files::read(host, path, limits) {
            Ok(source) => source,
            Err(error) => {
                let is_folder = host.kind(path).is_ok_and(|kind| kind == EntryKind::Folder);
                errors.extend((!is_folder).then_some(error));
                return Vec::new();
            }
        };
        let (body, syntax_errors) = files::parse(&source, limits, files::role_in_module);
        let mut damaged: Vec<_> = syntax_errors
            .iter()
            .filter_map(|error| Some(broken.add(error.location()?, &body.blocks)))
            .collect();
        damaged.dedup();
        for span in damaged.into_iter().filter(|&span| secrets::may_hold_secret_default(source.slice(span))) {
            source.conceal(span);
        }
        errors.extend(syntax_errors);
        errors.extend(
            body.attributes.iter().map(|stray| stray_at_top(&stray.name.text, source.at(stray.name.span))),
        );
        body.blocks.into_iter().map(|block| MergedBlock::new(block, &source)).collect()
    }

    /// A file that is no part of a module. Its relative paths start from `folder`.
    pub fn plain_file(&self, source: &Source, folder: &Path) -> Arc<Blueprint> {
        let limits = &self.environment.limits;
        let mut blueprint = self.blank(folder, None);
        let (body, errors) = files::parse(source, limits, |_, _| Role::Expression);
        blueprint.errors = errors;
        limits.with_stack(|| plain::declare(&mut blueprint, body, source));
        blueprint.link();
        Arc::new(blueprint)
    }

    /// A module with nothing in it yet. With no `sections` it names providers by their type.
    fn blank(&self, folder: &Path, blocks: Option<&Vec<MergedBlock>>) -> Blueprint {
        let Environment { registry, providers, host, .. } = &*self.environment;
        let root = self.root.clone().unwrap_or_else(|| Root::new(folder.to_owned(), Purpose::Check));
        let path = with_slashes(&relative(folder, &root.folder));
        let host = InFolder { host: host.clone(), folder: root.folder.clone() };
        let providers = providers.lookup(root, blocks.map(|blocks| declare::requirements(blocks)));
        Blueprint::new(host, registry.clone(), providers, path.into())
    }
}
