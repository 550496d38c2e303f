//! A loaded module, as users of the library see it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::check::without_repeats;
use super::environment::Environment;
use super::inputs::Inputs;
use super::load::{FileCache, InputSource, Loader, RootInputs, files};
use super::model::{Blueprint, Slot};
use super::secrets::SecretVariables;
use super::{FileKind, Session};
use crate::builtins::Template;
use crate::diagnostic::{Diagnostic, Error, Fault, Source, unreadable};
use crate::function::Function;
use crate::host::path::clean;
use crate::host::{EntryKind, WithPipes, read_source};
use crate::value::Value;

/// A module with its children, or a plain file. Cloning is cheap, and threads can share one.
///
/// A module with errors still loads, so that the rest of it can be used; [`Module::errors`] has them.
#[derive(Clone)]
pub struct Module {
    pub(crate) environment: Arc<Environment>,
    pub(crate) blueprint: Arc<Blueprint>,
    pub(super) is_plain: bool,
}

/// What a path names: a module's folder, or a plain file and its folder.
fn resolve(
    environment: &Environment,
    path: &Path,
) -> Result<(PathBuf, Option<(PathBuf, Source)>), Diagnostic> {
    let (host, path) = (&*environment.host, clean(path));
    let kind = host.kind(&path).map_err(|error| unreadable(&path, error).nowhere())?;
    if kind == EntryKind::Folder {
        return Ok((path, None));
    }
    let is_part = path.file_name().is_some_and(|name| files::is_module_file(&name.to_string_lossy()));
    let file = if is_part { None } else { Some(read_source(&WithPipes(host), &path, &environment.limits)?) };
    Ok((clean(path.join("..")), file.map(|source| (path, source))))
}

impl Module {
    pub(crate) fn load(environment: &Arc<Environment>, path: &Path) -> Result<Self, Error> {
        Self::load_with(&Loader::for_running(environment, None), path)
    }

    /// The same, parsing only the files whose text is not in `cache`.
    pub(crate) fn load_cached(
        environment: &Arc<Environment>,
        path: &Path,
        cache: Arc<FileCache>,
    ) -> Result<Self, Error> {
        Self::load_with(&Loader::for_running(environment, Some(cache)), path)
    }

    pub(crate) fn plain(environment: &Arc<Environment>, source: &Source) -> Self {
        let loader = Loader::for_checking(environment, Arc::default());
        let blueprint = loader.plain_file(source.name().as_ref(), source, Path::new("."));
        Self { environment: environment.clone(), blueprint, is_plain: true }
    }

    pub(super) fn load_with(loader: &Loader, path: &Path) -> Result<Self, Error> {
        if FileKind::of(path) == FileKind::Library && loader.environment.host.kind(path).is_ok() {
            let blueprint = loader.library(&clean(path.join("..")))?;
            return Ok(Self { environment: loader.environment.clone(), blueprint, is_plain: false });
        }
        let (folder, file) = &resolve(&loader.environment, path)?;
        let blueprint = file.as_ref().map_or_else(
            || loader.module(folder, InputSource::Nobody),
            |(path, source)| Ok(loader.plain_file(path, source, folder)),
        )?;
        Ok(Self { environment: loader.environment.clone(), blueprint, is_plain: file.is_some() })
    }

    /// The module with the children that it has in a run, where a `source` may use the `given` values.
    pub(super) fn as_shaped_by(
        &self,
        given: &[(Slot, Result<Value, Diagnostic>)],
        workspace: &str,
    ) -> Result<Self, Fault> {
        if !self.blueprint.is_shaped_by_inputs {
            return Ok(self.clone());
        }
        self.reloaded(given, workspace)
    }

    /// The module read again, with nothing checked yet.
    pub(super) fn reloaded(
        &self,
        given: &[(Slot, Result<Value, Diagnostic>)],
        workspace: &str,
    ) -> Result<Self, Fault> {
        let named = given.iter().map(|(slot, value)| {
            (self.blueprint.definitions[*slot].name.clone(), value.clone().unwrap_or(Value::UNKNOWN))
        });
        let inputs = &RootInputs { values: named.collect(), workspace: workspace.to_owned() };
        let folder = &self.blueprint.host.folder;
        let loader = Loader::for_running(&self.environment, None);
        Ok(Self { blueprint: loader.module(folder, InputSource::Run(inputs))?, ..self.clone() })
    }

