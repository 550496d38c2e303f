//! `--var` and `--var-file`, whose order among each other decides which value wins.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};

/// The values that the command line gives, in its order.
#[derive(Clone, Default)]
pub struct Values(pub Vec<Given>);

#[derive(Clone)]
pub enum Given {
    Text { name: String, text: String },
    File(PathBuf),
}

fn assignment(word: &str) -> Result<Given, clap::Error> {
    match word.split_once('=') {
        Some((name, text)) if !name.is_empty() => Ok(Given::Text { name: name.into(), text: text.into() }),
        // The parser's own message would quote the word, which may be a secret.
        _ => Err(clap::Error::raw(ErrorKind::ValueValidation, "write the value of --var as NAME=VALUE\n")),
    }
}

impl Args for Values {
    fn augment_args(command: Command) -> Command {
        let option = |name| Arg::new(name).long(name).action(ArgAction::Append).help_heading("Values");
        command.args([
            option("var").value_name("NAME=VALUE").help("Give a variable a value. Of several, the last wins"),
            option("var-file")
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .help("Give the values in a .tfvars, .json or .yaml file, or in standard input for -"),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Values {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let positions = |name| matches.indices_of(name).into_iter().flatten();
        let texts = matches.get_many::<String>("var").into_iter().flatten().map(|word| assignment(word));
        let texts = texts.collect::<Result<Vec<_>, _>>()?;
        let files = matches.get_many::<PathBuf>("var-file").into_iter().flatten().cloned().map(Given::File);
        let mut given: Vec<_> = positions("var").zip(texts).chain(positions("var-file").zip(files)).collect();
        given.sort_by_key(|(position, _)| *position);
        Ok(Self(given.into_iter().map(|(_, given)| given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|later| self.0.extend(later.0))
    }
}
