//! The server's state, and what each message does to it.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use gen_lsp_types::{self as lsp, LspNotificationMethod as Notice, LspRequestMethod as Method};
use hclx::ide::Workspace;
use lsp_server::{ErrorCode, Notification, Request, RequestId, Response};
use serde_json::{Value as Json, from_value};

use super::capabilities::{self, Client};
use super::engines::Engines;
use super::publisher::{self, Change};
use super::requests::{self, Reply};
use super::snapshot::{Document, Snapshot};
use super::transport::{self, send};
use super::worker::{Worker, catch_panic};
use super::{diagnostics, uri};
use crate::cli::Options;
use crate::cli::arguments::Setup;
use crate::cli::options::EngineSettings;

pub(super) struct Server {
    snapshot: Snapshot,
    /// For what the user waits for while typing. It evaluates nothing and reads no other modules.
    typing: Worker,
    /// For hovers and hints.
    evaluating: Worker,
    /// For what checks a whole module or reads the whole workspace.
    searching: Worker,
    /// The flags that cancel the requests that have no answer yet.
    pending: HashMap<RequestId, Weak<AtomicBool>>,
}

impl Server {
    /// Answers `initialize`.
    pub fn start(setup: &Setup, options: &Options, Request { id, params, .. }: Request) -> io::Result<Self> {
        let client = Client::new(&params["capabilities"]);
        let listed = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let folders =
            listed.chain([&params["rootUri"]]).filter_map(|uri| uri::to_path(&uri.as_str()?.into()));
        let engines = Arc::new(Engines::new(setup, *options.engine.limits()));
        let workspace = Workspace::new(&engines.get(&EngineSettings::default()), options.inputs.clone());
        let mut server = Self {
            snapshot: Snapshot {
                workspace,
                client,
                documents: Arc::default(),
                folders: Arc::default(),
                engines,
            },
            typing: Worker::start("typing")?,
            evaluating: Worker::start("evaluating")?,
            searching: Worker::start("searching")?,
            pending: HashMap::new(),
        };
        server.snapshot.set_folders(folders.collect());
        server.configure(&params["initializationOptions"]);
        publisher::start(server.snapshot.clone())?;
        send(Response::new_ok(id, client.offer()));
        Ok(server)
    }

    pub fn request(&mut self, request: Request) {
        self.pending.retain(|_, flag| flag.strong_count() > 0);
        let cancelled = Arc::<AtomicBool>::default();
        self.pending.insert(request.id.clone(), Arc::downgrade(&cancelled));
        let Request { id, method, params } = request;
        let job = Job { snapshot: self.snapshot.clone(), id, params, cancelled };
        match Method::from(method.as_str()) {
            Method::TextDocumentCompletion => job.run(&self.typing, requests::completion),
            Method::TextDocumentSignatureHelp => job.run(&self.typing, requests::signature),
            Method::TextDocumentDefinition => job.run(&self.typing, requests::definition),
            Method::TextDocumentDocumentSymbol => job.run(&self.typing, requests::symbols),
            Method::TextDocumentFoldingRange => job.run(&self.typing, requests::folds),
            Method::TextDocumentFormatting => job.run(&self.typing, requests::format),
            Method::TextDocumentHover => job.run(&self.evaluating, requests::hover),
            Method::TextDocumentInlayHint => job.run(&self.evaluating, requests::inlay_hints),
            Method::TextDocumentCodeAction => job.run(&self.searching, requests::code_actions),
            Method::TextDocumentDocumentHighlight => job.run(&self.searching, requests::highlights),
            Method::TextDocumentReferences => job.run(&self.searching, requests::references),
            Method::TextDocumentPrepareRename => job.run(&self.searching, requests::prepare_rename),
            Method::TextDocumentRename => job.run(&self.searching, requests::rename),
            Method::WorkspaceSymbol => job.run(&self.searching, requests::workspace_symbols),
            Method::Initialize => {
                refuse(job.id, ErrorCode::InvalidRequest, "the server is initialized already")
            }
            _ => refuse(job.id, ErrorCode::MethodNotFound, &format!("`{method}` is not supported")),
        }
    }

    pub fn notification(&mut self, Notification { method, params }: Notification) {
        match catch_panic(|| self.apply(&method, params)) {
            Some(Ok(Some(change))) => publisher::update(Some(self.snapshot.clone()), change),
            Some(Ok(None)) => {}
            // serde's message could quote a document.
            _ => transport::log(lsp::MessageType::Error, format!("a malformed `{method}` was ignored")),
        }
    }

