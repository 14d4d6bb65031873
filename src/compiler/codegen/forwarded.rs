//! Which methods of an object get static forwarders, on targets that choose among the members of the finished class.

use rustc_hash::FxHashSet;

use super::names::{is_trait_initializer, parameter_types, result_type};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::Unit;
use crate::compiler::types::Type;

/// Sorted by name, and overloads by the simple names of their parameters' and results' types. Each says whether it is
/// synthetic.
pub fn sorted_by_name(object: Sym, unit: &Unit) -> Vec<(Sym, bool)> {
    let mut seen = FxHashSet::default();
    let ancestors = object.linearization().iter().filter(|class| class.builtin().is_none());
    let members =
        ancestors.flat_map(|class| class.decls()).filter(|&member| is_public_method(member) && is_known(member, unit));
    let mut methods: Vec<_> = members
        .filter(|method| !method.is(Flags::DEFERRED))
        .filter(|&method| {
            seen.insert((method.name(), parameter_types(method).collect::<Vec<_>>(), result_type(method)))
        })
        .filter_map(|method| match method.is(Flags::BRIDGE) {
            true => Some((bridged(method)?, true)),
            false => Some((method, is_trait_setter(method))),
        })
        .filter(|(method, _)| !method.is(Flags::DEFERRED))
        .collect();
    methods.sort_by_cached_key(|&(method, _)| {
        (name_key(method), parameter_types(method).map(type_key).collect::<Vec<_>>(), type_key(result_type(method)))
    });
    methods
}

/// scalac knows a class's copies of its traits' accessors only while it compiles that class.
fn is_known(member: Sym, unit: &Unit) -> bool {
    !member.is(Flags::MIXED_IN) || unit.trees.iter().any(|class| class.defined() == Some(member.owner()))
}

pub fn is_trait_setter(method: Sym) -> bool {
    method.name().contains("$_setter_$")
}

fn is_public_method(member: Sym) -> bool {
    let hidden = Flags::PRIVATE | Flags::STATIC | Flags::LIFTED;
    let is_internal = match member.is(Flags::SUPER_ACCESSOR) {
        true => member.name().contains("$$super$"),
        false => member.is(Flags::EXPANDED_NAME | Flags::PROTECTED) && !is_trait_setter(member),
    };
    let is_erased =
        member.is(Flags::MACRO | Flags::INLINE) && member.overridden().iter().all(|other| other.is(Flags::INLINE));
    let is_initializer = member.is_constructor() || is_trait_initializer(member);
    member.is_method() && !member.is(hidden) && !is_internal && !is_erased && !is_initializer
}

/// The inherited method whose descriptor a bridge has.
fn bridged(bridge: Sym) -> Option<Sym> {
    let namesakes = bridge.owner().linearization()[1..].iter().flat_map(|class| class.decls_named(bridge.name()));
    let has_descriptor = |other: &Sym| {
        other.is_method()
            && parameter_types(*other).eq(parameter_types(bridge))
            && result_type(*other) == result_type(bridge)
    };
    namesakes.into_iter().find(has_descriptor).filter(|other| other.owner().builtin().is_none())
}

/// Names that an author can write come first, then those derived from them, kind by kind.
fn name_key(method: Sym) -> (u8, usize, String) {
    let name = method.name().decode();
    if let Some((owner, value)) = name.split_once("$_setter_$") {
        let holder = value.rsplit_once("$$$").and_then(|(_, number)| number.trim_end_matches("_=").parse().ok());
        return (7, holder.unwrap_or_default(), format!("{value} {owner}"));
    }
    if let Some(number) = name.strip_prefix("_$").and_then(|number| number.parse().ok()) {
        return (1, number, String::new());
    }
    let original = name.strip_suffix("$extension");
    let default = original.unwrap_or(&name).rsplit_once("$default$");
    let (base, index) =
        default.map_or((original.unwrap_or(&name), 0), |(base, index)| (base, index.parse().unwrap_or_default()));
    let kind = match () {
        () if original.is_some() => 6,
        () if name.starts_with("protected$") => 5,
        () if name.starts_with("inline$") => 4,
        () if method.is(Flags::SUPER_ACCESSOR) => 3,
        () if default.is_some() => 2,
        () if method.is_pattern_holder() => 1,
        () => 0,
    };
    (kind, index, base.strip_prefix("super$").unwrap_or(base).to_owned())
}

fn type_key(ty: Type) -> (bool, String) {
    match (ty.array_element(), ty.class()) {
        (Some(element), _) => (type_key(element).0, type_key(element).1 + "[]"),
        (_, class) => class.map(|class| (!class.owner().is_empty_package(), class.name().decode())).unwrap_or_default(),
    }
}
