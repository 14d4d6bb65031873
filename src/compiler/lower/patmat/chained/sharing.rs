//! Cases that open with the same test make it only once.
//!
//! The first such case records the outcome in a flag and the cast value in a `var`, and the others read those:
//! `case Some(1) => …; case Some(n) => …` tests `isInstanceOf[Some]`, then `rc`. Nothing after the opening test is shared.

use super::Matcher;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::Tree;
use crate::compiler::types::Type;

/// What a test establishes about the scrutinee.
#[derive(Clone, Copy)]
pub(super) enum Fact {
    InstanceOf(Type),
    /// Holds the singleton type of the value.
    Equals(Type),
    /// Holds the singleton type of a member `val`, which scalac tells apart from an equality with it.
    IsMember(Type),
}

impl Fact {
    fn is_same(self, other: Self) -> bool {
        match (self, other) {
            (Self::Equals(first), Self::Equals(second)) | (Self::IsMember(first), Self::IsMember(second)) => {
                first == second
            }
            (Self::InstanceOf(first), Self::InstanceOf(second)) => is_same_at_run_time(first, second),
            _ => false,
        }
    }
}

fn is_same_at_run_time(first: Type, second: Type) -> bool {
    if let Some((first, second)) = first.array_element().zip(second.array_element()) {
        return is_same_at_run_time(first, second);
    }
    match first.symbol() {
        Some(class) if first.array_element().is_none() => {
            let (ours, theirs) = (first.prefix(), second.prefix());
            second.symbol() == Some(class) && (ours == theirs || ours.is_same(theirs))
        }
        _ => first.is_same(second),
    }
}

#[derive(Default)]
pub(super) struct OpeningTests(Vec<OpeningTest>);

struct OpeningTest {
    fact: Fact,
    passed: Sym,
    is_shared: bool,
    flag: Option<Sym>,
}

impl OpeningTests {
    /// Gives the local of an earlier test of the same fact, if there is one.
    pub fn find_or_add(&mut self, fact: Fact, passed: Sym) -> Option<Sym> {
        let Some(earlier) = self.0.iter_mut().find(|earlier| earlier.fact.is_same(fact)) else {
            self.0.push(OpeningTest { fact, passed, is_shared: false, flag: None });
            return None;
        };
        earlier.is_shared = true;
        Some(earlier.passed)
    }

    /// The flag of the test that defines `passed`, if it is shared.
    pub fn flag(&self, passed: Sym) -> Option<Sym> {
        self.0.iter().find(|test| test.passed == passed)?.flag
    }
}

impl Matcher {
    /// Defines the two variables of each shared test.
    pub(super) fn declare_shared_tests(&mut self) -> Vec<Tree> {
        let mut tests = std::mem::take(&mut self.opening_tests.0);
        tests.retain(|test| test.is_shared);
        let mut definitions = Vec::new();
        for test in &mut tests {
            let flag = *test.flag.insert(self.local("rc", Type::boolean()));
            for variable in [flag, test.passed] {
                // Nothing captures it before its one assignment, so it needs no cell.
                variable.add_flags(Flags::MUTABLE | Flags::STABLE);
                definitions.push(Tree::val_def(variable, Tree::zero(variable.info(), self.span), self.span));
            }
        }
        self.opening_tests.0 = tests;
        definitions
    }
}
