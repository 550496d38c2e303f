//! YAML, in OpenTofu's dialect, which lies between versions 1.1 and 1.2.

mod dialect;
mod outline;
mod read;
mod scalar;
mod write;

pub(crate) use self::outline::outline_yaml;
pub(crate) use self::read::read_yaml;
use self::write::write_yaml;
use super::cache::once;
use crate::diagnostic::{Bounded, Code, Fault, Limit};
use crate::function::Call;
use crate::value::Value;

builtins! {
    /// Writes a value as YAML, in block style and with keys and strings in quotes.
    #[example(r#"yamlencode({ ports = [80, 443] })"# => r#""\"ports\":\n- 80\n- 443\n""#)]
    #[nullable]
    fn yamlencode(call: &Call, #[nullable, untyped, wholly_known] value: &Value) -> String {
        Bounded::within(call.context.memory_left(), |out| write_yaml(value, out))
            .ok_or_else(|| call.context.limits.exceeded(Limit::Memory))
    }

    /// Reads one YAML document. `yes`, `no`, `on` and `off` are bools, dates become RFC 3339 strings, and
    /// `<<` merges one mapping into another.
    #[example(r#"yamldecode("ports: [80, 443]\ntls: on")"# => "{ ports = [80, 443], tls = true }")]
    #[nullable]
    #[selects]
    fn yamldecode(call: &Call, yaml: &str) -> Value {
        once(call, || {
            call.context.spend(yaml.len())?;
            read_yaml(yaml, &call.context.limits, call.context.memory_left())
                .map_err(|error| error.in_argument(yaml, "the string must be one valid YAML document"))
        })
    }
}

fn invalid(problem: impl std::fmt::Display) -> Fault {
    Fault::new(Code::Syntax, "invalid YAML").detail(problem)
}
