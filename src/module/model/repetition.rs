//! `count`, `for_each` and `enabled`: how many instances a block has.

use super::merged_block::MergedBlock;
use super::source_expr::SourceExpr;
use crate::check::{Facts, Reach};
use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::function::Context;
use crate::text::{Keys, Literal, Str};
use crate::types::Type;
use crate::value::{Value, View, access_rule};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Enabled,
    Count,
    ForEach,
}

/// The argument that repeats a block, if it has one.
pub(crate) type Repetition = Option<(Mode, SourceExpr)>;

pub(crate) fn read(block: &MergedBlock) -> Result<Repetition, Diagnostic> {
    let own = |block: &MergedBlock, name| block.meaning_of(name).and(block.get(name)).cloned();
    let given = [
        (Mode::Count, own(block, "count")),
        (Mode::ForEach, own(block, "for_each")),
        (Mode::Enabled, block.block("lifecycle").and_then(|lifecycle| own(lifecycle, "enabled"))),
    ];
    let mut given = given.into_iter().filter_map(|(mode, written)| Some((mode, written?)));
    match (given.next(), given.next()) {
        (_, Some((_, second))) => {
            Err(invalid("a block takes only one of `count`, `for_each` and `enabled`").at(second.location()))
        }
        (only, None) => Ok(only),
    }
}

fn invalid(summary: &'static str) -> Fault {
    Fault::new(Code::InvalidRepetition, summary)
}

/// What the checker knows about the instances of a block.
#[derive(Clone)]
pub(crate) struct InstanceFacts {
    /// `count` or `each`, and what is known about it.
    pub name: Option<(Str, Facts)>,
    pub reach: Reach,
}

impl Default for InstanceFacts {
    fn default() -> Self {
        Self { name: None, reach: Reach::Live }
    }
}

impl Mode {
    fn need(self) -> &'static str {
        match self {
            Mode::Enabled => "`enabled` must be true or false",
            Mode::Count => "`count` must be a whole number, zero or more",
            Mode::ForEach => "`for_each` must be a map, or a set of strings",
        }
    }

    fn wrong_type(self, ty: &Type) -> Fault {
        let help = match (self, ty) {
            (Mode::ForEach, Type::List(_) | Type::Tuple(_)) => {
                Some("use `toset(…)` for strings, or make a map with `{ for x in … : x.name => x }`")
            }
            (Mode::Count, Type::Bool) => Some("write `condition ? 1 : 0`"),
            _ => None,
        };
        invalid(self.need()).detail(format_args!("this is {}", ty.in_words())).maybe_help(help)
    }

    /// Fails if no value of type `ty` can be the argument.
    fn check_type(self, ty: &Type) -> Result<(), Fault> {
        let fits = |ty: &Type| match (self, ty) {
            (Mode::Enabled, Type::Bool | Type::String) | (Mode::Count, Type::Number | Type::String) => true,
            (Mode::ForEach, Type::Set(element)) => element.without_null().may_equal(&Type::String),
            (Mode::ForEach, _) => ty.is_mapping(),
            _ => false,
        };
        ty.distribute(|ty| if fits(ty) { Ok(Type::Any) } else { Err(self.wrong_type(ty)) }).map(drop)
    }

    /// What follows for the block's body from the facts of the argument, and the fault if it always fails.
    pub fn instance_facts(self, argument: &Facts) -> (InstanceFacts, Option<Fault>) {
        let number = argument.known.as_ref().and_then(|value| value.convert(&Type::Number).ok());
        let (is_none, name) = match self {
            Mode::Enabled => (argument.truth() == Some(false), None),
            Mode::Count => (
                number == Some(0.into()),
                Some(("count", Facts::of(Type::object([("index", Type::Number)])))),
            ),
            Mode::ForEach => {
                let element = access_rule::iteration(&argument.ty).map_or(Type::Any, |(_, element)| element);
                (argument.is_empty(), Some(("each", argument.entry(Type::String, element))))
            }
        };
        let fault = match &argument.known {
            Some(value) => self.read(value).err(),
            None => self
                .check_type(&argument.ty)
                .err()
                .filter(|_| !(is_none && matches!(argument.ty, Type::Set(_)))),
        };
        let reach = if is_none || fault.is_some() { Reach::Dead } else { Reach::Live };
        (InstanceFacts { name: name.map(|(name, facts)| (name.into(), facts)), reach }, fault)
    }

    /// The type of all instances together. Instances of one declared type make a list or a map.
    pub fn gathered(self, instance: Type, is_uniform: bool) -> Type {
        match (self, is_uniform) {
            (Mode::Enabled, _) => instance.join(Type::Dynamic),
            (Mode::Count, true) => Type::list(instance),
            (Mode::Count, false) => Type::tuple_of(instance),
            (Mode::ForEach, true) => Type::map(instance),
            (Mode::ForEach, false) => Type::object_of(instance),
        }
    }

    /// The instances that the argument's value asks for.
    pub fn expand(self, argument: &Value, context: &Context<'_>) -> Result<Instances, Fault> {
        let instances =
            self.read(argument).map_err(|fault| fault.withheld_if(argument.deep_marks().any()))?;
        context.ensure_room(instances.len().saturating_mul(size_of::<Value>()))?;
        Ok(instances)
    }

    fn read(self, argument: &Value) -> Result<Instances, Fault> {
        if self == Mode::ForEach && argument.marks().any() {
            return Err(invalid(
                "`for_each` cannot be sensitive or ephemeral, because its keys become part of addresses",
            ));
        }
        if self == Mode::Enabled && argument.marks().any() {
            return Err(invalid(
                "`enabled` cannot be sensitive or ephemeral, because the plan would give it away",
            ));
        }
        let value = argument.bare();
        let wrong = || invalid(self.need()).detail(format_args!("this is {}", value.brief()));
        match (self, value.view()) {
            (_, View::Null) => Err(wrong()),
            (_, View::Unknown) if value.is_untyped() => Ok(Instances::Unknown),
            (Mode::ForEach, View::Map(entries) | View::Object(entries)) => {
                Ok(Instances::Keyed(entries.shared_keys().clone(), entries.values().to_vec()))
            }
            (Mode::ForEach, View::Set([])) if value.ty() == Type::set(Type::Dynamic) => {
                Ok(Instances::Keyed(Keys::from_sorted(Vec::new()), Vec::new()))
            }
            _ if let Err(fault) = self.check_type(&value.ty()) => Err(fault),
            _ if !value.is_wholly_known() => Ok(Instances::Unknown),
            (Mode::ForEach, _) => {
                let items = value.as_sequence().unwrap_or_default();
                let keys: Option<Vec<Str>> = items.iter().map(|item| item.as_string().cloned()).collect();
                Ok(Instances::Keyed(Keys::from_sorted(keys.ok_or_else(wrong)?), items.to_vec()))
            }
            (Mode::Enabled, _) => match value.convert(&Type::Bool).ok().and_then(|flag| flag.as_bool()) {
                Some(true) => Ok(Instances::One),
                Some(false) => Ok(Instances::Disabled),
                None => Err(wrong()),
            },
            (Mode::Count, _) => {
                let count = value.convert(&Type::Number).ok().and_then(|count| count.as_number()?.to_i64());
                count.and_then(|count| count.try_into().ok()).map(Instances::Counted).ok_or_else(wrong)
            }
        }
    }
}

