//! Which of the given values wins for each name.

use std::path::Path;

use indexmap::IndexMap;

use super::given::{Given, Inputs};
use super::value_file::ValueFile;
use crate::diagnostic::{Code, Diagnostic, Fault, Limit, Limits, Source, suggest};
use crate::host::{self, Host, WithPipes};
use crate::module::environment::Environment;
use crate::module::model::Blueprint;
use crate::module::secrets::SecretVariables;
use crate::syntax::is_identifier;
use crate::text::Str;
use crate::value::Value;

/// The most warnings about undeclared names. A file that serves many modules can have any number of them.
const MOST_UNDECLARED: usize = 20;

/// One value that is given for a name.
pub(super) enum Candidate {
    Value(Value),
    /// Where a text comes from, such as `TF_VAR_size`, and the text.
    Text(String, String),
    /// An index into [`GatheredInputs::files`], and a value of that file.
    FromFile(usize, Value),
}

/// The value that wins for each name, from the environment, files and options.
#[derive(Default)]
pub(crate) struct GatheredInputs {
    pub(super) candidates: IndexMap<Str, Candidate>,
    pub(super) files: Vec<ValueFile>,
    pub(super) secrets: SecretVariables,
    pub diagnostics: Vec<Diagnostic>,
    /// It is empty if it is not known.
    pub workspace: String,
    pub allows_unset: bool,
}

impl Inputs {
    /// Reads every file, and finds the one value that counts for each name.
    pub(crate) fn gather(
        &self,
        blueprint: &Blueprint,
        environment: &Environment,
        with_own_files: bool,
    ) -> GatheredInputs {
        let limits = &environment.limits;
        let gathered =
            GatheredInputs { secrets: SecretVariables::of(blueprint), ..GatheredInputs::default() };
        let mut resolver = Resolver { blueprint, limits, gathered, candidates: IndexMap::new() };
        for (name, text) in self.environment.iter().filter(|(name, _)| blueprint.takes(name)) {
            resolver.add(name, Candidate::Text(format!("TF_VAR_{name}"), text.clone()));
        }
        if with_own_files {
            for name in own_files(&host::entries(&blueprint.host, ".".as_ref()).unwrap_or_default()) {
                resolver.file(&blueprint.host, name.as_ref());
            }
        }
        for given in &self.given {
            match given {
                Given::Value(_, value) if value.depth() > limits.depth => {
                    resolver.gathered.diagnostics.push(limits.exceeded(Limit::Depth).nowhere());
                }
                Given::Value(name, value) => resolver.add(name, Candidate::Value(value.clone())),
                Given::Text { name, text, origin } => {
                    resolver.add(name, Candidate::Text(origin.clone(), text.clone()))
                }
                Given::File(path) => resolver.file(&WithPipes(&*environment.host), path),
                Given::Source(source) => resolver.source(source.clone()),
            }
        }
        let selected = || selected_workspace(&blueprint.host, environment);
        let workspace =
            self.workspace.clone().or_else(|| with_own_files.then(selected)?).unwrap_or("default".into());
        GatheredInputs { workspace, allows_unset: self.allows_unset, ..resolver.finish() }
    }
}

/// The workspace that `tofu workspace select` has recorded in a module's folder.
fn selected_workspace(folder: &dyn Host, environment: &Environment) -> Option<String> {
    let recorded =
        host::read_source(folder, &environment.data_folder.join("environment"), &environment.limits).ok()?;
    Some(recorded.text().trim().to_owned()).filter(|name| !name.is_empty())
}

/// The variable files that are read without being asked for, weakest first.
fn own_files(entries: &[String]) -> impl Iterator<Item = &String> {
    let main =
        entries.iter().filter(|name| matches!(name.as_str(), "terraform.tfvars" | "terraform.tfvars.json"));
    main.chain(
        entries.iter().filter(|name| name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json")),
    )
}

impl Blueprint {
    /// Whether a value can be given for `name`.
    pub fn takes(&self, name: &str) -> bool {
        self.takes_any_name() || self.variable_slot(name).is_some()
    }

    /// True for a plain file that declares no variables, in which `var` is an object of all given values.
    pub(super) fn takes_any_name(&self) -> bool {
        self.names.get(&["var"]).is_some_and(|node| node.slot.is_some())
    }

    fn undeclared_variable(&self, name: &str) -> Diagnostic {
        let fault = Fault::new(Code::UnknownVariable, "a value is given for a variable that is not declared");
        // A name such as `pw:hunter2` has a value in it.
        if !is_identifier(name) {
            return fault.detail("its name is not a valid one").nowhere();
        }
        fault
            .detail(format_args!("the module has no variable `{name}`"))
            .maybe_help(suggest(name, self.variables().map(|(name, _)| name)))
            .nowhere()
    }
}

struct Resolver<'a> {
    blueprint: &'a Blueprint,
    limits: &'a Limits,
    gathered: GatheredInputs,
    /// The strongest candidate so far for each name. One that cannot be evaluated is an error only if it wins.
    candidates: IndexMap<Str, Result<Candidate, Diagnostic>>,
}

impl Resolver<'_> {
    fn add(&mut self, name: &str, candidate: Candidate) {
        self.candidates.insert(name.into(), Ok(candidate));
    }

    fn file(&mut self, host: &dyn Host, path: &Path) {
        match host::read_source(host, path, self.limits) {
            Ok(source) => self.source(source),
            Err(error) => self.gathered.diagnostics.push(error),
        }
    }

    fn source(&mut self, source: Source) {
        let GatheredInputs { files, diagnostics, secrets, .. } = &mut self.gathered;
        match ValueFile::read(source, self.blueprint, secrets, self.limits) {
            Ok((file, values)) => {
                let candidate = |(name, value): (Str, Result<_, _>)| {
                    (name, value.map(|value| Candidate::FromFile(files.len(), value)))
                };
                self.candidates.extend(values.into_iter().map(candidate));
                files.push(file);
            }
            Err(errors) => diagnostics.extend(errors),
        }
    }

    fn finish(self) -> GatheredInputs {
        let (Self { blueprint, mut gathered, candidates, .. }, mut undeclared) = (self, 0);
        for (name, candidate) in candidates {
            match (candidate, blueprint.takes(&name)) {
                (Ok(candidate), true) => drop(gathered.candidates.insert(name, candidate)),
                // With no module at hand, a file's own mistakes are all that can be found.
                (Err(error), is_taken) if is_taken || blueprint.files.is_empty() => {
                    gathered.diagnostics.push(error)
                }
                (Ok(Candidate::Value(_) | Candidate::Text(..)), false) => {
                    gathered.diagnostics.push(blueprint.undeclared_variable(&name))
                }
                (Ok(Candidate::FromFile(file, _)), false) if undeclared < MOST_UNDECLARED => {
                    let warning = blueprint.undeclared_variable(&name).into_warning();
                    gathered.diagnostics.push(gathered.files[file].place(warning, &name, &[]));
                    undeclared += 1;
                }
                _ => {}
            }
        }
        gathered
    }
}

impl GatheredInputs {
    /// No values, for a run in which every required variable is unknown.
    pub fn allowing_unset() -> Self {
        Self { allows_unset: true, ..Self::default() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.candidates.contains_key(name)
    }

    /// All values as one object, as a plain file or a template sees them. Text is a string.
    pub fn object(&self) -> Value {
        Value::object(self.candidates.iter().map(|(name, candidate)| match candidate {
            Candidate::Value(value) | Candidate::FromFile(_, value) => (name.clone(), value.clone()),
            Candidate::Text(_, text) => (name.clone(), text.as_str().into()),
        }))
    }
}
