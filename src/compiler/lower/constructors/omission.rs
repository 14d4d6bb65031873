//! Drops the parameter fields and outer pointers that nothing reads after construction.

use rustc_hash::FxHashSet;

use crate::compiler::lower::outer;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};

/// Says whether the `$outer` field went.
pub(super) fn drop_unused(class: Sym, members: &mut Vec<Tree>, statements: &[Tree]) -> bool {
    // A subclass elsewhere may need the outer accessor, and so may a parent of the same name.
    let overrides =
        |accessor: &Sym| class.linearization()[1..].iter().any(|mixin| mixin.term(accessor.name()).is_some());
    let accessor = outer::accessor(class).filter(|accessor| outer::is_final(class) && !overrides(accessor));
    let mut unused: FxHashSet<Sym> = members.iter().filter_map(Tree::defined).filter(is_private_holder).collect();
    unused.extend(accessor);
    if unused.is_empty() {
        return false;
    }
    let is_accessor = |member: &&Tree| accessor.is_some() && member.defined() == accessor;
    statements.iter().for_each(|tree| keep_what_is_used(tree, &mut unused));
    members.iter().filter(|member| !is_accessor(member)).for_each(|member| keep_what_is_used(member, &mut unused));
    if accessor.is_some_and(|accessor| !unused.contains(&accessor)) {
        members.iter().filter(is_accessor).for_each(|member| keep_what_is_used(member, &mut unused));
    }
    members.retain(|member| member.defined().is_none_or(|sym| !unused.contains(&sym)));
    unused.iter().for_each(|&member| _ = class.remove(member));
    unused.iter().any(|member| member.name() == "$outer")
}

fn is_private_holder(member: &Sym) -> bool {
    !member.is_method()
        && !member.is(Flags::MUTABLE)
        && member.flags().contains(Flags::PARAM_ACCESSOR | Flags::PRIVATE)
        && !member.is(Flags::SPECIALIZED)
}

fn keep_what_is_used(tree: &Tree, unused: &mut FxHashSet<Sym>) {
    tree.walk(&mut |part| {
        if let TreeKind::Select(_, member) = *part.kind {
            unused.remove(&member);
        }
    });
}
