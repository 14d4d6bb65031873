//! When one member may override another (specification, section 5.1.4).

use indexmap::IndexSet;

use super::abstract_members::is_incomplete;
use super::bounds::has_kind;
use super::refinements::is_volatile;
use super::{Report, bridges, describe, describe_member};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, Syms, target};
use crate::compiler::types::{Type, TypeKind};

const CODE: &str = "illegal-override";
const ANY_OVERRIDE: Flags = Flags::OVERRIDE.union(Flags::ABSTRACT_OVERRIDE);

pub(super) fn check(class: Sym, report: &mut Report) {
    // Members that all come through the superclass have been checked there.
    let sources = std::iter::once(&class).chain(class.mixins());
    let names: IndexSet<Name> = sources.flat_map(|source| source.decls()).map(Sym::name).collect();
    for name in names {
        for pair in pairs(class, name) {
            if let Some(problem) = pair.problem() {
                let place = if pair.member.owner() == class { pair.member } else { class };
                let (member, other) = (describe_member(pair.member), describe_member(pair.other));
                report.at(CODE, place, format!("{member} cannot override {other}: {problem}"));
            }
            bridges::check(class, pair.member, pair.other, report);
        }
    }
    let hides_class = |member: &Sym| {
        member.is_class() && !member.is_module_class() && member.overridden().iter().any(|other| other.is_class())
    };
    for member in
        class.decls().into_iter().filter(|member| !target().checks.classes_hide_inherited_ones && hides_class(member))
    {
        report.at(
            CODE,
            member,
            format!("{} has the name of an inherited class, and classes cannot be overridden", describe(member)),
        );
    }
    for member in class.decls().into_iter().filter(|&member| overrides_nothing(member)) {
        report.at(CODE, member, format!("{} is marked `override`, but overrides nothing", describe(member)));
    }
}

fn overrides_nothing(member: Sym) -> bool {
    let this = Type::this(member.owner());
    let is_overridden = |&class: &Sym| class != member.owner() && member.matching_in(class, this).is_some();
    member.is(ANY_OVERRIDE)
        && !member.is(Flags::SYNTHETIC | Flags::DEFAULT)
        && !member.is_setter()
        && !member.is_module_class()
        && !this.base_classes().iter().chain(member.owner().linearization()).any(is_overridden)
}

/// `member` overrides `other` in `class`.
struct Pair {
    class: Sym,
    member: Sym,
    other: Sym,
}

/// The pairs of this name that first meet in `class`. A concrete member overrides an abstract one wherever that is.
fn pairs(class: Sym, name: Name) -> Vec<Pair> {
    let declared = class.linearization().iter().flat_map(|owner| owner.decls_named(name));
    let mut members: Syms = declared.filter(|&member| takes_part(member, class)).collect();
    members.sort_by_key(|member| member.is(Flags::DEFERRED));
    let mut pairs: Vec<Pair> = Vec::new();
    for (index, &member) in members.iter().enumerate() {
        if pairs.iter().all(|pair| pair.other != member) {
            let overrides =
                |other: &&Sym| member.owner() != other.owner() && Type::this(class).members_match(member, **other);
            pairs.extend(members[index + 1..].iter().filter(overrides).map(|&other| Pair { class, member, other }));
        }
    }
    pairs.retain(|pair| !pair.other.is_class() && !pair.other.is(Flags::PRIVATE) && !pair.meets_in_a_parent());
    pairs
}

fn takes_part(member: Sym, class: Sym) -> bool {
    let is_plain_method = member.is_method() && !member.is(Flags::ACCESSOR);
    let is_field = !member.is(Flags::MUTABLE) && !is_plain_method && target().checks.private_means_this;
    let is_hidden =
        is_field || member.is(Flags::THIS_ONLY) && !(is_plain_method && target().checks.private_methods_override);
    let is_private = member.is(Flags::PRIVATE) && (member.owner() != class || is_hidden);
    let is_java_field = member.is(Flags::JAVA) && member.kind() == SymKind::Value;
    !(is_private
        || is_java_field
        || member.is_constructor()
        || member.is(Flags::ARTIFACT | Flags::SUPER_ACCESSOR)
        || member.name() == "$init$")
}

