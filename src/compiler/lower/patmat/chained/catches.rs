//! The JVM can only catch by class. Any other `catch` takes everything, matches it, and throws again what is left.
//!
//! before: `catch { case e: IOException if retry => … }`
//! after:  `catch { case ex6 => ex6 match { case e: IOException if retry => …; case _ => throw ex6 } }`

use super::Matcher;
use super::plan::Subject;
use super::switch::{Arm, Overlap, group};
use crate::compiler::lower::patmat::type_tests::{caught_class, throwable};
use crate::compiler::symbols::Sym;
use crate::compiler::tree::{Case, Pattern, PatternKind, Tree};
use crate::compiler::types::Type;

impl Matcher {
    pub fn translate_catches(mut self, catches: &mut Vec<Case>) {
        if catches.iter().all(|case| case.guard.is_empty() && caught_class(&case.pattern).is_some()) {
            return;
        }
        let mut cases = std::mem::take(catches);
        let caught: Vec<_> = cases.iter_mut().map(|case| self.name_of_caught(case)).collect();
        self.next_name("default");
        *catches = match handlers(&cases) {
            Some(arms) => self.emit_handlers(cases, &arms, &caught),
            None => vec![self.catch_and_match(cases)],
        };
    }

    /// Plans the case as if it stood alone, to learn what its exception would be called.
    fn name_of_caught(&mut self, case: &mut Case) -> Sym {
        let any = self.local("x", throwable());
        self.plan_cases(std::slice::from_mut(case), &Subject::stored(any, self.span));
        match caught_class(&case.pattern).flatten() {
            Some(class) => self.local_named(format!("x{}", self.count), class),
            None => any,
        }
    }

    fn emit_handlers(&mut self, mut cases: Vec<Case>, arms: &[Arm<Type>], caught: &[Sym]) -> Vec<Case> {
        let mut handlers = Vec::new();
        for arm in arms {
            let exception = caught[arm.cases[0]];
            handlers
                .push(self.handler(exception, arm.body(&mut cases, exception, self.rethrow(exception), self.result)));
        }
        if arms.iter().all(|arm| arm.key.is_some()) {
            let exception = self.local("x", throwable());
            handlers.push(self.handler(exception, self.rethrow(exception)));
        }
        handlers
    }

    fn catch_and_match(&mut self, mut cases: Vec<Case>) -> Case {
        let scrutinee = self.local("x", throwable());
        let plans = self.plan_cases(&mut cases, &Subject::stored(scrutinee, self.span));
        let exception = self.local("ex", throwable());
        self.next_name("default");
        let definition = Tree::val_def(scrutinee, Tree::ident(exception, self.span), self.span);
        let body = self.emit_cases(definition, cases, plans, self.rethrow(exception));
        self.bind(exception, PatternKind::Wildcard, body)
    }

    fn handler(&self, exception: Sym, body: Tree) -> Case {
        self.bind(exception, PatternKind::Typed { tested: exception.info(), tag: Tree::empty() }, body)
    }

    fn bind(&self, exception: Sym, test: PatternKind, body: Tree) -> Case {
        let pattern = |kind| Pattern::new(kind, exception.info(), self.span);
        Case { pattern: pattern(PatternKind::Bind(exception, pattern(test))), guard: Tree::empty(), body }
    }

    fn rethrow(&self, exception: Sym) -> Tree {
        Tree::ident(exception, self.span).throw()
    }
}

/// One handler for each class, if no failed guard would have to go on to another handler.
fn handlers(cases: &[Case]) -> Option<Vec<Arm<Type>>> {
    let classes: Vec<_> = cases.iter().map(|case| caught_class(&case.pattern)).collect::<Option<_>>()?;
    let is_null_test = classes.iter().flatten().any(|&class| throwable().conforms_to(class));
    let arms = group(cases, classes, |&earlier, &later| match later.conforms_to(earlier) {
        true if earlier.conforms_to(later) => Overlap::Same,
        true => Overlap::Partial,
        false => Overlap::None,
    })?;
    (cases.len() > 1 && !is_null_test && arms.iter().all(|arm| arm.key.is_none() || !arm.can_fail(cases)))
        .then_some(arms)
}
