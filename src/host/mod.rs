//! Everything that reaches the outside: files, the clock and randomness.

mod confined;
mod in_folder;
mod in_memory;
mod interface;
mod overlay;
pub(crate) mod path;
mod pipes;
mod read;
mod system;

pub use confined::Confined;
pub(crate) use in_folder::InFolder;
pub use in_memory::InMemory;
pub use interface::{EntryKind, Host, Sealed};
pub(crate) use overlay::Overlay;
pub(crate) use pipes::WithPipes;
pub(crate) use read::{entries, read_source};
pub use system::System;
