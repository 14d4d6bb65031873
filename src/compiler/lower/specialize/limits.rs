//! The uses of `@specialized` that we cannot yet match.

use super::choice::{relevant_params, requested, specialized_params};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::types::Type;

pub(super) fn check(sym: Sym) -> Result<()> {
    let params = if sym.is_class() || sym.is_method() { specialized_params(sym) } else { Vec::new() };
    let construct = if params.is_empty() {
        None
    } else if params.iter().any(|&param| requested(param).contains(&None)) {
        Some("`@specialized` for `AnyRef`")
    } else if params
        .iter()
        .any(|param| !Type::known("scala.AnyVal", &[]).conforms_to(param.type_constructor().upper_bound()))
    {
        Some("a bound on a `@specialized` type parameter")
    } else if sym.is_local() || sym.is_class() && !sym.is_static() {
        Some("`@specialized` on a local or inner definition")
    } else if sym.is_class() {
        sym.decls().into_iter().find_map(|member| unsupported_member(sym, member))
    } else {
        None
    };
    construct.map_or(Ok(()), |construct| Err(Diagnostic::unsupported(sym.span().unwrap_or_default(), construct)))
}

fn unsupported_member(class: Sym, member: Sym) -> Option<&'static str> {
    let is_relevant = || member.is_term() && !relevant_params(class, member).is_empty();
    if class.is_value_class() {
        Some("a `@specialized` value class")
    } else if member.is_class() || member.is(Flags::LAZY | Flags::MODULE) {
        Some("a class, an object or a lazy value inside a `@specialized` class")
    } else if class.is_trait() {
        (member.is(Flags::ACCESSOR) && is_relevant()).then_some("a specialised field in a trait")
    } else {
        let is_overridden = member.is(Flags::DEFERRED) && target().matching.specializes_abstract_methods;
        (is_overridden && is_relevant()).then_some("an abstract method in a `@specialized` class")
    }
}
