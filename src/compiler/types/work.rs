//! Bounds the compiler's effort. Subtyping is undecidable, so a depth limit alone is not enough.

use std::cell::Cell;

use crate::compiler::{Diagnostic, Span};

/// Counts steps, not seconds, so that every machine gives the same answer.
pub struct Work;

thread_local! {
    static STEPS_LEFT: Cell<u64> = const { Cell::new(u64::MAX) };
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

impl Work {
    const DEPTH_LIMIT: u32 = 1_000;

    pub fn allow(steps: u64) {
        STEPS_LEFT.set(steps);
        DEPTH.set(0);
    }

    /// Once this is true, answers about types mean nothing and the compilation must be refused.
    pub fn is_exhausted() -> bool {
        STEPS_LEFT.get() == 0
    }

    pub fn refusal(span: Span) -> Diagnostic {
        Diagnostic::limit(span, "this takes more work to compile than the limit allows")
    }

    /// Returns whether any steps are left.
    pub fn spend(steps: u64) -> bool {
        STEPS_LEFT.set(STEPS_LEFT.get().saturating_sub(steps));
        !Self::is_exhausted()
    }

    /// For what outlives this compilation, such as a library's signature: it must come out whole, and whether it
    /// was read before must not change the count.
    pub fn unmetered<T>(step: impl FnOnce() -> T) -> T {
        let (steps, depth) = (STEPS_LEFT.replace(u64::MAX), DEPTH.replace(0));
        let result = step();
        STEPS_LEFT.set(steps);
        DEPTH.set(depth);
        result
    }

    /// Takes one recursive step, if the limits allow it.
    pub fn deeper<T>(step: impl FnOnce() -> T) -> Option<T> {
        let depth = DEPTH.get();
        if !Self::spend(if depth < Self::DEPTH_LIMIT { 1 } else { u64::MAX }) {
            return None;
        }
        DEPTH.set(depth + 1);
        let result = step();
        DEPTH.set(depth);
        Some(result)
    }
}
