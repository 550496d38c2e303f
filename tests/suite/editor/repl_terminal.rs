//! The REPL as a person at a terminal meets it.

use std::cell::RefCell;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use vt100::Color;

use crate::editor::repl::module;
use crate::editor::repl_screen::Terminal;
use crate::support::{assert_all, folder_with};

const UP: &str = "\x1b[A";
const RIGHT: &str = "\x1b[C";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";

/// Checks what `view` sees on the screen after each case's keys.
fn assert_screens(cases: &[(&str, &str)], view: fn(&str) -> String) {
    let folder = module();
    let terminal = RefCell::new(Terminal::open(folder.path(), &[], &[]));
    terminal.borrow_mut().enter("mixed = { open = 1, shut = var.tokens }");
    assert_all(cases, |(keys, expected)| {
        let screen = terminal.borrow_mut().attempt(keys);
        (view(&screen) == *expected).then_some(()).ok_or(format!("{keys:?} gives\n{screen}"))
    });
}

/// What comes before the cursor on its line.
fn line(screen: &str) -> String {
    screen.split('¦').next().unwrap().lines().last().unwrap().trim_start_matches("> ").to_owned()
}

#[test]
fn tab_completes() {
    let cases = [
        (":rel\t", ":reload"),
        (":doc cidrh\t", ":doc cidrhost"),
        (":load ap\t", ":load app/"),
        (":scope m\t", ":scope module.app"),
        (":type var.se\t", ":type var.servers"),
        ("1 + cidrh\t", "1 + cidrhost("),
        ("prov\t", "provider::"),
        #[cfg(feature = "lua")]
        ("provider::l\tex\t", "provider::lua::exec("),
        ("var.oos\t", "var.loose"),
        ("x = loc\to\t", "x = local.one"),
        ("mix\t.o\t", "mixed.open"),
        ("module.\t.u\t", "module.app.url"),
        ("var.servers[0].disks[0].\t", "var.servers[0].disks[0].size"),
        ("var.servers[*].disks[*].\t", "var.servers[*].disks[*].size"),
        ("var.servers.*.n\t", "var.servers.*.name"),
        ("2 * one(var.servers).n\t", "2 * one(var.servers).name"),
        ("{ alpha = \"${1}\" }.\t", "{ alpha = \"${1}\" }.alpha"),
        ("var.tags.t\t", "var.tags.team"),
        ("var.tags.c\t", "var.tags[\"cost centre\"]"),
        ("var.tags[\"t\t", "var.tags[\"team\"]"),
        ("var.servers[loc\t", "var.servers[local."),
        ("[for x in var.loose.\t : x.\t", "[for x in var.loose.inner : x.deep"),
        ("{for key, srv in var.servers : sr\t.n\t", "{for key, srv in var.servers : srv.name"),
        ("[for s in var.servers :\r[for d in s.disks : 1 if d.\t", "[for d in s.disks : 1 if d.size"),
        ("[for var in true ? var.servers : [] : var.n\t", "[for var in true ? var.servers : [] : var.name"),
        ("\"%{ for s in var.servers }${s.n\t", "\"%{ for s in var.servers }${s.name"),
        ("<<EOT\r%{~ for s in var.servers ~}\r\"${s.n\t", "\"${s.name"),
        // Nothing is offered out of a loop's reach, in text or in a comment.
        ("\"%{ for s in var.servers }%{ endfor }${s.n\t", "\"%{ for s in var.servers }%{ endfor }${s.n"),
        ("[[for s in var.servers : 1], s.n\t", "[[for s in var.servers : 1], s.n"),
        ("\"var.se\t", "\"var.se"),
        ("1 # var.se\t", "1 # var.se"),
    ];
    assert_screens(&cases, line);
}

#[test]
fn tab_lists_what_is_ambiguous() {
    let listed = |screen: &str| Vec::from_iter(screen.lines().nth(1).unwrap().split_whitespace()).join(" ");
    assert_screens(&[("var.t\t", "tags tokens"), ("var.tags[\t", "\"cost centre\" \"team\"")], listed);
}

#[test]
fn tab_shows_no_secret_and_runs_no_call() {
    let cases = [
        "var.tokens.\t",
        "var.tokens[\"\t",
        "mixed.shut.\t",
        "local.hidden.\t",
        "module.app.login.\t",
        "sensitive({ classified = 1 }).\t",
        "[for t in [var.tokens] : t.\t",
        "[for t in var.tokens : t.\t",
        "merge(var.tags, {}).te\t",
    ];
    let untouched = cases.map(|keys| format!("> {}¦", keys.trim_end()));
    assert_screens(
        &Vec::from_iter(cases.into_iter().zip(untouched.iter().map(String::as_str))),
        str::to_owned,
    );
}

#[test]
fn a_hint_shows_the_signature_of_the_innermost_call() {
    let hinted =
        |screen: &str| screen.lines().nth(1).unwrap_or_default().split('(').next().unwrap().to_owned();
    let cases = [
        ("upper(", "  upper"),
        ("upper(join(\")\", [(1", "  join"),
        ("upper(lower(\"a\")", "  upper"),
        ("upper(\"a\")", ""),
        ("nope(", ""),
    ];
    assert_screens(&cases, hinted);
    assert_screens(&[(&format!("upper({RIGHT}"), "upper(")], line);
}

