//! Resources: their types and values, state and overrides.
