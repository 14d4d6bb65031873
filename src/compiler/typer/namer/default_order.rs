//! Where Scala 2 puts the methods that compute default arguments: it finds their owners by name alone.
//!
//! before: `def greet(n: Int = 1); def greet$default$1; def g`
//! after:  `def greet(n: Int = 1); def g; def greet$default$1`

use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::Tree;

/// Moves each getter behind the last `def` whose name begins its own, or else behind all that the author wrote.
pub(in crate::compiler::typer) fn place_default_getters(statements: &mut Vec<Tree>) {
    let is_getter = |sym: &Sym| sym.is(Flags::DEFAULT) && sym.is_method() && !sym.name().starts_with("$lessinit");
    let getters: Vec<Sym> = statements.iter().filter_map(|it| it.defined()).filter(is_getter).collect();
    for getter in getters.into_iter().filter(|_| target().typing.places_defaults_by_name) {
        let name = getter.name().decode();
        let is_written = |sym: Sym| sym.is_method() && !sym.is(Flags::ACCESSOR | Flags::SYNTHETIC);
        let host = statements
            .iter()
            .rposition(|it| it.defined().is_some_and(|sym| is_written(sym) && name.starts_with(sym.name().as_str())));
        let last = || statements.iter().rposition(|it| it.defined().is_none_or(|sym| !sym.is(Flags::SYNTHETIC)));
        let Some(host) = host.or_else(|| last().filter(|_| name != getter.name().as_str())) else { continue };
        let own = statements.iter().position(|it| it.defined() == Some(getter)).expect("it was found there");
        let tree = statements.remove(own);
        let start = host + usize::from(own > host);
        let precedes = |other: Sym| is_getter(&other) && other.name() < getter.name();
        let earlier = statements[start..].iter().take_while(|it| it.defined().is_some_and(precedes)).count();
        statements.insert(start + earlier, tree);
    }
}
