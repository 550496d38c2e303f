//! `provider::lua::exec`: Lua 5.4 in a fresh, sealed state for each call.

mod convert;
mod meter;
mod pattern_cost;

use std::sync::OnceLock;

use mlua::chunk::ChunkMode;
use mlua::{BorrowedBytes, Lua, LuaOptions, MultiValue, StdLib};

use super::Namespace;
use crate::diagnostic::{Fault, shorten};
use crate::function::{Arity, Call, Function, Parameter};
use crate::types::Type;
use crate::value::Value;
use convert::Converter;
use meter::Meter;
use pattern_cost::Search;

const DOCUMENTATION: &str = "Runs Lua 5.4 code that returns a function, and calls that function with the \
    other arguments.\n\nTables count from 1, and nil is null. The code has no files, clock or randomness.";

/// Making a state takes about as long as this many steps.
const START_STEPS: usize = 4_000;

pub(super) fn provider() -> Namespace {
    let arguments = Parameter::new("arguments", Type::Dynamic).with_arity(Arity::Variadic);
    let parameters = [Parameter::new("code", Type::String), arguments.nullable().untyped().wholly_known()];
    Namespace::new().with(Function::new("exec", parameters, Type::Any, exec).documented(DOCUMENTATION))
}

fn exec(call: &Call<'_>) -> Result<Value, Fault> {
    call.context.spend(START_STEPS)?;
    let meter = Meter::new(call.context);
    let outcome = run(call, &meter);
    meter.verdict()?;
    outcome.unwrap_or_else(|error| Err(explain(&error, &meter)))
}

/// The outer error is Lua's own.
fn run(call: &Call<'_>, meter: &Meter<'_>) -> mlua::Result<Result<Value, Fault>> {
    let (code, arguments) = call.arguments().split_first().expect("the wrapper has counted the arguments");
    let lua = Lua::new_with(StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8, LuaOptions::new())?;
    lua.scope(|scope| {
        let charge = scope.create_function(|lua, steps: f64| meter.charge(lua, steps as u64))?;
        let out_of_memory = scope.create_function(|lua, ()| meter.stop(lua, meter.out_of_memory()))?;
        let rehearse = scope.create_function(
            |lua, (search, text, pattern, start, most): (Search, BorrowedBytes, BorrowedBytes, i64, i64)| {
                let pay = |steps| meter.charge(lua, steps).is_ok();
                meter.charge(lua, search.rehearse(&text, &pattern, start, most, &pay))
            },
        )?;
        let (remember, metatables) = sandbox(&lua)?.call((&charge, out_of_memory, rehearse))?;
        meter.watch(&lua, charge, metatables)?;
        let chunk = lua.load(code.as_str().unwrap_or_default()).set_name("=code").set_mode(ChunkMode::Text);
        let function = match chunk.call(())? {
            mlua::Value::Function(function) => function,
            other => {
                let fault = Fault::argument(0, "the Lua code must return a function");
                let fault = fault.detail(format_args!("it returns a value of type {}", other.type_name()));
                return Ok(Err(fault.help("write it as `return function(…) … end`")));
            }
        };
        let mut converter = Converter::new(&lua, remember, call.context);
        let arguments = arguments.iter().map(|argument| converter.pass_in(argument));
        let result = function.call(arguments.collect::<mlua::Result<MultiValue>>()?)?;
        Ok(converter.take_back(&result))
    })
}

/// The chunk that seals a state. Compiling it takes longer than most calls do, so that happens once.
fn sandbox(lua: &Lua) -> mlua::Result<mlua::Function> {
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
