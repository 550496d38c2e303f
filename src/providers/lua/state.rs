//! A sealed Lua state, which the calls of one run use in turn. Making one takes longer than most calls do.

use std::cell::RefCell;
use std::sync::OnceLock;

use foldhash::HashMap;
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, StdLib, Table};

use crate::text::Str;

/// A state that has grown past this many bytes is not used again.
const MOST_KEPT: usize = 1 << 20;

pub(super) struct State {
    pub lua: Lua,
    /// Takes the callbacks of the next call.
    pub begin: Function,
    /// Undoes what a call has changed, and tells whether it could.
    restore: Function,
    /// Keeps a table of an argument alive, and lets `#` count its nulls.
    pub remember: Function,
    /// The set of all metatables that the code has used.
    pub metatables: Table,
    chunks: RefCell<HashMap<Str, Function>>,
}

impl State {
    pub fn new() -> mlua::Result<Self> {
        let lua =
            Lua::new_with(StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8, LuaOptions::new())?;
        let (begin, restore, remember, metatables) = sandbox(&lua)?.call(())?;
        Ok(Self { lua, begin, restore, remember, metatables, chunks: RefCell::default() })
    }

    /// The state as if it were new, unless the last call has left it too large or past repair.
    pub fn restored(self) -> Option<Self> {
        (self.lua.used_memory() < MOST_KEPT && self.restore.call(()).unwrap_or(false)).then_some(self)
    }

    pub fn compile(&self, code: &str) -> mlua::Result<Function> {
        if let Some(chunk) = self.chunks.borrow().get(code) {
            return Ok(chunk.clone());
        }
        let chunk = self.lua.load(code).set_name("=code").set_mode(ChunkMode::Text).into_function()?;
        // `_ENV = {}` changes the compiled chunk itself.
        if !code.contains("_ENV") {
            self.chunks.borrow_mut().insert(code.into(), chunk.clone());
        }
        Ok(chunk)
    }
}

/// The chunk that seals a state. It is compiled once for the whole process.
fn sandbox(lua: &Lua) -> mlua::Result<Function> {
    static BYTECODE: OnceLock<Vec<u8>> = OnceLock::new();
    let bytecode = match BYTECODE.get() {
        Some(bytecode) => bytecode,
        None => {
            let compiled = lua.load(include_str!("sandbox.lua")).set_name("=sandbox").into_function()?;
            BYTECODE.get_or_init(|| compiled.dump(false))
        }
    };
    lua.load(bytecode).set_mode(ChunkMode::Binary).into_function()
}
