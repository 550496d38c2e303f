//! Checks a module's definitions, each once and only when it is needed.

use super::body::{not_a_string, wrong_message};
use super::misplaced::deprecated;
use crate::check::{Binding, Checking, Compiled, Facts, Index, Reach, Scope, undeclared, wrong_condition};
use crate::diagnostic::{Diagnostic, Fault, Location, Source, Span, closest};
use crate::function::Context;
use crate::module::model::{
    Assertion, Blueprint, BuiltinValue, Checked, InstanceFacts, Item, Kind, MergedBlock, Output, Repetition,
    Selection, Slot, SourceExpr, Variable, View, attribute_name, check_instance_symbol, in_order,
};
use crate::syntax::Reference;
use crate::text::{Keys, Str};
use crate::types::{Mismatch, ObjectType, Type};
use crate::value::Value;

impl Blueprint {
    pub fn checked(&self, slot: Slot, context: &Context<'_>) -> &Checked {
        let check = |slot: Slot| {
            self.definitions[slot]
                .checked
                .get_or_init(|| Box::new(DefinitionChecker::new(self, context).definition(slot)))
        };
        in_order(
            slot,
            &mut (),
            |(), slot, index| self.definitions[slot].dependencies.get(index).copied(),
            |(), slot| self.definitions[slot].checked.get().is_some(),
            |(), slot| _ = check(slot),
        );
        check(slot)
    }

    /// The type that each instance has if all outputs declare theirs and `selection` is viewed.
    pub fn uniform_type(&self, selection: Selection) -> Option<Type> {
        let declared =
            |slot: Slot| Some(self.output(slot)?.constraint.as_ref()?.0.static_type()).filter(Type::is_exact);
        let are_all_declared = || self.outputs.values().all(|&slot| declared(slot).is_some());
        if self.outputs.is_empty() || !self.has_typed_outputs.get_or_init(are_all_declared) {
            return None;
        }
        let attribute = |slot: Slot| Some((self.definitions[slot].name.clone(), declared(slot)?));
        Some(Type::object(self.viewed_outputs(selection).into_iter().filter_map(attribute)))
    }

    /// The errors of these definitions and of all that they need.
    pub fn errors_behind(&self, starts: Vec<Slot>, context: &Context<'_>) -> Vec<Diagnostic> {
        let findings = self.behind(starts).flat_map(|slot| &self.checked(slot, context).findings);
        findings.filter(|finding| finding.is_error()).cloned().collect()
    }
}

/// A name that is no definition: `each`, `count`, `self`, a dynamic block's iterator, or a temporary.
#[derive(Clone)]
pub(crate) struct Extra {
    pub name: Str,
    pub facts: Facts,
    /// Where the source binds the name, if it does.
    pub declaration: Option<Location>,
}

impl Extra {
    pub fn new(name: impl Into<Str>, facts: Facts) -> Self {
        Self { name: name.into(), facts, declaration: None }
    }
}

/// The checking of one definition, or of one expression from outside.
pub(crate) struct DefinitionChecker<'a> {
    pub(super) blueprint: &'a Blueprint,
    context: &'a Context<'a>,
    /// Names such as `each` and a dynamic block's iterator. Their slots follow those of the definitions.
    pub extras: Vec<Extra>,
    /// Whether the first of the extras is the `count` or `each` of a block.
    is_in_instance: bool,
    pub reach: Reach,
    pub findings: Vec<Diagnostic>,
    pub needs: Vec<Slot>,
    /// The views that an expression from outside reads and the module does not define. Their slots follow
    /// those of the extras.
    pub extra_views: Vec<View>,
    /// The name, description and place of each deprecated attribute that the current expression reads.
    pub(super) deprecated_reads: Vec<(Str, Str, Span)>,
    index: Option<&'a mut Index>,
}

