//! Arguments as MessagePack, which is laid out by the parameter's declared type.

use std::io;

use rmp::encode::{
    write_array_len, write_bin, write_bool, write_f64, write_map_len, write_nil, write_sint, write_str,
};

use super::messages::DynamicValue;
use crate::types::Type;
use crate::value::{Number, Value, View};

/// Extension 0, with one byte that means nothing.
const UNKNOWN: [u8; 3] = [0xd4, 0, 0];

/// Encodes an unmarked value that has been converted to `declared`.
pub(super) fn argument(value: &Value, declared: &Type) -> DynamicValue {
    let mut msgpack = Vec::new();
    write(&mut msgpack, value, declared).expect("writing to memory cannot fail");
    DynamicValue { msgpack, json: String::new() }
}

fn write(out: &mut Vec<u8>, value: &Value, declared: &Type) -> io::Result<()> {
    if *declared == Type::Dynamic && !value.is_untyped() {
        let actual = value.ty();
        write_array_len(out, 2)?;
        write_bin(out, type_json(&actual).as_bytes())?;
        return write(out, value, &actual);
    }
    match value.view() {
        View::Null => write_nil(out)?,
        View::Unknown | View::Hidden => out.extend(UNKNOWN),
        View::Bool(flag) => write_bool(out, flag)?,
        View::Number(number) => write_number(out, number)?,
        View::String(text) => write_str(out, text)?,
        View::List(items) | View::Set(items) | View::Tuple(items) => {
            write_array_len(out, items.len() as u32)?;
            for (item, ty) in items.iter().zip(declared.parts().cycle()) {
                write(out, item, ty)?;
            }
        }
        View::Map(entries) | View::Object(entries) => {
            write_map_len(out, entries.len() as u32)?;
            for ((key, item), ty) in entries.iter().zip(declared.parts().cycle()) {
                write_str(out, key)?;
                write(out, item, ty)?;
            }
        }
    }
    Ok(())
}

fn write_number(out: &mut Vec<u8>, number: &Number) -> io::Result<()> {
    if let Some(whole) = number.to_i64() {
        write_sint(out, whole)?;
    } else if let Some(float) =
        number.to_exact_f64().filter(|float| float.is_infinite() || !number.is_integer())
    {
        write_f64(out, float)?;
    } else {
        write_str(out, &number.to_string())?;
    }
    Ok(())
}

fn type_json(ty: &Type) -> String {
    let mut json = String::new();
    ty.described().write_json(&mut json).expect("a type's description is plain data");
    json
}
