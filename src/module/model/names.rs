//! The names that a module or a plain file declares, as a tree: `var`, then `region`.

use std::borrow::Cow;

use indexmap::IndexMap;

use crate::check::undeclared;
use crate::diagnostic::{Code, Fault, Help, Span, shortlist};
use crate::syntax::{Expr, ExprKind, Reference, Step, StepKind};
use crate::text::Str;

/// The first words of references that every module has.
pub(crate) const NAMESPACES: [&str; 4] = ["local", "var", "module", "data"];

#[derive(Default)]
pub(crate) struct NameTree {
    pub slot: Option<usize>,
    pub access: Access,
    pub children: IndexMap<Str, NameTree, foldhash::fast::RandomState>,
}

/// Which steps may follow a name. Others are an error even where no run reaches them, and inside `try`.
#[derive(Clone, Copy, Default)]
pub(crate) enum Access {
    #[default]
    Free,
    OneResource,
    /// A resource with `count` or `for_each`.
    ManyResources,
    Module,
}

impl Access {
    /// What is wrong with the steps after the name, and the step at fault.
    fn misuse(self, steps: &[Step]) -> Option<(Fault, &Step)> {
        let fault = |summary| Fault::new(Code::Undeclared, summary);
        match (self, steps) {
            (Access::OneResource, [key, ..]) if literal_key(key).is_some() => {
                Some((fault("the resource has neither `count` nor `for_each`, so it takes no index"), key))
            }
            (Access::ManyResources, [name, ..]) if attribute_name(name).is_some() => {
                let fault =
                    fault("the resource has `count` or `for_each`, so an index or a key must come first");
                let help = r#"write `[0]` or `["key"]` for one instance, or `one(…[*].name)` for one that may not exist"#;
                Some((fault.help(help), name))
            }
            (Access::ManyResources | Access::Module, [key, name, ..])
                if literal_key(key).and(literal_key(name)).is_some() =>
            {
                Some((fault("the attribute of an instance must be named with a dot"), name))
            }
            _ => None,
        }
    }
}

/// The first word of an address. There a keyword is a name like any other, as for the provider `null`.
pub(crate) fn root_name(address: &Expr) -> Option<&str> {
    match &address.kind {
        ExprKind::Path(root, _) if !matches!(root.kind, ExprKind::Path(..)) => root_name(root),
        ExprKind::Name(name) => Some(name),
        ExprKind::Null => Some("null"),
        _ => None,
    }
}

/// The text of an index that is a string or a number, written out.
pub(crate) fn literal_key(step: &Step) -> Option<&str> {
    let StepKind::Index(key) = &step.kind else { return None };
    if let ExprKind::String(text) | ExprKind::Number(text) = &key.kind { Some(text) } else { None }
}

/// Fails unless a reference to `count` or `each` goes on with one of its attributes.
pub(crate) fn check_instance_symbol(reference: Reference<'_>) -> Result<(), (Fault, Span)> {
    let attributes: &[&str] = if reference.root == "count" { &["index"] } else { &["key", "value"] };
    let (fault, step) = match reference.steps.first().map(|step| (attribute_name(step), step)) {
        Some((Some(name), _)) if attributes.contains(&name) => return Ok(()),
        Some((Some(name), step)) => (undeclared("there is no such attribute", name, attributes), step.span),
        _ => (incomplete(attributes[0]), reference.span),
    };
    Err((fault, reference.span.to(step)))
}

fn incomplete(example: &str) -> Fault {
    Fault::new(Code::Undeclared, "the reference is incomplete")
        .detail(format_args!("a dot and a name must follow, such as `.{example}`"))
}

