//! Why an attribute of a resource is unknown: its argument is, or only the provider can tell.

use std::rc::Rc;

use super::expression::{Role, Scope};
use super::{Place, Tracer};
use crate::module::eval::OriginKind;
use crate::module::model::{MergedBlock, Resource, Slot};
use crate::schema::{BlockSchema, Presence, SchemaKind};
use crate::text::Str;

/// The attributes that no provider knows before it has created the object.
const IDENTIFIERS: [&str; 3] = ["id", "arn", "self_link"];

/// Whether a provider works out a computed attribute from the arguments when it plans. No schema says so.
fn is_known_early(type_name: &str, attribute: &str) -> bool {
    matches!(
        (type_name, attribute),
        (_, "tags_all" | "effective_labels" | "effective_annotations" | "terraform_labels")
            | ("aws_acm_certificate" | "aws_lightsail_certificate", "domain_validation_options")
            | ("google_service_account", "email" | "member")
            | ("time_static" | "time_offset", _)
    )
}

/// Whether a data source is read only during a first apply, since it refers to a resource that is created.
fn is_deferred(Place { instance, .. }: &Place<'_>, slot: Slot) -> bool {
    let module = &instance.blueprint;
    let is_created = |slot: &Slot| {
        module.resource(*slot).is_some_and(|resource| {
            let instances = instance.expansions.get(slot).map(|expansion| expansion.instances.len());
            resource.kind == SchemaKind::Resource
                && instances.map_or(resource.repetition.is_none(), |count| count > 0)
        })
    };
    module.resource(slot).is_some_and(|resource| resource.kind == SchemaKind::Data)
        && module.definitions[slot].dependencies.iter().any(is_created)
}

/// The resource that is being looked into.
struct Subject<'a> {
    slot: Slot,
    resource: &'a Resource,
    address: String,
}

impl<'a> Tracer<'a> {
    pub(super) fn resource(
        &mut self,
        place: &Rc<Place<'a>>,
        slot: Slot,
        resource: &'a Resource,
        path: &[Str],
    ) {
        let (instance, module) = (place.instance, &place.instance.blueprint);
        if instance.resource_in_state(slot, self.run.supplies()).is_some() {
            let is_known = |slot| instance.has_value(slot) && instance.values[slot].is_wholly_known();
            if !is_known(module.value_slot(slot)) {
                self.found_definition(OriginKind::NotInState, place, slot);
            }
            return;
        }
        let Some(block) = module.definitions[slot].block.as_deref() else { return };
        let mut subject = Subject { slot, resource, address: module.definitions[slot].address() };
        match (module.schema_of(slot), path.first()) {
            (Some(schema), _) if !self.is_known_in_all(place, slot, schema, path) => {
                self.block(&Scope::in_block(place, slot), &subject, block, schema, path)
            }
            (Some(_), _) => {}
            (None, Some(name))
                if block.get(name).is_none()
                    && (IDENTIFIERS.contains(&name.as_str()) || is_deferred(place, slot)) =>
            {
                subject.address += &format!(".{name}");
                self.found_attribute(place, &subject, true)
            }
            (None, _) => self.found_definition(OriginKind::NoSchema, place, slot),
        }
    }

    /// Whether the attribute that `path` reads is known in every instance, as an overridden one is.
    fn is_known_in_all(&self, place: &Place<'_>, slot: Slot, schema: &BlockSchema, path: &[Str]) -> bool {
        let (instance, module) = (place.instance, &place.instance.blueprint);
        let value = &instance.values[module.body_of(slot)];
        let Some(name) = path.iter().find(|name| schema.keys().position(name).is_some()) else {
            return value.is_wholly_known();
        };
        let objects = instance.expansions.get(&slot).map_or(&[][..], |own| own.instances.objects_in(value));
        objects.iter().all(|object| object.attribute(name).is_none_or(|part| part.is_wholly_known()))
    }

    fn block(
        &mut self,
        scope: &Scope<'a>,
        outer: &Subject<'a>,
        block: &'a MergedBlock,
        schema: &BlockSchema,
        path: &[Str],
    ) {
        let Some(at) = path.iter().position(|name| schema.keys().position(name).is_some()) else {
            return self.found_attribute(&scope.place, outer, false);
        };
        let (name, rest) = (path[at].as_str(), &path[at + 1..]);
        let subject = Subject { address: format!("{}.{name}", outer.address), ..*outer };
        if let Some(argument) = block.payload_arguments().find(|argument| argument.name.text == name) {
            let count = (self.origins.len(), self.pending.len());
            self.written(scope, &argument.value, rest);
            // What is written is known, so it is null or leaves a part to the provider.
            if count == (self.origins.len(), self.pending.len())
                && self.value(scope, (&argument.value).into()).is_none_or(|value| value.is_wholly_known())
            {
                self.found_attribute(&scope.place, &subject, false);
            }
            return;
        }
        let mut written =
            block.payload_blocks().filter(|inner| inner.generated_kind().text == name).peekable();
        let nested = schema.blocks.get(name).or_else(|| schema.argument_as_blocks(name));
        let Some(nested) = nested.filter(|_| written.peek().is_some()) else {
            let is_computed = name == "id"
                || schema.arguments.get(name).is_some_and(|meaning| meaning.presence == Presence::Computed);
            let is_late = is_computed && !is_known_early(&subject.resource.type_name, name);
            return self.found_attribute(&scope.place, &subject, is_late);
        };
        for inner in written {
            let Some(dynamic) = inner.as_dynamic() else {
                self.block(scope, &subject, inner, &nested.body, rest);
                continue;
            };
            if self.value(scope, dynamic.for_each.into()).is_some_and(|value| !value.is_known()) {
                self.written(scope, dynamic.for_each, &[]);
            } else {
                let scope = scope.with(dynamic.iterator, Role::Entry, dynamic.for_each.into());
                self.block(&scope, &subject, dynamic.content, &nested.body, rest);
            }
        }
    }

    fn found_attribute(&mut self, place: &Place<'_>, subject: &Subject<'_>, is_computed: bool) {
        let kind = match subject.resource.kind {
            SchemaKind::Resource if is_computed => OriginKind::Computed,
            SchemaKind::Resource => OriginKind::Unset,
            _ if is_computed && is_deferred(place, subject.slot) => OriginKind::Deferred,
            _ => OriginKind::Read,
        };
        let location = place.instance.blueprint.definitions[subject.slot].location.clone();
        self.found(kind, place, &subject.address, location);
    }
}
