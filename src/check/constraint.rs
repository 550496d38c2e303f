//! Type expressions, such as `list(object({ port = optional(number, 80) }))`.

use crate::diagnostic::{Code, Diagnostic, Fault, Help, Location, Source, Span, suggest};
use crate::function::{Symbols, split_symbol};
use crate::syntax::{Call, Expr, ExprKind, Item, KeyForm};
use crate::text::{Keys, Str};
use crate::types::{ObjectType, Type};
use crate::value::{TypeConstraint, Value};

/// Reads a type expression. `evaluate` gives the value of each optional attribute's default.
pub(crate) fn type_constraint<'e>(
    expr: &'e Expr,
    source: &Source,
    symbols: &Symbols,
    evaluate: &mut dyn FnMut(&'e Expr) -> Result<Value, Diagnostic>,
) -> Result<TypeConstraint, Diagnostic> {
    Reader { source, symbols, evaluate }.constraint(expr)
}

struct Reader<'a, 'e> {
    source: &'a Source,
    symbols: &'a Symbols,
    evaluate: &'a mut dyn FnMut(&'e Expr) -> Result<Value, Diagnostic>,
}

/// One attribute of an object type.
struct Field {
    key: Location,
    constraint: TypeConstraint,
    is_optional: bool,
    default: Option<Value>,
}

const TYPE_NAMES: [&str; 9] = ["any", "bool", "number", "string", "list", "set", "map", "tuple", "object"];

impl<'e> Reader<'_, 'e> {
    fn invalid(&self, summary: &'static str, help: Option<Help>, span: Span) -> Diagnostic {
        Fault::new(Code::InvalidType, summary).maybe_help(help).at(self.source.at(span))
    }

    fn constraint(&mut self, expr: &'e Expr) -> Result<TypeConstraint, Diagnostic> {
        match &expr.kind {
            ExprKind::Name(name) => self.keyword(name, expr.span).map(TypeConstraint::from),
            ExprKind::Call(call) => self.constructor(call, expr.span),
            ExprKind::String(text) => Err(self.invalid(
                "a type is written without quotes",
                Some(Help::new(format_args!("write `{text}`"))),
                expr.span,
            )),
            _ => Err(self.invalid(
                "this is not a type",
                Some("write one such as `string` or `list(number)`".into()),
                expr.span,
            )),
        }
    }

    fn keyword(&self, name: &str, span: Span) -> Result<Type, Diagnostic> {
        let incomplete = |example: &str| {
            Err(self.invalid(
                "the type is incomplete",
                Some(format!("write it as in `{name}({example})`").into()),
                span,
            ))
        };
        match name {
            "any" => Ok(Type::Dynamic),
            "bool" => Ok(Type::Bool),
            "number" => Ok(Type::Number),
            "string" => Ok(Type::String),
            "list" | "set" | "map" => incomplete("string"),
            "tuple" => incomplete("[string, number]"),
            "object" => incomplete("{ name = string }"),
            _ => Err(self.invalid("there is no such type", suggest(name, TYPE_NAMES), span)),
        }
    }

    fn constructor(&mut self, call: &'e Call, span: Span) -> Result<TypeConstraint, Diagnostic> {
        let name = call.name.text.as_str();
        if let Some((library, name)) = split_symbol(name) {
            let named =
                self.symbols.named_type(library, name).map_err(|it| it.at(self.source.at(call.name.span)))?;
            return match call.arguments.first() {
                Some(extra) => Err(self.invalid("a named type takes no arguments", None, extra.span)),
                None => Ok(named),
            };
        }
        let argument = match call.arguments.as_slice() {
            [argument] => Some((argument, &argument.kind)),
            _ => None,
        };
        match (name, argument) {
            ("list", Some((element, _))) => self.collection(Type::list, element),
            ("set", Some((element, _))) => self.collection(Type::set, element),
            ("map", Some((element, _))) => self.collection(Type::map, element),
            ("tuple", Some((_, ExprKind::Tuple(items)))) => {
                let items = items.iter().map(|item| self.constraint(item)).collect::<Result<Vec<_>, _>>()?;
                let ty = Type::tuple(items.iter().map(|item| item.ty().clone()));
                Ok(TypeConstraint::composed(ty, items.into_iter().map(|item| (item, None))))
            }
            ("object", Some((_, ExprKind::Object(items)))) => self.object(items, call.name.span),
            ("optional", _) => Err(self.invalid("only an object's attribute can be optional", None, span)),
            _ => {
                self.keyword(name, span)?;
                Err(self.invalid(
                    "this type takes no arguments",
                    Some(format!("write `{name}`").into()),
                    span,
                ))
            }
        }
    }

    fn collection(
        &mut self,
        kind: fn(Type) -> Type,
        element: &'e Expr,
    ) -> Result<TypeConstraint, Diagnostic> {
        let element = self.constraint(element)?;
        Ok(TypeConstraint::composed(kind(element.ty().clone()), [(element, None)]))
    }

    fn object(&mut self, items: &'e [Item], keyword: Span) -> Result<TypeConstraint, Diagnostic> {
        let mut fields = Vec::with_capacity(items.len());
        for Item { key, value, form } in items {
            match &key.kind {
                ExprKind::String(name) if *form != KeyForm::Expression => {
                    fields.push((Str::from(name), self.field(key.span, value)?))
                }
                _ => return Err(self.invalid("an attribute's name must be a bare word", None, key.span)),
            }
        }
        let (keys, fields) = Keys::split(fields);
        if keys.len() < items.len() {
            let mut seen = foldhash::HashSet::default();
            let repeated = items.iter().find(|item| !seen.insert(self.source.slice(item.key.span)));
            return Err(self.invalid(
                "the attribute is declared twice",
                None,
                repeated.map_or(keyword, |item| item.key.span),
            ));
        }
        let ty = ObjectType::new(
            keys,
            fields.iter().map(|field| field.constraint.ty().clone()).collect(),
            Type::Never,
        )
        .with_optional(fields.iter().map(|field| field.is_optional).collect())
        .with_declarations(fields.iter().map(|field| field.key.clone()).collect())
        .declared_at(self.source.at(keyword));
        Ok(TypeConstraint::composed(
            ty.into(),
            fields.into_iter().map(|field| (field.constraint, field.default)),
        ))
    }

    fn field(&mut self, key: Span, expr: &'e Expr) -> Result<Field, Diagnostic> {
        let key = self.source.at(key);
        let (ty, default) = match &expr.kind {
            ExprKind::Call(call) if call.name.text == "optional" => match call.arguments.as_slice() {
                [ty] => (ty, None),
                [ty, default] => (ty, Some(default)),
                _ => {
                    return Err(self.invalid(
                        "`optional` takes a type, and perhaps a default",
                        None,
                        expr.span,
                    ));
                }
            },
            _ => {
                return Ok(Field {
                    key,
                    constraint: self.constraint(expr)?,
                    is_optional: false,
                    default: None,
                });
            }
        };
        let constraint = self.constraint(ty)?;
        let default = default.map(|default| {
            constraint.apply(&(self.evaluate)(default)?).map_err(|mismatch| {
                let fault =
                    mismatch.into_fault(Code::InvalidType, "the default does not fit the attribute's type");
                fault.at(self.source.at(default.span))
            })
        });
        Ok(Field { key, default: default.transpose()?, constraint, is_optional: true })
    }
}