impl Scope for DefinitionChecker<'_> {
    fn is_module_file(&self, source: &Source) -> bool {
        self.blueprint.files.iter().any(|file| file.source() == source && file.body.schema.is_some())
    }

    fn resolve(&mut self, reference: Reference<'_>) -> Result<Binding, (Fault, Span)> {
        let blueprint = self.blueprint;
        if let Some(position) = self.extras.iter().rposition(|extra| extra.name.as_str() == reference.root) {
            if position == 0 && self.is_in_instance && matches!(reference.root, "count" | "each") {
                check_instance_symbol(reference)?;
            }
            let (slot, facts) = (blueprint.definitions.len() + position, self.extras[position].facts.clone());
            return Ok(Binding { slot, steps: 0, facts, is_constant: false });
        }
        let target = blueprint.target(reference).ok_or_else(|| self.explain(reference))?;
        let (mut slot, steps) = (target.slot, target.steps);
        if let Some(view) = target.view() {
            let Some(defined) = blueprint.view_slot(view) else {
                let slot = blueprint.definitions.len() + self.extras.len() + self.extra_views.len();
                self.extra_views.push(view);
                self.needs.extend(blueprint.structural_dependencies(&Kind::View(view)));
                return Ok(Binding { slot, steps, facts: self.view(view), is_constant: false });
            };
            slot = defined;
        }
        // A variable's own rules use it while it is being checked.
        if let Some(variable) = blueprint.variable(slot) {
            return Ok(Binding { slot, steps, facts: variable.facts(), is_constant: false });
        }
        self.resource_path(slot, &reference.steps[steps..])?;
        let checked = blueprint.checked(slot, self.context);
        let is_constant = matches!(blueprint.definitions[slot].kind, Kind::Local(_))
            && checked.value.as_ref().is_some_and(|value| value.constant().is_some());
        Ok(Binding { slot: blueprint.value_slot(slot), steps, facts: checked.facts.stored(), is_constant })
    }
}

impl<'a> DefinitionChecker<'a> {
    pub fn new(blueprint: &'a Blueprint, context: &'a Context<'a>) -> Self {
        Self {
            blueprint,
            context,
            extras: Vec::new(),
            is_in_instance: false,
            reach: Reach::Live,
            findings: Vec::new(),
            needs: Vec::new(),
            extra_views: Vec::new(),
            deprecated_reads: Vec::new(),
            index: None,
        }
    }

    /// Also records the expressions that stand in the source of `index`.
    pub fn recording(self, index: &'a mut Index) -> Self {
        Self { index: Some(index), ..self }
    }

    /// Why a reference leads nowhere. Its first word may be a slip for one of the extra names.
    fn explain(&self, reference: Reference<'_>) -> (Fault, Span) {
        let (root, names) = (reference.root, &self.blueprint.names);
        let extras = || self.extras.iter().map(|extra| &extra.name).filter(|name| !name.is_empty());
        let iterator = extras().rfind(|name| !matches!(name.as_str(), "count" | "each" | "self"));
        let part =
            reference.steps.first().and_then(attribute_name).filter(|part| matches!(*part, "key" | "value"));
        let summary = "the name is not declared";
        match (closest(root, extras()), iterator.zip(part)) {
            _ if names.get(&[root]).is_some() || names.namespace_of(root).is_some() => {
                names.explain(reference)
            }
            (Some(_), _) => (undeclared(summary, root, extras()), reference.span),
            (None, Some((iterator, part))) => {
                let fault = if root == "each" {
                    names.explain(reference).0
                } else {
                    undeclared::<&str>(summary, root, [])
                };
                (fault.help(format_args!("in this dynamic block, write `{iterator}.{part}`")), reference.span)
            }
            (None, None) => names.explain(reference),
        }
    }

    pub fn compile(&mut self, SourceExpr { source, expr }: &SourceExpr) -> Compiled {
        let (blueprint, mut findings) = (self.blueprint, std::mem::take(&mut self.findings));
        let (context, reach, mut index) = (self.context, self.reach, self.index.take());
        let extras = index.as_ref().map_or_else(Vec::new, |_| self.extras.clone());
        let mut compile = |index: Option<&mut Index>| {
            Checking { registry: &blueprint.registry, context, findings: &mut findings, reach, index }
                .compile(expr, source, self)
        };
        let compiled = match index.as_deref_mut().filter(|index| index.source == *source) {
            Some(index) => {
                blueprint.with_extras_indexed(index, extras, expr.span, |index| compile(Some(index)))
            }
            None => compile(None),
        };
        (self.findings, self.index) = (findings, index);
        for (name, description, span) in std::mem::take(&mut self.deprecated_reads) {
            self.report(deprecated(&name, &description, source.at(span)));
        }
        self.needs.extend(compiled.slots.iter().filter(|&&slot| slot < blueprint.definitions.len()));
        compiled
    }

    /// Reports something that fails whenever it is reached.
    pub fn report(&mut self, finding: Diagnostic) {
        if self.reach != Reach::Dead {
            self.findings.push(finding);
        }
    }

