//! Compound types that would let a program go wrong at run time (specification, sections 3.2.7 and 3.6).

use super::describe;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::types::{Type, TypeKind, Work};

/// What Scala 2 forbids.
pub(super) fn unsound(ty: Type) -> Option<String> {
    match ty.kind() {
        TypeKind::Ref { prefix, sym, .. }
            if sym.is_abstract_type() && !matches!(prefix.kind(), TypeKind::This(_)) && is_volatile(prefix) =>
        {
            Some(format!("{} cannot be selected from the volatile type `{}`", describe(sym), prefix.widen()))
        }
        TypeKind::Refined { parents, members } => unknown_parameter_class(parents, members),
        _ => None,
    }
}

/// What Scala 3 forbids, having no existential types and only simple refinements.
pub(super) fn inexpressible(ty: Type) -> Option<String> {
    match ty.kind() {
        TypeKind::Existential { body, .. }
            if body.symbol().is_some_and(|sym| sym.is_abstract_type()) && !body.args().is_empty() =>
        {
            Some(format!("in `{ty}`, an abstract type cannot take a wildcard"))
        }
        TypeKind::Refined { parents, members } if ty.polymorphic_apply().is_none() => {
            let whole = Type::intersection(parents);
            let is_new =
                |member: Sym| !whole.members(member.name()).iter().any(|&other| ty.members_match(member, other));
            let is_complex =
                |member: Sym| !member.info().type_params().is_empty() || !whole.members(member.name()).is_empty();
            let member = members.iter().find(|&&member| member.is_method() && is_complex(member) && is_new(member))?;
            Some(format!("a refinement cannot add the generic or overloaded {}", describe(*member)))
        }
        _ => None,
    }
}

/// A structural call finds its method by the classes of its parameters, so those must be the same for every caller.
pub(super) fn unknown_parameter_class(parents: &[Type], members: &[Sym]) -> Option<String> {
    let whole = Type::intersection(parents);
    let is_structural = |member: &&Sym| member.is_method() && whole.members(member.name()).is_empty();
    members.iter().filter(is_structural).find_map(|&member| {
        let is_unknown = |ty: Type| match ty.dealias().kind() {
            TypeKind::Ref { sym, .. } => {
                sym.is_abstract_type() && !member.info().type_params().contains(&sym) && !sym.is(Flags::EXISTENTIAL)
                    || sym.is_value_class()
            }
            TypeKind::This(class) => class.is(Flags::REFINEMENT),
            _ => false,
        };
        let param = member.info().param_lists().into_iter().flatten().find(|param| is_unknown(param.ty))?;
        Some(format!(
            "in a structural type, {} cannot take a `{}`, whose class is not known",
            describe(member),
            param.ty
        ))
    })
}

/// Whether a subclass could make a type's bounds contradict one another, so that it has no values but `null`.
pub(super) fn is_volatile(ty: Type) -> bool {
    let is_abstract = |part: &Type| !part.is_singleton() && part.symbol().is_some_and(Sym::is_abstract_type);
    let has_abstract_types = |part: &Type| {
        part.base_classes()
            .iter()
            .flat_map(|class| class.decls())
            .any(|member| member.is(Flags::DEFERRED) && member.is_type())
    };
    match ty.plain().kind() {
        TypeKind::Refined { parents: [first, rest @ ..], .. } => {
            rest.iter().any(is_abstract) || is_abstract(first) && rest.iter().any(has_abstract_types)
        }
        TypeKind::Ref { sym, .. } if sym.is_abstract_type() => {
            Work::deeper(|| is_volatile(ty.plain().upper_bound())).unwrap_or(false)
        }
        _ => false,
    }
}
