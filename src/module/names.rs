//! The names that a module or a plain file declares, as a tree: `var`, then `region`.

use indexmap::IndexMap;

use crate::check::undeclared;
use crate::diagnostic::{Code, Fault, Span};
use crate::syntax::{Reference, Step, StepKind};
use crate::types::Str;

#[derive(Default)]
pub(super) struct NameTree {
    pub slot: Option<usize>,
    pub children: IndexMap<Str, NameTree, foldhash::fast::RandomState>,
}

pub(super) fn attribute_name(step: &Step) -> Option<&str> {
    if let StepKind::Attribute(name) = &step.kind { Some(name) } else { None }
}

impl NameTree {
    /// The node at `path`, made if need be.
    pub fn entry(&mut self, path: &[&str]) -> &mut NameTree {
        path.iter().fold(self, |node, name| node.children.entry(Str::from(*name)).or_default())
    }

    pub fn get(&self, path: &[&str]) -> Option<&NameTree> {
        path.iter().try_fold(self, |node, name| node.child(name))
    }

    fn child(&self, name: &str) -> Option<&NameTree> {
        self.children.get(name).or_else(|| self.children.get(&Str::from(name)))
    }

    /// The node that a reference leads to, and how many steps lead there.
    fn descend(&self, reference: Reference<'_>) -> Option<(&NameTree, usize)> {
        // `resource.TYPE.NAME` is the long form of `TYPE.NAME`.
        let mut node = self.child(reference.root).or((reference.root == "resource").then_some(self))?;
        let mut steps = 0;
        while let Some(child) =
            reference.steps.get(steps).and_then(attribute_name).and_then(|name| node.child(name))
        {
            (node, steps) = (child, steps + 1);
        }
        Some((node, steps))
    }

    /// The slot that a reference starts with, and how many of its steps belong to the name.
    pub fn find(&self, reference: Reference<'_>) -> Option<(usize, usize)> {
        self.descend(reference).and_then(|(node, steps)| Some((node.slot?, steps)))
    }

    /// Why [`NameTree::find`] finds nothing, and the part of the reference that is at fault.
    pub fn explain(&self, reference: Reference<'_>) -> (Fault, Span) {
        let root = reference.root;
        let Some((node, steps)) = self.descend(reference) else {
            return (self.unknown_root(root), reference.span);
        };
        let next = reference.steps.get(steps);
        let Some((name, step)) = next.and_then(attribute_name).zip(next) else {
            let example = node.children.keys().next().map_or("name", Str::as_str);
            let span =
                reference.steps[..steps].last().map_or(reference.span, |step| reference.span.to(step.span));
            let fault = Fault::new(Code::Undeclared, "the reference is incomplete");
            return (fault.detail(format_args!("a dot and a name must follow, such as `.{example}`")), span);
        };
        let summary = match root {
            "var" => "the variable is not declared",
            "local" => "the local is not declared",
            "module" => "the module call is not declared",
            "data" => "the data source is not declared",
            "path" | "terraform" | "tofu" => "there is no such attribute",
            _ => "the resource is not declared",
        };
        let fault = undeclared(summary, name, node.children.keys());
        let elsewhere = self.namespace_of(name).filter(|other| *other != root);
        (
            fault.maybe_help(elsewhere.map(|other| format!("there is a `{other}.{name}`"))),
            reference.span.to(step.span),
        )
    }

    fn unknown_root(&self, root: &str) -> Fault {
        let misplaced = |summary| Fault::new(Code::Undeclared, summary);
        match (root, self.namespace_of(root)) {
            ("count", None) => misplaced("`count` exists only in a block that sets `count`"),
            ("each", None) => misplaced("`each` exists only in a block that sets `for_each`"),
            ("self", None) => {
                misplaced("`self` exists only in a provisioner, a connection or a postcondition")
            }
            (_, Some(namespace)) => undeclared::<&str>("the name is not declared", root, [])
                .help(format_args!("did you mean `{namespace}.{root}`?")),
            _ => undeclared("the name is not declared", root, self.children.keys()),
        }
    }

    pub fn namespace_of(&self, name: &str) -> Option<&'static str> {
        ["local", "var", "module", "data"]
            .into_iter()
            .find(|namespace| self.get(&[namespace, name]).is_some())
    }
}
