//! Routines: the functions that are written in the language itself, in a symbol library.
//!
//! A routine is compiled once, for any arguments. If it is generic, its body is checked again for the
//! types of each call's arguments, which gives the type of that call.

use std::sync::Arc;

use super::{Binding, Checking, Compiled, Facts, Index, Scope, ScopedName, Target, undeclared};
use super::{wrong_condition, wrong_interpolation};
use crate::diagnostic::{Code, Diagnostic, Fault, Location, Source, Span};
use crate::function::{Context, Function, Registry, Table};
use crate::syntax::{Expr, Reference, StepKind};
use crate::text::{Keys, Str};
use crate::types::{ObjectType, Type};
use crate::value::TypeConstraint;

/// A function as it is declared. Its slots are the parameters, and then the locals.
pub(crate) struct Routine {
    pub source: Source,
    /// A variadic parameter is the last.
    pub parameters: Table<RoutineParameter>,
    /// Each comes after those that it uses.
    pub locals: Table<RoutineLocal>,
    pub result: Arc<Expr>,
    pub result_type: Option<TypeConstraint>,
    /// The functions that the body can call. Of the library's own it has only those that are used,
    /// so that no routine holds itself.
    pub registry: Registry,
}

pub(crate) struct RoutineParameter {
    pub location: Location,
    pub constraint: TypeConstraint,
    pub is_variadic: bool,
    pub allows_null: bool,
    pub allows_unknown: bool,
    /// The condition and the message of each `validation`.
    pub validations: Vec<[Arc<Expr>; 2]>,
}

pub(crate) struct RoutineLocal {
    pub location: Location,
    pub value: Arc<Expr>,
    /// Whether the result depends on it. Otherwise it is never evaluated.
    pub is_needed: bool,
}

/// A routine's compiled expressions.
pub(crate) struct RoutineBody {
    /// The position of each rule's parameter, its condition and its message.
    pub validations: Vec<(usize, [Compiled; 2])>,
    /// `None` for one that is not needed.
    pub locals: Vec<Option<Compiled>>,
    pub result: Compiled,
}

/// What a [`Function`] of a symbol library keeps for the checker and the evaluator.
pub(crate) struct CheckedRoutine {
    pub routine: Routine,
    pub body: RoutineBody,
    /// The places of the errors that it has whatever the arguments.
    pub own_errors: Vec<Span>,
    /// About the steps of one call, apart from loops.
    pub cost: u64,
}

impl CheckedRoutine {
    pub fn of(function: &Function) -> Option<&Self> {
        function.routine.as_deref()?.downcast_ref()
    }

    /// Whether a call takes so long that only a real run should make one.
    pub fn is_costly(&self) -> bool {
        self.cost > 100_000
    }

    /// Whether checking its library reports an error in it. A call for the sake of a check would only repeat that.
    pub fn is_broken(&self) -> bool {
        !self.own_errors.is_empty() || self.body.parts().any(|part| part.facts.always_fails())
    }
}

impl RoutineBody {
    pub fn parts(&self) -> impl Iterator<Item = &Compiled> {
        let validations = self.validations.iter().flat_map(|(_, parts)| parts);
        validations.chain(self.locals.iter().flatten()).chain([&self.result])
    }
}

impl RoutineParameter {
    /// What is known about `param.NAME`, whatever the arguments.
    pub fn facts(&self) -> Facts {
        match (self.is_variadic, self.constraint.static_type()) {
            (false, ty) => Facts { is_present: !self.allows_null, ..Facts::declared(ty) },
            (true, ty) if ty.is_exact() => Facts { is_present: true, ..Facts::declared(Type::list(ty)) },
            (true, _) => Facts { is_present: true, ..Facts::ANY },
        }
    }
}

impl Routine {
    /// Compiles the body for any arguments.
    pub fn compile(&self, checking: &mut Checking<'_>) -> RoutineBody {
        self.compile_for(self.parameters.values().map(RoutineParameter::facts).collect(), checking)
    }

    /// Compiles the body for parameters of which these `facts` are known.
    pub(super) fn compile_for(&self, facts: Vec<Facts>, checking: &mut Checking<'_>) -> RoutineBody {
        let mut scope = RoutineScope { routine: self, facts, sees_locals: false };
        let mut validations = Vec::new();
        for (position, parameter) in self.parameters.values().enumerate() {
            for rule in &parameter.validations {
                let [condition, message] = rule.each_ref().map(|part| scope.compile(part, checking));
                let faults = [
                    condition
                        .facts
                        .mismatch(&Type::Bool)
                        .map_err(|it| wrong_condition(it).at(condition.location())),
                    message
                        .facts
                        .mismatch(&Type::String)
                        .map_err(|it| wrong_interpolation(it).at(message.location())),
                ];
                checking.findings.extend(faults.into_iter().filter_map(Result::err));
                validations.push((position, [condition, message]));
            }
        }
        scope.sees_locals = true;
        let mut locals = Vec::with_capacity(self.locals.len());
        for local in self.locals.values() {
            let compiled = scope.compile(&local.value, checking);
            scope.facts.push(compiled.facts.stored());
            locals.push(local.is_needed.then_some(compiled));
        }
        let result = scope.compile(&self.result, checking);
        checking.findings.extend(self.result_type_of(&result.facts).err());
        RoutineBody { validations, locals, result }
    }

