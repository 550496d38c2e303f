//! Providers' names, sources and aliases, and the references to their configurations.

use super::{Rules, invalid};
use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Location, suggest};
use crate::module::load::address::{segments, unquoted};
use crate::module::load::requirements::{entries, field};
use crate::module::model::{Argument, Blueprint, MergedBlock, SourceExpr, constant};
use crate::providers::Address;
use crate::schema::Constraint;
use crate::syntax::{self, Expr, ExprKind, Item};
use crate::types::Type;

/// `aws`, `aws.west` or `aws.region[each.key]`.
pub(super) struct ProviderReference {
    pub name: String,
    /// The name, and the alias if it has one.
    pub configuration: String,
    pub has_key: bool,
    pub location: Location,
}

impl ProviderReference {
    pub fn has_alias(&self) -> bool {
        self.name != self.configuration
    }
}

impl Rules<'_> {
    /// Checks one entry of `required_providers`.
    pub(super) fn requirement(&mut self, entry: &Argument) {
        let (name, value) = (entry.name.text.as_str(), &entry.value);
        match &value.expr.kind {
            ExprKind::Object(items) => {
                self.provider_name(name, entry.location());
                items.iter().for_each(|item| self.requirement_field(entry, item));
            }
            ExprKind::String(_) | ExprKind::Number(_) => {
                self.provider_name(&name.to_lowercase(), entry.location());
                self.constraint_text(value, &value.expr);
            }
            ExprKind::Error(_) => {}
            _ => self.refuse("a required provider must be an object that is written out", value.location()),
        }
    }

    fn requirement_field(&mut self, entry: &Argument, Item { key, value, .. }: &Item) {
        let (source, known) = (&entry.value.source, ["source", "version", "configuration_aliases"]);
        match &key.kind {
            ExprKind::String(field) if field == "version" => self.constraint_text(&entry.value, value),
            ExprKind::String(field) if field == "source" => {
                let text = constant::evaluate(value, source, self.limits).ok();
                let outcome = check_source(text.as_ref().and_then(|text| text.as_str()).unwrap_or_default());
                self.report(outcome.map_err(|fault| fault.at(source.at(value.span))));
            }
            ExprKind::String(field) if field == "configuration_aliases" => {
                let ExprKind::Tuple(aliases) = &value.kind else {
                    return self.refuse("`configuration_aliases` must be a list", source.at(value.span));
                };
                for alias in aliases {
                    if let Some(alias) = self.reference(&entry.value, alias)
                        && alias.name != entry.name.text.as_str()
                    {
                        self.refuse("the alias belongs to another provider", alias.location);
                    }
                }
            }
            ExprKind::String(field) if field == "//" => {}
            other => {
                let help = if let ExprKind::String(field) = other { suggest(field, known) } else { None };
                let fault =
                    invalid("a required provider has only `source`, `version` and `configuration_aliases`");
                self.errors.push(fault.maybe_help(help).at(source.at(key.span)));
            }
        }
    }

    fn constraint_text(&mut self, around: &SourceExpr, expr: &Expr) {
        let value = constant::evaluate(expr, &around.source, self.limits);
        let Some(value) = self.report(value) else { return };
        let text = value.convert(&Type::String).ok();
        if let Err(fault) = Constraint::parse(text.as_ref().and_then(|text| text.as_str()).unwrap_or("?")) {
            self.errors.push(fault.at(around.source.at(expr.span)));
        }
    }

    pub(super) fn provider_name(&mut self, name: &str, location: Location) {
        if !is_provider_name(name) || name.chars().any(char::is_uppercase) {
            let help = "use lower-case letters, digits and single dashes between them";
            self.errors.push(invalid("this is not a provider's name").help(help).at(location));
        }
    }

    pub(super) fn provider_block(&mut self, block: &MergedBlock) {
        self.provider_name(block.name(), block.location());
        self.version_constraint(block, "version");
        match (block.get("alias"), block.get("for_each")) {
            (Some(alias), _) if alias.literal_text().is_some_and(|text| !syntax::is_identifier(text)) => {
                self.refuse("the alias is not an identifier", alias.location());
            }
            (None, Some(for_each)) => {
                self.refuse("a provider with `for_each` needs an `alias`", for_each.location())
            }
            _ => {}
        }
    }

    /// Checks the provider that a resource or an import names, or that its type implies.
    pub(super) fn provider_argument(&mut self, block: &MergedBlock) {
        match (block.get("provider"), block.labels.first()) {
            (Some(written), _) => {
                if let Some(reference) = self.reference(written, &written.expr) {
                    self.configuration(&reference);
                }
            }
            (None, Some(kind)) if !kind.text.split('_').next().is_some_and(is_provider_name) => {
                self.refuse("the type does not start with a provider's name", block.source.at(kind.span));
            }
            _ => {}
        }
    }

    /// Reads the reference `expr`, which is a part of `around`.
    pub(super) fn reference(&mut self, around: &SourceExpr, expr: &Expr) -> Option<ProviderReference> {
        let reference = self.report(read_reference(&unquoted(around, expr, self.limits))?)?;
        let before = self.errors.len();
        self.provider_name(&reference.name, reference.location.clone());
        (self.errors.len() == before).then_some(reference)
    }

    /// Checks that this module has the configuration that a reference names, and that its key is right.
    pub(super) fn configuration(&mut self, reference: &ProviderReference) {
        let block = configurations(self.blueprint).find(|(name, _)| *name == reference.configuration);
        let location = reference.location.clone();
        let is_demanded = || {
            configuration_aliases(self.blueprint)
                .iter()
                .any(|alias| alias.configuration == reference.configuration)
        };
        if reference.has_alias() && block.is_none() && !is_demanded() && self.blueprint.unread.is_empty() {
            let known = configurations(self.blueprint)
                .filter_map(|(name, _)| Some(name.split_once('.')?.1.to_owned()));
            let fault = Fault::new(Code::Undeclared, "there is no such provider configuration")
                .detail(format_args!(
                    "no `provider` block is `{}`, and no caller passes it",
                    reference.configuration
                ))
                .maybe_help(suggest(&reference.configuration[reference.name.len() + 1..], known));
            self.undeclared_aliases.push((reference.configuration.clone(), fault.at(location.clone())));
        }
        match (block.is_some_and(|(_, block)| block.get("for_each").is_some()), reference.has_key) {
            (true, false) => self.refuse("the provider has `for_each`, so a key must follow", location),
            (false, true) => self.refuse("the provider has no `for_each`, so it takes no key", location),
            _ => {}
        }
    }
}

