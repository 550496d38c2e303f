//! The configuration file, `.hclx.hcl`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use hclx::{Code, Engine, Error, Inputs, Source};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

use super::plugin_dirs;
use crate::cli::options::EngineSettings;

pub const FILE_NAME: &str = ".hclx.hcl";

/// The settings for the modules in one folder and below it.
#[derive(Default)]
pub struct Config {
    /// The real path of the file's folder, where its patterns start.
    folder: PathBuf,
    exclude: Patterns,
    /// The file's `levels`, which have no patterns, and then each `override`. The last that matches wins.
    levels: Vec<(Option<Patterns>, Levels)>,
    pub engine: EngineSettings,
    pub(super) baseline: Option<PathBuf>,
}

type Levels = BTreeMap<Code, Level>;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Warning,
    Error,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    exclude: Vec<Pattern>,
    strict: bool,
    plugin_dirs: Vec<String>,
    baseline: Option<String>,
    levels: Levels,
    #[serde(rename = "override")]
    overrides: Vec<Override>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Override {
    paths: Vec<Pattern>,
    levels: Levels,
}

impl Config {
    /// Reads the file of `folder`. No plugin may come from there, nor from any of the `examined` folders.
    pub(super) fn read(source: &Source, folder: &Path, examined: &[PathBuf]) -> Result<Self, Error> {
        // The file comes with the repository, so its engine has no files and starts no process.
        let file: File = Engine::default().load_plain(source).deserialize(&Inputs::new())?;
        let overrides = file.overrides.into_iter().map(|it| (Some(Patterns::new(&it.paths)), it.levels));
        Ok(Self {
            folder: folder.to_owned(),
            exclude: Patterns::new(&file.exclude),
            levels: [(None, file.levels)].into_iter().chain(overrides).collect(),
            engine: EngineSettings {
                is_strict: file.strict,
                plugin_dirs: plugin_dirs::outside(&file.plugin_dirs, source, folder, examined)?,
            },
            baseline: file.baseline.map(|path| folder.join(path)),
        })
    }

    /// Whether a file or folder, given by its real path, is left out.
    pub(super) fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        self.exclude.match_below(&self.folder, path, is_folder)
    }

    /// The level that is set for a code in a file, given by its real path.
    pub(super) fn level(&self, code: Code, file: &Path) -> Option<Level> {
        let applies = |paths: &Option<Patterns>| {
            paths.as_ref().is_none_or(|paths| paths.match_below(&self.folder, file, false))
        };
        let set =
            self.levels.iter().rev().find_map(|(paths, levels)| levels.get(&code).filter(|_| applies(paths)));
        set.copied().or((code == Code::Unused).then_some(Level::Off))
    }

    pub(super) fn finds_unused(&self) -> bool {
        self.levels
            .iter()
            .any(|(_, levels)| levels.get(&Code::Unused).is_some_and(|level| *level != Level::Off))
    }
}

/// A line in the syntax of `.gitignore`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(String);

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Git would take `./a` for a name that matches nothing.
        let line = text.strip_prefix("./").map_or_else(|| text.to_owned(), |rest| format!("/{rest}"));
        let mut builder = GitignoreBuilder::new("");
        builder.allow_unclosed_class(false).add_line(None, &line).map_err(|error| error.to_string())?;
        builder.build().map_err(|error| error.to_string())?;
        Ok(Self(line))
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[derive(Default)]
pub(super) struct Patterns(Option<Gitignore>);

impl Patterns {
    pub fn new(patterns: &[Pattern]) -> Self {
        let mut builder = GitignoreBuilder::new("");
        patterns.iter().for_each(|Pattern(line)| _ = builder.add_line(None, line));
        Self(builder.build().ok().filter(|set| !set.is_empty()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether `path` lies below `root`, and it or a folder between the two matches.
    pub fn match_below(&self, root: &Path, path: &Path, is_folder: bool) -> bool {
        let Some(set) = &self.0 else { return false };
        let below =
            path.strip_prefix(root).ok().filter(|below| below.is_relative() && *below != Path::new(""));
        below.is_some_and(|below| set.matched_path_or_any_parents(below, is_folder).is_ignore())
    }
}
