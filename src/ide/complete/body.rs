//! Completion outside expressions: arguments, blocks, labels, keywords and types.

use std::collections::BTreeSet;

use super::{Completion, CompletionContext};
use crate::ide::describe::Kind;
use crate::ide::libraries::symbol_calls;
use crate::ide::members::{Form, Member, root_schema, schema_kind};
use crate::ide::tree::innermost;
use crate::module::model::{Argument, MergedBlock, SourceExpr, Syntax};
use crate::schema::{ArgumentKind, SchemaKind, language};
use crate::syntax::ExprKind;

const PRIMITIVE_TYPES: [&str; 4] = ["string", "number", "bool", "any"];

/// Each with the text before and after the cursor.
const TYPE_CONSTRUCTORS: [(&str, &str, &str); 6] = [
    ("list", "(", ")"),
    ("set", "(", ")"),
    ("map", "(", ")"),
    ("object", "({", "})"),
    ("tuple", "([", "])"),
    ("optional", "(", ")"),
];

impl CompletionContext<'_> {
    /// The arguments and blocks that the last of `blocks` can still take, required ones first.
    pub(super) fn members(&self, blocks: &[&MergedBlock]) -> Vec<Completion> {
        let block = innermost(blocks);
        let mut members = self.file.members(blocks, |name| name != "_");
        members.retain(|member| {
            matches!(member.form, Form::Block { is_repeatable: true, .. }) || !member.is_in(block)
        });
        members.sort_by_key(|member| (!member.is_required, member.is_deprecated));
        let is_alone = block.syntax == Syntax::Native && matches!(self.rest.trim(), "" | "}");
        let complete = |Member { name, form, is_required, is_deprecated, documentation }| {
            let (kind, detail, before, after) = match form {
                Form::Argument(ty) => {
                    (Kind::Argument, ty.map(|ty| ty.brief()).unwrap_or_default(), " = ", String::new())
                }
                Form::Block { labels: 0, .. } => (Kind::Block, "block".into(), " {\n\t", "\n}".into()),
                Form::Block { labels, .. } => {
                    (Kind::Block, "block".into(), " \"", format!("\"{} {{\n}}", " \"\"".repeat(labels - 1)))
                }
            };
            let mut completion = Completion { documentation, is_deprecated, ..self.offer(&name, kind) };
            completion.detail =
                if is_required { format!("{detail} (required)").trim_start().to_owned() } else { detail };
            if is_alone {
                (completion.before_cursor, completion.after_cursor) = (format!("{name}{before}"), after);
            }
            completion
        };
        members.into_iter().map(complete).collect()
    }

    pub(super) fn labels(&self, position: usize) -> Vec<Completion> {
        let (block, module) = (self.cursor.block(), self.file.blueprint());
        let names: Vec<String> = match (block.kind.text.as_str(), schema_kind(block)) {
            _ if position > 0 || block.schema.is_none() => Vec::new(),
            (_, Some(SchemaKind::Provider)) => self.provider_names().into_iter().collect(),
            (_, Some(kind)) => {
                let schemas =
                    self.provider_names().into_iter().filter_map(|name| module.providers.schemas(&name).ok());
                schemas.flat_map(|schemas| schemas.names(kind)).map(|name| name.to_string()).collect()
            }
            ("dynamic", _) => {
                let schema = self.file.provider_schema(self.cursor.outer_blocks());
                schema.iter().flat_map(|schema| schema.blocks.keys()).map(ToString::to_string).collect()
            }
            ("provisioner", _) => language::PROVISIONER_TYPES.map(Into::into).into(),
            _ => Vec::new(),
        };
        names.iter().map(|name| self.offer(name, Kind::Type)).collect()
    }

    /// The local names of the providers that the module requires, configures or uses, and the built-in one.
    fn provider_names(&self) -> BTreeSet<String> {
        let blocks = || self.file.blueprint().blocks.iter();
        let required = blocks()
            .flat_map(|block| block.blocks_of("required_providers"))
            .flat_map(|block| &block.arguments);
        let used = blocks()
            .filter(|block| schema_kind(block).is_some())
            .filter_map(|block| block.labels.first()?.text.split('_').next());
        let names = required.map(|argument| argument.name.text.as_str()).chain(used).chain(["terraform"]);
        names.filter(|name| !name.is_empty()).map(Into::into).collect()
    }

    /// The choices for an argument that is not evaluated, such as `type` or `provider`. For others it is `None`.
    pub(super) fn unevaluated(&self, argument: &Argument) -> Option<Vec<Completion>> {
        let keywords = |words: &[&str]| words.iter().map(|word| self.offer(word, Kind::Keyword)).collect();
        Some(
            match (&self.cursor.block().meaning_of(&argument.name.text)?.kind, argument.name.text.as_str()) {
                (ArgumentKind::Keyword(words), _) => keywords(words),
                (ArgumentKind::Type, _) => self.types(),
                (ArgumentKind::Reference, "provider" | "providers") => self.provider_configurations(),
                (ArgumentKind::Reference, "ignore_changes") => {
                    let schema = root_schema(self.file.blueprint(), self.cursor.blocks.get(1)?)
                        .filter(|_| self.cursor.path().is_none());
                    let names =
                        schema.iter().flat_map(|schema| schema.arguments.keys().chain(schema.blocks.keys()));
                    names.map(|name| self.offer(name, Kind::Attribute)).collect()
                }
                _ => return None,
            },
        )
    }

    fn types(&self) -> Vec<Completion> {
        let named =
            symbol_calls(self.file.blueprint().registry.symbols(), self.namespace(), true, self.typed);
        if !self.namespace().is_empty() {
            return named;
        }
        if !self.cursor.exprs.last().is_some_and(|expr| matches!(expr.kind, ExprKind::Name(_))) {
            return Vec::new();
        }
        let is_attribute = self
            .cursor
            .exprs
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|parent| matches!(parent.kind, ExprKind::Object(_)));
        let constructors = TYPE_CONSTRUCTORS.iter().filter(|(name, ..)| is_attribute || *name != "optional");
        let constructors = constructors.map(|(name, before, after)| Completion {
            before_cursor: format!("{name}{before}"),
            after_cursor: (*after).into(),
            ..self.offer(name, Kind::Type)
        });
        PRIMITIVE_TYPES
            .iter()
            .map(|name| self.offer(name, Kind::Type))
            .chain(constructors)
            .chain(named)
            .collect()
    }

    /// The providers, or after a dot the aliases of one.
    fn provider_configurations(&self) -> Vec<Completion> {
        let Some((term, _)) = self.cursor.path() else {
            return self.provider_names().iter().map(|name| self.offer(name, Kind::Namespace)).collect();
        };
        let blocks = self
            .file
            .blueprint()
            .blocks
            .iter()
            .filter(|block| block.is("provider") && block.name() == self.file.text(term.span));
        let aliases = blocks.filter_map(|block| block.get("alias").and_then(SourceExpr::literal_text));
        aliases.map(|alias| self.offer(alias, Kind::Attribute)).collect()
    }
}
