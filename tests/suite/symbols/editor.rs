//! Completion, hover, navigation and rename for the symbols of libraries.

use hclx::ide::Workspace;
use hclx::{Engine, Inputs};

use super::{IMPORT, host};

const LIBRARY: &str = r#"typedef "server" { type = object({ port = number }) }
values { base = 8000 }
function "port_of" {
  description = "The real port."
  parameter "server" { type = symbols::server() }
  locals { offset = param.server.port }
  return = value.base + local.offset
}
values { usual = symbols::port_of({ port = 80 }) }
"#;

const MODULE: &str = r#"variable "s" { type = symbols::lib::server() }
output "o" { value = symbols::lib::port_of(var.s) + symbols.lib.base }
"#;

const MAIN: &str = "/app/main.tf";
const LIB: &str = "/app/lib/a.sym.hcl";

/// The workspace after `old` is replaced in one file, and the offset of the `|` in `new`.
fn edited(path: &str, old: &str, new: &str) -> (Workspace, usize) {
    let plain = "symbols \"net\" { source = \"./lib\" }\nn = symbols::net::port_of({ port = 1 })\n";
    let files = [(MAIN, &*format!("{IMPORT}{MODULE}")), (LIB, LIBRARY), ("/app/plain.hcl", plain)];
    let mut workspace = Workspace::new(&Engine::builder().host(host(&files)).build().unwrap(), Inputs::new());
    workspace.set_folders(vec!["/app".into()]);
    let text = workspace.read(path).unwrap().text().replacen(old, new, 1);
    workspace.set_text(path, &text.replace('|', ""));
    (workspace, text.find('|').unwrap())
}

fn at(path: &str, place: &str) -> (Workspace, usize) {
    edited(path, &place.replace('|', ""), place)
}

#[test]
fn completion_offers_each_kind_of_symbol() {
    for (path, old, new, wanted) in [
        (MAIN, "symbols::lib::port_of(var.s)", "symbols::|", &["lib::"][..]),
        (MAIN, "symbols::lib::port_of(var.s)", "symbols::lib::|", &["port_of"]),
        (MAIN, "symbols::lib::server()", "symbols::lib::|", &["server"]),
        (MAIN, "symbols.lib.base", "symbols.|", &["lib"]),
        (MAIN, "symbols.lib.base", "symbols.lib.|", &["base", "usual"]),
        (LIB, "param.server.port", "param.|", &["server"]),
        (LIB, "param.server.port", "param.server.|", &["port"]),
        (LIB, "local.offset", "local.|", &["offset"]),
        (LIB, "value.base", "value.|", &["base", "usual"]),
        (LIB, "symbols::port_of({ port = 80 })", "symbols::|", &["port_of"]),
    ] {
        let (workspace, offset) = edited(path, old, new);
        let mut labels =
            Vec::from_iter(workspace.complete(path, offset).into_iter().map(|found| found.label));
        labels.sort();
        assert_eq!(labels, wanted, "{new}");
    }
}

#[test]
fn hover_describes_symbols() {
    for (path, place, heading) in [
        (MAIN, "lib::po|rt_of", "port_of(server: object({port = number})) -> number"),
        (MAIN, "lib::se|rver", "server = object({port = number})"),
        (MAIN, "lib.ba|se", "symbols.lib.base: number"),
        (LIB, "local.of|fset", "local.offset: number"),
    ] {
        let (workspace, offset) = at(path, place);
        assert_eq!(
            workspace.hover(path, offset).map(|hover| hover.heading).as_deref(),
            Some(heading),
            "{place}"
        );
    }
}

#[test]
fn each_use_leads_to_its_declaration_and_is_renamed_with_it() {
    for (path, place, declared, edits) in [
        (MAIN, "lib::po|rt_of", "/app/lib/a.sym.hcl:3:11", 4),
        (MAIN, "lib::se|rver", "/app/lib/a.sym.hcl:1:10", 3),
        (MAIN, "lib.ba|se", "/app/lib/a.sym.hcl:2:10", 3),
        (MAIN, "symbols.l|ib", "/app/main.tf:2:10", 4),
        (LIB, "param.se|rver", "/app/lib/a.sym.hcl:5:14", 2),
        (LIB, "local.of|fset", "/app/lib/a.sym.hcl:6:12", 2),
    ] {
        let (workspace, offset) = at(path, place);
        assert_eq!(
            workspace.definition(path, offset).map(|at| at.to_string()).as_deref(),
            Some(declared),
            "{place}"
        );
        assert_eq!(workspace.rename(path, offset, "other").unwrap().len(), edits, "{place}");
    }
    let (workspace, offset) = at(MAIN, "lib.ba|se");
    assert!(workspace.rename(MAIN, offset, "usual").is_err());
}

#[test]
fn a_library_file_gets_its_diagnostics() {
    let (workspace, _) = edited(LIB, "param.server.port", "param.server.prot|");
    assert_eq!(
        super::brief(&workspace.check(workspace.unit_of(LIB)).diagnostics),
        ["missing-attribute .prot"]
    );
}
