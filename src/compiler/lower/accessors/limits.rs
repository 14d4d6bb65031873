//! The rare values for which we cannot make scalac's members.

use super::{constant_of, only_value};
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::TypeKind;

/// The name of the construct, if `member` is one of them.
pub(super) fn declined(member: Sym, value: &Tree) -> Option<&'static str> {
    let has_one_value = only_value(member, value.span).is_some();
    if has_one_value && member.info().final_result().class().is_some_and(Sym::is_value_class) {
        Some("a field of a value class that can only wrap `null`")
    } else if has_one_value && member.is(Flags::PARAM_ACCESSOR) && member.owner().is_trait() {
        Some("a trait's parameter of the type `Unit`, `Null` or `Nothing`")
    } else if is_half_renamed(member) {
        Some("`@targetName` on a variable, or a private or lazy value")
    } else {
        exotic_constant(member, value)
    }
}

/// scalac gives only some of the members behind these their target name.
fn is_half_renamed(value: Sym) -> bool {
    value.target_name() != value.name()
        && (value.is(Flags::MUTABLE | Flags::PRIVATE) || value.is(Flags::LAZY) && !value.owner().is_trait())
}

/// scalac takes these for constants too, but no type of ours says so.
fn exotic_constant(member: Sym, value: &Tree) -> Option<&'static str> {
    if !member.flags().contains(Flags::FINAL | Flags::INFERRED) || member.is(Flags::LAZY | Flags::MUTABLE) {
        return None;
    }
    match *value.kind {
        TreeKind::Literal(Constant::Null) if target().members.boxes_unit_values => None,
        TreeKind::ClassOf(_) | TreeKind::Literal(Constant::Null) => Some("a `final val` that is `null` or a `classOf`"),
        TreeKind::Literal(_) => member.annotation("scala.annotation.static").map(|_| "a `@static` constant"),
        _ if target().members.declared_constants_need_no_field
            && constant_of(member).is_none()
            && has_known_result(value) =>
        {
            Some("a `final val` whose constant value comes with effects")
        }
        _ => None,
    }
}

fn has_known_result(value: &Tree) -> bool {
    let value = value.last_expression();
    let is_operation = value.symbol().is_some_and(|operator| operator.owner().primitive().is_some());
    matches!(value.ty.kind(), TypeKind::Constant(_))
        || is_operation && value.receiver().into_iter().chain(value.arguments()).all(has_known_result)
}
