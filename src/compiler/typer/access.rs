//! Who may use a private or protected member (specification, section 5.2).

use super::context::Context;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::types::{Type, TypeKind};
use crate::compiler::{Diagnostic, Span};

impl Context {
    pub(super) fn can_access(&self, member: Sym, prefix: Type, is_through_super: bool) -> bool {
        if !member.is(Flags::PRIVATE | Flags::PROTECTED) && member.within().is_none() || member.is_local() {
            return true;
        }
        if member.is(Flags::THIS_ONLY) {
            let is_own = |class: Sym| {
                if member.is(Flags::PRIVATE) {
                    class == member.owner()
                } else {
                    class.self_type().derives_from(member.owner())
                }
            };
            return member.is_top_level()
                || matches!(prefix.kind(), TypeKind::This(class) if is_own(class) && self.owner.is_inside(class));
        }
        self.is_within(member.within().unwrap_or(member.owner()))
            || member.is(Flags::PROTECTED) && (is_through_super || self.inherits(member, prefix))
    }

    fn is_within(&self, boundary: Sym) -> bool {
        let companion = boundary.is_class().then(|| boundary.companion()).flatten();
        self.owner.owners().any(|owner| owner == boundary || Some(owner) == companion)
    }

    /// A protected term may be used by a subclass, but only on that subclass's own instances.
    fn inherits(&self, member: Sym, prefix: Type) -> bool {
        let owner = member.owner();
        if member.is(Flags::JAVA) && owner.is_module_class() {
            return true;
        }
        let classes = self.owner.owners().filter(|class| class.is_class());
        classes.flat_map(|class| [Some(class), class.companion().filter(|_| class.is_module_class())]).flatten().any(
            |class| {
                let is_own_instance = prefix.kind() == TypeKind::This(class) || prefix.derives_from(class);
                class.self_type().derives_from(owner) && (member.is_type() || is_own_instance)
            },
        )
    }
}

pub(super) fn inaccessible(member: Sym, span: Span) -> Diagnostic {
    let access = if member.is(Flags::PROTECTED) { "protected" } else { "private" };
    let owner = member.owner().name().decode();
    let message = match member.is_constructor() {
        true => format!("the constructor of `{owner}` is {access}"),
        false => format!("`{}` is {access} in `{owner}`", member.name().decode()),
    };
    Diagnostic::error("inaccessible", span, message)
}
