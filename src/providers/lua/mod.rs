//! `provider::lua::exec`: Lua 5.4 in a sealed state, where no call sees a trace of another.

mod convert;
mod meter;
mod pattern_cost;
mod state;
mod watchdog;

use std::cell::Cell;

use mlua::{BorrowedBytes, MultiValue};

use super::Namespace;
use crate::diagnostic::{Fault, shorten};
use crate::function::{Arity, Call, Function, Parameter};
use crate::types::Type;
use crate::value::Value;
use convert::Converter;
use meter::Meter;
use pattern_cost::Search;
use state::State;
use watchdog::Totals;

const DOCUMENTATION: &str = "Runs Lua 5.4 code that returns a function, and calls that function with the \
    other arguments.\n\nTables count from 1, and nil is null. The code has no files, clock or randomness.";

/// A call, and the making of a state, take about as long as this many steps of Lua.
const CALL_STEPS: u64 = 4_000;
const STATE_STEPS: u64 = 12_000;

pub(super) fn provider() -> Namespace {
    let arguments = Parameter::new("arguments", Type::Dynamic).with_arity(Arity::Variadic);
    let parameters = [Parameter::new("code", Type::String), arguments.nullable().untyped().wholly_known()];
    Namespace::new().with(Function::new("exec", parameters, Type::Any, exec).documented(DOCUMENTATION))
}

/// What the Lua calls of one run share.
#[derive(Default)]
struct Run {
    state: Cell<Option<State>>,
    totals: Totals,
}

fn exec(call: &Call<'_>) -> Result<Value, Fault> {
    let shared = call.context.state::<Run>();
    let meter = Meter::new(call.context, &shared.totals);
    let kept = shared.state.take().and_then(State::restored);
    meter.prepay(if kept.is_some() { CALL_STEPS } else { CALL_STEPS + STATE_STEPS })?;
    let state = kept.map_or_else(State::new, Ok).map_err(|error| explain(&error, &meter))?;
    let outcome = run(call, &state, &meter);
    meter.finish(&state.lua)?;
    shared.state.set(Some(state));
    outcome.unwrap_or_else(|error| Err(explain(&error, &meter)))
}

/// The outer error is Lua's own.
fn run(call: &Call<'_>, state: &State, meter: &Meter<'_>) -> mlua::Result<Result<Value, Fault>> {
    let (code, arguments) = call.arguments().split_first().expect("the wrapper has counted the arguments");
    state.lua.scope(|scope| {
        let charge = scope.create_function(|_, steps: f64| meter.charge(state, steps as u64))?;
        let out_of_memory = scope.create_function(|_, ()| meter.stop(state, meter.out_of_memory()))?;
        let pay_for_search = scope.create_function(
            |_, (search, text, pattern, start, most): (Search, BorrowedBytes, BorrowedBytes, i64, i64)| {
                let pay = |steps| meter.charge(state, steps).is_ok();
                meter.charge(state, search.count_steps(&text, &pattern, start, most, &pay))
            },
        )?;
        state.begin.call::<()>((&charge, out_of_memory, pay_for_search))?;
        meter.watch(&state.lua, charge)?;
        let function = match state.compile(code.as_str().unwrap_or_default())?.call(())? {
            mlua::Value::Function(function) => function,
            other => {
                let fault = Fault::argument(0, "the Lua code must return a function");
                let fault = fault.detail(format_args!("it returns a value of type {}", other.type_name()));
                return Ok(Err(fault.help("write it as `return function(…) … end`")));
            }
        };
        let mut converter = Converter::new(&state.lua, state.remember.clone(), call.context);
        let arguments = arguments.iter().map(|argument| converter.pass_in(argument));
        let result = function.call(arguments.collect::<mlua::Result<MultiValue>>()?)?;
        Ok(converter.take_back(&result))
    })
}

fn explain(error: &mlua::Error, meter: &Meter<'_>) -> Fault {
    match error {
        mlua::Error::MemoryError(_) => meter.out_of_memory(),
        mlua::Error::SyntaxError { message, .. } => {
            Fault::argument(0, "the code is not valid Lua").detail(located(message))
        }
        mlua::Error::RuntimeError(message) => Fault::call("the Lua code failed").detail(located(message)),
        mlua::Error::CallbackError { cause, .. } => explain(cause, meter),
        other => Fault::call("the Lua code failed").detail(other),
    }
}

/// Lua's message without its stack trace, led by the innermost line of the user's own code.
fn located(message: &str) -> String {
    fn split_place<'a>(text: &'a str, chunk: &str) -> Option<(&'a str, &'a str)> {
        text.trim_start().strip_prefix(chunk)?.strip_prefix(':')?.split_once(": ")
    }
    let (message, trace) = message.rsplit_once("\nstack traceback:").unwrap_or((message, ""));
    let line = [message].into_iter().chain(trace.lines()).find_map(|text| split_place(text, "code"));
    let text = match split_place(message, "code").or_else(|| split_place(message, "sandbox")) {
        Some((_, text)) => text,
        None if message.starts_with("table: 0x") => "the error is a table",
        None => message,
    };
    let text = shorten(text, 500);
    line.map_or_else(|| text.to_string(), |(line, _)| format!("line {line}: {text}"))
}
