//! Makes a function of a `function` block, or of one of a library's values.

use std::sync::{Arc, OnceLock};

use crate::check::{CheckedRoutine, Checking, Routine, RoutineLocal, RoutineParameter};
use crate::diagnostic::{Code, Diagnostic, Fault, Limits};
use crate::function::{Arity, Call, Context, Function, Parameter, Registry, Symbols, Table};
use crate::module::load::cycles::break_cycles;
use crate::module::load::declare::{duplicate, expect_names};
use crate::module::model::{
    Definition, Kind, MergedBlock, SourceExpr, attribute_name, for_each_symbol_call, in_order,
};
use crate::syntax::{self, Expr};
use crate::types::Type;
use crate::value::TypeConstraint;

pub(super) struct FunctionBuilder<'a> {
    pub context: &'a Context<'a>,
    /// What checking the bodies finds.
    pub findings: &'a mut Vec<Diagnostic>,
    pub errors: &'a mut Vec<Diagnostic>,
}

impl FunctionBuilder<'_> {
    /// The function that gives `result`. A value has no `block`.
    pub fn build(
        &mut self,
        name: &str,
        block: Option<&MergedBlock>,
        result: &SourceExpr,
        registry: Registry,
    ) -> Function {
        let (symbols, limits) = (registry.symbols(), &self.context.limits);
        let result_type = block.and_then(|block| self.declared_type(block, symbols));
        let parameters = block.map(|block| self.parameters(block, symbols)).unwrap_or_default();
        let locals = block.map(|block| self.locals(block, &result.expr)).unwrap_or_default();
        let (source, result) = (result.source.clone(), result.expr.clone());
        let checked =
            Arc::new(self.check(Routine { source, parameters, locals, result, result_type, registry }));
        let CheckedRoutine { routine, body, .. } = &*checked;
        let signature = routine.parameters.iter().map(|(name, parameter)| {
            let arity = if parameter.is_variadic { Arity::Variadic } else { Arity::Required };
            let declared =
                Parameter::new(name.to_string(), parameter.constraint.ty().clone()).with_arity(arity);
            if parameter.allows_null { declared.nullable() } else { declared }
        });
        let (called, kept) = (checked.clone(), block.is_none().then(OnceLock::new));
        let run = move |call: &Call<'_>| match &kept {
            None => called.call(call.arguments(), call.context),
            // A value is computed once.
            Some(kept) if let Some(value) = kept.get() => Ok(crate::value::Value::clone(value)),
            Some(kept) => called.call(&[], call.context).inspect(|value| {
                _ = value.is_wholly_known().then(|| kept.set(value.clone()));
            }),
        };
        let ty = routine.result_type_of(&body.result.facts).ok().filter(|ty| *ty != Type::Never);
        let mut function = Function::new(name, signature, Type::Any, run).gives(ty.unwrap_or(Type::Any));
        function.may_add_marks = body.parts().any(|part| part.may_add_marks);
        function.is_foldable =
            body.parts().all(|part| part.is_pure) && !checked.is_broken() && !checked.is_costly();
        function.routine = Some(checked.clone());
        function.documented(block.map(|block| documentation(block, limits)).unwrap_or_default())
    }

    fn check(&mut self, routine: Routine) -> CheckedRoutine {
        let mut findings = Vec::new();
        let body = routine.compile(&mut Checking::new(&routine.registry, self.context, &mut findings));
        let errors = findings.iter().filter(|finding| finding.is_error());
        let own_errors = errors.filter_map(|error| Some(error.location()?.span)).collect();
        self.findings.append(&mut findings);
        let mut cost = body.parts().map(|part| part.cost as u64).sum::<u64>();
        let rules = routine.parameters.values().flat_map(|parameter| &parameter.validations).flatten();
        for expr in rules.chain(routine.locals.values().map(|local| &local.value)).chain([&routine.result]) {
            for_each_symbol_call(expr, false, |name, _| {
                let callee = routine.registry.find(&name.text).ok();
                cost = cost
                    .saturating_add(callee.as_deref().and_then(CheckedRoutine::of).map_or(0, |it| it.cost));
            });
        }
        CheckedRoutine { routine, body, own_errors, cost }
    }

    fn declared_type(&mut self, block: &MergedBlock, symbols: &Symbols) -> Option<TypeConstraint> {
        read_type(block.get("type")?, symbols, &self.context.limits)
            .map_err(|error| self.errors.push(error))
            .ok()
    }

    fn parameters(&mut self, function: &MergedBlock, symbols: &Symbols) -> Table<RoutineParameter> {
        let (mut parameters, limits) = (Table::<RoutineParameter>::default(), &self.context.limits);
        for block in function.blocks_of("parameter") {
            if let Err(error) = expect_names(block) {
                self.errors.push(error);
                continue;
            }
            let flag = |name| block.flag(name, limits).ok().flatten();
            let rule = |rule: &Arc<MergedBlock>| {
                Some([rule.get("condition")?.expr.clone(), rule.get("error_message")?.expr.clone()])
            };
            let parameter = RoutineParameter {
                location: block.source.at(block.labels[0].span),
                constraint: self.declared_type(block, symbols).unwrap_or(Type::Dynamic.into()),
                is_variadic: flag("variadic").unwrap_or(false),
                allows_null: flag("allow_null").unwrap_or(true),
                allows_unknown: flag("allow_unknown").unwrap_or(true),
                validations: block.blocks_of("validation").filter_map(rule).collect(),
            };
            if let Some(first) = parameters.get(block.name()) {
                self.errors.push(duplicate(
                    &format!("param.{}", block.name()),
                    &first.location,
                    parameter.location,
                ));
            } else if parameter.is_variadic && parameters.values().any(|earlier| earlier.is_variadic) {
                let fault = Fault::new(Code::InvalidBlock, "a function can have only one variadic parameter");
                self.errors.push(fault.at(block.location()));
                parameters.insert(block.name().into(), RoutineParameter { is_variadic: false, ..parameter });
            } else {
                parameters.insert(block.name().into(), parameter);
            }
        }
        parameters.sort_by_cached_key(|_, parameter| parameter.is_variadic);
        parameters
    }

    /// The function's locals, each after those that it uses.
    fn locals(&mut self, function: &MergedBlock, result: &Expr) -> Table<RoutineLocal> {
        let mut written = Table::default();
        for local in function.blocks_of("locals").flat_map(|block| &block.arguments) {
            let first = *written.entry(local.name.text.as_str().into()).or_insert(local);
            if !std::ptr::eq(first, local) {
                self.errors.push(duplicate(
                    &format!("local.{}", local.name.text),
                    &first.location(),
                    local.location(),
                ));
            }
        }
        let used_by = |expr: &Expr| -> Vec<usize> {
            let references =
                syntax::references(expr).into_iter().filter(|reference| reference.root == "local");
            references.filter_map(|it| written.get_index_of(attribute_name(it.steps.first()?)?)).collect()
        };
        let mut locals = Vec::from_iter(written.iter().map(|(name, local)| Definition {
            dependencies: used_by(&local.value.expr),
            ..Definition::new(Kind::Local(local.value.clone()), "local", name, Some(local.location()))
        }));
        break_cycles(&mut locals);
        self.errors.extend(locals.iter().filter_map(|local| local.cycle.clone()));
        // Those that the result needs are visited first.
        let mut ordered = Table::default();
        let needed = used_by(result).into_iter().map(|start| (start, true));
        for (start, is_needed) in needed.chain((0..locals.len()).map(|start| (start, false))) {
            in_order(
                start,
                &mut ordered,
                |_, slot, index| locals[slot].dependencies.get(index).copied(),
                |ordered, slot| ordered.contains_key(&locals[slot].name),
                |ordered, slot| {
                    let (location, value) = (written[slot].location(), written[slot].value.expr.clone());
                    ordered.insert(locals[slot].name.clone(), RoutineLocal { location, value, is_needed });
                },
            );
        }
        ordered
    }
}

/// Reads a type. One that is built from named types can double with each of them, so its size is bounded.
pub(super) fn read_type(
    written: &SourceExpr,
    symbols: &Symbols,
    limits: &Limits,
) -> Result<TypeConstraint, Diagnostic> {
    let constraint = written.to_type(symbols, limits)?;
    match constraint.ty().clone().bounded() {
        Type::Any => Err(Fault::new(Code::Limit, "the type is too large or too deep").at(written.location())),
        _ => Ok(constraint),
    }
}

/// The function's description, and then those of its parameters.
fn documentation(function: &MergedBlock, limits: &Limits) -> String {
    let parameters = function.blocks_of("parameter").filter_map(|parameter| {
        Some(format!("\n\n{}: {}", parameter.name(), parameter.text("description", limits)?.trim()))
    });
    function
        .text("description", limits)
        .map(|text| text.trim().to_owned())
        .into_iter()
        .chain(parameters)
        .collect()
}
