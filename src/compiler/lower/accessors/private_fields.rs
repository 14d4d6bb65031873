//! On some targets, a private value that is only ever selected from `this` is as good as `private[this]`.
//!
//! before: `class C { private var n = 0; def bump() = n_=(n + 1) }`
//! after:  `class C { private[this] var n = 0; def bump() = this.n = this.n + 1 }`

use rustc_hash::FxHashSet;

use super::setter_of;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) fn drop_accessors(unit: &mut Unit) {
    let (mut getters, mut shared) = (Vec::new(), FxHashSet::default());
    for tree in &unit.trees {
        tree.walk(&mut |tree| match &*tree.kind {
            TreeKind::ValDef(getter, _) if may_be_plain_field(*getter) => getters.push(*getter),
            TreeKind::Select(receiver, member) if member.is(Flags::PRIVATE) && !is_this(receiver, member.owner()) => {
                shared.insert(*member);
            }
            _ => {}
        });
    }
    let is_shared = |getter: Sym| [Some(getter), setter_of(getter)].iter().flatten().any(|it| shared.contains(it));
    // An object's name is as good as its `this`.
    getters.retain(|&getter| getter.owner().is_module_class() || !is_shared(getter));
    for &getter in &getters {
        if !is_shared(getter) {
            getter.add_flags(Flags::THIS_ONLY);
        }
        setter_of(getter).into_iter().for_each(|setter| {
            setter.set_alias(getter);
            getter.owner().remove(setter);
        });
        getter.become_field();
    }
    if !getters.is_empty() {
        unit.trees.iter_mut().for_each(|tree| tree.rewrite(&mut assign_directly));
    }
}

/// A static object's name has the type of its `this`, but may stand in another class.
fn is_this(receiver: &Tree, class: Sym) -> bool {
    receiver.ty == Type::this(class) && receiver.symbol().is_none_or(|named| !named.is_module())
}

fn may_be_plain_field(getter: Sym) -> bool {
    getter.is_method()
        && getter.is(Flags::PRIVATE)
        && !getter.is(Flags::LAZY | Flags::PARAM_ACCESSOR | Flags::ENUM)
        && !getter.owner().is_trait()
}

fn assign_directly(call: &mut Tree) {
    if let TreeKind::Apply(function, args) = &mut *call.kind
        && let TreeKind::Select(receiver, setter) = &mut *function.kind
        && let Some(field) = setter.alias().filter(|field| setter.is(Flags::ACCESSOR) && !field.is_method())
    {
        *call = receiver.take().select(field).assign(args.remove(0)).at(call.span);
    }
}
