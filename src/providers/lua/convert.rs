//! Values into Lua and back.

use std::ffi::c_void;

use foldhash::HashMap;
use mlua::{Lua, Table, Value as LuaValue};

use crate::diagnostic::{Fault, Limit};
use crate::function::Context;
use crate::text::Str;
use crate::value::{Mapping, Number, Value, View};

pub(super) struct Converter<'a> {
    lua: &'a Lua,
    context: &'a Context<'a>,
    /// The sandbox's function that keeps a table alive, and lets `#` count its nulls.
    remember: mlua::Function,
    /// What each table was made from. Lua itself cannot tell `[]` from `{}`, nor hold a null.
    origins: HashMap<*const c_void, &'a Value>,
    /// The tables of the result that have been read. `None` stands for one that is being read.
    taken: HashMap<*const c_void, Option<Value>>,
    /// The bytes of the strings that have been read. Lua holds each once, however often it occurs.
    text_bytes: usize,
}

impl<'a> Converter<'a> {
    pub fn new(lua: &'a Lua, remember: mlua::Function, context: &'a Context<'a>) -> Self {
        Self { lua, context, remember, origins: HashMap::default(), taken: HashMap::default(), text_bytes: 0 }
    }

    /// An argument, which is wholly known and unmarked, as Lua sees it.
    pub fn pass_in(&mut self, value: &'a Value) -> mlua::Result<LuaValue> {
        let (table, nulls) = match value.view() {
            View::Null | View::Unknown | View::Hidden => return Ok(LuaValue::Nil),
            View::Bool(flag) => return Ok(LuaValue::Boolean(flag)),
            View::Number(number) => {
                return Ok(number
                    .to_i64()
                    .map_or_else(|| LuaValue::Number(number.to_f64()), LuaValue::Integer));
            }
            View::String(text) => return self.lua.create_string(text.as_str()).map(LuaValue::String),
            View::List(items) | View::Set(items) | View::Tuple(items) => {
                let table = self.lua.create_table_with_capacity(items.len(), 0)?;
                (1..).zip(items).try_for_each(|(index, item)| table.raw_seti(index, self.pass_in(item)?))?;
                let nulls =
                    (1..).zip(items).filter(|(_, item)| item.is_null()).map(|(index, _)| (index, true));
                let nulls =
                    items.iter().any(Value::is_null).then(|| self.lua.create_table_from::<i64, _>(nulls));
                (table, nulls.transpose()?)
            }
            View::Map(entries) | View::Object(entries) => {
                let table = self.lua.create_table_with_capacity(0, entries.len())?;
                entries
                    .iter()
                    .try_for_each(|(key, item)| table.raw_set(key.as_str(), self.pass_in(item)?))?;
                (table, None)
            }
        };
        self.remember.call::<()>((&table, nulls))?;
        self.origins.insert(table.to_pointer(), value);
        Ok(LuaValue::Table(table))
    }

    /// The value of a result.
    pub fn take_back(&mut self, result: &LuaValue) -> Result<Value, Fault> {
        self.value(result, 0)
    }

    fn value(&mut self, value: &LuaValue, depth: usize) -> Result<Value, Fault> {
        match value {
            LuaValue::Nil => Ok(Value::NULL),
            LuaValue::Boolean(flag) => Ok((*flag).into()),
            LuaValue::Integer(whole) => Ok((*whole).into()),
            LuaValue::Number(float) => shortest_decimal(*float).map(Value::from),
            LuaValue::String(text) => self.text(text).map(Value::from),
            LuaValue::Table(table) => self.table(table, depth + 1),
            other => Err(unfit(format_args!("it holds a {}", other.type_name()))),
        }
    }

    fn text(&mut self, text: &mlua::LuaString) -> Result<Str, Fault> {
        let text = text.to_str().map_err(|_| unfit("it holds a string that is not UTF-8"))?;
        self.text_bytes += text.len();
        self.context.ensure_room(self.text_bytes)?;
        Ok(Str::from(&*text))
    }

