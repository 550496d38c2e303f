//! The program that the checker yields and the evaluator runs. Names are slots, and functions are resolved.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use super::Facts;
use super::arms::Arm;
use crate::diagnostic::{Fault, Location, Source, Span};
use crate::function::{Function, Registry};
use crate::syntax::{BinaryOp, UnaryOp};
use crate::text::{Keys, Str};
use crate::value::{TypeConstraint, Value};

/// One compiled expression.
pub(crate) struct Compiled {
    /// A number that no other program has.
    pub id: u64,
    pub root: Node,
    /// What the checker knows about the result.
    pub facts: Facts,
    pub(super) arms: Vec<Arm>,
    pub source: Source,
    /// The functions that the templates it renders can call.
    pub registry: Registry,
    /// The slots that it reads, each once.
    pub slots: Vec<usize>,
    /// Whether it can make a sensitive value out of plain ones.
    pub may_add_marks: bool,
    /// Whether its value depends on its slots alone.
    pub is_pure: bool,
    /// The steps of one evaluation, apart from repetitions.
    pub cost: usize,
    /// The depth of the tree, which tells how much stack it needs.
    pub height: usize,
}

impl Compiled {
    pub(super) fn next_id() -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        NEXT.fetch_add(1, Ordering::Relaxed)
    }

    pub fn location(&self) -> Location {
        self.source.at(self.root.span)
    }

    /// The result, if the checker has computed it already.
    pub fn constant(&self) -> Option<&Value> {
        self.root.constant()
    }
}

pub(crate) struct Node {
    pub kind: NodeKind,
    pub span: Span,
}

pub(crate) enum NodeKind {
    /// A literal, or what the checker has folded. `is_reference` is true for a constant local.
    Constant {
        value: Value,
        is_reference: bool,
    },
    /// A slot of the scope.
    Slot(usize),
    /// The element of a loop, counted outward from the innermost one.
    Element(usize),
    /// The key of a loop, counted in the same way.
    Key(usize),
    Path(Box<Node>, Box<[Step]>),
    Tuple(Box<[Node]>),
    /// An object whose keys are known, with the values in the keys' order.
    Object(Keys, Box<[Node]>),
    /// An object whose keys are computed. A later key replaces an equal one, except in JSON.
    Entries {
        entries: Box<[[Node; 2]]>,
        is_json: bool,
    },
    Template(Box<[Part]>),
    Call(Box<Call>),
    Try(Box<[Node]>),
    Can(Box<Node>),
    Convert(Box<(Node, TypeConstraint)>),
    Unary(UnaryOp, Box<Node>),
    /// `is_plain` marks the outermost chain of those whose operands are all names, literals or such chains.
    Binary {
        first: Box<Node>,
        rest: Box<[Operation]>,
        is_plain: bool,
    },
    Conditional(Box<Conditional>),
    For(Box<For>),
    /// Something that cannot work, such as a call to no function. It is an error only if it is reached.
    Fail(Fault),
}

pub(crate) struct Step {
    pub kind: StepKind,
    pub span: Span,
}

pub(crate) enum StepKind {
    /// `hint` is where the attribute stood last time. Objects that pass one place tend to have the same keys.
    Attribute {
        name: Str,
        hint: AtomicU32,
    },
    Index(Node),
    /// A call of `slice`, with the bounds that were written.
    Slice(Arc<Function>, Box<[Option<Node>; 2]>),
    Splat(Box<[Step]>),
}

pub(crate) enum Part {
    Text(Str),
    Value(Node),
    If { condition: Node, branches: [Box<[Part]>; 2] },
    For { head: Loop, body: Box<[Part]> },
}

/// Where a run keeps a value that is the same in every round of the loops around it.
pub(crate) type Memo = Option<usize>;

pub(crate) struct Call {
    pub function: Arc<Function>,
    pub arguments: Box<[Node]>,
    /// The argument before `...`.
    pub expansion: Option<Node>,
    pub memo: Memo,
}

pub(crate) struct Operation {
    pub op: BinaryOp,
    pub operand: Node,
    /// Whether `&&` or `||` can leave the operand out once the result is settled, marks aside.
    pub is_skippable: bool,
}

pub(crate) struct Conditional {
    pub condition: Node,
    /// The results for true and for false.
    pub branches: [Node; 2],
    /// For each branch: whether a string, a number and a bool from the other branch need no conversion.
    pub leaves_alone: [[bool; 3]; 2],
    pub memo: Memo,
}

pub(crate) struct Loop {
    pub collection: Node,
    pub has_key: bool,
    /// The steps of one round.
    pub cost: usize,
}

pub(crate) struct For {
    pub head: Loop,
    pub filter: Option<Node>,
    pub key: Option<Node>,
    pub value: Node,
    pub groups: bool,
    pub memo: Memo,
}

impl Node {
    pub fn constant(&self) -> Option<&Value> {
        if let NodeKind::Constant { value, .. } = &self.kind { Some(value) } else { None }
    }

    /// The nodes directly inside that see the same loop variables.
    pub fn operands(&self) -> Vec<&Node> {
        match &self.kind {
            NodeKind::Path(base, steps) => {
                let keys = steps.iter().flat_map(|step| match &step.kind {
                    StepKind::Index(key) => vec![key],
                    StepKind::Slice(_, bounds) => bounds.iter().flatten().collect(),
                    _ => Vec::new(),
                });
                std::iter::once(&**base).chain(keys).collect()
            }
            NodeKind::Tuple(nodes) | NodeKind::Object(_, nodes) | NodeKind::Try(nodes) => {
                nodes.iter().collect()
            }
            NodeKind::Entries { entries, .. } => entries.iter().flatten().collect(),
            NodeKind::Template(parts) => parts
                .iter()
                .filter_map(|part| if let Part::Value(node) = part { Some(node) } else { None })
                .collect(),
            NodeKind::Call(call) => call.arguments.iter().chain(&call.expansion).collect(),
            NodeKind::Can(operand) | NodeKind::Unary(_, operand) => vec![operand],
            NodeKind::Convert(conversion) => vec![&conversion.0],
            NodeKind::Binary { first, rest, .. } => {
                std::iter::once(&**first).chain(rest.iter().map(|next| &next.operand)).collect()
            }
            NodeKind::Conditional(choice) => {
                std::iter::once(&choice.condition).chain(&choice.branches).collect()
            }
            NodeKind::For(each) => vec![&each.head.collection],
            _ => Vec::new(),
        }
    }
}
