//! Values that a user puts in the place of a local, of a module call's outputs, or of a resource's attributes.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::address::{ModulePath, Segment};
use super::children::Expansion;
use super::instance::{Instance, Run};
use crate::diagnostic::{Code, Fault, suggest};
use crate::module::model::{Blueprint, Instances, Kind, MergedBlock, Mode, Slot, attribute_name};
use crate::syntax::{self, Step, StepKind, Visitor};
use crate::text::Str;
use crate::types::{PathStep, Type};
use crate::value::{Value, access_rule};

#[derive(Clone)]
pub(crate) struct Override {
    /// The module that holds the definition.
    calls: Vec<Segment>,
    /// The definition's address there, such as `data.aws_region.current`, and the instance if only one is meant.
    target: Segment,
    /// A local's value, or an object with the attributes or outputs that are given.
    pub value: Value,
    /// Where no schema tells an object's attributes: those that the modules may read, which stay unknown.
    pub other_attributes: Vec<Str>,
}

impl Override {
    /// Checks that the address `rest` in the module at `path` can be given `value`.
    pub fn new(
        root: &Arc<Blueprint>,
        path: ModulePath,
        mut rest: Vec<Segment>,
        value: Value,
    ) -> Result<Self, Fault> {
        let mut calls = path.0;
        // An address that ends in a call, or in one of its outputs, means that call.
        if rest.len() < 2
            && let Some(call) = calls.pop()
        {
            rest.splice(..0, [Segment { name: "module".into(), suffix: String::new() }, call]);
        }
        let module = module_at(root, &calls)?;
        let (slot, length) = find(module, &rest)?;
        let (definition, suffix) = (&module.definitions[slot], rest[length - 1].suffix.clone());
        let target = Segment { name: definition.address().into(), suffix };
        let takes_key =
            matches!(definition.kind.repetition(), Some(Some((mode, _))) if *mode != Mode::Enabled);
        let value = match (&definition.kind, &rest[length..]) {
            _ if !takes_key && !target.suffix.is_empty() => return Err(whole_only(&target.name)),
            (Kind::Local(_), []) => return Ok(Self { calls, target, value, other_attributes: Vec::new() }),
            (Kind::Local(_), _) => return Err(whole_only(&target.name)),
            (Kind::Resource(_) | Kind::Call(_) | Kind::MissingCall(_), []) => value,
            (Kind::Resource(_) | Kind::Call(_) | Kind::MissingCall(_), [attribute])
                if attribute.suffix.is_empty() =>
            {
                Value::object([(attribute.name.clone(), value)])
            }
            _ => return Err(not_overridable()),
        };
        let is_opaque = module.call(slot).is_none() && module.schema_of(slot).is_none();
        let other_attributes = if is_opaque { attributes_read(root, module, slot) } else { Vec::new() };
        Ok(Self { calls, target, value: attributes(module, slot, &value)?, other_attributes })
    }

    /// Whether it is meant for a definition of the module at `path`, or for the instance with `suffix`.
    pub fn applies(&self, path: &ModulePath, address: &str, suffix: Option<&str>) -> bool {
        self.target.name.as_str() == address
            && path.matches(&self.calls)
            && suffix.is_none_or(|suffix| self.target.selects(suffix))
    }

    /// The module and the definitions whose types and constants no longer hold, since they are replaced.
    pub fn replaced<'a>(&self, root: &'a Arc<Blueprint>) -> Option<(&'a Blueprint, Vec<Slot>)> {
        let module = module_at(root, &self.calls).ok()?;
        let slot = module.slot_at(&self.target.name)?;
        match &module.definitions[slot].kind {
            Kind::Local(_) => Some((module, vec![slot])),
            Kind::Call(call) => Some((&call.child, call.child.outputs.values().copied().collect())),
            _ => None,
        }
    }
}

impl Instance {
    /// Fails if a key in the address of an override names no instance of a block whose instances are known.
    pub fn check_keys(&mut self, given: &Override, run: &mut Run<'_>) -> Result<(), Fault> {
        let calls = given.calls.iter().map(|call| (format!("module.{}", call.name), &call.suffix));
        let steps = Vec::from_iter(calls.chain([(given.target.name.to_string(), &given.target.suffix)]));
        let keyed = steps.iter().rposition(|(_, suffix)| !suffix.is_empty()).map_or(0, |last| last + 1);
        let mut instance = self;
        for (address, suffix) in &steps[..keyed] {
            let module = instance.blueprint.clone();
            let Some(slot) = module.slot_at(address) else { break };
            let inputs = module.call(slot).into_iter().flat_map(|call| call.inputs.values().copied());
            inputs.chain([slot]).for_each(|needed| _ = instance.demand(needed, run));
            let Some(Expansion { instances, children, .. }) = instance.expansions.get_mut(&slot) else {
                break;
            };
            match (0..instances.len()).position(|index| instances.suffix(index) == **suffix) {
                Some(index) if index < children.len() => instance = &mut children[index],
                None if !suffix.is_empty() && !matches!(instances, Instances::Unknown) => {
                    let fault = Fault::new(Code::InvalidOverride, "there is no such instance");
                    return Err(fault.detail(format_args!("there is no `{address}{suffix}`")));
                }
                _ => break,
            }
        }
        Ok(())
    }
}

impl Blueprint {
    fn slot_at(&self, address: &str) -> Option<Slot> {
        self.names.get(&Vec::from_iter(address.split('.')))?.slot
    }
}

fn module_at<'a>(root: &'a Blueprint, calls: &[Segment]) -> Result<&'a Blueprint, Fault> {
    calls.iter().try_fold(root, |module, call| Ok(&*module.call_named(&call.name)?.1.child))
}

