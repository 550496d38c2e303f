//! `lifecycle`, provisioners, and the data source of a `check`.

use super::{Rules, invalid};
use crate::diagnostic::{Code, Fault, suggest};
use crate::module::load::address::{Segment, addresses, segments};
use crate::module::model::{Argument, Kind, MergedBlock, Slot, SourceExpr, attribute_name, literal_key};
use crate::schema::language::PROVISIONER_TYPES;
use crate::syntax::{self, Expr, ExprKind, Reference};

impl Rules<'_> {
    pub(super) fn lifecycle(&mut self, slot: Slot, resource: &MergedBlock) {
        self.provisioners(resource);
        self.provisioner_cycle(slot, resource);
        let Some(lifecycle) = resource.block("lifecycle").filter(|_| resource.is("resource")) else { return };
        if let Some(ignored) = lifecycle.argument("ignore_changes") {
            self.ignored_changes(ignored);
        }
        // Linking has reported a list that is malformed.
        let triggers = lifecycle.argument("replace_triggered_by");
        for trigger in triggers.and_then(|list| addresses(list, false, self.limits).ok()).unwrap_or_default()
        {
            self.trigger(resource, &trigger);
        }
        for list in lifecycle.blocks_of("action_trigger").filter_map(|trigger| trigger.argument("actions")) {
            let actions = self.report(addresses(list, false, self.limits));
            actions.into_iter().flatten().for_each(|action| self.action(&action));
        }
    }

    fn ignored_changes(&mut self, list: &Argument) {
        let is_all = matches!(&list.value.expr.kind, ExprKind::Name(word) if word == "all");
        if !is_all && let Err(error) = addresses(list, true, self.limits) {
            let is_wildcard = error.location().is_some_and(|at| at.source.slice(at.span) == "\"*\"");
            self.errors.push(if is_wildcard {
                error.with_help("write `ignore_changes = all`")
            } else {
                error
            });
        }
    }

    fn trigger(&mut self, resource: &MergedBlock, trigger: &SourceExpr) {
        let references = syntax::references(&trigger.expr);
        let is_managed = |reference: &Reference<'_>| {
            let target =
                self.blueprint.target(*reference).map(|target| &self.blueprint.definitions[target.slot]);
            target.is_none_or(|definition| matches!(definition.kind, Kind::Resource(_) | Kind::Broken(_)))
                && !matches!(reference.root, "each" | "count")
        };
        let is_own_key = |reference: &Reference<'_>| match (
            reference.root,
            reference.steps.first().and_then(attribute_name),
        ) {
            ("count", Some("index")) => resource.get("count").is_some(),
            ("each", Some("key")) => resource.get("for_each").is_some(),
            _ => false,
        };
        if !references.first().is_some_and(is_managed) {
            self.refuse(
                "only a resource, or an attribute of one, can trigger a replacement",
                trigger.location(),
            );
        } else if !references[1..].iter().all(is_own_key) {
            self.refuse(
                "a trigger's key can use only the block's `count.index` or `each.key`",
                trigger.location(),
            );
        }
    }

    fn action(&mut self, action: &SourceExpr) {
        let Some([Segment { name: "action", .. }, kind, name]) =
            segments(&action.expr).as_deref().and_then(|all| all.as_array()).copied()
        else {
            return self.refuse("an action's address is `action.TYPE.NAME`", action.location());
        };
        let address = format!("action.{}.{}", kind.name, name.name);
        if !self.blueprint.blocks.iter().any(|block| block.is("action") && block.address() == address) {
            self.errors
                .push(Fault::new(Code::Undeclared, "the action is not declared").at(action.location()));
        }
    }

    /// Checks the provisioners of a `resource` or a `removed` block.
    pub(super) fn provisioners(&mut self, owner: &MergedBlock) {
        for provisioner in owner.blocks_of("provisioner").filter(|block| block.schema.is_some()) {
            if let [kind] = &provisioner.labels[..]
                && !PROVISIONER_TYPES.contains(&kind.text.as_str())
            {
                let fault = invalid("there is no such provisioner")
                    .maybe_help(suggest(&kind.text, PROVISIONER_TYPES));
                self.errors.push(fault.at(provisioner.source.at(kind.span)));
            }
            let connections = || provisioner.blocks_of("connection").chain(owner.blocks_of("connection"));
            if let Some(first) =
                connections().next().filter(|_| connections().all(|block| block.get("host").is_none()))
            {
                self.errors.push(first.lacks(&["host"]));
            }
            self.exclusive_arguments(provisioner);
            if runs_on_destroy(provisioner) {
                connections().chain([provisioner]).for_each(|block| self.only_own_names(block));
            }
        }
    }

    /// `file` and `remote-exec` each take exactly one of several arguments.
    fn exclusive_arguments(&mut self, provisioner: &MergedBlock) {
        let choices: &[&str] = match provisioner.name() {
            _ if provisioner.is_broken || provisioner.block("_").is_some() => return,
            "file" => &["source", "content"],
            "remote-exec" => &["inline", "script", "scripts"],
            _ => return,
        };
        let given = Vec::from_iter(choices.iter().filter_map(|name| provisioner.get(name)));
        // A null counts as left out, and a conditional or a local may turn out to be null.
        let is_surely_set = |written: &&&SourceExpr| {
            !matches!(written.expr.kind, ExprKind::Null | ExprKind::Conditional(_))
                && syntax::references(&written.expr).iter().all(|reference| reference.root != "local")
        };
        let second = given.iter().filter(is_surely_set).nth(1).map(|written| written.location());
        if let Some(location) = second.or(given.is_empty().then(|| provisioner.location())) {
            let fault = invalid("the provisioner takes exactly one of several arguments")
                .detail(format_args!("set one of `{}`", choices.join("`, `")));
            self.errors.push(fault.at(location));
        }
    }

    /// Whatever else a provisioner could name may be gone by the time that its resource is destroyed.
    fn only_own_names(&mut self, block: &MergedBlock) {
        let is_own = |reference: &Reference<'_>| {
            matches!(reference.root, "self" | "path" | "terraform" | "tofu" | "count")
                || (reference.root == "each"
                    && reference.steps.first().and_then(attribute_name) == Some("key"))
        };
        for Argument { value, .. } in block.values() {
            if let Some(other) = syntax::references(&value.expr).iter().find(|reference| !is_own(reference)) {
                let summary = "on destroy, a provisioner can use only `self`, `count.index` and `each.key`";
                self.refuse(summary, value.source.at(other.span));
            }
        }
    }

    /// A provisioner runs as a part of its instance, so two instances cannot wait for each other.
    fn provisioner_cycle(&mut self, slot: Slot, resource: &MergedBlock) {
        let blocks = resource.blocks_of("provisioner").chain(resource.blocks_of("connection"));
        let mut first_key = None;
        for Argument { value, .. } in blocks.flat_map(|block| block.values()) {
            for reference in syntax::references(&value.expr) {
                let Some(own) = self.blueprint.target(reference).filter(|target| target.slot == slot) else {
                    continue;
                };
                let waits_for_another = match reference.steps.get(own.steps).and_then(literal_key) {
                    Some(key) => *first_key.get_or_insert(key) != key,
                    None => has_several_instances(resource),
                };
                if waits_for_another {
                    let fault = Fault::new(Code::Cycle, "the instances' provisioners wait for each other");
                    return self.errors.push(fault.help("use `self`").at(value.source.at(reference.span)));
                }
            }
        }
    }

    pub(super) fn check_block(&mut self, check: &MergedBlock) {
        for data in check.blocks_of("data") {
            let repeats = data.argument("count").or(data.argument("for_each")).map(Argument::location);
            if let Some(location) = repeats.or(data.block("lifecycle").map(MergedBlock::location)) {
                self.refuse("a check's data source has one instance, and no `lifecycle`", location);
            }
            self.scoped_data_source(check, data);
        }
    }

    /// Only its own `check` block can use a data source inside one.
    fn scoped_data_source(&mut self, check: &MergedBlock, data: &MergedBlock) {
        let [kind, name] = &data.labels[..] else { return };
        let blueprint = self.blueprint;
        let own = blueprint.names.get(&["data", &kind.text, &name.text]).and_then(|node| node.slot);
        for block in blueprint.blocks.iter().filter(|block| !std::ptr::eq(&***block, check)) {
            block.for_each_argument(&mut |Argument { value, .. }| {
                for found in syntax::references(&value.expr).into_iter().filter(|found| found.root == "data")
                {
                    if own.is_some() && blueprint.target(found).map(|target| target.slot) == own {
                        self.refuse(
                            "only its `check` block can use this data source",
                            value.source.at(found.span),
                        );
                    }
                }
            });
        }
    }
}

/// Whether `count` or `for_each` is written out, and asks for more than one instance.
fn has_several_instances(resource: &MergedBlock) -> bool {
    fn has_several(expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Number(count) => count.parse::<u64>().is_ok_and(|count| count > 1),
            ExprKind::Object(items) => items.len() > 1,
            ExprKind::Tuple(items) => items.windows(2).any(|pair| pair[0].kind != pair[1].kind),
            ExprKind::Call(call) => {
                call.name.text == "toset" && call.arguments.first().is_some_and(has_several)
            }
            _ => false,
        }
    }
    resource.get("count").or(resource.get("for_each")).is_some_and(|written| has_several(&written.expr))
}

pub(super) fn runs_on_destroy(provisioner: &MergedBlock) -> bool {
    let when = provisioner.get("when").map(|when| &when.expr.kind);
    matches!(when, Some(ExprKind::Name(word) | ExprKind::String(word)) if word == "destroy")
}
