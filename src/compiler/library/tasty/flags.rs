//! The flags of a definition: its modifiers, and what follows from its shape.

use super::tree::{Node, tag};
use crate::compiler::symbols::{Flags, SymKind};

const MODIFIERS: [(u8, Flags); 27] = [
    (tag::PRIVATE, Flags::PRIVATE),
    (8, Flags::PROTECTED),
    (9, Flags::ABSTRACT),
    (10, Flags::FINAL),
    (11, Flags::SEALED),
    (12, Flags::CASE),
    (13, Flags::IMPLICIT),
    (tag::LAZY, Flags::LAZY),
    (15, Flags::OVERRIDE),
    (tag::INLINE, Flags::INLINE),
    (20, Flags::TRAIT.union(Flags::ABSTRACT)),
    (21, Flags::ENUM),
    (22, Flags::THIS_ONLY),
    (23, Flags::SYNTHETIC),
    (24, Flags::ARTIFACT),
    (25, Flags::MUTABLE),
    (26, Flags::ACCESSOR),
    (27, Flags::CASE_ACCESSOR),
    (tag::COVARIANT, Flags::COVARIANT),
    (tag::CONTRAVARIANT, Flags::CONTRAVARIANT),
    (31, Flags::DEFAULT),
    (33, Flags::MACRO),
    (35, Flags::OPAQUE),
    (36, Flags::EXTENSION),
    (37, Flags::GIVEN.union(Flags::IMPLICIT)),
    (39, Flags::EXPORTED),
    (42, Flags::TRANSPARENT),
];

pub fn of_modifiers<'a>(modifiers: impl Iterator<Item = Node<'a>>) -> Flags {
    let meaning = |modifier: Node| match modifier.tag {
        tag::PROTECTED_IN => Some(Flags::PROTECTED),
        tag => MODIFIERS.iter().find(|(known, _)| *known == tag).map(|&(_, flags)| flags),
    };
    modifiers.filter_map(meaning).collect()
}

/// `in_class` is `Some` for a member, and says whether that class is a trait.
pub fn classify(node: Node, name: &str, in_class: Option<bool>) -> Option<(SymKind, Flags)> {
    let flags = of_modifiers(node.modifiers());
    Some(match (node.tag, in_class) {
        (tag::TYPE_PARAM, _) => (SymKind::TypeParam, flags & (Flags::COVARIANT | Flags::CONTRAVARIANT)),
        (tag::TYPE, _) => classify_type(node.first()?, flags)?,
        (tag::PARAM, None) => (SymKind::Value, flags | Flags::PARAM),
        (tag::VAL, None) => (SymKind::Value, flags),
        (tag::PARAM, Some(in_trait)) => value(flags | Flags::PARAM_ACCESSOR, in_trait),
        (tag::VAL, Some(in_trait)) => value(with_deferred(node, flags), in_trait),
        (tag::DEF, _) => (SymKind::Method, of_method(node, name, flags)),
        _ => return None,
    })
}

fn classify_type(right_side: Node, flags: Flags) -> Option<(SymKind, Flags)> {
    if right_side.tag == tag::TEMPLATE {
        return Some((SymKind::Class, (flags - Flags::OPAQUE) | of_template(right_side, flags.contains(Flags::TRAIT))));
    }
    let mut body = right_side.unshared()?;
    while body.tag == tag::LAMBDA_TREE {
        body = body.parts().last()?;
    }
    let body = body.unshared()?;
    let is_bounded = matches!(body.tag, tag::BOUNDS | tag::BOUNDS_TREE) && body.parts().count() > 1;
    Some(match () {
        () if flags.contains(Flags::OPAQUE) => (SymKind::AbstractType, flags),
        () if body.tag == tag::MATCH_TREE => (SymKind::AbstractType, flags | Flags::COMPUTED),
        () if is_bounded => (SymKind::AbstractType, flags | Flags::DEFERRED),
        () => (SymKind::Alias, flags),
    })
}

fn value(flags: Flags, in_trait: bool) -> (SymKind, Flags) {
    let flags = flags - Flags::DEFAULT;
    if flags.contains(Flags::PRIVATE | Flags::THIS_ONLY) && !in_trait && !flags.contains(Flags::LAZY) {
        return (SymKind::Value, flags);
    }
    (
        SymKind::Method,
        flags | Flags::ACCESSOR | if flags.contains(Flags::MUTABLE) { Flags::empty() } else { Flags::STABLE },
    )
}

fn of_method(node: Node, name: &str, flags: Flags) -> Flags {
    let has_implied_body = name == "<init>" || node.has(tag::PARAM_SETTER);
    let mut flags = if has_implied_body { flags } else { with_deferred(node, flags) } - Flags::MUTABLE;
    flags.set(Flags::CASE, flags.contains(Flags::SYNTHETIC) && matches!(name, "apply" | "unapply"));
    flags.set(Flags::DEFAULT, name.contains("$default$"));
    flags.set(Flags::SUPER_ACCESSOR | Flags::EXPANDED_NAME, name.contains("$$super$"));
    flags
}

fn with_deferred(node: Node, mut flags: Flags) -> Flags {
    if flags.contains(Flags::ABSTRACT | Flags::OVERRIDE) {
        flags = (flags - Flags::ABSTRACT - Flags::OVERRIDE) | Flags::ABSTRACT_OVERRIDE;
    }
    flags.set(Flags::DEFERRED, !has_body(node));
    flags
}

fn has_body(node: Node) -> bool {
    node.type_and_body().count() > 1
}

/// Whether a class needs no initialising, and whether it has nothing concrete at all.
fn of_template(template: Node, is_trait: bool) -> Flags {
    let mut flags = Flags::NO_INITS | Flags::INTERFACE;
    let mut is_in_body = false;
    for part in template.parts() {
        flags -= match part.tag {
            tag::PARAM if is_trait => Flags::all(),
            tag::PARAM => Flags::INTERFACE,
            tag::DEF if !std::mem::replace(&mut is_in_body, true) => Flags::empty(),
            _ if !is_in_body => Flags::empty(),
            tag::DEF | tag::VAL if !has_body(part) => Flags::empty(),
            tag::VAL if !part.has(tag::LAZY) && !part.has(tag::OBJECT) => Flags::all(),
            tag::DEF | tag::VAL => Flags::INTERFACE,
            tag::TYPE | tag::IMPORT | tag::EXPORT => Flags::empty(),
            _ => Flags::all(),
        };
    }
    flags
}
