//! The open documents and the workspace at one moment, and conversions to the protocol's places.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types as lsp;
use hclx::ide::Workspace;
use hclx::{Edit, Fault, Location, Source};

use super::capabilities::Client;
use super::engines::Engines;
use super::positions::Lines;
use super::uri;
use crate::cli::check::EditorConfig;
use crate::cli::options::EngineSettings;

/// A document that is open in the editor.
#[derive(Clone)]
pub(super) struct Document {
    /// As the client spells it. Clients differ in what they escape.
    pub uri: lsp::Uri,
    pub version: i32,
    pub text: Source,
}

/// Cloning is cheap. Each request works on its own clone, so later edits do not disturb it.
#[derive(Clone)]
pub(super) struct Snapshot {
    /// It has no configuration. For a question about a file, use [`Self::workspace_for`].
    pub workspace: Workspace,
    pub client: Client,
    pub documents: Arc<BTreeMap<PathBuf, Document>>,
    /// The editor's workspace folders.
    pub folders: Arc<[PathBuf]>,
    pub engines: Arc<Engines>,
}

/// The file that a request is about.
pub(super) struct File {
    pub path: PathBuf,
    /// The workspace under `config`.
    pub workspace: Workspace,
    pub config: EditorConfig,
    text: Source,
    client: Client,
}

impl File {
    pub fn lines(&self) -> Lines<'_> {
        Lines::new(self.text.text(), self.client.encoding)
    }
}

impl Snapshot {
    /// The workspace under the `.hclx.hcl` that is nearest to `path`. That file is read on every call, so a saved
    /// change takes effect at once.
    pub fn workspace_for(&self, path: &Path) -> (Workspace, EditorConfig) {
        let config = EditorConfig::read(path, &self.folders, &self.engines.get(&EngineSettings::default()));
        let mut workspace = self.workspace.clone();
        workspace.set_engine(&self.engines.get(&config.engine));
        (workspace, config)
    }

    pub fn set_folders(&mut self, folders: BTreeSet<PathBuf>) {
        self.folders = folders.into_iter().collect();
        self.workspace.set_folders(self.folders.to_vec());
    }

    pub fn path(&self, uri: &lsp::Uri) -> Option<PathBuf> {
        uri::to_path(uri)
            .or_else(|| Some(self.documents.iter().find(|(_, open)| open.uri == *uri)?.0.clone()))
    }

    pub fn uri(&self, path: &Path) -> lsp::Uri {
        self.documents.get(path).map_or_else(|| uri::from_path(path), |document| document.uri.clone())
    }

    pub fn open(&mut self, path: &Path, document: Document) {
        self.workspace.set_text(path, document.text.text());
        Arc::make_mut(&mut self.documents).insert(path.to_owned(), document);
    }

    pub fn close(&mut self, path: &Path) {
        self.workspace.close(path);
        Arc::make_mut(&mut self.documents).remove(path);
    }

    /// Applies the changes in order, each to the result of the one before.
    pub fn change(&mut self, path: &Path, version: i32, changes: Vec<lsp::TextDocumentContentChangeEvent>) {
        let Some(Document { uri, text, .. }) = self.documents.get(path).cloned() else { return };
        let mut text = text.text().to_owned();
        for change in changes {
            match change {
                lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => {
                    text = whole.text
                }
                lsp::TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                    let lines = Lines::new(&text, self.client.encoding);
                    let (start, end) = (lines.raw_offset(part.range.start), lines.raw_offset(part.range.end));
                    text.replace_range(start.min(end)..start.max(end), &part.text);
                }
            }
        }
        self.open(path, Document { uri, version, text: text.into() });
    }

    /// The document, whether it is open or only on disk.
    pub fn file(&self, document: &lsp::TextDocumentIdentifier) -> Result<File, Fault> {
        let unknown =
            || Fault::new(hclx::Code::Unreadable, "the document cannot be read").detail(&document.uri);
        let path = self.path(&document.uri).ok_or_else(unknown)?;
        let open = self.documents.get(&path).map(|document| document.text.clone());
        let text = open.or_else(|| self.workspace.read(&path)).ok_or_else(unknown)?;
        let (workspace, config) = self.workspace_for(&path);
        Ok(File { path, workspace, config, text, client: self.client })
    }

    /// The file and the offset that a request points at.
    pub fn cursor(&self, at: &lsp::TextDocumentPositionParams) -> Result<(File, usize), Fault> {
        let file = self.file(&at.text_document)?;
        let offset = file.lines().offset(at.position);
        Ok((file, offset))
    }

    pub fn places(&self) -> Places<'_> {
        Places { snapshot: self, lines: HashMap::new() }
    }

    pub fn workspace_edit(&self, edits: &[Edit]) -> lsp::WorkspaceEdit {
        let (mut places, mut by_file) = (self.places(), BTreeMap::<&Path, Vec<_>>::new());
        for edit in edits {
            let range = places.range(&edit.location);
            let new_text = edit.replacement.clone();
            by_file
                .entry(Workspace::path_of(&edit.location))
                .or_default()
                .push(lsp::TextEdit { range, new_text });
        }
        if !self.client.has_versioned_edits {
            let changes = by_file.into_iter().map(|(path, edits)| (self.uri(path), edits));
            return lsp::WorkspaceEdit { changes: Some(changes.collect()), ..Default::default() };
        }
        let changes = by_file.into_iter().map(|(path, edits)| {
            let text_document = lsp::OptionalVersionedTextDocumentIdentifier {
                version: self.documents.get(path).map(|document| document.version),
                text_document_identifier: lsp::TextDocumentIdentifier { uri: self.uri(path) },
            };
            lsp::TextDocumentEdit { text_document, edits: edits.into_iter().map(Into::into).collect() }.into()
        });
        lsp::WorkspaceEdit { document_changes: Some(changes.collect()), ..Default::default() }
    }
}

/// Converts many locations, and finds the lines of each file once.
pub(super) struct Places<'a> {
    snapshot: &'a Snapshot,
    lines: HashMap<&'a Path, Lines<'a>>,
}

impl<'a> Places<'a> {
    pub fn range(&mut self, location: &'a Location) -> lsp::Range {
        let (path, Snapshot { documents, client, .. }) = (Workspace::path_of(location), self.snapshot);
        let text = || documents.get(path).map_or(&location.source, |document| &document.text).text();
        self.lines.entry(path).or_insert_with(|| Lines::new(text(), client.encoding)).range(location.span)
    }

    pub fn location(&mut self, location: &'a Location) -> lsp::Location {
        lsp::Location { uri: self.snapshot.uri(Workspace::path_of(location)), range: self.range(location) }
    }
}
