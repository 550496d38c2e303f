//! One function for each request. Each asks `ide`, and puts the answer in the protocol's terms.

use gen_lsp_types as lsp;
use hclx::Fault;
use hclx::ide::{Completion, Kind, Symbol};

use super::diagnostics;
use super::markdown::Page;
use super::positions::Lines;
use super::snapshot::Snapshot;

pub(super) type Reply<T> = Result<Option<T>, Fault>;

pub(super) fn completion(
    snapshot: &Snapshot,
    params: lsp::CompletionParams,
) -> Reply<lsp::CompletionResponse> {
    let (file, offset) = snapshot.cursor(&params.text_document_position_params)?;
    let (lines, client) = (file.lines(), snapshot.client);
    let found = file.workspace.complete(&file.path, offset);
    // A colon or a quote is typed far more often for other purposes than to ask for a name.
    let trigger = params.context.and_then(|context| context.trigger_character);
    let is_wanted = |item: &&Completion| match trigger.as_deref() {
        Some(":") => item.qualifier.ends_with("::"),
        Some("\"") => matches!(item.kind, Kind::Type | Kind::Key),
        _ => true,
    };
    let items = found.iter().filter(is_wanted).enumerate().map(|(position, item)| {
        let escape = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$");
        let is_snippet = client.has_snippets && !item.after_cursor.is_empty();
        let new_text = if is_snippet {
            format!("{}$0{}", escape(&item.before_cursor), escape(&item.after_cursor))
        } else {
            item.before_cursor.clone()
        };
        lsp::CompletionItem {
            label: item.label.clone(),
            kind: Some(kinds(item.kind).0),
            detail: Some(item.detail.clone()).filter(|detail| !detail.is_empty()),
            documentation: Page::new(client.has_markdown_completions)
                .documentation(&item.documentation)
                .finish()
                .map(Into::into),
            tags: item.is_deprecated.then(|| vec![lsp::CompletionItemTag::Deprecated]),
            sort_text: Some(format!("{position:05}")),
            filter_text: (!item.qualifier.is_empty()).then(|| format!("{}{}", item.qualifier, item.label)),
            insert_text_format: is_snippet.then_some(lsp::InsertTextFormat::Snippet),
            text_edit: Some(lsp::TextEdit { range: lines.range(item.span), new_text }.into()),
            ..Default::default()
        }
    });
    Ok(Some(Vec::from_iter(items).into()))
}

fn kinds(kind: Kind) -> (lsp::CompletionItemKind, lsp::SymbolKind) {
    use lsp::{CompletionItemKind as Item, SymbolKind as Symbol};
    match kind {
        Kind::Variable => (Item::Variable, Symbol::Variable),
        Kind::Local => (Item::Constant, Symbol::Constant),
        Kind::Attribute => (Item::Field, Symbol::Field),
        Kind::Guess => (Item::Text, Symbol::Field),
        Kind::Key => (Item::Value, Symbol::Key),
        Kind::Argument | Kind::Output => (Item::Property, Symbol::Property),
        Kind::Function => (Item::Function, Symbol::Function),
        Kind::Resource => (Item::Class, Symbol::Class),
        Kind::Type => (Item::Interface, Symbol::Interface),
        Kind::Module | Kind::Namespace => (Item::Module, Symbol::Module),
        Kind::Keyword => (Item::Keyword, Symbol::Key),
        _ => (Item::Struct, Symbol::Struct),
    }
}

pub(super) fn signature(snapshot: &Snapshot, params: lsp::SignatureHelpParams) -> Reply<lsp::SignatureHelp> {
    let (file, offset) = snapshot.cursor(&params.text_document_position_params)?;
    let Some(found) = file.workspace.signature(&file.path, offset) else { return Ok(None) };
    let parameters = found.parameters.iter().map(|range| lsp::ParameterInformation {
        label: found.label[range.clone()].to_owned().into(),
        documentation: None,
    });
    let page = Page::new(snapshot.client.has_markdown_signatures).documentation(&found.documentation);
    let signature = lsp::SignatureInformation {
        label: found.label.clone(),
        documentation: page.finish().map(Into::into),
        parameters: Some(parameters.collect()),
        active_parameter: None,
    };
    let active_parameter = found.active.map(|active| (active as u32).into());
    Ok(Some(lsp::SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }))
}

