//! The checker's state, and its walk over an expression.

use super::invariance::Invariance;
use super::possible_values::PossibleValues;
use super::{Compiled, Facts, Index, Node, NodeKind, Scope};
use crate::diagnostic::{Code, Diagnostic, Fault, Source, Span};
use crate::function::{Context, Registry};
use crate::syntax::{Expr, ExprKind};
use crate::text::Str;
use crate::types::{Mismatch, Type};
use crate::value::{Number, Value};

/// The summary with which an error node fails when it is run, as a constant argument may be.
pub(crate) const UNPARSED: &str = "this has a syntax error";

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
            findings: self.findings,
            reach: self.reach,
            index: self.index.as_deref_mut(),
            loops: Vec::new(),
            invariance: Invariance::default(),
            slots: Vec::new(),
            may_add_marks: false,
            is_pure: true,
            cost: 0,
        };
        let limits = &self.context.limits;
        let height = limits.with_stack(|| expr.height());
        let Typed { node, facts } = limits.with_stack_for(height, || checker.expression(expr));
        let Checker { mut slots, may_add_marks, is_pure, cost, .. } = checker;
        slots.sort_unstable();
        slots.dedup();
        Compiled {
            id: Compiled::next_id(),
            root: node,
            facts,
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
    pub findings: &'a mut Vec<Diagnostic>,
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
}

impl Typed {
    pub fn new(kind: NodeKind, span: Span, facts: Facts) -> Self {
        Self { node: Node { kind, span }, facts }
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
        let typed = match &expr.kind {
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
        self.record_type(span, &typed.facts);
        typed
    }

    /// Runs `check` on code that is reached no more surely than `reach` says.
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

    /// Checks an expression that runs only on some condition. There, a failure may be meant.
    #[inline]
    pub fn branch(&mut self, expr: &'a Expr, reach: Reach) -> Typed {
        let findings_before = self.findings.len();
        let typed = self.within(reach, |checker| checker.expression(expr));
        if typed.facts.always_fails() && fails_on_purpose(&typed.node) {
            self.drop_type_errors_since(findings_before);
        }
        typed
    }

    pub fn drop_type_errors_since(&mut self, count: usize) {
        let later = self.findings.split_off(count);
        self.findings.extend(later.into_iter().filter(|finding| prevents_running(finding.code())));
    }

    /// Reports something that fails whenever it is reached.
    pub fn report(&mut self, fault: Fault, span: Span) {
        let location = self.source.at(span);
        match self.reach {
            _ if prevents_running(fault.code()) => self.findings.push(fault.at(location)),
            Reach::Live => self.findings.push(fault.at(location)),
            Reach::Guarded if self.has_just_warned_within(span) => {}
            Reach::Guarded => {
                let summary = "this can never succeed, and `try` or `can` hides the error";
                let is_plain = fault.code() == Code::MissingAttribute;
                let explained = if is_plain { fault } else { fault.explained_by_summary() };
                self.findings
                    .push(explained.restate(Code::NeverSucceeds, summary).at(location).into_warning());
            }
            Reach::Dead => {}
        }
    }

    pub fn warn(&mut self, fault: Fault, span: Span) {
        if self.reach != Reach::Dead {
            self.findings.push(fault.at(self.source.at(span)).into_warning());
        }
    }

    pub fn has_hopeless_part_since(&self, count: usize) -> bool {
        self.findings[count..].iter().any(|found| found.code() == Code::NeverSucceeds)
    }

    /// Whether the last finding is about a part of `span` that never succeeds, and so is the likely cause.
    fn has_just_warned_within(&self, span: Span) -> bool {
        let last = self.findings.last().filter(|found| found.code() == Code::NeverSucceeds);
        last.and_then(Diagnostic::location).is_some_and(|at| {
            at.source.name() == self.source.name() && span.start <= at.span.start && at.span.end <= span.end
        })
    }

    /// Marks a test as doubtful if a part of it, checked since there were `count` findings, never succeeds.
    pub fn doubt(&self, test: Facts, count: usize) -> Facts {
        if self.has_hopeless_part_since(count) && test.known.is_none() {
            Facts { possible: PossibleValues::Doubtful, ..test }
        } else {
            test
        }
    }

    /// Reports an expression that cannot even be compiled, and leaves the same fault for the evaluator.
    pub fn failing(&mut self, fault: Fault, span: Span) -> Typed {
        self.report(fault.clone(), span);
        Typed::new(NodeKind::Fail(fault), span, Facts::FAILED)
    }

    /// The parser has reported it. Its guess is checked only so that completion knows the types inside.
    fn syntax_error(&mut self, guess: Option<&'a Expr>, span: Span) -> Typed {
        let findings_before = self.findings.len();
        guess.into_iter().for_each(|guess| drop(self.expression(guess)));
        self.findings.truncate(findings_before);
        Typed::new(NodeKind::Fail(Fault::new(Code::Syntax, UNPARSED)), span, Facts::FAILED)
    }

    /// Reports a value that is null or cannot convert to the primitive type `wanted`.
    pub fn expect(&mut self, typed: Typed, wanted: &Type, wrong: fn(Option<Mismatch>) -> Fault) -> Typed {
        match typed.facts.mismatch(wanted) {
            Ok(()) => typed,
            Err(mismatch) => {
                self.report(wrong(mismatch), typed.node.span);
                Typed { facts: Facts::FAILED, ..typed }
            }
        }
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

    /// A constant that the checker has made, unless it is too large to be worth keeping.
    pub fn affordable(&self, value: Value) -> Option<Value> {
        self.context.admit(&value, value.own_weight()).is_ok().then_some(value)
    }
}

/// The language cannot raise an error, so authors write one: `tobool("a name is needed")`, or `[][0]`.
pub(super) fn fails_on_purpose(node: &Node) -> bool {
    let is_sentence = |text: &str| text.starts_with(char::is_alphabetic) && text.contains(' ');
    match &node.kind {
        NodeKind::Call(call) => {
            let constants = || call.arguments.iter().map(Node::constant);
            constants().all(|value| value.is_some())
                && constants().flatten().filter_map(Value::as_str).any(is_sentence)
        }
        NodeKind::Path(base, _) => {
            matches!(&base.kind, NodeKind::Constant { value, is_reference: false } if value.elements() == Some(&[]))
        }
        _ => false,
    }
}
