//! Compares the values of an opaque type as values of the type behind it, so that numbers are not boxed.
//!
//! before: `(a: Meters).==(b: Any)`
//! after:  `(a: Double).==(b: Double)`

use super::Phase;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, target, universe};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase = Phase { name: "elimopaque", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if target().members.has_opaque_types {
        unit.trees.iter_mut().for_each(|tree| tree.rewrite(&mut resolve_again));
    }
    Ok(())
}

fn resolve_again(tree: &mut Tree) {
    let Some(operator) = tree.symbol().filter(|operator| operator.is(Flags::BUILTIN)) else { return };
    match (operator.name().as_str(), &mut *tree.kind) {
        ("$eq$eq" | "$bang$eq", TreeKind::Apply(function, args)) => {
            if let TreeKind::Select(left, _) = &mut *function.kind
                && is_opaque(left.ty)
            {
                *tree = left.take().call(&operator.name(), std::mem::take(args)).at(tree.span);
            }
        }
        // The hash is chosen while the type is still opaque.
        ("$hash$hash", TreeKind::Select(value, _)) if is_opaque(value.ty) => {
            *value = value.take().ascribed(Type::any())
        }
        _ => {}
    }
}

/// Lowering sees through every opaque type, so this looks from outside all of them.
pub(super) fn is_opaque(ty: Type) -> bool {
    let viewpoint = universe().viewpoint.replace(Some(universe().root));
    let name = ty.plain().symbol();
    universe().viewpoint.set(viewpoint);
    name.is_some_and(|name| name.is(Flags::OPAQUE))
}
