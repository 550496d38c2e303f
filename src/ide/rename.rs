//! Renaming something everywhere, or refusing to.

use std::collections::BTreeMap;
use std::path::Path;

use super::cursor::{Place, word_at};
use super::document_kind::DocumentKind;
use super::file::File;
use super::navigate::Declared;
use super::occurrences::{Role, narrow};
use super::whitespace::{indentation, line_ending};
use super::{Workspace, escape};
use crate::diagnostic::{Code, Edit, Fault, Location, Span};
use crate::module::model::{Definition, MergedBlock, SourceExpr, Syntax};
use crate::syntax;

fn refusal(summary: &'static str) -> Fault {
    Fault::new(Code::InvalidBlock, summary)
}

fn edit(location: Location, replacement: impl Into<String>) -> Edit {
    Edit { location, replacement: replacement.into() }
}

impl Workspace {
    /// The span of the name at `offset`, or why it cannot be renamed.
    pub fn prepare_rename(&self, path: impl AsRef<Path>, offset: usize) -> Result<Span, Fault> {
        self.renamable(path.as_ref(), offset)?;
        Ok(self.read(path).map_or_else(Span::default, |source| word_at(source.text(), offset)))
    }

    /// The edits that rename the thing named at `offset`. A resource or a module call also gets a `moved` block.
    ///
    /// It fails if a use might be missed, or if the new name would change what another name means.
    pub fn rename(&self, path: impl AsRef<Path>, offset: usize, new_name: &str) -> Result<Vec<Edit>, Fault> {
        let declared = self.renamable(path.as_ref(), offset)?;
        if !syntax::is_identifier(new_name) {
            return Err(refusal("the new name is not an identifier")
                .help("start with a letter or `_`, and go on with letters, digits, `_` and `-`"));
        }
        if new_name == declared.name() {
            return Ok(Vec::new());
        }
        let places = self.places_to_rename(&declared)?;
        let mut edits: Vec<Edit> = places.iter().map(|place| edit(place.clone(), new_name)).collect();
        if let Some(iterator) = iterator_argument(&declared, new_name)? {
            edits.retain(|edit| edit.location != declared.at);
            edits.push(iterator);
        }
        if let Role::Definition(slot) = declared.role {
            edits.extend(record_move(
                &declared.file,
                &declared.file.blueprint().definitions[slot],
                new_name,
            )?);
        }
        self.verify(&declared, &edits, new_name).map(|()| edits)
    }

    fn renamable(&self, path: &Path, offset: usize) -> Result<Declared, Fault> {
        let declared = self.declared(path, offset).ok_or_else(|| refusal("nothing here can be renamed"))?;
        let data_folder = self.environment.data_folder.as_path();
        match declared.role {
            Role::ObjectKey => Err(refusal("only an attribute that a `type` declares can be renamed")),
            _ if Self::path_of(&declared.at).ancestors().any(|folder| folder.ends_with(data_folder)) => {
                Err(refusal("the name is declared in a fetched module"))
            }
            _ => Ok(declared),
        }
    }

    fn places_to_rename(&self, declared: &Declared) -> Result<Vec<Location>, Fault> {
        let (name, mut places) = (declared.name(), Vec::new());
        let is_attribute = declared.is_attribute();
        let mut seen = foldhash::HashMap::default();
        for path in
            self.files_that_see(declared).into_iter().filter(|path| is_attribute || self.mentions(path, name))
        {
            let unreadable = || refusal("a file that may use the name cannot be read").detail(path.display());
            let file = self.open_in(&declared.survey, &path).ok_or_else(unreadable)?;
            if let Some(error) = file.parsed.errors.iter().find(|error| error.code() != Code::Duplicate) {
                let place = error.location().map_or(path.display().to_string(), Location::to_string);
                return Err(refusal("a syntax error may hide uses of the name").detail(place));
            }
            if let Some(place) = is_attribute.then(|| escape::find(self, &file, &declared.at)).flatten() {
                return Err(refusal(
                    "a value with this attribute is made or used where the name is not written",
                )
                .detail(format_args!("{place} would change its meaning")));
            }
            let found = self.uses_of(declared, &file).into_iter().filter(|found| found.role != Role::History);
            let found: Vec<_> = found.map(|found| found.location).collect();
            if let Some(place) = found.iter().find(|place| place.source.slice(place.span) != name) {
                return Err(refusal("the name is written with escapes").detail(place));
            }
            // Modules may share a file through links.
            let spans = Vec::from_iter(found.iter().map(|place| place.span));
            match seen.insert(self.real(&path), spans.clone()) {
                None => places.extend(found),
                Some(earlier) if earlier == spans => {}
                Some(_) => {
                    return Err(refusal("modules share a file in which the name means different things")
                        .detail(path.display()));
                }
            }
        }
        if self.is_cancelled() {
            Err(Fault::new(Code::Cancelled, "the rename was cancelled"))
        } else {
            Ok(places)
        }
    }

