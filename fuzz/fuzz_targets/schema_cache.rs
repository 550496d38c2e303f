//! The readers of a cache entry, and of the schema that a plugin sends.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hclx::read_schema_archive(bytes));
