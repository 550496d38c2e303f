//! Symbolic values. Equal terms are stored once, so comparing two is comparing numbers.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use indexmap::IndexMap;

use super::collection::Collection;
use super::hazard::{Origin, OriginKind};
use super::input::{Input, Step};
use super::summary::Summary;
use crate::diagnostic::Span;
use crate::function::Function;
use crate::syntax::BinaryOp;
use crate::text::Str;
use crate::value::Value;

/// A deeper term becomes opaque, which bounds every recursion over terms.
const MOST_DEPTH: u8 = 80;

/// After this many steps in one module, what is left of it is opaque.
const MOST_STEPS: usize = 3_000_000;

/// A value or a condition, in terms of the inputs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);
    pub(super) const ZERO: Term = Term(2);
    pub(super) const ONE: Term = Term(3);
    /// The result of an operation that fails.
    pub(super) const FAILED: Term = Term(4);

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Constant(Value),
    Failed,
    /// A null that the code announces, by the position of its origin.
    Null(usize),
    /// A variable or a part of one, by its position among the inputs.
    Input(usize),
    /// Something that the analysis cannot follow.
    Opaque {
        is_nullable: bool,
    },
    /// An instance of a resource: an object whose attributes are opaque.
    Instance,
    /// A condition, and the values for true and for false.
    Choice([Term; 3]),
    Collection(Rc<Collection>),
    /// An operation that is carried out only once the search has chosen its operands.
    Apply(Operation, Rc<[Term]>),
    Not(Term),
    /// A conjunction, sorted and flat. A disjunction is written with `Not`.
    All(Rc<[Term]>),
    IsTrue(Term),
    IsNull(Term),
    Equal([Term; 2]),
    Less([Term; 2]),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// A call, by the position of its function.
    Call(u32),
    /// Whether that call succeeds.
    Succeeds(u32),
    Arithmetic(BinaryOp),
    Template,
    Get,
    HasKey,
    HasElement,
    Length,
    /// The sum of several lengths.
    Total,
    /// The key and the element that stand for all those of a collection.
    Key,
    Element,
}

/// A function on terms whose results are kept, since terms share their parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Query {
    IsTrue,
    IsNull,
    Equal,
    Less,
    Greater,
    Get,
    Has,
    Length,
    Entries,
    Is,
    Cause,
    Assuming,
}

/// The kind and the name of an origin, and the address of its text with its span.
type OriginKey = (OriginKind, Str, Option<(usize, Span)>);

pub(crate) struct Terms {
    nodes: Vec<Node>,
    /// The terms that can be made a second time, each with a part of its node's hash.
    shared: HashTable<(u32, Term)>,
    hasher: RandomState,
    /// One for each node.
    pub(super) summaries: Vec<Summary>,
    pub(super) inputs: IndexMap<(Option<Term>, Step), Input, RandomState>,
    functions: IndexMap<usize, Arc<Function>, RandomState>,
    pub(super) origins: IndexMap<OriginKey, Origin, RandomState>,
    answers: foldhash::HashMap<(Query, Term, Term), Term>,
    pub(super) is_strict: bool,
    steps: usize,
}

impl Node {
    pub fn for_each_part(&self, mut visit: impl FnMut(Term)) {
        let parts: &[Term] = match self {
            Node::Choice(parts) => parts,
            Node::Apply(_, parts) | Node::All(parts) => parts,
            Node::Not(part) | Node::IsTrue(part) | Node::IsNull(part) => std::slice::from_ref(part),
            Node::Equal(parts) | Node::Less(parts) => parts,
            Node::Collection(collection) => {
                let entries = collection.entries.iter();
                return entries
                    .flat_map(|entry| [entry.guard, entry.key, entry.value, entry.size])
                    .for_each(visit);
            }
            Node::Constant(_)
            | Node::Failed
            | Node::Null(_)
            | Node::Input(_)
            | Node::Opaque { .. }
            | Node::Instance => &[],
        };
        parts.iter().for_each(|&part| visit(part));
    }

    pub fn is_condition(&self) -> bool {
        matches!(
            self,
            Node::Not(_) | Node::All(_) | Node::IsTrue(_) | Node::IsNull(_) | Node::Equal(_) | Node::Less(_)
        )
    }
}

impl Terms {
    /// `is_strict` tells whether the search may guess the outcome of a test that it cannot follow.
    pub(super) fn new(is_strict: bool) -> Self {
        let (nodes, shared, hasher, summaries, inputs, functions, origins, answers) = Default::default();
        let mut terms = Self {
            nodes,
            shared,
            hasher,
            summaries,
            inputs,
            functions,
            origins,
            answers,
            is_strict,
            steps: 0,
        };
        for value in [false.into(), true.into(), 0.into(), 1.into()] {
            terms.constant(value);
        }
        terms.add(Node::Failed);
        terms
    }

    /// Makes room for what usually comes of this many definitions, since growing would copy and rehash all.
    pub fn reserve_for(&mut self, definitions: usize) {
        let terms = 12 * definitions.min(1 << 15);
        self.nodes.reserve(terms);
        self.summaries.reserve(terms);
        self.inputs.reserve(terms / 8);
        self.shared.reserve(terms / 2, |&(hash, _)| widened(hash));
    }

    /// The term of an equal node, or else a new one.
    pub(super) fn add(&mut self, node: Node) -> Term {
        node.for_each_part(|_| self.steps += 1);
        let hash = self.hasher.hash_one(&node) as u32;
        let is_equal = |&(other, term): &(u32, Term)| other == hash && *self.node(term) == node;
        if let Some(&(_, term)) = self.shared.find(widened(hash), is_equal) {
            return term;
        }
        let term = self.push(node);
        if let Ok(term) = term {
            self.shared.insert_unique(widened(hash), (hash, term), |&(hash, _)| widened(hash));
        }
        term.unwrap_or_else(|opaque| opaque)
    }

