//! Where the command line finds plugins and keeps their schemas.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use hclx::{Limits, PluginOptions, SchemaProgress, Source, syntax};

use super::arguments::Setup;
use super::say;

const SETTING: &str = "plugin_cache_dir";

/// The options that the arguments and the environment give.
pub(super) fn options(setup: &Setup, use_module_folder: bool) -> PluginOptions {
    let usual = PluginOptions::default();
    PluginOptions {
        folders: setup.plugin_dir.iter().cloned().chain(plugin_cache()).collect(),
        use_module_folder,
        verify: setup.verify_providers,
        timeout: setup.plugin_timeout.map_or(usual.timeout, |seconds| Duration::from_secs(seconds.into())),
        cache: PluginOptions::user_cache(),
        progress: Some(Arc::new(ProgressLine)),
        ..usual
    }
}

/// One line on a terminal, which is erased when the work is done.
#[derive(Debug)]
struct ProgressLine;

impl ProgressLine {
    fn show(text: &str) {
        if io::stderr().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb") {
            say(format_args!("\r\x1b[K{text}"));
        }
    }
}

impl SchemaProgress for ProgressLine {
    fn started(&self, plugin: &str) {
        Self::show(&format!("Reading the schema of {plugin}…"));
    }

    fn finished(&self, _plugin: &str) {
        Self::show("");
    }
}

/// The folder in which `tofu init` keeps plugins for all modules.
fn plugin_cache() -> Option<PathBuf> {
    variable("TF_PLUGIN_CACHE_DIR").or_else(|| configuration_files().iter().find_map(|path| setting_in(path)))
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// The files of OpenTofu's CLI configuration. The first that has a setting decides it.
fn configuration_files() -> Vec<PathBuf> {
    if let Some(path) = variable("TF_CLI_CONFIG_FILE").or_else(|| variable("TERRAFORM_CONFIG")) {
        return vec![path];
    }
    let (home, names, folder) = if cfg!(windows) {
        (variable("APPDATA"), ["tofu.rc", "terraform.rc"], "terraform.d")
    } else {
        (env::home_dir(), [".tofurc", ".terraformrc"], ".terraform.d")
    };
    let in_home = |name| home.as_ref().map(|home| home.join(name)).filter(|path| path.exists());
    let xdg = variable("XDG_CONFIG_HOME").map(|folder| folder.join("opentofu"));
    let main = names.into_iter().find_map(in_home).or_else(|| Some(xdg.as_ref()?.join("tofurc")));
    let entries = in_home(folder).or(xdg).into_iter().flat_map(fs::read_dir).flatten().flatten();
    let mut further = Vec::from_iter(entries.map(|entry| entry.path()));
    further.retain(|path| [".tfrc", ".tfrc.json"].iter().any(|end| path.to_string_lossy().ends_with(end)));
    further.sort_unstable();
    main.into_iter().chain(further).collect()
}

/// The files are in HCL's first version, whose strings are not templates. Their other settings,
/// and so their mistakes, are no concern of ours.
fn setting_in(path: &Path) -> Option<PathBuf> {
    let text = fs::read_to_string(path).ok().filter(|text| text.contains(SETTING))?;
    let written = match serde_json::from_str::<serde_json::Value>(text.trim_start_matches('\u{feff}')) {
        Ok(json) => json.get(SETTING)?.as_str()?.to_owned(),
        Err(_) => {
            let source = Source::new(path.to_string_lossy(), text);
            let (body, _) = syntax::parse_body(&source, &Limits::default());
            let attribute = body.attributes.iter().find(|attribute| attribute.name.text == SETTING)?;
            serde_json::from_str(source.slice(attribute.value.span)).ok()?
        }
    };
    Some(expand(&written)).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// Replaces `$NAME` and `${NAME}` by environment variables.
fn expand(text: &str) -> String {
    let mut pieces = text.split('$');
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let braced = piece.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let end = piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(piece.len());
        let (name, rest) = braced.unwrap_or(piece.split_at(end));
        expanded += &if name.is_empty() { "$".to_owned() } else { env::var(name).unwrap_or_default() };
        expanded += rest;
    }
    expanded
}
