//! The plugin folders of a configuration file. It comes with a repository, and so must not run a program from there.

use std::env;
use std::path::{Path, PathBuf};

use hclx::{Code, Diagnostic, Fault, Limits, Source, Span, syntax};

/// The real paths of those `written` folders that exist. It is an error if one may hold the repository's files.
pub(super) fn outside(
    written: &[String],
    config: &Source,
    config_folder: &Path,
    examined: &[PathBuf],
) -> Result<Vec<PathBuf>, Diagnostic> {
    let home = env::home_dir().and_then(|home| home.canonicalize().ok());
    let starts = examined.iter().map(PathBuf::as_path).chain([config_folder]);
    let around =
        |start| Path::ancestors(start).filter(move |folder| *folder == start || folder.join(".git").exists());
    // The home folder is the user's own, even if it is a repository of dot files.
    let untrusted =
        starts.flat_map(around).filter(|folder| !home.as_ref().is_some_and(|home| home.starts_with(folder)));
    let mut folders = Vec::new();
    for text in written {
        let path = match (Path::new(text).strip_prefix("~"), &home) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => PathBuf::from(text),
        };
        let real = path.canonicalize().ok();
        let overlaps = |real: &PathBuf| {
            untrusted.clone().any(|folder| real.starts_with(folder) || folder.starts_with(real))
        };
        if path.is_relative() || real.as_ref().is_some_and(overlaps) {
            return Err(Fault::new(Code::InvalidBlock, "a plugin folder must lie outside the repository")
                .detail(format_args!("`{text}` could hold a program that came with it"))
                .help("write an absolute path or one that starts with `~/`, or give the folder with --plugin-dir")
                .at(config.at(setting(config))));
        }
        folders.extend(real);
    }
    Ok(folders)
}

fn setting(config: &Source) -> Span {
    let (body, _) = syntax::parse_body(config, &Limits::default());
    let attribute = body.attributes.iter().find(|attribute| attribute.name.text == "plugin_dirs");
    attribute.map_or(Span::default(), |attribute| attribute.value.span)
}
