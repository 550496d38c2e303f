//! Definition, references and rename.

use super::fixture::{Fixture, place};
use crate::support::assert_all;

/// In each text `@` stands for the name, which is `old` before the rename and `new` after it.
/// The rename is tried from every `@`, and each is among the references.
const RENAMES: &[&str] = &[
    "locals { @ = \"a\" }\nresource \"a_b\" \"c\" { provider = a.many[local.@] }\nmodule \"m\" {\n source = \"a/b/c\"\n providers = { a = a.many[local.@] }\n}",
    r#"variable "@" {
  validation {
    condition     = var.@ != ""
    error_message = "var.old"
  }
}
locals { old = "${var.@} ${local.x.old}" } # var.old
locals { x = { old = [for var in [{ old = 1 }] : var.old] } }
--- override.tf
variable "@" { default = 1 }
--- more.tf.json
{"output": {"o": {"value": "${var.@}"}}}
--- terraform.tfvars
@ = 1
--- envs/prod.tfvars.json
{"@": 2}
--- tests/a.tftest.hcl
run "a" {
  variables { @ = 3 }
  assert { condition = var.@ == 3 }
}
--- examples/one/main.tf
variable "old" {}
module "m" {
  source = "../.."
  @ = var.old
}
--- examples/one/terraform.tfvars
old = 1"#,
    "locals { @ = 1 }\nlocals { x = local.@ }\n--- b.tf\nlocals { y = local.@ }\n--- b.tofu\nlocals { y = -local.@ }",
    "locals { x = [for @ in [1] : [@, 2-@, [for old in [@] : old]]] }",
    r#"output "@" { value = 1 }
--- a.tftest.hcl
run "own" {
  assert { condition = output.@ == 1 }
}
run "other" {
  module { source = "./other" }
  variables { x = run.own.@ }
}
run "last" {
  variables { x = [run.own.@, run.other.old] }
}"#,
    "locals { x = \"%{ for k, @ in [1] }${@}%{ endfor }\" }",
    "resource \"a_b\" \"c\" {\n dynamic \"d\" {\n for_each = []\n iterator = @\n content { x = @.value }\n}\n}",
    "data \"a_b\" \"@\" {}\noutput \"o\" {\n value = data.a_b.@.old\n depends_on = [data.a_b.@]\n}",
    r#"output "@" { value = 1 }
--- caller/main.tf
module "m" {
  source = "../"
  count  = 2
}
locals {
  a = [module.m[0].@, module.m[*].@, module.m[local.n]["@"]]
  b = [for one in module.m : one.@]
  n = 0
}
output "all" { value = module.m }
--- top/main.tf
module "c" { source = "../caller" }
locals { x = module.c.all[0].@ }"#,
    r#"variable "servers" {
  type = map(object({
    name = string
    disk = optional(object({ @ = number }), { @ = 1 })
  }))
  default = { old = { name = "old", disk = { @ = 2 } } }
}
variable "other" { type = object({ old = number }) }
locals {
  disks = [for server in var.servers : server.disk if server.disk != null]
  sizes = [local.disks[*].@, lookup(local.disks[0], "@", 0), var.other.old, length(var.servers)]
}
resource "a_b" "c" {
  for_each = var.servers
  size     = try(each.value.disk.@, 0)
}
--- a.auto.tfvars
servers = { a = { name = "a", disk = { "@" = 3 } } }
--- caller/main.tf
module "m" {
  source  = "../"
  other   = { old = 1 }
  servers = { for name in ["a"] : name => { name = name, disk = name == "" ? null : { @ = 4 } } }
}"#,
    "--- plain.hcl\n@ = 1\nserver \"a\" { old = @ }\nx = server.a.old",
    "--- plain.hcl\nserver \"@\" { port = 1 }\nx = server.@.port",
    "--- a.tftpl\n%{ for @ in hosts }${@.old}%{ endfor }",
];

fn with_cursor(text: &str, at: usize) -> Fixture {
    Fixture::new(&format!("{}$0{}", &text[..at], &text[at..]).replace('@', "old"))
}

#[test]
fn a_rename_changes_every_mention_and_nothing_else() {
    assert_all(RENAMES, |text| {
        text.match_indices('@').try_for_each(|(at, _)| {
            let fixture = with_cursor(text, at);
            let Fixture { workspace, path, offset, .. } = &fixture;
            let edits = workspace
                .rename(path, *offset, "new")
                .map_err(|fault| format!("{text}\nat {at}: {}", fault.nowhere()))?;
            let (edited, mentions) = (fixture.edited(&edits), workspace.references(path, *offset));
            let declaration = workspace.definition(path, *offset).unwrap();
            let is_right = edited == text.replace('@', "new")
                && mentions.len() == text.matches('@').count()
                && mentions.iter().any(|mention| mention.is_declaration && mention.location == declaration);
            is_right
                .then_some(())
                .ok_or(format!("{text}\nat {at} gives {} mentions and\n{edited}", mentions.len()))
        })
    });
}