    /// Tries the edits. They must add no error, and the new name must be bound in just the edited places.
    fn verify(&self, declared: &Declared, edits: &[Edit], new_name: &str) -> Result<(), Fault> {
        let mut by_file = BTreeMap::<&Path, Vec<&Edit>>::new();
        edits.iter().for_each(|edit| by_file.entry(Self::path_of(&edit.location)).or_default().push(edit));
        let mut trial = self.trial();
        let (own, mut new_spans) = (Self::path_of(&declared.at), Vec::new());
        for (&path, edits) in &mut by_file {
            edits.sort_by_key(|edit| edit.location.span);
            let (old, mut text, mut done) = (edits[0].location.source.text(), String::new(), 0);
            for Edit { location, replacement } in edits.iter() {
                text += &old[done..location.span.start as usize];
                new_spans
                    .extend((path == own).then(|| text.len() + replacement.rfind(new_name).unwrap_or(0)));
                text += replacement;
                done = location.span.end as usize;
            }
            trial.set_text(path, &(text + &old[done..]));
        }
        let clash = || refusal("the new name is taken or reserved");
        let file = trial.open(own).ok_or_else(clash)?;
        let errors_in =
            |workspace: &Self, path: &Path| workspace.parse(path).map_or(0, |file| file.errors.len());
        if file.blueprint().errors.len() > declared.file.blueprint().errors.len()
            || by_file.keys().any(|path| errors_in(&trial, path) > errors_in(self, path))
        {
            return Err(clash());
        }
        // In a module, a definition's name follows a prefix, so it cannot meet a loop's variable.
        if declared.role == Role::Binding || file.kind == DocumentKind::Plain {
            let first = new_spans.first().and_then(|&start| file.occurrence_at(start)).ok_or_else(clash)?;
            let bound = trial
                .occurrences_of(&first.declaration, &file)
                .into_iter()
                .map(|found| found.location.span.start as usize);
            if !bound.eq(new_spans) {
                return Err(refusal("the new name would hide another one, or be hidden by it"));
            }
        }
        Ok(())
    }
}

/// A dynamic block's label also says which block it makes, so the new name goes into `iterator`.
fn iterator_argument(declared: &Declared, new_name: &str) -> Result<Option<Edit>, Fault> {
    let cursor = declared.file.cursor(declared.at.span.start as usize);
    let (true, Place::Label(_), Some(first)) =
        (cursor.block().is("dynamic"), cursor.place, cursor.block().arguments.first())
    else {
        return Ok(None);
    };
    if first.syntax == Syntax::Json {
        return Err(refusal("the name is the label of a dynamic block").help("give the block an `iterator`"));
    }
    let (source, start) = (declared.file.source(), first.name.span.start as usize);
    let line = format!("iterator = {new_name}{}{}", line_ending(source), indentation(source, start));
    Ok(Some(edit(source.at(Span::new(start, start)), line)))
}

/// The `moved` block that keeps a renamed resource or module call from being destroyed.
///
/// Earlier `moved` blocks stay as they are and form a chain with the new one, so any older state can follow.
fn record_move(file: &File, definition: &Definition, new_name: &str) -> Result<Vec<Edit>, Fault> {
    let Some(block) = definition.block.as_ref().filter(|block| block.is("resource") || block.is("module"))
    else {
        return Ok(Vec::new());
    };
    let (from, to) = (definition.address(), format!("{}.{new_name}", definition.prefix));
    let text = |written: &SourceExpr| written.source.slice(written.expr.span).to_owned();
    let starts_at_new = |block: &MergedBlock| {
        let rest = block.get("from").and_then(|from| Some(text(from).strip_prefix(&to)?.to_owned()));
        (block.is("moved") || block.is("removed"))
            && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    if let Some(earlier) = file.blueprint().blocks.iter().find(|block| starts_at_new(block)) {
        // To undo an earlier rename, its block's `from` and `to` are swapped. A second block would make a cycle.
        return match (earlier.get("from"), earlier.get("to")) {
            (Some(old), Some(new)) if text(old) == to && text(new) == from => Ok(vec![
                edit(narrow(&old.location(), new_name), definition.name.as_str()),
                edit(narrow(&new.location(), &definition.name), new_name),
            ]),
            _ => Err(refusal("a `moved` or `removed` block says that the new address is gone")
                .detail(earlier.location())),
        };
    }
    let end = match block.syntax {
        Syntax::Native => {
            let (text, end) = (block.source.text(), block.span.end as usize);
            let comment = text[end..].lines().next().unwrap_or_default();
            // A comment stays on the block's last line, unless it may go on past that line.
            let end = if comment.contains("/*") { end } else { end + comment.len() };
            block.source.at(Span::new(end, end))
        }
        Syntax::Json => {
            let native = file
                .blueprint()
                .files
                .iter()
                .find(|file| file.body.syntax == Syntax::Native && !file.is_override);
            let source =
                native.ok_or_else(|| refusal("the module has no `.tf` file for the `moved` block"))?.source();
            source.at(Span::new(source.text().trim_end().len(), source.text().trim_end().len()))
        }
    };
    let moved =
        format!("\n\nmoved {{\n  from = {from}\n  to   = {to}\n}}").replace('\n', line_ending(&end.source));
    Ok(vec![edit(end, moved)])
}
