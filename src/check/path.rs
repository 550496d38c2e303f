//! Names, and the steps that follow a term: attributes, indices, slices and splats.

use std::sync::atomic::AtomicU32;

use super::checker::{Checker, Typed};
use super::possible_values::PossibleValues;
use super::{Facts, NodeKind, Step, StepKind, Target, undeclared};
use crate::diagnostic::{Code, Fault, MOST_SEARCHED, Span, closest};
use crate::function::Operand;
use crate::syntax::{self, Expr, ExprKind, Reference};
use crate::text::Str;
use crate::types::Type;
use crate::value::{Value, access_rule};

/// What is known about the operands of a compiled step. A splat needs its steps typed more than once.
enum Operands {
    None,
    Key(Facts),
    Bounds(Box<[Option<Facts>; 2]>),
    Each(Vec<Operands>),
}

/// A step that fails.
struct Stop {
    fault: Fault,
    span: Span,
    /// The facts to go on with.
    facts: Facts,
    /// Whether a fallback for it is a normal thing to write.
    is_expected: bool,
}

impl Stop {
    fn new(fault: Fault, span: Span) -> Box<Self> {
        Box::new(Self { fault, span, facts: Facts::FAILED, is_expected: false })
    }
}

impl<'a> Checker<'a> {
    pub fn path(&mut self, base: &'a Expr, steps: &'a [syntax::Step], span: Span) -> Typed {
        let (base, steps) = match &base.kind {
            ExprKind::Name(root) => self.name(Reference { root, span: base.span, steps }),
            _ => (self.expression(base), steps),
        };
        if steps.is_empty() {
            return base;
        }
        let (steps, operands) = self.compile_steps(steps);
        let facts = match declared_attribute(&base.facts, &steps).filter(|_| self.index.is_none()) {
            Some(ty) => Facts::of(ty.clone()),
            None => self.follow(base.facts, span, &steps, &operands).unwrap_or_else(|stop| {
                self.report_unless_expected(stop.fault, stop.span, stop.is_expected);
                stop.facts
            }),
        };
        let is_constant = base.node.constant().is_some() && steps.iter().all(is_constant_step);
        let from_reference = matches!(base.node.kind, NodeKind::Constant { is_reference: true, .. });
        let mut typed = self.fold(is_constant, span, facts, || NodeKind::Path(Box::new(base.node), steps));
        if let NodeKind::Constant { is_reference, .. } = &mut typed.node.kind {
            *is_reference = from_reference;
        }
        typed
    }

    /// Resolves the name that a reference starts with, and gives the steps that are left.
    fn name(&mut self, reference: Reference<'a>) -> (Typed, &'a [syntax::Step]) {
        for (distance, names) in self.loops.iter().rev().enumerate() {
            let (kind, variable) = match &names.key {
                _ if names.element.name == reference.root => (NodeKind::Element(distance), &names.element),
                Some(key) if key.name == reference.root => (NodeKind::Key(distance), key),
                _ => continue,
            };
            let (facts, target) = (variable.facts.clone(), Target::Scoped(variable.position));
            self.invariance.varies_with(self.loops.len() - 1 - distance);
            self.record_reference(reference.span, target, &facts);
            return (Typed::new(kind, reference.span, facts), reference.steps);
        }
        match self.scope.resolve(reference) {
            Ok(binding) => {
                let (own, rest) = reference.steps.split_at(binding.steps);
                let span = own.last().map_or(reference.span, |step| reference.span.to(step.span));
                let kind = match &binding.facts.known {
                    Some(value) if binding.is_constant && self.context.shortcuts => {
                        NodeKind::Constant { value: value.clone(), is_reference: true }
                    }
                    _ => {
                        self.slots.push(binding.slot);
                        NodeKind::Slot(binding.slot)
                    }
                };
                self.record_reference(span, Target::Slot(binding.slot), &binding.facts);
                self.has_hopeless_part |= binding.facts.is_doubtful && binding.facts.ty == Type::Bool;
                (Typed::new(kind, span, binding.facts), rest)
            }
            Err(_) if let Some(value) = self.symbol_value(reference) => value,
            Err((fault, span)) => {
                let fault = self.misspelt_loop_name(reference, span).unwrap_or(fault);
                (self.failing(fault, span), reference.steps)
            }
        }
    }

