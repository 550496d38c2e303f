//! Checks a block's labels, arguments and nested blocks against the language's schema.

use crate::diagnostic::{Code, Diagnostic, Fault, Help, Limits, closest, suggest};
use crate::module::model::{Argument, Blueprint, MergedBlock, Syntax};
use crate::schema::{ArgumentKind, BlockSchema, Others, Presence, language};
use crate::syntax::{ExprKind, Name};
use crate::types::Type;

/// Adds all that is wrong with the form of a block and of those inside it.
pub(super) fn check(block: &MergedBlock, limits: &Limits, module: &mut Blueprint) {
    if let Some(schema) = block.schema.filter(|_| !block.is_broken) {
        module.errors.extend(expect_labels(block).err());
        for argument in block.arguments.iter().filter(|argument| !argument.is_broken()) {
            match schema.arguments.get(argument.name.text.as_str()) {
                Some(meaning) => {
                    module.errors.extend(check_argument(block, &meaning.kind, argument, limits).err())
                }
                None => stray_argument(block, schema, argument, module),
            }
        }
        module.errors.extend(missing_arguments(block, schema));
        block.blocks.iter().for_each(|inner| stray_block(block, schema, inner, module));
        module.errors.extend(wrong_counts(block, schema));
    }
    if block.schema.is_none_or(|schema| schema.others != Others::Unread) {
        block.blocks.iter().for_each(|inner| check(inner, limits, module));
    }
}

/// Fails unless the block has as many labels as its schema.
pub(super) fn expect_labels(block: &MergedBlock) -> Result<(), Diagnostic> {
    let Some(schema) = block.schema.filter(|schema| schema.labels.len() != block.labels.len()) else {
        return Ok(());
    };
    let labels: String = schema.labels.iter().map(|name| format!(" \"{name}\"")).collect();
    Err(Fault::new(Code::InvalidBlock, "the block has the wrong number of labels")
        .help(format_args!("write it as `{}{labels} {{ … }}`", block.kind.text))
        .at(block.location()))
}

/// Reports all that a module's file cannot have at its top level.
pub(super) fn check_file(file: &MergedBlock, module: &mut Blueprint) {
    let stray = |name: &Name| {
        Fault::new(Code::InvalidBlock, "a module cannot hold this")
            .detail(format_args!("`{}` is no kind of block", name.text))
            .maybe_help(suggest(&name.text, language::module().blocks.keys()))
    };
    // A syntax error may have put the items of a block here.
    let attributes = file.arguments.iter().filter(|argument| !file.is_broken && !argument.is_broken());
    module.errors.extend(attributes.map(|argument| stray(&argument.name).at(argument.location())));
    for block in
        file.blocks.iter().filter(|block| block.schema.is_none() && !block.is_broken && !file.is_broken)
    {
        report_stray(stray(&block.kind).at(block.location()), &block.kind.text, file, module);
    }
}

/// A name that resembles none may come from a newer release. It still stops every run where it may bear
/// on a value: in a `variable`, which it might make secret, and among the inputs of a call.
fn report_stray(error: Diagnostic, name: &str, parent: &MergedBlock, module: &mut Blueprint) {
    let is_new = |schema: &BlockSchema| {
        schema.others == Others::None
            && closest(name, schema.arguments.keys().chain(schema.blocks.keys())).is_none()
    };
    if parent.schema.is_some_and(is_new) && !parent.is("variable") {
        module.unrecognized.push(error.clone());
    }
    module.errors.push(error);
}

fn stray_argument(block: &MergedBlock, schema: &BlockSchema, argument: &Argument, module: &mut Blueprint) {
    let name = argument.name.text.as_str();
    if schema.others == Others::None || language::is_reserved(&block.kind.text, name, false) {
        let help = if schema.blocks.contains_key(name) {
            Some(Help::new(format!("it is a block: write `{name} {{ … }}`")))
        } else {
            suggest(name, schema.arguments.keys())
        };
        let fault = no_place_in(block, "there is no such argument", name).maybe_help(help);
        report_stray(fault.at(argument.location()), name, block, module);
    }
}

