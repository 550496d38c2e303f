//! Where an unknown comes from, and the repetitions that only an apply can tell.

use hclx::{Code, Source};

use super::{check, check_of, session, session_of};
use crate::support::assert_all;

const RESOURCES: &str = r#"
variable "name" { type = string }
variable "names" {
  type    = list(string)
  default = []
}
variable "is_on" { default = false }
data "cloud_zones" "all" {}
resource "cloud_network" "main" {
  cidr = "10.0.0.0/16"
  name = var.name
}
resource "cloud_subnet" "each" {
  for_each   = toset(["a", "b"])
  network_id = cloud_network.main.id
  cidr       = each.key
}
data "cloud_zones" "late" { region = cloud_network.main.cidr }
resource "other_thing" "x" {}
locals {
  both = { zones = data.cloud_zones.all.names, id = cloud_network.main.id }
}
"#;

#[test]
fn each_unknown_is_traced_to_its_origins() {
    let cases = [
        ("cloud_network.main.cidr", ""),
        ("cloud_network.main.name", "`var.name` has no value"),
        ("cloud_network.main.gateway", "`cloud_network.main.gateway` is left to the provider"),
        ("values(cloud_subnet.each)[*].network_id", "`cloud_network.main.id` is known only after apply"),
        ("[for s in cloud_subnet.each : s.id]", "`cloud_subnet.each.id` is known only after apply"),
        ("local.both.zones[0]", "`data.cloud_zones.all.names` is read by the provider"),
        ("var.is_on ? var.name : other_thing.x.y", "`other_thing.x` has no schema"),
        (
            "\"${var.name}-${local.both.id}\"",
            "`cloud_network.main.id` is known only after apply; `var.name` has no value",
        ),
    ];
    assert_all(&cases, |(expr, wanted)| {
        let origins = session(RESOURCES).why(&Source::new("<input>", *expr)).unwrap().origins;
        match Vec::from_iter(origins.iter().map(ToString::to_string)).join("; ") {
            found if found == *wanted => Ok(()),
            found => Err(format!("{expr}: {found}")),
        }
    });
}

#[test]
fn a_local_is_explained_by_its_definition_and_inputs() {
    let child = "variable \"in\" {}\noutput \"out\" { value = upper(var.in) }";
    let main = "variable \"v\" {}\nmodule \"m\" {\nsource = \"./m\"\nin = var.v\n}\nlocals {\nn = 1\nx = [local.n, module.m.out]\n}";
    let why = session_of(&[("main.tf", main), ("m/main.tf", child)])
        .why(&Source::new("<input>", "local.x"))
        .unwrap();
    let definition = why.definition.unwrap();
    assert_eq!(definition.source.slice(definition.span), "[local.n, module.m.out]");
    let inputs = Vec::from_iter(why.inputs.iter().map(|(address, value)| format!("{address} = {value}")));
    assert_eq!(inputs, ["local.n = 1", "module.m.out = (known after apply)"]);
    assert_eq!(Vec::from_iter(why.origins.iter().map(|origin| origin.address.as_str())), ["var.v"]);
}

#[test]
fn only_a_repetition_that_no_first_plan_can_know_is_a_risk() {
    let cases = [
        ("count = cloud_network.main.id == \"\" ? 0 : 1", true),
        ("count = other_thing.x.id != null ? 1 : 0", true),
        ("for_each = toset([for s in cloud_subnet.each : s.id])", true),
        ("for_each = { for s in cloud_subnet.each : s.network_id => s... }", true),
        ("for_each = { for n in var.names : \"${local.both.id}/${n}\" => n }", true),
        ("for_each = toset([var.name, local.both.id])", true),
        ("count = length(data.cloud_zones.late.names)", true),
        ("count = length(data.cloud_zones.all.names)", false),
        ("for_each = cloud_subnet.each", false),
        ("for_each = { for n in var.names : n => local.both.id }", false),
        ("for_each = { for s in cloud_subnet.each : s.cidr => s.id }", false),
        ("for_each = { for zone in local.both.zones : zone => local.both.id }", false),
        ("count = length([cloud_network.main.id])", false),
        ("count = cloud_network.main.name == \"\" ? 0 : 1", false),
        ("count = cloud_network.main.gateway == \"\" ? 0 : 1", false),
        ("count = other_thing.x.name == \"\" ? 0 : 1", false),
        ("count = var.is_on && cloud_network.main.id != \"\" ? 1 : 0", false),
    ];
    assert_all(&cases, |(repetition, is_risk)| {
        let found = check(&format!("{RESOURCES}resource \"terraform_data\" \"a\" {{\n{repetition}\n}}"));
        let wanted = format!("warning[unknown-repetition] {}", repetition.split_once(" = ").unwrap().1);
        if found == Vec::from_iter(is_risk.then_some(wanted)) {
            Ok(())
        } else {
            Err(format!("{repetition}: {found:?}"))
        }
    });
}

#[test]
fn a_set_of_attributes_without_a_schema_passes_as_a_list_of_strings() {
    let main = r#"resource "other_thing" "x" {}
      output "ids" { value = join(",", toset([other_thing.x.id, other_thing.x.arn])) }"#;
    let findings = check(main);
    assert!(findings.iter().all(|finding| !finding.starts_with("error")), "{findings:?}");
}

#[test]
fn one_such_mistake_gets_one_warning_also_from_a_run() {
    let main = "resource \"terraform_data\" \"a\" {}\nmodule \"m\" {\nsource = \"./m\"\ncount = 2\nid = terraform_data.a.id\n}";
    let child = r#"variable "id" {}
      resource "terraform_data" "b" { for_each = toset([var.id]) }
      resource "terraform_data" "d" { count = var.id == "" ? 0 : 1 }
      resource "terraform_data" "c" { for_each = terraform_data.b }"#;
    let files = [("main.tf", main), ("m/main.tf", child)];
    assert_eq!(check_of(&files), ["warning[unknown-repetition] toset([var.id])"]);
    let warnings = session_of(&files).outputs().unwrap().warnings;
    assert_eq!(Vec::from_iter(warnings.iter().map(|warning| warning.code())), [Code::UnknownRepetition]);
}
