//! On the targets that expand lazy values after erasure, a lazy value of a value class stores only what that wraps.

use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::Tree;
use crate::compiler::types::{Type, erasure};

/// What is stored for a `value` of the type `ty`.
pub(super) fn stored(value: Tree, ty: Type) -> Tree {
    // Another lazy value gives its `()` boxed already.
    let is_boxed = ty.is_unit() && value.symbol().is_some_and(|getter| getter.is(Flags::LAZY));
    match value_class(ty) {
        Some(class) => value.ascribed(ty).read(erasure::wrapped_getter(class)),
        None if is_boxed => value,
        None => value.ascribed(ty),
    }
}

/// The value of the type `ty` for what was stored.
pub(super) fn wrapped(stored: Tree, ty: Type) -> Tree {
    match value_class(ty) {
        Some(class) => Tree::construct(ty.class_bound(), class.constructors()[0], stored.span).apply(vec![stored]),
        None => stored,
    }
}

fn value_class(ty: Type) -> Option<Sym> {
    erasure::boxed(ty).class().filter(|class| class.is_value_class())
}
