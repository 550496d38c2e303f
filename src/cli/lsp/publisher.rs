//! The thread that checks after each change and publishes what it finds.
//!
//! A *unit* is what one check covers: a module's folder, or a file that stands alone. The changed unit comes
//! first. Its callers and the other open units follow once typing pauses, in a *sweep*.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use gen_lsp_types as lsp;
use hclx::ide::{Report, Workspace};

use super::diagnostics;
use super::snapshot::Snapshot;
use super::transport::{self, notify};
use super::worker::{catch_panic, spawn};

const PAUSE: Duration = Duration::from_millis(150);

pub(super) enum Change {
    /// A document was opened, edited or closed.
    Document(PathBuf),
    /// Files on disk, settings or schemas may differ.
    Anything,
}

/// A change, with the snapshot after it if there is a new one.
type Event = (Option<Snapshot>, Change);

/// The engine reports a schema's arrival from a thread of its own, and is built before the server is.
static EVENTS: OnceLock<Sender<Event>> = OnceLock::new();

pub(super) fn start(snapshot: Snapshot) -> io::Result<()> {
    let (sender, events) = mpsc::channel();
    EVENTS.get_or_init(|| sender);
    spawn("checking", move || Publisher::new(snapshot).run(&events))
}

pub(super) fn update(snapshot: Option<Snapshot>, change: Change) {
    EVENTS.get().inspect(|events| _ = events.send((snapshot, change)));
}

/// Checks again whenever a plugin's schema has been read in the background.
#[cfg(feature = "plugins")]
#[derive(Debug)]
pub struct CheckAgain;

#[cfg(feature = "plugins")]
impl hclx::SchemaProgress for CheckAgain {
    fn started(&self, plugin: &str) {
        transport::log(lsp::MessageType::Info, format!("Reading the schema of {plugin}."));
    }

    fn finished(&self, _: &str) {
        update(None, Change::Anything);
    }
}

struct Publisher {
    snapshot: Snapshot,
    /// The documents that have changed since they were last published.
    changed: BTreeSet<PathBuf>,
    /// Whether the other units have yet to be queued.
    needs_sweep: bool,
    queue: VecDeque<PathBuf>,
    /// The callers of each open module. Finding them reads the whole workspace, so edits do not repeat it.
    callers: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// By unit and then by file. A caller can find a fault in its child's file.
    found: BTreeMap<PathBuf, BTreeMap<PathBuf, Vec<lsp::Diagnostic>>>,
    published: BTreeMap<PathBuf, (lsp::Uri, Vec<lsp::Diagnostic>)>,
    /// What the user has been told cannot be checked.
    told: BTreeSet<String>,
}

impl Publisher {
    fn new(snapshot: Snapshot) -> Self {
        let (changed, needs_sweep, queue, callers, found, published, told) = Default::default();
        Self { snapshot, changed, needs_sweep, queue, callers, found, published, told }
    }

