//! The results of slow functions in one run. A loop, or each instance of a block, often reads the same file.

use std::cell::{Cell, RefCell};

use foldhash::HashMap;

use crate::diagnostic::Fault;
use crate::function::Call;
use crate::value::{IntoValue, Value};

/// The cache is emptied when it outgrows the memory limit divided by this.
const MEMORY_DIVISOR: usize = 8;

#[derive(Default)]
struct Cache {
    /// Results, by the function's address and its argument.
    results: RefCell<HashMap<(usize, Value), Value>>,
    weight: Cell<usize>,
}

/// The result of `read`, or the one that this function gave earlier in the run for the same argument.
///
/// It counts the result's memory, so the function must be declared with `#[selects]`.
pub(super) fn once<T: IntoValue>(
    call: &Call,
    read: impl FnOnce() -> Result<T, Fault>,
) -> Result<Value, Fault> {
    let cache = call.context.state::<Cache>();
    let key = (call.function_identity(), call.arguments()[0].clone());
    if let Some(result) = cache.results.borrow().get(&key) {
        return Ok(result.clone());
    }
    let (result, mut results) = (read()?.into_value()?, cache.results.borrow_mut());
    call.context.allocate(result.weight())?;
    call.context.spend_on_bytes(result.weight())?;
    cache.weight.update(|weight| weight + key.1.weight() + result.weight());
    if cache.weight.get() > call.context.limits.memory / MEMORY_DIVISOR {
        results.clear();
        cache.weight.set(0);
    }
    results.insert(key, result.clone());
    Ok(result)
}
