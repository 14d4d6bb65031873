//! The uses of `@specialized` that we cannot yet match.

use super::choice::{relevant_params, requested, specialized_params};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::types::Type;

pub(super) fn check(sym: Sym) -> Result<()> {
    let params = if sym.is_class() || sym.is_method() { specialized_params(sym) } else { Vec::new() };
    let construct = if sym.is_method() && redirects_specialized_member(sym) {
        Some("`super` in a trait, or a repeated class parameter, for a specialised member")
    } else if params.is_empty() {
        None
    } else if params.iter().any(|&param| requested(param).contains(&None)) {
        Some("`@specialized` for `AnyRef`")
    } else if params.iter().any(|&param| is_bounded(param)) {
        Some("a bound on a `@specialized` type parameter")
    } else if sym.is_method() && sym.type_params().iter().any(|&param| is_bounded(param)) {
        Some("a bounded type parameter beside a `@specialized` one")
    } else if sym.is_method()
        && sym.overridden().into_iter().any(|other| !relevant_params(other.owner(), other).is_empty())
    {
        Some("a `@specialized` method that overrides one of a `@specialized` class")
    } else if sym.is_local() || sym.is_class() && !sym.is_static() {
        Some("`@specialized` on a local or inner definition")
    } else if sym.is_class() {
        sym.decls().into_iter().find_map(|member| unsupported_member(sym, member))
    } else {
        None
    };
    construct.map_or(Ok(()), |construct| Err(Diagnostic::unsupported(sym.span().unwrap_or_default(), construct)))
}

fn is_bounded(param: Sym) -> bool {
    let (lower, upper) = param.type_constructor().bounds_of();
    !lower.is_nothing() || !Type::known("scala.AnyVal", &[]).conforms_to(upper)
}

/// Whether it is a super accessor, or a parameter's getter that calls the superclass's.
fn redirects_specialized_member(method: Sym) -> bool {
    let is_relevant = |member: Sym| !relevant_params(member.owner(), member).is_empty();
    let is_specialized = |target: Sym| target.overridden().into_iter().chain([target]).any(is_relevant);
    method.alias().is_some_and(|target| target.span().is_some() && is_specialized(target))
}

fn unsupported_member(class: Sym, member: Sym) -> Option<&'static str> {
    let is_relevant = || member.is_term() && !relevant_params(class, member).is_empty();
    if class.is_value_class() {
        Some("a `@specialized` value class")
    } else if member.is_class() || member.is(Flags::LAZY | Flags::MODULE) {
        Some("a class, an object or a lazy value inside a `@specialized` class")
    } else if member.is_method()
        && member.type_params().iter().any(|param| param.info().mentions(&specialized_params(class)))
    {
        Some("a type parameter bounded by a `@specialized` one")
    } else if member.is_constructor() && !member.is_primary_constructor() {
        Some("an auxiliary constructor in a `@specialized` class")
    } else if (member.name().contains("$_setter_$") || member.is(Flags::SUPER_ACCESSOR)) && is_relevant() {
        Some("a specialised field from a trait, or a specialised call of `super` in one")
    } else if class.is_trait() {
        (member.is(Flags::ACCESSOR) && is_relevant()).then_some("a specialised field in a trait")
    } else {
        let is_overridden = member.is(Flags::DEFERRED) && target().matching.specializes_abstract_methods;
        (is_overridden && is_relevant()).then_some("an abstract method in a `@specialized` class")
    }
}
