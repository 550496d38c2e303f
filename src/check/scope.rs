use indexmap::IndexMap;

use super::Facts;
use crate::diagnostic::{Code, Fault, Source, Span, suggest};
use crate::syntax::Reference;
use crate::text::Str;

/// Gives meaning to the names that no loop binds.
pub(crate) trait Scope {
    /// Finds what a reference starts with, or says why there is nothing and which part is at fault.
    fn resolve(&mut self, reference: Reference<'_>) -> Result<Binding, (Fault, Span)>;

    /// Whether OpenTofu and Terraform read this source too.
    fn is_module_file(&self, _source: &Source) -> bool {
        false
    }
}

/// What a name stands for.
pub(crate) struct Binding {
    /// Where the evaluator will find the value.
    pub slot: usize,
    /// How many of the steps after the root belong to the name: one in `var.region`.
    pub steps: usize,
    pub facts: Facts,
    /// Whether the slot certainly holds `facts.known`, unmarked, so that it need not be read.
    pub is_constant: bool,
}

/// A scope of plain names. Each one's slot is its position.
pub(crate) type Names = IndexMap<Str, Facts, foldhash::fast::RandomState>;

impl Scope for &Names {
    fn resolve(&mut self, reference: Reference<'_>) -> Result<Binding, (Fault, Span)> {
        match self.get_full(reference.root) {
            Some((slot, _, facts)) => {
                Ok(Binding { slot, steps: 0, facts: facts.clone(), is_constant: false })
            }
            None => {
                Err((undeclared("the name is not declared", reference.root, self.keys()), reference.span))
            }
        }
    }
}

/// The fault of a name that is not among the `declared` ones.
pub(crate) fn undeclared<S: AsRef<str>>(
    summary: &'static str,
    name: &str,
    declared: impl IntoIterator<Item = S>,
) -> Fault {
    let declared: Vec<S> = declared.into_iter().collect();
    let subtraction = name.rsplit_once('-').filter(|(left, right)| {
        right.parse::<u64>().is_ok() || declared.iter().any(|known| known.as_ref() == *left)
    });
    let help = match subtraction {
        Some((left, right)) => {
            Some(format!("a dash is part of a name; to subtract, add spaces: `{left} - {right}`").into())
        }
        None => suggest(name, declared),
    };
    Fault::new(Code::Undeclared, summary).detail(format_args!("nothing is named `{name}`")).maybe_help(help)
}
