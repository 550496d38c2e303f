//! A baseline: the findings that a repository has accepted, so that only new ones are reported.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use hclx::{Code, Diagnostic, Error, Fault};
use serde::{Deserialize, Serialize};

use super::Policy;
use super::policy::parent;
use crate::cli::report::{Outlines, Report, Stale};

const FORMAT_VERSION: u64 = 1;

pub(super) struct Baseline {
    /// The real path of its folder, where the paths in it start.
    folder: PathBuf,
    /// How many findings each entry still accepts.
    counts: BTreeMap<Key, usize>,
}

/// What identifies a finding. Lines and columns have no part in it.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    file: String,
    item: String,
    code: String,
    fingerprint: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    key: Key,
    count: usize,
}

#[derive(Deserialize)]
struct Contents<T> {
    format_version: u64,
    findings: T,
}

/// Takes the accepted findings out of the report, and adds the entries that match nothing in a file that
/// the run `covers`. The baseline is the one that is `named`, or else that of each finding's configuration.
pub(super) fn accept(
    report: &mut Report,
    named: Option<&Path>,
    policy: &Policy,
    covers: impl Fn(&Path) -> bool,
) {
    let configured = policy.configs().into_iter().filter_map(|config| config.baseline.clone());
    let paths: std::collections::BTreeSet<_> =
        named.map_or_else(|| configured.collect(), |path| [path.to_owned()].into());
    let (mut baselines, mut errors) = (BTreeMap::new(), Vec::new());
    for path in paths {
        match Baseline::read(&path, policy) {
            Ok(baseline) => _ = baselines.insert(path, baseline),
            Err(error) => errors.extend(error),
        }
    }
    let mut outlines = Outlines::new(policy.engine.limits());
    for finding in std::mem::replace(&mut report.findings, errors) {
        let configured = || policy.config(parent(&policy.file_of(&finding))).baseline.clone();
        let path = (!baselines.is_empty()).then(|| named.map(Path::to_owned).or_else(configured)).flatten();
        let Some(baseline) = path.and_then(|path| baselines.get_mut(&path)) else {
            report.findings.push(finding);
            continue;
        };
        // Each place counts on its own, so that mending one or adding one leaves the others accepted.
        let mut places = finding.clone().into_occurrences();
        let before = places.len();
        places.retain(|place| !baseline.take(place, policy, &mut outlines));
        report.accepted += before - places.len();
        report.findings.extend(if places.len() == before { vec![finding] } else { places });
    }
    for baseline in baselines.into_values() {
        let left = baseline.counts.into_iter().filter(|(_, count)| *count > 0);
        for (Key { file, item, code, .. }, count) in left {
            let file = resolve(&baseline.folder, &file);
            let stale =
                covers(&file).then(|| Stale { file: policy.shortest(&file).to_owned(), item, code, count });
            report.stale.extend(stale);
        }
    }
}

impl Baseline {
    fn empty(path: &Path, policy: &Policy) -> Self {
        Self { folder: policy.real_folder(parent(path)), counts: BTreeMap::new() }
    }

    fn read(path: &Path, policy: &Policy) -> Result<Self, Error> {
        let path = policy.shortest(path);
        let refusal = |problem: String| {
            Fault::new(Code::Unreadable, "the baseline cannot be read")
                .detail(format_args!("{} {problem}", path.display()))
                .help(format_args!("write it anew with `hclx check -r --write-baseline {}`", path.display()))
        };
        if !path.is_file() {
            return Err(refusal("is not there".into()).into());
        }
        let source = policy.engine.read(path)?;
        // The path may come from the repository and name any file, so nothing of the text is quoted.
        let malformed = |error: serde_json::Error| refusal(format!("is malformed on line {}", error.line()));
        let header: Contents<serde::de::IgnoredAny> =
            serde_json::from_str(source.text()).map_err(malformed)?;
        if header.format_version != FORMAT_VERSION {
            return Err(refusal(format!(
                "has format version {}, and not {FORMAT_VERSION}",
                header.format_version
            ))
            .into());
        }
        let contents: Contents<Vec<Entry>> = serde_json::from_str(source.text()).map_err(malformed)?;
        let mut baseline = Self::empty(path, policy);
        for Entry { key, count } in contents.findings {
            let total = baseline.counts.entry(key).or_default();
            *total = total.saturating_add(count);
        }
        Ok(baseline)
    }

    /// Writes the findings to `path`. The entries that it has for files which the run does not cover stay.
    pub fn write(
        path: &Path,
        findings: &[Diagnostic],
        policy: &Policy,
        covers: impl Fn(&Path) -> bool,
    ) -> Result<(), Fault> {
        let mut baseline = Self::read(path, policy).unwrap_or_else(|_| Self::empty(path, policy));
        baseline.counts.retain(|key, _| !covers(&resolve(&baseline.folder, &key.file)));
        let (mut outlines, mut fresh) = (Outlines::new(policy.engine.limits()), BTreeMap::new());
        findings
            .iter()
            .for_each(|finding| *fresh.entry(baseline.key(finding, policy, &mut outlines)).or_default() += 1);
        baseline.counts.extend(fresh);
        // One sorted line for each entry makes small diffs.
        let line =
            |(key, count)| serde_json::to_string(&Entry { key, count }).expect("an entry is plain data");
        let lines = Vec::from_iter(baseline.counts.into_iter().map(|entry| format!("\n    {}", line(entry))));
        let text = format!(
            "{{\n  \"format_version\": {FORMAT_VERSION},\n  \"findings\": [{}\n  ]\n}}\n",
            lines.join(",")
        );
        fs::write(path, text).map_err(|error| {
            Fault::new(Code::Unreadable, "the baseline cannot be written")
                .detail(format_args!("{}: {error}", path.display()))
        })
    }

    /// Uses up one acceptance of the finding, if there is one left.
    fn take(&mut self, finding: &Diagnostic, policy: &Policy, outlines: &mut Outlines<'_>) -> bool {
        let key = self.key(finding, policy, outlines);
        self.counts.get_mut(&key).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }

    fn key(&self, finding: &Diagnostic, policy: &Policy, outlines: &mut Outlines<'_>) -> Key {
        let file = policy.file_of(finding);
        let shared = self.folder.iter().zip(&file).take_while(|(a, b)| a == b).count();
        let up = self.folder.iter().skip(shared).map(|_| "..".into());
        let parts = Vec::from_iter(up.chain(file.iter().skip(shared).map(|part| part.to_string_lossy())));
        Key {
            file: parts.join("/"),
            item: outlines.item(finding),
            code: finding.code().name().to_owned(),
            fingerprint: outlines.fingerprint(finding),
        }
    }
}

/// The real path of an entry's file, which need not exist.
fn resolve(folder: &Path, file: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for part in Path::new(file).components() {
        if part == Component::ParentDir { _ = path.pop() } else { path.push(part) }
    }
    path
}
