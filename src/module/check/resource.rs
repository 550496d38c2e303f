//! What a provider's schema tells the checker about a top-level block, and about references to a resource.

use std::sync::Arc;

use super::configuration::Rules;
use super::definition::DefinitionChecker;
use super::misplaced::deprecated;
use crate::diagnostic::{Code, Diagnostic, Fault, Span, did_you_mean};
use crate::module::model::{
    Blueprint, Configuration, Kind, MergedBlock, Slot, SourceExpr, attribute_name, literal_key,
};
use crate::providers::NoSchema;
use crate::schema::{BlockSchema, Presence, SchemaKind};
use crate::syntax::{ExprKind, Step, references};
use crate::text::Str;
use crate::types::Type;
use crate::value::{Value, access_rule};

impl DefinitionChecker<'_> {
    /// Checks what a provider defines in the block of `owner`. It gives nothing if there is no schema.
    pub(super) fn provided(&mut self, owner: Slot, block: &MergedBlock) -> Option<Configuration> {
        if block.is("provider") {
            return self.provider(block);
        }
        let schema = match self.blueprint.find_schema(owner)? {
            Ok(schema) => schema,
            Err(NoSchema::Missing(_)) => return None,
            Err(NoSchema::UnknownType { provider, names }) => {
                self.findings.push(self.blueprint.unknown_type(owner, block, provider, names));
                return None;
            }
        };
        if schema.is_deprecated {
            let name = &block.labels[0];
            self.findings.push(deprecated(&name.text, &schema.description, block.source.at(name.span)));
        }
        let base = self.blueprint.before_overrides(block);
        self.findings.extend(base.and_then(|base| required_only_in_override(base, block, schema)));
        block.block("lifecycle").and_then(|lifecycle| lifecycle.get("ignore_changes")).inspect(|paths| {
            self.ignored_changes(paths, schema);
        });
        Some(self.configuration(block, schema, rules(!block.is("ephemeral"), base.is_some())))
    }

    fn provider(&mut self, block: &MergedBlock) -> Option<Configuration> {
        // An empty block only says that the provider is used.
        if block.payload_arguments().next().is_none() && block.payload_blocks().next().is_none() {
            return None;
        }
        let schema = self.blueprint.providers.schema(block.name(), SchemaKind::Provider, "").ok()?;
        let (first, is_overridden) = (self.findings.len(), self.blueprint.before_overrides(block).is_some());
        let configuration = self.configuration(block, &schema, rules(false, is_overridden));
        if self.blueprint.may_use_provider(block) {
            return Some(configuration);
        }
        // OpenTofu never looks inside a provider block that nothing uses.
        let findings = self.findings.split_off(first);
        self.findings.extend(findings.into_iter().map(Diagnostic::into_warning));
        Some(Configuration { schema, arguments: Vec::new(), groups: Vec::new(), error: None })
    }

    fn ignored_changes(&mut self, SourceExpr { source, expr }: &SourceExpr, schema: &BlockSchema) {
        let ExprKind::Tuple(paths) = &expr.kind else { return };
        for path in paths.iter().filter_map(|path| references(path).into_iter().next()) {
            let outcome = access_rule::attribute(schema.checked_type(), path.root)
                .map_err(|fault| (fault, path.span))
                .and_then(|ty| follow(ty, path.steps));
            self.findings.extend(outcome.err().map(|(fault, span)| fault.at(source.at(span))));
        }
    }

    /// Checks the `steps` after the name of a resource, as far as they are literal. OpenTofu does that
    /// before it evaluates, so a wrong one is an error even inside `try` and in code that is never reached.
    pub(super) fn resource_path(&mut self, slot: Slot, steps: &[Step]) -> Result<(), (Fault, Span)> {
        let Some(schema) = self.blueprint.schema_of(slot) else { return Ok(()) };
        let steps = match steps {
            [key, rest @ ..] if literal_key(key).is_some() => rest,
            _ => steps,
        };
        let Some((name, first)) = steps.first().and_then(|step| attribute_name(step).zip(Some(step))) else {
            return Ok(());
        };
        if let Some(argument) = schema.arguments.get(name).filter(|argument| argument.is_deprecated) {
            self.deprecated_reads.push((name.into(), argument.description.clone(), first.span));
        }
        follow(schema.checked_type().clone(), steps)
            .map_err(|(fault, span)| (fault.with_code(Code::Undeclared), span))
    }
}

