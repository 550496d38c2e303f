//! Evaluates console expressions among the variables and locals of one file.

use crate::check::{Binding, Checking, Facts, Names, Scope, prevents_running, type_constraint, undeclared};
use crate::diagnostic::{Error, Fault, Limits, Source, Span};
use crate::function::{Context, Host};
use crate::syntax::{self, Expr, ExprKind, Reference, StepKind};
use crate::value::Value;

/// The variables and locals of one file, whose locals stand after all that they use.
pub struct Console(Box<dyn Host>, Names, Vec<Value>);

impl Scope for &Console {
    fn resolve(&mut self, reference: Reference<'_>) -> Result<Binding, (Fault, Span)> {
        let name = match reference.steps.first().map(|step| &step.kind) {
            Some(StepKind::Attribute(name)) => format!("{}.{name}", reference.root),
            _ => String::new(),
        };
        let found = self.1.get_full(name.as_str());
        let (slot, _, facts) =
            found.ok_or_else(|| (undeclared("undeclared", &name, self.1.keys()), reference.span))?;
        Ok(Binding { slot, steps: 1, facts: facts.clone(), is_constant: false })
    }
}

impl Console {
    /// Reads the declarations of `text`.
    pub fn new(host: impl Host + 'static, text: &str) -> Result<Self, Error> {
        let (source, mut console) =
            (Source::new("main.tf", text), Self(Box::new(host), Names::default(), vec![]));
        for name in ["path.module", "path.root"] {
            console.add(name.into(), Facts::constant(".".into()), ".".into());
        }
        for block in syntax::parse_body(&source, &Limits::default()).0.blocks {
            let get =
                |name: &str| block.body.attributes.iter().find(|it| it.name.text == name).map(|it| &it.value);
            if block.kind.text == "variable" {
                let ty = get("type")
                    .map(|ty| type_constraint(ty, &source, &mut |_| Ok(Value::NULL)))
                    .transpose()?;
                let ty = ty.unwrap_or(crate::Type::Dynamic.into());
                let given = get("default")
                    .map_or(Ok(Value::UNKNOWN), |it| console.run(it, &source).map(|it| it.1))?;
                let value = ty.apply(&given).map_err(Fault::from)?;
                let value = if get("sensitive").is_some() { value.sensitive() } else { value };
                console.add(
                    format!("var.{}", block.labels[0].text),
                    Facts::declared(ty.static_type()),
                    value,
                );
            } else if block.kind.text == "locals" {
                for local in &block.body.attributes {
                    let (facts, value) = console.run(&local.value, &source)?;
                    console.add(format!("local.{}", local.name.text), facts, value);
                }
            }
        }
        Ok(console)
    }

    fn add(&mut self, name: String, facts: Facts, value: Value) {
        self.1.insert(name.into(), facts);
        self.2.push(value);
    }

    fn run(&self, expr: &Expr, source: &Source) -> Result<(Facts, Value), Error> {
        let (registry, mut findings) = (crate::builtins::registry(), Vec::new());
        let context = Context::new(&*self.0, Limits::default());
        let compiled = Checking::new(&registry, &context, &mut findings).compile(expr, source, &mut &*self);
        findings.retain(|finding| prevents_running(finding.code()));
        Error::unless_clean(findings)?;
        Ok((compiled.facts.clone(), compiled.run(&self.2, &context)?))
    }

    /// The static type of an expression, and its value.
    pub fn eval(&self, text: &str) -> Result<(crate::Type, Value), Error> {
        let source = Source::new("<input>", text);
        self.run(&syntax::parse_expression(&source, &Limits::default())?, &source)
            .map(|(facts, value)| (facts.ty, value))
    }

    /// What the console prints.
    pub fn print(&self, text: &str) -> Result<String, Error> {
        let (source, limits) = (Source::new("<input>", text), Limits::default());
        let expr = syntax::parse_expression(&source, &limits)?;
        Ok(match &expr.kind {
            ExprKind::Call(call) if call.name.text == "type" && call.arguments.len() == 1 => {
                let ty = self.run(&call.arguments[0], &source)?.1.ty();
                limits.print(|out| ty.write_console(out, 0))?
            }
            _ => self.run(&expr, &source)?.1.to_console(&limits)?,
        })
    }

    /// The static type of an expression.
    pub fn type_of(&self, text: &str) -> Result<crate::Type, Error> {
        let (source, limits) = (Source::new("<input>", text), Limits::default());
        let (registry, mut findings, context) =
            (crate::builtins::registry(), Vec::new(), Context::new(&*self.0, limits));
        let expr = syntax::parse_expression(&source, &limits)?;
        let compiled = Checking::new(&registry, &context, &mut findings).compile(&expr, &source, &mut &*self);
        Error::unless_clean(findings).map(|_| compiled.facts.ty)
    }

    /// Each built-in's example.
    pub fn examples() -> Vec<(String, String)> {
        let registry = crate::builtins::registry();
        let examples = registry.names().into_iter().filter_map(|name| registry.builtin(name)?.example());
        examples.map(|(call, result)| (call.into(), result.into())).collect()
    }
}
