//! A method that overrides one with another erasure gets a bridge, which must not collide with a real method.

use super::duplicates::erases_alike;
use super::{Report, describe, describe_member};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::types::{Type, Types, erasure};

/// `member` overrides `other` in `class`.
pub(super) fn check(class: Sym, member: Sym, other: Sym, report: &mut Report) {
    let is_plain = |sym: Sym| sym.is_method() && !sym.is(Flags::BUILTIN | Flags::DEFAULT | Flags::MACRO);
    if member.owner() != class || !is_plain(member) || !is_plain(other) || descriptor(member) == descriptor(other) {
        return;
    }
    let mut namesakes = Type::this(class).members(member.name());
    namesakes.retain(|rival| rival.owner() == class || !target().checks.bridges_override_inherited_methods);
    if let Some(rival) = namesakes.into_iter().find(|&rival| {
        is_plain(rival) && !(rival == member && class.is_anonymous_class()) && erases_alike(rival, other)
    }) {
        let rival = if rival == member { "the method itself".to_owned() } else { describe_member(rival) };
        let message = format!(
            "the bridge from {} to {} would clash with {rival} after erasure",
            describe_member(other),
            describe(member)
        );
        report.at("double-definition", member, message);
    }
}

/// With value classes told apart from what they wrap, since a bridge must box and unbox those.
fn descriptor(method: Sym) -> Types {
    let erased = erasure::marked_signature(method);
    erased.params().iter().map(|param| param.ty).chain([erased.final_result()]).collect()
}
