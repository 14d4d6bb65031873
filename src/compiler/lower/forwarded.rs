//! Chooses the methods of each top-level object that Java can call as statics. Code generation writes the forwarders.
//!
//! It runs here because later phases add members that must not count, such as bridges and the copies of a trait's.

use super::Phase;
use super::trait_init::is_initializer;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase = Phase { name: "forwarded", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    let objects = unit.trees.iter().filter_map(Tree::defined).filter(|class| class.is_module_class());
    let objects = objects.filter(|_| !unit.target.codegen.sorts_static_forwarders);
    unit.forwarded = objects.map(|object| (object, forwarded(object))).collect();
    Ok(())
}

/// The object's own methods, last first, and then those of each ancestor likewise.
fn forwarded(object: Sym) -> Vec<Sym> {
    let ancestors = object.linearization().iter().filter(|class| class.builtin().is_none());
    let candidates =
        ancestors.flat_map(|class| class.decls().into_iter().rev()).filter(|&member| is_public_method(member));
    candidates.filter(|method| Type::this(object).members(method.name()).contains(method)).collect()
}

fn is_public_method(member: Sym) -> bool {
    let hidden = Flags::PRIVATE | Flags::PROTECTED | Flags::EXPANDED_NAME | Flags::SUPER_ACCESSOR;
    let has_no_body = Flags::DEFERRED | Flags::MACRO | Flags::BRIDGE;
    let is_method = member.is_method() || member.is_module() && !member.is_static();
    is_method && !is_initializer(member) && !member.is(hidden | has_no_body) && member.within().is_none()
}
