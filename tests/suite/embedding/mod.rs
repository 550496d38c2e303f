//! The library as programs use it.

mod config;
mod data;
pub mod engine;
mod inputs;
mod safety;
