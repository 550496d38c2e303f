use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::{Arity, Call, Parameter, Query};
use crate::diagnostic::{Code, Fault, Location};
use crate::text::Str;
use crate::types::Type;
use crate::value::Value;

type Body = dyn Fn(&Call<'_>) -> Result<Value, Fault> + Send + Sync;
type Pick = fn([&Value; 3]) -> Option<&Value>;
pub(super) type Rule = dyn Fn(&Query<'_>) -> Result<Type, Fault> + Send + Sync;

/// A function's one declaration, which the checker, the evaluator and the documentation all read.
///
/// `Display` gives its signature.
pub struct Function {
    name: Str,
    documentation: Cow<'static, str>,
    example: Option<(&'static str, &'static str)>,
    pub(super) parameters: Vec<Parameter>,
    /// The result's type if there is no rule, and otherwise the type that the signature shows.
    pub(super) result: Type,
    pub(super) rule: Option<Arc<Rule>>,
    pub(super) body: Box<Body>,
    pub(super) constant: Option<fn(&Query<'_>) -> Option<Value>>,
    pub(super) rule_takes_spread: bool,
    pub(super) rule_takes_unions: bool,
    pub(crate) may_give_null: bool,
    pub(super) only_selects: bool,
    /// Whether it runs foreign code, or gives another result in each run.
    pub(super) has_effects: bool,
    pub(crate) is_foldable: bool,
    pub(crate) takes_partial: bool,
    pub(crate) may_add_marks: bool,
    pub(crate) form: Form,
    pub(crate) reduction: Option<Reduction>,
    pub(crate) is_total: bool,
    pub(crate) test: Option<fn(&Value, &Value) -> Option<bool>>,
    pub(crate) pick: Option<Pick>,
    /// What the checker says, once, of calls to a function that is only a stand-in.
    pub(crate) warning: Option<Fault>,
    /// Where a symbol library declares it.
    pub(crate) location: Option<Location>,
    /// Its body, if that is written in the language. Only the layers from the checker on know its type.
    pub(crate) routine: Option<Arc<dyn Any + Send + Sync>>,
}

/// Functions whose arguments are not simply evaluated first. The checker compiles these itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Ordinary,
    Try,
    Can,
    Convert,
}

/// Functions whose answer for a `for` expression the evaluator can find without building the tuple.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reduction {
    Length,
    AnyTrue,
    AllTrue,
    Contains,
}

impl Function {
    /// A function whose `body` reads the converted arguments from the [`Call`] and gives a `result`.
    pub fn new(
        name: &str,
        parameters: impl IntoIterator<Item = Parameter>,
        result: Type,
        body: impl Fn(&Call<'_>) -> Result<Value, Fault> + Send + Sync + 'static,
    ) -> Self {
        Self::boxed(name, parameters.into_iter().collect(), result, Box::new(body))
    }

    fn boxed(name: &str, parameters: Vec<Parameter>, result: Type, body: Box<Body>) -> Self {
        Self {
            name: name.into(),
            documentation: Cow::Borrowed(""),
            example: None,
            parameters,
            result: result.loosened(),
            rule: None,
            body,
            constant: None,
            rule_takes_spread: false,
            rule_takes_unions: false,
            may_give_null: true,
            only_selects: false,
            has_effects: true,
            is_foldable: false,
            takes_partial: false,
            may_add_marks: true,
            form: Form::Ordinary,
            reduction: None,
            is_total: false,
            test: None,
            pick: None,
            warning: None,
            location: None,
            routine: None,
        }
    }

    /// Sets the text that `hclx functions` and the REPL show.
    pub fn documented(self, documentation: impl Into<Cow<'static, str>>) -> Self {
        Self { documentation: documentation.into(), ..self }
    }

    /// Makes the result's type follow from the arguments, for the checker and for unknown arguments.
    pub fn returns(self, rule: impl Fn(&Query<'_>) -> Result<Type, Fault> + Send + Sync + 'static) -> Self {
        Self { rule: Some(Arc::new(rule)), ..self }
    }

    /// What most built-ins are: pure, never null, and the source of no new mark. It is neither generic nor
    /// inlined, since a copy for each built-in would slow every build.
    #[inline(never)]
    pub(crate) fn builtin(
        name: &str,
        parameters: &[Option<Parameter>],
        result: Type,
        body: Box<Body>,
    ) -> Self {
        let function = Self::boxed(name, parameters.iter().flatten().cloned().collect(), result, body);
        Self { may_give_null: false, is_foldable: true, may_add_marks: false, has_effects: false, ..function }
    }

    /// Sets a built-in's documentation from the lines of its comment, and its example.
    #[inline(never)]
    pub(crate) fn described(self, lines: &[&str], example: (&'static str, &'static str)) -> Self {
        let lines = Vec::from_iter(lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)));
        Self { example: Some(example), ..self.documented(lines.join("\n")) }
    }

    /// Sets the result's type, where the Rust type does not tell it.
    pub(crate) fn gives(self, result: Type) -> Self {
        Self { result, ..self }
    }

    /// An unknown result may turn out to be null.
    pub(crate) fn nullable(self) -> Self {
        Self { may_give_null: true, ..self }
    }

    /// The result is an argument or a part of one, so it costs no memory and no steps, however large.
    pub(crate) fn selects(self) -> Self {
        Self { only_selects: true, ..self }
    }

    /// The result depends on more than the arguments, so the checker must not compute it.
    pub(crate) fn impure(self) -> Self {
        Self { is_foldable: false, ..self }
    }

    /// The result comes from the clock or from randomness.
    pub(crate) fn volatile(self) -> Self {
        Self { has_effects: true, ..self.impure() }
    }

    /// The result may be sensitive although no argument is.
    pub(crate) fn marking(self) -> Self {
        Self { may_add_marks: true, is_foldable: false, ..self }
    }

    /// The rule heeds [`Query::is_spread`]. Otherwise `f(xs...)` of unknown length skips the rule.
    pub(crate) fn spreads(self) -> Self {
        Self { rule_takes_spread: true, ..self }
    }

    /// The rule takes unions as they are. Otherwise it runs once for each combination of alternatives.
    pub(crate) fn unions(self) -> Self {
        Self { rule_takes_unions: true, ..self }
    }

    /// Lets the checker learn the result from the arguments' types, as the length of a tuple.
    pub(crate) fn constant(self, constant: fn(&Query<'_>) -> Option<Value>) -> Self {
        Self { constant: Some(constant), ..self }
    }

    /// Elements pass through as they are, so the checker may give arguments of which it knows only parts.
    pub(crate) fn partial(self) -> Self {
        Self { takes_partial: true, ..self }
    }

    pub(crate) fn reduces(self, reduction: Reduction) -> Self {
        Self { reduction: Some(reduction), ..self }
    }

    /// It takes only strings, gives a string or a bool, and never fails.
    pub(crate) fn total(self) -> Self {
        Self { is_total: true, ..self }
    }

    /// Gives the result for two small arguments with no unknown or mark, without the wrapper, or else `None`.
    pub(crate) fn tests(self, test: fn(&Value, &Value) -> Option<bool>) -> Self {
        Self { test: Some(test), ..self }
    }

    /// The same for three arguments of any size, where the result is one of them or a part of one.
    pub(crate) fn picks(self, pick: Pick) -> Self {
        Self { pick: Some(pick), ..self }
    }

    pub(crate) fn form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    /// The same declaration, with `around` deciding whether and how often the body runs.
    pub(crate) fn intercepted(
        self: Arc<Self>,
        around: impl Fn(&Call<'_>, &dyn Fn() -> Result<Value, Fault>) -> Result<Value, Fault>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let inner = self.clone();
        Self {
            name: self.name.clone(),
            documentation: self.documentation.clone(),
            parameters: self.parameters.clone(),
            result: self.result.clone(),
            // A host may well write `dynamic` for "any type", which the checker would take to mean null.
            rule: self
                .rule
                .clone()
                .map(|rule| Arc::new(move |query: &Query<'_>| Ok(rule(query)?.loosened())) as _),
            body: Box::new(move |call| {
                // Foreign code takes time without spending steps.
                call.context.check_cancelled()?;
                around(call, &|| (inner.body)(call))
            }),
            warning: self.warning.clone(),
            location: self.location.clone(),
            routine: None,
            ..*self
        }
    }

    /// The name, without a namespace.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the function does.
    pub fn documentation(&self) -> &str {
        self.documentation.trim()
    }

    /// A call, and an expression for its result.
    pub fn example(&self) -> Option<(&str, &str)> {
        self.example
    }

    /// The parameters, in order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The type that every result has. It is `any` where only the arguments can tell.
    pub fn result_type(&self) -> &Type {
        &self.result
    }

    /// The parameter that takes the argument at `index`.
    #[inline]
    pub fn parameter(&self, index: usize) -> Option<&Parameter> {
        self.parameters.get(index).or(self.parameters.last().filter(|last| last.arity == Arity::Variadic))
    }

    /// The signature, as a note on a failed call.
    pub(crate) fn usage(&self) -> String {
        format!("signature: {self}")
    }

    /// Fails unless `count` arguments are right. `or_more` says that an expansion may add to them.
    #[inline]
    pub(crate) fn check_count(&self, count: usize, or_more: bool) -> Result<(), Fault> {
        let fault = |summary| Fault::new(Code::ArgumentCount, summary);
        match self.parameters.get(count) {
            Some(missing) if missing.arity == Arity::Required && !or_more => {
                Err(fault("the call has too few arguments")
                    .detail(format_args!("`{}` is missing", missing.name)))
            }
            None if count > 0 && self.parameter(count - 1).is_none() => {
                Err(fault("the call has too many arguments")
                    .detail(format_args!("`{}` takes at most {}", self.name, self.parameters.len()))
                    .blame(self.parameters.len()))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.name)?;
        for (index, Parameter { name, ty, arity, .. }) in self.parameters.iter().enumerate() {
            f.write_str(if index > 0 { ", " } else { "" })?;
            match arity {
                Arity::Required => write!(f, "{name}: {ty}"),
                Arity::Optional => write!(f, "{name}?: {ty}"),
                Arity::Variadic => write!(f, "{name}: {ty}..."),
            }?;
        }
        write!(f, ") -> {}", self.result)
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
