//! Tests of a value's type (specification, section 8.2).

use super::Matcher;
use super::plan::{Plan, Step, Subject, Test};
use super::sharing::Fact;
use crate::compiler::Span;
use crate::compiler::lower::patmat::type_tests::{
    expand_singleton_test, has_invariant_wildcard, is_surely_instance, outer_test, singleton_test,
};
use crate::compiler::symbols::Sym;
use crate::compiler::symbols::target;
use crate::compiler::tree::Tree;
use crate::compiler::types::{Type, TypeKind, glb};

impl Matcher {
    /// `_: T`.
    pub(super) fn plan_typed(&mut self, tested: Type, subject: &Subject, plan: &mut Plan) -> Subject {
        let known = if plan.steps.is_empty() && subject.ty.array_element().is_some() {
            subject.ty.class_bound()
        } else {
            subject.ty
        };
        let is_narrower = tested.conforms_to(known);
        let known =
            if self.rules.typed_variables_keep_scrutinee_type && !is_narrower { glb(&[known, tested]) } else { tested };
        let passed = self.rarely_needed_local(known);
        self.plan_type_test(tested, passed, subject, plan)
    }

    /// What a case class or an extractor needs before it can take the subject apart.
    pub(super) fn plan_instance_of(&mut self, expected: Type, subject: Subject, plan: &mut Plan) -> Subject {
        // Only the scrutinee itself has its wildcards opened.
        let is_closed = subject.borrows_wildcards || !plan.steps.is_empty() && has_invariant_wildcard(subject.ty);
        if !is_surely_instance(subject.ty, expected) || is_closed {
            return self.plan_conversion(expected, &subject, plan);
        }
        let is_never_null = expected.class().is_some_and(Sym::is_value_class) && self.rules.extractors_never_get_null;
        if !is_never_null {
            plan.steps.push(Step::Check(subject.read().is_not_null()));
        }
        subject
    }

    pub(super) fn plan_conversion(&mut self, expected: Type, subject: &Subject, plan: &mut Plan) -> Subject {
        let passed = self.local("x", expected);
        self.plan_type_test(expected, passed, subject, plan)
    }

    fn plan_type_test(&mut self, tested: Type, passed: Sym, subject: &Subject, plan: &mut Plan) -> Subject {
        let (condition, fact) = condition(tested, subject, plan);
        let value = match subject.ty.conforms_to(passed.info()) && !subject.reopens(tested) {
            true => subject.read(),
            false => subject.read().cast(passed.info()).ascribed(passed.info()),
        };
        self.plan_test(Test { condition, passed, value }, fact, plan)
    }
}

pub(super) fn condition(tested: Type, subject: &Subject, plan: &Plan) -> (Tree, Option<Fact>) {
    let value = subject.read();
    let is_opened = !plan.steps.is_empty()
        && has_invariant_wildcard(subject.ty)
        && !has_invariant_wildcard(tested)
        && tested.class() == subject.ty.class();
    let is_known = subject.ty.conforms_to(tested) && !is_opened && !subject.reopens(tested)
        || plan.steps.is_empty() && only_names_unknowns(tested, subject.ty);
    if let Some(only) = Tree::path(tested, value.span).filter(|_| !is_known) {
        let fact = if only.symbol().is_some_and(Sym::is_method) { Fact::IsMember } else { Fact::Equals };
        return (singleton_test(value, only), Some(fact(tested.dealias())));
    }
    if let TypeKind::Refined { parents: &[known, only], .. } = tested.kind()
        && only.is_singleton()
        && subject.ty.conforms_to(known)
    {
        let mut test = value.is_instance_of(only);
        expand_singleton_test(&mut test);
        return (test, Some(Fact::InstanceOf(tested)));
    }
    if is_known && tested.primitive().is_some() {
        return (Tree::boolean(true, value.span), None);
    }
    if is_known && tested.conforms_to(Type::any_ref()) {
        return (value.is_not_null(), None);
    }
    let condition = outer_tests(tested, subject).into_iter().fold(value.is_instance_of(tested.widen()), Tree::and);
    (condition, Some(Fact::InstanceOf(tested)))
}

/// `Set[t]`, for a `Set[_]`.
fn only_names_unknowns(tested: Type, known: Type) -> bool {
    let is_unknown = |arg: &Type| arg.symbol().is_some_and(|sym| sym.is(crate::compiler::symbols::Flags::EXISTENTIAL));
    has_invariant_wildcard(known)
        && tested.class() == known.class()
        && tested.args().iter().zip(known.args()).all(|(own, theirs)| is_unknown(own) || own == theirs)
}

/// Leaves out those that the subject's type settles.
fn outer_tests(tested: Type, subject: &Subject) -> Vec<Tree> {
    // A type that is no class has no outer instance to compare, and what is left of the test is `true`.
    let vacuous = |is_needed: bool| {
        let has_path =
            matches!(tested.kind(), TypeKind::Ref { prefix, .. } if Tree::path(prefix, Span::default()).is_some());
        Vec::from_iter((is_needed && has_path).then(|| Tree::boolean(true, subject.read().span)))
    };
    let class = match tested.dealias().kind() {
        TypeKind::Refined { parents, members } => {
            return parents
                .iter()
                .flat_map(|&parent| outer_tests(parent, subject))
                .chain(vacuous(!members.is_empty()))
                .collect();
        }
        TypeKind::Ref { sym, .. } if sym.is_abstract_type() => {
            let is_beside = subject.ty.class().is_some() && subject.ty.prefix() == tested.prefix();
            return vacuous(!sym.is_static() && !is_beside);
        }
        TypeKind::Ref { prefix, .. }
            if target().matching.prefixes_settle_outer_tests && subject.ty.prefix().is_same(prefix) =>
        {
            None
        }
        _ => tested.class(),
    };
    let Some(class) = class else { return Vec::new() };
    if subject.ty.conforms_to(tested) || has_same_outer(subject.ty, tested, class) {
        return Vec::new();
    }
    Vec::from_iter(outer_test(subject.read(), tested))
}

/// A value of `a.Base` that is a `Derived` is an `a.Derived`, if `Derived` extends the `Base` beside it.
fn has_same_outer(known: Type, tested: Type, class: Sym) -> bool {
    let Some(&base) = known.base_classes().first() else { return false };
    let prefix_at_base = |ty: Type| ty.base_type(base).map(Type::prefix).filter(|prefix| !prefix.is_none());
    prefix_at_base(class.own_type()) == Some(class.own_prefix())
        && prefix_at_base(known).is_some_and(|prefix| prefix.is_same(tested.prefix()))
}
