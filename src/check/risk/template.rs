//! Templates, in the source and in the files that `templatefile` renders.

use std::rc::Rc;

use super::collection::Entry;
use super::hazard::{Place, Risks, Symbols, Use};
use super::term::{Operation, Term};
use super::walk::Walker;
use crate::diagnostic::Span;
use crate::function::Registry;
use crate::syntax::{Part, Reference};
use crate::text::Str;

/// Joined constants stay a constant up to this many bytes, which is enough for keys and paths.
const LONGEST_JOINED: usize = 512;

impl<'a> Walker<'_, 'a> {
    pub fn template(&mut self, parts: &'a [Part]) -> Term {
        let piece = |part: &'a Part| match part {
            Part::Text(text) => self.terms().constant(Str::from(text).into()),
            Part::Interpolation(expr) => self.required(expr, Use::Interpolation),
            Part::If { condition, then, otherwise } => {
                self.branches(condition, [&then[..], otherwise], Self::template)
            }
            Part::For { head, body } => {
                self.looping(head, |walker, entry| Entry { value: walker.template(body), ..entry });
                self.terms().opaque_value()
            }
        };
        let pieces: Vec<Term> = parts.iter().map(piece).collect();
        let texts: Option<Vec<&str>> =
            pieces.iter().map(|&piece| self.risks.terms.as_constant(piece)?.as_str()).collect();
        match texts
            .filter(|texts| texts.iter().map(|text| text.len()).sum::<usize>() <= LONGEST_JOINED)
            .map(|texts| texts.concat())
        {
            Some(text) => self.terms().constant(text.into()),
            None => self.terms().apply(Operation::Template, &pieces),
        }
    }

    /// Adds the hazards of the file at a constant `path`, which the call at `span` renders with `variables`.
    pub fn template_file(&mut self, path: Term, variables: Term, span: Span) -> Option<()> {
        let entries = &self.risks.terms.as_collection(variables)?.entries;
        let are_all_plain = entries.iter().all(|entry| self.risks.terms.is_plain(entry.value));
        let path =
            self.risks.terms.as_constant(path)?.as_str().filter(|_| !are_all_plain && !self.is_caught)?;
        let (source, expr) = self.symbols.template(path)?;
        self.terms().spend(source.text().len() / 8).then_some(())?;
        let mut symbols = TemplateVariables(variables, self.symbols.registry().clone());
        let place = Place { rounds: self.rounds, ..Place::default() };
        let mut walker = Walker::new(self.risks, &mut symbols, &source, &place);
        walker.expression(&expr);
        for mut hazard in walker.hazards {
            if let Some(risk) = &mut hazard.risk {
                Rc::make_mut(risk).rendered_by = Some(self.source.at(span));
            }
            self.hazards.push(hazard);
        }
        Some(())
    }
}

/// The object of variables that a template is given.
struct TemplateVariables(Term, Registry);

impl Symbols for TemplateVariables {
    fn registry(&self) -> &Registry {
        &self.1
    }

    fn resolve(&mut self, risks: &mut Risks, reference: Reference<'_>) -> Option<(Term, usize)> {
        let name = risks.terms.constant(Str::from(reference.root).into());
        Some((risks.terms.get(self.0, name), 0))
    }
}
