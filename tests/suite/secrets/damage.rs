//! Files that hold a secret are damaged a token at a time, and no report shows the secret.

use fastrand::Rng;
use hclx::{Diagnostic, Engine, InMemory, Inputs};

use crate::support::assert_all;

const SECRET: &str = "hunter2";

const MAIN: &str = r#"variable "name" {
  type    = string
  default = "web"
}

variable "password" {
  type      = string
  default   = "hunter2"
  sensitive = true

  validation {
    condition     = length(var.password) > 3
    error_message = "Too short."
  }
}

variable "database" {
  sensitive = true
  type      = object({ user = string, word = optional(string, "hunter2") })
  default = {
    user = "a hunter2"
  }
}

variable "key" {
  ephemeral = true
  default   = <<-EOT
    hunter2
    hunter2=
  EOT
}

variable "token" {
  type      = string
  sensitive = true
}

locals {
  login = { user = var.name, word = sensitive("hunter2"), port = 80 }
  nested = sensitive(jsondecode(
    trimspace("{\"hunter2\": 1}")
  ))
  table = sensitive({
    hunter2 = var.name
    other   = "x${var.name}hunter2"
  })
  user = local.table.other
}

module "child" {
  source = "./child"
  size   = 2
  secret = { word = "hunter2", pin = 1 }
}

output "url" {
  sensitive = true
  value     = "db://${var.name}:hunter2@host"
}
"#;

const CHILD: &str = r#"variable "size" { type = number }
variable "secret" {
  type      = object({ pin = number, word = string })
  sensitive = true
}
"#;

/// A module, and the variable files that are given to it.
const FILES: &[(&str, &str)] = &[
    ("main.tf", MAIN),
    ("override.tf", "variable \"token\" {\n  default = \"hunter2\"\n}\n"),
    (
        "more.tf.json",
        r#"{"variable": {"pin": {"default": "hunter2", "sensitive": true}}, "locals": {"j": "${sensitive(\"hunter2\")}"}}"#,
    ),
    (
        "terraform.tfvars",
        "name = \"api\"\ntoken = \"hunter2\"\ndatabase = {\n  user = \"hunter2\"\n}\nkey = <<EOT\nhunter2\nEOT\n",
    ),
    ("values.json", r#"{"name": "api", "token": "hunter2", "database": {"user": "hunter2"}}"#),
    #[cfg(feature = "yaml")]
    ("values.yaml", "name: api\ntoken: hunter2\ndatabase: {user: \"hunter2\"}\nkey: |\n  hunter2\n"),
    ("child/main.tf", CHILD),
];

/// The words, runs of blanks and single signs of a text.
fn pieces(text: &str) -> Vec<&str> {
    let class = |c: char| (c.is_alphanumeric() || c == '_', c == ' ');
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let length =
            if class(first) == (false, false) { Some(1) } else { rest.find(|c| class(c) != class(first)) };
        let (piece, after) = rest.split_at(length.unwrap_or(rest.len()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

/// The text with one piece cut, repeated, or swapped with the next.
fn damaged(text: &str, rng: &mut Rng) -> String {
    let mut pieces = pieces(text);
    let solid = Vec::from_iter((0..pieces.len()).filter(|&at| !pieces[at].starts_with(' ')));
    let chosen = rng.usize(..solid.len() - 1);
    let (at, next) = (solid[chosen], solid[chosen + 1]);
    match rng.u8(..3) {
        // Without its marking word, nothing is secret any longer.
        0 if !matches!(pieces[at], "sensitive" | "ephemeral") => drop(pieces.remove(at)),
        1 => drop(pieces.splice(at..at, [pieces[at], " "])),
        _ => pieces.swap(at, next),
    }
    pieces.concat()
}

/// All that is reported about the module once one file has this text.
fn reports(name: &str, text: &str) -> Vec<Diagnostic> {
    let files = FILES.iter().map(|&(file, whole)| (file, if file == name { text } else { whole }));
    let host = files.fold(InMemory::new(), |host, (file, text)| host.file(file, text));
    let module = Engine::builder().host(host).build().unwrap().load(".").unwrap();
    let inputs = if name.starts_with("values") { Inputs::new().file(name) } else { Inputs::new() };
    let run = module.session(&inputs).and_then(|mut session| {
        session.outputs().map(|answer| [answer.warnings, session.warnings().to_vec()].concat())
    });
    [module.check(), module.check_inputs(&inputs), run.unwrap_or_else(Vec::from_iter)].concat()
}

fn everything_said(report: &Diagnostic) -> String {
    let edits = report.help().iter().flat_map(|help| help.edits()).map(|edit| edit.replacement.as_str());
    report.render(false) + &String::from_iter(edits)
}

#[test]
fn no_damage_shows_a_secret() {
    assert_eq!(reports("main.tf", MAIN), []);
    let (mut rng, mut cases) = (Rng::with_seed(12), Vec::new());
    let rounds = std::env::var("HCLX_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for &(name, text) in FILES {
        cases.extend((0..text.len() * rounds).map(|_| (name, damaged(text, &mut rng))));
    }
    cases.sort();
    cases.dedup();
    let reported = std::cell::Cell::new(0);
    assert_all(&cases, |(name, text)| {
        let reports = reports(name, text);
        reported.set(reported.get() + usize::from(!reports.is_empty()));
        match reports.iter().map(everything_said).find(|said| said.contains(SECRET)) {
            Some(said) => Err(format!("{}\n{said}", changed_line(name, text))),
            None => Ok(()),
        }
    });
    assert!(reported.get() > cases.len() / 2, "most damage must be reported");
}

fn changed_line<'a>(name: &str, text: &'a str) -> &'a str {
    let whole = FILES.iter().find(|(file, _)| *file == name).unwrap().1;
    text.lines().zip(whole.lines()).find(|(new, old)| new != old).map_or(text, |(new, _)| new)
}