/// Gives `None` if the expression has a syntax error.
fn read_reference(written: &SourceExpr) -> Option<Result<ProviderReference, Diagnostic>> {
    let location = written.location();
    Some(match segments(&written.expr).as_deref() {
        _ if matches!(written.expr.kind, ExprKind::Error(_)) => return None,
        Some([name, rest @ ..]) if name.key.is_none() && rest.len() <= 1 => Ok(ProviderReference {
            name: name.name.to_owned(),
            configuration: Vec::from_iter([name].into_iter().chain(rest).map(|word| word.name)).join("."),
            has_key: rest.iter().any(|alias| alias.key.is_some()),
            location,
        }),
        _ => Err(invalid("this is not a provider's configuration")
            .help("write it as `aws` or `aws.west`")
            .at(location)),
    })
}

/// The name and alias in a `provider` argument, if it is well-formed.
pub(super) fn configuration_of(written: &SourceExpr, limits: &Limits) -> Option<String> {
    Some(read_reference(&unquoted(written, &written.expr, limits))?.ok()?.configuration)
}

/// The `provider` blocks of a module, each with its name and alias.
pub(super) fn configurations(module: &Blueprint) -> impl Iterator<Item = (String, &MergedBlock)> {
    let blocks = module.blocks.iter().filter(|block| block.is("provider"));
    blocks.filter_map(|block| Some((block.address().strip_prefix("provider.")?.to_owned(), &**block)))
}

/// The configurations that a module lists in `configuration_aliases`, which its caller must pass.
pub(super) fn configuration_aliases(module: &Blueprint) -> Vec<ProviderReference> {
    let aliases = |entry: &Argument| {
        let Some(ExprKind::Tuple(aliases)) =
            field(&entry.value, "configuration_aliases").map(|list| &list.kind)
        else {
            return Vec::new();
        };
        let unquote = |alias| unquoted(&entry.value, alias, &Default::default());
        aliases.iter().filter_map(|alias| read_reference(&unquote(alias))?.ok()).collect()
    };
    entries(&module.blocks).into_values().flat_map(aliases).collect()
}

fn is_provider_name(name: &str) -> bool {
    name.split('-').all(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric))
}

fn check_source(source: &str) -> Result<(), Fault> {
    let kind = source.rsplit('/').next().unwrap_or_default();
    if Address::parse(source).is_none() || !is_provider_name(kind) {
        return Err(invalid("the provider's source is not a valid address")
            .help("write it as `NAMESPACE/TYPE` or `HOST/NAMESPACE/TYPE`"));
    }
    match ["terraform-", "opentofu-"].iter().find_map(|prefix| kind.strip_prefix(prefix)) {
        Some(rest) => Err(invalid("a provider's type cannot start with the program's name")
            .help(format_args!("the type is probably `{}`", rest.trim_start_matches("provider-")))),
        None => Ok(()),
    }
}
