//! The built-in functions, one file per family.

/// Declares a family of functions, and the table `FUNCTIONS` that lists them.
///
/// A function's Rust types give its signature, and its body returns `Result<_, Fault>`. After the
/// documentation comes a tested example, then any builder methods of `Function`, written as attributes:
/// `#[returns(rule)]`. An attribute on a parameter names builder methods of `Parameter` in the same way.
macro_rules! builtins {
    ($(
        $(#[doc = $doc:literal])+
        #[example($call:literal => $result:literal)]
        $(#[$option:ident $(($($setting:expr),*))?])*
        fn $name:ident($(
            $(#[$($flag:ident $(($flag_setting:expr))?),+])? $parameter:ident: $ty:ty
        ),* $(,)?) -> $output:ty $body:block
    )*) => {
        pub(in crate::builtins) const FUNCTIONS: &[crate::function::Builtin] = &[$(crate::function::Builtin {
            name: crate::builtins::plain_name(stringify!($name)),
            function: || {
                use std::sync::{Arc, LazyLock};
                use crate::function::{Argument, Function, Parameter};
                use crate::value::{IntoValue, Typed};

                fn body($($parameter: $ty),*) -> Result<$output, crate::diagnostic::Fault> $body

                static FUNCTION: LazyLock<Arc<Function>> = LazyLock::new(|| {
                    let parameters: &[Option<Parameter>] = &[$(<$ty as Argument>::parameter().map(|parameter| {
                        parameter.named(crate::builtins::plain_name(stringify!($parameter)))
                            $($(.$flag($($flag_setting)?))+)?
                    })),*];
                    let name = crate::builtins::plain_name(stringify!($name));
                    let body = Box::new(|_call: &crate::function::Call<'_>| {
                        let _next = &mut 0;
                        body($(<$ty as Argument>::take(_call, _next)?),*).and_then(IntoValue::into_value)
                    });
                    let function = Function::builtin(name, parameters, <$output as Typed>::ty(), body)
                        .described(&[$($doc),+], ($call, $result));
                    Arc::new(function $(.$option($($($setting),*)?))*)
                });
                &FUNCTION
            },
        }),*];
    };
}

mod assume;
mod cache;
mod collections;
mod control;
mod conversion;
#[cfg(feature = "crypto")]
mod crypto;
mod csv;
mod cursor;
mod encoding;
mod file;
mod format;
#[cfg(feature = "compression")]
mod gzip;
mod hash;
mod json;
mod network;
mod numeric;
mod regex;
mod string;
mod template;
mod time;
#[cfg(feature = "yaml")]
mod yaml;

pub(crate) use self::template::Template;
#[cfg(feature = "yaml")]
pub(crate) use self::yaml::{outline_yaml, read_yaml};
use crate::function::{Builtin, Builtins, Registry};
use crate::types::Type;

const FAMILIES: &[&[Builtin]] = &[
    assume::FUNCTIONS,
    collections::coalesce::FUNCTIONS,
    collections::concat::FUNCTIONS,
    collections::mapping::FUNCTIONS,
    collections::merge::FUNCTIONS,
    collections::search::FUNCTIONS,
    collections::sequence::FUNCTIONS,
    collections::set::FUNCTIONS,
    control::FUNCTIONS,
    conversion::FUNCTIONS,
    #[cfg(feature = "crypto")]
    crypto::FUNCTIONS,
    csv::FUNCTIONS,
    encoding::FUNCTIONS,
    #[cfg(feature = "charsets")]
    encoding::text::FUNCTIONS,
    file::FUNCTIONS,
    #[cfg(feature = "compression")]
    gzip::FUNCTIONS,
    hash::FUNCTIONS,
    json::FUNCTIONS,
    numeric::FUNCTIONS,
    string::FUNCTIONS,
    format::FUNCTIONS,
    regex::FUNCTIONS,
    template::FUNCTIONS,
    time::FUNCTIONS,
    network::FUNCTIONS,
    #[cfg(feature = "yaml")]
    yaml::FUNCTIONS,
];

/// A registry of every built-in function.
pub(crate) fn registry() -> Registry {
    static BUILTINS: Builtins = Builtins::new(FAMILIES);
    Registry::new(&BUILTINS)
}

fn any_list() -> Type {
    Type::list(Type::Dynamic)
}

fn any_set() -> Type {
    Type::set(Type::Dynamic)
}

fn any_map() -> Type {
    Type::map(Type::Dynamic)
}

/// The name that a Rust identifier such as `r#try` or `_unused` stands for.
const fn plain_name(identifier: &str) -> &str {
    match identifier.as_bytes() {
        [b'r', b'#', ..] => identifier.split_at(2).1,
        [b'_', ..] => identifier.split_at(1).1,
        _ => identifier,
    }
}
