//! A plugin's results.
//!
//! Either encoding is first read as plain tuples and objects, and then given its declared type.

use rmp::Marker;
use rmp::decode as msgpack;

use super::messages::DynamicValue;
use crate::diagnostic::Fault;
use crate::function::Context;
use crate::types::Type;
use crate::value::{Assembler, Attributes, JsonOrigin, Number, Value};

/// Decodes a result. A fault that is not fatal says what is wrong with it.
pub(super) fn result(encoded: &DynamicValue, declared: &Type, context: &Context<'_>) -> Result<Value, Fault> {
    let (limits, room) = (&context.limits, context.memory_left());
    let plain = if encoded.json.is_empty() {
        let mut reader = Reader { rest: &encoded.msgpack, assembler: Assembler::new(limits, room) };
        reader.value()?;
        reader.rest.is_empty().then(|| reader.assembler.last()).ok_or_else(malformed)?
    } else {
        Value::from_json(&encoded.json, JsonOrigin::File, limits, room).map_err(|error| error.fault)?
    };
    plain.with_type(&declared.required(), Attributes::Exact)
}

/// Decodes a result of the type that `type_json` spells. A plugin is too slow a way in for a fuzzer.
#[cfg(fuzzing)]
pub fn decode_plugin_result(type_json: &str, msgpack: &[u8]) -> Option<(Value, Type)> {
    let (declared, context) =
        (Type::from_json(type_json)?, Context::new(&crate::Sealed, crate::Limits::default()));
    let encoded = DynamicValue { msgpack: msgpack.into(), json: String::new() };
    Some((result(&encoded, &declared, &context).ok()?, declared.loosened()))
}

/// Reads MessagePack. The assembler's depth limit bounds the recursion.
struct Reader<'a> {
    rest: &'a [u8],
    assembler: Assembler<'a>,
}

impl<'a> Reader<'a> {
    fn value(&mut self) -> Result<(), Fault> {
        match Marker::from_u8(*self.rest.first().ok_or_else(malformed)?) {
            Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => {
                let length = msgpack::read_array_len(&mut self.rest).map_err(|_| malformed())?;
                self.assembler.open()?;
                (0..length).try_for_each(|_| self.value())?;
                self.assembler.close_tuple()
            }
            Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => {
                let length = msgpack::read_map_len(&mut self.rest).map_err(|_| malformed())?;
                self.assembler.open()?;
                for _ in 0..length {
                    let key = self.text().ok_or_else(malformed)?;
                    self.assembler.key(key.into());
                    self.value()?;
                }
                self.assembler.close_object(|_, _, _| Err(malformed()))
            }
            marker => {
                let scalar = self.scalar(marker).ok_or_else(malformed)?;
                self.assembler.push(scalar)
            }
        }
    }

    fn scalar(&mut self, marker: Marker) -> Option<Value> {
        use Marker::*;
        let rest = &mut self.rest;
        Some(match marker {
            Null => msgpack::read_nil(rest).ok().map(|()| Value::NULL)?,
            True | False => msgpack::read_bool(rest).ok()?.into(),
            U64 => msgpack::read_u64(rest).ok()?.into(),
            F32 => Number::from_f64(msgpack::read_f32(rest).ok()?.into()).ok()?.into(),
            F64 => Number::from_f64(msgpack::read_f64(rest).ok()?).ok()?.into(),
            FixStr(_) | Str8 | Str16 | Str32 | Bin8 | Bin16 | Bin32 => self.text()?.into(),
            // Every extension is an unknown. Its refinements may be ignored.
            FixExt1 | FixExt2 | FixExt4 | FixExt8 | FixExt16 | Ext8 | Ext16 | Ext32 => {
                let size = msgpack::read_ext_meta(rest).ok()?.size;
                rest.split_off(..size as usize).map(|_| Value::UNKNOWN)?
            }
            _ => msgpack::read_int::<i64, _>(rest).ok()?.into(),
        })
    }

    /// A string, or the bytes of a type's JSON.
    fn text(&mut self) -> Option<&'a str> {
        let length = match Marker::from_u8(*self.rest.first()?) {
            Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => msgpack::read_bin_len(&mut self.rest),
            _ => msgpack::read_str_len(&mut self.rest),
        };
        str::from_utf8(self.rest.split_off(..length.ok()? as usize)?).ok()
    }
}

fn malformed() -> Fault {
    Fault::call("the result is not valid MessagePack")
}
