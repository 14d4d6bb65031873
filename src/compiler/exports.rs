//! What a later compilation sees of this one. It must be what scalac would read from the class files.

use super::inlining;
use super::symbols::{Flags, Sym, target};
use super::tree::{Tree, TreeKind, Unit};

/// The top-level definitions of one compilation. They belong to the thread that compiled them.
pub struct Exports {
    pub(super) symbols: Vec<Sym>,
    pub(super) inline_bodies: inlining::Bodies,
}

pub(super) fn top_level(units: &[Unit]) -> Vec<Sym> {
    let defined = units.iter().flat_map(|unit| &unit.trees).filter_map(Tree::defined);
    defined.map(|class| class.module().unwrap_or(class)).collect()
}

/// The traits that need no initialising to one who reads their TASTy, with the flags that say so.
///
/// A trait with an extension method or a lazy value has an `$init$`, which only the classes compiled with it call.
pub(super) fn inert_traits(units: &[Unit]) -> Vec<(Sym, Flags)> {
    let mut traits = Vec::new();
    let trees = units.iter().flat_map(|unit| &unit.trees).filter(|_| target().library.newest_tasty.is_some());
    for tree in trees {
        tree.walk(&mut |tree| match &*tree.kind {
            TreeKind::ClassDef(class, body) if class.is_trait() => {
                traits.push((*class, body.iter().map(inertness).fold(INERT, Flags::intersection)));
            }
            _ => {}
        });
    }
    traits
}

const INERT: Flags = Flags::NO_INITS.union(Flags::INTERFACE);

fn inertness(member: &Tree) -> Flags {
    match (&*member.kind, member.defined()) {
        (TreeKind::Import(_) | TreeKind::Empty, _) => INERT,
        (_, None) => Flags::empty(),
        (_, Some(sym)) if sym.module_class().is_module_class() => Flags::NO_INITS,
        (_, Some(sym)) if sym.is_type() || sym.is_constructor() || sym.is(Flags::DEFERRED) => INERT,
        (TreeKind::ValDef(sym, _), _) if !sym.is(Flags::LAZY) => Flags::empty(),
        _ => Flags::NO_INITS,
    }
}
