//! The test plugin's schema.

use bytes::Bytes;
use prost::Message;

use crate::schema_messages::{
    Attribute, Attribute5, Attribute6, Block, NestedBlock, NestedType, ProviderSchema, Schema,
};
use crate::{functions, kind, protocol};

/// One type of each kind. A resource has an argument that is named for the plugin's major version.
pub fn schema() -> ProviderSchema {
    let program = std::env::args().next().unwrap_or_default();
    let version = if program.contains("2.0.0") { "v2" } else { "v1" };
    let mut attributes = vec![
        attribute("name", r#""string""#, |attribute| attribute.required = true),
        attribute("id", r#""string""#, |attribute| attribute.computed = true),
        attribute(version, r#"["set","number"]"#, |attribute| attribute.optional = true),
        attribute("token", r#""string""#, |attribute| {
            (attribute.computed, attribute.sensitive) = (true, true)
        }),
    ];
    let password = attribute("password", r#""string""#, |attribute| attribute.optional = true);
    if protocol() == 5 {
        attributes.push(joined(password, Attribute5 { write_only: true }));
    } else {
        attributes.push(joined(password, Attribute6 { nested_type: None, write_only: true }));
        let nested_type = Some(NestedType { attributes: port(), nesting: 2 });
        let routes = attribute("routes", "", |attribute| attribute.optional = true);
        attributes.push(joined(routes, Attribute6 { nested_type, write_only: false }));
    }
    let rule = NestedBlock {
        name: "rule".into(),
        block: block(port(), Vec::new()).block,
        nesting: 3,
        min_items: 0,
        max_items: 2,
    };
    let only = |name: &str, schema| [(format!("{}_{name}", kind()), schema)].into();
    ProviderSchema {
        provider: Some(block(port(), Vec::new())),
        resources: only("thing", block(attributes, vec![rule])),
        data_sources: only("fact", block(port(), Vec::new())),
        ephemerals: only("lease", block(port(), Vec::new())),
        functions: functions::declarations().functions,
        diagnostics: Vec::new(),
    }
}

fn port() -> Vec<Bytes> {
    vec![attribute("port", r#""number""#, |attribute| attribute.optional = true)]
}

fn attribute(name: &str, ty: &str, change: fn(&mut Attribute)) -> Bytes {
    let mut attribute = Attribute { name: name.into(), type_json: ty.into(), ..Attribute::default() };
    change(&mut attribute);
    attribute.encode_to_vec().into()
}

fn joined(attribute: Bytes, further: impl Message) -> Bytes {
    [attribute.to_vec(), further.encode_to_vec()].concat().into()
}

fn block(attributes: Vec<Bytes>, blocks: Vec<NestedBlock>) -> Schema {
    Schema { block: Block { attributes, blocks, ..Block::default() }.encode_to_vec().into() }
}
