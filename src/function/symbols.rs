//! What `symbols::` and `symbols.` lead to: the functions, types and values of symbol libraries.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Arity, Function, Parameter};
use crate::diagnostic::{Code, Fault, Location, suggest};
use crate::text::Str;
use crate::types::Type;
use crate::value::{TypeConstraint, Value};

pub(crate) type Table<T> = IndexMap<Str, T, foldhash::fast::RandomState>;

/// The libraries that a piece of source can use.
#[derive(Clone, Default)]
pub(crate) struct Symbols {
    /// Inside a library: its own symbols, which take no library's name.
    pub own: Option<Arc<Library>>,
    pub imports: Arc<Table<Import>>,
}

#[derive(Clone)]
pub(crate) struct Import {
    /// The label of the `symbols` block. An engine's library has none.
    pub location: Option<Location>,
    pub library: Arc<Library>,
}

#[derive(Clone, Default)]
pub(crate) struct Library {
    pub functions: Table<Arc<Function>>,
    /// Each is a function with no parameters, so that it is computed only if it is used.
    pub values: Table<Arc<Function>>,
    pub types: Table<NamedType>,
    /// False if it could not be read in full. A name that it lacks is then unknown, and no error.
    pub is_whole: bool,
}

#[derive(Clone)]
pub(crate) struct NamedType {
    pub constraint: TypeConstraint,
    pub location: Location,
}

/// The library and the name in `symbols::library::name`, or only the name in `symbols::name`.
pub(crate) fn split_symbol(name: &str) -> Option<(Option<&str>, &str)> {
    let rest = name.strip_prefix("symbols::")?;
    Some(rest.split_once("::").map_or((None, rest), |(library, name)| (Some(library), name)))
}

impl Symbols {
    /// The import of that name, or with `None` the library that the source is a part of.
    pub fn library(&self, name: Option<&str>) -> Result<&Library, Fault> {
        let Some(name) = name else {
            return self.own.as_deref().ok_or_else(|| {
                Fault::new(Code::Undeclared, "the library's name is missing")
                    .help("write `symbols::LIBRARY::name`")
            });
        };
        self.imports.get(name).map(|import| &*import.library).ok_or_else(|| {
            let import = || format!("import it with `symbols \"{name}\" {{ source = \"./folder\" }}`").into();
            Fault::new(Code::Undeclared, "there is no such symbol library")
                .detail(format_args!("no library is named `{name}`"))
                .help(suggest(name, self.imports.keys()).unwrap_or_else(import))
        })
    }

    pub fn function(&self, library: Option<&str>, name: &str) -> Result<Arc<Function>, Fault> {
        let library = self.library(library)?;
        match library.functions.get(name) {
            Some(function) => Ok(function.clone()),
            None if !library.is_whole => Ok(Arc::new(Function::stand_in(name))),
            None => Err(no_such_symbol("function", name, library.functions.keys())),
        }
    }

    pub fn named_type(&self, library: Option<&str>, name: &str) -> Result<TypeConstraint, Fault> {
        let library = self.library(library)?;
        match library.types.get(name) {
            Some(named) => Ok(named.constraint.clone()),
            None if !library.is_whole => Ok(Type::Dynamic.into()),
            None => Err(no_such_symbol("type", name, library.types.keys())),
        }
    }

    /// Every function, with the name by which it is called.
    pub fn functions(&self) -> impl Iterator<Item = (String, &Arc<Function>)> {
        let own = self.own.iter().map(|library| (String::new(), library));
        let imported = self.imports.iter().map(|(name, import)| (format!("{name}::"), &import.library));
        own.chain(imported).flat_map(|(prefix, library)| {
            library
                .functions
                .iter()
                .map(move |(name, function)| (format!("symbols::{prefix}{name}"), function))
        })
    }
}

/// The fault of a name that is not among the `declared` ones. `kind` is "function", "type" or "value".
pub(crate) fn no_such_symbol<S: AsRef<str>>(
    kind: &str,
    name: &str,
    declared: impl IntoIterator<Item = S>,
) -> Fault {
    Fault::new(Code::Undeclared, "the library has no such symbol")
        .detail(format_args!("no {kind} is named `{name}`"))
        .maybe_help(suggest(name, declared))
}

impl Function {
    /// A function that is not at hand. It takes anything, and gives an unknown.
    pub(crate) fn stand_in(name: &str) -> Self {
        let anything = Parameter::new("arguments", Type::Dynamic).with_arity(Arity::Variadic).nullable();
        Self::new(name, [anything], Type::Any, |_| Ok(Value::UNKNOWN))
    }
}
