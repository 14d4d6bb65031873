//! Declares the field that holds an outer instance, and the accessors that read it.

use crate::compiler::lower::{declare, privacy};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::target::MemberOrder;
use crate::compiler::types::{Type, erasure};

const OUTER: &str = "$outer";

/// Gives a class its outer members, and returns those that need defining. Its ancestors must have theirs.
pub(super) fn declare(class: Sym) -> Vec<Sym> {
    if class.is(Flags::JAVA) {
        return Vec::new();
    }
    let mut added = Vec::new();
    if let Some(outer) = erasure::outer_class(class).filter(|_| !class.is(Flags::INTERFACE)) {
        let accessor = declare_accessor(class, class, outer);
        added.extend(needs_field(class).then(|| declare_field(class, outer)));
        added.push(accessor);
    }
    let needs_one = |mixin: &&Sym| !class.is_trait() && !mixin.is(Flags::INTERFACE | Flags::JAVA);
    let mut mixins: Vec<_> = class.mixins().iter().filter(needs_one).collect();
    if target().classes.member_order == MemberOrder::ConstructorFirst {
        mixins.reverse();
    }
    for &mixin in mixins {
        let outer = erasure::enclosing_instance(mixin).filter(|_| class.term(accessor_name(mixin)).is_none());
        added.extend(outer.map(|outer| declare_accessor(class, mixin, outer)));
    }
    added
}

/// The class's own outer accessor. An outer accessor's alias is the class whose outer instance it gives.
pub(in crate::compiler::lower) fn accessor(class: Sym) -> Option<Sym> {
    erasure::outer_class(class)?;
    class.decls().into_iter().rfind(|member| member.is(Flags::ARTIFACT) && member.alias() == Some(class))
}

/// The class's own field, or the one that it shares with its superclass.
pub(super) fn field(class: Sym) -> Option<Sym> {
    class.linearization().iter().find_map(|ancestor| ancestor.term(OUTER))
}

/// Whether nothing extends the class. All the subclasses of a local one are in sight.
pub(in crate::compiler::lower) fn is_final(class: Sym) -> bool {
    class.is_effectively_final() || class.is_local() && class.children().is_empty()
}

fn accessor_name(inner: Sym) -> Name {
    privacy::expanded_name(Name::new(OUTER), inner)
}

/// `inner` is the class itself, or one of its traits.
fn declare_accessor(class: Sym, inner: Sym, outer: Sym) -> Sym {
    let mut flags = Flags::SYNTHETIC | Flags::STABLE | Flags::ARTIFACT | Flags::EXPANDED_NAME;
    flags.set(Flags::DEFERRED, class.is_trait());
    flags.set(Flags::FINAL, target().members.outer_fields_are_own);
    let ty = match () {
        () if inner != class && target().members.outer_fields_are_own => seen_outer(class, inner, outer),
        () if inner.is_trait() => outer.own_type(),
        () => erasure::outer_type(outer),
    };
    let accessor = declare::method(accessor_name(inner), class, flags, &[], ty);
    accessor.set_alias(inner);
    class.enter(accessor)
}

/// A trait's outer instance as the class around `class` inherits it, or else as the path to the trait has it.
fn seen_outer(class: Sym, mixin: Sym, outer: Sym) -> Type {
    let inherited = class.owner().enclosing_class().and_then(|around| around.own_type().base_type(outer));
    let prefix = || class.own_type().base_type(mixin).map(Type::prefix).filter(|prefix| !prefix.is_none());
    inherited.or_else(|| prefix().map(Type::widen)).unwrap_or_else(|| outer.own_type())
}

fn declare_field(class: Sym, outer: Sym) -> Sym {
    let access =
        if target().members.outer_fields_are_own || is_final(class) { declare::PRIVATE_THIS } else { Flags::PROTECTED };
    let flags = access | Flags::SYNTHETIC | Flags::PARAM_ACCESSOR | Flags::ARTIFACT;
    class.enter(declare::value(OUTER, class, flags, erasure::outer_type(outer)))
}

/// Not if its superclass is a member of the very same instance.
fn needs_field(class: Sym) -> bool {
    let has_field = class.superclass().is_some_and(|parent| !parent.is(Flags::JAVA) && field(parent).is_some());
    let is_shared = has_field && class.owner().is_class() && class.parents()[0].prefix() == Type::this(class.owner());
    !class.is_trait() && (target().members.outer_fields_are_own || !is_shared)
}
