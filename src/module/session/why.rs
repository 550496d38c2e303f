//! Explaining a value: what it is made from, and where its unknowns come from.

use indexmap::IndexSet;

use super::Session;
use crate::diagnostic::{Error, Location, Source};
use crate::module::eval::{Origin, trace};
use crate::module::model::{Blueprint, Kind, SourceExpr, attribute_name};
use crate::syntax::{self, Expr, ExprKind};
use crate::value::Value;

/// What [`Session::why`] tells about an expression.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The expression's value.
    pub value: Value,
    /// The expression that defines it, if it is the name of a local.
    pub definition: Option<Location>,
    /// The address and value of each thing that the definition reads, or else the expression itself.
    pub inputs: Vec<(String, Value)>,
    /// What makes the value unknown, or a part of it. There is none if it is wholly known.
    pub origins: Vec<Origin>,
}

impl Session {
    /// Evaluates an expression, and tells what it is made from and where its unknowns come from.
    pub fn why(&mut self, source: &Source) -> Result<Explanation, Error> {
        let (value, written) = (self.eval(source)?.value, SourceExpr::new(source, self.parse(source)?));
        let module = self.scoped().blueprint.clone();
        let definition = local_named(&module, &written.expr).filter(|_| !self.is_overridden(&written.expr));
        let addresses = addresses(&module, &definition.unwrap_or(&written).expr);
        let with_value = |address: String| {
            let value = self.eval(&Source::new("<input>", &address)).ok()?.value;
            Some((address, value))
        };
        let inputs = addresses.into_iter().filter_map(with_value).collect();
        let (origins, _) = self.request(|session, run| {
            Some(if value.is_wholly_known() { Vec::new() } else { trace(&session.place(), &written, run) })
        })?;
        Ok(Explanation { value, definition: definition.map(SourceExpr::location), inputs, origins })
    }

    fn is_overridden(&self, expr: &Expr) -> bool {
        let (instance, module) = (self.scoped(), &self.scoped().blueprint);
        syntax::references(expr).into_iter().filter_map(|reference| module.target(reference)).any(|target| {
            let address = module.definitions[target.slot].address();
            self.supplies.overrides.iter().any(|given| given.applies(&instance.path, &address, None))
        })
    }
}

/// The definition of the local that `expr` names, if it does no more than that.
fn local_named<'a>(module: &'a Blueprint, expr: &Expr) -> Option<&'a SourceExpr> {
    let reference = *syntax::references(expr).first()?;
    let target = module.target(reference).filter(|target| target.steps == reference.steps.len())?;
    let is_alone = matches!(expr.kind, ExprKind::Name(_) | ExprKind::Path(..))
        && expr.span.start == reference.span.start;
    match &module.definitions[target.slot].kind {
        Kind::Local(value) if is_alone => Some(value),
        _ => None,
    }
}

/// What an expression reads, each once. Of a resource or a module call that is the attribute, if one is named.
fn addresses(module: &Blueprint, expr: &Expr) -> IndexSet<String> {
    let address = |reference: syntax::Reference<'_>| {
        let target = module.target(reference)?;
        let definition = &module.definitions[target.slot];
        let attribute = reference.steps.get(target.steps).and_then(attribute_name);
        Some(match attribute.filter(|_| definition.kind.repetition().is_some()) {
            Some(name) => format!("{}.{name}", definition.address()),
            None => definition.address(),
        })
    };
    syntax::references(expr).into_iter().filter_map(address).collect()
}