    /// The type of a call whose `return` has these facts.
    pub fn result_type_of(&self, facts: &Facts) -> Result<Type, Diagnostic> {
        let Some(declared) = &self.result_type else { return Ok(facts.ty.clone()) };
        let converted = match &facts.known {
            Some(value) => value.convert(declared.ty()).map(|value| value.ty()),
            None => facts.ty.converted(declared.ty()),
        };
        let declared = declared.static_type();
        converted
            .map(|ty| if declared.is_exact() { declared } else { ty })
            .map_err(|it| self.wrong_result(it))
    }

    pub fn wrong_result(&self, mismatch: crate::types::Mismatch) -> Diagnostic {
        let fault = mismatch.into_fault(Code::InvalidOutput, "the result does not fit the function's type");
        fault.at(self.source.at(self.result.span))
    }

    /// Records the types inside the body. `registry` has all of the library's symbols.
    pub fn record(&self, index: &mut Index, registry: &Registry, context: &Context<'_>) {
        let mut findings = Vec::new();
        self.compile(&mut Checking { index: Some(index), ..Checking::new(registry, context, &mut findings) });
    }
}

/// Gives `param.NAME` and `local.NAME` their slots.
struct RoutineScope<'a> {
    routine: &'a Routine,
    /// Those of the parameters, and of the locals that are compiled so far.
    facts: Vec<Facts>,
    sees_locals: bool,
}

impl RoutineScope<'_> {
    fn compile(&mut self, expr: &Expr, checking: &mut Checking<'_>) -> Compiled {
        if let Some(index) = &mut checking.index {
            index.scoped_names.extend(self.namespaces(expr.span));
        }
        let compiled = checking.compile(expr, &self.routine.source, self);
        if let Some(index) = &mut checking.index {
            // To an editor, a slot means a definition of a module.
            index.references.retain(|(_, target)| !matches!(target, Target::Slot(_)));
        }
        compiled
    }

    /// `param` and `local` as objects, for completion.
    fn namespaces(&self, scope: Span) -> impl Iterator<Item = ScopedName> {
        let Routine { parameters, locals, .. } = self.routine;
        let type_at = |slot: usize| self.facts.get(slot).map_or(Type::Any, |facts| facts.ty.clone());
        let object = |names: Vec<&Str>, first: usize| {
            let (keys, slots) = Keys::split(names.into_iter().cloned().zip(first..).collect());
            Type::from(ObjectType::new(keys, slots.into_iter().map(type_at).collect(), Type::Never))
        };
        let locals = locals.keys().filter(|_| self.sees_locals).collect();
        let namespaces =
            [("param", object(parameters.keys().collect(), 0)), ("local", object(locals, parameters.len()))];
        let used = namespaces.into_iter().filter(|(_, ty)| !ty.is_empty_structure());
        used.map(move |(name, ty)| ScopedName { name: name.into(), ty, declaration: None, scope })
    }
}

impl Routine {
    /// The slot that `param.NAME` or `local.NAME` means.
    pub fn slot(&self, Reference { root, steps, .. }: Reference<'_>) -> Option<usize> {
        let StepKind::Attribute(name) = &steps.first()?.kind else { return None };
        match root {
            "param" => self.parameters.get_index_of(name.as_str()),
            "local" => Some(self.parameters.len() + self.locals.get_index_of(name.as_str())?),
            _ => None,
        }
    }
}

impl Scope for RoutineScope<'_> {
    fn resolve(&mut self, reference: Reference<'_>) -> Result<Binding, (Fault, Span)> {
        let Routine { parameters, locals, .. } = self.routine;
        let root = reference.root;
        if root == "local" && !self.sees_locals {
            return Err((Fault::new(Code::Undeclared, "a validation cannot use locals"), reference.span));
        }
        if let Some(slot) = self.routine.slot(reference) {
            // A local that comes later is in a cycle, which has its own report.
            let facts = self.facts.get(slot).cloned().unwrap_or(Facts::FAILED);
            return Ok(Binding { slot: slot.min(self.facts.len()), steps: 1, facts, is_constant: false });
        }
        let step = reference.steps.first().filter(|_| matches!(root, "param" | "local"));
        let fault = match (root, step.map(|step| &step.kind)) {
            ("param", Some(StepKind::Attribute(name))) => {
                undeclared("the parameter is not declared", name, parameters.keys())
            }
            ("local", Some(StepKind::Attribute(name))) => {
                undeclared("the local is not declared", name, locals.keys())
            }
            ("param" | "local", _) => Fault::new(Code::Undeclared, "the reference is incomplete")
                .detail("a dot and a name must follow"),
            _ => {
                let meant = [("param", parameters.contains_key(root)), ("local", locals.contains_key(root))];
                let help = match meant.into_iter().find(|(_, is_declared)| *is_declared) {
                    Some((namespace, _)) => {
                        crate::diagnostic::Help::did_you_mean(root, &format!("{namespace}.{root}"))
                    }
                    None => "a library can use only `param`, `local`, `value` and `symbols`".into(),
                };
                undeclared::<&str>("the name is not declared", root, []).help(help)
            }
        };
        Err((fault, step.map_or(reference.span, |step| reference.span.to(step.span))))
    }
}
