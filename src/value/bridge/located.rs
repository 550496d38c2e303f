//! A deserialized value together with the place where it is written.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{Deserialize, Deserializer, Visitor};

use crate::diagnostic::Location;

const LOCATED: &str = "$hclx::Located";

thread_local! {
    /// serde cannot pass a [`Location`], so it waits here for the length of one call.
    static WAITING: Cell<Option<Location>> = const { Cell::new(None) };
}

/// A field that also tells where its value, its label or its block is written, for your own diagnostics.
///
/// ```
/// use hclx::{Engine, Inputs, Located, Source};
///
/// #[derive(serde::Deserialize)]
/// struct Config {
///     port: Located<u16>,
/// }
///
/// let file = Engine::default().load_plain(&Source::new("app.hcl", "port = 80\n"));
/// let Config { port } = file.deserialize(&Inputs::new())?;
/// assert_eq!((*port, port.location.unwrap().to_string()), (80, "app.hcl:1:8".into()));
/// # Ok::<(), hclx::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Located<T> {
    /// The value.
    pub value: T,
    /// Its place. There is none unless [`Module::deserialize`](crate::Module::deserialize) reads it, and
    /// none where serde buffers it: inside `flatten`, or an enum with `tag` or `untagged`.
    pub location: Option<Location>,
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// The places are not compared.
impl<T: PartialEq> PartialEq for Located<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Located<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(LOCATED, LocatedVisitor(PhantomData))
    }
}

struct LocatedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for LocatedVisitor<T> {
    type Value = Located<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Located<T>, D::Error> {
        let location = WAITING.take();
        Ok(Located { value: T::deserialize(deserializer)?, location })
    }
}

/// Reads a newtype. If it is a [`Located`], it gets the location that `locate` gives.
pub(crate) fn visit_newtype_at<'de, D: Deserializer<'de>, V: Visitor<'de>>(
    name: &str,
    locate: impl FnOnce() -> Option<Location>,
    deserializer: D,
    visitor: V,
) -> Result<V::Value, D::Error> {
    if name != LOCATED {
        return visitor.visit_newtype_struct(deserializer);
    }
    WAITING.set(locate());
    let result = visitor.visit_newtype_struct(deserializer);
    WAITING.take();
    result
}