fn rules(is_stored: bool, is_overridden: bool) -> Rules {
    Rules {
        is_stored,
        takes_arguments_as_blocks: true,
        ignores_strays: is_overridden,
        is_dynamic: false,
        is_never_made: false,
    }
}

/// Fails if no value of type `ty` has the parts that the leading literal steps name.
fn follow(mut ty: Type, steps: &[Step]) -> Result<(), (Fault, Span)> {
    for step in steps {
        let next = match (attribute_name(step), literal_key(step)) {
            (Some(name), _) => access_rule::attribute(&ty, name),
            // OpenTofu takes any key after a list of blocks here.
            (_, Some(_)) if matches!(ty, Type::List(_)) => Ok(ty.element()),
            (_, Some(key)) => access_rule::index(&ty, &Type::String, Some(&Value::from(key))),
            _ => break,
        };
        ty = next.map_err(|fault| (fault, step.span))?;
    }
    Ok(())
}

/// OpenTofu looks for the required arguments before it applies the overrides.
fn required_only_in_override(
    base: &MergedBlock,
    merged: &MergedBlock,
    schema: &BlockSchema,
) -> Option<Diagnostic> {
    let is_required = |name: &&str| {
        schema.arguments.get(*name).is_some_and(|meaning| meaning.presence == Presence::Required)
    };
    let names = merged.payload_arguments().map(|argument| argument.name.text.as_str());
    let names = Vec::from_iter(names.filter(is_required).filter(|name| base.get(name).is_none()));
    (!names.is_empty()).then(|| base.lacks(&names).with_note("an override cannot supply a required argument"))
}

impl Blueprint {
    fn unknown_type(&self, owner: Slot, block: &MergedBlock, provider: &str, names: &[Str]) -> Diagnostic {
        let name = &block.labels[0];
        let kinds = [
            ("resource", SchemaKind::Resource),
            ("data", SchemaKind::Data),
            ("ephemeral", SchemaKind::Ephemeral),
        ];
        let other_kind = kinds.into_iter().find(|(_, kind)| {
            self.resource(owner)
                .is_some_and(|own| self.providers.schema(&own.provider, *kind, &name.text).is_ok())
        });
        let help = match other_kind {
            Some((word, _)) => Some(format!("there is a `{word} \"{}\"`", name.text).into()),
            None => did_you_mean(&name.text, names),
        };
        Fault::new(Code::Undeclared, "the provider has no such type")
            .detail(format_args!("{provider} has no `{} \"{}\"`", block.kind.text, name.text))
            .maybe_help(help)
            .at(block.source.at(name.span))
    }

    /// The block as its own file has it, if an override file changes it.
    fn before_overrides(&self, merged: &MergedBlock) -> Option<&MergedBlock> {
        self.files.last().filter(|last| last.is_override)?;
        let blocks = &self.files.iter().find(|file| *file.source() == merged.source)?.body.blocks;
        let base: &Arc<MergedBlock> =
            blocks.get(blocks.partition_point(|block| block.span.start < merged.span.start))?;
        (base.span == merged.span && !std::ptr::eq(&**base, merged)).then_some(base)
    }

    /// Whether a resource or a child module may use this `provider` block.
    fn may_use_provider(&self, block: &MergedBlock) -> bool {
        self.definitions.iter().any(|definition| match &definition.kind {
            Kind::Resource(resource) => resource.provider.as_str() == block.name(),
            kind => matches!(kind, Kind::Call(_) | Kind::MissingCall(_)),
        })
    }
}
