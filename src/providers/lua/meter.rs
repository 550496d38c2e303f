//! The limits of one Lua call, which the code cannot catch its way out of.

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant};

use mlua::{HookTriggers, Lua, Table, VmState};

use crate::diagnostic::Fault;
use crate::function::Context;

const MOST_STEPS: u64 = 100_000_000;
const MOST_MEMORY: usize = 128 << 20;

/// A single instruction can copy or compare megabytes, so steps alone do not bound the time.
const MOST_TIME: Duration = Duration::from_secs(4);

/// A step of Lua is quicker than one of the evaluator.
const STEPS_PER_RUN_STEP: u64 = 4;

const INSTRUCTIONS_PER_CHARGE: u32 = 128;

/// The registry's name for the set of all metatables that the code has used.
const METATABLES: &str = "hclx.metatables";

pub(super) struct Meter<'a> {
    context: &'a Context<'a>,
    start: Instant,
    steps: Cell<u64>,
    stopped_by: OnceCell<Fault>,
}

impl<'a> Meter<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, start: Instant::now(), steps: Cell::new(0), stopped_by: OnceCell::new() }
    }

    /// Puts `lua` under the limits. `charge` is the Lua function that calls [`Meter::charge`].
    pub fn watch(&self, lua: &Lua, charge: mlua::Function, metatables: Table) -> mlua::Result<()> {
        lua.set_named_registry_value(METATABLES, metatables)?;
        lua.set_memory_limit(lua.used_memory() + self.memory())?;
        lua.set_hook(HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_CHARGE), move |_, _| {
            charge.call::<()>(INSTRUCTIONS_PER_CHARGE).map(|()| VmState::Continue)
        })
    }

    /// Counts work against this call's limit, and against that of the whole run.
    pub fn charge(&self, lua: &Lua, steps: u64) -> mlua::Result<()> {
        let affordable = steps.min(MOST_STEPS - self.steps.get());
        self.steps.update(|spent| spent + affordable);
        if let Err(fault) = self.context.spend(affordable.div_ceil(STEPS_PER_RUN_STEP) as usize) {
            return self.stop(lua, fault);
        }
        if affordable < steps || self.stopped_by.get().is_some() || self.start.elapsed() > MOST_TIME {
            let limit = format_args!("a call may take {MOST_STEPS} steps and {MOST_TIME:?}");
            return self.stop(lua, Fault::call("the Lua code runs too long").detail(limit));
        }
        Ok(())
    }

    /// Ends the call. From now on every instruction fails, so `pcall` cannot go on.
    pub fn stop(&self, lua: &Lua, fault: Fault) -> mlua::Result<()> {
        let stopped = || mlua::Error::runtime("stopped");
        self.stopped_by.get_or_init(|| fault);
        lua.set_memory_limit(0)?;
        disarm_closers(lua)?;
        lua.set_hook(HookTriggers::new().every_nth_instruction(1), move |_, _| Err(stopped()))?;
        Err(stopped())
    }

    /// Fails if the call was stopped, whatever the code made of that.
    pub fn verdict(&self) -> Result<(), Fault> {
        self.stopped_by.get().cloned().map_or(Ok(()), Err)
    }

    pub fn out_of_memory(&self) -> Fault {
        self.context.ensure_room(MOST_MEMORY).err().unwrap_or_else(|| {
            Fault::call("the Lua code takes too much memory")
                .detail(format_args!("a call may take {} MiB", MOST_MEMORY >> 20))
        })
    }

    fn memory(&self) -> usize {
        MOST_MEMORY.min(self.context.memory_left())
    }
}

/// When a hook fails, mlua closes the `<close>` variables of the running function while hooks are still off.
fn disarm_closers(lua: &Lua) -> mlua::Result<()> {
    let nothing = lua.create_function(|_, ()| Ok(()))?;
    let metatables: Table = lua.named_registry_value(METATABLES)?;
    metatables.for_each(|metatable: Table, _: bool| metatable.raw_set("__close", &nothing))
}
