//! Type arguments must have the kind of their parameters and lie within their bounds (specification, section 3.2.4).

use super::{Report, describe};
use crate::compiler::Span;
use crate::compiler::symbols::{Flags, Sym};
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
        TreeKind::TypeApply(function, args) => {
            let params = function.ty.type_params();
            if let Some(message) = misfit(params, args, |param| param.info()) {
                report.error(CODE, tree.span, message);
            }
        }
        _ => tree
            .defined()
            .filter(|sym| !sym.is(Flags::INFERRED | Flags::SYNTHETIC))
            .into_iter()
            .for_each(|sym| check(sym.info())),
    }
    if let Some(definition) = tree.defined() {
        let abstract_types = definition.type_params().iter().chain([&definition]).filter(|sym| sym.is_abstract_type());
        abstract_types.for_each(|&sym| check_order(sym, report));
    }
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
    ty.for_each_place(&mut |part, _| check_type(part, span, report));
}

/// A wildcard takes its parameter's bounds.
fn is_unknown(ty: Type) -> bool {
    ty.any_open_part(&mut |part| matches!(part.kind(), TypeKind::Ref { sym, .. } if sym.is(Flags::EXISTENTIAL)))
}

fn misfit(params: &[Sym], args: &[Type], info: impl Fn(Sym) -> Type) -> Option<String> {
    params.iter().zip(args).find_map(|(&param, &arg)| {
        let name = || param.name().decode();
        if !has_kind(arg, param) {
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

/// `Any` and `Nothing` have every kind.
fn has_kind(arg: Type, param: Sym) -> bool {
    let (given, wanted) = (arg.type_params(), param.type_params());
    let given = if given.is_empty() && !wanted.is_empty() { arg.dealias().type_params() } else { given };
    let fits = |(&given, &wanted): (&Sym, &Sym)| {
        let variance = Variance::of(wanted);
        (variance == Variance::Invariant || variance == Variance::of(given))
            && given.type_params().len() == wanted.type_params().len()
    };
    given.len() == wanted.len() && given.iter().zip(wanted).all(fits) || arg.is_any() || arg.is_nothing()
}