    fn table(&mut self, table: &Table, depth: usize) -> Result<Value, Fault> {
        let identity = table.to_pointer();
        if let Some(taken) = self.taken.get(&identity) {
            return taken.clone().ok_or_else(|| unfit("it holds a table that holds itself"));
        }
        if depth > self.context.limits.depth {
            return Err(self.context.limits.exceeded(Limit::Depth));
        }
        self.taken.insert(identity, None);
        let origin = self.origins.get(&identity).copied();
        let keys = self.keys(table)?;
        let value = match sequence_length(&keys, origin) {
            Some(length) => {
                let items =
                    (1..=length).map(|index| self.value(&table.raw_get(index).map_err(unfit)?, depth));
                Value::tuple(items.collect::<Result<Vec<_>, _>>()?)
            }
            None => self.object(table, origin.and_then(Value::as_mapping), depth)?,
        };
        self.taken.insert(identity, Some(value.clone()));
        Ok(value)
    }

    fn keys(&self, table: &Table) -> Result<Keys, Fault> {
        let mut keys = Keys { count: 0, greatest: Some(0) };
        for pair in table.pairs::<LuaValue, LuaValue>() {
            let index = pair.map_err(unfit)?.0.as_usize().filter(|index| *index > 0);
            keys = Keys { count: keys.count + 1, greatest: keys.greatest.zip(index).map(|(a, b)| a.max(b)) };
        }
        self.context.spend(keys.count * 20)?;
        Ok(keys)
    }

    fn object(&mut self, table: &Table, origin: Option<Mapping<'_>>, depth: usize) -> Result<Value, Fault> {
        let nulls = origin.iter().flat_map(|origin| origin.iter()).filter(|(_, value)| value.is_null());
        let mut attributes: Vec<_> = nulls.map(|(name, _)| (name.clone(), Value::NULL)).collect();
        let mut names = foldhash::HashSet::default();
        for pair in table.pairs::<LuaValue, LuaValue>() {
            let (key, value) = pair.map_err(unfit)?;
            let name = self.name(&key)?;
            if !names.insert(name.clone()) {
                return Err(unfit(format_args!(
                    "two keys of one table both become {}",
                    Value::from(name).brief()
                )));
            }
            attributes.push((name, self.value(&value, depth)?));
        }
        Ok(Value::object(attributes))
    }

    fn name(&mut self, key: &LuaValue) -> Result<Str, Fault> {
        match key {
            LuaValue::String(text) => self.text(text),
            LuaValue::Integer(whole) => Ok(whole.to_string().into()),
            LuaValue::Number(float) => Ok(shortest_decimal(*float)?.to_string().into()),
            other => Err(unfit(format_args!("it holds a table that has a {} as a key", other.type_name()))),
        }
    }
}

/// What a table's keys tell about its kind.
struct Keys {
    count: usize,
    /// The greatest key, if all are whole numbers from 1.
    greatest: Option<usize>,
}

/// The length of the tuple that a table stands for, or `None` if it stands for an object.
fn sequence_length(keys: &Keys, origin: Option<&Value>) -> Option<usize> {
    let greatest = keys.greatest?;
    let Some(origin) = origin else { return (greatest == keys.count).then_some(greatest) };
    let items = origin.as_sequence()?;
    let last_null = items.iter().rposition(Value::is_null).map_or(0, |index| index + 1);
    (greatest <= items.len() + keys.count).then_some(greatest.max(last_null))
}

fn shortest_decimal(float: f64) -> Result<Number, Fault> {
    if float.is_infinite() {
        return Ok(Number::infinity(float < 0.0));
    }
    float.to_string().parse().map_err(|_| unfit("it holds NaN"))
}

fn unfit(problem: impl std::fmt::Display) -> Fault {
    Fault::call("the Lua function's result cannot become a value").detail(problem)
}
