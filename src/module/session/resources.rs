//! Listing the instances of all resources.

use std::rc::Rc;
use std::sync::Arc;

use super::Session;
use crate::diagnostic::{Diagnostic, Error, Location};
use crate::module::Unchecked;
use crate::module::eval::{Origin, OriginKind, Place, Run, trace};
use crate::module::model::{Definition, Instances, Kind, MergedBlock, Resource, Slot};
use crate::schema::{BlockSchema, SchemaKind};
use crate::text::Str;
use crate::value::Value;

/// The resources of a module and its children, as a first plan would have them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Resources {
    /// Every instance of a resource, a data source or an ephemeral resource. Those of a module come before
    /// its children's, ordered by address.
    pub instances: Vec<ResourceInstance>,
    /// The managed resources and the module calls whose instances are missing from that list.
    pub unlisted: Vec<UnlistedBlock>,
    /// The providers whose resources have no values, and the modules that are not fetched.
    pub unchecked: Vec<Unchecked>,
    /// As in an [`Answer`](crate::Answer).
    pub warnings: Vec<Diagnostic>,
}

/// One instance of a resource.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ResourceInstance {
    /// Its whole address, such as `module.vpc.aws_subnet.private[0]`.
    pub address: String,
    /// The address of the module's instance that holds it. That of the root is empty.
    pub module_address: String,
    /// Whether it is a managed resource, a data source or an ephemeral resource.
    pub kind: SchemaKind,
    /// The block's first label, such as `aws_subnet`.
    pub type_name: Str,
    /// The block's second label.
    pub name: Str,
    /// A number for `count`, or a string for `for_each`.
    pub key: Option<Value>,
    /// An object of the arguments and nested blocks as they are configured, converted to the schema's types.
    /// What is left out is null or empty. With no schema it has only those that are written, all unknown.
    pub arguments: Value,
    /// The object that a reference gives: the arguments, with an unknown for every other attribute.
    /// With no schema it is unknown as a whole.
    pub value: Value,
    /// Its provider's schema for this type.
    pub schema: Option<Arc<BlockSchema>>,
    /// The place of the block's first line.
    pub location: Location,
    written: Arc<[(Str, Location)]>,
}

impl ResourceInstance {
    /// The name and place of each argument and nested block that is written.
    pub fn argument_locations(&self) -> &[(Str, Location)] {
        &self.written
    }
}

/// A block whose instances cannot be known.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UnlistedBlock {
    /// Its address, such as `module.vpc.aws_subnet.private` or `module.dns`.
    pub address: String,
    /// The place of its first line.
    pub location: Location,
    /// What its instances depend on.
    pub origins: Vec<Origin>,
}

impl Session {
    /// Evaluates the whole module, and lists the instances of its resources and of its children's.
    ///
    /// They come from the configuration, also in a session that [uses a state](Session::use_state).
    pub fn resources(&mut self) -> Result<Resources, Error> {
        let Some(state) = Arc::make_mut(&mut self.supplies).state.take() else { return self.list() };
        let listed = self.restart().and_then(|()| self.list());
        self.use_state(state).and(listed)
    }

    fn list(&mut self) -> Result<Resources, Error> {
        let (listed, warnings) = self.whole_run(|session, run| {
            let (mut listed, mut pending) = (Resources::default(), vec![Place::root(&session.root)]);
            let (mut modules, mut traced) = (foldhash::HashSet::default(), foldhash::HashMap::default());
            while let Some(place) = pending.pop().filter(|_| !run.has_failed()) {
                if modules.insert(Arc::as_ptr(&place.instance.blueprint)) {
                    listed.unchecked.extend(place.instance.blueprint.unchecked());
                }
                pending.extend(listed.add_module(&place, &mut traced, run).into_iter().rev());
            }
            listed
        })?;
        Ok(Resources { unchecked: Unchecked::merged(listed.unchecked), warnings, ..listed })
    }

    /// The number of instances of a block in the module that expressions see, such as `["module", "vpc"]`.
    /// Only what repeats it is evaluated.
    pub(crate) fn instance_count(&mut self, name: &[&str]) -> Option<usize> {
        let slot = self.scoped().blueprint.names.get(name)?.slot?;
        self.request(|session, run| Some(session.scoped_mut().demand(slot, run))).ok()?;
        let instances = &self.scoped().expansions.get(&slot)?.instances;
        (!matches!(instances, Instances::Unknown)).then(|| instances.len())
    }
}

