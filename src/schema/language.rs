//! The language's own blocks, as OpenTofu 1.13 and Terraform 1.16 read them together.
//!
//! Loading, the JSON syntax, overrides, the checker and the editor all read this one description.

use std::sync::LazyLock;

use super::ArgumentKind::{Constant, Keyword, Reference, Value};
use super::{ArgumentKind, ArgumentSchema, BlockSchema, NestedBlock, Nesting, Others, Presence};
use crate::types::Type;

pub(super) const ANY: ArgumentKind = Value(Type::Dynamic);
const BOOL: ArgumentKind = Value(Type::Bool);
const NUMBER: ArgumentKind = Value(Type::Number);
const STRING: ArgumentKind = Value(Type::String);
pub(super) const FLAG: ArgumentKind = Constant(Type::Bool);
pub(super) const TEXT: ArgumentKind = Constant(Type::String);

/// What a file of a module holds at its top level.
pub fn module() -> &'static BlockSchema {
    static MODULE: LazyLock<BlockSchema> = LazyLock::new(|| {
        block(&[], "")
            .many("variable", variable())
            .many("locals", block(&[], "Names values for use in this module.").open(Others::Values))
            .many("output", output())
            .many("module", module_call())
            .many("resource", resource())
            .many("data", data_source())
            .many("ephemeral", unmanaged("Opens an object that lasts for one run and is never stored."))
            .many("action", action())
            .many("provider", provider())
            .many("terraform", settings())
            .many("language", language())
            .many("symbols", super::symbols::import())
            .many("check", check())
            .many("import", import())
            .many("moved", moved())
            .many("removed", removed())
    });
    &MODULE
}

