//! Reads a module and its children from a host.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::blueprint::Blueprint;
use super::declare::{self, Declaring, stray_at_top};
use super::environment::{Environment, InFolder};
use super::section::{Section, apply_override};
use super::{files, plain};
use crate::builtins::path::{clean, relative, with_slashes};
use crate::diagnostic::{Code, Diagnostic, Fault, Source};
use crate::function::EntryKind;
use crate::syntax::json::Role;
use crate::value::{JsonOrigin, Value};

const MANIFEST: &str = ".terraform/modules/modules.json";
/// Module calls may nest this deeply. Only a loop of symbolic links goes further.
const MOST_LEVELS: usize = 32;

/// Loads each folder once, however many calls name it. Several threads can share one.
pub(super) struct Loader {
    pub environment: Arc<Environment>,
    /// The folder that a run starts in. Without one, each module is seen from its own, and so is the
    /// same for every caller; it can then be checked, but not run.
    root: Option<PathBuf>,
    loaded: Mutex<foldhash::HashMap<PathBuf, Arc<Blueprint>>>,
}

/// Where `init` has put the remote modules of one root, by the names of the calls that lead to each.
struct Manifest {
    root: PathBuf,
    folders: foldhash::HashMap<String, PathBuf>,
}

/// The way from the first module down to the one being loaded.
struct Descent<'a> {
    folder: &'a Path,
    /// The names of the calls since the manifest's root, joined by dots.
    key: &'a str,
    manifest: &'a Manifest,
    is_downloaded: bool,
    caller: Option<&'a Descent<'a>>,
}

impl Loader {
    pub fn new(environment: Arc<Environment>, root: Option<PathBuf>) -> Self {
        Self { environment, root, loaded: Mutex::default() }
    }

    /// The module in `folder`, which is a clean path.
    pub fn module(&self, folder: &Path) -> Result<Arc<Blueprint>, Fault> {
        self.module_with_own_manifest(folder, None)
    }

    fn module_with_own_manifest(
        &self,
        folder: &Path,
        caller: Option<&Descent<'_>>,
    ) -> Result<Arc<Blueprint>, Fault> {
        self.load(&Descent {
            folder,
            key: "",
            manifest: &self.manifest(folder),
            is_downloaded: false,
            caller,
        })
    }

    fn load(&self, descent: &Descent<'_>) -> Result<Arc<Blueprint>, Fault> {
        let loaded = || self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(blueprint) = loaded().get(descent.folder) {
            return Ok(blueprint.clone());
        }
        let callers = || std::iter::successors(descent.caller, |caller| caller.caller);
        if callers().any(|caller| caller.folder == descent.folder) || callers().count() > MOST_LEVELS {
            return Err(Fault::new(Code::InvalidModuleCall, "the module calls itself")
                .detail("it calls itself, directly or through others"));
        }
        let (sections, errors) = self.read_sections(descent.folder)?;
        let mut blueprint =
            self.blank(descent.folder, Some(&sections).filter(|sections| !sections.is_empty()));
        (blueprint.errors, blueprint.is_downloaded) = (errors, descent.is_downloaded);
        let load_child = &mut |name: &str, source: &str| self.child(descent, name, source);
        Declaring { blueprint: &mut blueprint, limits: &self.environment.limits, load_child }
            .module(sections);
        blueprint.link();
        Ok(loaded().entry(descent.folder.to_owned()).or_insert(Arc::new(blueprint)).clone())
    }

    fn child(&self, caller: &Descent<'_>, name: &str, source: &str) -> Result<Option<Arc<Blueprint>>, Fault> {
        let key = if caller.key.is_empty() { name.to_owned() } else { format!("{}.{name}", caller.key) };
        let descent = Descent { key: &key, caller: Some(caller), ..*caller };
        if ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start))
            || matches!(source, "." | "..")
        {
            let folder = &clean(caller.folder.join(source.replace('\\', "/")));
            let is_shared = self.root.is_none() && !caller.is_downloaded;
            let child = if is_shared {
                self.module_with_own_manifest(folder, Some(caller))
            } else {
                self.load(&Descent { folder, ..descent })
            };
            return child.map(Some);
        }
        // A manifest that is out of date is no reason to stop: the module is then as unknown as without one.
        let folder = caller.manifest.folders.get(&key).map(|folder| clean(caller.manifest.root.join(folder)));
        Ok(folder
            .and_then(|folder| self.load(&Descent { folder: &folder, is_downloaded: true, ..descent }).ok()))
    }

    fn manifest(&self, root: &Path) -> Manifest {
        let Environment { host, limits, .. } = &*self.environment;
        let read = || {
            let source = files::read(&**host, &root.join(MANIFEST), limits).ok()?;
            Value::from_json(source.text(), JsonOrigin::File, limits, limits.memory)
                .ok()?
                .attribute("Modules")
        };
        let modules = read().unwrap_or(Value::NULL);
        let entry = |module: &Value| {
            Some((module.attribute("Key")?.as_str()?.to_owned(), module.attribute("Dir")?.as_str()?.into()))
        };
        Manifest {
            root: root.to_owned(),
            folders: modules.as_sequence().unwrap_or_default().iter().filter_map(entry).collect(),
        }
    }

    /// The top-level blocks of all files, with the overrides applied, and the errors in them.
    fn read_sections(&self, folder: &Path) -> Result<(Vec<Section>, Vec<Diagnostic>), Fault> {
        let (host, limits) = (&*self.environment.host, &self.environment.limits);
        let (mut sections, mut errors) = (Vec::new(), Vec::new());
        for name in files::module_files(&files::entries(host, folder)?) {
            let path = clean(folder.join(name));
            let source = match files::read(host, &path, limits) {
                Ok(source) => source,
                Err(_) if host.kind(&path).is_ok_and(|kind| kind == EntryKind::Folder) => continue,
                Err(error) => {
                    errors.push(error);
                    continue;
                }
            };
            let (body, syntax_errors) = files::parse(&source, limits, files::role_in_module);
            errors.extend(syntax_errors);
            errors.extend(
                body.attributes
                    .iter()
                    .map(|stray| stray_at_top(&stray.name.text, source.at(stray.name.span))),
            );
            for section in body.blocks.into_iter().map(|block| Section::new(block, &source)) {
                if files::is_override(name) {
                    apply_override(&mut sections, section, &mut errors);
                } else {
                    sections.push(section);
                }
            }
        }
        Ok((sections, errors))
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
    fn blank(&self, folder: &Path, sections: Option<&Vec<Section>>) -> Blueprint {
        let Environment { registry, providers, host, .. } = &*self.environment;
        let root = self.root.as_deref().unwrap_or(folder);
        let lookup = providers.lookup(Some(root), sections.map(|sections| declare::requirements(sections)));
        let path = with_slashes(&relative(folder, root));
        Blueprint::new(
            InFolder { host: host.clone(), folder: root.to_owned() },
            registry.clone().with_providers(lookup),
            path.into(),
        )
    }
}
