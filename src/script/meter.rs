//! The limits under which a script runs: on steps, stack, sizes and what it prints.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use rhai::{Engine, OptimizationLevel};

use crate::json::printable;

/// How many bytes of prints may wait to be shown.
pub const MOST_PRINTED: usize = 8 << 20;
pub(super) const TOO_DEEP: &str = "calls nest deeper than the limit";
const TOO_LONG: &str = "the script ran past its limit on steps or time";
const TOO_LOUD: &str = "the script printed more than the limit of 8 MiB in one call";

const STEPS: u64 = 1_000_000;
const STEPS_FOR_A_BYTE: u64 = 32;
/// Each overrun past this many halves `STEPS`, so that a stream of endless calls still ends soon.
const OVERRUNS_IN_FULL: u32 = 8;
const MOST_HALVINGS: u32 = 8;
/// A step can copy a large value, so time is limited too. An ordinary step takes a twentieth of this.
const TIME_FOR_A_STEP: Duration = Duration::from_micros(1);
const LEAST_TIME: Duration = Duration::from_millis(50);
/// How many steps pass between two looks at the clock and the stack, while steps are quick.
const STRIDE: u64 = 32;
const SLOW_STRIDE: Duration = Duration::from_millis(1);
/// Rhai's limits on calls and on expressions multiply, so neither bounds the stack.
const STACK: usize = if cfg!(debug_assertions) { 4 << 20 } else { 640 << 10 };

/// An engine with no functions yet, and all the limits that Rhai keeps for itself.
pub(super) fn limited_engine(max_event_size: usize) -> Engine {
    let (mut engine, bytes) = (Engine::new_raw(), max_event_size.max(1 << 20));
    engine
        .set_optimization_level(OptimizationLevel::None)
        // A string that was read keeps its spelling by its address, which interning would change.
        .set_max_strings_interned(0)
        .set_max_call_levels(256)
        .set_max_expr_depths(128, 128)
        .set_max_variables(1024)
        .set_max_string_size(bytes)
        .set_max_array_size(bytes / 16)
        .set_max_map_size(bytes / 64);
    for symbol in ["eval", "Fn", "curry"] {
        engine.disable_symbol(symbol);
    }
    engine
}

/// What the call at hand has used.
#[derive(Default)]
pub(super) struct Meter {
    /// Steps until the next look at the limits, and those after it.
    stride: Cell<u64>,
    steps_left: Cell<u64>,
    time_allowed: Cell<Duration>,
    time_used: Cell<Duration>,
    last_look: Cell<Option<Instant>>,
    stack_base: Cell<usize>,
    exceeded: Cell<Option<&'static str>>,
    overruns: Cell<u32>,
    prints: RefCell<Vec<String>>,
    printed: Cell<usize>,
}

impl Meter {
    /// Starts a call that has about `size` bytes to work on.
    pub fn start(&self, size: usize) {
        let halvings = self.overruns.get().saturating_sub(OVERRUNS_IN_FULL).min(MOST_HALVINGS);
        let steps = (STEPS >> halvings) + STEPS_FOR_A_BYTE * size as u64;
        self.stride.set(STRIDE);
        self.steps_left.set(steps);
        self.time_allowed.set((TIME_FOR_A_STEP * steps.try_into().unwrap_or(u32::MAX)).max(LEAST_TIME));
        self.time_used.set(Duration::ZERO);
        self.last_look.set(None);
        self.stack_base.set(stack_address());
        self.exceeded.set(None);
        self.printed.set(0);
    }

    /// Counts a step, and gives the limit that has been passed, if one has.
    #[inline]
    pub fn step(&self) -> Option<&'static str> {
        match self.stride.get().checked_sub(1) {
            Some(stride) => self.stride.set(stride),
            None => self.look(),
        }
        self.exceeded.get()
    }

    #[cold]
    #[inline(never)]
    fn look(&self) {
        let now = Instant::now();
        let elapsed = self.last_look.replace(Some(now)).map_or(Duration::ZERO, |last| now - last);
        // One long pause may be the machine's doing, so it is not enough to stop a script.
        self.time_used.update(|used| used + elapsed.min(self.time_allowed.get() / 4));
        let stride = if elapsed > SLOW_STRIDE { 1 } else { STRIDE };
        self.stride.set(stride - 1);
        self.steps_left.update(|left| left.saturating_sub(stride));
        if self.stack_base.get().abs_diff(stack_address()) > STACK {
            self.exceeded.set(Some(TOO_DEEP));
        } else if self.steps_left.get() == 0 || self.time_used.get() > self.time_allowed.get() {
            self.overruns.update(|overruns| overruns.saturating_add(1));
            self.exceeded.set(Some(TOO_LONG));
        }
    }

    pub fn exceeded(&self) -> Option<&'static str> {
        self.exceeded.get()
    }

    pub fn print(&self, text: &str) {
        let line = printable(text);
        self.printed.update(|printed| printed + line.len() + size_of::<String>());
        if self.printed.get() > MOST_PRINTED {
            self.exceeded.set(Some(TOO_LOUD));
        } else {
            self.prints.borrow_mut().push(line.into_owned());
        }
    }

    pub fn take_prints(&self) -> Vec<String> {
        self.prints.take()
    }
}

fn stack_address() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}
