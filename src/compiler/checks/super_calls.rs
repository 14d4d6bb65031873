//! What `super` may select. In a trait it means the next class in the linearization of whatever mixes the trait in.

use super::overriding::signature_conforms;
use super::{Report, describe, describe_member};
use crate::compiler::Diagnostic;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::Type;

const CODE: &str = "illegal-super";

pub(super) fn check(unit: &Unit, report: &mut Report) {
    let (mut classes, mut stacked) = (Vec::new(), Vec::new());
    let mut visit = |tree: &Tree| match &*tree.kind {
        TreeKind::ClassDef(class, _) if !class.is_trait() => classes.push(*class),
        TreeKind::Select(qualifier, member) if let TreeKind::Super { class, mix } = *qualifier.kind => {
            report.errors.extend(
                illegal_selection(class, mix, *member).map(|message| Diagnostic::error(CODE, tree.span, message)),
            );
            if class.is_trait()
                && mix.is_some_and(|parent| !parent.is_trait())
                && !target().members.reaches_any_parent_through_accessors
            {
                report.decline(class, "`super[C]` in a trait, where `C` is a class");
            }
            stacked.extend((class.is_trait() && mix.is_none() && !member.is_constructor()).then_some((class, *member)));
        }
        _ => {}
    };
    unit.trees.iter().for_each(|tree| tree.walk(&mut visit));
    for (mixin, called) in stacked {
        for &class in classes.iter().filter(|class| class.mixins().contains(&mixin)) {
            if let Some(problem) = wrong_target(class, mixin, called) {
                report.at(
                    CODE,
                    class,
                    format!("{} calls {} on `super`, and here {problem}", describe(mixin), describe(called)),
                );
            }
        }
    }
}

fn wrong_target(class: Sym, mixin: Sym, called: Sym) -> Option<String> {
    let this = Type::this(class);
    let later = class.linearization().iter().skip_while(|&&owner| owner != mixin).skip(1);
    let mut inherited = later.filter_map(|&owner| called.matching_in(owner, this));
    let Some(target) = inherited.find(|member| !member.is(Flags::DEFERRED) || member.is(Flags::BUILTIN)) else {
        return Some("nothing implements it".to_owned());
    };
    let expected = Type::this(mixin).member_type(called).seen_from(this, mixin);
    if target.is_getter() && !called.is_getter() {
        return Some(format!("that is {}, which is not a method", describe_member(target)));
    }
    (!signature_conforms(this.member_type(target), expected))
        .then(|| format!("that is {}, whose type is wider", describe_member(target)))
}

fn illegal_selection(class: Sym, mix: Option<Sym>, member: Sym) -> Option<String> {
    let is_stacked =
        || member.matching_in(class, Type::this(class)).is_some_and(|own| own.is(Flags::ABSTRACT_OVERRIDE));
    if member.is(Flags::ACCESSOR) && !member.is_setter() || !member.is_method() && !member.is(Flags::JAVA) {
        Some(format!("`super` can select only a method, and not {}", describe(member)))
    } else if member.is(Flags::BUILTIN)
        && member.is(Flags::FINAL)
        && !matches!(member.name().as_str(), "eq" | "ne" | "synchronized")
    {
        Some(format!("{} cannot be called on `super`", describe(member)))
    } else if member.is(Flags::DEFERRED) && !member.is(Flags::BUILTIN) && (mix.is_some() || !is_stacked()) {
        Some(format!(
            "{} is abstract, so only an `abstract override` of it can call it on `super`",
            describe_member(member)
        ))
    } else {
        None
    }
}
