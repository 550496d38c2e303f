//! What the fuzz targets share. Each looks for panics, hangs, and results that break a stated property.

use hclx::{Answer, Engine, Error, Inputs, Limits, Session, Source, Value};

/// Limits under which any input ends in a fraction of a second.
pub fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.steps, limits.memory, limits.output) = (200_000, 4 << 20, 4 << 20);
    limits
}

/// A session with no files, in which `a`, `b` and `c` are the parts of `text` between NUL bytes.
pub fn session(text: &str, shortcuts: bool) -> Session {
    let engine = Engine::builder().limits(limits()).shortcuts(shortcuts).build().unwrap();
    let mut session = engine.load_plain(&Source::new("empty", "")).session(&Inputs::new()).unwrap();
    let mut parts = text.split('\0');
    for name in ["a", "b", "c"] {
        session.bind(name, parts.next().unwrap_or_default().into());
    }
    session
}

/// Evaluates an expression, and draws whatever comes of it.
pub fn eval(session: &mut Session, expr: &str) -> Result<Answer, Error> {
    let outcome = session.eval(&Source::new("input", expr));
    match &outcome {
        Ok(answer) => drop(answer.to_console(&limits())),
        Err(error) => drop(error.render(true)),
    }
    outcome
}

/// Evaluates each of `exprs` on the parts of `text`.
pub fn exercise(text: &str, exprs: &[&str]) {
    let mut session = session(text, true);
    exprs.iter().for_each(|expr| drop(eval(&mut session, expr)));
}

/// Asserts that `property`, an expression over the parts of `text`, is true wherever it has a value.
pub fn assert_holds(text: &str, property: &str) {
    if let Ok(answer) = eval(&mut session(text, true), property) {
        assert_eq!(answer.value, Value::from(true), "{property}");
    }
}