pub(super) fn hover(snapshot: &Snapshot, params: lsp::HoverParams) -> Reply<lsp::Hover> {
    let (file, offset) = snapshot.cursor(&params.text_document_position_params)?;
    let Some(found) = file.workspace.hover(&file.path, offset) else { return Ok(None) };
    let page = Page::new(snapshot.client.has_markdown_hovers)
        .code(&found.heading)
        .text(&found.notes.join(" "))
        .documentation(&found.documentation)
        .code(&found.value.map(|value| format!("= {value}")).unwrap_or_default());
    Ok(page
        .finish()
        .map(|page| lsp::Hover { contents: page.into(), range: Some(file.lines().range(found.span)) }))
}

pub(super) fn inlay_hints(snapshot: &Snapshot, params: lsp::InlayHintParams) -> Reply<Vec<lsp::InlayHint>> {
    let file = snapshot.file(&params.text_document)?;
    let lines = file.lines();
    let hints = file.workspace.inlay_hints(&file.path, lines.span(params.range)).into_iter().map(|hint| {
        lsp::InlayHint {
            position: lines.position(hint.offset),
            label: hint.label.into(),
            kind: hint.is_type.then_some(lsp::InlayHintKind::Type),
            padding_left: Some(!hint.is_type),
            padding_right: None,
            text_edits: None,
            tooltip: None,
            data: None,
        }
    });
    Ok(Some(hints.collect()))
}

pub(super) fn definition(
    snapshot: &Snapshot,
    params: lsp::DefinitionParams,
) -> Reply<lsp::DefinitionResponse> {
    let (file, offset) = snapshot.cursor(&params.text_document_position_params)?;
    let found = file.workspace.definition(&file.path, offset);
    Ok(found.map(|location| lsp::Definition::from(snapshot.places().location(&location)).into()))
}

pub(super) fn references(snapshot: &Snapshot, params: lsp::ReferenceParams) -> Reply<Vec<lsp::Location>> {
    let (file, offset) = snapshot.cursor(&params.text_document_position_params)?;
    let (found, mut places) = (file.workspace.references(&file.path, offset), snapshot.places());
    let wanted = found.iter().filter(|found| params.context.include_declaration || !found.is_declaration);
    Ok(Some(wanted.map(|found| places.location(&found.location)).collect()))
}

pub(super) fn highlights(
    snapshot: &Snapshot,
    params: lsp::DocumentHighlightParams,
) -> Reply<Vec<lsp::DocumentHighlight>> {
    let (file, offset) = snapshot.cursor(&params.text_document_position_params)?;
    let lines = file.lines();
    let highlights = file.workspace.references_in_file(&file.path, offset).into_iter().map(|found| {
        let kind = if found.is_declaration {
            lsp::DocumentHighlightKind::Write
        } else {
            lsp::DocumentHighlightKind::Read
        };
        lsp::DocumentHighlight { range: lines.range(found.location.span), kind: Some(kind) }
    });
    Ok(Some(highlights.collect()))
}

pub(super) fn prepare_rename(
    snapshot: &Snapshot,
    params: lsp::PrepareRenameParams,
) -> Reply<lsp::PrepareRenameResult> {
    let (file, offset) = snapshot.cursor(&params.text_document_position_params)?;
    Ok(Some(file.lines().range(file.workspace.prepare_rename(&file.path, offset)?).into()))
}

pub(super) fn rename(snapshot: &Snapshot, params: lsp::RenameParams) -> Reply<lsp::WorkspaceEdit> {
    let (file, offset) = snapshot.cursor(&params.text_document_position_params)?;
    Ok(Some(snapshot.workspace_edit(&file.workspace.rename(&file.path, offset, &params.new_name)?)))
}