/// The schema of a block of this kind and first label inside `parent`, if the language defines it.
///
/// `parent` is `None` inside a block that a provider defines, where only `dynamic` has a meaning.
pub fn nested(parent: Option<&'static BlockSchema>, kind: &str, label: &str) -> Option<&'static BlockSchema> {
    static DYNAMIC: LazyLock<BlockSchema> = LazyLock::new(dynamic);
    static PROVISIONERS: LazyLock<[BlockSchema; 3]> = LazyLock::new(provisioners);
    match parent.and_then(|parent| parent.blocks.get(kind)) {
        Some(general) if kind == "provisioner" => {
            let position = PROVISIONER_TYPES.iter().position(|known| *known == label);
            Some(position.map_or(&*general.body, |position| &PROVISIONERS[position]))
        }
        Some(nested) => Some(&nested.body),
        None if kind == "dynamic" && parent.is_none_or(|parent| parent.others == Others::Provider) => {
            Some(&DYNAMIC)
        }
        None => None,
    }
}

/// The labels that a `provisioner` block can have.
pub const PROVISIONER_TYPES: [&str; 3] = ["file", "local-exec", "remote-exec"];

/// Whether the language keeps a name for later use in a kind of block whose other names are free.
pub fn is_reserved(block: &str, name: &str, is_block: bool) -> bool {
    match (block, is_block) {
        ("resource" | "data", true) => name == "locals",
        ("ephemeral", true) => matches!(name, "locals" | "connection" | "provisioner"),
        ("provider", true) => matches!(name, "locals" | "lifecycle"),
        ("provider", false) => matches!(name, "count" | "depends_on" | "source"),
        _ => false,
    }
}

fn variable() -> BlockSchema {
    block(&["name"], "Declares an input of this module.")
        .optional("type", ArgumentKind::Type, "The type that a given value is converted to.")
        .optional("default", Constant(Type::Dynamic), "The value when none is given.")
        .optional("nullable", FLAG, "Whether the value may be null.")
        .optional("const", FLAG, "Whether the value must be known before planning.")
        .documented()
        .many("validation", assertion("A rule that the value must obey."))
}

fn output() -> BlockSchema {
    block(&["name"], "Gives a value to the caller, or to the user.")
        .required("value", ANY, "The output's value.")
        .optional("type", ArgumentKind::Type, "The type that the value is converted to.")
        .documented()
        .ordered()
        .many("precondition", assertion("A rule that must hold before the value is given."))
}

fn module_call() -> BlockSchema {
    block(&["name"], "Calls a child module.")
        .required("source", STRING, "A path that starts with `./` or `../`, or an address.")
        .optional("version", STRING, "The versions of a registry's module that will do.")
        .optional("providers", Reference, "The provider configurations that the child is given.")
        .optional("ignore_nested_deprecations", FLAG, "Whether to hide deprecations inside the child.")
        .repeatable()
        .ordered()
        .single("lifecycle", lifecycle())
        .escapable(Others::Values)
}

fn resource() -> BlockSchema {
    let lifecycle = lifecycle()
        .conditional()
        .optional("create_before_destroy", FLAG, "Whether a replacement is made before the old one goes.")
        .optional("prevent_destroy", BOOL, "Whether a plan that destroys it fails.")
        .optional("destroy", FLAG, "If false, it is forgotten and not destroyed.")
        .optional("ignore_changes", Reference, "The attributes whose changes are ignored, or `all`.")
        .optional("replace_triggered_by", Reference, "The resources whose changes replace this one.")
        .many("action_trigger", action_trigger());
    provided("Manages an object through a provider.").ordered().single("lifecycle", lifecycle).provisioned()
}

fn data_source() -> BlockSchema {
    unmanaged("Reads an object through a provider.")
}

fn unmanaged(description: &str) -> BlockSchema {
    provided(description).ordered().single("lifecycle", lifecycle().conditional())
}

/// What all blocks have whose type a provider defines.
fn provided(description: &str) -> BlockSchema {
    block(&["type", "name"], description).repeatable().with_provider().escapable(Others::Provider)
}

fn lifecycle() -> BlockSchema {
    block(&[], "Says when and how the block's objects come and go.").optional(
        "enabled",
        BOOL,
        "Whether there is one instance, or none.",
    )
}

fn action() -> BlockSchema {
    block(&["type", "name"], "Describes something that a provider can be asked to do.")
        .repeatable()
        .with_provider()
        .single("config", block(&[], "The action's arguments.").open(Others::Provider))
}

fn action_trigger() -> BlockSchema {
    block(&[], "Runs actions when the resource changes.")
        .required("events", Keyword(&[]), "When they run, such as `[after_create]`.")
        .required("actions", Reference, "The actions to run.")
        .optional("condition", BOOL, "Whether to run them.")
        .optional("on_failure", Keyword(&[]), "What happens if one fails.")
}

fn provider() -> BlockSchema {
    let mut provider = block(&["name"], "Configures a provider.")
        .optional("alias", TEXT, "A name that tells this configuration from the default one.")
        .optional("for_each", ANY, "Makes an instance for each element of a map or a set of strings.")
        .optional("version", TEXT, "The versions that will do. They belong in `required_providers`.")
        .escapable(Others::Provider);
    provider.arguments.entry("version".into()).and_modify(|version| version.is_deprecated = true);
    provider
}

fn settings() -> BlockSchema {
    let unread = |labels, description| block(labels, description).open(Others::Unread);
    block(&[], "Holds the module's settings.")
        .optional("required_version", TEXT, "The versions of OpenTofu or Terraform that will do.")
        .optional("experiments", Keyword(&[]), "The experiments that the module takes part in.")
        .optional("language", Keyword(&[]), "The edition of the language.")
        .many("required_providers", block(&[], "The providers that are needed.").open(Others::Constants))
        .many("provider_meta", block(&["provider"], "Data for a provider.").open(Others::Constants))
        .single("backend", unread(&["type"], "Says where the state is kept."))
        .single("state_store", unread(&["type"], "Keeps the state through a provider."))
        .single("cloud", unread(&[], "Runs the module on a remote service."))
        .single("encryption", unread(&[], "Encrypts the state and plans."))
}

fn language() -> BlockSchema {
    let programs = block(&[], "The programs and versions that can run the module.")
        .optional("opentofu", TEXT, "The versions of OpenTofu that will do.")
        .open(Others::Unread);
    block(&[], "Says which language the module is written in.")
        .optional("edition", Keyword(&[]), "The edition of the language.")
        .optional("experiments", Keyword(&[]), "The experiments that the module takes part in.")
        .single("compatible_with", programs)
}

fn check() -> BlockSchema {
    block(&["name"], "Warns if something does not hold.")
        .single("data", data_source())
        .many("assert", assertion("A rule that should hold."))
        .needing("assert")
}

fn import() -> BlockSchema {
    block(&[], "Brings an existing object under a resource.")
        .required("to", Reference, "The resource instance that gets the object.")
        .optional("id", STRING, "The provider's identifier of the object.")
        .optional("identity", ANY, "The attributes that identify the object.")
        .optional("for_each", ANY, "Imports an object for each element.")
        .with_provider()
}

fn moved() -> BlockSchema {
    block(&[], "Records that a resource or a module call has a new address.")
        .required("from", Reference, "The old address.")
        .required("to", Reference, "The new address.")
}

fn removed() -> BlockSchema {
    let lifecycle = block(&[], "Says what becomes of the objects.").optional(
        "destroy",
        FLAG,
        "Whether they are destroyed, or only forgotten.",
    );
    block(&[], "Records that a resource or a module call is gone.")
        .required("from", Reference, "The address that it had.")
        .single("lifecycle", lifecycle)
        .provisioned()
}

pub(super) fn assertion(description: &str) -> BlockSchema {
    block(&[], description).required("condition", BOOL, "What must be true.").required(
        "error_message",
        STRING,
        "What to say if it is false.",
    )
}

fn dynamic() -> BlockSchema {
    block(&["type"], "Makes a nested block for each element of a collection.")
        .required("for_each", ANY, "The collection.")
        .optional("iterator", Keyword(&[]), "The name of each element. By default it is the label.")
        .optional("labels", Value(Type::list(Type::String)), "The labels of each block.")
        .single("content", block(&[], "What each block holds.").open(Others::Provider))
        .needing("content")
}

fn provisioner() -> BlockSchema {
    block(&["type"], "Runs something when the resource is created or destroyed.")
        .optional("when", Keyword(&["create", "destroy"]), "When it runs.")
        .optional("on_failure", Keyword(&["continue", "fail"]), "What happens if it fails.")
        .single("connection", connection())
        .single("_", block(&[], "").open(Others::Values))
}

/// In the order of [`PROVISIONER_TYPES`].
fn provisioners() -> [BlockSchema; 3] {
    let strings = || Value(Type::list(Type::String));
    [
        provisioner()
            .required("destination", STRING, "The path on the remote machine.")
            .optional("source", STRING, "The file or folder to copy.")
            .optional("content", STRING, "The text to write."),
        provisioner()
            .required("command", STRING, "The command to run here.")
            .optional("interpreter", strings(), "The program and arguments that run it.")
            .optional("working_dir", STRING, "The folder to run it in.")
            .optional("environment", Value(Type::map(Type::String)), "Further environment variables.")
            .optional("quiet", BOOL, "Whether to keep the command out of the log."),
        provisioner()
            .optional("inline", strings(), "The commands to run there.")
            .optional("script", STRING, "A local script to run there.")
            .optional("scripts", strings(), "Local scripts to run there."),
    ]
}

fn connection() -> BlockSchema {
    let strings = "type user password timeout script_path target_platform private_key certificate host_key \
        agent_identity proxy_scheme proxy_host proxy_user_name proxy_user_password bastion_host \
        bastion_host_key bastion_user bastion_password bastion_private_key bastion_certificate cacert";
    let groups = [
        (strings, STRING),
        ("port proxy_port bastion_port", NUMBER),
        ("agent https insecure use_ntlm", BOOL),
    ];
    let start =
        block(&[], "Says how provisioners reach the machine.").optional("host", STRING, "Its address.");
    groups.into_iter().fold(start, |connection, (names, kind)| {
        names
            .split_whitespace()
            .fold(connection, |connection, name| connection.optional(name, kind.clone(), ""))
    })
}

pub(super) fn block(labels: &[&str], description: &str) -> BlockSchema {
    BlockSchema {
        labels: labels.iter().map(|&label| label.into()).collect(),
        description: description.into(),
        ..BlockSchema::default()
    }
}

/// The words in which the blocks above are described.
impl BlockSchema {
    fn with_argument(
        mut self,
        name: &str,
        kind: ArgumentKind,
        presence: Presence,
        description: &str,
    ) -> Self {
        let argument =
            ArgumentSchema { description: description.into(), ..ArgumentSchema::new(kind, presence) };
        self.arguments.insert(name.into(), argument);
        self
    }

    pub(super) fn required(self, name: &str, kind: ArgumentKind, description: &str) -> Self {
        self.with_argument(name, kind, Presence::Required, description)
    }

    pub(super) fn optional(self, name: &str, kind: ArgumentKind, description: &str) -> Self {
        self.with_argument(name, kind, Presence::Optional, description)
    }

    pub(super) fn single(mut self, kind: &str, body: BlockSchema) -> Self {
        self.blocks.insert(kind.into(), NestedBlock::new(Nesting::Single, body));
        self
    }

    pub(super) fn many(mut self, kind: &str, body: BlockSchema) -> Self {
        self.blocks.insert(kind.into(), NestedBlock::new(Nesting::List, body));
        self
    }

    fn needing(mut self, kind: &str) -> Self {
        self.blocks.entry(kind.into()).and_modify(|nested| nested.min_items = 1);
        self
    }

    pub(super) fn open(mut self, others: Others) -> Self {
        self.others = others;
        self
    }

    /// Open, and with the block `_`, which holds names that the language would otherwise take for its own.
    fn escapable(self, others: Others) -> Self {
        self.open(others)
            .single("_", block(&[], "Holds arguments named like the language's own.").open(others))
    }

    fn documented(self) -> Self {
        self.optional("description", TEXT, "What it is for.")
            .optional("deprecated", TEXT, "What to use instead.")
            .optional("sensitive", FLAG, "Whether the value is hidden in output.")
            .optional("ephemeral", FLAG, "Whether the value is kept out of the state and plans.")
    }

    fn repeatable(self) -> Self {
        self.optional("count", NUMBER, "The number of instances.").optional(
            "for_each",
            ANY,
            "Makes an instance for each element of a map or a set of strings.",
        )
    }

    fn ordered(self) -> Self {
        self.optional("depends_on", Reference, "The objects that must be handled first.")
    }

    fn with_provider(self) -> Self {
        self.optional("provider", Reference, "The provider configuration to use, such as `aws.west`.")
    }

    fn conditional(self) -> Self {
        self.many("precondition", assertion("A rule that must hold before the arguments are evaluated."))
            .many("postcondition", assertion("A rule that must hold for the result, which is `self`."))
    }

    fn provisioned(self) -> Self {
        self.single("connection", connection()).many("provisioner", provisioner().open(Others::Values))
    }
}
