//! Undoes what lowering does to symbols, so that a later block sees them as the typer left them.

use std::cell::{Cell, RefCell};

type Undo = Box<dyn FnOnce()>;

thread_local! {
    static JOURNAL: RefCell<Option<Vec<Undo>>> = const { RefCell::new(None) };
}

/// Records every change to a symbol, and reverts them all when dropped.
pub struct Journal(());

impl Journal {
    pub fn open() -> Self {
        JOURNAL.set(Some(Vec::new()));
        Self(())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        JOURNAL.take().into_iter().flatten().rev().for_each(|undo| undo());
    }
}

pub(super) fn record(undo: impl FnOnce() + 'static) {
    JOURNAL.with_borrow_mut(|journal| {
        if let Some(journal) = journal {
            journal.push(Box::new(undo));
        }
    });
}

pub(super) fn assign<T: Copy>(cell: &'static Cell<T>, value: T) {
    let old = cell.replace(value);
    record(move || cell.set(old));
}

/// Runs work whose changes must last, such as reading a library's signatures.
pub fn permanently<T>(work: impl FnOnce() -> T) -> T {
    struct Resume(Option<Vec<Undo>>);
    impl Drop for Resume {
        fn drop(&mut self) {
            JOURNAL.set(self.0.take());
        }
    }
    let _resume = Resume(JOURNAL.take());
    work()
}
