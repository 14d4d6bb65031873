//! The JVM has no `A & B` and no `A | B`. These rules choose the one class that stands for each.

use std::cmp::Ordering;

use super::is_java;
use crate::compiler::symbols::{Builtin, Flags, Sym, builtins, target};
use crate::compiler::target::Intersections;
use crate::compiler::types::{Primitive, Type, TypeKind};

/// The parent that a compound type erases to: the first that no other extends, and a class rather than a trait.
pub fn dominant_parent(parents: &[Type]) -> Type {
    least_parent(parents, target().members.intersections)
}

pub(super) fn least_parent(parents: &[Type], rule: Intersections) -> Type {
    if rule == Intersections::Ordered {
        return parents
            .iter()
            .copied()
            .min_by(|&a, &b| {
                b.is_nothing().cmp(&a.is_nothing()).then_with(|| order(super::marked(a), super::marked(b)))
            })
            .unwrap_or_else(Type::object);
    }
    let parents = &parents.iter().flat_map(|&parent| flattened(parent)).collect::<Vec<_>>();
    let elements: Vec<Type> = parents.iter().filter_map(|parent| parent.array_element()).collect();
    if !elements.is_empty() {
        return Type::array(least_parent(&elements, rule));
    }
    let is_shadowed = |parent: Type| {
        let extends = |other: &Type, class| other.symbol() != Some(class) && other.derives_from(class);
        let is_below =
            |other: &Type| other.symbol().is_some_and(Sym::is_abstract_type) && other.upper_bound() == parent;
        parents.iter().any(|other| {
            is_below(other)
                || parent
                    .base_classes()
                    .first()
                    .filter(|_| parent.symbol().is_none_or(Sym::is_class))
                    .is_some_and(|&class| extends(other, class) && *other != parent)
        })
    };
    let mut candidates = parents.iter().copied().filter(|&parent| !is_shadowed(parent));
    let is_refinement = |parent: Type| matches!(parent.dealias().kind(), TypeKind::Refined { .. });
    let class = candidates.clone().find(|&it| is_refinement(it) || it.class().is_some_and(|class| !class.is_trait()));
    class.or_else(|| candidates.next()).unwrap_or_else(Type::object)
}

/// The parts of `A with (B with C)`. One with a refinement stays whole, and counts as a class.
fn flattened(ty: Type) -> Vec<Type> {
    match ty.dealias().kind() {
        TypeKind::Refined { parents, members: [] } => parents.iter().flat_map(|&parent| flattened(parent)).collect(),
        _ => vec![ty],
    }
}

/// Value classes come first, then arrays, primitives, classes and traits; then subclasses; then by name.
fn order(first: Type, second: Type) -> Ordering {
    let rank = |ty: Type| match ty.kind() {
        TypeKind::ErasedValue { .. } => 0,
        _ if ty.array_element().is_some() => 1,
        _ if ty.primitive().is_some() => 2,
        _ => 3 + u8::from(ty.class().is_some_and(Sym::is_trait)),
    };
    rank(first).cmp(&rank(second)).then_with(|| match (first.class(), second.class()) {
        _ if let Some((first, second)) = first.array_element().zip(second.array_element()) => order(first, second),
        (Some(first), Some(second)) => {
            let by_ancestry = second.is_subclass_of(first).cmp(&first.is_subclass_of(second));
            by_ancestry.then_with(|| first.full_name(".").cmp(&second.full_name(".")))
        }
        _ => Ordering::Equal,
    })
}

/// The erasure of the union of two erased types: the first ancestor of `left` that `right` has too.
pub fn union(left: Type, right: Type) -> Type {
    let absorbs = |ty: Type, bottom: Type| bottom.is_nothing() || bottom.is_null() && !is_unboxed(ty);
    match (left.array_element(), right.array_element()) {
        _ if left == right || absorbs(left, right) => left,
        _ if absorbs(right, left) => right,
        (Some(left), Some(right)) if !is_unboxed(left) && !is_unboxed(right) => Type::array(union(left, right)),
        (None, None) if [left, right].iter().all(|&ty| !is_unboxed(ty) && ty != super::boxed_unit()) => {
            let has = |ty: Type, ancestor: Sym| ty.class().is_some_and(|class| extends(class, ancestor));
            let mut shared = left.base_classes().to_vec().into_iter().filter(|&it| has(left, it) && has(right, it));
            shared
                .find(|class| class.builtin() != Some(Builtin::Any))
                .map_or(Type::object(), |it| super::boxed(it.type_constructor()))
        }
        _ => Type::object(),
    }
}

/// A primitive, or the inside of a value class.
pub fn is_unboxed(erased: Type) -> bool {
    matches!(erased.kind(), TypeKind::ErasedValue { .. }) || erased.primitive().is_some()
}

/// Inheritance on the JVM, where an interface extends no class.
pub fn extends(class: Sym, ancestor: Sym) -> bool {
    let through_traits = || class.parents().iter().skip(1).filter_map(|it| it.class()).any(|it| extends(it, ancestor));
    class == ancestor || class.is_subclass_of(ancestor) && (!class.is_trait() || through_traits())
}

/// How many arrays deep `ty` holds an abstract type that no one kind of JVM array can hold.
pub fn generic_array_depth(ty: Type) -> usize {
    depth_of_generic_array(ty, target().members.arrays_follow_any_bound)
}

pub(super) fn depth_of_generic_array(ty: Type, follows_any_bound: bool) -> usize {
    let (mut depth, mut core) = (0, ty);
    while let Some(element) = core.array_element() {
        (depth, core) = (depth + 1, element);
    }
    let is_generic = |sym: Sym| sym.is_abstract_type() && (sym.is(Flags::EXISTENTIAL) || !is_java(sym.owner()));
    let fits = |element: Type| match follows_any_bound {
        true => element_kind(element).is_some(),
        false => element.upper_bound() != builtins().java_object && element.conforms_to(Type::any_ref()),
    };
    let needs_object = |element: Type| element.symbol().is_some_and(is_generic) && !fits(element);
    if depth > 0 && core.alternatives().into_iter().any(needs_object) { depth } else { 0 }
}

/// Which primitive every value of the type is, or `Some(None)` if all are references.
fn element_kind(ty: Type) -> Option<Option<Primitive>> {
    match ty.plain().kind() {
        TypeKind::Union(left, right) => element_kind(left).filter(|&kind| element_kind(right) == Some(kind)),
        TypeKind::Refined { parents, .. } => parents.iter().find_map(|&parent| element_kind(parent)),
        TypeKind::Ref { sym, .. } if sym.is_class() => (!is_top(sym)).then(|| sym.primitive()),
        _ => Some(ty.plain().upper_bound()).filter(|&bound| bound != ty.plain()).map_or(Some(None), element_kind),
    }
}

/// A class above both the primitives and the references.
pub(super) fn is_top(class: Sym) -> bool {
    matches!(class.builtin(), Some(Builtin::Any | Builtin::AnyVal | Builtin::Singleton))
        || class.is(Flags::BUILTIN) && matches!(class.name().as_str(), "Matchable" | "AnyKind")
}
