//! Evaluating for hovers and hints: briefly, and never in a way that could show a secret.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Workspace;
use super::cursor::within;
use super::describe::cut_lines;
use super::discovery::folder_of;
use super::document_kind::DocumentKind;
use super::file::File;
use crate::diagnostic::{Limits, Source};
use crate::host::Host;
use crate::module::model::{Blueprint, SourceExpr};
use crate::module::{Environment, Inputs, Module, Session};

/// Limits that keep a hover quick. An expression that needs more is shown without its value.
const STEPS: u64 = 5_000_000;
const MEMORY: usize = 16 << 20;
const OUTPUT: usize = 16 << 10;

pub(super) struct Values {
    session: Session,
    limits: Limits,
}

impl Workspace {
    /// A session in the module of `file`, if one can start and is safe to show.
    pub(super) fn values(&self, file: &File) -> Option<Values> {
        let (path, folder) = (&file.parsed.path, folder_of(&file.parsed.path));
        if !matches!(file.kind, DocumentKind::Module | DocumentKind::Plain)
            || file.module.blueprint.family().into_iter().any(|member| may_have_lost_mark(member))
        {
            return None;
        }
        let all = self.environment.limits;
        let limits = Limits {
            steps: all.steps.min(STEPS),
            memory: all.memory.min(MEMORY),
            output: all.output.min(OUTPUT),
            ..all
        };
        let environment = Arc::new(Environment { limits, ..(*self.environment).clone() });
        let mut session = Module::load_cached(&environment, path, self.parsed.clone())
            .ok()?
            .session(&self.inputs_for(&folder))
            .ok()?;
        session.cancel_on(self.cancelled.clone());
        Some(Values { session, limits })
    }

    fn inputs_for(&self, folder: &Path) -> Inputs {
        let starts = std::iter::once(folder)
            .chain(self.folders.iter().map(PathBuf::as_path).filter(|root| folder.starts_with(root)));
        let chosen = self.var_file.as_ref().and_then(|name| {
            starts.map(|start| start.join(name)).find(|path| self.overlay.kind(path).is_ok())
        });
        chosen.into_iter().fold((*self.inputs).clone(), Inputs::file)
    }
}

impl Values {
    /// The value of an expression as the console prints it, unless it fails or is unknown.
    pub fn show(&mut self, expression: &str) -> Option<String> {
        let value = self.session.eval(&Source::from(expression)).ok()?.value;
        let shown = value.to_console(&self.limits).map_or_else(|_| value.brief(), |text| cut_lines(&text));
        value.is_known().then_some(shown)
    }

    /// The number of instances that `repetition` gives a block, unless it is unknown or comes from a secret.
    pub fn count(&mut self, address: &str, repetition: &SourceExpr) -> Option<usize> {
        let value = self.session.eval(&repetition.source.slice(repetition.expr.span).into()).ok()?.value;
        (!value.marks().any()).then(|| self.session.instance_count(&Vec::from_iter(address.split('.'))))?
    }
}

/// Whether an error may have left a secret unmarked, as a half-typed `sensitive = tr` does.
fn may_have_lost_mark(module: &Blueprint) -> bool {
    module.errors.iter().filter_map(|error| error.location()).any(|place| {
        let declarations = module
            .files
            .iter()
            .filter(|file| *file.source() == place.source)
            .flat_map(|file| &file.body.blocks);
        declarations
            .filter(|block| block.meaning_of("sensitive").is_some())
            .any(|block| within(block.span, place.span.start as usize))
            || ["sensitive", "ephemeral"].iter().any(|word| place.source.text().contains(word))
    })
}