/// The definition that an address starts with, and the number of segments in its name.
fn find(module: &Blueprint, address: &[Segment]) -> Result<(Slot, usize), Fault> {
    let mut node = &module.names;
    for (index, Segment { name, suffix }) in address.iter().enumerate() {
        node = node.get(&[name]).ok_or_else(|| {
            Fault::new(Code::Undeclared, "there is nothing to override")
                .detail(format_args!("nothing is named `{name}`"))
                .maybe_help(suggest(name, node.near(name)))
        })?;
        match node.slot {
            Some(slot) => return Ok((slot, index + 1)),
            None if !suffix.is_empty() => break,
            None => {}
        }
    }
    Err(not_overridable())
}

pub(crate) fn not_overridable() -> Fault {
    Fault::new(Code::InvalidOverride, "this cannot be overridden")
        .help("name a data source, a resource, a module call or a local, as in `data.aws_region.current`")
}

fn whole_only(address: &str) -> Fault {
    Fault::new(Code::InvalidOverride, "this cannot be overridden in part")
        .help(format_args!("give all of `{address}` a value"))
}

/// The given attributes of a resource, or outputs of a call, converted to their types.
fn attributes(module: &Blueprint, slot: Slot, value: &Value) -> Result<Value, Fault> {
    let is_secret = value.deep_marks().any();
    let given = value.bare().as_mapping().ok_or_else(|| {
        Fault::new(Code::InvalidOverride, "the override must be an object")
            .detail(format_args!("this is {}", value.ty().noun()))
            .help(r#"write `{ name = value }`; to override one instance, put `[0]` or `["key"]` in the address"#)
    })?;
    let whole = match (module.call(slot), module.schema_of(slot)) {
        (Some(call), _) => Type::object(call.child.outputs.iter().map(|(name, &output)| {
            let declared = call.child.output(output).and_then(|output| output.constraint.as_ref());
            (name.clone(), declared.map_or(Type::Dynamic, |(constraint, _)| constraint.ty().clone()))
        })),
        (None, Some(schema)) => schema.implied_type().clone(),
        (None, None) => Type::object_of(Type::Dynamic),
    };
    let convert = |(name, part): (&Str, &Value)| {
        let ty = access_rule::attribute(&whole, name)?;
        let converted = with_unknowns(part, &ty).convert(&ty).map_err(|mismatch| {
            let mismatch = mismatch.within(PathStep::Attribute(name.clone()));
            mismatch.into_fault(Code::InvalidOverride, "the override does not fit the attribute's type")
        })?;
        Ok((name.clone(), converted.with_marks(value.marks())))
    };
    let converted: Result<Vec<_>, Fault> = given.iter().map(convert).collect();
    Ok(Value::object(converted.map_err(|fault| fault.withheld_if(is_secret))?))
}

/// The value with an unknown for each attribute that `ty` has, at any depth, and that it lacks.
fn with_unknowns(value: &Value, ty: &Type) -> Value {
    let bare = value.bare();
    let filled = match (ty, ty.collection_element(), bare.as_mapping(), bare.as_sequence()) {
        (Type::Object(object), _, Some(given), _) => Value::object(object.attributes().map(|(name, ty)| {
            (name.clone(), given.get(name).map_or_else(|| Value::unknown(ty), |part| with_unknowns(part, ty)))
        })),
        (_, Some(element), _, _) if !element.is_mapping() && !element.is_sequence() => bare.clone(),
        (_, Some(element), Some(given), _) => {
            Value::object(given.iter().map(|(key, part)| (key.clone(), with_unknowns(part, element))))
        }
        (_, Some(element), _, Some(items)) => {
            Value::tuple(items.iter().map(|item| with_unknowns(item, element)))
        }
        _ => bare.clone(),
    };
    filled.with_marks(value.marks())
}

/// The attributes that follow references to a definition. If one takes its whole value, any attribute that
/// is read anywhere may be its own.
fn attributes_read(root: &Arc<Blueprint>, module: &Blueprint, slot: Slot) -> Vec<Str> {
    let (mut names, mut is_used_whole) = (AttributeNames::default(), false);
    for_each_value(module, &mut |expr| {
        syntax::for_each_reference(expr, |reference| {
            if let Some(target) = module.target(reference).filter(|target| target.slot == slot) {
                let first = first_attribute(&reference.steps[target.steps..]);
                is_used_whole |= first.is_none();
                names.0.extend(first.map(Str::from));
            }
        });
    });
    for member in root.family().into_iter().filter(|_| is_used_whole) {
        for_each_value(member, &mut |expr| names.visit_expr(expr));
    }
    names.0.into_iter().collect()
}

fn first_attribute(steps: &[Step]) -> Option<&str> {
    steps.iter().find_map(|step| match &step.kind {
        StepKind::Splat(each) => first_attribute(each),
        _ => attribute_name(step),
    })
}

fn for_each_value(module: &Blueprint, visit: &mut dyn FnMut(&syntax::Expr)) {
    let mut pending: Vec<&Arc<MergedBlock>> = module.blocks.iter().collect();
    while let Some(block) = pending.pop() {
        let values = block.arguments.iter().filter(|argument| argument.name.text != "depends_on");
        values.for_each(|argument| visit(&argument.value.expr));
        pending.extend(&block.blocks);
    }
}

#[derive(Default)]
struct AttributeNames(BTreeSet<Str>);

impl Visitor<'_> for AttributeNames {
    fn visit_step(&mut self, step: &Step) {
        self.0.extend(attribute_name(step).map(Str::from));
        syntax::walk_step(self, step);
    }
}
