//! Checks a block's labels, arguments and nested blocks against the language's schema.

use crate::diagnostic::{Code, Diagnostic, Fault, Help, Limits, suggest};
use crate::module::model::{Argument, MergedBlock, Syntax};
use crate::schema::{ArgumentKind, BlockSchema, Others, Presence, language};
use crate::syntax::{ExprKind, Name};
use crate::types::Type;

/// Adds all that is wrong with the form of a block and of those inside it.
pub(super) fn check(block: &MergedBlock, limits: &Limits, errors: &mut Vec<Diagnostic>) {
    if let Some(schema) = block.schema {
        errors.extend(expect_labels(block).err());
        let arguments = block.arguments.iter();
        errors.extend(arguments.filter_map(|argument| check_argument(block, schema, argument, limits).err()));
        errors.extend(missing_arguments(block, schema));
        errors.extend(block.blocks.iter().filter_map(|inner| stray_block(block, schema, inner)));
        errors.extend(wrong_counts(block, schema));
        if schema.others == Others::Unread {
            return;
        }
    }
    block.blocks.iter().for_each(|inner| check(inner, limits, errors));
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

/// The errors of all that a module's file cannot have at its top level.
pub(super) fn strays_at_top(file: &MergedBlock) -> impl Iterator<Item = Diagnostic> {
    let stray = |name: &Name| {
        Fault::new(Code::InvalidBlock, "a module cannot hold this")
            .detail(format_args!("`{}` is no kind of block", name.text))
            .maybe_help(suggest(&name.text, language::module().blocks.keys()))
    };
    let attributes = file.arguments.iter().map(move |argument| stray(&argument.name).at(argument.location()));
    let blocks = file.blocks.iter().filter(|block| block.schema.is_none());
    attributes.chain(blocks.map(move |block| stray(&block.kind).at(block.location())))
}

fn check_argument(
    block: &MergedBlock,
    schema: &BlockSchema,
    argument: &Argument,
    limits: &Limits,
) -> Result<(), Diagnostic> {
    let name = argument.name.text.as_str();
    match schema.arguments.get(name).map(|meaning| &meaning.kind) {
        Some(ArgumentKind::Constant(ty)) if ty.is_primitive() && !is_text_of(ty, argument) => {
            block.constant(name, ty, limits).map(drop)
        }
        Some(ArgumentKind::Keyword(words)) => check_keyword(argument, words),
        None if schema.others == Others::None || language::is_reserved(&block.kind.text, name, false) => {
            let help = if schema.blocks.contains_key(name) {
                Some(Help::new(format!("it is a block: write `{name} {{ … }}`")))
            } else {
                suggest(name, schema.arguments.keys())
            };
            Err(no_place_in(block, "there is no such argument", name)
                .maybe_help(help)
                .at(argument.location()))
        }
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

fn stray_block(block: &MergedBlock, schema: &BlockSchema, inner: &MergedBlock) -> Option<Diagnostic> {
    let kind = inner.kind.text.as_str();
    let is_free = matches!(schema.others, Others::Provider | Others::Unread)
        && !language::is_reserved(&block.kind.text, kind, true);
    (inner.schema.is_none() && !is_free).then(|| {
        let help = if schema.arguments.contains_key(kind) || schema.others == Others::Values {
            Some(Help::new(format!("an argument is written `{kind} = {{ … }}`")))
        } else {
            suggest(kind, schema.blocks.keys())
        };
        no_place_in(block, "there is no such block", kind).maybe_help(help).at(inner.location())
    })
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
    Fault::new(Code::InvalidBlock, summary)
        .detail(format_args!("`{name}` has no place in a `{}` block", block.kind.text))
}
