//! Runs the examples in `README.md` and `docs/*.md`.
//!
//! Each page gets a temporary folder that links to the repository's `corpus` and `examples`. Its fenced
//! blocks are taken from top to bottom, by what follows the opening backticks:
//!
//! - `hcl file=main.tf`, or any other language with `file=`, writes that file, in place of an earlier one.
//! - `console` is one `sh` session in the folder. A `$ ` line is a command, which goes on after a last `\`,
//!   and the lines below it are its standard output and error. `$ echo $?` shows an exit status.
//! - `hclx-repl` is one session of piped `hclx repl` in the folder, with any further words as arguments.
//!   A `> ` line is an input, a `. ` line continues it, and the lines below are what is printed.
//!
//! Other blocks, such as `sh` and `text`, are not run. White space at the ends of lines is not compared.
//!
//! `UPDATE_DOCS=cli.md cargo test --test suite docs` writes what is really printed into each page whose
//! name ends so.

use std::fs;
use std::path::{Path, PathBuf};

use crate::program::{ROOT, is_being_updated, shell};
use crate::support::assert_all;

const FENCE: &str = "```";

/// What a session prints between one command's output and the next's.
const SEPARATOR: char = '\x1e';

#[test]
fn examples_print_what_the_pages_show() {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([Path::new(ROOT).join("README.md")]);
    let pages: Vec<PathBuf> =
        pages.filter(|page| page.is_file() && page.extension().is_some_and(|it| it == "md")).collect();
    assert_all(&pages, |page| {
        let (updated, faults) = run_page(&fs::read_to_string(page).unwrap());
        match faults.is_empty() {
            true => Ok(()),
            false if is_being_updated(page) => fs::write(page, updated).map_err(|error| error.to_string()),
            false => Err(format!("{}\n{}", page.display(), faults.join("\n"))),
        }
    });
}

#[test]
fn a_wrong_example_is_found_and_mended() {
    let page = |sum: &str| {
        format!(
            "```hcl file=a/main.tf\nlocals {{ n = 1 }}\n```\n\
             ```console\n$ hclx eval a \\\n  -e 'local.n + 1'\n{sum}\n$ echo $?\n0\n```\n\
             ```hclx-repl a\n> local.n\n1\n> local.n + 1\n{sum}\n```\n"
        )
    };
    let (updated, faults) = run_page(&page("3"));
    assert_eq!((updated, faults.len()), (page("2"), 2));
}

/// The page with the real output in each block, and a message for each block that differs from it.
fn run_page(page: &str) -> (String, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    for name in ["corpus", "examples"] {
        std::os::unix::fs::symlink(Path::new(ROOT).join(name), folder.path().join(name)).unwrap();
    }
    let (mut updated, mut faults, mut lines) = (String::new(), Vec::new(), page.lines().zip(1..));
    while let Some((line, number)) = lines.next() {
        updated += &format!("{line}\n");
        let Some(info) = line.strip_prefix(FENCE) else { continue };
        let body = lines.by_ref().map(|(line, _)| line).take_while(|line| *line != FENCE);
        let shown: String = body.map(|line| format!("{line}\n")).collect();
        let real = run_block(info, &shown, folder.path()).filter(|real| tidy(real) != tidy(&shown));
        faults
            .extend(real.iter().map(|real| format!("line {number} shows\n{shown}but the truth is\n{real}")));
        updated += &format!("{}{FENCE}\n", real.unwrap_or(shown));
    }
    (updated, faults)
}

/// Does what a block asks for. For a session it gives the real transcript.
fn run_block(info: &str, body: &str, folder: &Path) -> Option<String> {
    let (language, rest) = info.split_once(' ').unwrap_or((info, ""));
    if let Some(name) = rest.strip_prefix("file=") {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), body).unwrap();
    }
    let (inputs, outputs) = match language {
        "console" => run_commands(body, folder),
        "hclx-repl" => run_repl(body, rest, folder),
        _ => return None,
    };
    assert_eq!(inputs.len(), outputs.len(), "the session ended early:\n{body}{outputs:?}");
    Some(inputs.iter().zip(outputs).map(|(input, output)| format!("{input}{}", tidy(&output))).collect())
}

fn run_commands(body: &str, folder: &Path) -> (Vec<String>, Vec<String>) {
    let commands = inputs(body, "$ ", |previous, _| previous.ends_with('\\'));
    let between = format!("status=$?; printf '{SEPARATOR}'; (exit $status)\n");
    let script: String = commands.iter().map(|command| format!("{between}{}", &command[2..])).collect();
    let printed = shell(&format!("exec 2>&1\n{script}"), folder, "").out;
    (commands, printed.split(SEPARATOR).skip(1).map(str::to_owned).collect())
}

/// The output of an input is what it adds to that of the inputs before it.
fn run_repl(body: &str, arguments: &str, folder: &Path) -> (Vec<String>, Vec<String>) {
    let entries = inputs(body, "> ", |_, line| line.starts_with(". "));
    let (mut typed, mut before, mut outputs) = (String::new(), String::new(), Vec::new());
    for entry in &entries {
        typed.extend(entry.split_inclusive('\n').map(|line| &line[2..]));
        let printed = shell(&format!("hclx repl {arguments} 2>&1"), folder, &typed).out;
        outputs.push(printed.strip_prefix(&before).unwrap_or(&printed).to_owned());
        before = printed;
    }
    (entries, outputs)
}

/// Each line that starts with `prompt`, together with the lines that continue it.
fn inputs(body: &str, prompt: &str, continues: impl Fn(&str, &str) -> bool) -> Vec<String> {
    let (mut found, mut previous) = (Vec::<String>::new(), None);
    for line in body.lines() {
        if previous.is_some_and(|previous| continues(previous, line)) {
            *found.last_mut().unwrap() += &format!("{line}\n");
        } else if line.starts_with(prompt) {
            found.push(format!("{line}\n"));
        } else {
            previous = None;
            continue;
        }
        previous = Some(line);
    }
    found
}

/// The text without white space at the end of each line, and without blank lines at its end.
fn tidy(text: &str) -> String {
    text.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect()
}
