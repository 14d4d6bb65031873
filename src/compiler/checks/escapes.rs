//! A private class must not appear in the signature of something that is visible further out.

use super::{Report, describe};
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::types::{Type, TypeKind};

pub(super) fn check(class: Sym, report: &mut Report) {
    let written = class
        .decls()
        .into_iter()
        .filter(|member| !member.is(Flags::SYNTHETIC | Flags::EXPORTED) && !member.is_class() && !member.is_module());
    let signatures = written.map(|member| (member, member.info()));
    for (definition, ty) in class.parents().iter().map(|&parent| (class, parent)).chain(signatures) {
        if let Some(hidden) = escaping(ty, definition) {
            if hidden.is(Flags::HIDDEN) {
                report.decline(definition, "a member of a local class in another member's type");
                continue;
            }
            let message = format!("the private {} escapes through {}", describe(hidden), describe(definition));
            report.at("private-escapes", definition, message);
        }
    }
}

fn escaping(ty: Type, definition: Sym) -> Option<Sym> {
    match ty.kind() {
        TypeKind::Ref { sym, .. } if is_hidden(sym, definition) => match sym.kind() {
            SymKind::Alias => Some(ty.dealias())
                .filter(|&expansion| expansion != ty)
                .and_then(|expansion| escaping(expansion, definition)),
            _ => Some(sym),
        },
        TypeKind::Ref { prefix, .. }
            if let TypeKind::Single { sym, .. } = prefix.kind()
                && ty.dealias() == ty
                && is_hidden(sym, definition)
                && !definition.is(Flags::PARAM_ACCESSOR) =>
        {
            Some(sym)
        }
        TypeKind::Single { .. } | TypeKind::Refined { .. } | TypeKind::Existential { .. }
            if definition.is(Flags::INFERRED) =>
        {
            None
        }
        TypeKind::Single { sym, .. } if is_hidden(sym, definition) && !sym.is(Flags::PARAM_ACCESSOR) => Some(sym),
        _ => {
            let mut found = None;
            ty.for_each_place(&mut |part, _| found = found.or_else(|| escaping(part, definition)));
            found
        }
    }
}

/// Whether `definition` can be seen from somewhere that `sym` cannot.
fn is_hidden(sym: Sym, definition: Sym) -> bool {
    let is_private = |sym: Sym| sym.is(Flags::PRIVATE) || sym.module().is_some_and(|module| module.is(Flags::PRIVATE));
    if !is_private(sym)
        || sym.kind() == SymKind::TypeParam
        || sym.is_top_level() && !target().checks.top_level_private_escapes
    {
        return false;
    }
    let home = sym.owner();
    let confines = |owner: Sym| {
        is_private(owner) || owner.is_local() || owner.within().is_some_and(|within| within.is_inside(home))
    };
    let is_home = |owner: Sym| {
        owner == home || home.is_class() && Some(owner) == home.companion() && !definition.is_constructor()
    };
    definition.owners().find(|&owner| is_home(owner) || confines(owner)).is_some_and(is_home)
}
