//! Passes a [`Value`] through serde to our own serializer without a copy.
//!
//! serde has no way to hand over anything but its own data types. So the value waits in a thread-local cell
//! for the length of one call, in which no other code runs. If it is not taken, it is copied as usual.

use std::any::type_name;
use std::cell::Cell;

use serde::{Serialize, Serializer};

use super::Encoder;
use crate::value::Value;

const SHARED: &str = "$hclx::Shared";

thread_local! {
    static WAITING: Cell<Option<Value>> = const { Cell::new(None) };
}

/// Gives `value` itself to an [`Encoder`], and its `parts` to any other serializer.
pub(in crate::value::bridge) fn serialize_shared<S: Serializer>(
    value: &Value,
    parts: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    // Some formats write a newtype's name, so no other serializer may see this one.
    if type_name::<S>() != type_name::<Encoder<'_, '_>>() {
        return parts.serialize(serializer);
    }
    WAITING.set(Some(value.clone()));
    let result = serializer.serialize_newtype_struct(SHARED, parts);
    // The encoder of another version of this crate has the same name, and leaves the value here.
    WAITING.take();
    result
}

/// The value that a newtype of this name stands for, if it is a shared one.
#[inline]
pub(super) fn receive(name: &str) -> Option<Value> {
    if name == SHARED { WAITING.take() } else { None }
}
