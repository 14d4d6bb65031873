//! A covariant type parameter may appear only where values come out, a contravariant one only where they go in
//! (specification, section 4.5).

use super::{Report, describe};
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, Variance};

pub(super) fn check(class: Sym, body: &[Tree], report: &mut Report) {
    // What only the instance itself can reach is safe, so that ends the search for parameters in scope.
    let is_reachable = |sym: &Sym| {
        let is_shared = || sym.is(Flags::PARAM_ACCESSOR) && sym.is(Flags::STABLE) || is_selected_from_peer(*sym, body);
        !(sym.is(Flags::THIS_ONLY) || sym.is(Flags::PRIVATE) && target().checks.private_means_this && !is_shared())
    };
    let mut params: Vec<Sym> = Vec::new();
    for owner in class.owners().take_while(|owner| owner.is_class()) {
        params.extend(owner.type_params().iter().filter(|&&param| Variance::of(param) != Variance::Invariant));
        if !is_reachable(&owner.module().unwrap_or(owner)) {
            break;
        }
    }
    if !class.is(Flags::UNCHECKED_VARIANCE) {
        class.parents().iter().for_each(|&parent| check_type(class, parent, Variance::Covariant, &params, report));
    }
    let is_exempt = |member: &Sym| {
        member.is_class() || member.is_constructor() || member.is(Flags::SYNTHETIC | Flags::UNCHECKED_VARIANCE)
    };
    let is_unchecked_param = |member: &Sym| {
        member.is(Flags::PARAM_ACCESSOR)
            && class.constructors().iter().any(|constructor| constructor.is(Flags::UNCHECKED_VARIANCE))
    };
    for member in class
        .decls()
        .into_iter()
        .filter(is_reachable)
        .filter(|member| !is_exempt(member) && !is_unchecked_param(member))
    {
        let is_alias = member.kind() == SymKind::Alias;
        let is_variable = member.is(Flags::MUTABLE);
        let place = if is_alias || is_variable { Variance::Invariant } else { Variance::Covariant };
        check_type(member, without_hidden_aliases(member.info()), place, &params, report);
        check_alias(member, report);
    }
}

/// An alias must use its own parameters as it declares them.
pub(super) fn check_alias(alias: Sym, report: &mut Report) {
    if alias.kind() == SymKind::Alias && !alias.type_params().is_empty() && !alias.is(Flags::UNCHECKED_VARIANCE) {
        check_type(alias, alias.info().result(), Variance::Covariant, alias.info().type_params(), report);
    }
}

/// A `private[this]` alias is not checked where it is defined, so it is where it is used.
fn without_hidden_aliases(ty: Type) -> Type {
    match ty.kind() {
        _ if ty.is_closed() => ty,
        TypeKind::Ref { sym, .. }
            if sym.kind() == SymKind::Alias && sym.is(Flags::THIS_ONLY) && !sym.is(Flags::UNCHECKED_VARIANCE) =>
        {
            ty.dealias()
        }
        _ => ty.map_parts(without_hidden_aliases),
    }
}

fn is_selected_from_peer(member: Sym, body: &[Tree]) -> bool {
    // Reading a variable does not expose its setter.
    let name = if member.is(Flags::MUTABLE) { member.name().setter() } else { member.name() };
    let is_it = |sym: Sym| sym.name() == name && sym.owner() == member.owner();
    let selects = &mut |tree: &Tree| matches!(&*tree.kind, TreeKind::Select(owner, sym) if is_it(*sym) && !matches!(*owner.kind, TreeKind::This(_)));
    !member.owner().type_params().iter().all(|&param| Variance::of(param) == Variance::Invariant)
        && body.iter().any(|tree| tree.any(selects))
}

fn check_type(definition: Sym, ty: Type, place: Variance, params: &[Sym], report: &mut Report) {
    for &param in params {
        let (declared, used) = (Variance::of(param), place.then(ty.variance_in(param)));
        let is_unchecked_alias = &mut |part: Type| matches!(part.kind(), TypeKind::Ref { sym, .. } if sym.kind() == SymKind::Alias && sym.is(Flags::UNCHECKED_VARIANCE));
        if declared.and(used) != declared && !ty.any_open_part(is_unchecked_alias) {
            let (name, definition_name) = (param.name().decode(), describe(definition));
            let message = format!(
                "`{name}` is {}, but {definition_name} uses it in {} position",
                adjective(declared),
                position(used)
            );
            report.at("variance", definition, message);
        }
    }
}

fn adjective(variance: Variance) -> &'static str {
    if variance == Variance::Covariant { "covariant" } else { "contravariant" }
}

fn position(variance: Variance) -> String {
    if variance == Variance::Invariant { "an invariant".to_owned() } else { format!("a {}", adjective(variance)) }
}
