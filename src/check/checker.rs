//! The checker's state, and its walk over an expression.

use super::arms::Arm;
use super::invariance::Invariance;
use super::on_purpose::fails_with_stored_message;
use super::reporting::Failure;
use super::{Compiled, Facts, Index, Node, NodeKind, Scope, fails_on_purpose};
use crate::diagnostic::{Code, Diagnostic, Fault, Source, Span};
use crate::function::{Context, Registry};
use crate::syntax::{Expr, ExprKind};
use crate::text::Str;
use crate::types::Type;
use crate::value::{Number, Value};

/// The summary with which an error node fails when it is run, as a constant argument may be.
pub(crate) const UNPARSED: &str = "this has a syntax error";

/// The memory of a type with at most this many parts is not counted.
const NARROW: usize = 64;

/// Whether a failure at some place would fail the run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    Live,
    /// Inside `try` or `can`.
    Guarded,
    /// Constants prove that it is never reached, or that its errors are dropped.
    Dead,
}

impl Reach {
    pub(super) fn dead_if(is_dead: bool) -> Self {
        if is_dead { Self::Dead } else { Self::Live }
    }
}

/// Whether a finding is an error even where no run reaches it, as an undeclared name is.
pub(crate) fn prevents_running(code: Code) -> bool {
    matches!(code, Code::Undeclared | Code::Cycle | Code::Syntax | Code::InvalidBlock | Code::ProviderFailure)
}

/// What is needed to check expressions, and where the findings go.
pub(crate) struct Checking<'a> {
    pub registry: &'a Registry,
    pub context: &'a Context<'a>,
    pub findings: &'a mut Vec<Diagnostic>,
    pub reach: Reach,
    /// Where to record types and references. It must be the index of the source that is compiled.
    pub index: Option<&'a mut Index>,
}

impl<'a> Checking<'a> {
    pub fn new(registry: &'a Registry, context: &'a Context<'a>, findings: &'a mut Vec<Diagnostic>) -> Self {
        Self { registry, context, findings, reach: Reach::Live, index: None }
    }

    /// Checks and compiles one expression. There is a program even when there are errors.
    pub fn compile(&mut self, expr: &Expr, source: &Source, scope: &mut dyn Scope) -> Compiled {
        let mut checker = Checker {
            source,
            scope,
            registry: self.registry,
            context: self.context,
            findings: Vec::new(),
            reach: self.reach,
            index: self.index.as_deref_mut(),
            failures: Vec::new(),
            has_hopeless_part: false,
            loops: Vec::new(),
            invariance: Invariance::default(),
            slots: Vec::new(),
            may_add_marks: false,
            is_pure: true,
            cost: 0,
        };
        let limits = &self.context.limits;
        let height = limits.with_stack(|| expr.height());
        let Typed { node, facts, arms } = limits.with_stack_for(height, || checker.expression(expr));
        let Checker { mut slots, may_add_marks, is_pure, cost, mut findings, failures, .. } = checker;
        findings.extend(failures.into_iter().filter_map(Failure::shown));
        // Evaluation meets the parts of an expression from left to right, and before the whole.
        findings.sort_by_key(|finding| finding.location().map(|at| at.span.end));
        self.findings.append(&mut findings);
        slots.sort_unstable();
        slots.dedup();
        Compiled {
            id: Compiled::next_id(),
            root: node,
            facts,
            arms,
            source: source.clone(),
            registry: self.registry.clone(),
            slots,
            may_add_marks,
            is_pure,
            cost,
            height,
        }
    }
}

pub(super) struct Checker<'a> {
    pub source: &'a Source,
    pub scope: &'a mut dyn Scope,
    pub registry: &'a Registry,
    pub context: &'a Context<'a>,
    /// Warnings, and the errors that count wherever they stand, such as an undeclared name.
    pub findings: Vec<Diagnostic>,
    /// The failures in the innermost operand whose failure may be caught or dropped.
    pub failures: Vec<Failure>,
    /// Whether the current expression holds an argument of `try` or `can` that never succeeds.
    pub has_hopeless_part: bool,
    pub reach: Reach,
    pub index: Option<&'a mut Index>,
    /// The loops around the current expression, outermost first.
    pub loops: Vec<LoopNames<'a>>,
    pub invariance: Invariance,
    pub slots: Vec<usize>,
    pub may_add_marks: bool,
    pub is_pure: bool,
    /// The number of expressions seen so far.
    pub cost: usize,
}

pub(super) struct LoopNames<'a> {
    pub key: Option<LoopVariable<'a>>,
    pub element: LoopVariable<'a>,
}

pub(super) struct LoopVariable<'a> {
    pub name: &'a str,
    pub facts: Facts,
    /// Its position among the scoped names of the index, if one is recorded.
    pub position: usize,
}

/// A compiled expression with what is known about it.
pub(super) struct Typed {
    pub node: Node,
    pub facts: Facts,
    /// The results of the conditionals that make up the value.
    pub arms: Vec<Arm>,
}

impl Typed {
    pub fn new(kind: NodeKind, span: Span, facts: Facts) -> Self {
        Self { node: Node { kind, span }, facts, arms: Vec::new() }
    }

