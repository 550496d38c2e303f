//! The blocks of a test file, as OpenTofu and Terraform read them together.

use std::sync::LazyLock;

use super::ArgumentKind::{Constant, Keyword, Reference};
use super::language::{self, ANY, FLAG, TEXT, assertion, block};
use super::{ArgumentKind, BlockSchema, Others};
use crate::types::Type;

const COMMAND: ArgumentKind = Keyword(&["apply", "plan"]);

/// Mocked values. OpenTofu takes only constants, so a JSON string in one is no template. Terraform takes
/// expressions too, so they are not evaluated.
const MOCKED: ArgumentKind = Constant(Type::Dynamic);

/// What a `.tftest.hcl` file holds at its top level.
pub fn test_file() -> &'static BlockSchema {
    static TEST_FILE: LazyLock<BlockSchema> = LazyLock::new(|| {
        let as_in_a_module = |kind| BlockSchema::clone(&language::module().blocks[kind].body);
        block(&[], "")
            .single("test", block(&[], "Holds the defaults of the file's runs.").scheduled())
            .many("run", run())
            .single("variables", variables())
            .many("variable", as_in_a_module("variable"))
            .many("provider", as_in_a_module("provider"))
            .many("mock_provider", mock_provider())
            .with_resource_overrides()
            .with_module_overrides()
    });
    &TEST_FILE
}

fn run() -> BlockSchema {
    let module = block(&[], "Runs another module than the one under test.")
        .required("source", TEXT, "A path from the module under test, or an address.")
        .optional("version", TEXT, "The versions of a registry's module that will do.");
    block(&["name"], "Plans or applies the module, and checks the result.")
        .optional("command", COMMAND, "Whether to apply, or only to plan.")
        .optional("providers", Reference, "The provider configurations that the module is given.")
        .optional("expect_failures", Reference, "The objects whose conditions must fail.")
        .optional("state_key", TEXT, "Runs with the same key share a state.")
        .scheduled()
        .single("variables", variables())
        .single("module", module)
        .single("plan_options", plan_options())
        .single("backend", block(&["type"], "Says where the state is kept.").open(Others::Unread))
        .many("assert", assertion("A rule that must hold after the run."))
        .with_resource_overrides()
        .with_module_overrides()
}

fn variables() -> BlockSchema {
    block(&[], "Gives values to the module's variables.").open(Others::Values)
}

fn plan_options() -> BlockSchema {
    block(&[], "Says how to plan.")
        .optional(
            "mode",
            Keyword(&["normal", "refresh-only"]),
            "Whether to plan changes, or only to refresh.",
        )
        .optional("refresh", FLAG, "Whether to read the existing objects first.")
        .optional("replace", Reference, "The resources to replace.")
        .optional("target", Reference, "The only resources and modules to plan.")
}

fn mock_provider() -> BlockSchema {
    let mock = |description| {
        block(&["type"], description).optional("defaults", MOCKED, "The computed attributes.").timed()
    };
    block(&["name"], "Stands in for a provider, and makes up what it would compute.")
        .optional("alias", TEXT, "A name that tells this configuration from the default one.")
        .optional("for_each", ANY, "Makes an instance for each element of a map or a set of strings.")
        .optional("source", TEXT, "A folder of `.tfmock.hcl` files.")
        .timed()
        .many("mock_resource", mock("Mocks every resource of a type."))
        .many("mock_data", mock("Mocks every data source of a type."))
        .with_resource_overrides()
}

fn override_block(values: &str, description: &str) -> BlockSchema {
    block(&[], description)
        .required("target", Reference, "The address of what is overridden.")
        .optional(values, MOCKED, "The values that it has instead.")
        .timed()
}

/// The parts that several blocks of a test file share.
impl BlockSchema {
    fn scheduled(self) -> Self {
        self.optional("parallel", FLAG, "Whether independent runs may overlap.").optional(
            "skip_cleanup",
            FLAG,
            "Whether the objects outlive the test.",
        )
    }

    fn timed(self) -> Self {
        self.optional("override_during", COMMAND, "When the values become known.")
    }

    fn with_resource_overrides(self) -> Self {
        self.many("override_resource", override_block("values", "Mocks one resource."))
            .many("override_data", override_block("values", "Mocks one data source."))
    }

    fn with_module_overrides(self) -> Self {
        self.many("override_module", override_block("outputs", "Mocks one module call."))
    }
}
