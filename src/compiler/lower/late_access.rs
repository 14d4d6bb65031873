//! Settles what other classes need of each class, for the targets that wait until all code is in its final place.
//!
//! A private member that another class uses becomes public, under a longer name. An anonymous class loses the outer
//! members that nothing uses.

use rustc_hash::FxHashMap;

use super::privacy::field_named;
use super::{Phase, outer};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind, Unit};

pub(super) const PHASE: Phase = Phase { name: "lateaccess", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if !target().classes.settles_access_late {
        return Ok(());
    }
    let mut uses: FxHashMap<Sym, usize> = FxHashMap::default();
    for class in &unit.trees {
        class.walk(&mut |tree| {
            let TreeKind::Select(_, member) = *tree.kind else { return };
            *uses.entry(member).or_default() += 1;
            if member.is(Flags::PRIVATE) && Some(member.owner()) != class.defined() {
                open(member, member.owner(), 0);
                if member.is_module() {
                    field_named(member.owner(), member.name())
                        .into_iter()
                        .for_each(|field| open(field, field.owner(), 0));
                }
            }
        });
    }
    super::for_each_class(unit, &mut |class, members| {
        if class.is_anonymous_class() {
            drop_unused_outer(class, members, &uses);
        }
        Ok(())
    })
}

/// `x` of `p.C` becomes `p$C$$x`. What was defined inside a method or a value gains a `_$` for each of those.
pub(super) fn open(member: Sym, class: Sym, depth: usize) {
    member.remove_flags(Flags::PRIVATE | Flags::THIS_ONLY);
    if member.is_constructor() || member.is_module() || member.is(Flags::EXPANDED_NAME) {
        return;
    }
    let constructor = if class.is_trait() { Name::new("$init$") } else { Name::encode("<init>") };
    let own = member.name().replace("$init$", &constructor);
    member.set_name(format!("{}$${}{own}", class.binary_name().replace('/', "$"), "_$".repeat(depth)));
    member.add_flags(Flags::EXPANDED_NAME);
}

fn drop_unused_outer(class: Sym, members: &mut Vec<Tree>, uses: &FxHashMap<Sym, usize>) {
    let Some(accessor) = outer::accessor(class).filter(|accessor| !uses.contains_key(accessor)) else { return };
    // The accessor reads the field once, and the constructor assigns it once.
    let field = class.term("$outer").filter(|field| uses.get(field).is_none_or(|&count| count <= 2));
    members.retain(|member| member.defined().is_none_or(|sym| sym != accessor && Some(sym) != field));
    [accessor].into_iter().chain(field).for_each(|member| _ = class.remove(member));
    let mut drop_store = |tree: &mut Tree| {
        if matches!(&*tree.kind, TreeKind::Assign(target, _) if field.is_some() && target.symbol() == field) {
            *tree = Tree::empty();
        }
    };
    members.iter_mut().for_each(|member| member.rewrite(&mut drop_store));
}
