//! Numbers the names of what is lifted, since two blocks of one class may use the same name.

use rustc_hash::FxHashMap;

use super::captures::Captures;
use crate::compiler::lower::privacy::qualified_name;
use crate::compiler::name::{FreshNames, Name};
use crate::compiler::symbols::{Flags, Sym};

/// Renames local methods and classes. A captured variable keeps its name: the one for its proxies is returned.
pub(super) fn make_unique(captures: &Captures, fresh: &mut FreshNames) -> FxHashMap<Sym, Name> {
    let captured = captures.all();
    let mut proxy_names = FxHashMap::default();
    for &sym in &captures.to_rename {
        let name = fresh.next(&prefix(sym));
        if captured.contains(&sym) {
            proxy_names.insert(sym, name);
        } else if let Some(class) = sym.enclosing_class().filter(|_| captures.called_from_inner_class.contains(&sym)) {
            // It will be public, so it must not clash with what a subclass lifts.
            sym.set_name(format!("{}$${name}", not_anonymous(&qualified_name(class))));
        } else {
            sym.set_name(name);
        }
    }
    proxy_names
}

/// A function that is a class, such as a partial function, is named after the method that makes it.
fn prefix(sym: Sym) -> String {
    let is_function_class = sym.is_class() && sym.is(Flags::SYNTHETIC) && sym.name().starts_with("$anonfun");
    if is_function_class && sym.owner().is_method() {
        format!("{}${}$", sym.name(), not_anonymous(&Name::encode(&sym.owner().name())))
    } else {
        format!("{}$", sym.name())
    }
}

/// The text `$anon` in a name is what marks a class as anonymous.
fn not_anonymous(name: &str) -> String {
    name.replace("$anon", "$nestedInanon")
}
