//! The formatter. It writes the bytes that `tofu fmt` does.

mod lines;
mod modernize;
mod spacing;

pub(crate) use lines::lay_out;

use super::parse::parse_body;
use crate::diagnostic::{Error, Limit, Limits, Source};

/// Formats a file of attributes and blocks, as `tofu fmt` does. It fails on a syntax error.
///
/// Lines stay as they are broken. It changes indentation, spacing and alignment, quotes the labels of
/// blocks, and replaces the spellings of Terraform 0.11: `"${x}"` and `type = "string"`.
///
/// ```
/// use hclx::{Limits, Source, syntax};
///
/// let source = Source::new("main.tf", "locals {\nid=\"${var.id}\"\nsizes=[ 1,2 ]\n}\n");
/// let text = syntax::format(&source, &Limits::default())?;
/// assert_eq!(text, "locals {\n  id    = var.id\n  sizes = [1, 2]\n}\n");
/// # Ok::<(), hclx::Error>(())
/// ```
pub fn format(source: &Source, limits: &Limits) -> Result<String, Error> {
    let (body, errors) = parse_body(source, limits);
    Error::unless_clean(errors)?;
    let text = modernize::modernize(source.text(), &body);
    drop(body);
    lay_out(&text, limits.output).ok_or_else(|| {
        limits.exceeded(Limit::Output).note(format_args!("the file is {}", source.name())).into()
    })
}
