//! The addresses that `moved`, `removed`, `import` and a test's overrides name.

use super::invalid;
use crate::diagnostic::{Diagnostic, Location};
use crate::module::load::address::{Segment, segments};
use crate::module::model::{Blueprint, Definition, SourceExpr};

/// The address of a module call or a resource, or of one instance, from the module that writes it.
pub(super) struct Endpoint<'a> {
    pub calls: Vec<Segment<'a>>,
    /// The resource's type, with `data` or `ephemeral` before it if it has one, and its name.
    pub resource: Option<(Vec<&'a str>, Segment<'a>)>,
    pub location: Location,
}

impl<'a> Endpoint<'a> {
    pub fn read(written: &'a SourceExpr) -> Result<Self, Diagnostic> {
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

    pub fn segments(&self) -> impl Iterator<Item = Segment<'a>> {
        self.calls.iter().copied().chain(self.resource.as_ref().map(|(_, name)| *name))
    }

    /// `data` or `ephemeral`, if it names such a resource.
    pub fn mode(&self) -> Option<&'a str> {
        self.resource.as_ref().filter(|(words, _)| words.len() == 2).map(|(words, _)| words[0])
    }

    pub fn has_key(&self) -> bool {
        self.segments().last().is_some_and(|last| last.key.is_some())
    }

    /// A text that is the same for equal addresses, and not meant to be shown. A computed key gives `None`.
    pub fn identity(&self) -> Option<String> {
        let word = |word: Segment<'_>| match word.key {
            None => Some(word.name.to_owned()),
            Some(key) => Some(format!("{}[{:?}]", word.name, word.literal_key().map(|_| &key.kind)?)),
        };
        let words = self.segments().map(word).collect::<Option<Vec<_>>>()?;
        Some(format!("{words:?} {:?}", self.resource.as_ref().map(|(kind, _)| kind)))
    }

    /// What it names: `Err` if that is not declared, and `Ok(None)` if a module on the way is not at hand.
    pub fn find<'m>(&self, mut module: &'m Blueprint) -> Result<Option<&'m Definition>, ()> {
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
