//! The values of a `.tfvars` file, made straight from its tokens. A tree would take several times the memory.

use crate::diagnostic::{Limits, Source};
use crate::module::model::constant;
use crate::syntax::{DataEvent, read_data};
use crate::text::Str;
use crate::value::{Assembler, Number, Value};

/// `None` if the file has a mistake or an unusual form, so that it must be parsed after all.
pub(super) fn stream_values(source: &Source, limits: &Limits) -> Option<Vec<(Str, Value)>> {
    let (mut assembler, mut values) = (Assembler::new(limits, limits.memory), Vec::new());
    let mut names = foldhash::HashSet::default();
    read_data(source, limits, |event| match event {
        DataEvent::Attribute(name) => {
            names.insert(name).then(|| values.push((name.into(), assembler.last())))
        }
        DataEvent::Number(digits) => assembler.push(digits.parse::<Number>().ok()?.into()).ok(),
        DataEvent::String(text) => assembler.push(text.into()).ok(),
        DataEvent::Expr(expr) => assembler.push(constant::evaluate(&expr, source, limits).ok()?).ok(),
        DataEvent::Open => assembler.open().ok(),
        DataEvent::Key(key) => {
            assembler.key(key);
            Some(())
        }
        DataEvent::CloseTuple => assembler.close_tuple().ok(),
        DataEvent::CloseObject => assembler.close_object(|_, _, _| Ok(())).ok(),
    })?;
    Some(values)
}
