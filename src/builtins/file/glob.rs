//! Finds the files that a pattern names, visiting only the folders that could hold one.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::STEPS_PER_ACCESS;
use super::pattern::{self, Choice, NamePattern};
use crate::diagnostic::{Fault, unreadable};
use crate::function::Context;
use crate::host::EntryKind;
use crate::host::path;

/// The regular files that match a clean pattern whose separator is `/`.
pub(super) fn files(context: &Context, pattern: &str) -> Result<HashSet<PathBuf>, Fault> {
    let (folder, pattern) = split_fixed_folder(pattern);
    let folder = pattern::literal(folder);
    let mut search = Search { context, found: HashSet::default() };
    let mut patterns = vec![pattern.to_owned()];
    while let Some(pattern) = patterns.pop() {
        let Some(Choice { before, alternatives, after }) = pattern::first_choice(&pattern)? else {
            search.run(&folder, &pattern)?;
            continue;
        };
        context.spend(pattern.len().saturating_mul(alternatives.len()))?;
        patterns.extend(alternatives.iter().map(|alternative| [before, alternative, after].concat()));
    }
    Ok(search.found)
}

/// Cuts a pattern after the last `/` that no wildcard precedes.
fn split_fixed_folder(pattern: &str) -> (&str, &str) {
    let fixed = &pattern[..pattern::first_wildcard(pattern).unwrap_or(pattern.len())];
    pattern.split_at(fixed.rfind('/').map_or(0, |slash| slash + 1))
}

/// What stands between two slashes of a pattern.
enum Level {
    AnyFolders,
    Name(NamePattern),
}

fn levels(pattern: &str) -> Result<Vec<Level>, Fault> {
    let level =
        |text| if text == "**" { Ok(Level::AnyFolders) } else { NamePattern::parse(text).map(Level::Name) };
    let mut levels = pattern.split('/').map(level).collect::<Result<Vec<_>, _>>()?;
    if let Some(Level::AnyFolders) = levels.last() {
        levels.push(level("*")?);
    }
    Ok(levels)
}

struct Search<'a> {
    context: &'a Context<'a>,
    found: HashSet<PathBuf>,
}

impl Search<'_> {
    fn run(&mut self, folder: &str, pattern: &str) -> Result<(), Fault> {
        let (inner_folder, pattern) = split_fixed_folder(pattern);
        let folder = path::clean(format!("{folder}{}", pattern::literal(inner_folder)));
        let levels = levels(pattern)?;
        if pattern::first_wildcard(pattern).is_some() {
            return self.walk(folder, &levels);
        }
        let file = folder.join(pattern::literal(pattern));
        if self.kind(&file)? == Some(EntryKind::File) {
            self.found.insert(file);
        }
        Ok(())
    }

    fn walk(&mut self, start: PathBuf, levels: &[Level]) -> Result<(), Fault> {
        let mut pending = vec![(start, 0)];
        // Several `**` can reach one folder in many ways.
        let mut visited = HashSet::default();
        while let Some((folder, index)) = pending.pop() {
            if !visited.insert((folder.clone(), index)) {
                continue;
            }
            for name in self.names(&folder)? {
                match &levels[index] {
                    Level::Name(pattern) if !pattern.matches(&name) => {}
                    Level::Name(_) if index + 1 == levels.len() => self.add(folder.join(name))?,
                    Level::Name(_) => pending.push((folder.join(name), index + 1)),
                    Level::AnyFolders => pending.push((folder.join(name), index)),
                }
            }
            if let Level::AnyFolders = levels[index] {
                pending.push((folder, index + 1));
            }
        }
        Ok(())
    }

    /// Takes a listed entry if it is a regular file. A link that leads nowhere is an error.
    fn add(&mut self, entry: PathBuf) -> Result<(), Fault> {
        self.context.spend(STEPS_PER_ACCESS)?;
        if self.context.host.kind(&entry).map_err(|error| unreadable(&entry, error))? == EntryKind::File {
            self.found.insert(entry);
        }
        Ok(())
    }

    fn kind(&self, path: &Path) -> Result<Option<EntryKind>, Fault> {
        self.context.spend(STEPS_PER_ACCESS)?;
        unless_refused(path, self.context.host.kind(path))
    }

    fn names(&self, folder: &Path) -> Result<Vec<String>, Fault> {
        let names = unless_refused(folder, self.context.host.list(folder))?.unwrap_or_default();
        self.context.spend(STEPS_PER_ACCESS * (1 + names.len()))?;
        Ok(names)
    }
}

/// What cannot be read matches nothing. But a host that refuses all files gives an error, not an empty set.
fn unless_refused<T>(path: &Path, outcome: std::io::Result<T>) -> Result<Option<T>, Fault> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::PermissionDenied && error.raw_os_error().is_none() => {
            Err(unreadable(path, error))
        }
        _ => Ok(outcome.ok()),
    }
}
