//! Reading a resource's attributes back, from its configuration or from a state.

use hclx::{Code, Engine, InMemory, Inputs, Limits, Source, State};

use super::{failure, print, session};

const SERVER: &str = r#"
variable "unset" {}
resource "cloud_server" "a" {
  image     = 7
  password  = "hunter2"
  key_wo    = "k"
  placement = { zone = "a" }
  disk { size = "10" }
  dynamic "mount" {
    for_each = { data = "/data" }
    labels   = [mount.key]
    content { path = mount.value }
  }
  dynamic "setting" {
    for_each = var.unset
    content { value = 1 }
  }
}
resource "cloud_firewall" "a" {
  rule { port = 1 }
  rule { port = "1" }
}
"#;

#[test]
fn what_is_set_is_known_and_converted_and_the_rest_is_unknown() {
    let mut session = session(SERVER);
    let unknown = "(known after apply)";
    for (expr, wanted) in [
        ("cloud_server.a.image", "\"7\""),
        ("cloud_server.a.disk[0].size", "10"),
        ("cloud_server.a.disk[0].kind", unknown),
        ("cloud_server.a.cores", unknown),
        ("false ? cloud_server.a.id : 1", "\"1\""),
        ("cloud_server.a.password", "(sensitive value)"),
        ("issensitive(cloud_server.a.password)", "true"),
        ("cloud_server.a.key_wo", "tostring(null)"),
        ("cloud_server.a.placement", "{ \"rack\" = (known after apply) \"zone\" = \"a\" }"),
        ("cloud_server.a.mount.data.path", "\"/data\""),
        ("cloud_server.a.timeouts == null", "true"),
        ("keys(cloud_server.a.boot)", "[ \"script\", ]"),
        ("cloud_server.a.setting", unknown),
        // Equal blocks are one element of a set.
        ("[for rule in cloud_firewall.a.rule : rule.port]", "[ 1, ]"),
        // A provider of the legacy SDK may add a block.
        ("cloud_firewall.a.logging", unknown),
    ] {
        assert_eq!(print(&mut session, expr), wanted, "{expr}");
    }
}

#[test]
fn a_postcondition_sees_the_arguments() {
    let mut session = session(
        r#"resource "cloud_server" "a" {
          image = "old"
          lifecycle {
            postcondition {
              condition     = self.image == "new"
              error_message = "too old"
            }
          }
        }"#,
    );
    assert_eq!(failure(&mut session, "cloud_server.a.id").code(), Code::ConditionFailed);
}

#[test]
fn a_wrong_secret_is_not_shown() {
    let mut session = session(
        "variable \"n\" {\ndefault = \"hunter2\"\nsensitive = true\n}\nresource \"cloud_server\" \"a\" {\nimage = 1\ncores = var.n\n}",
    );
    let error = failure(&mut session, "cloud_server.a");
    assert_eq!(error.code(), Code::TypeMismatch);
    assert!(!error.to_string().contains("hunter2"));
}

#[test]
fn the_state_wins_and_what_it_lacks_is_unknown() {
    let mut session = session(
        "resource \"cloud_server\" \"a\" {\ncount = 1\nimage = 1 + \"x\"\n}\nresource \"cloud_network\" \"b\" { cidr = \"c\" }",
    );
    let state = r#"{"version": 4, "resources": [{"mode": "managed", "type": "cloud_server", "name": "a", "instances": [
      {"index_key": 0, "attributes": {"id": "s0", "token": "t"}}, {"index_key": 2, "attributes": {"id": "s2"}}]}]}"#;
    session.use_state(State::read(&Source::new("state", state), &Limits::default()).unwrap()).unwrap();
    assert_eq!(print(&mut session, "cloud_server.a[*].id"), r#"[ "s0", (known after apply), "s2", ]"#);
    assert_eq!(print(&mut session, "cloud_server.a[0].token"), "(sensitive value)");
    assert_eq!(print(&mut session, "cloud_network.b.cidr"), "(known after apply)");
    session.override_value("cloud_server.a[2].id", "other".into()).unwrap();
    assert_eq!(print(&mut session, "[cloud_server.a[0].id, cloud_server.a[2].id]"), r#"[ "s0", "other", ]"#);
}

/// With these limits, work for each instance that grows with the number of instances would be refused.
#[test]
fn what_instances_share_is_paid_for_once() {
    let main = r#"
      locals { tags = { for i in flatten([for a in range(40) : [for b in range(100) : a * 100 + b]]) : "k${i}" => i } }
      resource "terraform_data" "a" {
        count = length(local.tags)
        input = local.tags
      }
      resource "terraform_data" "b" {
        count = length(local.tags)
        input = element(terraform_data.a[*].id, count.index)
      }
      module "m" {
        source = "./m"
        count  = length(local.tags)
        all    = { tags = local.tags, key = "k${count.index}" }
      }
      output "last" { value = [length(terraform_data.b), module.m[3999].own] }"#;
    let child = r#"
      variable "all" { type = object({ tags = map(string), key = string }) }
      output "own" { value = var.all.tags[var.all.key] }"#;
    let mut limits = Limits::default();
    (limits.steps, limits.memory) = (2_000_000, 64 << 20);
    let host = InMemory::new().file("main.tf", main).file("m/main.tf", child);
    let module = Engine::builder().host(host).limits(limits).build().unwrap().load(".").unwrap();
    let outputs = module.session(&Inputs::new()).unwrap().outputs().unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(outputs.value.to_json_text(Default::default(), &limits).unwrap(), r#"{"last":[4000,"3999"]}"#);
}
