//! The blocks of a symbol library, and the block that imports one.

use std::sync::LazyLock;

use super::language::{ANY, FLAG, TEXT, assertion, block};
use super::{ArgumentKind, BlockSchema, Others};

/// What a `.sym.hcl` file holds at its top level.
pub fn library() -> &'static BlockSchema {
    static LIBRARY: LazyLock<BlockSchema> = LazyLock::new(|| {
        let language = block(&[], "Says which language the library is written in.");
        let typedef = block(&["name"], "Names a type, which is then written `symbols::NAME()`.");
        block(&[], "")
            .many("function", function())
            .many("typedef", typedef.required("type", ArgumentKind::Type, "The type, with its defaults."))
            .many("values", block(&[], "Names values, which are read as `value.NAME`.").open(Others::Values))
            .many("symbols", import())
            .single("language", language.required("edition", TEXT, "It must be `\"experimental2026\"`."))
    });
    &LIBRARY
}

pub(super) fn import() -> BlockSchema {
    block(&["name"], "Imports the functions, types and values of a symbol library.")
        .required("source", TEXT, "A path that starts with `./` or `../`, or an address.")
        .optional("version", TEXT, "The versions of a registry's library that will do.")
}

fn function() -> BlockSchema {
    block(&["name"], "Defines a function, which is called as `symbols::NAME(…)`.")
        .required("return", ANY, "The result.")
        .optional("type", ArgumentKind::Type, "The result's type. Without it, each call's type is inferred.")
        .optional("description", TEXT, "What the function does.")
        .many("parameter", parameter())
        .many("locals", block(&[], "Names values for use in this function.").open(Others::Values))
}

fn parameter() -> BlockSchema {
    block(&["name"], "Declares a parameter, which is read as `param.NAME`.")
        .optional("type", ArgumentKind::Type, "The type that the argument is converted to.")
        .optional("description", TEXT, "What the argument means.")
        .optional("variadic", FLAG, "Whether it takes all further arguments, as a list.")
        .optional("allow_null", FLAG, "Whether the argument may be null. By default it may.")
        .optional("allow_unknown", FLAG, "If false, an unknown argument makes the result unknown at once.")
        .many("validation", assertion("A rule that the argument must obey."))
}
