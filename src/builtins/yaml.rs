//! YAML.

use crate::diagnostic::{Bounded, Limit};
use crate::function::Call;
use crate::value::Value;

builtins! {
    /// Writes a value as YAML, in block style and with keys and strings in quotes.
    #[example(r#"yamlencode({ ports = [80, 443] })"# => r#""\"ports\":\n- 80\n- 443\n""#)]
    #[nullable]
    fn yamlencode(call: &Call, #[nullable, untyped, wholly_known] value: &Value) -> String {
        Bounded::within(call.context.memory_left(), |out| value.write_yaml(out))
            .ok_or_else(|| call.context.limits.exceeded(Limit::Memory))
    }

    /// Reads one YAML document. `yes`, `no`, `on` and `off` are bools, dates become RFC 3339 strings, and
    /// `<<` merges one mapping into another.
    #[example(r#"yamldecode("ports: [80, 443]\ntls: on")"# => "{ ports = [80, 443], tls = true }")]
    #[nullable]
    fn yamldecode(call: &Call, yaml: &str) -> Value {
        call.context.spend(yaml.len())?;
        Value::from_yaml(yaml, &call.context.limits, call.context.memory_left())
            .map_err(|error| error.in_argument(yaml, "the string must be one valid YAML document"))
    }
}