pub(crate) fn attribute_name(step: &Step) -> Option<&str> {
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
        if self.children.is_empty() {
            return None;
        }
        // A name in the source is not yet in normal form.
        self.children.get(name).or_else(|| (!name.is_ascii()).then(|| self.children.get(&Str::from(name)))?)
    }

    /// The children that `wrong` may have been meant for.
    pub fn near(&self, wrong: &str) -> Vec<Cow<'_, str>> {
        shortlist(wrong, self.children.keys(), |name| self.children.contains_key(name))
    }

    /// The node that a reference leads to, and how many steps lead there.
    fn descend(&self, reference: Reference<'_>) -> Option<(&NameTree, usize)> {
        let mut node = self.child(reference.root).or_else(|| self.is_long_form(reference).then_some(self))?;
        let mut steps = 0;
        while let Some(child) = reference.steps.get(steps).and_then(|step| node.follow(step)) {
            (node, steps) = (child, steps + 1);
        }
        Some((node, steps))
    }

    /// Whether it is `resource.TYPE.NAME`, which means `TYPE.NAME`.
    fn is_long_form(&self, reference: Reference<'_>) -> bool {
        let is_type =
            |name| !NAMESPACES.contains(&name) && self.child(name).is_none_or(|node| node.slot.is_none());
        reference.root == "resource" && reference.steps.first().and_then(attribute_name).is_some_and(is_type)
    }

    /// Only a value, such as a plain file's block, can be indexed. A namespace cannot.
    fn follow(&self, step: &Step) -> Option<&NameTree> {
        self.child(attribute_name(step).or(self.slot.and(literal_key(step)))?)
    }

    /// The slot that a reference starts with, and how many of its steps belong to the name.
    pub fn find(&self, reference: Reference<'_>) -> Option<(usize, usize)> {
        let (node, steps) = self.descend(reference)?;
        node.slot.filter(|_| node.access.misuse(&reference.steps[steps..]).is_none()).zip(Some(steps))
    }

    /// Why [`NameTree::find`] finds nothing, and the part of the reference that is at fault.
    pub fn explain(&self, reference: Reference<'_>) -> (Fault, Span) {
        let root = reference.root;
        let Some((node, steps)) = self.descend(reference) else {
            return (self.unknown_root(reference), reference.span);
        };
        if let Some((fault, step)) = node.access.misuse(&reference.steps[steps..]) {
            return (fault, reference.span.to(step.span));
        }
        let next = reference.steps.get(steps);
        let Some((name, step)) = next.and_then(attribute_name).zip(next) else {
            let example = node.children.keys().next().map_or("name", Str::as_str);
            let span =
                reference.steps[..steps].last().map_or(reference.span, |step| reference.span.to(step.span));
            return (incomplete(example), span);
        };
        let summary = match root {
            "var" => "the variable is not declared",
            "local" => "the local is not declared",
            "module" => "the module call is not declared",
            "data" => "the data source is not declared",
            "path" | "terraform" | "tofu" => "there is no such attribute",
            _ => "the resource is not declared",
        };
        let fault = undeclared(summary, name, node.near(name));
        let elsewhere = self.namespace_of(name).filter(|other| *other != root);
        (
            fault.maybe_help(elsewhere.map(|other| format!("there is a `{other}.{name}`"))),
            reference.span.to(step.span),
        )
    }

    fn unknown_root(&self, Reference { root, steps, .. }: Reference<'_>) -> Fault {
        let misplaced = |summary| Fault::new(Code::Undeclared, summary);
        match (root, self.namespace_of(root)) {
            ("count", None) => {
                misplaced("`count` exists only in the other arguments of a block that sets `count`")
            }
            ("each", None) => misplaced("`each` exists only in a block that sets `for_each`"),
            ("self", None) => {
                misplaced("`self` exists only in a provisioner, a connection or a postcondition")
            }
            (_, Some(namespace)) => undeclared::<&str>("the name is not declared", root, [])
                .help(Help::did_you_mean(root, &format!("{namespace}.{root}"))),
            // Every resource type starts with its provider's name and an underscore.
            _ if let Some(name) = steps.first().and_then(attribute_name)
                && root.contains('_')
                && self.get(&["path", "module"]).is_some() =>
            {
                let types = self.near(root).into_iter().filter(|known| known.contains('_'));
                undeclared("the resource is not declared", root, types)
                    .detail(format_args!("there is no `resource \"{root}\" \"{name}\"`"))
            }
            _ => undeclared("the name is not declared", root, self.near(root)),
        }
    }

    pub fn namespace_of(&self, name: &str) -> Option<&'static str> {
        NAMESPACES.into_iter().find(|namespace| self.get(&[namespace, name]).is_some())
    }
}
