//! The questions that the parser's damage test asks at each damaged place.

use hclx::ide::Workspace;
use hclx::{Engine, Inputs, Span};

/// Nothing may panic, and each span in an answer must be one of the text.
pub fn ask_everything(main: &str, other: &str, offset: usize) {
    let (mut workspace, path) = (Workspace::new(&Engine::default(), Inputs::new()), "/w/main.tf");
    workspace.set_text(path, main);
    workspace.set_text("/w/other.tf", other);
    let mut spans = Vec::from_iter(workspace.complete(path, offset).iter().map(|item| item.span));
    assert!(spans.iter().all(|span| span.end as usize == offset), "{main}");
    // The others take turns, which keeps the test quick.
    match offset % 4 {
        0 => spans.extend(workspace.hover(path, offset).map(|hover| hover.span)),
        1 => spans.extend(workspace.references_in_file(path, offset).iter().map(|found| found.location.span)),
        2 => spans.extend(
            workspace
                .folds(path)
                .iter()
                .map(|fold| fold.span)
                .chain(workspace.symbols(path).iter().map(|symbol| symbol.span)),
        ),
        _ => {
            let signature = workspace.signature(path, offset);
            assert!(
                signature
                    .is_none_or(|found| found.active.is_none_or(|active| active < found.parameters.len()))
            );
            let hints = workspace.inlay_hints(path, Span::new(offset.saturating_sub(40), offset + 40));
            spans.extend(hints.iter().map(|hint| Span::new(hint.offset, hint.offset)));
        }
    }
    assert!(spans.iter().all(|span| main.get(span.range()).is_some()), "{spans:?} in\n{main}");
}
