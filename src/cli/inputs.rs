//! The values and the state that the command line and the environment give to a run.

use std::env;
use std::path::{Path, PathBuf};

use hclx::{Code, Error, Fault, Inputs, State};

use super::Options;
use super::check::holds_no_module;
use super::options::is_standard_input;
use super::values::{Given, Values};

/// OpenTofu adds these to the arguments of `plan`. Of two values for one variable, the later wins.
const ARGUMENT_VARIABLES: [&str; 2] = ["TF_CLI_ARGS_plan", "TF_CLI_ARGS"];

/// What a command asks for. Nothing of it has been read yet.
#[derive(Default)]
pub(super) struct Request {
    pub values: Values,
    pub state: Option<PathBuf>,
    pub uses_environment: bool,
    pub allows_unset: bool,
}

impl Options {
    /// Reads what the command asks for into `inputs` and `state`.
    pub(super) fn read_inputs(&mut self) -> Result<(), Error> {
        let Request { values, state, uses_environment, allows_unset } = std::mem::take(&mut self.request);
        let mut inputs = Inputs::new().allow_unset(allows_unset);
        if uses_environment {
            inputs = with_environment_arguments(inputs.environment(self.environment()), &self.path)?;
        }
        for given in values.0 {
            inputs = match given {
                Given::Text { name, text } => inputs.text_from(format!("--var {name}"), name, text),
                Given::File(path) if is_standard_input(&path) => inputs.source(self.read(&path)?),
                Given::File(path) => inputs.file(path),
            };
        }
        self.inputs = inputs;
        self.state = state.map(|path| State::read(&self.read(&path)?, self.engine.limits())).transpose()?;
        Ok(())
    }

    /// The environment variables that OpenTofu reads.
    fn environment(&self) -> Vec<(String, String)> {
        let mut variables = Vec::new();
        for (name, text) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"TF_")) {
            let name = name.to_string_lossy().into_owned();
            if text.to_str().is_none() && name.starts_with("TF_VAR_") {
                let fault = Fault::new(Code::Encoding, "an environment variable is not UTF-8")
                    .detail(format_args!("the invalid bytes of {name} are read as U+FFFD"));
                self.report(&[fault.nowhere().into_warning()]);
            }
            variables.push((name, text.to_string_lossy().into_owned()));
        }
        variables
    }
}

/// Adds each `-var` and `-var-file` that `tofu plan` would take from the environment, if `path` names a module.
fn with_environment_arguments(mut inputs: Inputs, path: &Path) -> Result<Inputs, Fault> {
    for (variable, line) in ARGUMENT_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))) {
        let folder = match path.parent() {
            Some(folder) if hclx::FileKind::of(path) == hclx::FileKind::Module => folder,
            _ if path.is_dir() && !holds_no_module(path) => path,
            _ => break,
        };
        // The text may hold a secret, so none of it is quoted.
        let malformed = |problem| {
            Fault::new(Code::Syntax, "the arguments in the environment are malformed")
                .detail(format_args!("{variable} {problem}"))
        };
        let words = line.to_str().ok_or_else(|| malformed("is not UTF-8")).map(shlex::split)?;
        let mut words = words.ok_or_else(|| malformed("has a quote that is never closed"))?.into_iter();
        while let Some(word) = words.next() {
            let (option, attached) =
                word.split_once('=').map_or((&*word, None), |(option, value)| (option, Some(value)));
            if !matches!(option, "-var" | "--var" | "-var-file" | "--var-file") {
                continue;
            }
            let value = attached.map(str::to_owned).or_else(|| words.next());
            let value = value.ok_or_else(|| malformed("ends before the value of its last option"))?;
            inputs = match value.split_once('=') {
                _ if option.ends_with("-file") => inputs.file(folder.join(&value)),
                Some((name, text)) => inputs.text_from(format!("-var {name} in {variable}"), name, text),
                None => return Err(malformed("has a -var that is not NAME=VALUE")),
            };
        }
    }
    Ok(inputs)
}
