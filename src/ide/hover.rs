//! What is shown when the pointer rests on a name.

use std::path::Path;

use super::Workspace;
use super::cursor::{Cursor, Place, split_path, within, word_at};
use super::describe::{self, Documentation, Kind};
use super::file::File;
use super::members::{Form, Member, nested_schema, root_schema};
use super::occurrences::{Occurrence, follow, words};
use crate::diagnostic::Span;
use crate::module::model::{Blueprint, Slot, attribute_name};
use crate::schema::BlockSchema;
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
        let (cursor, span) = (file.cursor(offset), word_at(file.source().text(), offset));
        let occurrence = file.occurrence_at(offset);
        let definition = occurrence.as_ref().and_then(|found| file.definition_at(&found.declaration));
        let hover = match (cursor.place, definition) {
            _ if span.start == span.end => return None,
            (Place::Value(_), _) => self.expression(&file, &cursor, definition, occurrence.as_ref())?,
            (place, Some((module, slot))) => {
                let is_own =
                    std::ptr::eq(module, file.blueprint()) && file.receiver(&cursor.blocks).is_none();
                let expression =
                    own_expression(module, slot).filter(|_| is_own || matches!(place, Place::Label(_)));
                Hover {
                    value: expression.and_then(|text| self.values(&file)?.show(&text)),
                    ..of_definition(&file, module, slot)
                }
            }
            (Place::ArgumentName(argument), None) => {
                of_member(file.member(&cursor.blocks, &argument.name.text)?)
            }
            (Place::BlockKind, None) => {
                of_member(file.member(cursor.outer_blocks(), &cursor.block().kind.text)?)
            }
            (Place::Label(_), None) if cursor.block().is("dynamic") => {
                of_member(file.member(cursor.outer_blocks(), cursor.block().name())?)
            }
            (Place::Label(0), None) => {
                let schema = root_schema(file.blueprint(), cursor.block())?;
                Hover {
                    heading: file.text(span).to_owned(),
                    documentation: Documentation::plain(&schema.description),
                    ..Hover::default()
                }
            }
            _ => return None,
        };
        Some(Hover { span, ..hover })
    }

    fn expression(
        &self,
        file: &File,
        cursor: &Cursor<'_>,
        definition: Option<(&Blueprint, Slot)>,
        occurrence: Option<&Occurrence>,
    ) -> Option<Hover> {
        let (innermost, index) = (*cursor.exprs.last()?, file.index_at(cursor.offset));
        if let ExprKind::Call(call) = &innermost.kind
            && within(call.name.span, cursor.offset)
        {
            let function = index.function(call.name.span)?;
            let result = index
                .type_of(innermost.span)
                .map(|typed| typed.ty)
                .filter(|ty| ty != function.result_type() && *ty != Type::Any && *ty != Type::Never);
            let notes = Vec::from_iter(result.map(|ty| format!("Here it gives {}.", ty.brief())));
            return Some(Hover {
                heading: function.to_string(),
                notes,
                documentation: Documentation::of_function(function),
                ..Hover::default()
            });
        }
        let name = file.text(word_at(file.source().text(), cursor.offset));
        if let Some(object) = cursor.object_of_key() {
            let ty = file.expected_object(cursor, object).or_else(|| Some(index.type_of(object.span)?.ty))?;
            let Type::Object(object) = ty else { return None };
            return Some(Hover {
                heading: format!("{name}: {}", describe::spread(object.get(name)?)),
                ..Hover::default()
            });
        }
        let is_name = matches!(innermost.kind, ExprKind::Name(_));
        let (term, steps) = match cursor.path().filter(|_| !is_name) {
            Some((term, steps)) if steps.last().is_some_and(|step| attribute_name(step).is_some()) => {
                (term, steps)
            }
            _ if is_name => whole_name(file, cursor),
            // A loop's variable is declared here.
            _ => {
                let typed = index.type_of(occurrence?.location.span)?;
                return Some(Hover {
                    heading: format!("{name}: {}", describe::spread(&typed.ty)),
                    ..Hover::default()
                });
            }
        };
        let span = steps.last().map_or(term.span, |last| term.span.to(last.span));
        let mut hover =
            definition.map(|(module, slot)| of_definition(file, module, slot)).unwrap_or_default();
        let typed = index.type_of(span);
        let is_short = matches!(term.kind, ExprKind::Name(_))
            && file.text(span).len() < 60
            && !file.text(span).contains('\n');
        // A variable's declared type also tells which attributes are optional.
        if definition.is_none_or(|(module, slot)| module.variable(slot).is_none()) {
            let ty = typed.as_ref().map_or(&Type::Any, |typed| &typed.ty);
            hover.heading =
                format!("{}: {}", if is_short { file.text(span) } else { name }, describe::spread(ty));
        }
        if let Some(typed) = typed {
            hover.notes.retain(|note| note != MAY_BE_NULL);
            hover.notes.extend(typed.may_be_null.then(|| MAY_BE_NULL.to_owned()));
        }
        if let Some((name, owner)) = steps
            .split_last()
            .and_then(|(last, before)| attribute_name(last).zip(file.schema_of_path(term, before)))
        {
            hover.documentation = document_attribute(&owner, name).0;
        }
        // A loop's variable or `each` has no one value, and a whole resource is mostly unknown.
        let is_whole_resource =
            definition.is_some_and(|(module, slot)| Kind::of(&module.definitions[slot]) == Kind::Resource);
        if index.scoped_in(span).next().is_none() && !is_whole_resource {
            hover.value = self.values(file).and_then(|mut values| values.show(file.text(span)));
        }
        Some(hover)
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
        _ => format!(
            "{}: {}",
            definition.address(),
            describe::spread(&describe::type_of(&file.module, module, slot))
        ),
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
        Form::Argument(Some(ty)) => format!("{}: {}", member.name, describe::spread(ty)),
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

/// What a provider says about an attribute, and whether it is deprecated.
pub(super) fn document_attribute(owner: &BlockSchema, name: &str) -> (Documentation, bool) {
    let argument = owner.arguments.get(name).map(|argument| (&argument.description, argument.is_deprecated));
    let block = || owner.blocks.get(name).map(|nested| (&nested.body.description, nested.body.is_deprecated));
    argument
        .or_else(block)
        .map(|(text, is_deprecated)| (Documentation::plain(text), is_deprecated))
        .unwrap_or_default()
}

impl File {
    /// The provider's schema for the object that a path from a resource leads to.
    pub fn schema_of_path(&self, term: &Expr, steps: &[&Step]) -> Option<std::sync::Arc<BlockSchema>> {
        let (module, nodes) = (self.blueprint(), follow(self.blueprint(), &words(term, steps)));
        let resource = module.definitions[nodes.last()?.slot?].block.as_ref()?;
        let mut names = steps[nodes.len() - 1..].iter().filter_map(|step| attribute_name(step));
        names.try_fold(root_schema(module, resource)?, |schema, name| nested_schema(&schema, name))
    }
}
