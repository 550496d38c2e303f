//! Function calls, and the three that are more than calls: `try`, `can` and `convert`.

use std::borrow::Cow;
use std::sync::Arc;

use super::arms::misfit_arm;
use super::checker::{Checker, Reach, Typed};
use super::generic::call_type;
use super::possible_values::{combined, pooled};
use super::reporting::Failure;
use super::routine::CheckedRoutine;
use super::{Call, Facts, Node, NodeKind, fails_on_purpose, type_constraint};
use crate::diagnostic::{Code, Fault, Span};
use crate::function::{Form, Function, Operand};
use crate::syntax::{self, Expr};
use crate::types::Type;
use crate::value::Value;

impl<'a> Checker<'a> {
    pub fn call(&mut self, call: &'a syntax::Call, span: Span) -> Typed {
        let function = self.registry.find(&call.name.text).and_then(|function| {
            self.record_call(call, &function);
            let written = call.arguments.len() - usize::from(call.expands);
            function.check_count(written, call.expands).map_err(|fault| fault.note(function.usage()))?;
            Ok(function)
        });
        let function = match function {
            Ok(function) => function,
            Err(fault) => {
                call.arguments.iter().for_each(|argument| drop(self.expression(argument)));
                let blamed = fault.blamed().and_then(|index| call.arguments.get(index));
                return self.failing(fault, blamed.map_or(call.name.span, |argument| argument.span));
            }
        };
        if let Some(warning) = &function.warning {
            self.warn(warning.clone(), call.name.span);
        }
        match (function.form, call.arguments.as_slice()) {
            (Form::Try, attempts) => self.try_call(function, attempts, call.expands, span),
            _ if call.expands => self.ordinary_call(function, call, span),
            (Form::Can, [attempt]) => self.can_call(attempt, span),
            (Form::Convert, [value, ty]) => self.convert_call(value, ty, span),
            _ => self.ordinary_call(function, call, span),
        }
    }

    fn ordinary_call(&mut self, function: Arc<Function>, call: &'a syntax::Call, span: Span) -> Typed {
        self.may_add_marks |= function.may_add_marks;
        self.is_pure &= function.is_foldable;
        if !function.is_foldable {
            self.invariance.varies_always();
        }
        let mut arguments: Vec<Typed> =
            call.arguments.iter().map(|argument| self.expression(argument)).collect();
        let facts = self.result(&function, &arguments, call.expands).unwrap_or_else(|fault| {
            let blamed = fault.blamed().and_then(|index| call.arguments.get(index).or(call.arguments.last()));
            self.report(fault.note(function.usage()), blamed.map_or(span, |argument| argument.span));
            // `f(xs...)` may still succeed if `xs` is empty.
            if call.expands {
                Facts::ANY
            } else {
                Facts::after_error(arguments.iter().map(|argument| &argument.facts.ty))
            }
        });
        if !facts.always_fails() && !call.expands {
            self.check_arms(&function, &arguments);
        }
        // A value that follows from the types alone does not show that the call succeeds.
        let is_constant = facts.is_rigid && arguments.iter().all(Typed::is_constant);
        let facts = Facts { is_rigid: false, ..facts };
        self.fold(is_constant, span, facts, || {
            let expansion = arguments.pop_if(|_| call.expands).map(|argument| argument.node);
            let arguments = arguments.into_iter().map(|argument| argument.node).collect();
            NodeKind::Call(Box::new(Call { function, arguments, expansion, memo: None }))
        })
    }

    fn check_arms(&mut self, function: &Function, arguments: &[Typed]) {
        for (index, argument) in arguments.iter().enumerate() {
            if let Some((mismatch, span)) =
                function.parameter(index).and_then(|parameter| misfit_arm(&argument.arms, parameter.ty()))
            {
                let fault = mismatch.into_fault(Code::InvalidArgument, "the argument has the wrong type");
                self.report(fault.note(function.usage()), span);
            }
        }
    }

