//! What is offered at the cursor, and the signature there.

use super::fixture::Fixture;
use crate::support::assert_all;

const DECLARATIONS: &str = r#"
--- declarations.tf
variable "servers" {
  type = map(object({ name = string, disks = optional(list(object({ size = number }))) }))
}
variable "region" {}
locals {
  first  = values(var.servers)[0]
  hidden = sensitive({ hush = 1 })
  page   = templatefile("${path.module}/pages/a.tftpl", { hosts = values(var.servers), title = "" })
}
resource "cloud_server" "web" {
  count = 2
  name  = "web"
}
provider "cloud" { alias = "west" }
module "app" {
  source = "./app"
  port   = 1
}
--- app/main.tf
variable "port" { type = number }
variable "tls" {
  type    = object({ key = string, days = optional(number) })
  default = null
}
output "url" { value = "" }
output "ports" { value = { http = 80 } }"#;

/// Each text with the first labels that are offered. Without `…` there are no others.
const CASES: &[(&str, &str)] = &[
    ("locals { x = var.$0 }", "servers region"),
    ("locals { x = var.$0", "servers region"),
    ("locals { x = var.re$0 }", "servers region"),
    ("locals { x = var.$0.name }", "servers region"),
    ("locals { x = local.first.$0 }", "disks name"),
    ("locals { x = local.first.disks[*].$0 }", "size"),
    ("locals { x = upper(local.first.$0\n}", "disks name"),
    ("locals { x = local.first[\"$0\"] }", "\"disks\" \"name\""),
    ("locals { x = local.hidden.$0 }", "x name disks size"),
    (
        "locals {\n x = { y = var.region.$0 }\n z = [var.region.seen, local.first.other]\n}",
        "y x seen name disks size other",
    ),
    (
        "resource \"cloud_server\" \"c\" {\n dynamic \"disk\" {\n for_each = var.region\n content { count = disk.value.$0 }\n}\n}",
        "count size …",
    ),
    ("locals { x = [for s in var.servers : s.$0] }", "disks name"),
    ("locals { x = [for k, s in var.servers : $0] }", "s k local var …"),
    ("locals { x = {for s in var.servers : s.$0\n}", "disks name"),
    ("locals { x = [for var in var.servers : var.$0] }", "disks name"),
    ("locals { x = \"a ${local.first.$0}\" }", "disks name"),
    ("locals {\n  x = <<E\n%{ for s in var.servers }${s.$0}%{ endfor }\nE\n}", "disks name"),
    ("locals { x = \"var.$0\" }", ""),
    ("locals { x = 1 } # var.$0", ""),
    ("locals { x = 1$0 }", ""),
    ("locals { x = [for s in [1] : 2-$0] }", "s local var …"),
    ("locals { x = -core::$0 }", "abs …"),
    ("locals { x = {key:core::$0} }", "abs …"),
    ("locals { x = module.app.$0 }", "ports url"),
    ("locals { x = module.app.ports.$0 }", "http"),
    ("locals { x = cloud_server.$0 }", "web"),
    ("locals { x = cloud_server.web[0].$0 }", "disk id labels name"),
    ("locals { x = cloud_server.web[*].disk[0].$0 }", "size"),
    (
        "locals { x = provider::terraform::$0 }\nterraform {\n required_providers {\n terraform = { source = \"terraform.io/builtin/terraform\" }\n}\n}",
        "decode_tfvars encode_expr encode_tfvars",
    ),
    ("locals { x = core::$0 }", "abs …"),
    ("resource \"a_b\" \"c\" {\n for_each = var.servers\n x = each.$0\n}", "key value"),
    ("resource \"a_b\" \"c\" {\n for_each = var.servers\n x = each.value.$0\n}", "disks name"),
    ("resource \"a_b\" \"c\" {\n count = 1\n x = count.$0\n}", "index"),
    (
        "resource \"a_b\" \"c\" {\n dynamic \"d\" {\n for_each = local.first.disks\n content {\n x = d.value.$0\n}\n}\n}",
        "size",
    ),
    ("resource \"cloud_server\" \"c\" {\n $0\n}", "name labels disk dynamic count …"),
    ("resource \"cloud_server\" \"c\" {\n name = \"\"\n $0 = {}\n}", "labels disk …"),
    ("resource \"cloud_server\" \"c\" {\n disk {\n $0\n}\n}", "size"),
    (
        "resource \"cloud_server\" \"c\" {\n dynamic \"disk\" {\n for_each = []\n content {\n si$0\n}\n}\n}",
        "size",
    ),
    ("resource \"cloud_server\" \"c\" {\n dynamic \"disk\" {\n $0\n}\n}", "for_each content iterator labels"),
    ("resource \"cloud_server\" \"c\" {\n dynamic \"$0\" {}\n}", "disk"),
    ("resource \"cloud_server\" \"c\" {\n lifecycle {\n ignore_changes = [$0]\n}\n}", "id labels name disk"),
    ("resource \"cloud_server\" \"c\" {\n provider = cloud.$0\n}", "west"),
    ("resource \"cloud_server\" \"c\" {\n depends_on = [module.$0]\n}", "app"),
    ("resource \"a_b\" \"c\" {\n provisioner \"file\" {\n when = $0\n}\n}", "create destroy"),
    ("resource \"$0\" \"c\" {}", "cloud_server terraform_data"),
    ("resource \"$0\"", "cloud_server terraform_data"),
    ("module \"m\" {\n source = \"./app\"\n $0\n}", "port tls …"),
    ("module \"m\" {\n source = \"./app\"\n tls = { $0 }\n}", "key days"),
    ("module \"m\" {\n source = \"./app\"\n tls = {\n  key = 1\n  $0\n }\n}", "days"),
    ("module \"m\" {\n source = \"./app\"\n typo = var.$0\n}", "servers region"),
    ("variable \"v\" { type = list($0) }", "string number bool any list set map object tuple"),
    ("variable \"v\" {\n type = object({ a = bool })\n default = { $0 }\n}", "a"),
    ("vari$0", "action check data …"),
    ("--- prod.tfvars\nregion = 1\n$0", "servers"),
    ("--- envs/prod.tfvars\nservers = { a = { $0 } }", "name disks"),
    ("--- prod.tfvars\nregion = $0", "true false null"),
    ("--- pages/a.tftpl\n%{ for host in hosts }${host.$0}%{ endfor }", "disks name"),
    ("--- pages/a.tftpl\n${$0}", "title hosts abs …"),
    ("--- pages/a.tftpl\nplain $0 text", ""),
    ("--- plain.hcl\nserver \"a\" { port = 1 }\nx = server.a.$0", "port"),
    ("--- main.tf.json\n{\"locals\": {\"x\": \"${local.first.$0}\"}}", "disks name"),
];