pub(super) fn code_actions(
    snapshot: &Snapshot,
    params: lsp::CodeActionParams,
) -> Reply<Vec<lsp::CodeActionResponse>> {
    let lsp::CodeActionContext { diagnostics, only, trigger_kind } = params.context;
    // Editors ask at every move of the cursor.
    let is_idle = diagnostics.is_empty() && trigger_kind == Some(lsp::CodeActionTriggerKind::Automatic);
    if is_idle || only.is_some_and(|kinds| !kinds.contains(&lsp::CodeActionKind::QuickFix)) {
        return Ok(None);
    }
    let file = snapshot.file(&params.text_document)?;
    let report = diagnostics::check(&file.workspace, &file.config, &file.workspace.unit_of(&file.path));
    let fixes = file.workspace.fixes_in(report, &file.path, file.lines().span(params.range));
    let actions = fixes.iter().map(|fix| lsp::CodeAction {
        title: fix.title.clone(),
        kind: Some(lsp::CodeActionKind::QuickFix),
        diagnostics: Some(vec![diagnostics::convert(&fix.diagnostic, &mut snapshot.places())]),
        is_preferred: Some(fix.is_preferred),
        edit: Some(snapshot.workspace_edit(&fix.edits)),
        ..Default::default()
    });
    Ok(Some(actions.map(Into::into).collect()))
}

pub(super) fn format(
    snapshot: &Snapshot,
    params: lsp::DocumentFormattingParams,
) -> Reply<Vec<lsp::TextEdit>> {
    let file = snapshot.file(&params.text_document)?;
    let (lines, edits) = (file.lines(), file.workspace.format(&file.path).into_iter());
    Ok(Some(
        edits
            .map(|edit| lsp::TextEdit { range: lines.range(edit.location.span), new_text: edit.replacement })
            .collect(),
    ))
}

pub(super) fn folds(snapshot: &Snapshot, params: lsp::FoldingRangeParams) -> Reply<Vec<lsp::FoldingRange>> {
    let file = snapshot.file(&params.text_document)?;
    let lines = file.lines();
    let folds = file.workspace.folds(&file.path).into_iter().map(|fold| {
        let lsp::Range { start, end } = lines.range(fold.span);
        let kind = fold.is_comment.then_some(lsp::FoldingRangeKind::Comment);
        lsp::FoldingRange { start_line: start.line, end_line: end.line, kind, ..Default::default() }
    });
    Ok(Some(folds.collect()))
}

pub(super) fn symbols(
    snapshot: &Snapshot,
    params: lsp::DocumentSymbolParams,
) -> Reply<lsp::DocumentSymbolResponse> {
    let file = snapshot.file(&params.text_document)?;
    let symbols = file.workspace.symbols(&file.path);
    if !snapshot.client.has_nested_symbols {
        return Ok(Some(flat_symbols(snapshot, &symbols).into()));
    }
    Ok(Some(nested_symbols(&symbols, &file.lines()).into()))
}

pub(super) fn workspace_symbols(
    snapshot: &Snapshot,
    params: lsp::WorkspaceSymbolParams,
) -> Reply<lsp::WorkspaceSymbolResponse> {
    Ok(Some(flat_symbols(snapshot, &snapshot.workspace.search_symbols(&params.query)).into()))
}

#[expect(deprecated, reason = "the struct has no other way to be built")]
fn nested_symbols(symbols: &[Symbol], lines: &Lines<'_>) -> Vec<lsp::DocumentSymbol> {
    let nested = symbols.iter().map(|symbol| lsp::DocumentSymbol {
        name: symbol.name.clone(),
        kind: kinds(symbol.kind).1,
        range: lines.range(symbol.span),
        selection_range: lines.range(symbol.location.span),
        children: Some(nested_symbols(&symbol.children, lines)),
        detail: None,
        tags: None,
        deprecated: None,
    });
    nested.collect()
}

#[expect(deprecated, reason = "the struct has no other way to be built")]
fn flat_symbols(snapshot: &Snapshot, symbols: &[Symbol]) -> Vec<lsp::SymbolInformation> {
    let mut places = snapshot.places();
    let flat = symbols.iter().map(|symbol| lsp::SymbolInformation {
        base_symbol_information: lsp::BaseSymbolInformation {
            name: symbol.name.clone(),
            kind: kinds(symbol.kind).1,
            tags: None,
            container_name: None,
        },
        location: places.location(&symbol.location),
        deprecated: None,
    });
    flat.collect()
}
