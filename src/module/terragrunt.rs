//! Recognizes Terragrunt's files by their content, so that only their syntax is checked.

use super::check::has_call;
use super::model::Blueprint;
use crate::syntax;

impl Blueprint {
    /// Whether a plain file uses Terragrunt's names or functions. Its includes can have any file name.
    pub(super) fn is_terragrunt(&self) -> bool {
        let is_its_function = |name: &str| {
            name.starts_with("get_")
                && (name.contains("terra") || name.starts_with("get_aws_") || name.contains("repo_root"))
                || name.starts_with("path_relative_")
                || matches!(
                    name,
                    "find_in_parent_folders"
                        | "read_terragrunt_config"
                        | "read_tfvars_file"
                        | "get_env"
                        | "get_platform"
                        | "get_working_dir"
                        | "run_cmd"
                        | "sops_decrypt_file"
                )
        };
        let is_declared = |name: &str| self.names.get(&[name]).is_some();
        let is_its_name = |root: &str| match root {
            "local" => is_declared("locals") && !is_declared("local"),
            "dependency" | "include" | "feature" | "values" => !is_declared(root) || is_declared("inputs"),
            _ => false,
        };
        let mut is_terragrunt = false;
        for file in &self.files {
            file.body.for_each_argument(&mut |argument| {
                let expr = &argument.value.expr;
                is_terragrunt |= has_call(expr, is_its_function)
                    || syntax::references(expr)
                        .iter()
                        .any(|reference| !reference.steps.is_empty() && is_its_name(reference.root));
            });
        }
        is_terragrunt
    }
}
