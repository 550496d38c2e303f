//! The limits of one Lua call, which `pcall` cannot catch.

use std::cell::{Cell, OnceCell};

use mlua::{HookTriggers, Lua, Table, VmState};

use super::state::State;
use super::watchdog::{Totals, Watchdog};
use crate::diagnostic::Fault;
use crate::function::Context;

const MOST_STEPS: u64 = 100_000_000;
const MOST_MEMORY: usize = 128 << 20;

/// A step of Lua is quicker than one of the evaluator.
const STEPS_PER_RUN_STEP: u64 = 4;

const INSTRUCTIONS_PER_CHARGE: u32 = 128;

pub(super) struct Meter<'a> {
    context: &'a Context<'a>,
    watchdog: Watchdog<'a>,
    /// The steps of setting up, which do not count against the call's own limit.
    prepaid: Cell<u64>,
    steps: Cell<u64>,
    stopped_by: OnceCell<Fault>,
}

impl<'a> Meter<'a> {
    pub fn new(context: &'a Context<'a>, totals: &'a Totals) -> Self {
        let (prepaid, steps, stopped_by) = Default::default();
        Self { context, watchdog: Watchdog::new(totals, &context.limits), prepaid, steps, stopped_by }
    }

    /// Counts the setting up of the call against the run's limit.
    pub fn prepay(&self, steps: u64) -> Result<(), Fault> {
        self.prepaid.set(steps);
        self.spend(steps)
    }

    /// Puts `lua` under the limits. `charge` is the Lua function that calls [`Meter::charge`].
    pub fn watch(&self, lua: &Lua, charge: mlua::Function) -> mlua::Result<()> {
        lua.set_memory_limit(lua.used_memory() + self.memory())?;
        lua.set_hook(HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_CHARGE), move |_, _| {
            charge.call::<()>(INSTRUCTIONS_PER_CHARGE).map(|()| VmState::Continue)
        })
    }

    /// Counts work against this call's limit, and against that of the whole run.
    pub fn charge(&self, state: &State, steps: u64) -> mlua::Result<()> {
        let affordable = steps.min(MOST_STEPS - self.steps.get());
        self.steps.update(|spent| spent + affordable);
        if let Err(fault) = self.spend(affordable) {
            return self.stop(state, fault);
        }
        if affordable < steps || self.stopped_by.get().is_some() {
            let limit = format_args!("a call may take {MOST_STEPS} steps");
            return self.stop(state, Fault::call("the Lua code runs too long").detail(limit));
        }
        Ok(())
    }

    fn spend(&self, steps: u64) -> Result<(), Fault> {
        self.context.spend(steps.div_ceil(STEPS_PER_RUN_STEP) as usize)?;
        self.watchdog.check(self.steps.get())
    }

    /// Ends the call. From now on every instruction fails, so `pcall` cannot go on.
    pub fn stop(&self, state: &State, fault: Fault) -> mlua::Result<()> {
        let stopped = || mlua::Error::runtime("stopped");
        self.stopped_by.get_or_init(|| fault);
        state.lua.set_memory_limit(0)?;
        disarm_closers(state)?;
        state.lua.set_hook(HookTriggers::new().every_nth_instruction(1), move |_, _| Err(stopped()))?;
        Err(stopped())
    }

    /// Lifts the limits. It fails if the call was stopped, whatever the code made of that.
    pub fn finish(&self, lua: &Lua) -> Result<(), Fault> {
        lua.remove_hook();
        lua.set_memory_limit(0).ok();
        self.watchdog.finish(self.prepaid.get() + self.steps.get());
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
fn disarm_closers(state: &State) -> mlua::Result<()> {
    let nothing = state.lua.create_function(|_, ()| Ok(()))?;
    state.metatables.for_each(|metatable: Table, _: bool| metatable.raw_set("__close", &nothing))
}
