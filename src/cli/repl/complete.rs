//! What Tab offers: commands and their arguments, and in expressions what `ide` finds.

use hclx::ide::{Completion, Kind, Prompt};
use rustyline::completion::{FilenameCompleter, Pair};

use super::entry::{COMMANDS, Command, Usage, expression_in, split_command};

/// Where in `text` the candidates start, and those that can go on from its end.
pub(super) fn complete(prompt: Prompt<'_>, text: &str) -> (usize, Vec<Pair>) {
    let (word, argument) = split_command(text).unwrap_or_default();
    let argument = argument.trim_start();
    let (part, (start, mut pairs)) = match Usage::of(word).map(|usage| usage.command) {
        _ if !word.is_empty() && text.trim_start() == word => (word, (0, starting_with(word, commands()))),
        _ if let Some(code) = expression_in(text) => {
            (code, narrowed(code, prompt.complete(code, code.len())))
        }
        Some(Command::Doc) => (argument, functions(prompt, argument)),
        Some(Command::Scope) => (argument, (0, starting_with(argument, module_calls(prompt)))),
        Some(Command::Load) => {
            (argument, FilenameCompleter::new().complete_path(argument, argument.len()).unwrap_or_default())
        }
        _ => ("", (0, Vec::new())),
    };
    pairs.sort_by(|a, b| a.replacement.cmp(&b.replacement));
    pairs.dedup_by(|a, b| a.replacement == b.replacement);
    (text.len() - part.len() + start, pairs)
}

/// Those of `all` that suit the letters typed at the end of `code`.
fn narrowed(code: &str, all: Vec<Completion>) -> (usize, Vec<Pair>) {
    let typed = |item: &Completion| &code[item.span.range()][item.qualifier.len()..];
    let has_keys = all.iter().any(|item| item.kind == Kind::Key);
    let starts = |item: &&Completion| match item.kind {
        // Before any letter is typed, the many functions would only bury the names.
        Kind::Function | Kind::Keyword | Kind::Namespace
            if item.span.start == item.span.end
                && (item.kind != Kind::Namespace || item.label.ends_with("::")) =>
        {
            false
        }
        kind => item.label.starts_with(typed(item)) && (kind == Kind::Key || !has_keys),
    };
    // Long names often share their start, so after a dot the letters may also stand further in.
    let holds = |item: &&Completion| {
        code[..code.len() - typed(item).len()].ends_with('.') && item.label.contains(typed(item))
    };
    if all.iter().any(|item| starts(&item)) {
        pairs(code, all.iter().filter(starts))
    } else {
        pairs(code, all.iter().filter(holds))
    }
}

/// rustyline replaces the same text for all candidates, so each is extended to the earliest start.
fn pairs<'a>(code: &str, items: impl Iterator<Item = &'a Completion> + Clone) -> (usize, Vec<Pair>) {
    let start = items.clone().map(|item| item.span.start as usize).min().unwrap_or(code.len());
    let pair = |item: &Completion| {
        let dot = if item.kind == Kind::Namespace && !item.label.ends_with("::") { "." } else { "" };
        let is_index = item.kind == Kind::Attribute && item.before_cursor.starts_with('[');
        Pair {
            display: if is_index { item.before_cursor.clone() } else { format!("{}{dot}", item.label) },
            replacement: format!("{}{}{dot}", &code[start..item.span.start as usize], item.before_cursor),
        }
    };
    (start, items.map(pair).collect())
}

/// The names of functions, without the parenthesis that a call would get.
fn functions(prompt: Prompt<'_>, typed: &str) -> (usize, Vec<Pair>) {
    let mut all = prompt.complete_function(typed);
    all.iter_mut().for_each(|function| function.before_cursor.retain(|character| character != '('));
    pairs(typed, all.iter().filter(|function| function.before_cursor.starts_with(typed)))
}

fn module_calls(prompt: Prompt<'_>) -> impl Iterator<Item = Pair> {
    let calls = prompt.names(&["module"]).into_iter().map(|name| format!("module.{name}"));
    calls.map(|call| Pair { display: call.clone(), replacement: call })
}

fn commands() -> impl Iterator<Item = Pair> {
    COMMANDS.iter().map(|Usage { name, argument, .. }| Pair {
        display: name.to_string(),
        replacement: if argument.is_empty() { name.to_string() } else { format!("{name} ") },
    })
}

fn starting_with(typed: &str, candidates: impl Iterator<Item = Pair>) -> Vec<Pair> {
    candidates.filter(|pair| pair.replacement.starts_with(typed)).collect()
}