impl Pair {
    fn meets_in_a_parent(&self) -> bool {
        let has_both =
            |parent: &Type| parent.derives_from(self.member.owner()) && parent.derives_from(self.other.owner());
        // Traits may be mixed in another order, or at other types, than where they first met. The library's are trusted.
        let is_written = self.member.span().is_some() && self.other.span().is_some();
        self.class.parents().iter().take(if is_written { 1 } else { usize::MAX }).any(has_both)
    }

    fn problem(&self) -> Option<String> {
        self.modifier_problem().or_else(|| self.kind_problem()).map(str::to_owned).or_else(|| self.type_problem())
    }

    fn modifier_problem(&self) -> Option<&'static str> {
        let Self { class, member, other } = *self;
        let is_concrete = !other.is(Flags::DEFERRED);
        let is_marked = member.is(ANY_OVERRIDE);
        Some(if member.is(Flags::PRIVATE) || !self.keeps_access() {
            "it must be at least as accessible"
        } else if other.is(Flags::FINAL) || other.is_module() {
            "that is final"
        } else if is_concrete && !is_marked && !self.needs_no_modifier() {
            match member.owner() == class {
                true => "it needs the `override` modifier",
                false => "both are inherited, so override them here to choose",
            }
        } else if other.is(Flags::ABSTRACT_OVERRIDE)
            && !member.is(Flags::ABSTRACT_OVERRIDE)
            && is_incomplete(other, class)
        {
            "it needs the modifiers `abstract override`"
        } else if is_marked
            && (is_concrete || target().checks.private_means_this && member.is(Flags::MUTABLE))
            && other.is(Flags::ACCESSOR)
            && !other.is(Flags::STABLE | Flags::LAZY)
        {
            "a variable cannot be overridden"
        } else if is_marked && is_concrete && self.is_accidental() {
            "neither inherits from the other, and they override nothing in common"
        } else {
            return None;
        })
    }

    /// Neither Java nor the compiler writes `override`.
    fn needs_no_modifier(&self) -> bool {
        let Self { member, other, .. } = *self;
        member.is(Flags::JAVA) && (other.is(Flags::JAVA | Flags::BUILTIN) || !member.owner().is_trait())
            || member.is(Flags::SYNTHETIC | Flags::DEFAULT)
            || member.is_type() && target().checks.aliases_may_be_repeated
    }

    fn keeps_access(&self) -> bool {
        let Self { member, other, .. } = *self;
        let boundary = |sym: Sym| sym.within().or(sym.is(Flags::PROTECTED).then_some(member.owner()));
        let Some(ours) = boundary(member) else { return true };
        let is_as_wide =
            boundary(other).is_some_and(|theirs| theirs.is_inside(ours) || Some(theirs) == ours.companion());
        (!member.is(Flags::PROTECTED) || other.is(Flags::PROTECTED))
            && (is_as_wide || other.is(Flags::JAVA) && boundary(other).is_some())
    }

    fn is_accidental(&self) -> bool {
        let ancestry = |sym: Sym| {
            let this = Type::this(sym.owner());
            this.base_classes().iter().filter_map(|&class| sym.matching_in(class, this)).collect::<Syms>()
        };
        let is_related = Type::this(self.member.owner()).derives_from(self.other.owner())
            || self.member.owner().is_subclass_of(self.other.owner());
        !is_related && !ancestry(self.member).iter().any(|shared| ancestry(self.other).contains(shared))
    }

    fn kind_problem(&self) -> Option<&'static str> {
        let Self { member, other, .. } = *self;
        let is_concrete = !other.is(Flags::DEFERRED);
        Some(if member.is_class() && is_concrete {
            "a class can only implement an abstract type"
        } else if other.is(Flags::EXTENSION) != member.is(Flags::EXTENSION) {
            "only one of the two is an extension method"
        } else if target().typing.requires_empty_parentheses && self.differs_in_parentheses() {
            "only one of the two has `()`"
        } else if other.is(Flags::STABLE) && !member.is_stable() {
            "only a `val` or an object can override a `val`"
        } else if is_concrete && other.is(Flags::STABLE) && member.is(Flags::LAZY) && !other.is(Flags::LAZY) {
            "a lazy value cannot override a strict one"
        } else if target().checks.volatile_types
            && other.is(Flags::STABLE)
            && is_volatile(member.info().final_result())
            && !is_volatile(other.info().final_result())
        {
            "its type is volatile"
        } else if target().checks.volatile_types
            && other.is_abstract_type()
            && member.is_abstract_type()
            && is_volatile(member.type_constructor())
            && !is_volatile(other.type_constructor())
        {
            "its upper bound is volatile"
        } else if is_concrete && other.is(Flags::LAZY) && !member.is(Flags::LAZY) && !member.is_module() {
            "only a lazy value can override a lazy one"
        } else {
            return None;
        })
    }

    /// What comes from Java or Scala 2, or overrides something that does, may have them or not.
    fn differs_in_parentheses(&self) -> bool {
        let is_strict = |sym: Sym| std::iter::once(sym).chain(sym.overridden()).all(|it| it.span().is_some());
        let has_list = |sym: Sym| !sym.info().param_lists().is_empty();
        self.member.is_term()
            && has_list(self.member) != has_list(self.other)
            && is_strict(self.member)
            && is_strict(self.other)
    }

    fn type_problem(&self) -> Option<String> {
        let this = Type::this(self.class);
        let (ours, theirs) = (this.member_type(self.member), this.member_type(self.other));
        if self.member.is_term() {
            let fits = self.member.is(Flags::JAVA) && self.other.is(Flags::JAVA) || signature_conforms(ours, theirs);
            return (!fits).then(|| {
                format!("its type is `{}`, where `{}` is required", shown(ours, theirs), shown(theirs, ours))
            });
        }
        let params = self.member.type_params();
        if params.len() != self.other.type_params().len() || !has_kind(params, self.other.type_params()) {
            return Some("their type parameters differ".to_owned());
        }
        let args = Type::references(params);
        let ours = Type::reference(this, self.member, &args);
        let (lower, upper) = theirs.applied_to(&args).bounds_of();
        let fits = lower.conforms_to(ours) && ours.conforms_to(upper);
        (!fits).then(|| match self.other.kind() {
            SymKind::Alias => format!("it must stay `{upper}`"),
            _ => format!("it must lie between `{lower}` and `{upper}`"),
        })
    }
}