    /// A better fault than the scope's, for a name that looks like a loop's own.
    fn misspelt_loop_name(&self, reference: Reference<'_>, blamed: Span) -> Option<Fault> {
        let names = || {
            self.loops
                .iter()
                .flat_map(|names| names.key.iter().chain([&names.element]))
                .map(|variable| variable.name)
        };
        let root = reference.root;
        let is_near =
            closest(root, names()).is_some() || names().any(|name| root.starts_with(&format!("{name}-")));
        let is_bare = reference.steps.is_empty() && !self.loops.is_empty();
        (blamed.start == reference.span.start && (is_near || is_bare))
            .then(|| undeclared("the name is not declared", root, names()))
    }

    fn compile_steps(&mut self, steps: &'a [syntax::Step]) -> (Box<[Step]>, Vec<Operands>) {
        self.cost += steps.len();
        let (mut compiled, mut all_operands) = (Vec::with_capacity(steps.len()), Vec::new());
        for step in steps {
            let (kind, operands) = match &step.kind {
                syntax::StepKind::Attribute(name) => {
                    let kind = StepKind::Attribute { name: Str::from(name), hint: AtomicU32::new(0) };
                    compiled.push(Step { kind, span: step.span });
                    continue;
                }
                syntax::StepKind::Index(key) => {
                    let key = self.expression(key);
                    (StepKind::Index(key.node), Operands::Key(key.facts))
                }
                syntax::StepKind::Slice(start, end) => self.slice([start, end], step.span),
                syntax::StepKind::Splat(each) => {
                    let (each, operands) = self.compile_steps(each);
                    (StepKind::Splat(each), Operands::Each(operands))
                }
            };
            // Most paths are attributes alone, and then nothing is allocated for operands.
            all_operands.resize_with(compiled.len(), || Operands::None);
            all_operands.push(operands);
            compiled.push(Step { kind, span: step.span });
        }
        (compiled.into(), all_operands)
    }

