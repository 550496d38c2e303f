//! What the client can do, and what the server offers.

use gen_lsp_types as lsp;
use serde_json::Value as Json;

use super::positions::Encoding;

/// The files whose changes on disk can change a report.
const WATCHED: &str = "**/*.{tf,tofu,tfvars,tftpl,tpl,tmpl,hcl,json}";

#[derive(Clone, Copy, Default)]
pub(super) struct Client {
    pub encoding: Encoding,
    pub has_markdown_hovers: bool,
    pub has_markdown_completions: bool,
    pub has_markdown_signatures: bool,
    pub has_snippets: bool,
    pub has_nested_symbols: bool,
    pub has_versioned_edits: bool,
    pub has_prepare_rename: bool,
    pub watches_files: bool,
    pub refreshes_hints: bool,
}

impl Client {
    /// Reads the raw JSON, so that a capability that is malformed counts as absent.
    pub fn new(capabilities: &Json) -> Self {
        let has = |path| capabilities.pointer(path) == Some(&Json::Bool(true));
        let list = |path| capabilities.pointer(path).and_then(Json::as_array).cloned().unwrap_or_default();
        let has_markdown = |path| list(path).contains(&"markdown".into());
        let encodings = serde_json::from_value::<Vec<_>>(list("/general/positionEncodings").into());
        Self {
            encoding: Encoding::negotiate(&encodings.unwrap_or_default()),
            has_markdown_hovers: has_markdown("/textDocument/hover/contentFormat"),
            has_markdown_completions: has_markdown(
                "/textDocument/completion/completionItem/documentationFormat",
            ),
            has_markdown_signatures: has_markdown(
                "/textDocument/signatureHelp/signatureInformation/documentationFormat",
            ),
            has_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            has_nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            has_versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            has_prepare_rename: has("/textDocument/rename/prepareSupport"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
        }
    }

    /// The answer to `initialize`.
    pub fn offer(&self) -> lsp::InitializeResult {
        let characters = |text: &str| Some(text.chars().map(String::from).collect());
        let sync = lsp::TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(lsp::TextDocumentSyncKind::Incremental),
            save: Some(true.into()),
            ..Default::default()
        };
        let rename = lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() };
        let folders = lsp::WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(true.into()),
        };
        let capabilities = lsp::ServerCapabilities {
            position_encoding: Some(self.encoding.kind()),
            text_document_sync: Some(sync.into()),
            completion_provider: Some(lsp::CompletionOptions {
                trigger_characters: characters(".:\""),
                ..Default::default()
            }),
            signature_help_provider: Some(lsp::SignatureHelpOptions {
                trigger_characters: characters("(,"),
                ..Default::default()
            }),
            hover_provider: Some(true.into()),
            definition_provider: Some(true.into()),
            references_provider: Some(true.into()),
            document_highlight_provider: Some(true.into()),
            document_symbol_provider: Some(true.into()),
            workspace_symbol_provider: Some(true.into()),
            code_action_provider: Some(true.into()),
            document_formatting_provider: Some(true.into()),
            rename_provider: Some(if self.has_prepare_rename { rename.into() } else { true.into() }),
            folding_range_provider: Some(true.into()),
            inlay_hint_provider: Some(true.into()),
            workspace: Some(lsp::WorkspaceOptions { workspace_folders: Some(folders), ..Default::default() }),
            ..Default::default()
        };
        let server = lsp::ServerInfo { name: "hclx".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        lsp::InitializeResult { capabilities, server_info: Some(server) }
    }
}

/// Asks the client to report changes on disk.
pub(super) fn watch_files() -> lsp::RegistrationParams {
    let watchers =
        vec![lsp::FileSystemWatcher { glob_pattern: lsp::GlobPattern::Pattern(WATCHED.into()), kind: None }];
    let registration = lsp::Registration {
        id: "files".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: serde_json::to_value(lsp::DidChangeWatchedFilesRegistrationOptions { watchers })
            .ok(),
    };
    lsp::RegistrationParams { registrations: vec![registration] }
}
