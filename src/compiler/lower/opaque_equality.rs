//! Compares the values of an opaque type as values of the type behind it, so that numbers are not boxed.
//!
//! before: `(a: Meters).==(b: Any)`
//! after:  `(a: Double).==(b: Double)`

use super::Phase;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, target};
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
                && left.ty.is_opaque()
            {
                *tree = left.take().call(&operator.name(), std::mem::take(args)).at(tree.span);
            }
        }
        // The hash is chosen while the type is still opaque.
        ("$hash$hash", TreeKind::Select(value, _)) if value.ty.is_opaque() => {
            *value = value.take().ascribed(Type::any())
        }
        _ => {}
    }
}