impl Resources {
    /// Adds the blocks of one instance of a module, and gives its children. `traced` keeps the origins
    /// of each block whose instances are unknown, since they are the same in every instance of its module.
    fn add_module<'a>(
        &mut self,
        place: &Rc<Place<'a>>,
        traced: &mut foldhash::HashMap<Vec<Slot>, Vec<Origin>>,
        run: &'a Run<'a>,
    ) -> Vec<Rc<Place<'a>>> {
        let (module, mut children) = (&place.instance.blueprint, Vec::new());
        let mut blocks = Vec::from_iter(&place.instance.expansions);
        blocks
            .sort_by_key(|(slot, _)| (&module.definitions[**slot].prefix, &module.definitions[**slot].name));
        for (&slot, expansion) in blocks {
            let definition = &module.definitions[slot];
            let is_listed =
                module.resource(slot).is_none_or(|resource| resource.kind == SchemaKind::Resource);
            match (&definition.kind, &expansion.instances) {
                (Kind::Unnamed(_), _) => {}
                (kind, Instances::Unknown) => {
                    for (_, written) in kind.repetition().into_iter().flatten().filter(|_| is_listed) {
                        let origins =
                            traced.entry(place.identity(slot)).or_insert_with(|| trace(place, written, run));
                        self.add_unlisted(place, definition, origins.clone());
                    }
                }
                (Kind::MissingCall(_), instances) if instances.len() > 0 => {
                    let (address, location) = (place.instance.path.qualify(definition.address()), None);
                    self.add_unlisted(
                        place,
                        definition,
                        vec![Origin { kind: OriginKind::MissingModule, address, location }],
                    );
                }
                (Kind::Resource(resource), _) => self.add_resource(place, slot, resource),
                _ => children.extend(place.children(slot).filter(|child| !child.instance.is_replaced)),
            }
        }
        children
    }

    fn add_unlisted(&mut self, place: &Place<'_>, definition: &Definition, origins: Vec<Origin>) {
        let address = place.instance.path.qualify(definition.address());
        self.unlisted.extend(definition.location.clone().map(|location| UnlistedBlock {
            address,
            location,
            origins,
        }));
    }

    fn add_resource(&mut self, place: &Place<'_>, slot: Slot, resource: &Resource) {
        let (instance, module) = (place.instance, &place.instance.blueprint);
        let (definition, expansion) = (&module.definitions[slot], &instance.expansions[&slot]);
        let Some(block) = definition.block.as_deref().filter(|_| expansion.instances.len() > 0) else {
            return;
        };
        let (address, module_address) =
            (instance.path.qualify(definition.address()), instance.path.to_string());
        let (written, schema) = (written_parts(block), module.schema_of(slot));
        let untyped = Value::object(written.iter().map(|(name, _)| (name.clone(), Value::UNKNOWN)));
        let values = expansion.instances.objects_in(&instance.values[module.value_slot(slot)]);
        self.instances.extend(values.iter().enumerate().take(expansion.instances.len()).map(
            |(index, value)| {
                let configured = schema.zip(expansion.configurations.get(index));
                let arguments =
                    configured.map_or_else(|| untyped.clone(), |(schema, own)| schema.marked(own.clone()));
                ResourceInstance {
                    address: address.clone() + &expansion.instances.suffix(index),
                    module_address: module_address.clone(),
                    kind: resource.kind,
                    type_name: resource.type_name.clone(),
                    name: definition.name.clone(),
                    key: expansion.instances.key(index),
                    arguments: arguments.with_marks(resource.marks()),
                    value: value.clone(),
                    schema: schema.cloned(),
                    location: block.location(),
                    written: written.clone(),
                }
            },
        ));
    }
}

fn written_parts(block: &MergedBlock) -> Arc<[(Str, Location)]> {
    let arguments =
        block.payload_arguments().map(|argument| (Str::from(&argument.name.text), argument.location()));
    let blocks =
        block.payload_blocks().map(|inner| (Str::from(&inner.generated_kind().text), inner.location()));
    arguments.chain(blocks).collect()
}
