//! Bodies and references against a provider's schema.

use super::{check, check_of, module_of};
use crate::support::assert_all;

fn server(body: &str) -> String {
    format!("variable \"any\" {{}}\nresource \"cloud_server\" \"a\" {{\n  image = \"x\"\n{body}\n}}\n")
}

#[test]
fn each_mistake_in_a_body_gets_one_report() {
    let cases = [
        ("core = 1", "error[invalid-block] core"),
        ("disks {\nsize = 1\n}", "error[invalid-block] disks"),
        ("disk {}", "error[invalid-block] disk"),
        ("disk {\nsiez = 1\n}", "error[invalid-block] siez"),
        ("disk = [{ size = 1 }]", "error[invalid-block] disk"),
        ("placement {\nzone = \"a\"\n}", "error[invalid-block] placement"),
        ("placement = { rack = 1 }", "error[type-mismatch] { rack = 1 }"),
        ("placement = { zone = \"a\", rack = \"top\" }", "error[type-mismatch] \"top\""),
        ("cores = [1]", "error[type-mismatch] [1]"),
        ("addresses = var.any", "error[invalid-block] addresses"),
        ("timeouts {}\ntimeouts {}", "error[invalid-block] timeouts"),
        ("timeouts \"a\" {}", "error[invalid-block] timeouts \"a\""),
        ("mount {\npath = \"/\"\n}", "error[invalid-block] mount"),
        ("disk {\nsize = null\n}", "error[null-value] null"),
        ("count = 0\ncores = \"many\"", "error[type-mismatch] \"many\""),
        ("dynamic \"disk\" {\nfor_each = var.any\ncontent {\nsize = [1]\n}\n}", "error[type-mismatch] [1]"),
        ("dynamic \"disk\" {\nfor_each = var.any\ncontent {}\n}", "error[invalid-block] content"),
        (
            "dynamic \"disk\" {\nfor_each = [1, 2, 3]\ncontent {\nsize = 1\n}\n}",
            "error[invalid-block] dynamic \"disk\"",
        ),
        (
            "dynamic \"disk\" {\nfor_each = var.any\ncontent {\nsize = 1\nserial = disk.value\n}\n}",
            "warning[invalid-block] serial",
        ),
        ("lifecycle {\nignore_changes = [disk[0].sizes]\n}", "error[missing-attribute] .sizes"),
        ("provisioner \"local-exec\" {\ncommand = self.address\n}", "error[missing-attribute] .address"),
        ("provisioner \"local-exec\" {\ncommand = self.addresses\n}", "error[type-mismatch] self.addresses"),
    ];
    assert_all(&cases, |(body, wanted)| match check(&server(body)) {
        found if found == [*wanted] => Ok(()),
        found => Err(format!("{body}: {found:?}")),
    });
}

#[test]
fn what_opentofu_accepts_is_quiet() {
    let cases = [
        "cores = \"2\"\naddresses = null",
        "placement = { zone = 1 }",
        "dynamic \"disk\" {\nfor_each = []\ncontent {\nnothing = 1\n}\n}",
        "disk {\nsize = 1\n}\ndisk {\nsize = 1\n}\ndynamic \"disk\" {\nfor_each = var.any\ncontent {\nsize = 1\n}\n}",
        "dynamic \"mount\" {\nfor_each = [\"a\"]\nlabels = [mount.value]\ncontent {\npath = \"/\"\n}\n}",
        "lifecycle {\nignore_changes = [disk[\"size\"]]\n}",
        "_ {\ncores = 2\n}",
    ];
    assert_all(&cases, |body| match check(&server(body)) {
        found if found.is_empty() => Ok(()),
        found => Err(format!("{body}: {found:?}")),
    });
}

#[test]
fn a_list_of_objects_may_be_written_as_blocks() {
    let firewall =
        |body| check(&format!("resource \"cloud_firewall\" \"a\" {{\nrule {{\nport = 1\n}}\n{body}\n}}"));
    assert_eq!(firewall("egress {\nport = 1\n}"), [""; 0]);
    assert_eq!(firewall("egress {\nprot = 1\n}"), ["error[invalid-block] prot"]);
    assert_eq!(firewall("egress = [{ port = 1 }]"), ["error[type-mismatch] { port = 1 }"]);
    assert_eq!(firewall("egress = []\negress {}"), ["error[invalid-block] egress"]);
}

