//! Enforces purity: equal calls give one result, which is known and of the declared type.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use foldhash::HashMap;

use crate::diagnostic::{Code, Fault};
use crate::function::{Call, Function, Provider};
use crate::text::Str;
use crate::value::Value;

type Outcome = Result<Value, Fault>;

/// A provider whose calls are remembered for the run, and whose results are checked.
pub(super) struct Pure {
    pub provider: Arc<dyn Provider>,
    /// The name in the source, for messages.
    pub name: String,
    /// The provider's key in the cache of calls. Two local names may share it.
    pub identity: String,
    pub verify: bool,
}

impl Pure {
    fn guard(&self, function: Arc<Function>) -> Arc<Function> {
        let guard = Guard {
            name: format!("provider::{}::{}", self.name, function.name()),
            identity: format!("{}::{}", self.identity, function.name()).into(),
            verify: self.verify,
        };
        Arc::new(function.intercepted(move |call, body| guard.call(call, body)))
    }
}

impl Provider for Pure {
    fn functions(&self) -> Result<Vec<Arc<Function>>, Fault> {
        Ok(self.provider.functions()?.into_iter().map(|function| self.guard(function)).collect())
    }

    fn function(&self, name: &str) -> Result<Option<Arc<Function>>, Fault> {
        Ok(self.provider.function(name)?.map(|function| self.guard(function)))
    }
}

/// The outcomes of one run's calls, by function and arguments.
#[derive(Default)]
struct CallCache {
    outcomes: RefCell<HashMap<(Str, Vec<Value>), Outcome>>,
    weight: Cell<usize>,
}

impl CallCache {
    /// The cache is emptied when it reaches the memory limit, which it must not get around.
    fn keep(&self, key: (Str, Vec<Value>), outcome: &Outcome, limit: usize) {
        let weight =
            key.1.iter().chain(outcome).map(Value::weight).fold(size_of_val(&key), usize::saturating_add);
        if self.weight.get().saturating_add(weight) > limit {
            self.outcomes.take();
            self.weight.take();
        }
        self.weight.update(|kept| kept.saturating_add(weight));
        self.outcomes.borrow_mut().insert(key, outcome.clone());
    }
}

struct Guard {
    name: String,
    identity: Str,
    verify: bool,
}

impl Guard {
    fn call(&self, call: &Call<'_>, body: &dyn Fn() -> Outcome) -> Outcome {
        let cache = call.context.state::<CallCache>();
        let key = (self.identity.clone(), call.arguments().to_vec());
        if let Some(outcome) = cache.outcomes.borrow().get(&key) {
            return outcome.clone();
        }
        let outcome = self.ask(call, body).map_err(|fault| match fault.code() {
            Code::ProviderFailure => fault.note(format_args!("the call was {}", self.describe(call))),
            _ => fault,
        })?;
        cache.keep(key, &outcome, call.context.limits.memory);
        outcome
    }

    /// The provider's answer, which may be an ordinary error, or else a fatal fault.
    fn ask(&self, call: &Call<'_>, body: &dyn Fn() -> Outcome) -> Result<Outcome, Fault> {
        let answer = || match body() {
            Ok(result) => self.check(call, &result).map(|()| Ok(result)),
            Err(fault) if fault.is_fatal() => Err(fault),
            Err(fault) => Ok(Err(fault)),
        };
        let first = answer()?;
        if self.verify {
            self.compare(&first, &answer()?)?;
        }
        Ok(first)
    }

    fn check(&self, call: &Call<'_>, result: &Value) -> Result<(), Fault> {
        let name = &self.name;
        let declared = call.declared_type()?;
        if !result.fits(&declared) {
            return Err(Fault::new(Code::ProviderFailure, "the provider's result has the wrong type")
                .detail(format_args!(
                    "`{name}` declares {}, but gave {}",
                    declared.brief(),
                    result.ty().brief()
                )));
        }
        if !result.is_wholly_known() && call.arguments().iter().all(Value::is_wholly_known) {
            return Err(Fault::new(Code::ProviderFailure, "the provider's result is not known")
                .detail(format_args!("`{name}` gave an unknown, although its arguments are known")));
        }
        Ok(())
    }

    fn compare(&self, first: &Outcome, second: &Outcome) -> Result<(), Fault> {
        if first.as_ref().ok() == second.as_ref().ok() {
            return Ok(());
        }
        let [first, second] =
            [first, second].map(|outcome| outcome.as_ref().map_or_else(|_| "an error".into(), Value::brief));
        Err(Fault::new(Code::ProviderFailure, "the provider gave two answers to one call")
            .detail(format_args!("`{}` gave {first}, and then {second}", self.name)))
    }

    fn describe(&self, call: &Call<'_>) -> String {
        const MOST_SHOWN: usize = 10;
        let shown = call.arguments().iter().take(MOST_SHOWN).map(Value::brief);
        let rest = (call.arguments().len() > MOST_SHOWN).then(|| "…".to_owned());
        format!("{}({})", self.name, shown.chain(rest).collect::<Vec<_>>().join(", "))
    }
}
