//! The words for what is wrong with a file's blocks, which speak of the file and not of Rust.

use super::tree::{BLOCKS, Content, Entry, Group, LABEL, LABELS};
use crate::diagnostic::{Code, Diagnostic, Fault, Location, shorten, suggest};
use crate::module::model::document::{Block, EXTRA_LABEL, LACKS_LABEL, Word};

fn kind(block: &Block) -> &str {
    block.header.first().map_or("", |kind| &kind.text)
}

pub(super) fn duplicate_block(group: &Group<'_>, first: &Block, second: &Block) -> Diagnostic {
    let labels = first.header.iter().take(group.depth).skip(1);
    let labels: String = labels.map(|label| format!(" {:?}", shorten(&label.text, 60))).collect();
    Fault::new(Code::Duplicate, "the block is written twice")
        .detail(format_args!("there can be only one `{}{labels}` block", kind(first)))
        .related(first.location.clone(), "the first is here")
        .at(second.location.clone())
}

/// `label` is the first that `block` has no use for.
pub(super) fn extra_label(block: &Block, label: &Word) -> Diagnostic {
    let taken = block.header.iter().skip(1).take_while(|word| !std::ptr::eq(*word, label)).count();
    let takes = match taken {
        0 => "no label".to_owned(),
        1 => "one label".to_owned(),
        _ => format!("{taken} labels"),
    };
    Fault::new(Code::InvalidBlock, EXTRA_LABEL)
        .detail(format_args!("each `{}` block takes {takes}", kind(block)))
        .at(label.location.clone())
}

pub(super) fn missing_label(block: &Block) -> Diagnostic {
    let labels: String = block.header.iter().skip(1).map(|label| format!(" {:?}", label.text)).collect();
    Fault::new(Code::InvalidBlock, LACKS_LABEL)
        .help(format_args!("write it as `{}{labels} \"name\" {{ … }}`", kind(block)))
        .at(block.location.clone())
}

/// The error of a `dynamic` block that makes none where one is needed.
pub(super) fn no_block(name: &Word) -> Diagnostic {
    Fault::new(Code::InvalidBlock, "a required block is missing")
        .detail(format_args!("this makes no `{}` block", name.text))
        .at(name.location.clone())
}

pub(super) fn not_an_argument(block: &Block) -> Diagnostic {
    let fault = match kind(block) {
        "" => Fault::new(Code::TypeMismatch, "a whole file can only be read as a struct or a map"),
        name => Fault::new(Code::InvalidBlock, "an argument is written as a block")
            .help(format_args!("write `{name} = …`")),
    };
    fault.at(block.location.clone())
}

pub(super) fn missing_field(name: &str, block: Option<&Block>, location: Location) -> Diagnostic {
    let place = match block.map(kind) {
        Some("") | None => "the file".to_owned(),
        Some(kind) => format!("this `{kind}` block"),
    };
    match block {
        Some(block) if matches!(name, LABEL | LABELS) => missing_label(block),
        _ => Fault::new(Code::MissingAttribute, "a required argument or block is missing")
            .detail(format_args!("{place} needs `{name}`"))
            .at(location),
    }
}

/// The error of an entry that no field of `block` takes.
pub(super) fn unknown_field(entry: &Entry<'_>, block: Option<&Block>, fields: &[&str]) -> Diagnostic {
    let name = &entry.name;
    let summary = match (&entry.content, block) {
        (Content::Label(_), Some(block)) if let Some(label) = block.header.last() => {
            return extra_label(block, label);
        }
        (Content::Blocks(_) | Content::Unknown, _) => "there is no such block",
        _ => "there is no such argument",
    };
    let written = fields.iter().filter(|field| ![LABEL, LABELS, BLOCKS].contains(field));
    Fault::new(Code::InvalidBlock, summary)
        .detail(format_args!("`{}` is not expected here", shorten(&name.text, 60)))
        .maybe_help(suggest(&name.text, written))
        .at(name.location.clone())
}

/// The error of a name or a label that is no variant of an enum, or no key of a map.
pub(super) fn wrong_name(fault: Fault, entry: &Entry<'_>) -> Diagnostic {
    let summary = match entry.group().map(|group| group.depth) {
        None => "there is no such argument",
        Some(1) => "there is no such block",
        Some(_) => "the label is not valid",
    };
    fault.restate(Code::InvalidBlock, summary).at(entry.name.location.clone())
}

pub(super) fn unknown_blocks(name: &Word) -> Diagnostic {
    Fault::new(Code::TypeMismatch, "an unknown value cannot be read")
        .detail("these blocks are not known yet")
        .at(name.location.clone())
}
