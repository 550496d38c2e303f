//! The configuration as the language server uses it.

use std::path::{Path, PathBuf};

use hclx::{Diagnostic, Engine};

use super::baseline;
use super::policy::{Policy, folder_of};
use crate::cli::options::EngineSettings;
use crate::cli::report::Report;

/// The configuration of one module or file.
pub struct EditorConfig {
    pub engine: EngineSettings,
    policy: Policy,
}

impl EditorConfig {
    /// Reads the `.hclx.hcl` that is nearest to `path`. No plugin may come from the `workspace_folders`.
    pub fn read(path: &Path, workspace_folders: &[PathBuf], reader: &Engine) -> Self {
        let folder = folder_of(path);
        let policy = Policy::for_editor(folder, workspace_folders, reader);
        let (mut engine, real) = (policy.config(folder).engine.clone(), policy.real_folder(folder));
        // Outside the workspace, nothing tells which other folders came with the file.
        if !workspace_folders.iter().any(|root| real.starts_with(policy.real_folder(root))) {
            engine.plugin_dirs.clear();
        }
        Self { engine, policy }
    }

    /// Those of the findings that `check -r` would show, each at its level.
    pub fn apply(&self, findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut report = Report { findings: self.policy.apply(findings), ..Report::default() };
        baseline::accept(&mut report, None, &self.policy, |_| false);
        report.findings
    }

    /// The mistakes in the configuration files that have been read.
    pub fn errors(&self) -> Vec<Diagnostic> {
        self.policy.errors()
    }
}
