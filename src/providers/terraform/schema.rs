//! The schemas of `terraform_data` and `terraform_remote_state`, which need no plugin.

use std::sync::{Arc, LazyLock};

use crate::schema::Presence::{Computed, Optional, Required};
use crate::schema::{
    ArgumentKind, ArgumentSchema, BlockSchema, NestedBlock, Nesting, Presence, ProviderSchema, SchemaKind,
    SchemaTable,
};
use crate::types::Type;

pub(in crate::providers) fn schema() -> Arc<dyn ProviderSchema> {
    static SCHEMA: LazyLock<Arc<SchemaTable>> = LazyLock::new(|| {
        let table = SchemaTable::new()
            .with(SchemaKind::Provider, "", BlockSchema::default())
            .with(SchemaKind::Resource, "terraform_data", data())
            .with(SchemaKind::Data, "terraform_remote_state", remote_state());
        Arc::new(table)
    });
    SCHEMA.clone()
}

/// `terraform_data` with the `store` block of Terraform 1.16. Only a resource that has one uses it,
/// so that any other has the attributes that it has in OpenTofu.
pub(in crate::providers) fn data_with_store() -> Arc<BlockSchema> {
    static SCHEMA: LazyLock<Arc<BlockSchema>> = LazyLock::new(|| {
        let mut store = block(
            "Keeps a value, which may be ephemeral, from plan to apply.",
            [
                ("input", Type::Dynamic, Optional, "The value to keep."),
                ("output", Type::Dynamic, Computed, "The kept value, unless it is sensitive."),
                ("replace", Type::Bool, Optional, "Whether a new value replaces the instance."),
                ("sensitive", Type::Bool, Optional, "Whether the value goes to `sensitive_output`."),
                ("sensitive_output", Type::Dynamic, Computed, "The kept value, if it is sensitive."),
                (
                    "version",
                    Type::Dynamic,
                    Optional,
                    "If it is set, the kept value changes only when it does.",
                ),
            ],
        );
        for (name, argument) in &mut store.arguments {
            (argument.is_write_only, argument.is_sensitive) =
                (name.as_str() == "input", name.as_str() == "sensitive_output");
        }
        Arc::new(BlockSchema {
            blocks: [("store".into(), NestedBlock::new(Nesting::Single, store))].into(),
            ..data()
        })
    });
    SCHEMA.clone()
}

fn data() -> BlockSchema {
    block(
        "Stores a value in the state, and takes part in the resource lifecycle.",
        [
            ("id", Type::String, Computed, "A value that is unique to the instance."),
            ("input", Type::Dynamic, Optional, "The value to store."),
            ("output", Type::Dynamic, Computed, "The stored value of `input`, once it is applied."),
            ("triggers_replace", Type::Dynamic, Optional, "The instance is replaced when this changes."),
        ],
    )
}

fn remote_state() -> BlockSchema {
    block(
        "Reads the root outputs of another configuration's state.",
        [
            ("backend", Type::String, Required, "The kind of backend that holds the state, such as `s3`."),
            ("config", Type::Dynamic, Optional, "An object with the arguments of that backend."),
            ("defaults", Type::Dynamic, Optional, "Values for the outputs that the state lacks."),
            ("outputs", Type::Dynamic, Computed, "An object with each root output in the state."),
            ("workspace", Type::String, Optional, "The workspace whose state is read."),
        ],
    )
}

fn block<const N: usize>(description: &str, arguments: [(&str, Type, Presence, &str); N]) -> BlockSchema {
    let arguments = arguments.map(|(name, ty, presence, description)| {
        let argument = ArgumentSchema::new(ArgumentKind::Value(ty), presence);
        (name.into(), ArgumentSchema { description: description.into(), ..argument })
    });
    BlockSchema { arguments: arguments.into(), description: description.into(), ..BlockSchema::default() }
}
