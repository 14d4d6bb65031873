//! The uses of `@specialized` that we cannot yet match.

use super::choice::{relevant_params, requested, specialized_params};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Primitive, Type};

pub(super) fn check(sym: Sym) -> Result<()> {
    let params = if sym.is_class() || sym.is_method() { specialized_params(sym) } else { Vec::new() };
    if let Some(missing) = dropped_primitive(sym) {
        let message =
            format!("this method must be specialised for `{}`, as the one that it overrides is", missing.name());
        return Err(Diagnostic::error("illegal-override", sym.span().unwrap_or_default(), message));
    }
    let construct = if sym.is_method() && redirects_specialized_member(sym) {
        Some("`super` in a trait, or a repeated class parameter, for a specialised member")
    } else if sym.is_value_class() && sym.decls().into_iter().any(overrides_specialized_member) {
        Some("a value class that implements a `@specialized` trait")
    } else if params.is_empty() {
        None
    } else if with_those_of_class(sym).len() > 1
        && with_those_of_class(sym).iter().any(|&param| requested(param).contains(&None))
    {
        Some("`@specialized` for `AnyRef`, beside another `@specialized` parameter")
    } else if params.iter().any(|&param| is_bounded(param)) {
        Some("a bound on a `@specialized` type parameter")
    } else if sym.is_method() && has_loose_bound(sym, &params) {
        Some("this bounded type parameter beside a `@specialized` one")
    } else if has_parameter_below(sym, &params) {
        Some(BELOW)
    } else if overrides_specialized_member(sym) {
        Some("a `@specialized` method that overrides one of a `@specialized` class")
    } else if sym.owner().is_value_class() {
        Some("a `@specialized` method of a value class")
    } else if sym.is_local() {
        Some("`@specialized` on a local definition")
    } else if sym.is_class() {
        sym.decls().into_iter().find_map(|member| unsupported_member(sym, member))
    } else {
        None
    };
    construct.map_or(Ok(()), |construct| Err(Diagnostic::unsupported(sym.span().unwrap_or_default(), construct)))
}

/// Among these is what a subclass cannot reach in another instance, on which scalac itself fails.
pub(super) fn check_tree(tree: &Tree) -> Result<()> {
    let (receiver, member) = match &*tree.kind {
        TreeKind::Select(receiver, member) => (receiver, member),
        TreeKind::ClassDef(class, _) if class.owners().any(is_generic_in_specialized_class) => {
            return Err(Diagnostic::unsupported(
                tree.span,
                "a class inside a generic method of a `@specialized` class",
            ));
        }
        _ => return Ok(()),
    };
    let is_own = matches!(*receiver.kind, TreeKind::This(_) | TreeKind::Super { .. });
    let is_specialized = || !specialized_params(member.owner()).is_empty();
    let is_opened = || {
        member.is(Flags::PRIVATE) && !member.is_constructor() && !relevant_params(member.owner(), *member).is_empty()
    };
    match !is_own && member.span().is_some() && (member.is(Flags::PROTECTED) && is_specialized() || is_opened()) {
        true => Err(Diagnostic::unsupported(tree.span, "a hidden member of another `@specialized` instance")),
        false => Ok(()),
    }
}

fn is_generic_in_specialized_class(method: Sym) -> bool {
    method.is_method()
        && !method.type_params().is_empty()
        && method.owner().is_class()
        && !relevant_params(method.owner(), method).is_empty()
}

/// scalac finds no variant for a call if the arguments leave such a parameter open, or tie it to a specialised one.
fn has_loose_bound(method: Sym, specialized: &[Sym]) -> bool {
    let is_passed = |param: Sym| method.info().params().iter().any(|it| it.ty.mentions(&[param]));
    method.type_params().iter().any(|&it| is_bounded(it) && (!is_passed(it) || it.info().mentions(specialized)))
}

fn overrides_specialized_member(method: Sym) -> bool {
    method.is_method() && method.overridden().into_iter().any(|other| !relevant_params(other.owner(), other).is_empty())
}

const BELOW: &str = "a type parameter with a `@specialized` one as its upper bound";

fn has_parameter_below(sym: Sym, specialized: &[Sym]) -> bool {
    sym.type_params()
        .iter()
        .any(|param| param.type_constructor().upper_bound().symbol().is_some_and(|it| specialized.contains(&it)))
}

fn with_those_of_class(sym: Sym) -> Vec<Sym> {
    let class = Some(sym.owner()).filter(|owner| owner.is_class() && sym.is_method());
    [specialized_params(sym), class.map(specialized_params).unwrap_or_default()].concat()
}

/// A caller of the overridden method may go to any of its variants.
fn dropped_primitive(method: Sym) -> Option<Primitive> {
    let own = if method.is_method() { method.type_params() } else { return None };
    let inherited = if own.is_empty() { return None } else { method.overridden() };
    let offered = |param: Sym| if super::choice::is_specialized(param) { requested(param) } else { Vec::new() };
    let mut pairs = inherited.iter().flat_map(|other| other.type_params().iter().zip(own));
    pairs.find_map(|(&theirs, &ours)| {
        offered(theirs).into_iter().flatten().find(|&it| !offered(ours).contains(&Some(it)))
    })
}

fn is_bounded(param: Sym) -> bool {
    let (lower, upper) = param.type_constructor().bounds_of();
    !lower.is_nothing() || !Type::known("scala.AnyVal", &[]).conforms_to(upper)
}

/// Whether it is a super accessor, or a parameter's getter that calls the superclass's.
fn redirects_specialized_member(method: Sym) -> bool {
    let is_relevant = |member: Sym| !relevant_params(member.owner(), member).is_empty();
    let is_specialized = |target: Sym| target.overridden().into_iter().chain([target]).any(is_relevant);
    method.is(Flags::SUPER_ACCESSOR | Flags::PARAM_ACCESSOR)
        && method.alias().is_some_and(|target| target.span().is_some() && is_specialized(target))
}

fn unsupported_member(class: Sym, member: Sym) -> Option<&'static str> {
    let is_relevant = || member.is_term() && !relevant_params(class, member).is_empty();
    if class.is_value_class() {
        Some("a `@specialized` value class")
    } else if member.is_method() && has_parameter_below(member, &specialized_params(class)) {
        Some(BELOW)
    } else if member.is(Flags::SUPER_ACCESSOR) && is_relevant() {
        Some("a specialised call of `super` in a trait")
    } else {
        let is_inherited = !class.is_trait() && member.name().contains("$_setter_$");
        (is_inherited && is_relevant()).then_some("a specialised `val` that a `@specialized` class has from a trait")
    }
}
