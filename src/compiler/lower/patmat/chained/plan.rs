//! Flattens a pattern into the steps that match it, from the outside in and from left to right.
//!
//! `Some(1)` gives: check that `x1` is a `Some`; let `x2` be that; let `p3` be `x2.value`; check `1 == p3`.

use super::sharing::Fact;
use super::{Matcher, replace_variables};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::symbols::Sym;
use crate::compiler::tree::{Case, Pattern, PatternKind, Tree};
use crate::compiler::types::Type;

#[derive(Default)]
pub(super) struct Plan {
    pub steps: Vec<Step>,
    /// Each variable of the pattern, with the local that holds its value.
    pub holders: Vec<(Sym, Sym)>,
    is_alternative: bool,
}

pub(super) enum Step {
    /// Goes on only if this is true.
    Check(Tree),
    /// Defines those of these locals that something later reads.
    Let(Vec<(Sym, Tree)>),
    /// Keeps what an extractor returns.
    Extract(Sym, Tree),
    /// Goes on if any of these does.
    Alternatives(Vec<Vec<Step>>),
    /// A case's opening test, which later cases may rely on.
    Open(Test),
    /// Goes on if the opening test that defines this local passed.
    Reopen(Sym),
}

/// A condition, and the value under its new name once that holds.
pub(super) struct Test {
    pub condition: Tree,
    pub passed: Sym,
    pub value: Tree,
}

/// A value that a pattern is applied to.
#[derive(Clone)]
pub(super) struct Subject {
    expression: Tree,
    /// `None` if no variable could name the value, so that it is computed where it is tested.
    holder: Option<Sym>,
    pub ty: Type,
    /// Whether its type has the wildcards of another value's, which a pattern cannot open again.
    pub borrows_wildcards: bool,
}

impl Subject {
    pub fn stored(holder: Sym, span: Span) -> Self {
        Self { holder: Some(holder), ..Self::computed(Tree::ident(holder, span), holder.info().widen()) }
    }

    pub fn constant(holder: Sym, value: Constant, span: Span) -> Self {
        Self { expression: Tree::literal(value, span), ..Self::stored(holder, span) }
    }

    pub fn computed(expression: Tree, ty: Type) -> Self {
        Self { expression, holder: None, ty, borrows_wildcards: false }
    }

    /// Whether a pattern of this type would have to open the borrowed wildcards again.
    pub fn reopens(&self, tested: Type) -> bool {
        self.borrows_wildcards && tested == self.ty
    }

    pub fn read(&self) -> Tree {
        self.expression.clone()
    }

    /// Like [`Subject::read`], but never the constant that the local holds.
    pub fn name(&self) -> Tree {
        self.holder.map_or_else(|| self.read(), |holder| Tree::ident(holder, self.expression.span))
    }

    pub fn at(&self, span: Span) -> Self {
        Self { expression: self.read().at(span), ..*self }
    }
}

impl Plan {
    /// A tree from within a pattern, which may use the variables to its left.
    pub fn adopt(&self, tree: &Tree) -> Tree {
        let mut tree = tree.clone();
        replace_variables(&mut tree, &self.holders);
        tree
    }
}

impl Matcher {
    pub(super) fn plan_case(&mut self, case: &mut Case, subject: &Subject) -> Plan {
        self.simplify_non_fatal(case);
        let mut plan = Plan::default();
        self.plan(&case.pattern, subject, &mut plan);
        plan
    }

    /// Returns the subject as it is known once the pattern has matched.
    pub(super) fn plan(&mut self, pattern: &Pattern, subject: &Subject, plan: &mut Plan) -> Subject {
        let subject = subject.at(pattern.span);
        match &*pattern.kind {
            PatternKind::Wildcard | PatternKind::Rest => subject,
            PatternKind::Bind(variable, inner) => {
                let matched = self.plan(inner, &subject, plan);
                plan.holders.extend(matched.holder.map(|holder| (*variable, holder)));
                let is_typed_variable = matches!(*inner.kind, PatternKind::Typed { .. });
                if is_typed_variable { subject } else { matched }
            }
            PatternKind::Value(value) => self.plan_value(plan.adopt(value), &subject, plan),
            PatternKind::Typed { tag, .. } if tag.is_empty() => self.plan_typed(pattern.ty, &subject, plan),
            PatternKind::Typed { tag, .. } => self.plan_class_tag(pattern.ty, tag, subject, plan),
            PatternKind::Constructor { class, fields, args } => {
                let matched = self.plan_instance_of(pattern.ty, subject, plan);
                self.plan_fields(*class, fields, args, &matched, plan);
                matched
            }
            PatternKind::Extractor { call, scrutinee, args } => {
                self.plan_extractor(call, *scrutinee, args, subject, plan)
            }
            PatternKind::Alternatives(_) => {
                let choices = choices(pattern);
                if choices.iter().all(|choice| matches!(*choice.kind, PatternKind::Wildcard)) {
                    return subject;
                }
                let alternatives = choices.iter().map(|choice| self.plan_alternative(choice, &subject, plan)).collect();
                plan.steps.push(Step::Alternatives(alternatives));
                subject
            }
        }
    }

    fn plan_alternative(&mut self, pattern: &Pattern, subject: &Subject, outer: &Plan) -> Vec<Step> {
        let mut plan = Plan { steps: Vec::new(), holders: outer.holders.clone(), is_alternative: true };
        self.plan(pattern, subject, &mut plan);
        plan.steps
    }

    fn plan_value(&mut self, value: Tree, subject: &Subject, plan: &mut Plan) -> Subject {
        let fact = Fact::Equals(value.ty);
        let passed = self.rarely_needed_local(subject.ty);
        let test = Test { condition: value.is_equal_to(subject.read()), passed, value: subject.read() };
        self.plan_test(test, Some(fact), plan)
    }

    pub(super) fn plan_test(&mut self, test: Test, fact: Option<Fact>, plan: &mut Plan) -> Subject {
        let (mut passed, span) = (test.passed, test.value.span);
        match fact.filter(|_| plan.steps.is_empty() && !plan.is_alternative) {
            Some(fact) => match self.opening_tests.find_or_add(fact, passed) {
                Some(earlier) => {
                    plan.steps.push(Step::Reopen(earlier));
                    passed = earlier;
                }
                None => plan.steps.push(Step::Open(test)),
            },
            None => plan.steps.extend(test.into_steps()),
        }
        Subject::stored(passed, span)
    }

    /// The name for a value that has passed a test, which only a variable could want.
    pub(super) fn rarely_needed_local(&mut self, ty: Type) -> Sym {
        if !self.rules.numbers_tested_values_last {
            return self.local("x", ty);
        }
        let local = self.local_named("x", ty);
        self.unnumbered.push(local);
        local
    }
}

impl Test {
    pub fn into_steps(self) -> [Step; 2] {
        [Step::Check(self.condition), Step::Let(vec![(self.passed, self.value)])]
    }
}

/// `(a | b) | c` is `a | b | c`.
fn choices(pattern: &Pattern) -> Vec<&Pattern> {
    match &*pattern.kind {
        PatternKind::Alternatives(alternatives) => alternatives.iter().flat_map(choices).collect(),
        _ => vec![pattern],
    }
}
