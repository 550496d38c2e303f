//! Symbol libraries: their functions, types and values, what the checker makes of them, and the editor.

mod checking;
mod editor;
mod running;

use hclx::{Diagnostic, Engine, Error, InMemory, Inputs, Limits, Module};

const IMPORT: &str =
    "language { experiments = [symbol_libraries] }\nsymbols \"lib\" { source = \"./lib\" }\n";

fn host(files: &[(&str, &str)]) -> InMemory {
    files.iter().fold(InMemory::new(), |host, (name, text)| host.file(name, *text))
}

fn load(files: &[(&str, &str)], path: &str) -> Module {
    Engine::builder().host(host(files)).build().unwrap().load(path).unwrap()
}

/// A module that imports `library` as `lib`.
fn importing(library: &str, module: &str) -> Module {
    load(&[("lib/a.sym.hcl", library), ("main.tf", &format!("{IMPORT}{module}"))], ".")
}

/// The value of an expression, as the console prints it but on one line.
fn eval(module: &Module, expr: &str) -> Result<String, Error> {
    assert_eq!(module.errors(), []);
    let answer = module.session(&Inputs::new().allow_unset(true))?.eval(&expr.into())?;
    Ok(Vec::from_iter(answer.to_console(&Limits::default())?.split_whitespace()).join(" "))
}

/// The code and the blamed text of each finding.
fn brief(findings: &[Diagnostic]) -> Vec<String> {
    let brief = |finding: &Diagnostic| {
        format!("{} {}", finding.code().name(), crate::syntax::native::blamed(finding))
    };
    findings.iter().map(brief).collect()
}

/// `count` functions that each call the next twice, with the arguments in `calls`.
fn doubling(count: usize, calls: [&str; 2]) -> String {
    let function = |n: usize| {
        let [first, second] = calls.map(|argument| format!("symbols::f{}({argument})", n + 1));
        let result = if n == count { "1".to_owned() } else { format!("{first} + {second}") };
        format!("function \"f{n}\" {{\n  parameter \"x\" {{}}\n  return = {result}\n}}\n")
    };
    (0..=count).map(function).collect()
}
