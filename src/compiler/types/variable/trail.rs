//! Takes back what a failed test has told the type variables.

use std::cell::{Cell, RefCell};

use super::{Constraint, TypeVar};

thread_local! {
    /// Earlier constraints, for as long as an attempt is under way.
    static TRAIL: RefCell<Vec<(TypeVar, Constraint)>> = const { RefCell::new(Vec::new()) };
    /// The open variables, oldest first. Some may have been solved since.
    static OPEN: RefCell<Vec<TypeVar>> = const { RefCell::new(Vec::new()) };
    static NOW: Cell<Moment> = const { Cell::new(Moment(1)) };
    /// When the innermost attempt began. Younger variables are thrown away with it, so they need no trail.
    static ATTEMPT: Cell<Moment> = const { Cell::new(Moment::NEVER) };
    /// Variables older than this take no new bounds.
    static FROZEN: Cell<Moment> = const { Cell::new(Moment::NEVER) };
}

/// A point in the order in which variables are made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(u64);

/// What a trial told the variables, set aside so that rival trials start from the same state.
#[derive(Default)]
pub struct Findings {
    constraints: Vec<(TypeVar, Constraint)>,
    opened: Vec<TypeVar>,
}

impl Moment {
    const NEVER: Self = Self(0);

    pub fn now() -> Self {
        NOW.get()
    }

    pub(super) fn tick() -> Self {
        NOW.replace(Self(NOW.get().0 + 1))
    }

    /// The open variables made since this moment that are still unsolved.
    pub fn unsolved_since(self) -> Vec<TypeVar> {
        OPEN.with_borrow_mut(|open| {
            let mut younger = open.split_off(open.partition_point(|var| var.birth() < self));
            younger.retain(|var| var.solution().is_none() || var.birth() < ATTEMPT.get());
            open.extend(&younger);
            younger.retain(|var| var.solution().is_none());
            younger
        })
    }

    /// Every open variable that is still unsolved.
    pub fn all_unsolved() -> Vec<TypeVar> {
        Self::NEVER.unsolved_since()
    }
}

/// Runs a test, and takes back its constraints if it fails.
pub fn attempt(test: impl FnOnce() -> bool) -> bool {
    backtracking(test, |&passed| passed)
}

/// Runs a test, and takes back its constraints whatever the outcome.
pub fn probe<T>(test: impl FnOnce() -> T) -> T {
    backtracking(test, |_| false)
}

/// Runs a test on what is known of the variables so far, telling them nothing.
pub fn frozen<T>(test: impl FnOnce() -> T) -> T {
    let outer = FROZEN.replace(Moment::now());
    let outcome = test();
    FROZEN.set(outer);
    outcome
}

/// Does some work, and takes back its constraints unless `keeps` likes the outcome.
pub fn backtracking<T>(work: impl FnOnce() -> T, keeps: impl FnOnce(&T) -> bool) -> T {
    let (start, began) = (TRAIL.with_borrow(Vec::len), Moment::now());
    let outer = ATTEMPT.replace(began);
    let outcome = work();
    ATTEMPT.set(outer);
    if !keeps(&outcome) {
        take_back(start, began);
    } else if outer == Moment::NEVER {
        TRAIL.with_borrow_mut(Vec::clear);
    }
    outcome
}

fn take_back(start: usize, began: Moment) {
    TRAIL.with_borrow_mut(|trail| {
        let changes = trail.drain(start..).rev().filter(|(var, _)| var.birth() < began);
        changes.for_each(|(var, earlier)| var.0.constraint.set(earlier));
    });
    if began != Moment::now() {
        OPEN.with_borrow_mut(|open| open.truncate(open.partition_point(|var| var.birth() < began)));
    }
}

impl Findings {
    /// Runs a trial and takes back its constraints, but remembers them.
    pub fn of<T>(trial: impl FnOnce() -> T) -> (T, Self) {
        let (start, began) = (TRAIL.with_borrow(Vec::len), Moment::now());
        probe(|| {
            let outcome = trial();
            let constraints =
                TRAIL.with_borrow(|trail| trail[start..].iter().map(|(var, _)| (*var, var.constraint())).collect());
            (outcome, Self { constraints, opened: began.unsolved_since() })
        })
    }

    pub fn adopt(self) {
        self.constraints.into_iter().for_each(|(var, found)| var.update(|constraint| *constraint = found));
        self.opened.into_iter().for_each(TypeVar::register);
    }
}

impl TypeVar {
    pub(super) fn update(self, change: impl FnOnce(&mut Constraint)) {
        let mut constraint = self.constraint();
        if self.birth() < ATTEMPT.get() {
            TRAIL.with_borrow_mut(|trail| trail.push((self, constraint)));
        }
        change(&mut constraint);
        self.0.constraint.set(constraint);
    }

    pub(super) fn register(self) {
        OPEN.with_borrow_mut(|open| open.insert(open.partition_point(|var| var.birth() < self.birth()), self));
    }

    pub(super) fn is_frozen(self) -> bool {
        self.birth() < FROZEN.get()
    }
}
