//! Turning the hazards that have a witness into warnings.

use super::doubt::Doubt;
use super::hazard::{Origin, OriginKind, PlacedHazard, Risk, Risks, Use};
use super::outcome::Outcomes;
use super::search::{Assumption, Search, Witness};
use super::term::Term;
use super::witness::assignments;
use crate::diagnostic::{Code, Diagnostic, Fault, Help, Location, Span, shorten};
use crate::function::{Context, Registry};

/// After this many steps of all searches together, the remaining hazards are left alone.
const MOST_STEPS: usize = 2_000_000;

/// What the search for risks has found.
pub(crate) struct RiskReport {
    pub warnings: Vec<Diagnostic>,
    /// False if the steps ran out, so that some of the code was not looked at.
    pub is_complete: bool,
}

impl Risks {
    /// A warning for each hazard that some valid input triggers.
    pub fn report(mut self, context: &Context<'_>, registry: &Registry) -> RiskReport {
        let (hazards, is_strict) = (std::mem::take(&mut self.hazards), self.terms.is_strict);
        let mut outcomes = Outcomes::default();
        let assumptions = if hazards.is_empty() { Vec::new() } else { self.assumptions() };
        let (mut origins, mut uses) = (foldhash::HashSet::default(), foldhash::HashSet::default());
        let (mut warnings, mut steps, mut fruitless) = (Vec::new(), 0, foldhash::HashSet::default());
        for hazard in &hazards {
            let Risk { location, origin, .. } = &*hazard.risk;
            // In `a.b.c`, one guard mends both a null `a` and a null `a.b`.
            let (origin, usage) =
                ((hazard.definition, *origin), (location.source.name(), location.span.start));
            if steps > MOST_STEPS || origins.contains(&origin) || uses.contains(&usage) {
                continue;
            }
            let fails = self.terms.assuming(hazard.fails, hazard.reached);
            if !self.terms.can_be_met(fails) || self.terms.and(fails, hazard.reached) == Term::FALSE {
                continue;
            }
            // What the guards already settle is no cause, unless they settle all of it.
            let cause = match self.terms.assuming(hazard.risk.cause, hazard.reached) {
                Term::TRUE => hazard.risk.cause,
                rest => rest,
            };
            let assumptions = &assumptions[..hazard.assumptions.unwrap_or(assumptions.len())];
            // Many uses of one value stand under the same guards.
            let question = (fails, hazard.reached, cause, assumptions.len(), hazard.is_doubtful);
            if fruitless.contains(&question) {
                continue;
            }
            // Taken apart, the search ends as soon as one conjunct turns out to be opaque.
            let goals = [self.terms.conjuncts(&fails), self.terms.conjuncts(&hazard.reached)].concat();
            let mut attempt = |doubt, guesses| {
                let mut search = Search::new(&self.terms, context, registry, doubt, guesses, &mut outcomes);
                let is_found = search.solve(&goals, assumptions).is_ok();
                steps += search.steps;
                is_found.then_some(search.chosen)
            };
            let witness = attempt(Some(Doubt::new(&self.terms, cause)), false)
                .or_else(|| (is_strict || !hazard.is_doubtful).then(|| attempt(None, false))?)
                .or_else(|| is_strict.then(|| attempt(None, true))?);
            if let Some(witness) = witness {
                origins.insert(origin);
                uses.insert(usage);
                warnings.push(self.warning(hazard, &witness));
            } else {
                fruitless.insert(question);
            }
        }
        RiskReport { warnings, is_complete: steps <= MOST_STEPS && self.terms.spend(0) }
    }

    /// Whether an announced null can reach the watched reference.
    pub fn may_be_null(mut self, context: &Context<'_>, registry: &Registry) -> bool {
        self.hazards.retain(|hazard| matches!(hazard.risk.usage, Use::Watched));
        !self.report(context, registry).warnings.is_empty()
    }

    fn assumptions(&self) -> Vec<Assumption> {
        let variables = |condition| {
            let inputs = self.terms.inputs_in(condition).into_iter();
            let mut variables = Vec::from_iter(inputs.map(|input| self.terms.variable_of(input)));
            variables.sort_unstable();
            variables.dedup();
            variables
        };
        self.assumptions
            .iter()
            .map(|&condition| Assumption { condition, variables: variables(condition) })
            .collect()
    }

