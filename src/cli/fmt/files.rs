//! Which files `hclx fmt` formats.

use std::path::{Component, Path, PathBuf};

use hclx::{Code, Diagnostic, Fault};

use crate::cli::options::is_standard_input;

/// The files that are looked for in a folder. A file that is named may be any `.hcl` file too.
const ENDINGS: [&str; 6] = [".tf", ".tofu", ".tfvars", ".tftest.hcl", ".tofutest.hcl", ".sym.hcl"];

/// The files that `paths` stand for, in order, and the errors met on the way.
pub(super) fn find(paths: &[PathBuf], is_recursive: bool) -> (Vec<PathBuf>, Vec<Diagnostic>) {
    let (mut files, mut faults) = (Vec::new(), Vec::new());
    for path in paths {
        if is_standard_input(path) {
            files.push(path.clone());
        } else if path.is_dir() {
            for entry in walk(path, is_recursive) {
                match entry {
                    Ok(entry) if has_ending(entry.path(), &ENDINGS) && !is_folder(&entry) => {
                        files.push(without_dots(entry.path()));
                    }
                    Ok(_) => {}
                    Err(error) => {
                        faults.push(Fault::new(Code::Unreadable, "the folder cannot be read").detail(error))
                    }
                }
            }
        } else if has_ending(path, &ENDINGS) || has_ending(path, &[".hcl"]) || !path.exists() {
            files.push(without_dots(path));
        } else {
            let fault = Fault::new(Code::Unreadable, "this kind of file cannot be formatted")
                .detail(format_args!("{} is not a .tf, .tofu, .tfvars or .hcl file", path.display()));
            faults.push(fault);
        }
    }
    (files, faults.into_iter().map(Fault::nowhere).collect())
}

/// As in `tofu fmt`, only hidden entries are left out, and a link to a folder is not followed.
fn walk(folder: &Path, is_recursive: bool) -> ignore::Walk {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true).max_depth((!is_recursive).then_some(1));
    walk.sort_by_file_name(Ord::cmp).build()
}

fn is_folder(entry: &ignore::DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()))
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    endings.iter().any(|ending| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
}

fn without_dots(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
