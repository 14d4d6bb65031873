//! Keeps a panic in the compiler or a view from costing more than one block.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::compiler::{Diagnostic, Span};

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs `work`, and turns a panic into a diagnostic that owns up to it.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, Vec<Diagnostic>>) -> Result<T, Vec<Diagnostic>> {
    static HOOK: Once = Once::new();
    HOOK.call_once(record_guarded_panics);
    let was_guarded = GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(was_guarded);
    result.unwrap_or_else(|_| Err(vec![Diagnostic::bug(Span::default(), LAST_PANIC.take())]))
}

fn record_guarded_panics() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(|place| format!(" ({place})")).unwrap_or_default();
        LAST_PANIC.set(format!("{}{place}", panic.payload_as_str().unwrap_or("a panic")));
        if !GUARDED.get() || std::env::var_os("RUST_BACKTRACE").is_some() {
            print(panic);
        }
    }));
}