    #[inline(always)]
    pub fn literal(value: Value, span: Span) -> Self {
        let facts = Facts { ty: value.ty(), known: Some(value.clone()), is_rigid: true, ..Facts::ANY };
        Self::new(NodeKind::Constant { value, is_reference: false }, span, facts)
    }

    pub fn is_constant(&self) -> bool {
        self.node.constant().is_some()
    }
}

impl<'a> Checker<'a> {
    pub fn expression(&mut self, expr: &'a Expr) -> Typed {
        self.cost += 1;
        let span = expr.span;
        let outer_is_hopeless = std::mem::take(&mut self.has_hopeless_part);
        let mut typed = match &expr.kind {
            ExprKind::Null => Typed::literal(Value::NULL, span),
            ExprKind::Bool(flag) => Typed::literal((*flag).into(), span),
            ExprKind::String(text) => Typed::literal(Str::from(text).into(), span),
            ExprKind::Number(digits) => match digits.parse::<Number>() {
                Ok(number) => Typed::literal(number.into(), span),
                Err(error) => self.failing(Fault::new(Code::Syntax, error.summary()), span),
            },
            ExprKind::Name(_) => self.path(expr, &[], span),
            ExprKind::Path(base, steps) => self.path(base, steps, span),
            ExprKind::Wrapped(inner) => self.expression(inner),
            ExprKind::Template(parts) => self.template(parts, span),
            ExprKind::Tuple(items) => self.tuple(items, span),
            ExprKind::Object(items) => self.object(items, span),
            ExprKind::Call(call) => self.with_memo(|checker| checker.call(call, span)),
            ExprKind::Unary(op, operand) => self.unary(*op, operand, span),
            ExprKind::Binary(first, rest) => self.binary(first, rest, span),
            ExprKind::Conditional(parts) => self.with_memo(|checker| checker.conditional(parts, span)),
            ExprKind::For(each) => self.with_memo(|checker| checker.for_expression(each, span)),
            ExprKind::Error(guess) => self.syntax_error(guess.as_deref(), span),
        };
        typed.facts = self.affordable_type(typed.facts, expr);
        typed.facts.is_doubtful = self.has_hopeless_part;
        self.has_hopeless_part |= outer_is_hopeless;
        self.record_type(span, &typed.facts);
        typed
    }

    /// Runs `check` with the given reach, unless the surrounding code is already less surely reached.
    pub fn within<T>(&mut self, reach: Reach, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.reach;
        self.reach = outer.max(reach);
        let result = check(self);
        self.reach = outer;
        result
    }

    pub fn dead_if<T>(&mut self, is_dead: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Reach::dead_if(is_dead), check)
    }

    /// Checks an expression that runs only on some condition. There, a failure may be on purpose.
    #[inline]
    pub fn branch(&mut self, expr: &'a Expr, reach: Reach) -> Typed {
        let reach = reach.max(Reach::dead_if(fails_on_purpose(expr)));
        let (typed, failures) =
            self.with_failures(|checker| checker.within(reach, |checker| checker.expression(expr)));
        if !failures.is_empty() && !fails_with_stored_message(&typed.node) {
            self.failures.extend(failures);
        }
        typed
    }

    /// The parser has reported it. Its guess is checked only so that completion knows the types inside.
    fn syntax_error(&mut self, guess: Option<&'a Expr>, span: Span) -> Typed {
        let findings = std::mem::take(&mut self.findings);
        self.within(Reach::Dead, |checker| guess.map(|guess| checker.expression(guess)));
        self.findings = findings;
        Typed::new(NodeKind::Fail(Fault::new(Code::Syntax, UNPARSED)), span, Facts::FAILED)
    }

    /// Finishes an expression. If its operands are all constants and its value is known, it becomes one too.
    #[inline(always)]
    pub fn fold(
        &self,
        has_constant_operands: bool,
        span: Span,
        facts: Facts,
        kind: impl FnOnce() -> NodeKind,
    ) -> Typed {
        match &facts.known {
            Some(value) if has_constant_operands && self.context.shortcuts => {
                let kind = NodeKind::Constant { value: value.clone(), is_reference: false };
                Typed::new(kind, span, Facts { is_rigid: facts.ty.is_exact(), ..facts })
            }
            _ => Typed::new(kind(), span, facts),
        }
    }

    /// Forgets the type of a call's result once the wide types of this run take too much memory. In a chain of
    /// `concat`s, each has one more item than the last.
    #[inline]
    fn affordable_type(&self, facts: Facts, expr: &Expr) -> Facts {
        let width = facts.ty.parts().size_hint().0;
        let is_too_costly = width > NARROW
            && matches!(expr.kind, ExprKind::Call(_))
            && self.context.allocate(width * size_of::<[Type; 4]>()).is_err();
        if is_too_costly { Facts { is_present: facts.is_present, ..Facts::ANY } } else { facts }
    }

    /// A constant that the checker has made, unless it is too large to be worth keeping.
    pub fn affordable(&self, value: Value) -> Option<Value> {
        self.context.admit(&value, value.own_weight()).is_ok().then_some(value)
    }
}
