//! The REPL.

use std::io;

use hclx::{Session, Source};

use crate::cli::{Failure, Options, Outcome, abandon, write_out};

/// Evaluates each input, and prints its result.
pub fn run(options: &Options) -> Outcome {
    let module = options.load(&options.path)?;
    options.report(&module.errors());
    let mut session = options.session(&module)?;
    for line in io::stdin().lines() {
        write_out(answer(&mut session, &line?, options)? + "\n")?;
    }
    abandon((module, session));
    Ok(())
}

fn answer(session: &mut Session, input: &str, options: &Options) -> Result<String, Failure> {
    let answer = session.eval(&Source::new("<input>", input))?;
    options.report(&answer.warnings);
    Ok(options.console(&answer)?)
}
