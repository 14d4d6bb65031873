//! What both strategies need to test a value's type (specification, section 8.2).

use super::without_binders;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class, target};
use crate::compiler::target::MatchStrategy;
use crate::compiler::tree::{Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, Variance};

/// Type arguments are not tested, so they do not count where nothing else could differ.
pub(super) fn is_surely_instance(known: Type, expected: Type) -> bool {
    let is_plain = |class: &Sym| class.is_static() && class.builtin().is_none();
    known.conforms_to(expected) || expected.class().filter(is_plain).is_some_and(|class| known.derives_from(class))
}

/// Such a type conforms to no pattern's, whose arguments are types of their own.
pub(super) fn has_invariant_wildcard(ty: Type) -> bool {
    let TypeKind::Existential { quantified, body } = ty.dealias().kind() else { return false };
    quantified.iter().any(|&wildcard| body.variance_in(wildcard) == Variance::Invariant)
}

/// An `a.Inner` is an `Inner` whose outer instance is `a`.
pub(super) fn outer_test(value: Tree, tested: Type) -> Option<Tree> {
    let class = tested.class().filter(|&class| has_outer_instance(class))?;
    let expected = Tree::path(tested.prefix(), value.span)?;
    let accessor = Sym::new(SymKind::Method, "<outer>", class, Flags::SYNTHETIC | Flags::ARTIFACT);
    let accessor = accessor.with_info(Type::nullary(tested.prefix().widen()));
    Some(value.cast(tested).ascribed(tested).select(accessor).is_identical_to(expected))
}

fn has_outer_instance(class: Sym) -> bool {
    let home = class.owners().skip(1).find(|owner| !owner.is_module_class());
    let is_in_local_object = target().members.outer_fields_are_own && !class.is_static() && !class.is_local();
    !class.is(Flags::JAVA) && (home.is_some_and(Sym::is_class) || is_in_local_object)
}

/// The pattern `_: only.type`.
pub(super) fn singleton_test(value: Tree, only: Tree) -> Tree {
    if only.constant().is_some() { only.is_equal_to(value) } else { value.is_identical_to(only) }
}

/// Rewrites `x.isInstanceOf[a.type]` into a comparison with `a`.
pub(super) fn expand_singleton_test(tree: &mut Tree) {
    let TreeKind::TypeApply(function, types) = &mut *tree.kind else { return };
    let TreeKind::Select(value, method) = &mut *function.kind else { return };
    if !method.is(Flags::BUILTIN) || method.name() != "isInstanceOf" {
        return;
    }
    let Some(only) = Tree::path(types[0], tree.span) else { return };
    *tree = match only.constant() {
        Some(_) if !target().matching.singleton_leads_comparison => only.is_equal_to(value.take()),
        Some(_) if only.ty.primitive().is_some() => only.ascribed(Type::any()).call("equals", vec![value.take()]),
        _ if target().matching.singleton_leads_comparison => only.is_identical_to(value.take()),
        _ => value.take().is_identical_to(only),
    };
}

/// The class that the JVM can test for this pattern, or `Some(None)` if it takes everything.
pub(super) fn caught_class(pattern: &Pattern) -> Option<Option<Type>> {
    let is_testable =
        |class: Sym| !class.is_trait() && (class.is_local() || class.owner().is_static() || class.is_static());
    match &*without_binders(pattern).kind {
        PatternKind::Wildcard => Some(None),
        PatternKind::Typed { tested, tag } if tag.is_empty() && !tested.dealias().is_singleton() => {
            let is_exception = |&class: &Sym| class.is_subclass_of(known_class("java.lang.Throwable"));
            let is_merged = target().matching.strategy == MatchStrategy::Merged;
            let class = if is_merged { tested.class_bound().class() } else { tested.class() };
            class
                .filter(|_| tested.alternatives().len() == 1)
                .filter(is_exception)
                .is_some_and(is_testable)
                .then_some(Some(*tested))
        }
        _ => None,
    }
}

pub(super) fn throwable() -> Type {
    Type::known("java.lang.Throwable", &[])
}
