//! `hclx eval`, `hclx type` and `hclx render`.

use std::io::{self, IsTerminal};

use hclx::ide::asks_for_type;
use hclx::{Answer, Diagnostic, Error, JsonStyle, Module, Session, Source, Value};

use super::arguments::Eval;
use super::check::{holds_no_module, no_module};
use super::print::{hidden, not_known};
use super::{Failure, Options, Outcome, abandon, namespace, write_out};

/// The name under which diagnostics show the text of `--expr`.
const EXPRESSION: &str = "<expr>";

const NULL_FOR_UNKNOWN: &str = "--allow-unset writes null in each unknown place";

pub(super) fn run(eval: &Eval, options: &Options) -> Outcome {
    let module = options.load(&options.path)?;
    let text = if eval.expressions.is_empty() {
        outputs_text(&module, eval, options)
    } else {
        expressions_text(&module, eval, options)
    };
    abandon(module);
    write_out(text?)
}

/// What is printed for a module's outputs, or a plain file's attributes.
fn outputs_text(module: &Module, eval: &Eval, options: &Options) -> Result<String, Failure> {
    if module.is_empty() && holds_no_module(&options.path) {
        return Err(no_module(&options.path)
            .help("name a module or a file, or give an expression with -e")
            .into());
    }
    // A run of the whole module reports its errors together with those that loading found.
    let mut session = options.session(module).or_else(|error| unless_broken(module, Err(error), options))?;
    let answer = session.outputs()?;
    options.report_run(&answer.warnings, &[]);
    let text = match (eval.json, module.is_plain()) {
        (false, _) => options.assignments(&answer.value)?,
        (true, true) => plain_json(&answer.value, JsonStyle::default().indented(0), eval, options)?,
        (true, false) => options.outputs_json(&answer.value)? + "\n",
    };
    abandon((session, answer));
    Ok(text)
}

/// What is printed for the expressions, each from the start of a line.
fn expressions_text(module: &Module, eval: &Eval, options: &Options) -> Result<String, Failure> {
    let mut session = unless_broken(module, options.session(module), options)?;
    let mut text = String::new();
    for (expression, number) in eval.expressions.iter().zip(1..) {
        let name =
            if eval.expressions.len() == 1 { EXPRESSION.to_owned() } else { format!("<expr {number}>") };
        let source = Source::new(name, expression);
        let answer = namespace::evaluate(&mut session, &source)?;
        options.report_run(&answer.warnings, std::slice::from_ref(&source));
        if answer.warnings.iter().any(Diagnostic::is_error) {
            return Err(Failure::Reported);
        }
        let needs_value = (eval.raw && !answer.value.is_known())
            || (eval.json && !eval.allow_unset && !answer.value.is_wholly_known());
        if needs_value && !asks_for_type(&answer) {
            let fault = not_known(&session.why(&source).map(|why| why.origins).unwrap_or_default());
            return Err(if eval.json { fault.note(NULL_FOR_UNKNOWN) } else { fault }.into());
        }
        let result = result_text(&answer, eval, options)?;
        let separator = if eval.raw
            && !asks_for_type(&answer)
            && number < eval.expressions.len()
            && !io::stdout().is_terminal()
        {
            "\n"
        } else {
            ""
        };
        text = if text.is_empty() { result } else { text + &result } + separator;
        abandon(answer);
    }
    abandon(session);
    Ok(text)
}

pub(super) fn print_type(expr: &str, options: &Options) -> Outcome {
    let module = options.load(&options.path)?;
    let session = unless_broken(&module, options.session(&module), options)?;
    let ty = session.type_of(&Source::new(EXPRESSION, expr))?;
    abandon(session);
    write_out(options.engine.limits().print(|out| writeln!(out, "{ty}"))?)
}

pub(super) fn render(options: &Options) -> Outcome {
    let scope = options.engine.load_plain(&Source::new("", ""));
    let value = scope.render(&options.read(&options.path)?, &options.inputs)?;
    write_out(options.raw(&value)?)
}

/// The session that was `started`. If loading the module found errors, those are reported in place of its own.
fn unless_broken(
    module: &Module,
    started: Result<Session, Error>,
    options: &Options,
) -> Result<Session, Failure> {
    let errors = module.errors_for_expressions();
    options.report(&errors);
    if errors.iter().any(Diagnostic::is_error) {
        return Err(Failure::Reported);
    }
    Ok(started?)
}

/// What is printed for `--expr`.
fn result_text(answer: &Answer, eval: &Eval, options: &Options) -> Result<String, Failure> {
    let style = JsonStyle::default();
    Ok(match (eval.json, eval.raw, asks_for_type(answer)) {
        (true, _, true) => options.json(&options.shown_type(&answer.value)?.described(), style)? + "\n",
        (true, _, false) => plain_json(&answer.value, style, eval, options)?,
        // On a terminal, a last newline keeps the prompt off the result's line.
        (_, true, false) => options.raw(&answer.value)? + if io::stdout().is_terminal() { "\n" } else { "" },
        _ => options.console(answer)? + "\n",
    })
}

/// JSON writes an unknown or a secret as null. So an unknown needs `--allow-unset`, and a secret gets a warning.
fn plain_json(value: &Value, style: JsonStyle, eval: &Eval, options: &Options) -> Result<String, Failure> {
    if !value.is_wholly_known() && !eval.allow_unset {
        return Err(not_known(&[]).note(NULL_FOR_UNKNOWN).into());
    }
    if value.holds_hidden() && !options.shows_sensitive {
        options
            .report(&[hidden("a sensitive or ephemeral value is written as null").nowhere().into_warning()]);
    }
    Ok(options.json(value, style)? + "\n")
}
