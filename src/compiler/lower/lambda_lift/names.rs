//! Numbers the names of what is lifted, since two blocks of one class may use the same name.

use rustc_hash::FxHashMap;

use super::captures::Captures;
use crate::compiler::lower::privacy::qualified_name;
use crate::compiler::lower::uncurry::is_lambda_body;
use crate::compiler::name::{FreshNames, Name};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::target::Lifting;

/// The name of each proxy, by its enclosure and its variable. A captured variable keeps its own name.
pub(super) type ProxyNames = FxHashMap<(Sym, Sym), Name>;

/// Renames local methods and classes.
pub(super) fn make_unique(captures: &Captures, fresh: &mut FreshNames) -> ProxyNames {
    let proxies = captures.variables.iter().flat_map(|(&enclosure, all)| all.iter().map(move |&it| (enclosure, it)));
    match target().classes.lifting {
        Lifting::BeforeConstructors => {
            let shared = number_in_one_pass(captures, fresh);
            proxies.map(|proxy| (proxy, shared[&proxy.1])).collect()
        }
        Lifting::AfterConstructors => {
            let names = proxies.map(|proxy| (proxy, fresh.next(&format!("{}$", proxy.1.name())))).collect();
            let captured = captures.all();
            captures.to_rename.iter().filter(|sym| !captured.contains(sym)).for_each(|&sym| number(sym, fresh));
            names
        }
    }
}

/// All the proxies of a variable share one name, which is returned.
fn number_in_one_pass(captures: &Captures, fresh: &mut FreshNames) -> FxHashMap<Sym, Name> {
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

/// A lambda directly inside `f` is `f$$anonfun$1`.
fn number(sym: Sym, fresh: &mut FreshNames) {
    let owner = match sym.owner() {
        owner if sym.is_class() || !is_lambda_body(sym) || !owner.is_method() => String::new(),
        owner if owner.is_constructor() => "$init$$".to_owned(),
        owner => format!("{}$", owner.name()),
    };
    // Names that differ only in `<` and `>` share a count.
    let prefix = format!("{owner}{}$", sym.name());
    let key = prefix.replace("$less", "$").replace("$greater", "$");
    sym.set_name(format!("{prefix}{}", &fresh.next(&key)[key.len()..]));
}
