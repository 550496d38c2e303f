//! `moved`, `removed` and `import`.

use super::lifecycle::runs_on_destroy;
use super::{Rules, invalid};
use crate::diagnostic::{Code, Diagnostic, Fault, Location};
use crate::module::load::address::{Segment, segments};
use crate::module::model::{Blueprint, Definition, MergedBlock, Mode, SourceExpr};
use crate::syntax::ExprKind;

/// The address of a module call or a resource, or of one instance, from the module that writes it.
struct Endpoint<'a> {
    calls: Vec<Segment<'a>>,
    /// The resource's type, with `data` or `ephemeral` before it if it has one, and its name.
    resource: Option<(Vec<&'a str>, Segment<'a>)>,
    location: Location,
}

impl<'a> Endpoint<'a> {
    fn read(written: &'a SourceExpr) -> Result<Self, Diagnostic> {
        let malformed = || {
            let help =
                "write it as `aws_vpc.main`, `module.network` or `module.app[\"web\"].aws_vpc.main[0]`";
            invalid("this is not the address of a resource or a module").help(help).at(written.location())
        };
        let all = segments(&written.expr).ok_or_else(malformed)?;
        let (mut calls, mut rest) = (Vec::new(), &all[..]);
        while let [Segment { name: "module", key: None }, call, after @ ..] = rest {
            calls.push(*call);
            rest = after;
        }
        let resource = match rest {
            [] => None,
            [words @ .., name] if !name.name.is_empty() && words.iter().all(|word| word.key.is_none()) => {
                match Vec::from_iter(words.iter().map(|word| word.name))[..] {
                    ["data" | "ephemeral" | "module" | "var" | "local"] => return Err(malformed()),
                    ["resource", kind] | [kind] => Some((vec![kind], *name)),
                    [mode @ ("data" | "ephemeral"), kind] => Some((vec![mode, kind], *name)),
                    _ => return Err(malformed()),
                }
            }
            _ => return Err(malformed()),
        };
        Ok(Self { calls, resource, location: written.location() })
    }

    fn segments(&self) -> impl Iterator<Item = Segment<'a>> {
        self.calls.iter().copied().chain(self.resource.as_ref().map(|(_, name)| *name))
    }

    /// `data` or `ephemeral`, if it names such a resource.
    fn mode(&self) -> Option<&'a str> {
        self.resource.as_ref().filter(|(words, _)| words.len() == 2).map(|(words, _)| words[0])
    }

    fn has_key(&self) -> bool {
        self.segments().last().is_some_and(|last| last.key.is_some())
    }

    /// The address as text, unless it has a computed key.
    fn text(&self) -> Option<String> {
        let word = |word: Segment<'_>| match word.key {
            None => Some(word.name.to_owned()),
            Some(key) => Some(format!("{}[{:?}]", word.name, word.literal_key().map(|_| &key.kind)?)),
        };
        let words = self.segments().map(word).collect::<Option<Vec<_>>>()?;
        Some(format!("{words:?} {:?}", self.resource.as_ref().map(|(kind, _)| kind)))
    }

    /// What it names: `Err` if that is not declared, and `Ok(None)` if a module on the way is not at hand.
    fn find<'m>(&self, mut module: &'m Blueprint) -> Result<Option<&'m Definition>, ()> {
        let find = |module: &Blueprint, path: &[&str]| match module.names.get(path).and_then(|node| node.slot)
        {
            None if module.unread.is_empty() => Err(()),
            slot => Ok(slot),
        };
        for (index, call) in self.calls.iter().enumerate() {
            let Some(slot) = find(module, &["module", call.name])? else { return Ok(None) };
            if self.resource.is_none() && index + 1 == self.calls.len() {
                return Ok(Some(&module.definitions[slot]));
            }
            let Some(call) = module.call(slot) else { return Ok(None) };
            module = &call.child;
        }
        let Some((kind, name)) = &self.resource else { return Ok(None) };
        Ok(find(module, &[&kind[..], &[name.name]].concat())?.map(|slot| &module.definitions[slot]))
    }
}

/// The first place of each address, to find those that stand twice.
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
            _ if !block.is("import") && endpoint.text().is_none() => {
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
        } else if from.text() == to.text() {
            self.refuse("it is moved to the address that it has", block.location());
        } else if is_whole
            && let Ok(Some(declared)) = from.find(self.blueprint)
            && from.resource.is_some()
        {
            self.still_declared("what is moved is still declared at its old address", declared, &from);
        } else {
            // Validation accepts these, and only a plan refuses them.
            let forks = repeated(sources, &from, to.text(), "one address is moved to two places");
            let joins = repeated(targets, &to, from.text(), "two addresses are moved to one place");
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
    let (first, earlier) = seen.insert(endpoint.text()?, (endpoint.location.clone(), partner.clone()))?;
    let fault = Fault::new(Code::Duplicate, summary).related(first, "it stands here too");
    (earlier != partner || partner.is_none()).then(|| fault.at(endpoint.location.clone()))
}

fn takes_key(repetition: &Option<(Mode, SourceExpr)>) -> bool {
    matches!(repetition, Some((Mode::Count | Mode::ForEach, _)))
}
