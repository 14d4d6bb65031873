//! Moves local methods and classes into a class; what they captured becomes a parameter or a field.
//!
//! before: `def scale(k: Int) = { def by(x: Int) = x * k; by(2) }`
//! after:  `def scale(k: Int) = by$1(2, k); private def by$1(x: Int, k$1: Int) = x * k$1`
//!
//! The parameter or field that stands for a captured variable is its *proxy*. The method is that of Johnsson, "Lambda
//! Lifting: Transforming Programs to Recursive Equations" (1985).

mod captures;
mod cells;
mod destinations;
mod lift;
mod names;
mod proxies;

use super::Phase;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::target::Lifting;
use crate::compiler::tree::{Tree, TreeKind, Unit};
use destinations::Destinations;

pub(super) const PHASE: Phase = Phase { name: "lambdalift", run, leaves: no_local_method_or_class };

/// The locals in which the typer stored arguments share their count with the proxies of variables.
fn reserve_stored_arguments(Unit { trees, fresh, .. }: &mut Unit) {
    let is_stored =
        |local: &Sym| local.kind() == SymKind::Value && local.is(Flags::SYNTHETIC) && !local.is(Flags::CASE);
    let mut stored = FreshNames::default();
    let mut count = |tree: &Tree| {
        if let Some(local) =
            tree.defined().filter(is_stored).filter(|local| local.is_local() && !local.name().ends_with("$0"))
        {
            stored.next(local.name().trim_end_matches(char::is_numeric));
        }
    };
    trees.iter().for_each(|tree| tree.walk(&mut count));
    fresh.catch_up(&stored);
}

fn run(unit: &mut Unit) -> Result<()> {
    if unit.target.typing.stores_only_effects {
        reserve_stored_arguments(unit);
    }
    let captures = captures::find(&unit.trees);
    if captures.to_rename.is_empty() {
        return Ok(());
    }
    let destinations =
        if follows_constructors() { Destinations::find(&unit.trees, &captures) } else { Destinations::default() };
    let proxy_names = names::make_unique(&captures, &mut unit.fresh);
    cells::wrap_captured_vars(&captures, &mut unit.trees);
    let proxies = proxies::Proxies::new(&captures, &proxy_names)?;
    lift::all(&mut unit.trees, &captures, &proxies, &destinations)
}

fn follows_constructors() -> bool {
    target().classes.lifting == Lifting::AfterConstructors
}

fn is_liftable(statement: &Tree) -> bool {
    matches!(*statement.kind, TreeKind::DefDef(_) | TreeKind::ClassDef(..))
}

fn no_local_method_or_class(tree: &Tree) -> bool {
    !matches!(&*tree.kind, TreeKind::Block(statements, _) if statements.iter().any(is_liftable))
}
