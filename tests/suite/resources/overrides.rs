//! Values that stand in for what only a cloud could tell.

use hclx::{Code, Session, Source};

use super::{print, session, session_of};

fn give(session: &mut Session, address: &str, expr: &str) -> Result<(), Code> {
    let value = session.eval(&Source::new("<input>", expr)).unwrap().value;
    session.override_value(address, value).map_err(|error| error.code())
}

#[test]
fn attributes_are_converted_and_those_left_out_stay_as_they_were() {
    let mut session = session(
        "data \"cloud_zones\" \"a\" { region = \"eu\" }\nlocals { n = length(data.cloud_zones.a.names) }",
    );
    assert_eq!(print(&mut session, "local.n"), "(known after apply)");
    give(&mut session, "data.cloud_zones.a", "{ names = [1, 2] }").unwrap();
    give(&mut session, "data.cloud_zones.a.quota", "{ cores = \"8\" }").unwrap();
    assert_eq!(print(&mut session, "local.n"), "2");
    assert_eq!(
        print(&mut session, "data.cloud_zones.a"),
        r#"{ "names" = tolist([ "1", "2", ]) "quota" = { "cores" = 8 "disks" = (known after apply) } "region" = "eu" }"#
    );
}

#[test]
fn a_secret_attribute_stays_secret_and_a_key_picks_one_instance() {
    let mut session =
        session("resource \"cloud_server\" \"a\" {\nfor_each = toset([\"x\", \"y\"])\nimage = 1\n}");
    give(&mut session, "cloud_server.a", "{ id = \"all\", token = \"t\" }").unwrap();
    give(&mut session, "cloud_server.a[\"y\"]", "{ id = \"one\" }").unwrap();
    assert_eq!(print(&mut session, "values(cloud_server.a)[*].id"), r#"[ "all", "one", ]"#);
    assert_eq!(print(&mut session, "cloud_server.a[\"x\"].token"), "(sensitive value)");
}

#[test]
fn with_no_schema_the_attributes_that_the_module_reads_stay_unknown() {
    let mut session = session(
        "data \"other_a\" \"a\" {}\nmodule \"m\" { source = \"a/b/c\" }\nlocals {\nm = module.m\nall = [data.other_a.a.x, data.other_a.a.y, local.m.x, local.m.z]\n}",
    );
    give(&mut session, "data.other_a.a", "{ x = 1 }").unwrap();
    give(&mut session, "module.m", "{ x = 2 }").unwrap();
    assert_eq!(print(&mut session, "local.all"), "[ 1, (known after apply), 2, (known after apply), ]");
}

#[test]
fn a_constant_local_is_replaced_everywhere() {
    let mut session = session("locals {\non = false\nn = 1\nx = local.on ? local.n : 0\ny = [local.x]\n}");
    assert_eq!(print(&mut session, "local.y"), "[ 0, ]");
    give(&mut session, "local.on", "true").unwrap();
    give(&mut session, "local.n", "\"text\"").unwrap();
    assert_eq!(print(&mut session, "local.y"), "[ \"text\", ]");
}

#[test]
fn modules_are_replaced_or_entered() {
    let main = "module \"m\" {\nsource = \"./m\"\ncount = 3\n}";
    let child = "locals { a = 1 }\nresource \"terraform_data\" \"d\" {}\noutput \"a\" { value = local.a }\noutput \"b\" { value = 2 }";
    let mut session = session_of(&[("main.tf", main), ("m/main.tf", child)]);
    give(&mut session, "module.m[0]", "{ a = \"given\" }").unwrap();
    assert_eq!(give(&mut session, "module.m[3].local.a", "1"), Err(Code::InvalidOverride));
    session.enter("module.m[1]").unwrap();
    give(&mut session, "local.a", "5").unwrap();
    assert_eq!(print(&mut session, "local.a"), "5");
    session.leave();
    assert_eq!(print(&mut session, "module.m[*].a"), r#"[ "given", 5, 1, ]"#);
    assert_eq!(print(&mut session, "module.m[*].b"), "[ (known after apply), 2, 2, ]");
    let listed = session.resources().unwrap().instances;
    assert_eq!(
        Vec::from_iter(listed.iter().map(|one| one.module_address.as_str())),
        ["module.m[1]", "module.m[2]"]
    );
}

#[test]
fn a_wrong_override_is_refused() {
    let mut session = session("variable \"v\" {}\nlocals { a = {} }\ndata \"cloud_zones\" \"a\" {}");
    for (address, expr, code) in [
        ("data.cloud_zones.b", "{}", Code::Undeclared),
        ("data.cloud_zones.a", "{ name = [] }", Code::MissingAttribute),
        ("data.cloud_zones.a", "{ names = 1 }", Code::InvalidOverride),
        ("data.cloud_zones.a", "[]", Code::InvalidOverride),
        ("data.cloud_zones.a[0]", "{}", Code::InvalidOverride),
        ("data.cloud_zones", "{}", Code::InvalidOverride),
        ("local.a.b", "1", Code::InvalidOverride),
        ("var.v", "1", Code::InvalidOverride),
        ("1 + 1", "1", Code::InvalidOverride),
    ] {
        assert_eq!(give(&mut session, address, expr), Err(code), "{address}");
    }
}
