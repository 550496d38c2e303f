//! Makes a plan from a declared type and from what a program reads of it.

use std::sync::Arc;

use super::{ANY, Demand, Field, Fields, FieldsKind, Form, Plan, Traversal, fingerprint};
use crate::text::{Keys, Str};
use crate::types::{ObjectType, Type};
use crate::value::{TypeConstraint, Value};

/// What holds for a part of a type because of where it stands.
#[derive(Clone, Copy)]
struct Place {
    is_strict: bool,
    is_optional: bool,
    /// The elements of a collection must have one type, so none may keep attributes that are not read.
    is_in_collection: bool,
}

impl Plan {
    /// The plan for a value of the type `declared`. A strict one converts no string, number or bool, and
    /// takes null only for an optional attribute or for `any`.
    pub(crate) fn new(declared: &TypeConstraint, demand: &Demand, is_strict: bool) -> Arc<Self> {
        Place { is_strict, is_optional: false, is_in_collection: false }.plan(declared, demand)
    }

    /// The plan for a struct or a map of variables, which are given in the order of their slots.
    pub(crate) fn of_variables(variables: impl ExactSizeIterator<Item = (Str, Arc<Plan>)>) -> Self {
        // The first comes last, from where it replaces the input's own place on the encoder's stack.
        let count = variables.len();
        let field = |(slot, (name, plan))| {
            (name, Field { plan, position: (slot + count - 1) % count, default: None })
        };
        let (keys, fields) = Keys::split(variables.enumerate().map(field).collect());
        Self::of(Type::Dynamic.into(), Form::Fields(Fields::new(keys, fields, FieldsKind::Variables)))
    }

    pub(super) fn of(constraint: TypeConstraint, form: Form) -> Self {
        let ty = constraint.ty().required();
        Self {
            constraint,
            ty,
            form,
            shareable: None,
            wanted: None,
            fallback: None,
            converts: true,
            is_nullable: true,
        }
    }

    /// The plan that reads the keys `names` alone, and falls back on this one if the data lacks one.
    fn picking<'n>(
        self: Arc<Self>,
        names: impl Iterator<Item = &'n Str>,
        plan: impl Fn(&Str) -> Arc<Plan>,
    ) -> Arc<Self> {
        let keys = Keys::from_sorted(names.cloned().collect());
        let field = |(position, name)| Field { plan: plan(name), position, default: None };
        let fields = keys.iter().enumerate().map(field).collect();
        let form = Form::Fields(Fields::new(keys, fields, FieldsKind::Picked));
        Arc::new(Self { form, fallback: Some(self.clone()), ..Self::clone(&self) })
    }
}

impl Fields {
    fn new(keys: Keys, fields: Vec<Field>, kind: FieldsKind) -> Self {
        Self {
            has_ascii_keys: keys.iter().all(|key| key.is_ascii()),
            has_defaults: fields.iter().any(|field| field.default.is_some()),
            fingerprints: keys.iter().fold(0, |all, key| all | fingerprint(key)),
            keys,
            fields,
            kind,
        }
    }
}

impl Place {
    fn plan(self, declared: &TypeConstraint, demand: &Demand) -> Arc<Plan> {
        let ty = declared.ty();
        let demand = match ty {
            Type::List(_) => demand,
            // Elements that differ only in what is not read would become one.
            Type::Set(_) => &Demand::Whole,
            _ if demand.traversal() == Some(Traversal::Splat) => &Demand::Whole,
            _ => demand,
        };
        let mut plan = match ty {
            Type::Dynamic => return undeclared(demand),
            Type::List(_) | Type::Set(_) | Type::Map(_) => self.collection(declared, demand),
            Type::Tuple(_) => self.tuple(declared, demand),
            Type::Object(object) => self.object(declared, object, demand),
            _ => Plan::of(declared.clone(), Form::Leaf),
        };
        plan.converts = !self.is_strict;
        plan.is_nullable = !self.is_strict || self.is_optional;
        plan.shareable = (!self.is_in_collection && !plan.constraint.has_defaults()).then(|| ty.required());
        let plan = Arc::new(plan);
        match (ty, &plan.form, demand.names()) {
            (Type::Map(_), Form::Elements { element, .. }, Some(names)) if !plan.ty.has_placeholder() => {
                plan.clone().picking(names, |_| element.clone())
            }
            (Type::Map(_), _, None)
                if let wanted @ Some(_) = demand.wanted_keys()
                    && !plan.ty.has_placeholder() =>
            {
                Arc::new(Plan { wanted, fallback: Some(plan.clone()), ..Plan::clone(&plan) })
            }
            _ => plan,
        }
    }

