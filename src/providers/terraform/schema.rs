//! The schemas of `terraform_data` and `terraform_remote_state`, which need no plugin.

use std::sync::{Arc, LazyLock};

use crate::schema::Presence::{Computed, Optional, Required};
use crate::schema::{
    ArgumentKind, ArgumentSchema, BlockSchema, Presence, ProviderSchema, SchemaKind, SchemaTable,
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
