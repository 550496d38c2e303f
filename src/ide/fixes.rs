//! Quick fixes for the diagnostics at a place.

use std::path::Path;

use super::cursor::{Cursor, Place, extent};
use super::file::File;
use super::members::Form;
use super::whitespace::{indentation, line_ending, line_start};
use super::{Report, Workspace};
use crate::diagnostic::{Code, Diagnostic, Edit, Span};
use crate::module::model::Syntax;
use crate::types::Type;

/// Edits that deal with a diagnostic.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fix {
    /// What it does, in one line.
    pub title: String,
    /// The edits, to be applied together.
    pub edits: Vec<Edit>,
    /// The diagnostic.
    pub diagnostic: Diagnostic,
    /// True if it mends the fault, and false if it only silences the report.
    pub is_preferred: bool,
}

impl Workspace {
    /// The fixes for the diagnostics that touch `span`, with those that mend before those that silence.
    pub fn fixes(&self, path: impl AsRef<Path>, span: Span) -> Vec<Fix> {
        self.fixes_in(self.check(self.unit_of(&path)), path, span)
    }

    /// The same for the diagnostics of a report that the caller has made, and perhaps filtered.
    pub fn fixes_in(&self, report: Report, path: impl AsRef<Path>, span: Span) -> Vec<Fix> {
        let (path, mut fixes) = (path.as_ref(), Vec::new());
        let Some(file) = self.open(path) else { return fixes };

        for diagnostic in report.diagnostics.into_iter().chain(report.unused) {
            let Some(at) = diagnostic.location().filter(|at| Self::path_of(at) == path) else { continue };
            if at.span.end < span.start || span.end < at.span.start {
                continue;
            }
            let cursor = file.cursor(at.span.start as usize);
            let helps = diagnostic.help().iter().filter(|help| !help.edits().is_empty());
            let mut mends: Vec<_> =
                helps.map(|help| (capitalized(help.message()), help.edits().to_vec())).collect();
            if mends.is_empty() && diagnostic.is_error() {
                mends.extend(add_required(&file, &cursor));
            }
            let fix = |(title, edits), is_preferred| Fix {
                title,
                edits,
                diagnostic: diagnostic.clone(),
                is_preferred,
            };
            fixes.extend(mends.into_iter().map(|mend| fix(mend, true)));
            fixes.extend(silence(&file, &cursor, diagnostic.code()).map(|comment| fix(comment, false)));
        }
        fixes.sort_by_key(|fix| !fix.is_preferred);
        let mut seen = foldhash::HashSet::default();
        fixes.retain(|fix| seen.insert((fix.title.clone(), fix.edits[0].location.span)));
        fixes
    }
}

fn capitalized(message: &str) -> String {
    let mut characters = message.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// With the cursor on a block's header, adds its missing arguments and blocks, with empty values to fill in.
fn add_required(file: &File, cursor: &Cursor<'_>) -> Option<(String, Vec<Edit>)> {
    let (block, source) = (cursor.block(), file.source());
    if !matches!(cursor.place, Place::BlockKind | Place::Label(_))
        || block.syntax == Syntax::Json
        || !file.text(block.span).ends_with('}')
    {
        return None;
    }
    let mut missing = file.members(&cursor.blocks, |_| true);
    missing.retain(|member| member.is_required && !member.is_in(block));
    let names = Vec::from_iter(missing.iter().map(|member| format!("`{}`", member.name))).join(", ");
    let (indent, closer) = (indentation(source, block.span.start as usize), block.span.end as usize - 1);
    let mut text = String::new();
    for member in &missing {
        let rest = match &member.form {
            Form::Block { .. } => format!("{{\n{indent}  }}"),
            Form::Argument(ty) => format!("= {}", empty_value(ty.as_ref())),
        };
        text += &format!("\n{indent}  {} {rest}", member.name);
    }
    let content_end = source.text()[..closer].trim_end().len();
    let replace = |start, end, text: String| Edit {
        location: source.at(Span::new(start, end)),
        replacement: text.replace('\n', line_ending(source)),
    };
    let mut edits = vec![replace(content_end, closer, format!("{text}\n{indent}"))];
    // A block on one line holds only one argument, so that one moves to a line of its own.
    if let Some(only) =
        block.arguments.first().filter(|_| line_start(source, closer) <= block.span.start as usize)
    {
        let start = only.name.span.start as usize;
        edits.push(replace(source.text()[..start].trim_end().len(), start, format!("\n{indent}  ")));
    }
    (!missing.is_empty()).then(|| (format!("Add {names}"), edits))
}

fn empty_value(ty: Option<&Type>) -> &'static str {
    match ty {
        Some(Type::String) => "\"\"",
        Some(Type::Number) => "0",
        Some(Type::Bool) => "false",
        Some(ty) if ty.is_sequence() => "[]",
        Some(ty) if ty.is_mapping() => "{}",
        _ => "null",
    }
}

/// Puts a comment above the argument or the block at the cursor.
fn silence(file: &File, cursor: &Cursor<'_>, code: Code) -> Option<(String, Vec<Edit>)> {
    let item = match cursor.place {
        _ if code == Code::Syntax || cursor.block().syntax == Syntax::Json => return None,
        Place::ArgumentName(argument) | Place::Value(argument) if !argument.name.text.is_empty() => {
            extent(argument)
        }
        Place::BlockKind | Place::Label(_) => cursor.block().span,
        _ => return None,
    };
    let (source, start) = (file.source(), line_start(file.source(), item.start as usize));
    let replacement = format!("{}# hclx:ignore {code}{}", indentation(source, start), line_ending(source));
    Some((
        format!("Ignore `{code}` here"),
        vec![Edit { location: source.at(Span::new(start, start)), replacement }],
    ))
}
