//! Opens up private members. Each takes its owner's name, so that it overrides nothing: `x` of `p.C` is `p$C$$x`.

use super::super_arguments::is_thunk;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};

pub(super) fn make_not_private(member: Sym) {
    if member.is(Flags::PRIVATE) {
        member.remove_flags(Flags::PRIVATE | Flags::THIS_ONLY);
        if !member.is_constructor() && !member.is_module() {
            expand_name(member, member.owner());
        }
    }
}

/// Renames a member after `base`, and with it the field behind it.
pub(super) fn expand_name(member: Sym, base: Sym) {
    for sym in renamed_with(member).into_iter().chain([member]) {
        if !sym.is(Flags::EXPANDED_NAME) {
            sym.set_name(expanded_name(sym.name(), base));
            sym.add_flags(Flags::EXPANDED_NAME);
        }
    }
}

pub(super) fn expanded_name(name: Name, base: Sym) -> Name {
    Name::new(&format!("{}$${name}", qualified_name(base)))
}

/// The setter through which a trait initializes a `val`.
pub(super) fn trait_setter_name(owner: Sym, getter: Name) -> Name {
    Name::new(&format!("{}$_setter_${}", qualified_name(owner), field_name(getter).setter()))
}

/// The holder of a trait's pattern, `T$$$1$`, loses its last `$` in the names of its field and its setter.
pub(super) fn field_name(getter: Name) -> Name {
    let is_holder = |stem: &&str| stem.rsplit_once("$$$").is_some_and(|(_, number)| number.parse::<u32>().is_ok());
    getter.strip_suffix('$').filter(is_holder).map_or(getter, Name::new)
}

/// The name of a getter, given that or its setter's.
pub(super) fn property_name(accessor: Sym) -> Name {
    let name = accessor.name();
    name.strip_suffix("_$eq").filter(|_| accessor.is_setter()).map_or(name, Name::new)
}

/// A trait's field goes before a private namesake of the class's own.
pub(super) fn field_named(class: Sym, name: Name) -> Option<Sym> {
    let fields =
        class.decls_named(name).into_iter().filter(|sym| sym.is_term() && !sym.is_method() && !sym.is_module());
    fields.min_by_key(|field| !field.is(Flags::MIXED_IN))
}

fn renamed_with(member: Sym) -> Vec<Sym> {
    let (class, name) = (member.owner(), property_name(member));
    let takes_field = member.is(Flags::ACCESSOR) && !target().members.private_values_need_no_getter;
    let Some(field) = field_named(class, name).filter(|_| takes_field) else { return Vec::new() };
    let mut group = vec![field];
    if target().members.renames_accessors_together {
        let namesakes = [name, name.setter()].into_iter().flat_map(|name| class.decls_named(name));
        group.extend(namesakes.filter(|sym| sym.is(Flags::ACCESSOR)));
    }
    group
}

/// Packages and classes count. Methods do not, nor does a package object around a class.
pub(super) fn qualified_name(class: Sym) -> String {
    if target().members.expanded_names_show_nesting {
        // A pattern names an outer accessor before by-name arguments become methods.
        return nested_name(class, !class.is(Flags::OUTER_COMPARED)) + if class.is_module_class() { "$" } else { "" };
    }
    let is_named = |owner: &Sym| match owner.is_package() {
        true => !owner.is_root() && !owner.is_empty_package(),
        false => owner.is_class() && (*owner == class || owner.name() != "package"),
    };
    let mut names: Vec<_> = class.owners().filter(is_named).map(|owner| owner.name().as_str()).collect();
    names.reverse();
    names.join("$")
}

fn nested_name(sym: Sym, counts_thunks: bool) -> String {
    let terms: Vec<_> = sym.owner().owners().take_while(|owner| !owner.is_class() && !owner.is_package()).collect();
    let host = sym.owner().owners().nth(terms.len()).filter(|host| !host.is_root() && !host.is_empty_package());
    let prefix = host.map(|host| nested_name(host, counts_thunks) + "$").unwrap_or_default();
    let depth = terms.into_iter().filter(|&term| counts_thunks || !is_thunk(term)).count();
    format!("{prefix}{}{}", "_$".repeat(depth), sym.name())
}
