//! Type arguments must have the kind of their parameters and lie within their bounds (specification, section 3.2.4).

use super::refinements::{inexpressible, unknown_parameter_class, unsound};
use super::{Report, describe};
use crate::compiler::Span;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, Variance};

const CODE: &str = "type-bounds";

pub(super) fn check(tree: &Tree, report: &mut Report) {
    let mut check = |ty| check_type(ty, tree.span, report);
    match &*tree.kind {
        TreeKind::New | TreeKind::Typed(_) => check(tree.ty),
        TreeKind::ClassDef(class, _) => {
            class.parents().iter().copied().chain(class.type_params().iter().map(|param| param.info())).for_each(check)
        }
        // What is inferred has been checked by the typer.
        TreeKind::TypeApply(function, args) if tree.span != function.span => {
            args.iter().copied().for_each(check);
            if let Some(message) = misfit(function.ty.type_params(), args, |param| param.info()) {
                report.error(CODE, tree.span, message);
            }
        }
        TreeKind::TypeApply(function, args) => {
            if let Some(message) =
                function.ty.type_params().iter().zip(args).find_map(|(&param, &arg)| wrong_variance(param, arg))
            {
                report.error(CODE, tree.span, message);
            }
        }
        _ => match tree.defined() {
            Some(sym) if sym.is(Flags::SYNTHETIC) => {}
            Some(sym) if sym.is(Flags::INFERRED) => {
                sym.info().param_lists().concat().iter().for_each(|param| check(param.ty))
            }
            written => written.into_iter().for_each(|sym| check(sym.info())),
        },
    }
    if let TreeKind::Block(..) = *tree.kind
        && let TypeKind::Refined { parents, members } = tree.ty.kind()
        && let Some(message) = unknown_parameter_class(parents, members).filter(|_| target().checks.volatile_types)
    {
        report.error("illegal-type", tree.span, message);
    }
    for annotation in tree.defined().map_or(&[][..], Sym::annotations) {
        check_type(annotation.ty, tree.span, report);
    }
    if let Some(sym) = tree.defined().filter(|sym| sym.is(Flags::INFERRED) && hides_constructor(sym.info())) {
        report.decline(sym, "a common type of values that differ in a type constructor");
    }
    // A method's bounds need only agree where it is called.
    if let Some(definition) = tree.defined().filter(|sym| sym.is_type()) {
        let abstract_types = definition.type_params().iter().chain([&definition]).filter(|sym| sym.is_abstract_type());
        abstract_types.for_each(|&sym| check_order(sym, report));
    }
}

/// Inference finds a constructor with enough parameters, whatever their variances.
fn wrong_variance(param: Sym, arg: Type) -> Option<String> {
    let is_class = matches!(arg.kind(), TypeKind::Ref { sym, .. } if sym.is_class() && !sym.type_params().is_empty());
    (is_class && target().checks.inferred_kinds_are_checked && !has_kind(arg.type_params(), param.type_params()))
        .then(|| format!("`{arg}` does not take the type parameters that `{}` takes", param.name().decode()))
}

/// Whether an upper bound has put an unknown in the place of a type constructor.
fn hides_constructor(ty: Type) -> bool {
    ty.any_open_part(&mut |part| {
        matches!(part.kind(), TypeKind::Ref { sym, .. } if sym.is(Flags::EXISTENTIAL) && sym.owner().is_type() && !sym.owner().is_class() && !sym.owner().type_params().is_empty())
    })
}

fn check_order(sym: Sym, report: &mut Report) {
    let (lower, upper) = sym.info().result().bounds_of();
    if !lower.conforms_to(upper) {
        report.at(
            CODE,
            sym,
            format!("the lower bound `{lower}` of {} is not a subtype of its upper bound `{upper}`", describe(sym)),
        );
    }
}

fn check_type(ty: Type, span: Span, report: &mut Report) {
    if let TypeKind::Ref { prefix, sym, args: args @ [_, ..] } = ty.kind()
        && !args.iter().any(|&arg| is_unknown(arg))
        && let Some(message) = misfit(sym.type_params(), args, |param| param.info().seen_from(prefix, sym.owner()))
    {
        report.error(CODE, span, message);
    }
    let problem = if target().checks.volatile_types { unsound(ty) } else { inexpressible(ty) };
    if let Some(message) = problem {
        report.error("illegal-type", span, message);
    }
    if let TypeKind::Refined { members, .. } = ty.kind() {
        members.iter().for_each(|&member| super::variance::check_alias(member, report));
    }
    ty.for_each_place(&mut |part, _| check_type(part, span, report));
}

/// A wildcard takes its parameter's bounds.
fn is_unknown(ty: Type) -> bool {
    ty.any_open_part(&mut |part| matches!(part.kind(), TypeKind::Ref { sym, .. } if sym.is(Flags::EXISTENTIAL)))
}

fn misfit(params: &[Sym], args: &[Type], info: impl Fn(Sym) -> Type) -> Option<String> {
    params.iter().zip(args).find_map(|(&param, &arg)| {
        let name = || param.name().decode();
        let given = if arg.type_params().is_empty() { arg.dealias().type_params() } else { arg.type_params() };
        let has_any_kind = arg.is_any() || arg.is_nothing() || matches!(arg.kind(), TypeKind::Poly { .. });
        if !has_kind(given, param.type_params()) && !has_any_kind {
            return Some(format!("`{arg}` does not take the type parameters that `{}` takes", name()));
        }
        let own_args = Type::references(param.type_params());
        let (lower, upper) = info(param).substitute(params, args).applied_to(&own_args).bounds_of();
        let applied = if arg.type_params().is_empty() { arg } else { arg.applied_to(&own_args) };
        match (
            lower.conforms_to(applied),
            applied.conforms_to(upper) || param.is(Flags::JAVA) && upper.is_same(Type::object()),
        ) {
            (true, true) => None,
            (true, false) => {
                Some(format!("`{arg}` cannot stand for `{}`, which must be a subtype of `{upper}`", name()))
            }
            _ => Some(format!("`{arg}` cannot stand for `{}`, which must be a supertype of `{lower}`", name())),
        }
    })
}

/// Whether a type constructor with the parameters `given` can stand for one with the parameters `wanted`.
pub(super) fn has_kind(given: &[Sym], wanted: &[Sym]) -> bool {
    let fits = |(&given, &wanted): (&Sym, &Sym)| {
        let variance = Variance::of(wanted);
        (variance == Variance::Invariant || variance == Variance::of(given))
            && has_kind(wanted.type_params(), given.type_params())
    };
    given.len() == wanted.len() && given.iter().zip(wanted).all(fits)
}
