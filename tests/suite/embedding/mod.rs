//! The library as programs use it.

mod data;
pub mod engine;
mod inputs;
mod safety;
