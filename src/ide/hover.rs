//! What is shown when the pointer rests on a name.

use std::path::Path;

use super::Workspace;
use super::cursor::{Cursor, Place, within, word_at};
use super::describe::{self, Documentation, Kind};
use super::file::File;
use super::members::{Form, Member, document_attribute, root_schema};
use super::occurrences::{follow, words};
use super::tree::{path_span, split_path};
use crate::check::Index;
use crate::diagnostic::Span;
use crate::function::Function;
use crate::module::model::{Blueprint, Slot, attribute_name};
use crate::syntax::{Expr, ExprKind, Step};
use crate::types::Type;

/// A description of the name at the cursor. It holds no secret.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// The name.
    pub span: Span,
    /// The name with its type, or a function's signature.
    pub heading: String,
    /// Short sentences, such as "May be null."
    pub notes: Vec<String>,
    /// The description.
    pub documentation: Documentation,
    /// The value under the workspace's inputs, as the console prints it, if it is known.
    pub value: Option<String>,
}

impl Workspace {
    /// Describes the name at `offset`.
    pub fn hover(&self, path: impl AsRef<Path>, offset: usize) -> Option<Hover> {
        let file = self.open(path.as_ref())?;
        let span = Some(word_at(file.source().text(), offset)).filter(|span| span.start < span.end)?;
        let (cursor, name) = (file.cursor(offset), file.text(span));
        let hover = match cursor.place {
            _ if let Some((heading, documentation)) = file.describe_symbol(&cursor) => {
                Hover { heading, documentation, ..Hover::default() }
            }
            Place::Value(_) => self.in_value(&file, &cursor, span)?,
            _ if let Some((module, slot)) = file.definition_named_at(offset) => {
                // In a call or a file of values, the name is a variable's but the value is another.
                let is_given = matches!(cursor.place, Place::ArgumentName(_))
                    && file.module_set_by(&cursor.blocks).is_some();
                let expression = own_expression(module, slot).filter(|_| !is_given);
                Hover {
                    value: expression.and_then(|text| self.values(&file)?.show(&text)),
                    ..of_definition(&file, module, slot)
                }
            }
            Place::ArgumentName(_) => of_member(file.member(&cursor.blocks, name)?),
            Place::Label(0) if let Some(schema) = root_schema(file.blueprint(), cursor.block()) => Hover {
                heading: name.to_owned(),
                documentation: Documentation::plain(&schema.description),
                ..Hover::default()
            },
            Place::BlockKind | Place::Label(_) => of_member(file.member(cursor.outer_blocks(), name)?),
            Place::Body => return None,
        };
        Some(Hover { span, ..hover })
    }

    fn in_value(&self, file: &File, cursor: &Cursor<'_>, word: Span) -> Option<Hover> {
        let (innermost, index) = (*cursor.exprs.last()?, file.index_at(cursor.offset));
        let typed = |ty: &Type| Hover { heading: heading(file.text(word), ty), ..Hover::default() };
        Some(match (&innermost.kind, cursor.path()) {
            (ExprKind::Call(call), _) if within(call.name.span, cursor.offset) => {
                of_function(index.function(call.name.span)?, &index.type_of(innermost.span)?.ty)
            }
            _ if let Some(object) = cursor.object_of_key() => match file.expected_object(cursor, object)? {
                Type::Object(object) => typed(object.get(file.text(word))?),
                _ => return None,
            },
            (ExprKind::Name(_), _) => {
                let (term, steps) = whole_name(file, cursor);
                self.of_path(file, &index, term, &steps)
            }
            (_, Some((term, steps))) if steps.last().is_some_and(|step| attribute_name(step).is_some()) => {
                self.of_path(file, &index, term, &steps)
            }
            _ => typed(&index.scoped_at(word)?.ty),
        })
    }