    /// The facts of a call. They are rigid if the function has really been called.
    fn result(&self, function: &Arc<Function>, arguments: &[Typed], expands: bool) -> Result<Facts, Fault> {
        if arguments.iter().any(|argument| argument.facts.always_fails()) {
            return Ok(Facts::FAILED);
        }
        let mut operands: Vec<Operand> = arguments.iter().map(|argument| argument.facts.operand()).collect();
        let is_spread = expands && expand_last(&mut operands)?;
        if function.is_foldable && operands.iter().all(|operand| operand.value.is_some()) {
            let mut values: Vec<Value> =
                operands.iter().filter_map(|operand| operand.value.clone()).collect();
            match function.call(&mut values, self.context, self.registry) {
                Ok(value) => return Ok(Facts { is_rigid: true, ..Facts::constant(value) }),
                Err(fault) if !fault.is_fatal() => return Err(fault),
                Err(_too_costly) => {}
            }
        }
        if function.takes_partial && !function.is_foldable && !expands {
            for (operand, argument) in operands.iter_mut().zip(arguments) {
                operand.value = argument.facts.partial().cloned();
            }
        }
        Ok(match function.infer(&mut operands, is_spread, self.context, self.registry)? {
            _ if let Some(routine) = CheckedRoutine::of(function).filter(|_| !is_spread) => {
                Facts::of(call_type(function, routine, &operands, self.context)?)
            }
            Operand { ty, value: None, .. } => {
                let is_followed =
                    !expands && function.is_foldable && (function.takes_partial || ty.is_primitive());
                Facts::of(ty).among(is_followed.then(|| self.possible_results(function, arguments)).flatten())
            }
            Operand { ty, value, .. } => Facts { known: value, ..Facts::of(ty) },
        })
    }

    /// All that a call can give, if each argument has only a few candidates.
    fn possible_results(&self, function: &Function, arguments: &[Typed]) -> Option<Vec<Value>> {
        let choices = arguments.iter().map(|Typed { facts, .. }| match function.takes_partial {
            true => facts.outlines(),
            false => facts.candidates().filter(|all| all.iter().all(Value::is_wholly_known)).map(Cow::from),
        });
        combined(&choices.collect::<Option<Vec<_>>>()?, |values| {
            function.call(values, self.context, self.registry).ok()
        })
    }

    fn try_call(
        &mut self,
        function: Arc<Function>,
        attempts: &'a [Expr],
        expands: bool,
        span: Span,
    ) -> Typed {
        let (mut nodes, mut possible, mut failures) =
            (Vec::with_capacity(attempts.len()), Vec::new(), Vec::new());
        let mut is_settled = false;
        for (index, attempt) in attempts.iter().enumerate() {
            let reach = if is_settled { Reach::Dead } else { Reach::Guarded };
            let (Typed { mut node, mut facts, .. }, own_failures) =
                self.with_failures(|checker| match index {
                    0 => checker.within(reach, |checker| checker.expression(attempt)),
                    _ => checker.branch(attempt, reach),
                });
            failures.extend(own_failures);
            if expands && index + 1 == attempts.len() {
                let call = Call {
                    function: function.clone(),
                    arguments: Box::default(),
                    expansion: Some(node),
                    memo: None,
                };
                (node, facts) =
                    (Node { kind: NodeKind::Call(Box::new(call)), span: attempt.span }, Facts::ANY);
            }
            // In `try(local.broken, null)`, taking the result to be null would cause a second report.
            let is_explained = self.reach == Reach::Dead || facts.is_doubtful || fails_on_purpose(attempt);
            if facts.always_fails() && !is_explained {
                facts = Facts::ANY;
            }
            if !is_settled && !facts.always_fails() {
                is_settled = cannot_fail(&node);
                possible.push(facts);
            }
            nodes.push(node);
        }
        let facts = match possible.as_slice() {
            [] => {
                self.report_hopeless_try(std::mem::take(&mut failures), span);
                Facts::FAILED
            }
            [only] => Facts { is_rigid: false, ..only.clone() },
            _ => Facts::of(Type::join_all(possible.iter().map(|facts| facts.ty.clone())))
                .among(pooled(possible.iter())),
        };
        self.failures.append(&mut failures);
        Typed::new(NodeKind::Try(nodes.into()), span, facts)
    }

