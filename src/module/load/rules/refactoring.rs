//! `moved`, `removed` and `import`.

use super::endpoint::Endpoint;
use super::lifecycle::runs_on_destroy;
use super::{Rules, invalid};
use crate::diagnostic::{Code, Diagnostic, Fault, Location};
use crate::module::model::{Definition, MergedBlock, Mode, SourceExpr};
use crate::syntax::ExprKind;

/// The last place of each address, with the other end of its `moved` block, to find those that stand twice.
type Seen = foldhash::HashMap<String, (Location, Option<String>)>;

impl<'a> Rules<'a> {
    pub(super) fn refactoring(&mut self) {
        let (mut sources, mut targets, mut imported) = Default::default();
        self.blocks_of("moved").for_each(|block| _ = self.moved(block, &mut sources, &mut targets));
        self.blocks_of("removed").for_each(|block| _ = self.removed(block));
        self.blocks_of("import").for_each(|block| _ = self.import(block, &mut imported));
    }

    fn endpoint(&mut self, block: &'a MergedBlock, name: &str) -> Option<Endpoint<'a>> {
        let written = block.get(name).filter(|written| !matches!(written.expr.kind, ExprKind::Error(_)))?;
        let endpoint = self.report(Endpoint::read(written))?;
        let summary = match endpoint.mode() {
            _ if !block.is("import") && endpoint.identity().is_none() => {
                "the keys in this address must be written out"
            }
            Some("ephemeral") => "an ephemeral resource is never in the state",
            Some(_) if !block.is("moved") => "this block cannot name a data source",
            _ => return Some(endpoint),
        };
        self.refuse(summary, endpoint.location);
        None
    }

    fn moved(&mut self, block: &'a MergedBlock, sources: &mut Seen, targets: &mut Seen) -> Option<()> {
        let (from, to) = (self.endpoint(block, "from"), self.endpoint(block, "to"));
        let (from, to) = (from?, to?);
        let is_whole = !from.has_key() && !to.has_key() && from.calls.iter().all(|call| call.key.is_none());
        if from.resource.is_some() != to.resource.is_some() {
            self.refuse("a resource can move only to a resource, and a module to a module", block.location());
        } else if from.identity() == to.identity() {
            self.refuse("it is moved to the address that it has", block.location());
        } else if is_whole
            && let Ok(Some(declared)) = from.find(self.blueprint)
            && from.resource.is_some()
        {
            self.still_declared("what is moved is still declared at its old address", declared, &from);
        } else {
            // Validation accepts these, and only a plan refuses them.
            let forks = repeated(sources, &from, to.identity(), "one address is moved to two places");
            let joins = repeated(targets, &to, from.identity(), "two addresses are moved to one place");
            self.errors.extend(forks.or(joins).map(Diagnostic::into_warning));
        }
        Some(())
    }

    fn removed(&mut self, block: &'a MergedBlock) -> Option<()> {
        self.provisioners(block);
        if let Some(early) = block.blocks_of("provisioner").find(|provisioner| !runs_on_destroy(provisioner))
        {
            self.refuse("a provisioner of what is removed needs `when = destroy`", early.location());
        }
        let from = self.endpoint(block, "from")?;
        if from.segments().any(|word| word.key.is_some()) {
            self.refuse(
                "only a whole resource or module call can be removed, and no instance",
                from.location,
            );
        } else if from.resource.is_none() && block.block("provisioner").is_some() {
            self.refuse("a module that is removed has no provisioners", block.location());
        } else if let Ok(Some(declared)) = from.find(self.blueprint) {
            self.still_declared("what is removed is still declared", declared, &from);
        }
        Some(())
    }

    fn import(&mut self, block: &'a MergedBlock, imported: &mut Seen) -> Option<()> {
        self.provider_argument(block);
        match (block.argument("id"), block.argument("identity")) {
            (None, None) => self.errors.push(block.lacks(&["id"])),
            (Some(_), Some(second)) => {
                self.refuse("an import takes `id` or `identity`, not both", second.location())
            }
            _ => {}
        }
        let to = self.endpoint(block, "to")?;
        if let Some(provider) = block.argument("provider").filter(|_| !to.calls.is_empty()) {
            self.refuse("an import into a child module cannot choose its provider", provider.location());
        }
        match to.find(self.blueprint) {
            _ if to.resource.is_none() => {
                self.refuse("an import's target must be a resource", to.location.clone())
            }
            Err(()) => {
                let fault = Fault::new(Code::Undeclared, "the import's target is not declared")
                    .note("a plan fails, unless it is asked to generate the configuration");
                self.errors.push(fault.at(to.location.clone()).into_warning());
            }
            Ok(Some(declared))
                if let Some(repetition) = declared.kind.repetition()
                    && takes_key(repetition) != to.has_key() =>
            {
                let fault = invalid("the address has a key only if its resource has `count` or `for_each`");
                self.errors.push(fault.at(to.location.clone()));
            }
            Ok(Some(declared)) => self.same_provider(block, declared),
            Ok(None) => {}
        }
        self.errors.extend(repeated(imported, &to, None, "the instance is imported twice"));
        Some(())
    }

    fn still_declared(&mut self, summary: &'static str, declared: &Definition, endpoint: &Endpoint<'_>) {
        let fault = declared
            .location
            .iter()
            .fold(invalid(summary), |fault, at| fault.related(at.clone(), "it is here"));
        self.errors.push(fault.at(endpoint.location.clone()));
    }

    /// An import that names a provider must name the one that its resource does.
    fn same_provider(&mut self, import: &MergedBlock, resource: &Definition) {
        let Some((chosen, resource)) = import.get("provider").zip(resource.block.as_ref()) else { return };
        let mut name = |written: &SourceExpr| Some(self.reference(written, &written.expr)?.configuration);
        if name(chosen).is_some_and(|chosen| resource.get("provider").and_then(name) != Some(chosen)) {
            self.refuse("the import and its resource must name the same provider", chosen.location());
        }
    }
}

/// The error of an address that was seen before, unless it had the same `partner` there.
fn repeated(
    seen: &mut Seen,
    endpoint: &Endpoint<'_>,
    partner: Option<String>,
    summary: &'static str,
) -> Option<Diagnostic> {
    let (first, earlier) = seen.insert(endpoint.identity()?, (endpoint.location.clone(), partner.clone()))?;
    let fault = Fault::new(Code::Duplicate, summary).related(first, "it stands here too");
    (earlier != partner || partner.is_none()).then(|| fault.at(endpoint.location.clone()))
}

fn takes_key(repetition: &Option<(Mode, SourceExpr)>) -> bool {
    matches!(repetition, Some((Mode::Count | Mode::ForEach, _)))
}