    fn apply(&mut self, method: &str, params: Json) -> serde_json::Result<Option<Change>> {
        Ok(match Notice::from(method) {
            Notice::Initialized if self.snapshot.client.watches_files => {
                transport::request::<lsp::RegistrationRequest>(capabilities::watch_files());
                None
            }
            Notice::TextDocumentDidOpen => {
                let lsp::TextDocumentItem { uri, language_id, version, text } =
                    from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                let path =
                    uri::to_path(&uri).unwrap_or_else(|| uri::stand_in_path(&uri, &language_id.to_string()));
                self.snapshot.open(&path, Document { uri, version, text: text.into() });
                Some(Change::Document(path))
            }
            Notice::TextDocumentDidChange => {
                let lsp::DidChangeTextDocumentParams { text_document, content_changes } = from_value(params)?;
                let path = self.snapshot.path(&text_document.text_document_identifier.uri);
                path.inspect(|path| self.snapshot.change(path, text_document.version, content_changes))
                    .map(Change::Document)
            }
            Notice::TextDocumentDidClose => {
                let path = self
                    .snapshot
                    .path(&from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri);
                path.inspect(|path| self.snapshot.close(path)).map(Change::Document)
            }
            // For a client that watches no files, saving is the cue to look at the disk again.
            Notice::TextDocumentDidSave | Notice::WorkspaceDidChangeWatchedFiles => Some(Change::Anything),
            Notice::WorkspaceDidChangeWorkspaceFolders => {
                let lsp::DidChangeWorkspaceFoldersParams { event } = from_value(params)?;
                let paths = |folders: &[lsp::WorkspaceFolder]| {
                    Vec::from_iter(folders.iter().filter_map(|folder| uri::to_path(&folder.uri)))
                };
                let removed = paths(&event.removed);
                let kept = self.snapshot.folders.iter().filter(|folder| !removed.contains(folder)).cloned();
                self.snapshot.set_folders(kept.chain(paths(&event.added)).collect());
                Some(Change::Anything)
            }
            Notice::WorkspaceDidChangeConfiguration => {
                self.configure(&params["settings"]);
                Some(Change::Anything)
            }
            Notice::CancelRequest => {
                let id: RequestId = from_value(params["id"].clone())?;
                self.pending
                    .get(&id)
                    .and_then(Weak::upgrade)
                    .inspect(|flag| flag.store(true, Ordering::Relaxed));
                None
            }
            _ => None,
        })
    }

    /// Editors differ in whether they put the settings under the server's name.
    fn configure(&mut self, settings: &Json) {
        if let Some(file) = settings.get("hclx").unwrap_or(settings).get("varFile") {
            self.snapshot
                .workspace
                .set_var_file(file.as_str().filter(|name| !name.is_empty()).map(Into::into));
        }
    }
}

pub(super) fn refuse(id: RequestId, code: ErrorCode, message: &str) {
    send(Response::new_err(id, code as i32, message.into()));
}

/// A request, with all that is needed to answer it on another thread.
struct Job {
    snapshot: Snapshot,
    id: RequestId,
    params: Json,
    cancelled: Arc<AtomicBool>,
}

impl Job {
    fn run<P, T>(self, worker: &Worker, handler: fn(&Snapshot, P) -> Reply<T>)
    where
        P: serde::de::DeserializeOwned + 'static,
        T: serde::Serialize + 'static,
    {
        let Self { mut snapshot, id, params, cancelled } = self;
        snapshot.workspace.cancel_on(cancelled.clone());
        worker.run(move || {
            let params = match from_value(params) {
                Ok(params) => params,
                Err(error) => return refuse(id, ErrorCode::InvalidParams, &error.to_string()),
            };
            let is_cancelled = || cancelled.load(Ordering::Relaxed);
            let reply = if is_cancelled() { None } else { catch_panic(|| handler(&snapshot, params)) };
            match reply {
                _ if is_cancelled() => refuse(id, ErrorCode::RequestCanceled, "the request was cancelled"),
                Some(Ok(result)) => send(Response::new_ok(id, result)),
                Some(Err(fault)) => {
                    refuse(id, ErrorCode::RequestFailed, &diagnostics::message(&fault.nowhere()))
                }
                None => {
                    refuse(id, ErrorCode::InternalError, "hclx has a bug here; the server's log tells where")
                }
            }
        });
    }
}