    fn warning(&self, PlacedHazard { risk, call, .. }: &PlacedHazard, witness: &Witness) -> Diagnostic {
        let origin = &self.terms.origins[risk.origin];
        let fault = match origin.kind {
            OriginKind::Enabled | OriginKind::Repetition => {
                Fault::new(Code::MissingInstance, "the instance may not exist")
            }
            _ => Fault::new(Code::PossibleNull, "the value may be null"),
        };
        let fault = match &origin.location {
            Some(location) => fault.related(location.clone(), origin.explanation()),
            None => fault.note(origin.explanation()),
        };
        let fault = fault.note(self.trigger(witness));
        let warning = match call {
            // A fetched module is not the user's to mend, but its inputs are.
            Some((call, true)) => {
                let fault = fault.detail("the module can fail with these inputs");
                fault.related(risk.location.clone(), risk.usage.consequence()).at(call.clone())
            }
            // A template file has no place for a comment that ignores the warning.
            _ if let Some(rendering) = &risk.rendered_by => {
                let fault = fault.detail("the template can fail with these variables").help(risk.guard());
                fault.related(risk.location.clone(), risk.usage.consequence()).at(rendering.clone())
            }
            _ => {
                let fault = fault.detail(risk.usage.consequence()).help(risk.guard());
                let called = call.iter().map(|(call, _)| call.clone());
                called
                    .fold(fault, |fault, call| fault.related(call, "through this call"))
                    .at(risk.location.clone())
            }
        };
        warning.into_warning()
    }

    fn trigger(&self, witness: &Witness) -> String {
        let given: Vec<String> = assignments(&self.terms, witness)
            .iter()
            .map(|text| format!("`{}`", shorten(text, 600)))
            .collect();
        let inputs = if given.is_empty() { "the defaults".into() } else { given.join(" and ") };
        match witness.keys().all(|&chosen| self.terms.as_input(chosen).is_some()) {
            true => format!("it fails with {inputs}"),
            false => format!("it can fail with {inputs}, depending on values that only a run can tell"),
        }
    }
}

impl Origin {
    fn explanation(&self) -> String {
        let name = &self.name;
        match self.kind {
            OriginKind::Default => format!("`{name}` is null by default"),
            OriginKind::Optional => format!("`{name}` is optional, and null if it is left out"),
            OriginKind::Literal => "the null comes from here".into(),
            OriginKind::One => "`one` gives null if there is no element".into(),
            OriginKind::Enabled => format!("`{name}` is null unless this is true"),
            OriginKind::Repetition => format!("this decides which instances `{name}` has"),
        }
    }
}

impl Use {
    fn consequence(&self) -> String {
        match self {
            Use::Access(_) => "null has no attributes or elements".into(),
            Use::Instance(_) => "this is also read when there is no such instance".into(),
            Use::Merged(_) => "`merge` skips a null, and then there is no such attribute".into(),
            Use::Key => "a key or an index must not be null".into(),
            Use::Interpolation => "a template cannot hold null".into(),
            Use::Condition => "a condition must not be null".into(),
            Use::Loop => "a loop or a splat cannot run over a null collection".into(),
            Use::Operand(name) | Use::Setting(name) => format!("`{name}` does not take null"),
            Use::Argument(function) => format!("`{function}` does not take null here"),
            Use::ElementFor(user) => format!("`{user}` does not take a null element"),
            Use::Required(argument) => format!("`{argument}` is required, and null counts as leaving it out"),
            Use::Watched => "it is read here".into(),
            Use::Input(variable) => format!("`{variable}` has `nullable = false`, and no default"),
        }
    }
}

impl Risk {
    /// How to guard the use, with an edit if the fallback is evident.
    fn guard(&self) -> Help {
        let text = self.location.source.slice(self.location.span);
        // Only a plain reference is quoted. Anything else may be long, or hold a secret.
        let is_plain = text.len() <= 60 && text.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
        let value = if is_plain { text } else { "…" };
        let test =
            if is_plain { format!("test `{text} != null` first") } else { "test it for null first".into() };
        match (&self.usage, self.fallback) {
            (Use::Instance(whole), _) => self.wrapping(
                "read it under the block's own condition, or write `try(…, null)`",
                *whole,
                "try(",
                ", null)",
            ),
            (Use::Merged(whole), _) => self.wrapping(
                "give it a default in an earlier argument, or write `try(…, null)`",
                *whole,
                "try(",
                ", null)",
            ),
            (Use::Access(whole), _) => {
                self.wrapping(format!("{test}, or write `try(…, null)`"), *whole, "try(", ", null)")
            }
            (Use::Required(_), _) => {
                Help::new("give it a default, make it required, or leave the block out when it is null")
            }
            (Use::ElementFor(_), _) => {
                Help::new("leave the nulls out with `compact(…)`, or with `[for x in … : x if x != null]`")
            }
            (Use::Loop | Use::Setting(_) | Use::Argument(_) | Use::Operand("..."), Some(empty)) => {
                let advice = format!("{test}, or write `coalesce({value}, {empty})`");
                self.wrapping(advice, self.location.span, "coalesce(", &format!(", {empty})"))
            }
            _ => Help::new(format!("{test}, or give a fallback with `coalesce({value}, …)`")),
        }
    }

    fn wrapping(&self, advice: impl Into<Help>, span: Span, before: &str, after: &str) -> Help {
        let at = |offset| Location { span: Span { start: offset, end: offset }, ..self.location.clone() };
        advice.into().with_edit(at(span.start), before).with_edit(at(span.end), after)
    }
}