    fn of_path(&self, file: &File, index: &Index, term: &Expr, steps: &[&Step]) -> Hover {
        let span = path_span(term, steps);
        let (text, last) = (
            file.text(span),
            steps.split_last().and_then(|(last, before)| Some((attribute_name(last)?, before))),
        );
        let (definition, typed) = (file.definition_named_at(span.end as usize), index.type_of(span));
        let mut hover =
            definition.map(|(module, slot)| of_definition(file, module, slot)).unwrap_or_default();
        let is_reference = matches!(term.kind, ExprKind::Name(_));
        // A variable's declared type also tells which attributes are optional.
        if definition.is_none_or(|(module, slot)| module.variable(slot).is_none()) {
            let is_short = is_reference && text.len() < 60 && !text.contains('\n');
            let name = last.filter(|_| !is_short).map_or(text, |(name, _)| name);
            hover.heading = heading(name, typed.as_ref().map_or(&Type::Any, |typed| &typed.ty));
        }
        // A guard around this use may rule null out.
        hover.notes.retain(|note| note != MAY_BE_NULL);
        let context = file.module.environment.checking(&file.blueprint().host);
        let may_be_null = file.blueprint().may_be_null(file.source().at(span), &context);
        hover.notes.extend(may_be_null.then(|| MAY_BE_NULL.to_owned()));
        if let Some((name, owner)) =
            last.and_then(|(name, before)| Some((name, file.schema_of_path(term, before)?)))
        {
            hover.documentation = document_attribute(&owner, name).0;
        }
        // A loop's variable or `each` has no one value, and a whole resource is mostly unknown.
        let is_resource = definition.is_some_and(|(module, slot)| module.resource(slot).is_some());
        if is_reference && !is_resource && index.scoped_in(span).next().is_none() {
            hover.value = self.values(file).and_then(|mut values| values.show(text));
        }
        hover
    }
}

fn heading(name: &str, ty: &Type) -> String {
    format!("{name}: {}", describe::spread(ty))
}

fn of_function(function: &Function, result: &Type) -> Hover {
    let says_more = result != function.result_type() && !matches!(result, Type::Any | Type::Never);
    let notes = Vec::from_iter(says_more.then(|| format!("Here it gives {}.", result.brief())));
    Hover {
        heading: function.to_string(),
        notes,
        documentation: Documentation::of_function(function),
        ..Hover::default()
    }
}

const MAY_BE_NULL: &str = "May be null.";

/// The name at the cursor with the steps that belong to it: on `var`, all of `var.region`.
fn whole_name<'a>(file: &File, cursor: &Cursor<'a>) -> (&'a Expr, Vec<&'a Step>) {
    let name = cursor.exprs[cursor.exprs.len() - 1];
    let parent = cursor.exprs.iter().rev().nth(1).map(|parent| split_path(parent));
    let (term, mut steps) =
        parent.filter(|(term, _)| std::ptr::eq(*term, name)).unwrap_or((name, Vec::new()));
    let nodes = follow(file.blueprint(), &words(term, &steps));
    steps.truncate(nodes.iter().position(|node| node.slot.is_some()).unwrap_or(0));
    (term, steps)
}

/// An expression for the value of a definition, if that may be shown.
fn own_expression(module: &Blueprint, slot: Slot) -> Option<String> {
    let definition = &module.definitions[slot];
    match module.output(slot) {
        Some(output) => {
            (!output.marks.any()).then(|| output.value.source.slice(output.value.expr.span).to_owned())
        }
        None => matches!(Kind::of(definition), Kind::Variable | Kind::Local).then(|| definition.address()),
    }
}

fn of_definition(file: &File, module: &Blueprint, slot: Slot) -> Hover {
    let (definition, variable) = (&module.definitions[slot], module.variable(slot));
    let heading = match Kind::of(definition) {
        Kind::Module => definition.address(),
        _ => heading(&definition.address(), &describe::type_of(&file.module, module, slot)),
    };
    let default = variable.map(|variable| variable.default.as_ref());
    let marks = variable.map(|variable| variable.marks).or(module.output(slot).map(|output| output.marks));
    let notes = [
        default.is_some_and(|default| default.is_none()).then(|| "Required.".to_owned()),
        default.flatten().is_some_and(|default| default.is_null()).then(|| MAY_BE_NULL.to_owned()),
        marks.is_some_and(|marks| marks.any()).then(|| "Sensitive or ephemeral.".to_owned()),
        describe::deprecation(definition).map(|advice| format!("Deprecated: {advice}")),
    ];
    Hover {
        heading,
        notes: notes.into_iter().flatten().collect(),
        documentation: Documentation::of_definition(definition),
        ..Hover::default()
    }
}

fn of_member(member: Member) -> Hover {
    let heading = match &member.form {
        Form::Argument(Some(ty)) => heading(&member.name, ty),
        Form::Argument(None) => member.name.to_string(),
        Form::Block { .. } => format!("{} {{ … }}", member.name),
    };
    let notes = [member.is_required.then_some("Required."), member.is_deprecated.then_some("Deprecated.")];
    Hover {
        heading,
        notes: notes.into_iter().flatten().map(Into::into).collect(),
        documentation: member.documentation,
        ..Hover::default()
    }
}
