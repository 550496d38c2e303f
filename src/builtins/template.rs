//! Functions that render a template at run time.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::file::read_text;
use crate::check::{Checking, Compiled, Facts, Names, prevents_running};
use crate::diagnostic::{Code, Diagnostic, Error, Fault, Location, Source, suggest};
use crate::function::{Call, Context, Query, Registry};
use crate::syntax::{self, Expr};
use crate::text::{Keys, Str};
use crate::types::Type;
use crate::value::{Mapping, Value};

/// Templates may render templates to this depth, as in OpenTofu.
const MOST_LEVELS: usize = 1024;
/// The checker follows a template into others only this far.
const MOST_CHECKED_LEVELS: usize = 3;
/// About the time that entering a template takes.
const STEPS_PER_RENDERING: usize = 100;

builtins! {
    /// Renders a template file. The template sees only the names in `variables`. One that is a single
    /// `${…}` gives that value as it is, and any other gives a string.
    #[example(r#"templatefile("files/tpl/greet.tftpl", { name = "Ada" })"# => r#""Hello, Ada!\n""#)]
    #[returns(file_rule)]
    #[marking]
    #[nullable]
    #[partial]
    fn templatefile(call: &Call, path: &Str, #[searched] variables: &Value) -> Value {
        render(call, Origin::File(path.clone()), variables, || {
            Ok(Source::new(call.context.host.display(&crate::host::path::clean(path.as_str())), read_text(call, path)?.as_str()))
        })
    }

    /// Renders a string as a template. The template sees only the names in `variables`.
    #[example(r#"templatestring("Hello, $${name}!", { name = "Ada" })"# => r#""Hello, Ada!""#)]
    #[returns(string_rule)]
    #[marking]
    #[nullable]
    #[partial]
    fn templatestring(call: &Call, template: &Str, #[shallow] variables: &Value) -> Value {
        render(call, Origin::Text(template.clone()), variables, || Ok(Source::new("<template>", template.as_str())))
    }
}

/// A template that is compiled once, and rendered with any values for the names that it uses.
pub(crate) struct Template {
    compiled: Compiled,
    /// Each name, in the order of its slot, with its first use.
    names: Vec<(Str, Location)>,
}

impl Template {
    pub fn compile(source: &Source, registry: &Registry, context: &Context<'_>) -> Result<Self, Error> {
        let expr = syntax::parse_template(source, &context.limits)?;
        let (names, mut findings) = (used_names(&expr, source), Vec::new());
        let scope: Names = names.iter().map(|(name, _)| (name.clone(), Facts::ANY)).collect();
        let compiled = Checking::new(registry, context, &mut findings).compile(&expr, source, &mut &scope);
        findings.retain(|finding| prevents_running(finding.code()));
        Error::unless_clean(findings).map(|_| Self { compiled, names })
    }

    /// A name that `variables` lacks is an error, even where the template does not reach it.
    pub fn render(&self, variables: Mapping<'_>, context: &Context<'_>) -> Result<Value, Error> {
        let values = self.names.iter().map(|(name, used_at)| {
            variables.get(name).cloned().ok_or_else(|| missing_variable(name, used_at, variables.keys()))
        });
        self.compiled.run(&values.collect::<Result<Vec<_>, _>>()?, context)
    }
}

fn used_names(expr: &Expr, source: &Source) -> Vec<(Str, Location)> {
    let mut seen = foldhash::HashSet::default();
    let first_uses = syntax::references(expr).into_iter().filter(|reference| seen.insert(reference.root));
    first_uses.map(|reference| (reference.root.into(), source.at(reference.span))).collect()
}

fn missing_variable(name: &str, used_at: &Location, given: &[Str]) -> Diagnostic {
    Fault::new(Code::Undeclared, "the template uses a name that it is not given")
        .detail(format_args!("there is no variable `{name}`"))
        .maybe_help(suggest(name, given))
        .at(used_at.clone())
}

#[derive(PartialEq, Eq, Hash)]
enum Origin {
    File(Str),
    Text(Str),
}

/// The templates of one run. Each module names its own providers, so each has its own compiled copy.
#[derive(Default)]
struct Templates {
    compiled: RefCell<foldhash::HashMap<(Origin, usize), Rc<Template>>>,
    /// The last names that were found to be identifiers. A loop may give one large map many times.
    valid_names: RefCell<Option<Keys>>,
    level: Cell<usize>,
    is_too_deep: Cell<bool>,
}

impl Templates {
    fn nested<T>(&self, work: impl FnOnce() -> T) -> T {
        self.level.set(self.level.get() + 1);
        let result = work();
        self.level.set(self.level.get() - 1);
        result
    }
}