    fn slice(&mut self, bounds: [&'a Option<Box<Expr>>; 2], span: Span) -> (StepKind, Operands) {
        if self.scope.is_module_file(self.source) {
            let fault = Fault::new(Code::NonPortable, "OpenTofu and Terraform cannot read a slice");
            self.warn(fault.help("write `slice(list, start, end)` instead"), span);
        }
        let bounds = bounds.map(|bound| bound.as_deref().map(|bound| self.expression(bound)));
        let facts = bounds.each_ref().map(|bound| bound.as_ref().map(|bound| bound.facts.clone()));
        let function = self.registry.builtin("slice").expect("`slice` is built in").clone();
        (
            StepKind::Slice(function, Box::new(bounds.map(|bound| Some(bound?.node)))),
            Operands::Bounds(Box::new(facts)),
        )
    }

    /// The facts after all `steps` of `path`.
    fn follow(
        &mut self,
        mut facts: Facts,
        path: Span,
        steps: &[Step],
        operands: &[Operands],
    ) -> Result<Facts, Box<Stop>> {
        let mut previous = None;
        for (index, step) in steps.iter().enumerate() {
            let failed = |fault| Stop::new(fault, step.span);
            let read_key = previous.take();
            facts = match (&step.kind, operands.get(index).unwrap_or(&Operands::None)) {
                _ if facts.always_fails() => break,
                (StepKind::Attribute { name, .. }, _) => {
                    self.record_attribute(step.span, &facts.ty);
                    previous = Some((facts.ty.clone(), name)).filter(|(ty, _)| matches!(ty, Type::Map(_)));
                    attribute(&facts, name).map_err(|fault| {
                        let is_expected = is_absent_from_table(&facts, name);
                        Box::new(Stop { is_expected, ..*failed(with_advice_on_map(fault, read_key, name)) })
                    })?
                }
                (StepKind::Index(_), Operands::Key(key)) => element(&facts, key).map_err(failed)?,
                (StepKind::Slice(function, _), Operands::Bounds(bounds)) => {
                    let known = |number: Option<usize>| Operand {
                        value: number.map(Value::from),
                        ..Operand::typed(Type::Number)
                    };
                    let start = bounds[0].as_ref().map_or(known(Some(0)), Facts::operand);
                    let end = bounds[1].as_ref().map_or(known(facts.ty.length()), Facts::operand);
                    let sliced = function.infer(
                        &mut [facts.operand(), start, end],
                        false,
                        self.context,
                        self.registry,
                    );
                    Facts::of(sliced.map_err(failed)?.ty)
                }
                (StepKind::Splat(each), Operands::Each(operands)) => {
                    Facts::of(self.splat(&facts, path, each, operands, step.span)?)
                }
                _ => Facts::ANY,
            };
            // The whole path is recorded as an expression, and a splat records its own steps.
            if step.span.end != path.end && !matches!(step.kind, StepKind::Splat(_)) {
                self.record_type(path.to(step.span), &facts);
            }
        }
        Ok(facts)
    }

    fn splat(
        &mut self,
        source: &Facts,
        path: Span,
        steps: &[Step],
        operands: &[Operands],
        span: Span,
    ) -> Result<Type, Box<Stop>> {
        if source.is_null() && source.ty.is_sequence() {
            return Err(Stop::new(splat_of_null(), span));
        }
        if let Some(Step { kind: StepKind::Attribute { name, .. }, .. }) = steps.first()
            && is_meant_for_each_value(&source.ty, name)
        {
            self.warn(splat_over_map(name), span);
        }
        let mut each = |item: &Type| {
            let item = Facts::of(item.clone());
            if !steps.is_empty() {
                self.record_type(path.to(span), &item);
            }
            match self.follow(item, path, steps, operands) {
                // Steps that fail silently may still leave an empty result.
                Ok(facts) if facts.always_fails() => Ok(Type::Any),
                Ok(facts) => Ok(facts.ty),
                Err(stop) => Err(Box::new(Stop { facts: Facts::ANY, ..*stop })),
            }
        };
        let result = source.ty.distribute(|ty| match ty {
            Type::Dynamic => Ok(Type::tuple([])),
            Type::List(_) | Type::Set(_) => Ok(Type::list(each(&ty.element())?)),
            Type::Tuple(tuple) => {
                let items = tuple.items().iter().map(&mut each).collect::<Result<Vec<_>, _>>()?;
                Ok(Type::open_tuple(items, tuple.rest().map_or(Ok(Type::Never), &mut each)?))
            }
            // Any other value is wrapped, unless it is null.
            _ => Ok(Type::tuple_of(each(ty)?)),
        });
        result.or_else(|error| if source.is_empty() || source.is_null() { Ok(Type::Any) } else { Err(error) })
    }
}

fn is_constant_step(step: &Step) -> bool {
    match &step.kind {
        StepKind::Attribute { .. } => true,
        StepKind::Index(key) => key.constant().is_some(),
        StepKind::Slice(..) | StepKind::Splat(_) => false,
    }
}

/// The type at the end of the commonest path: attributes that an object certainly has, and no known value.
fn declared_attribute<'f>(of: &'f Facts, steps: &[Step]) -> Option<&'f Type> {
    let is_type_alone = of.known.is_none() && matches!(of.possible, PossibleValues::Blank);
    steps.iter().try_fold(is_type_alone.then_some(&of.ty)?, |ty, step| match (ty, &step.kind) {
        (Type::Object(object), StepKind::Attribute { name, .. }) => object.get(name),
        _ => None,
    })
}