fn check_argument(
    block: &MergedBlock,
    kind: &ArgumentKind,
    argument: &Argument,
    limits: &Limits,
) -> Result<(), Diagnostic> {
    match kind {
        ArgumentKind::Constant(ty) if ty.is_primitive() && !is_text_of(ty, argument) => {
            block.constant(&argument.name.text, ty, limits).map(drop)
        }
        ArgumentKind::Keyword(words) => check_keyword(argument, words),
        _ => Ok(()),
    }
}

/// Most constants are descriptions, which need not be evaluated to be known as strings.
fn is_text_of(ty: &Type, argument: &Argument) -> bool {
    *ty == Type::String && argument.value.literal_text().is_some()
}

/// A keyword may be in quotes if there is a fixed choice, as it had to be in early versions.
fn check_keyword(Argument { name, value, syntax }: &Argument, words: &[&str]) -> Result<(), Diagnostic> {
    let fits = match &value.expr.kind {
        ExprKind::Name(word) => words.is_empty() || words.contains(&word.as_str()),
        ExprKind::String(word) => {
            words.contains(&word.as_str()) || (words.is_empty() && *syntax == Syntax::Json)
        }
        ExprKind::Tuple(items) => {
            name.text.ends_with('s') && items.iter().all(|item| matches!(item.kind, ExprKind::Name(_)))
        }
        _ => false,
    };
    if fits {
        return Ok(());
    }
    let fault = Fault::new(Code::InvalidBlock, "the argument takes bare words, and no expression");
    let choice = (!words.is_empty()).then(|| format!("write `{}`", words.join("` or `")));
    Err(fault.maybe_help(choice).at(value.location()))
}

fn missing_arguments(block: &MergedBlock, schema: &BlockSchema) -> Option<Diagnostic> {
    let required = schema.arguments.iter().filter(|(_, meaning)| meaning.presence == Presence::Required);
    let missing: Vec<&str> =
        required.map(|(name, _)| name.as_str()).filter(|name| block.get(name).is_none()).collect();
    (!missing.is_empty()).then(|| block.lacks(&missing))
}

fn stray_block(block: &MergedBlock, schema: &BlockSchema, inner: &MergedBlock, module: &mut Blueprint) {
    let kind = inner.kind.text.as_str();
    let is_free = matches!(schema.others, Others::Provider | Others::Unread)
        && !language::is_reserved(&block.kind.text, kind, true);
    if inner.schema.is_none() && !is_free && !inner.is_broken {
        let help = if schema.arguments.contains_key(kind) || schema.others == Others::Values {
            Some(Help::new(format!("an argument is written `{kind} = {{ … }}`")))
        } else {
            suggest(kind, schema.blocks.keys())
        };
        let fault = no_place_in(block, "there is no such block", kind).maybe_help(help);
        report_stray(fault.at(inner.location()), kind, block, module);
    }
}

fn wrong_counts(block: &MergedBlock, schema: &BlockSchema) -> impl Iterator<Item = Diagnostic> {
    schema.blocks.iter().filter_map(|(kind, nested)| {
        if block.blocks_of(kind).count() < nested.min_items {
            let fault = Fault::new(Code::InvalidBlock, "the block lacks a required block");
            return Some(fault.detail(format_args!("`{kind}` is missing")).at(block.location()));
        }
        let extra = block.blocks_of(kind).nth(nested.max_items?)?;
        Some(Fault::new(Code::Duplicate, "there can be only one such block").at(extra.location()))
    })
}

fn no_place_in(block: &MergedBlock, summary: &'static str, name: &str) -> Fault {
    let fault = Fault::new(Code::InvalidBlock, summary);
    match block.kind.text.as_str() {
        "" => fault.detail(format_args!("`{name}` has no place at the top level of this file")),
        kind => fault.detail(format_args!("`{name}` has no place in this `{kind}` block")),
    }
}
