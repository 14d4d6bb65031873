//! Finds the inner classes that can do without an outer instance, on the targets that look for them.

use crate::compiler::diagnostic::Result;
use crate::compiler::lower::for_each_class;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::{Type, TypeKind, erasure};

/// A class whose outer instance a pattern compares keeps it.
pub(super) fn mark_self_contained(unit: &mut Unit) -> Result<()> {
    for tree in &unit.trees {
        tree.walk(&mut |tree| {
            if let TreeKind::Select(_, accessor) = *tree.kind
                && accessor.name() == "<outer>"
            {
                accessor.owner().add_flags(Flags::OUTER_COMPARED);
            }
        });
    }
    for_each_class(unit, &mut |class, body| {
        if !class.is(Flags::OUTER_COMPARED) && is_self_contained(class, body) {
            class.add_flags(Flags::NO_OUTER);
        }
        Ok(())
    })
}

/// Only if every `new` of the class is in sight, no parent might need one, and its code names nothing outside it.
fn is_self_contained(class: Sym, body: &[Tree]) -> bool {
    let might_need_outer = |class: Sym| !class.is(Flags::INTERFACE) && erasure::enclosing_instance(class).is_some();
    let parents = class.parents().iter().filter_map(|parent| parent.class());
    // A local enum imports its cases from its companion, which is a lazy value of the method around it.
    let imports_cases = class.flags().contains(Flags::ENUM | Flags::SEALED)
        && class.is_local()
        && class.owner().enclosing_class().is_some_and(|it| !it.is_static_owner());
    is_only_created_nearby(class)
        && !imports_cases
        && !parents.chain(class.mixins().iter().copied()).any(might_need_outer)
        && !body.iter().any(|member| member.any(&mut |tree| reaches_outside(tree, class)))
}

fn is_only_created_nearby(class: Sym) -> bool {
    let is_hidden = |owner: Sym| owner.is_local() || owner.is(Flags::PRIVATE) && !owner.is_top_level();
    match class.is_module_class() && class.owner().is_trait() {
        true => class.owners().any(Sym::is_local),
        false => class.is_module_class() || class.owners().any(is_hidden),
    }
}

fn reaches_outside(tree: &Tree, class: Sym) -> bool {
    let is_outer = |other: Sym| other != class && !other.is_static_owner() && class.is_inside(other);
    let is_hosted_outside = |sym: Sym| sym.owner().enclosing_class().is_some_and(is_outer);
    match &*tree.kind {
        TreeKind::This(other) => is_outer(*other),
        // A local method will become a member of the class around it.
        TreeKind::Ident(sym) if sym.is_method() => is_hosted_outside(*sym),
        // So will a variable that the class around this one captures.
        TreeKind::Ident(sym) => {
            sym.is_local() && class.owner().enclosing_class().is_some_and(|it| it.is_inside(sym.owner()))
        }
        TreeKind::New => tree.ty.class().is_some_and(|created| {
            let is_recursive = created.is_local() && created != class && class.is_inside(created);
            is_hosted_outside(created) || is_recursive || starts_at(tree.ty.prefix(), &is_outer)
        }),
        // A class inside hands its parents their outer instances.
        TreeKind::ClassDef(inner, _) => inner.parents().iter().any(|parent| {
            parent.class().is_some_and(|it| {
                !it.is(Flags::INTERFACE) && (is_hosted_outside(it) || starts_at(parent.prefix(), &is_outer))
            })
        }),
        _ => false,
    }
}

fn starts_at(path: Type, is_outer: &impl Fn(Sym) -> bool) -> bool {
    match path.kind() {
        TypeKind::This(class) => is_outer(class),
        TypeKind::Single { prefix, .. } => starts_at(prefix, is_outer),
        _ => false,
    }
}
