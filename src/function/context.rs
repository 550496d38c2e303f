use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::diagnostic::{Code, Fault, Limit, Limits};
use crate::host::Host;
use crate::value::Value;

/// Steps are handed out in rations of this size, and each new one looks for a cancellation.
const RATION: u64 = 1 << 16;

/// About as many bytes can be compared, hashed or copied in the time of one step.
const BYTES_PER_STEP: usize = 32;

/// One run: its host, what is left of its limits, and what its functions remember.
pub(crate) struct Context<'a> {
    pub host: &'a dyn Host,
    pub limits: Limits,
    /// Whether constants are folded and needless branches skipped. It never changes a result.
    pub shortcuts: bool,
    /// Whether a function with effects gives an unknown in place of being called.
    pub defers_effects: bool,
    /// Whether a loop over a sensitive collection is running. Its variables carry no mark of their own.
    pub is_secret: Cell<bool>,
    /// What the embedder gave for its own functions to read.
    pub embedder_data: Option<&'a dyn Any>,
    cancelled: Option<&'a AtomicBool>,
    deadline: Option<Instant>,
    ration: Cell<u64>,
    steps_left: Cell<u64>,
    memory: Cell<usize>,
    states: RefCell<Vec<Rc<dyn Any>>>,
}

impl<'a> Context<'a> {
    #[inline]
    pub fn new(host: &'a dyn Host, limits: Limits) -> Self {
        Self {
            host,
            limits,
            shortcuts: true,
            defers_effects: false,
            is_secret: Cell::new(false),
            embedder_data: None,
            cancelled: None,
            deadline: None,
            ration: Cell::new(0),
            steps_left: Cell::new(limits.steps),
            memory: Cell::new(0),
            states: RefCell::default(),
        }
    }

    /// A context for the checker. Folding constants may take only a little; the rest is left to the evaluator.
    pub fn for_checking(host: &'a dyn Host, limits: Limits) -> Self {
        Self::new(
            host,
            Limits { memory: limits.memory.min(32 << 20), steps: limits.steps.min(5_000_000), ..limits },
        )
    }

    pub fn with_shortcuts(self, shortcuts: bool) -> Self {
        Self { shortcuts, ..self }
    }

    /// Calls no function of a host or a provider, and none that reads the clock or randomness.
    pub fn deferring_effects(self) -> Self {
        Self { defers_effects: true, ..self }
    }

    /// Makes the run end soon after `flag` is set.
    pub fn cancelled_by(self, flag: Option<&'a AtomicBool>) -> Self {
        Self { cancelled: flag, ..self }
    }

    /// Makes the run end soon after `deadline`.
    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    /// Counts `bytes` that earlier runs have left behind.
    pub fn holding(self, bytes: usize) -> Self {
        Self { memory: Cell::new(bytes), ..self }
    }

    /// Counts work against the step limit.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Fault> {
        match self.ration.get().checked_sub(steps as u64) {
            Some(left) => self.ration.set(left),
            None => self.spend_new_ration(steps as u64)?,
        }
        Ok(())
    }

    /// Counts one pass over `bytes` against the step limit.
    #[inline]
    pub fn spend_on_bytes(&self, bytes: usize) -> Result<(), Fault> {
        self.spend(bytes / BYTES_PER_STEP)
    }

    /// The steps that the run may still take.
    #[inline]
    pub fn steps_left(&self) -> u64 {
        self.steps_left.get() + self.ration.get()
    }

    #[cold]
    fn spend_new_ration(&self, steps: u64) -> Result<(), Fault> {
        let available = self.steps_left.take() + self.ration.take();
        self.check_cancelled()?;
        let left = available.checked_sub(steps).ok_or_else(|| self.limits.exceeded(Limit::Steps))?;
        self.ration.set(left.min(RATION));
        self.steps_left.set(left.saturating_sub(RATION));
        Ok(())
    }

    /// Fails if the run has been cancelled or is past its deadline. Code that waits, and so spends no steps,
    /// asks now and then.
    pub fn check_cancelled(&self) -> Result<(), Fault> {
        if self.cancelled.is_some_and(|flag| flag.load(Ordering::Relaxed)) || self.host.is_cancelled() {
            return Err(Fault::new(Code::Cancelled, "the evaluation was cancelled"));
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Fault::new(Code::Cancelled, "the evaluation ran out of time"));
        }
        Ok(())
    }

    /// The bytes that new values may still take.
    #[inline]
    pub fn memory_left(&self) -> usize {
        self.limits.memory.saturating_sub(self.memory.get())
    }

    /// Fails unless `bytes` more would fit. Ask before making anything much larger than its inputs.
    #[inline]
    pub fn ensure_room(&self, bytes: usize) -> Result<(), Fault> {
        if bytes > self.memory_left() { Err(self.limits.exceeded(Limit::Memory)) } else { Ok(()) }
    }

    /// Counts `bytes` against the memory limit.
    #[inline]
    pub fn allocate(&self, bytes: usize) -> Result<(), Fault> {
        self.ensure_room(bytes)?;
        self.memory.set(self.memory.get() + bytes);
        Ok(())
    }

    /// Counts a new value, for which `bytes` were allocated, and refuses one that is too deep or too large.
    #[inline]
    pub fn admit(&self, value: &Value, bytes: usize) -> Result<(), Fault> {
        value.ensure_within(&self.limits)?;
        self.allocate(bytes)
    }

    /// The memory counted so far, to be given to [`Context::keep_only`] later.
    #[inline]
    pub fn memory_used(&self) -> usize {
        self.memory.get()
    }

    /// Gives back the memory counted since `earlier`, except for the `kept` bytes that may still be in use.
    #[inline]
    pub fn keep_only(&self, earlier: usize, kept: usize) {
        self.memory.set(self.memory.get().min(earlier.saturating_add(kept)));
    }

    /// The run's one `T`, made at first use: a place for caches that must last for a run and no longer.
    pub fn state<T: Default + 'static>(&self) -> Rc<T> {
        self.existing_state().unwrap_or_else(|| {
            let state = Rc::<T>::default();
            self.states.borrow_mut().push(state.clone());
            state
        })
    }

    /// The run's one `T`, if it has been made.
    #[inline]
    pub fn existing_state<T: 'static>(&self) -> Option<Rc<T>> {
        self.states.borrow().iter().find_map(|state| Rc::clone(state).downcast().ok())
    }
}