    fn collection(self, declared: &TypeConstraint, demand: &Demand) -> Plan {
        let (inner, place) =
            (declared.part(0).0, Self { is_optional: false, is_in_collection: true, ..self });
        let mut element = place.plan(&inner, &demand.of_elements());
        let mut length = prefix_length(demand).filter(|_| matches!(declared.ty(), Type::List(_)));
        // What `any` stands for depends on every part of every element.
        if element.ty.has_placeholder() {
            length = None;
            if !matches!(demand, Demand::Whole) {
                element = place.plan(&inner, &Demand::Whole);
            }
        }
        let ty = declared.ty().map_parts(|_| element.constraint.ty().clone());
        let constraint = TypeConstraint::composed(ty, [(element.constraint.clone(), None)]);
        Plan::of(constraint, Form::Elements { element, length: length.unwrap_or(usize::MAX) })
    }

    fn tuple(self, declared: &TypeConstraint, demand: &Demand) -> Plan {
        let (place, demand) = (Self { is_optional: false, ..self }, demand.of_elements());
        let item = |index| place.plan(&declared.part(index).0, &demand);
        let items: Vec<_> = (0..declared.ty().parts().count()).map(item).collect();
        let ty = Type::tuple(items.iter().map(|item| item.constraint.ty().clone()));
        let parts = items.iter().map(|item| (item.constraint.clone(), None));
        Plan::of(TypeConstraint::composed(ty, parts), Form::Tuple(items))
    }

    fn object(self, declared: &TypeConstraint, object: &ObjectType, demand: &Demand) -> Plan {
        let (mut keys, mut fields, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        for (index, name) in object.keys().iter().enumerate() {
            let Some(demand) = demand.of_attribute(name) else { continue };
            let ((inner, default), is_optional) = (declared.part(index), object.is_optional(index));
            let plan = Self { is_optional, ..self }.plan(&inner, &demand);
            let default =
                default.map(|default| default.convert(&plan.ty).unwrap_or_else(|_| default.clone()));
            parts.push((plan.constraint.clone(), default.clone()));
            let default = default.or_else(|| is_optional.then(|| Value::null(&plan.ty)));
            fields.push(Field { plan, position: keys.len(), default });
            keys.push(name.clone());
        }
        if matches!(demand, Demand::Whole) {
            let is_exact = !declared.ty().has_placeholder();
            let kind = if is_exact { FieldsKind::WholeObject } else { FieldsKind::Object };
            return Plan::of(
                declared.clone(),
                Form::Fields(Fields::new(object.keys().clone(), fields, kind)),
            );
        }
        let (keys, types) = (Keys::from_sorted(keys), parts.iter().map(|(part, _)| part.ty().clone()));
        let ty = ObjectType::new(keys.clone(), types.collect(), Type::Never)
            .with_optional(fields.iter().map(|field| field.default.is_some()).collect());
        let form = Form::Fields(Fields::new(keys, fields, FieldsKind::Object));
        Plan::of(TypeConstraint::composed(ty.into(), parts), form)
    }
}

/// The plan for `any`, where the data tells its own type.
fn undeclared(demand: &Demand) -> Arc<Plan> {
    if let Some(names) = demand.names() {
        let plan =
            |name: &Str| demand.of_attribute(name).map_or_else(|| ANY.clone(), |part| undeclared(&part));
        return ANY.clone().picking(names, plan);
    }
    match demand.of_elements() {
        element @ Demand::Parts { .. } if demand.traversal() == Some(Traversal::Loop) => {
            let form = Form::Elements { element: undeclared(&element), length: usize::MAX };
            Arc::new(Plan { fallback: Some(ANY.clone()), ..Plan::of(Type::Dynamic.into(), form) })
        }
        _ => ANY.clone(),
    }
}

/// How many elements of a list are needed, if only fixed indices are read.
fn prefix_length(demand: &Demand) -> Option<usize> {
    demand
        .names()?
        .try_fold(0, |length: usize, index| Some(length.max(index.parse::<usize>().ok()?.checked_add(1)?)))
}