fn attribute(of: &Facts, name: &Str) -> Result<Facts, Fault> {
    let facts = Facts::of(access_rule::attribute(&of.ty, name)?);
    if let Some(keys) = of.possible_keys.as_ref().filter(|keys| keys.position(name).is_none()) {
        access_rule::attribute(&Type::object(keys.iter().map(|key| (key.clone(), Type::Any))), name)?;
    }
    match &of.known {
        Some(value) => {
            Ok(facts.with_value(value.attribute(name).ok_or_else(|| value.attribute_fault(name))?))
        }
        None => Ok(facts.among(of.parts_under(Some(&name.clone().into())))),
    }
}

fn element(of: &Facts, key: &Facts) -> Result<Facts, Fault> {
    if key.always_fails() {
        return Ok(Facts::FAILED);
    }
    let facts = Facts::of(access_rule::index(&of.ty, &key.ty, key.known.as_ref())?);
    match (&of.known, &key.known) {
        (Some(value), Some(key)) => {
            Ok(facts.with_value(value.index(key).ok_or_else(|| value.index_fault(key))?))
        }
        _ => Ok(facts.among(of.parts_under(key.known.as_ref()))),
    }
}

/// Whether the value is written out in the source, and just does not set `name` today. In
/// `try(each.value.to_port, each.value.from_port)` over a literal table, a later row may.
fn is_absent_from_table(of: &Facts, name: &str) -> bool {
    if let Some(keys) = &of.possible_keys {
        return closest(name, keys.iter()).is_none();
    }
    let lacks_it = |ty: &Type| match ty {
        Type::Object(object) => {
            let is_one_level_down = || {
                object.types().iter().any(|ty| matches!(ty, Type::Object(inner) if inner.get(name).is_some()))
            };
            (object.is_constructed() || of.candidates().is_some())
                && !object.is_iterator()
                && object.keys().len() <= MOST_SEARCHED
                && closest(name, object.keys().iter()).is_none()
                && !is_one_level_down()
        }
        _ => *ty == Type::Dynamic,
    };
    of.ty != Type::Dynamic && of.ty.alternatives().iter().all(lacks_it)
}

/// In `map.key.name`, the author may have meant `key` as an attribute of the map's values.
fn with_advice_on_map(fault: Fault, read_key: Option<(Type, &Str)>, name: &str) -> Fault {
    match read_key {
        Some((map, key)) if is_meant_for_each_value(&map, key) => fault.without_help().help(format_args!(
            "`.{key}` reads a key of a map here; pick an element first, as in `[\"…\"].{key}.{name}`, or loop over the map"
        )),
        _ => fault,
    }
}

/// Whether `name` belongs to the values of a mapping with unknown keys, and hardly to the mapping itself.
fn is_meant_for_each_value(mapping: &Type, name: &str) -> bool {
    let has_it = |ty: &Type| matches!(ty, Type::Object(object) if object.get(name).is_some());
    match mapping {
        Type::Map(element) => has_it(element),
        // The instances of a resource are `any`. Such an object is never null, so it needs no wrapping.
        Type::Object(object) if object.types().is_empty() => {
            object.rest().is_some_and(|rest| *rest == Type::Any || has_it(rest))
        }
        _ => false,
    }
}

fn splat_over_map(name: &str) -> Fault {
    Fault::new(Code::SplatOverMap, "a splat does not run over the values of a map")
        .detail(format_args!("this looks for the key {name:?} in the map itself"))
        .help(format_args!("to read it from each value, write `values(…)[*].{name}`"))
}

pub(crate) fn splat_of_null() -> Fault {
    Fault::new(Code::NullValue, "a splat cannot run over a null list, set or tuple")
        .detail("the value before this is null")
}