    fn run(mut self, events: &Receiver<Event>) {
        loop {
            let timeout = if !self.changed.is_empty() || !self.queue.is_empty() {
                Duration::ZERO
            } else if self.needs_sweep {
                PAUSE
            } else {
                Duration::MAX
            };
            match events.recv_timeout(timeout) {
                Ok(event) => self.receive(event),
                Err(RecvTimeoutError::Timeout) if catch_panic(|| self.work()).is_none() => {
                    transport::log(
                        lsp::MessageType::Error,
                        "A check has failed, because hclx has a bug.".into(),
                    );
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn receive(&mut self, (snapshot, change): Event) {
        if let Some(snapshot) = snapshot {
            self.snapshot = snapshot;
        }
        self.needs_sweep = true;
        self.queue.clear();
        match change {
            Change::Document(path) => {
                self.found.values_mut().for_each(|files| _ = files.remove(&path));
                self.changed.insert(path);
            }
            Change::Anything => self.callers.clear(),
        }
    }

    /// Does the most urgent thing. It is taken off its list first, so that a panic is not repeated.
    fn work(&mut self) {
        let workspace = self.snapshot.workspace.clone();
        if let Some(unit) = self.changed.first().map(|path| workspace.unit_of(path)) {
            let due = Vec::from_iter(self.changed.extract_if(.., |path| workspace.unit_of(path) == unit));
            self.check(&unit, &due);
        } else if let Some(unit) = self.queue.pop_front() {
            self.check(&unit, &[]);
        } else {
            self.needs_sweep = false;
            self.sweep();
        }
    }

    /// Queues every open unit and its callers, and drops the reports of all others.
    fn sweep(&mut self) {
        let (workspace, open) = (&self.snapshot.workspace, self.open_units());
        self.callers.retain(|unit, _| open.contains(unit));
        for unit in open.iter().filter(|unit| !self.snapshot.documents.contains_key(*unit)) {
            self.callers.entry(unit.clone()).or_insert_with(|| workspace.callers(unit));
        }
        let callers = BTreeSet::from_iter(
            self.callers.values().flatten().filter(|caller| !open.contains(*caller)).cloned(),
        );
        self.queue = open.into_iter().chain(callers).collect();
        self.found.retain(|unit, _| self.queue.contains(unit));
        self.publish(&[]);
        if self.snapshot.client.refreshes_hints {
            transport::request::<lsp::InlayHintRefreshRequest>(());
        }
    }

    fn open_units(&self) -> BTreeSet<PathBuf> {
        self.snapshot.documents.keys().map(|path| self.snapshot.workspace.unit_of(path)).collect()
    }

    /// Checks a unit and publishes the result. `due` are its documents that have changed.
    fn check(&mut self, unit: &Path, due: &[PathBuf]) {
        let Snapshot { workspace, documents, .. } = &self.snapshot;
        let first_open = documents.keys().find(|path| workspace.unit_of(path) == unit);
        // Nothing is left to check once the unit's last document is closed.
        let report = if first_open.is_some() || due.is_empty() {
            let (workspace, config) = self.snapshot.workspace_for(unit);
            let mut report = diagnostics::check(&workspace, &config, unit);
            report.diagnostics.splice(..0, config.errors());
            report
        } else {
            Report::default()
        };
        let (mut places, mut by_file) = (self.snapshot.places(), BTreeMap::<PathBuf, Vec<_>>::new());
        let hints = report.unused.iter().map(|unused| (unused, true));
        for (diagnostic, is_hint) in
            report.diagnostics.iter().map(|diagnostic| (diagnostic, false)).chain(hints)
        {
            let path = diagnostic.location().map(Workspace::path_of).or(first_open.map(PathBuf::as_path));
            // A caller's other children are not what the user is working on.
            let is_relevant = |path: &&Path| {
                first_open.is_some() || documents.contains_key(*path) || workspace.unit_of(path) == unit
            };
            if let Some(path) =
                path.filter(is_relevant).filter(|path| !is_hint || documents.contains_key(*path))
            {
                let converted = diagnostics::convert(diagnostic, &mut places);
                let severity = if is_hint { Some(lsp::DiagnosticSeverity::Hint) } else { converted.severity };
                by_file.entry(path.to_owned()).or_default().push(lsp::Diagnostic { severity, ..converted });
            }
        }
        for message in report
            .unchecked
            .iter()
            .filter(|message| first_open.is_some() && self.told.insert((*message).clone()))
        {
            notify::<lsp::ShowMessageNotification>(lsp::ShowMessageParams {
                kind: lsp::MessageType::Info,
                message: message.clone(),
            });
        }
        self.found.insert(unit.to_owned(), by_file);
        self.publish(due);
    }

    /// Publishes for the `due` files, and for each other one whose diagnostics differ from the last.
    fn publish(&mut self, due: &[PathBuf]) {
        let mut all: BTreeMap<PathBuf, Vec<lsp::Diagnostic>> =
            self.published.keys().chain(due).map(|path| (path.clone(), Vec::new())).collect();
        for (path, diagnostics) in self.found.values().flatten() {
            let merged = all.entry(path.clone()).or_default();
            let new =
                Vec::from_iter(diagnostics.iter().filter(|diagnostic| !merged.contains(diagnostic)).cloned());
            merged.extend(new);
        }
        for (path, diagnostics) in all.into_iter().filter(|(path, _)| !self.changed.contains(path)) {
            let (document, last) = (self.snapshot.documents.get(&path), self.published.remove(&path));
            let uri = last
                .as_ref()
                .filter(|_| document.is_none())
                .map_or_else(|| self.snapshot.uri(&path), |(uri, _)| uri.clone());
            if (document.is_some() && due.contains(&path))
                || last.map(|(_, last)| last).unwrap_or_default() != diagnostics
            {
                let version = document.map(|document| document.version);
                notify::<lsp::PublishDiagnosticsNotification>(lsp::PublishDiagnosticsParams {
                    uri: uri.clone(),
                    version,
                    diagnostics: diagnostics.clone(),
                });
            }
            self.published.extend((!diagnostics.is_empty()).then_some((path, (uri, diagnostics))));
        }
    }
}