/// The instances of a block in one run.
#[derive(Clone)]
pub(crate) enum Instances {
    One,
    Disabled,
    Counted(usize),
    Keyed(Keys, Vec<Value>),
    Unknown,
    /// In validation, the one instance that stands for any.
    Supposed,
}

impl Instances {
    pub fn len(&self) -> usize {
        match self {
            Instances::One | Instances::Supposed => 1,
            Instances::Disabled | Instances::Unknown => 0,
            Instances::Counted(count) => *count,
            Instances::Keyed(keys, _) => keys.len(),
        }
    }

    /// The value of `count` or `each` in one instance.
    pub fn symbol(&self, index: usize) -> Value {
        match self {
            Instances::Counted(_) => Value::object([("index", index.into())]),
            Instances::Keyed(keys, values) => {
                Value::object([("key", keys[index].clone().into()), ("value", values[index].clone())])
            }
            _ => Value::UNKNOWN,
        }
    }

    /// The number or the string that tells one instance from the others.
    pub fn key(&self, index: usize) -> Option<Value> {
        match self {
            Instances::Counted(_) => Some(index.into()),
            Instances::Keyed(keys, _) => Some(keys[index].clone().into()),
            _ => None,
        }
    }

    /// What follows the block's name in the address of one instance: `[0]`, `["a"]` or nothing.
    pub fn suffix(&self, index: usize) -> String {
        Self::suffix_of(self.key(index).as_ref())
    }

    pub fn suffix_of(key: Option<&Value>) -> String {
        match key.map(Value::view) {
            Some(View::String(key)) => format!("[{}]", Literal(key)),
            Some(View::Number(index)) => format!("[{index}]"),
            _ => String::new(),
        }
    }

    /// The object of each instance, given the value that [`Instances::gather`] has made of them.
    pub fn objects_in<'a>(&self, gathered: &'a Value) -> &'a [Value] {
        match self {
            Instances::One => std::slice::from_ref(gathered),
            _ => gathered.elements().unwrap_or_default(),
        }
    }

    /// All instances as one value, given one for each. With their one type they make a list or a map.
    pub fn gather(&self, mut values: Vec<Value>, uniform: Option<Type>) -> Value {
        match (self, uniform) {
            (Instances::One | Instances::Disabled, _) => values.pop().unwrap_or(Value::NULL),
            (Instances::Unknown | Instances::Supposed, _) => Value::UNKNOWN,
            (Instances::Counted(_), Some(ty)) => Value::list_of(ty, values),
            (Instances::Counted(_), None) => Value::tuple(values),
            (Instances::Keyed(keys, _), Some(ty)) => Value::map_of(ty, keys.clone(), values),
            (Instances::Keyed(keys, _), None) => Value::object_from(keys.clone(), values.into_iter()),
        }
    }
}
