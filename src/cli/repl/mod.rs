//! The REPL. A [`Console`] answers entries, which come from a terminal or from a pipe.

mod assignment;
mod complete;
mod console;
mod entry;
mod hint;
mod history;
mod piped;
mod style;
mod terminal;
mod why;
mod workspace;

use std::io::{self, IsTerminal};

use console::Console;

use crate::cli::{Options, Outcome, abandon};

/// Answers entries until the input ends or one asks to leave.
pub fn run(options: &Options) -> Outcome {
    let mut console = Console::open(options)?;
    let outcome =
        if io::stdin().is_terminal() { terminal::run(&mut console) } else { piped::run(&mut console) };
    abandon(console);
    outcome
}

#[cfg(test)]
mod tests {
    use hclx::ide::Prompt;
    use hclx::{Engine, Inputs, Source};

    use super::{complete, entry, hint, style};

    #[test]
    fn any_text_can_be_typed() {
        let words: Vec<_> =
            "m|é|for x in m|if|endfor|1|.|*|\"|\\|${|%{|~|}|{|[|]|upper(|)|,|:|::|?|=| |\n|\r|\
            <<E\n|\nE|#|/*|*/|“|\u{feff}|:t |:doc |provider"
                .split('|')
                .collect();
        let module = Engine::default().load_plain(&Source::new("file", "m = { \"é é\" = [1], a = 2 }"));
        let (session, mut random) = (module.session(&Inputs::new()).unwrap(), fastrand::Rng::with_seed(1));
        for _ in 0..5_000 {
            let text: String = (0..random.usize(..9)).map(|_| words[random.usize(..words.len())]).collect();
            assert!(text.is_char_boundary(complete::complete(Prompt::new(&session), &text).0), "{text:?}");
            let painted = format!("m{}", style::paint_input(&text));
            let unpainted: String =
                painted.split('\x1b').map(|part| part.split_once('m').unwrap().1).collect();
            assert_eq!(unpainted, text);
            hint::Hint::at(&text, text.len(), Prompt::new(&session), true);
            entry::entries(&text).0.iter().for_each(|entry| _ = entry::Entry::parse(entry));
        }
    }
}
