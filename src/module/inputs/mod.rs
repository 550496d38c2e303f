//! The values that a run is given, and which of them wins.

mod conversion;
mod given;
mod precedence;
mod state;
mod streaming;
mod value_file;

pub use given::Inputs;
pub(super) use precedence::GatheredInputs;
pub use state::State;
pub(crate) use state::StoredInstance;
