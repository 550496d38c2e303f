//! `var`, `local` and `module` on their own, which stand for an object of all their members.

use hclx::ide::Prompt;
use hclx::{Answer, Code, Error, Session, Source, Survey, Value};

const NAMESPACES: [&str; 3] = ["var", "local", "module"];

/// Evaluates an expression or a namespace. A member that fails is left out, and its errors join the warnings.
pub fn evaluate(session: &mut Session, source: &Source) -> Result<Answer, Error> {
    let namespace = source.text().trim();
    if !NAMESPACES.contains(&namespace) || session.module().is_plain() {
        return session.eval(source);
    }
    let names = Vec::from_iter(Prompt::new(session).names(&[namespace]).into_iter().map(str::to_owned));
    let (mut values, mut diagnostics) = (Vec::new(), Vec::new());
    for name in names {
        match session.eval(&Source::new(source.name(), format!("{namespace}.{name}"))) {
            Ok(answer) => {
                values.push((name, answer.value));
                diagnostics.push(answer.warnings);
            }
            Err(error) if error.code() == Code::Cancelled => return Err(error),
            Err(error) => diagnostics.push(error.into_iter().collect()),
        }
    }
    let mut answer = Answer::from(Value::object(values));
    answer.warnings = Survey::merge(diagnostics);
    Ok(answer)
}