    pub(super) fn definition(mut self, slot: Slot) -> Checked {
        let blueprint = self.blueprint;
        let definition = &blueprint.definitions[slot];
        let mut checked = Checked {
            facts: Facts::FAILED,
            findings: Vec::new(),
            needs: Vec::new(),
            value: None,
            items: Vec::new(),
            instance_facts: None,
        };
        if let Some(cycle) = &definition.cycle {
            return Checked { findings: vec![cycle.clone()], ..checked };
        }
        self.needs = blueprint.structural_dependencies(&definition.kind);
        match &definition.kind {
            Kind::Broken(error) => self.findings.push(error.clone()),
            Kind::BuiltinValue(builtin) => checked.facts = self.builtin(*builtin),
            Kind::Local(value) => checked.facts = checked.value.insert(self.compile(value)).facts.clone(),
            Kind::Group(keys, members) => {
                let types = members.iter().map(|&member| self.type_of(blueprint, member));
                checked.facts = Facts::of(match keys {
                    Some(keys) => Type::object(keys.iter().cloned().zip(types)),
                    None => Type::tuple(types),
                });
            }
            Kind::Blocks(blocks) => {
                (checked.items, checked.facts) =
                    (vec![Item::Blocks(self.block_templates(blocks))], Facts::ANY);
            }
            Kind::Variable(variable) => {
                checked.items = self.assertions(&variable.rules);
                checked.facts = variable.facts();
                self.needs.retain(|&needed| needed != slot);
            }
            Kind::Output(output) => self.output(&definition.name, output, &mut checked),
            Kind::Resource(_) | Kind::Unnamed(_) | Kind::MissingCall(_) => {
                let repetition = definition.kind.repetition().unwrap_or(&None);
                self.instances(repetition, definition.block.as_deref(), &mut checked);
                let one = blueprint.instance_type(slot);
                checked.facts =
                    Facts::of(repetition.iter().fold(one, |one, (mode, _)| mode.gathered(one, false)));
            }
            Kind::Call(call) => self.instances(&call.repetition, definition.block.as_deref(), &mut checked),
            Kind::Input { call, variable, argument } => {
                self.enter_instance_of(*call);
                let value = checked.value.insert(self.compile(&argument.value));
                if let Some(variable) = blueprint.call(*call).and_then(|call| call.child.variable(*variable))
                {
                    self.input(slot, variable, value, &argument.value);
                }
            }
            Kind::View(view) => checked.facts = self.view(*view),
            Kind::Body { owner, block } => {
                owner.iter().for_each(|&owner| self.enter_instance_of(owner));
                checked.items = self.body(*owner, block);
            }
        }
        if blueprint.overridden.get().is_some_and(|slots| slots.contains(&slot)) {
            checked.facts = Facts::ANY;
        }
        Checked { findings: self.findings, needs: self.needs, ..checked }
    }

    /// The type of a definition's value. One that always fails must not make its neighbours fail.
    fn type_of(&self, blueprint: &Blueprint, slot: Slot) -> Type {
        match &blueprint.checked(slot, self.context).facts.ty {
            Type::Never => Type::Any,
            ty => ty.clone(),
        }
    }

    fn builtin(&self, builtin: BuiltinValue) -> Facts {
        match builtin {
            BuiltinValue::ModulePath => Facts::constant(self.blueprint.path.clone().into()),
            BuiltinValue::RootPath | BuiltinValue::WorkingFolder | BuiltinValue::Workspace => {
                Facts::declared(Type::String)
            }
            BuiltinValue::Applying => Facts::declared(Type::Bool),
            BuiltinValue::Inputs => Facts::of(Type::object_of(Type::Any)),
        }
    }

    /// Checks what decides which instances a block has, and which provider each of them uses.
    fn instances(&mut self, repetition: &Repetition, block: Option<&MergedBlock>, checked: &mut Checked) {
        if let Some((mode, written)) = repetition {
            let (facts, fault) = mode.instance_facts(&checked.value.insert(self.compile(written)).facts);
            self.findings.extend(fault.map(|fault| fault.at(written.location())));
            checked.instance_facts = Some(Box::new(facts));
        }
        if let Some(block) = block {
            self.enter_instance(checked.instance_facts.as_deref());
            self.provider_keys(block);
        }
    }

    /// No provider is configured, so its key is checked and never evaluated.
    pub(super) fn provider_keys(&mut self, block: &MergedBlock) {
        let needs = self.needs.len();
        block
            .provider_keys()
            .iter()
            .for_each(|key| _ = self.compile_as(key, &Type::String, wrong_provider_key));
        self.needs.truncate(needs);
    }

    /// Brings `count` or `each` into scope. The first extra slot is theirs, even in a block that has neither.
    fn enter_instance(&mut self, facts: Option<&InstanceFacts>) {
        let InstanceFacts { name, reach } = facts.cloned().unwrap_or_default();
        let (name, facts) = name.unwrap_or((Str::default(), Facts::ANY));
        self.extras.push(Extra::new(name, facts));
        (self.reach, self.is_in_instance) = (reach, true);
    }

    fn enter_instance_of(&mut self, owner: Slot) {
        let owner = self.blueprint.checked(owner, self.context);
        self.enter_instance(owner.instance_facts.as_deref());
        if owner.instance_facts.is_none() && !owner.findings.is_empty() {
            // Nothing tells how a broken block would have been repeated.
            self.extras.extend(["count", "each"].map(|name| Extra::new(name, Facts::ANY)));
        }
    }