#[test]
fn an_entry_goes_on_over_lines_and_is_recalled_whole() {
    let folder = module();
    let mut terminal = Terminal::open(folder.path(), &[], &[]);
    assert_eq!(terminal.enter("max(\r1,\r2) +\r3"), "> max(\n1,\n2) +\n3\n5");
    assert_eq!(terminal.enter(UP), "> max(\n1,\n2) +\n3\n5");
    terminal.clear();
    terminal.press("[[1],\r");
    terminal.wait(|screen| screen.contents().contains("waiting for ]"));
    terminal.press("]\r");
    assert!(!terminal.next_prompt().contains("waiting"));
    assert_eq!(terminal.enter("trimspace(<<EOT\r\ta\rEOT\r)").lines().last(), Some("\"a\""));
}

#[test]
fn a_paste_may_hold_several_entries() {
    let folder = module();
    let mut terminal = Terminal::open(folder.path(), &[], &[]);
    let screen = terminal.enter("\x1b[200~a = [\r\t20,\r]\ra[0] + 1\ra[0] + 2\x1b[201~");
    assert!(screen.ends_with("a[0] + 2\n21\n22"), "{screen}");
    // A terminal that does not mark a paste sends it as keys.
    terminal.clear();
    terminal.press("b = [\r\t30,\r]\rb[0] + 1\r");
    terminal.wait(|screen| screen.contents().contains("\n31\n"));
}

#[test]
fn ctrl_c_drops_the_input_or_stops_the_evaluation() {
    let folder = module();
    let mut terminal = Terminal::open(folder.path(), &["repl", "--max-steps", "1000000000000"], &[]);
    terminal.enter("xs = range(1000)");
    terminal.attempt("xs = [\r1,");
    for _ in 0..2 {
        terminal.clear();
        terminal.press(
            "[for a in xs : [for b in xs : [for c in xs : [for d in xs : 1 if a + b + c + d < 0]]]]\r",
        );
        terminal.wait(|screen| !screen.bracketed_paste() && screen.cursor_position().0 == 1);
        terminal.press(CTRL_C);
        assert!(terminal.next_prompt().ends_with("Cancelled."));
        assert_eq!(terminal.enter("length(xs)"), "> length(xs)\n1000");
        terminal.enter(":reload");
    }
    assert!(terminal.leave(CTRL_D));
}

#[test]
fn reload_reads_the_files_again_and_keeps_temporaries_and_scope() {
    let folder = module();
    let mut terminal = Terminal::open(folder.path(), &["repl", "--scope", "module.app"], &[]);
    terminal.enter("before = var.port");
    let call = |port| format!("module \"app\" {{\n source = \"./app\"\n port = {port}\n}}\n");
    fs::write(folder.path().join("main.tf"), call(443)).unwrap();
    assert_eq!(terminal.enter("var.port"), "module.app> var.port\n81");
    terminal.enter(":reload");
    assert_eq!(terminal.enter("var.port - before"), "module.app> var.port - before\n362");
}

#[test]
fn a_module_with_errors_opens_and_shows_them() {
    let main = "variable \"zone\" {}\nlocals {\n  good = 1\n  bad = uper(\"a\")\n}\n";
    let folder = folder_with([("main.tf", main)]);
    let mut terminal = Terminal::open(folder.path(), &[], &[]);
    let greeting = terminal.next_prompt();
    assert!(greeting.contains("`hclx check` finds 1 error") && greeting.contains(": zone."), "{greeting}");
    assert_eq!(terminal.enter("local.good"), "> local.good\n1");
    fs::write(folder.path().join("main.tf"), main.replace("uper", "upper")).unwrap();
    assert!(!terminal.enter(":reload").contains("error"));
    assert_eq!(terminal.enter("local.bad"), "> local.bad\n\"A\"");
}

#[test]
fn history_outlasts_the_run_and_is_private() {
    let folder = module();
    let mut first = Terminal::open(folder.path(), &[], &[]);
    first.enter("min(\r3)");
    first.enter(" \"a space keeps this out\"");
    first.enter("word = sensitive(\"hunter2\")");
    first.enter("word = sensitive(trimspace(\"hunter2\"))");
    first.enter("var[\"tokens\"] = { a = { hush = \"hunter2\" } }");
    first.enter("var.misspelt_secret = \"hunter2\"");
    assert!(first.leave(CTRL_D));
    let mode = |path| fs::metadata(folder.path().join(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("state/hclx"), mode("state/hclx/history")), (0o700, 0o600));
    let mut second = Terminal::open(folder.path(), &[], &[]);
    assert_eq!(second.enter(UP), "> min(\n3)\n3");
    assert!(second.leave("exit\r"));
}

#[test]
fn a_history_that_cannot_be_kept_is_only_a_warning() {
    let folder = folder_with([("state", "a file, not a folder")]);
    let mut terminal = Terminal::open(folder.path(), &[], &[]);
    assert!(terminal.next_prompt().contains("the history cannot be kept"));
    assert_eq!(terminal.enter("1"), "> 1\n1");
}

#[test]
fn input_and_results_are_coloured_unless_that_is_unwanted() {
    let folder = module();
    for (no_color, expected) in [("", Color::Idx(2)), ("1", Color::Default)] {
        let mut terminal = Terminal::open(folder.path(), &[], &[("NO_COLOR", no_color)]);
        terminal.enter("\"a\"");
        let colors =
            [(0, 3), (1, 1)].map(|(row, column)| terminal.screen().cell(row, column).unwrap().fgcolor());
        assert_eq!(colors, [expected; 2]);
    }
}

#[test]
fn a_result_cannot_command_the_terminal() {
    let folder = module();
    let screen = Terminal::open(folder.path(), &[], &[]).enter(r#""\u001b[2J\n""#);
    assert!(screen.ends_with("<<EOT\n\\u{1b}[2J\n\nEOT"), "{screen}");
}
