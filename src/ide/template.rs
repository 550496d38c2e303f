//! Template files. Their names come from the `templatefile` calls of the nearest module.

use std::path::Path;

use super::file::File;
use super::tree::for_each_expr;
use crate::check::Index;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::host::path::{clean, with_slashes};
use crate::module::model::{MergedBlock, ParsedFile, Syntax};
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind, Name, Part};
use crate::text::Str;
use crate::types::Type;

/// Wraps a template or an expression in a file, as the value of one nameless argument.
pub(super) fn as_file(source: &Source, (value, error): (Expr, Option<Diagnostic>)) -> ParsedFile {
    let name = Name { text: Default::default(), span: Span::default() };
    let body = Body { attributes: vec![Attribute { name: name.clone(), value }], ..Body::default() };
    let block = Block { kind: name, labels: Vec::new(), body, span: source.span() };
    ParsedFile {
        path: source.name().into(),
        is_override: false,
        body: MergedBlock::new(block, source, Syntax::Native, None),
        errors: Vec::from_iter(error),
    }
}

impl File {
    pub fn index_template(&self) -> Index {
        let (module, template) = (self.blueprint(), &self.parsed.body.arguments[0].value);
        module.index_template(
            template,
            self.template_variables(),
            &self.module.environment.checking(&module.host),
        )
    }

    /// The names that the calls give this template, with their types.
    fn template_variables(&self) -> Vec<(Str, Type)> {
        let mut variables = indexmap::IndexMap::<Str, Type>::new();
        for caller in self.module_files().filter(|file| file.source().text().contains("templatefile")) {
            let index =
                caller.index(|argument| caller.text(argument.value.expr.span).contains("templatefile"));
            caller.for_each_argument(|_, argument| {
                for_each_expr(&argument.value.expr, |expr| {
                    if let ExprKind::Call(call) = &expr.kind
                        && let ("templatefile", [path, given]) =
                            (call.name.text.as_str(), &call.arguments[..])
                        && may_name(path, &self.parsed.path)
                        && let Some(Type::Object(given)) = index.type_of(given.span).map(|typed| typed.ty)
                    {
                        for (name, ty) in given.attributes() {
                            variables
                                .entry(name.clone())
                                .and_modify(|all| *all = all.clone().join(ty.clone()))
                                .or_insert(ty.clone());
                        }
                    }
                });
            });
        }
        variables.into_iter().collect()
    }
}

/// Whether the written end of a path, as in `"${path.module}/hosts.tftpl"`, is the end of `file`.
fn may_name(path: &Expr, file: &Path) -> bool {
    let end = match &path.kind {
        ExprKind::String(text) => text,
        ExprKind::Template(parts) if let Some(Part::Text(text)) = parts.last() => text,
        _ => return false,
    };
    let end = with_slashes(&clean(end.trim_start_matches(['/', '.'])));
    file.ends_with(end)
}