    /// Turns the warnings about each argument into one error about the call.
    fn report_hopeless_try(&mut self, failures: Vec<Failure>, span: Span) {
        if !failures.is_empty() {
            self.has_hopeless_part = false;
            let causes = failures.into_iter().map(|failure| failure.diagnostic);
            self.report(Fault::call("no argument of `try` can succeed").caused_by(causes), span);
        }
    }

    fn can_call(&mut self, attempt: &'a Expr, span: Span) -> Typed {
        let Typed { node, facts, .. } = self.within(Reach::Guarded, |checker| checker.expression(attempt));
        let known = if facts.always_fails() { Some(false) } else { cannot_fail(&node).then_some(true) };
        let facts = Facts { ty: Type::Bool, known: known.map(Value::from), is_rigid: true, ..Facts::ANY };
        Typed::new(NodeKind::Can(Box::new(node)), span, facts)
    }

    fn convert_call(&mut self, value: &'a Expr, ty: &'a Expr, span: Span) -> Typed {
        let value = self.expression(value);
        let source = self.source;
        let constraint = type_constraint(ty, source, self.registry.symbols(), &mut |default| {
            let fault =
                || Fault::new(Code::InvalidType, "a default must be a constant").at(source.at(default.span));
            self.expression(default).facts.known.ok_or_else(fault)
        });
        let constraint = match constraint {
            Ok(constraint) => constraint,
            Err(error) => {
                let fault =
                    Fault::new(Code::InvalidArgument, "the second argument of `convert` must be a type");
                return self.failing(fault.caused_by([error]), ty.span);
            }
        };
        let facts = match value.facts.ty.converted(constraint.ty()) {
            // Defaults can fill an `any` with something that the value did not have.
            Ok(ty) if constraint.ty().required() != *constraint.ty() && ty != Type::Never => {
                Facts::of(constraint.static_type())
            }
            Ok(ty) => Facts::of(ty),
            Err(mismatch) => {
                self.report(mismatch.into(), value.node.span);
                Facts::after_error([&value.facts.ty])
            }
        };
        Typed::new(NodeKind::Convert(Box::new((value.node, constraint))), span, facts)
    }
}

/// Whether an attempt certainly succeeds.
fn cannot_fail(attempt: &Node) -> bool {
    match &attempt.kind {
        NodeKind::Constant { .. } | NodeKind::Slot(_) | NodeKind::Element(_) | NodeKind::Key(_) => true,
        NodeKind::Tuple(parts) | NodeKind::Object(_, parts) => parts.iter().all(cannot_fail),
        _ => false,
    }
}

/// Replaces the last operand with its elements. Tells whether the new last one stands for any number of them.
fn expand_last(operands: &mut Vec<Operand>) -> Result<bool, Fault> {
    let Some(Operand { ty, value, .. }) = operands.pop() else { return Ok(false) };
    let wrong = |ty: &Type| wrong_expansion(ty).blame(operands.len());
    if value.as_ref().is_some_and(Value::is_null) {
        return Err(wrong(&Type::Dynamic));
    }
    let element = ty.distribute(|ty| if ty.is_sequence() { Ok(ty.element()) } else { Err(wrong(ty)) })?;
    let unknown = |ty: &Type| Facts::of(ty.clone()).operand();
    let rest = match (&ty, value.as_ref().and_then(Value::as_sequence)) {
        (_, Some(items)) => {
            operands.extend(items.iter().map(Operand::of));
            None
        }
        (Type::Tuple(tuple), None) => {
            operands.extend(tuple.items().iter().map(unknown));
            tuple.rest().cloned()
        }
        _ => Some(element),
    };
    operands.extend(rest.clone().map(Operand::typed));
    Ok(rest.is_some())
}

/// The fault of `...` after a value of `ty`, where `dynamic` stands for null.
pub(crate) fn wrong_expansion(ty: &Type) -> Fault {
    Fault::new(Code::NotIterable, "`...` needs a list, a set or a tuple")
        .detail(format_args!("this is {}", ty.noun()))
        .maybe_help(ty.is_mapping().then_some("to pass each of its values, write `values(…)...`"))
}