    fn input(&mut self, slot: Slot, variable: &Variable, value: &Compiled, written: &SourceExpr) {
        let given = &value.facts;
        let converts = match &given.known {
            Some(value) => variable.accept(value).map(|accepted| accepted.is_some()),
            None => given.ty.converted(variable.constraint.ty()).map(|_| true),
        };
        match converts {
            Ok(false) => self.report(variable.null_refused().at(written.location())),
            Err(mismatch) => self.report(variable.misfit_at(mismatch, false, written)),
            Ok(true) if let Some((mismatch, span)) = value.misfit_arm(variable.constraint.ty()) => {
                self.report(variable.misfit(mismatch, false).at(written.source.at(span)));
            }
            Ok(true) => {
                for warning in
                    self.blueprint.dropped_from_argument(slot, written, &given.ty, variable, self.context)
                {
                    self.report(if variable.marks.any() { warning.withheld() } else { warning });
                }
            }
        }
    }

    fn output(&mut self, name: &str, output: &Output, checked: &mut Checked) {
        checked.items = self.assertions(&output.preconditions);
        let value = &*checked.value.insert(self.compile(&output.value));
        let given = &value.facts;
        checked.facts = match &output.constraint {
            // A constant flag may keep the caller's code from running.
            None if given.ty == Type::Bool && !output.marks.any() => given.clone(),
            None if output.has_secret_keys() => Facts::of(given.ty.without_secret_keys()),
            None => Facts::of(given.ty.clone()),
            Some((constraint, _)) => {
                let converts = match &given.known {
                    Some(value) => constraint.apply(value).map(drop),
                    None => given.ty.converted(constraint.ty()).map(drop),
                };
                let misfit = converts.err().map(|mismatch| (mismatch, output.value.expr.span));
                if let Some((mismatch, span)) = misfit.or_else(|| value.misfit_arm(constraint.ty())) {
                    self.report(
                        output.misfit(name, &given.ty, mismatch, false).at(output.value.source.at(span)),
                    );
                }
                Facts::declared(constraint.static_type())
            }
        };
    }

    fn view(&self, View { call, outputs: selection }: View) -> Facts {
        let Some(call) = self.blueprint.call(call) else { return Facts::ANY };
        // Each module reads its templates through its own host.
        let context = Context::for_checking(&call.child.host, self.context.limits)
            .with_shortcuts(self.context.shortcuts);
        let (child, checker) = (&call.child, DefinitionChecker::new(&call.child, &context));
        let named = |slot: Slot| (child.definitions[slot].name.clone(), slot);
        let (keys, outputs) = Keys::split(child.viewed_outputs(selection).into_iter().map(named).collect());
        let types = outputs.iter().map(|&slot| checker.type_of(child, slot)).collect();
        let declarations: Option<_> =
            outputs.iter().map(|&slot| child.definitions[slot].location.clone()).collect();
        let instance =
            ObjectType::new(keys, types, if child.errors.is_empty() { Type::Never } else { Type::Any });
        let instance = Type::from(instance.with_declarations(declarations.unwrap_or_default()));
        match (&call.repetition, selection.only()) {
            (Some((mode, _)), _) => {
                Facts::of(mode.gathered(instance, child.uniform_type(selection).is_some()))
            }
            (None, Some(output)) => {
                let (name, known) =
                    (&child.definitions[output].name, &child.checked(output, &context).facts.known);
                Facts::of(instance)
                    .among(known.clone().map(|value| vec![Value::object([(name.clone(), value)])]))
            }
            (None, None) => Facts::of(instance),
        }
    }

    fn assertions(&mut self, rules: &[Assertion<SourceExpr>]) -> Vec<Item> {
        rules.iter().map(|rule| Item::Assertion(self.assertion(rule))).collect()
    }

    pub fn assertion(&mut self, rule: &Assertion<SourceExpr>) -> Box<Assertion<Compiled>> {
        let condition = self.compile_as(&rule.condition, &Type::Bool, wrong_condition);
        let message = self.compile_as(&rule.message, &Type::String, wrong_message);
        Box::new(Assertion { condition, message })
    }

    fn compile_as(
        &mut self,
        written: &SourceExpr,
        ty: &Type,
        wrong: fn(Option<Mismatch>) -> Fault,
    ) -> Compiled {
        let compiled = self.compile(written);
        compiled
            .facts
            .mismatch(ty)
            .unwrap_or_else(|mismatch| self.report(wrong(mismatch).at(written.location())));
        compiled
    }
}

/// The fault of a provider's key that is null, or has this mismatch.
fn wrong_provider_key(mismatch: Option<Mismatch>) -> Fault {
    not_a_string("the key of a provider's instance must be a string", mismatch)
}
