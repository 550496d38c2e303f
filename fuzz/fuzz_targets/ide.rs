//! Every question that an editor can ask, at the first `@` of any text.
#![no_main]

use hclx::ide::Workspace;
use hclx::{Engine, Inputs, Span};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (before, after) = input.trim_start_matches('\u{feff}').split_once('@').unwrap_or(("", ""));
    let (text, offset) = ([before, after].concat(), before.len());
    let engine = Engine::builder().limits(hclx_fuzz::limits()).build().unwrap();
    for path in ["/w/main.tf", "/w/main.tf.json", "/w/a.tfvars", "/w/a.tftpl", "/w/a.hcl"] {
        let (mut workspace, all) = (Workspace::new(&engine, Inputs::new()), Span::new(0, text.len()));
        workspace.set_text(path, &text);
        assert!(workspace.complete(path, offset).iter().all(|item| text.get(item.span.range()).is_some()));
        let mut edits = workspace.rename(path, offset, "new").unwrap_or_default();
        edits.extend(workspace.fixes(path, all).into_iter().flat_map(|fix| fix.edits));
        assert!(
            edits.iter().all(|edit| edit.location.source.text().get(edit.location.span.range()).is_some())
        );
        _ = (
            workspace.hover(path, offset),
            workspace.signature(path, offset),
            workspace.inlay_hints(path, all),
        );
        _ = (workspace.symbols(path), workspace.folds(path), workspace.format(path));
    }
});