    /// Whether it is a plain file, and not a module.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Whether it declares nothing, as in a folder that has no module files.
    pub fn is_empty(&self) -> bool {
        self.blueprint.errors.is_empty()
            && self.blueprint.definitions.iter().all(|definition| definition.location.is_none())
    }

    /// Whether a reference can start with `name`, as with `var`, a resource type or a plain file's attribute.
    pub fn declares(&self, name: &str) -> bool {
        self.blueprint.names.get(&[name]).is_some()
    }

    /// The errors that loading found here and in the children: syntax, malformed blocks and the like.
    pub fn errors(&self) -> Vec<Diagnostic> {
        let errors = self.blueprint.family().into_iter().flat_map(|member| member.errors.clone());
        self.redact(without_repeats(errors.collect()))
    }

    /// Hides the secrets in diagnostics. All that leave the library must pass through here.
    pub(crate) fn redact(&self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        self.blueprint.redact(diagnostics, &self.environment.limits)
    }

    /// The same for evaluating single expressions. A block or an argument that no known release has is
    /// then only a warning, since it may come from a newer one.
    pub fn errors_for_expressions(&self) -> Vec<Diagnostic> {
        let family = self.blueprint.family();
        let soften = |error: Diagnostic| {
            if family.iter().any(|member| member.unrecognized.contains(&error)) {
                error.into_warning()
            } else {
                error
            }
        };
        let errors = family.iter().flat_map(|member| member.errors.clone());
        self.redact(without_repeats(errors.map(soften).collect()))
    }

    /// Whether a value that is given under this name must not be shown: the variable is sensitive or
    /// ephemeral, or the name may be a slip for one that is.
    pub fn is_secret(&self, variable: &str) -> bool {
        SecretVariables::of(&self.blueprint).hides(&self.blueprint, variable)
    }

    /// Starts evaluating with the given values. It fails if one of their files cannot be read.
    pub fn session(&self, inputs: &Inputs) -> Result<Session, Error> {
        Session::new(self, inputs)
    }

    /// Renders a template with the given values as its top-level names, as `templatefile` does.
    pub fn render(&self, template: &Source, inputs: &Inputs) -> Result<Value, Error> {
        let mut gathered = inputs.gather(&self.blueprint, &self.environment, false);
        Error::unless_clean(std::mem::take(&mut gathered.diagnostics))?;
        let (values, context) = (gathered.object(), self.environment.running(&self.blueprint.host));
        let template = Template::compile(template, &self.blueprint.registry, &context);
        template
            .and_then(|template| {
                template.render(values.as_mapping().expect("inputs are an object"), &context)
            })
            .map_err(|error| error.redacted(&self.environment.limits))
    }

    /// The names of the functions outside providers, sorted.
    pub fn function_names(&self) -> Vec<&str> {
        self.blueprint.registry.names()
    }

    /// The function that a call of this name means here, such as `upper` or `provider::time::rfc3339_parse`.
    pub fn function(&self, name: &str) -> Result<Arc<Function>, Fault> {
        self.blueprint.registry.find(name)
    }

    /// The functions of the symbol libraries that can be called here, each with the name that a call has.
    pub fn library_functions(&self) -> Vec<(String, Arc<Function>)> {
        self.blueprint
            .registry
            .symbols()
            .functions()
            .map(|(name, function)| (name, function.clone()))
            .collect()
    }

    /// The names of the providers that can be called here. Nothing is started.
    pub fn provider_names(&self) -> Vec<String> {
        self.blueprint.registry.providers().map(|lookup| lookup.names()).unwrap_or_default()
    }

    /// The functions of one provider. A plugin is started to list them.
    pub fn provider_functions(&self, provider: &str) -> Result<Vec<Arc<Function>>, Fault> {
        self.blueprint.registry.provider(provider)?.functions()
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("outputs", &self.blueprint.outputs.keys()).finish_non_exhaustive()
    }
}
