//! The list of all instances, in the library and as `hclx resources` prints it.

use serde_json::json;

use super::session_of;
use crate::program::{hclx, run};
use crate::support::{Json, folder_with};

#[test]
fn instances_come_in_order_with_their_arguments_and_places() {
    let main = r#"
      module "b" {
        source   = "./m"
        for_each = toset(["$${x}"])
      }
      module "far" { source = "a/b/c" }
      data "cloud_zones" "all" {}
      resource "cloud_network" "z" { cidr = 1 }
      resource "cloud_network" "by_zone" {
        for_each = toset(data.cloud_zones.all.names)
        cidr     = each.key
      }"#;
    let child = "resource \"other_thing\" \"x\" {\n  count = 2\n  size = 1\n}";
    let listed = session_of(&[("main.tf", main), ("m/main.tf", child)]).resources().unwrap();
    assert_eq!(
        Vec::from_iter(listed.instances.iter().map(|one| one.address.as_str())),
        [
            "cloud_network.z",
            "data.cloud_zones.all",
            r#"module.b["$${x}"].other_thing.x[0]"#,
            r#"module.b["$${x}"].other_thing.x[1]"#
        ]
    );
    assert_eq!(listed.instances[0].arguments.as_mapping().unwrap().get("cidr").unwrap().as_str(), Some("1"));
    let [(name, place)] = listed.instances[3].argument_locations() else { panic!() };
    assert_eq!((name.as_str(), place.start().line), ("size", 3));
    assert_eq!(
        Vec::from_iter(
            listed.unlisted.iter().map(|block| format!("{}: {}", block.address, block.origins[0]))
        ),
        [
            "cloud_network.by_zone: `data.cloud_zones.all.names` is read by the provider",
            "module.far: `module.far` is not fetched"
        ]
    );
    assert_eq!(
        Vec::from_iter(listed.unchecked.iter().map(|one| one.name.as_str())),
        ["hashicorp/other", "a/b/c"]
    );
}

#[test]
fn the_plan_json_marks_unknowns_and_hides_secrets() {
    let main = r#"
      variable "password" {
        default   = "hunter2"
        sensitive = true
      }
      resource "terraform_data" "a" {}
      resource "terraform_data" "b" {
        count = 1
        input = { id = terraform_data.a.id, list = [terraform_data.a.id, 1], secret = var.password }
      }"#;
    let folder = folder_with([("main.tf", main)]);
    let printed = |flags: &[&str]| run(hclx(folder.path()).arg("resources").args(flags), "").out;
    let change =
        |flags| serde_json::from_str::<Json>(&printed(flags)).unwrap()["resource_changes"][1].clone();
    let hidden = change(&["--json"]);
    assert_eq!((&hidden["address"], &hidden["index"]), (&json!("terraform_data.b[0]"), &json!(0)));
    assert_eq!(hidden["change"]["after"], json!({ "input": { "list": [null, 1], "secret": null } }));
    assert_eq!(hidden["change"]["after_unknown"]["input"], json!({ "id": true, "list": [true, false] }));
    assert_eq!(
        hidden["change"]["after_sensitive"]["input"],
        json!({ "list": [false, false], "secret": true })
    );
    assert_eq!(change(&["--json", "--show-sensitive"])["change"]["after"]["input"]["secret"], "hunter2");
    assert!(printed(&[]).contains("secret = (sensitive value)"));
}
