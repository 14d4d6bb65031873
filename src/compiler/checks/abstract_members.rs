//! A class that can be instantiated must define all its members (specification, section 5.2).

use super::{Report, describe, describe_member};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::types::{Type, erasure};

const CODE: &str = "missing-implementation";

/// What a later phase adds to case classes and objects.
const CASE_MEMBERS: [&str; 9] = [
    "productPrefix",
    "productArity",
    "productElement",
    "productElementName",
    "productIterator",
    "canEqual",
    "equals",
    "hashCode",
    "toString",
];

pub(super) fn check(class: Sym, report: &mut Report) {
    if let Some(member) =
        class.decls().into_iter().find(|member| member.is(Flags::ABSTRACT_OVERRIDE) && !class.is_trait())
    {
        report.at(CODE, member, "only a member of a trait can be `abstract override`");
    }
    if class.is(Flags::ABSTRACT) {
        return;
    }
    let members = || class.linearization().iter().flat_map(|owner| owner.decls());
    let missing: Vec<String> = members().filter(|&member| is_missing(member, class)).map(describe_member).collect();
    if !missing.is_empty() {
        let error = report.at(CODE, class, format!("{} does not implement {}", describe(class), missing.join(", ")));
        let can_be_abstract = !class.is_module_class() && !class.is_anonymous_class();
        error.hint = can_be_abstract.then(|| "give each a body, or mark the class `abstract`".to_owned());
    } else if let Some(member) =
        members().find(|&member| member.is(Flags::ABSTRACT_OVERRIDE) && is_incomplete(member, class))
    {
        let message =
            format!("{} calls `super`, which has no implementation in {}", describe_member(member), describe(class));
        report.at(CODE, class, message);
    }
}

fn is_missing(member: Sym, class: Sym) -> bool {
    let needs_body = lacks_body(member)
        && member.is_term()
        && !member.is(Flags::BUILTIN | Flags::SUPER_ACCESSOR)
        && !member.name().starts_with("super$");
    if !needs_body || is_added_later(member, class) {
        return false;
    }
    let namesakes = class.linearization().iter().flat_map(|owner| owner.decls_named(member.name()));
    !namesakes.into_iter().any(|other| implements(other, member, class))
}

fn lacks_body(member: Sym) -> bool {
    member.is(Flags::DEFERRED) && member.annotation("scala.native").is_none()
}

fn is_added_later(member: Sym, class: Sym) -> bool {
    let is_case = class.linearization().iter().any(|ancestor| ancestor.is(Flags::CASE));
    let is_enum_value = class.is(Flags::ENUM) && member.name() == "ordinal";
    is_enum_value || is_case && CASE_MEMBERS.contains(&member.name().as_str())
}

fn implements(candidate: Sym, member: Sym, class: Sym) -> bool {
    // A class, unlike a trait, can make an inherited method abstract again.
    let is_cancelled = !member.owner().is_trait() && member.owner().is_subclass_of(candidate.owner());
    let is_field = candidate.is(Flags::PRIVATE)
        && (candidate.is(Flags::THIS_ONLY) || candidate.owner() != class || target().checks.private_means_this);
    let erases_alike = || {
        let params = |sym| erasure::signature(sym).params().iter().map(|param| param.ty);
        member.is(Flags::JAVA)
            && candidate.is(Flags::JAVA)
            && candidate.is_method()
            && params(member).eq(params(candidate))
    };
    candidate.is_term()
        && !(lacks_body(candidate) || is_cancelled || is_field)
        && (Type::this(class).members_match(candidate, member) || erases_alike())
}

/// Whether `super` in an `abstract override` member reaches no implementation in `class`.
pub(super) fn is_incomplete(member: Sym, class: Sym) -> bool {
    let later = class.linearization().iter().skip_while(|&&owner| owner != member.owner()).skip(1);
    let mut inherited = later.filter_map(|&owner| member.matching_in(owner, Type::this(class)));
    !inherited.any(|next| !next.is(Flags::DEFERRED | Flags::ABSTRACT_OVERRIDE))
}