#[test]
fn types_providers_and_deprecations() {
    assert_eq!(check(r#"resource "cloud_netwrok" "a" {}"#), [r#"error[undeclared] "cloud_netwrok""#]);
    assert_eq!(
        check(r#"resource "cloud_firewall" "a" {}"#),
        [r#"error[invalid-block] resource "cloud_firewall" "a""#]
    );
    let provider = "provider \"cloud\" {\nregoin = \"eu\"\n}\n";
    assert_eq!(check(provider), ["warning[invalid-block] regoin"]);
    assert_eq!(check(&format!("{provider}data \"cloud_zones\" \"a\" {{}}")), ["error[invalid-block] regoin"]);
    let network = "resource \"cloud_network\" \"a\" {\ncidr = \"\"\nlabel = \"x\"\n}\nlocals { a = cloud_network.a.label }";
    assert_eq!(check(network), ["warning[deprecated] label", "warning[deprecated] .label"]);
}

#[test]
fn a_literal_path_is_checked_even_inside_try() {
    let read = |expr: &str| check(&(server("count = 1") + &format!("output \"o\" {{ value = {expr} }}")));
    assert_eq!(read("try(cloud_server.a[0].imag, null)"), ["error[undeclared] .imag"]);
    assert_eq!(read("cloud_server.a[0].disk.size"), ["error[undeclared] .size"]);
    assert_eq!(read("[for s in cloud_server.a : s.disk[0].sizes]"), ["error[missing-attribute] .sizes"]);
    assert_eq!(read("cloud_server.a[0].token"), ["error[sensitive-output] cloud_server.a[0].token"]);
    assert_eq!(read("cloud_server.a[0].setting[*].value.anything"), [""; 0]);
}

#[test]
fn a_conditional_may_choose_between_instances_that_exclude_each_other() {
    let main = server("count = var.any ? 1 : 0") + "data \"cloud_zones\" \"b\" { count = var.any ? 0 : 1 }\n";
    let choose =
        |other: &str| check(&format!("{main}locals {{ x = var.any ? cloud_server.a[0] : {other} }}"));
    assert_eq!(choose("data.cloud_zones.b[0]"), [""; 0]);
    assert_eq!(choose("[]"), ["error[inconsistent-branches] var.any ? cloud_server.a[0] : []"]);
}

#[test]
fn only_write_only_arguments_take_ephemeral_values() {
    let secret = "ephemeral \"cloud_secret\" \"s\" { name = \"s\" }\n";
    assert_eq!(check(&(server("key_wo = ephemeral.cloud_secret.s.value") + secret)), [""; 0]);
    assert_eq!(
        check(&(server("password = ephemeral.cloud_secret.s.value") + secret)),
        ["error[ephemeral-argument] ephemeral.cloud_secret.s.value"]
    );
}

#[test]
fn json_bodies_and_overrides() {
    let json =
        |body: &str| format!(r#"{{"resource": {{"cloud_server": {{"a": {{"image": "x", {body}}}}}}}}}"#);
    let found = |body| check_of(&[("main.tf.json", &json(body))]);
    assert_eq!(found(r#""disk": [{"size": 1}], "mount": {"a": {"path": "/"}}"#), [""; 0]);
    assert_eq!(found(r#""disk": {"size": 1, "knid": "a"}"#), [r#"error[invalid-block] "knid""#]);
    assert_eq!(found(r#""disk": 1"#), [r#"error[invalid-block] "disk""#]);
    let overridden = |base: &str, change: &str| {
        let block = |body| format!("resource \"cloud_server\" \"a\" {{\n{body}\n}}");
        check_of(&[("main.tf", &block(base)), ("override.tf", &block(change))])
    };
    assert_eq!(overridden("image = \"x\"", "core = 1"), ["warning[invalid-block] core"]);
    assert_eq!(overridden("", "image = \"x\""), [r#"error[invalid-block] resource "cloud_server" "a""#]);
}

#[test]
fn each_fix_leaves_a_valid_module() {
    let cases = [
        "resource \"cloud_subnet\" \"a\" {}".to_owned(),
        "resource \"cloud_subnet\" \"a\" {\r\n  zone = \"a\" # note\r\n}\r\n".to_owned(),
        "resource \"cloud_subnett\" \"a\" {\n  cidr = 1\n  network_id = 1\n}".to_owned(),
        "resource \"cloud_network\" \"a\" {\n  cidr = 1\n  tags {\n    a = 1\n  }\n}".to_owned(),
        server("  disk {\n  }"),
        server("  core = 1"),
        server("  disk = {\n    size = 1\n  }"),
    ];
    assert_all(&cases, |text| {
        let (findings, mut fixed) = (module_of(&[("main.tf", text)]).check(), text.clone());
        let edit = findings.iter().flat_map(|found| found.help()).flat_map(|help| help.edits()).next();
        let edit = edit.ok_or_else(|| format!("no fix for {text}: {findings:?}"))?;
        fixed.replace_range(edit.location.span.range(), &edit.replacement);
        match check(&fixed) {
            found if found.is_empty() => Ok(()),
            found => Err(format!("{fixed}: {found:?}")),
        }
    });
}

#[test]
fn what_cannot_be_checked_is_told_once() {
    let main = "resource \"other_a\" \"a\" { x = 1 }\ndata \"other_b\" \"b\" {}\nmodule \"m\" { source = \"a/b/c\" }";
    let module = module_of(&[("main.tf", main)]);
    assert_eq!(module.check(), []);
    assert_eq!(
        Vec::from_iter(module.unchecked().iter().map(|one| one.name.as_str())),
        ["hashicorp/other", "a/b/c"]
    );
}