#[test]
fn a_rename_adds_what_keeps_the_meaning() {
    let cases = [
        (
            "resource \"a_b\" \"$0old\" {} # web\noutput \"o\" { depends_on = [\"a_b.old\"] }\nmoved {\n from = a_b.x\n to = a_b.old\n}\n--- top/main.tf\nmodule \"m\" { source = \"../\" }\nimport { to = module.m.a_b.old }",
            "resource \"a_b\" \"new\" {} # web\n\nmoved {\n  from = a_b.old\n  to   = a_b.new\n}\noutput \"o\" { depends_on = [\"a_b.new\"] }\nmoved {\n from = a_b.x\n to = a_b.old\n}\n--- top/main.tf\nmodule \"m\" { source = \"../\" }\nimport { to = module.m.a_b.new }",
        ),
        (
            "resource \"a_b\" \"$0old\" {} /* a\n b */",
            "resource \"a_b\" \"new\" {}\n\nmoved {\n  from = a_b.old\n  to   = a_b.new\n} /* a\n b */",
        ),
        (
            "locals { x = module.$0old }\r\nmodule \"old\" { source = \"a/b/c\" }\r\n",
            "locals { x = module.new }\r\nmodule \"new\" { source = \"a/b/c\" }\r\n\r\nmoved {\r\n  from = module.old\r\n  to   = module.new\r\n}\r\n",
        ),
        (
            "resource \"a_b\" \"$0old\" {}\nmoved {\n from = a_b.new\n to = a_b.old\n}",
            "resource \"a_b\" \"new\" {}\nmoved {\n from = a_b.old\n to = a_b.new\n}",
        ),
        (
            "resource \"a_b\" \"c\" {\n  dynamic \"old\" {\n    for_each = []\n    content { x = $0old.key }\n  }\n}",
            "resource \"a_b\" \"c\" {\n  dynamic \"old\" {\n    iterator = new\n    for_each = []\n    content { x = new.key }\n  }\n}",
        ),
    ];
    for (before, after) in cases {
        let fixture = Fixture::new(before);
        assert_eq!(
            fixture.edited(&fixture.workspace.rename(&fixture.path, fixture.offset, "new").unwrap()),
            after
        );
    }
}

#[test]
fn a_rename_that_cannot_be_whole_is_refused() {
    let typed = |rest: &str| format!("variable \"v\" {{ type = object({{ $0old = string }}) }}\n{rest}");
    let cases = [
        ("locals { $0old = 1 }".to_owned(), "1st", "not an identifier"),
        ("locals { $0old = 1 }\nlocals { new = 2 }".into(), "new", "taken or reserved"),
        ("variable \"$0old\" {}".into(), "count", "taken or reserved"),
        ("variable \"$0old\" {}\n--- a.tfvars\nold = 1\nnew = 2".into(), "new", "taken or reserved"),
        ("locals { $0old = 1 }\n--- b.tf\nlocals { x = (local.old }".into(), "new", "syntax error"),
        ("locals { x = [for $0old in [1] : [old, var.a]] }".into(), "var", "would hide"),
        ("locals { x = [for $0old in [1] : [for new in [2] : old]] }".into(), "new", "would hide"),
        ("locals { x = { $0old = 1 } }".into(), "new", "only an attribute"),
        ("locals { x = up$0per(1) }".into(), "new", "nothing here"),
        ("resource \"a_b\" \"$0old\" {}\nremoved { from = a_b.new }".into(), "new", "is gone"),
        ("--- .terraform/modules/a/main.tf\nvariable \"$0old\" {}".into(), "new", "fetched"),
        (typed("locals { x = jsonencode([var.v]) }"), "new", "not written"),
        (typed("locals { x = [for key, _ in var.v : key] }"), "new", "not written"),
        (typed("locals { x = var.v[path.cwd] }"), "new", "not written"),
        (typed("locals { x = keys(var.v) }"), "new", "not written"),
        (typed("locals { x = merge(var.v, { old = 1 }) }"), "new", "not written"),
        (typed("locals { x = var.v == { old = 1 } }"), "new", "not written"),
        (typed("resource \"a_b\" \"c\" { tags = var.v }"), "new", "not written"),
        (typed("--- c/main.tf\nmodule \"m\" {\n source = \"../\"\n v = jsondecode(path.cwd)\n}"), "new", "not written"),
        ("output \"$0old\" { value = 1 }\n--- c/main.tf\nmodule \"m\" { source = \"../\" }\nlocals { x = yamlencode(module.m) }".into(), "new", "not written"),
    ];
    assert_all(&cases, |(text, name, expected)| {
        let Fixture { workspace, path, offset, .. } = Fixture::new(text);
        match workspace.rename(path, offset, name).map_err(|fault| fault.nowhere()) {
            Err(refusal) if refusal.summary().contains(expected) => Ok(()),
            other => Err(format!("{text}\ngives {other:?}")),
        }
    });
}

#[test]
fn definition_leads_to_keys_and_children() {
    let cases = [
        ("locals { a = { b = 1 } }\nlocals { c = local.a.$0b }", "main.tf:1:16"),
        ("module \"m\" { source = \"./a$0pp\" }\n--- app/a.tf\n\n--- app/main.tf\n", "app/main.tf:1:1"),
        ("locals {\n a = 1\n b = max(local.$0a,\n}", "main.tf:2:2"),
    ];
    for (text, expected) in cases {
        let Fixture { workspace, path, offset, .. } = Fixture::new(text);
        assert_eq!(place(&workspace.definition(path, offset).unwrap()), expected);
    }
}