fn render(
    call: &Call,
    origin: Origin,
    variables: &Value,
    load: impl FnOnce() -> Result<Source, Fault>,
) -> Result<Value, Fault> {
    let variables = variables.as_mapping().ok_or_else(|| wrong_variables(&variables.ty()))?;
    call.context.spend(STEPS_PER_RENDERING)?;
    let templates = call.context.state::<Templates>();
    if templates.valid_names.borrow().as_ref() != Some(variables.shared_keys()) {
        call.context.spend(variables.len())?;
        check_names(variables.keys())?;
        templates.valid_names.replace(Some(variables.shared_keys().clone()));
    }
    let too_deep = || Fault::call("templates render each other more than 1024 levels deep");
    templates.is_too_deep.set(templates.level.get() > MOST_LEVELS);
    if templates.is_too_deep.get() {
        return Err(too_deep());
    }
    let key = (origin, call.registry.identity());
    let cached = templates.compiled.borrow().get(&key).cloned();
    let template = match cached {
        Some(template) => template,
        None => {
            let source = load()?;
            call.context.spend(source.text().len())?;
            let template = Rc::new(Template::compile(&source, call.registry, call.context).map_err(failed)?);
            templates.compiled.borrow_mut().insert(key, template.clone());
            template
        }
    };
    // An endless recursion would list a thousand identical causes, so they are left out.
    templates.nested(|| template.render(variables, call.context)).map_err(|error| match failed(error) {
        fault if templates.is_too_deep.get() && !fault.is_fatal() => too_deep(),
        fault => fault,
    })
}

fn failed(error: Error) -> Fault {
    match error.diagnostics() {
        [fatal, ..] if fatal.code().is_fatal() => {
            let innermost = fatal.causes().first().unwrap_or(fatal).clone();
            Fault::new(fatal.code(), "the template was stopped").caused_by([innermost])
        }
        _ => Fault::call("the template has an error").caused_by(error),
    }
}

fn wrong_variables(ty: &Type) -> Fault {
    Fault::argument(1, "the variables must be a map or an object")
        .detail(format_args!("this is {}", ty.noun()))
}

fn check_names(names: &[Str]) -> Result<(), Fault> {
    match names.iter().find(|name| !syntax::is_identifier(name)) {
        Some(name) => Err(Fault::argument(1, "each variable's name must be an identifier")
            .detail(format_args!("{name:?} is not"))),
        None => Ok(()),
    }
}

/// A file that cannot be read is no finding: the run may have another working folder, or make the file.
fn file_rule(query: &Query) -> Result<Type, Fault> {
    check_template(query, |path| {
        let path = crate::host::path::clean(path);
        let bytes = query.context.host.read(&path, &query.context.limits).ok()?;
        Source::decode(query.context.host.display(&path), &bytes).ok()
    })
}

fn string_rule(query: &Query) -> Result<Type, Fault> {
    check_template(query, |text| Some(Source::new("<template>", text)))
}

/// Checks a literal template against the types of its variables.
fn check_template(query: &Query, load: impl FnOnce(&str) -> Option<Source>) -> Result<Type, Fault> {
    let (variables, templates) = (query.ty(1), query.context.state::<Templates>());
    if !query.is_checking() || templates.level.get() >= MOST_CHECKED_LEVELS {
        return Ok(Type::Any);
    }
    if !variables.is_mapping() && *variables != Type::Any {
        return Err(wrong_variables(variables));
    }
    let Some(source) = query.text(0).and_then(|text| load(text)) else { return Ok(Type::Any) };
    let expr = syntax::parse_template(&source, &query.context.limits).map_err(failed)?;
    let (mut scope, mut findings) = (Names::default(), Vec::new());
    for (name, used_at) in used_names(&expr, &source) {
        let ty = match variables {
            Type::Object(object) => object.get(&name).or(object.rest()).cloned().unwrap_or_else(|| {
                findings.push(missing_variable(&name, &used_at, object.keys()));
                Type::Never
            }),
            _ => variables.element(),
        };
        let known = query.value(1).and_then(|given| given.attribute(&name));
        scope.insert(name, Facts::of(ty).among(known.map(|value| vec![value])));
    }
    let compiled = templates.nested(|| {
        Checking::new(query.registry, query.context, &mut findings).compile(&expr, &source, &mut &scope)
    });
    findings.retain(Diagnostic::is_error);
    Error::unless_clean(findings).map(|_| compiled.facts.ty).map_err(failed)
}