    /// A term that differs from all others.
    pub(super) fn add_new(&mut self, node: Node) -> Term {
        self.push(node).unwrap_or_else(|opaque| opaque)
    }

    /// Stores a node, or gives an opaque term in place of one that is too deep.
    fn push(&mut self, node: Node) -> Result<Term, Term> {
        let summary = self.summarize(&node);
        if summary.depth > MOST_DEPTH {
            return Err(if node.is_condition() { self.opaque_condition() } else { self.opaque() });
        }
        self.summaries.push(summary);
        self.nodes.push(node);
        Ok(Term(self.nodes.len() as u32 - 1))
    }

    pub(super) fn count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn node(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }

    #[inline]
    pub(super) fn summary(&self, term: Term) -> &Summary {
        &self.summaries[term.index()]
    }

    /// Counts `steps`, and tells whether there are any left.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.steps += steps;
        self.steps < MOST_STEPS
    }

    pub fn constant(&mut self, value: Value) -> Term {
        self.add(Node::Constant(value))
    }

    pub(super) fn as_constant(&self, term: Term) -> Option<&Value> {
        if let Node::Constant(value) = self.node(term) { Some(value) } else { None }
    }

    /// A new value about which nothing is known.
    pub fn opaque(&mut self) -> Term {
        self.add_new(Node::Opaque { is_nullable: true })
    }

    /// A new instance of a resource.
    pub fn instance(&mut self) -> Term {
        self.add_new(Node::Instance)
    }

    /// A new value of which it is only known that it is not null.
    pub fn opaque_value(&mut self) -> Term {
        self.add_new(Node::Opaque { is_nullable: false })
    }

    pub(super) fn opaque_condition(&mut self) -> Term {
        let value = self.opaque_value();
        self.add(Node::IsTrue(value))
    }

    /// The position of an origin. All rounds of a loop share one.
    pub(super) fn origin(&mut self, origin: Origin) -> usize {
        let place = origin.location.as_ref().map(|at| (at.source.text().as_ptr().addr(), at.span));
        let key = (origin.kind, origin.name.clone(), place);
        self.origins.insert_full(key, origin).0
    }

    pub fn null(&mut self, origin: Origin) -> Term {
        let position = self.origin(origin);
        self.add(Node::Null(position))
    }

    pub(super) fn function(&mut self, function: &Arc<Function>) -> u32 {
        let entry = self.functions.entry(Arc::as_ptr(function).addr());
        let position = entry.index();
        entry.or_insert_with(|| function.clone());
        position as u32
    }

    pub(super) fn function_at(&self, position: u32) -> &Function {
        &self.functions[position as usize]
    }

    pub(super) fn apply(&mut self, operation: Operation, operands: &[Term]) -> Term {
        self.add(Node::Apply(operation, operands.into()))
    }

    pub(super) fn choice(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        match condition {
            Term::TRUE => then,
            Term::FALSE => otherwise,
            _ if then == otherwise => then,
            _ => self.add(Node::Choice([condition, then, otherwise])),
        }
    }

    /// The answer to a query, which `work` finds the first time.
    pub(super) fn remembered(
        &mut self,
        query: (Query, Term, Term),
        work: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        if let Some(&answer) = self.answers.get(&query) {
            return answer;
        }
        let answer = work(self);
        self.answers.insert(query, answer);
        answer
    }

    /// Applies `rule` to each value that `term` can choose. All queries but `Get` and `Length` give a condition.
    pub(super) fn in_each_arm(
        &mut self,
        query: Query,
        term: Term,
        operand: Term,
        rule: fn(&mut Self, Term, Term) -> Term,
    ) -> Term {
        let Node::Choice([condition, then, otherwise]) = *self.node(term) else {
            return rule(self, term, operand);
        };
        self.remembered((query, term, operand), |terms| {
            let [then, otherwise] = [then, otherwise].map(|arm| terms.in_each_arm(query, arm, operand, rule));
            match query {
                Query::Get | Query::Length => terms.choice(condition, then, otherwise),
                _ => terms.select(condition, then, otherwise),
            }
        })
    }

    /// The wanted terms that `parts` leads to from `root`, each once.
    fn find(
        &self,
        root: Term,
        parts: impl Fn(&Node, &mut Vec<Term>),
        is_wanted: impl Fn(Term) -> bool,
    ) -> Vec<Term> {
        let (mut pending, mut seen, mut found) = (vec![root], foldhash::HashSet::default(), Vec::new());
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                found.extend(is_wanted(term).then_some(term));
                parts(self.node(term), &mut pending);
            }
        }
        found
    }

    /// The values that a term can choose between.
    pub(super) fn arms(&self, term: Term) -> Vec<Term> {
        let arms = |node: &Node, pending: &mut Vec<Term>| {
            if let Node::Choice([_, then, otherwise]) = node {
                pending.extend([otherwise, then]);
            }
        };
        match self.node(term) {
            Node::Choice(_) => self.find(term, arms, |term| !matches!(self.node(term), Node::Choice(_))),
            _ => vec![term],
        }
    }

    /// The inputs that a term depends on.
    pub(super) fn inputs_in(&self, term: Term) -> Vec<Term> {
        let parts = |node: &Node, pending: &mut Vec<Term>| node.for_each_part(|part| pending.push(part));
        self.find(term, parts, |term| self.as_input(term).is_some())
    }
}

/// A table reads both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
