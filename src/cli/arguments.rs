//! What can be said on the command line. The doc comments here are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::check::Check;
use super::fmt::Fmt;
use super::limits::LimitFlags;
use super::usage;
use super::values::Values;

/// The options that OpenTofu spells with one dash.
const ONE_DASH: &[&str] = &[
    "-check",
    "-diff",
    "-help",
    "-json",
    "-list",
    "-no-color",
    "-plugin-dir",
    "-raw",
    "-recursive",
    "-show-sensitive",
    "-state",
    "-var",
    "-var-file",
    "-version",
    "-write",
];

/// Evaluate and type-check HCL: OpenTofu and Terraform modules, plain files and templates
#[derive(Parser)]
#[command(name = "hclx", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "\
Examples:
  hclx                                    Open the REPL in the current folder
  hclx eval -e 'range(1, 10, 3)'          Print a value
  hclx eval ./network --var env=prod      Print a module's outputs
  hclx check -r                           Find type errors in every module below here")]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    session: Session,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print the value of an expression, a module's outputs, or a plain file's attributes
    #[command(after_help = "\
Examples:
  hclx eval -e '[for n in range(3) : n * n]'
  hclx eval ./network -e local.subnets --var-file prod.tfvars
  hclx eval ./network --json --allow-unset
  echo 'port = 8000 + 80' | hclx eval - --json")]
    Eval(Eval),
    /// Find mistakes in modules and files, with no values needed
    #[command(after_help = "\
Examples:
  hclx check
  hclx check -r modules --deny-warnings
  hclx check ./network --var-file prod.tfvars --json
  hclx check -r --write-baseline .hclx-baseline.json")]
    Check(Check),
    /// Explain a diagnostic's code, or list the codes
    #[command(after_help = "\
Examples:
  hclx explain never-equal")]
    Explain {
        /// The code, as in error[CODE]
        code: Option<String>,
    },
    /// List the resources that a module would create, with their arguments
    #[command(after_help = "\
Examples:
  hclx resources --var-file prod.tfvars
  hclx resources --override 'data.aws_region.current={ region = \"eu-west-1\" }'
  hclx resources --json | conftest test -")]
    Resources(super::resources::Resources),
    /// Format files, as `tofu fmt` does
    #[command(after_help = "\
Examples:
  hclx fmt
  hclx fmt --check --diff --recursive
  hclx fmt - < main.tf")]
    Fmt(Fmt),
    /// Print the static type of an expression, without evaluating it
    #[command(after_help = "\
Examples:
  hclx type -e '[for s in var.servers : s.id]'
  hclx type ./network -e local.subnets")]
    Type(Type),
    /// Render a template file, as `templatefile` does
    #[command(after_help = "\
Examples:
  hclx render greeting.tftpl --var name=Ada
  hclx render hosts.tftpl --var-file hosts.yaml")]
    Render(Render),
    /// List the functions, or describe one
    #[command(after_help = "\
Examples:
  hclx functions
  hclx functions merge
  hclx functions provider::lua --json")]
    Functions(Functions),
    /// Read the schemas of a module's providers into the cache, and list them
    #[cfg(feature = "plugins")]
    #[command(after_help = "\
Examples:
  tofu init -backend=false && hclx schemas
  hclx schemas ./network --plugin-dir /opt/plugins
  tofu providers schema -json | hclx schemas --import -")]
    Schemas(super::schemas::Schemas),
    /// Evaluate expressions one after another (the default)
    #[command(after_help = "\
Examples:
  hclx repl ./network --var env=prod
  echo 'local.subnets' | hclx repl ./network")]
    #[command(alias = "console")]
    Repl(Repl),
    /// Serve an editor through the Language Server Protocol, on standard input and output
    #[command(after_help = "\
Examples:
  hclx lsp
  hclx lsp --plugin-dir ~/.terraform.d/plugins")]
    Lsp(Lsp),
    /// Print a script that completes hclx's options in a shell
    #[command(after_help = "\