/// Only the result, unless the two differ in their type parameters' bounds.
fn shown(signature: Type, other: Type) -> Type {
    if signature.final_result().is_same(other.final_result()) { signature } else { signature.final_result() }
}

/// For signatures whose parameters match: the result may narrow, and type parameters' bounds may widen.
pub(super) fn signature_conforms(ours: Type, theirs: Type) -> bool {
    match (ours.kind(), theirs.kind()) {
        (TypeKind::Poly { params, result }, TypeKind::Poly { params: their_params, result: their_result }) => {
            let admits = |(param, their_param): (&Sym, &Sym)| {
                let (lower, upper) = param.info().bounds_of();
                let (their_lower, their_upper) = their_param.info().rename(their_params, params).bounds_of();
                let is_higher = !param.type_params().is_empty();
                is_higher && has_kind(their_param.type_params(), param.type_params())
                    || !is_higher && lower.conforms_to(their_lower) && their_upper.conforms_to(upper)
            };
            params.iter().zip(their_params).all(admits)
                && signature_conforms(result, their_result.rename(their_params, params))
        }
        (TypeKind::Method { params, result }, TypeKind::Method { params: their_params, result: their_result }) => {
            let [from, to]: [Syms; 2] =
                [their_params, params].map(|params| params.iter().map(|param| param.sym).collect());
            signature_conforms(result, their_result.rename(&from, &to))
        }
        _ => ours.final_result().conforms_to(theirs.final_result()),
    }
}