#[test]
fn offers_what_can_stand_at_the_cursor() {
    assert_all(CASES, |(text, expected)| {
        let Fixture { workspace, path, offset, .. } = Fixture::new(&format!("{text}{DECLARATIONS}"));
        let labels =
            Vec::from_iter(workspace.complete(path, offset).into_iter().map(|item| item.label)).join(" ");
        let is_right =
            expected.strip_suffix('…').map_or(labels == *expected, |start| labels.starts_with(start));
        is_right.then_some(()).ok_or(format!("{text}\ngives {labels:.200}"))
    });
}

#[test]
fn an_item_says_what_to_write_and_what_it_is() {
    let cases = [
        ("locals { x = upp$0 }", "upper", "upp → upper(|)"),
        ("locals { x = upp$0(1) }", "upper", "upp → upper|"),
        ("locals { x = { \"a b\" = 1 }.a$0 }", "a b", ".a → [\"a b\"]|"),
        ("resource \"cloud_server\" \"c\" {\n na$0\n}", "name", "na → name = | The name."),
        ("resource \"cloud_server\" \"c\" {\n na$0 = 1\n}", "name", "na → name| The name."),
        ("locals { x = cloud_server.web[0].$0 }", "id", " → id| The id."),
    ];
    for (text, label, expected) in cases {
        let Fixture { workspace, path, offset, files } = Fixture::new(&format!("{text}{DECLARATIONS}"));
        let item = workspace.complete(path, offset).into_iter().find(|item| item.label == label).unwrap();
        let description = if item.documentation.is_markdown { "" } else { &item.documentation.text };
        let shown = format!(
            "{} → {}|{} {description}",
            &files[0].1[item.span.range()],
            item.before_cursor,
            item.after_cursor
        );
        assert_eq!(shown.trim_end(), expected);
    }
}

#[test]
fn the_signature_follows_the_cursor() {
    let cases = [
        ("x = join($0)", Some(("join", 0))),
        ("x = join(\",\", $0", Some(("join", 1))),
        ("x = join(\",\", [1, 2, $0])", Some(("join", 1))),
        ("x = join(\n  \",\",\n  $0\n)", Some(("join", 1))),
        ("x = join(upper($0), [])", Some(("upper", 0))),
        ("x = join(upper(\"a\")$0, [])", Some(("join", 0))),
        ("x = max(1, 2, 3, $0)", Some(("max", 0))),
        ("x = max(1)$0", None),
        ("x = ma$0x(1)", None),
    ];
    for (text, expected) in cases {
        let Fixture { workspace, path, offset, .. } = Fixture::new(&format!("--- plain.hcl\n{text}"));
        let found = workspace.signature(path, offset);
        let found =
            found.as_ref().map(|found| (found.label.split('(').next().unwrap(), found.active.unwrap()));
        assert_eq!(found, expected, "{text}");
    }
}