Examples:
  source <(hclx completions bash)
  hclx completions fish > ~/.config/fish/completions/hclx.fish")]
    Completions {
        /// The shell that is to read the script
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Lsp {
    #[command(flatten)]
    pub setup: Setup,
    #[command(flatten)]
    pub limits: LimitFlags,
    /// Many clients pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

#[derive(Args)]
pub struct Eval {
    /// A module's folder, a file, or - for standard input
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// Print this expression's value, with PATH as its scope. It can be repeated
    #[arg(id = "expr", short, long, value_name = "EXPR", allow_hyphen_values = true)]
    pub expressions: Vec<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print a string, a number or a bool with no quotes
    #[arg(long, requires = "expr", conflicts_with = "json")]
    pub raw: bool,
    /// Take variables with no value as unknown, and write unknowns as null in JSON
    #[arg(long)]
    pub allow_unset: bool,
    #[command(flatten)]
    pub session: Session,
}

#[derive(Args)]
pub struct Type {
    /// The expression's scope: a module's folder, a file, or - for standard input
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// The expression
    #[arg(short, long, allow_hyphen_values = true)]
    pub expr: String,
    /// Work inside a child module, such as module.network
    #[arg(long, value_name = "ADDRESS")]
    pub scope: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Render {
    /// The template's file, or - for standard input
    pub template: PathBuf,
    /// Print sensitive values
    #[arg(long)]
    pub show_sensitive: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Functions {
    /// A function, such as merge or provider::lua::exec, or a provider, such as provider::lua
    pub name: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub setup: Setup,
}

#[derive(Args, Default)]
pub struct Repl {
    /// The scope: a module's folder or a file [default: .]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub session: Session,
}

// The options of the commands that evaluate expressions in a module.
#[derive(Args, Default)]
pub struct Session {
    /// Evaluate expressions inside a child module, such as module.network
    #[arg(long, value_name = "ADDRESS")]
    pub scope: Option<String>,
    /// Print sensitive values
    #[arg(long)]
    pub show_sensitive: bool,
    /// Give resources their values from a state file, or from standard input for -
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args, Default)]
pub struct Overrides {
    /// Give a data source, a resource, a module call or a local a value
    #[arg(long = "override", value_name = "ADDRESS=EXPR")]
    pub all: Vec<String>,
}

// The options of every command that reads source text.
#[derive(Args, Default)]
pub struct Common {
    #[command(flatten)]
    pub values: Values,
    #[command(flatten)]
    pub setup: Setup,
    #[command(flatten)]
    pub limits: LimitFlags,
}

#[derive(Args, Clone, Default)]
pub struct Setup {
    /// Use no colour, as when NO_COLOR is set
    #[arg(long)]
    pub no_color: bool,
    /// Look for provider plugins in DIR, before OpenTofu's plugin cache
    #[cfg(feature = "plugins")]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath, help_heading = "Providers")]
    pub plugin_dir: Vec<PathBuf>,
    /// Make each provider call twice, and fail if the answers differ
    #[cfg(feature = "plugins")]
    #[arg(long, help_heading = "Providers")]
    pub verify_providers: bool,
    /// Give up on a plugin that takes this long to start or to answer [default: 20]
    #[cfg(feature = "plugins")]
    #[arg(long, value_name = "SECONDS", help_heading = "Providers")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub plugin_timeout: Option<u32>,
}

impl Arguments {
    /// The command that the words name. `--help` and `--version` are errors too.
    pub fn read(words: impl IntoIterator<Item = OsString>) -> Result<Command, clap::Error> {
        let mut words = with_two_dashes(words);
        // Bare `hclx` has nothing to parse, so it skips the building of the parser.
        if words.len() <= 1 {
            return Ok(Command::Repl(Repl::default()));
        }
        let is_plain = words.iter().any(|word| word == "--no-color");
        let mut parser = Self::command().color(if is_plain { ColorChoice::Never } else { ColorChoice::Auto });
        put_command_first(&mut words[1..], &parser);
        usage::refuse_split_value(&words, &mut parser)?;
        usage::refuse_second_input(&words, &mut parser)?;
        let parsed = parser.try_get_matches_from_mut(&words).and_then(|found| Self::from_arg_matches(&found));
        let Self { command, session } =
            parsed.map_err(|error| usage::without_secret(error, &words, &mut parser))?;
        let command = command.unwrap_or(Command::Repl(Repl { path: None, session }));
        if matches!(&command, Command::Eval(eval) if eval.expressions.is_empty() && eval.session.scope.is_some())
        {
            let kind = clap::error::ErrorKind::MissingRequiredArgument;
            return Err(parser.error(kind, "--scope is the scope of an expression, so it needs --expr"));
        }
        Ok(command)
    }
}

/// Makes options that stand before the command's name a part of that command.
fn put_command_first(words: &mut [OsString], parser: &clap::Command) {
    let takes_value = |name: &str| {
        parser.get_arguments().any(|it| it.get_long() == Some(name) && it.get_action().takes_values())
    };
    let mut at = 0;
    while let Some(option) = words.get(at).and_then(|word| word.to_str()?.strip_prefix("--")) {
        at += if takes_value(option) { 2 } else { 1 };
    }
    if words.get(at).is_some_and(|word| parser.find_subcommand(word).is_some()) {
        words[..=at].rotate_right(1);
    }
}

/// The words, with a second dash on each option that is spelt as OpenTofu spells it.
fn with_two_dashes(words: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let (mut spelt, mut are_options_over) = (Vec::<OsString>::new(), false);
    for word in words {
        let is_expression = spelt.last().is_some_and(|last| last == "-e" || last == "--expr");
        let name = word.as_encoded_bytes().split(|&byte| byte == b'=').next().unwrap_or_default();
        let lacks_dash = ONE_DASH.iter().any(|option| option.as_bytes() == name);
        are_options_over |= word == "--" && !is_expression;
        let dash = if lacks_dash && !is_expression && !are_options_over { "-" } else { "" };
        spelt.push([OsString::from(dash), word].into_iter().collect());
    }
    spelt
}
