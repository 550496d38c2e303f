//! An argument that a provider's schema calls sensitive is a secret where it is written.

use std::sync::Arc;

use hclx::schema::*;
use hclx::{Engine, InMemory, Type};

use crate::support::assert_all;

#[test]
fn a_sensitive_argument_is_drawn_as_stars() {
    let cases = [
        r#"password = "hunter2" + 1"#,
        r#"pasword = "hunter2""#,
        r#"password = "hunter2"#,
        "password = \"a\"\npassword = \"hunter2\"",
        "login {\npassword = [\"hunter2\"]\n}",
        "dynamic \"login\" {\nfor_each = [1]\ncontent { password = [\"hunter2\"] }\n}",
    ];
    assert_all(&cases, |body| {
        let host = InMemory::new().file("main.tf", format!("resource \"acme_db\" \"a\" {{\n{body}\n}}"));
        let findings =
            Engine::builder().host(host).schemas(schemas()).build().unwrap().load(".").unwrap().check();
        let said = String::from_iter(findings.iter().map(|finding| finding.render(false)));
        if said.contains("****") && !said.contains("hunter2") {
            Ok(())
        } else {
            Err(format!("{body}\n{said}"))
        }
    });
}

fn schemas() -> impl SchemaSource {
    let mut password = ArgumentSchema::new(ArgumentKind::Value(Type::String), Presence::Optional);
    password.is_sensitive = true;
    let mut login = BlockSchema::default();
    login.arguments.insert("password".into(), password);
    let mut database = login.clone();
    database.blocks.insert("login".into(), NestedBlock::new(Nesting::List, login));
    let table = Arc::new(SchemaTable::new().with(SchemaKind::Resource, "acme_db", database));
    move |_: &SchemaRequest| Some(table.clone() as _)
}
