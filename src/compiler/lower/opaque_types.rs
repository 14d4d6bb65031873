//! Compares the values of an opaque type as values of the type behind it, so that numbers are not boxed.
//!
//! before: `(a: Meters).==(b: Any)`
//! after:  `(a: Double).==(b: Double)`

use super::Phase;
use super::erased::same_descriptor;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::{Type, erasure};

pub(super) const PHASE: Phase = Phase { name: "elimopaque", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if !target().members.has_opaque_types {
        return Ok(());
    }
    Tree::rewrite_owned(&mut unit.trees, &mut |tree, _| {
        resolve_again(tree);
        decline_narrower_member(tree)
    })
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

/// scalac looks a member of the bound up again only if some later phase happens to rebuild the receiver.
fn decline_narrower_member(tree: &Tree) -> Result<()> {
    let TreeKind::Select(value, member) = &*tree.kind else { return Ok(()) };
    let is_narrower = |other: &Sym| {
        other.overridden().contains(member) && !same_descriptor(erasure::signature(*other), erasure::signature(*member))
    };
    let is_computed = !matches!(*value.kind, TreeKind::Ident(_))
        && !value.receiver().is_some_and(|it| it.is_path() && value.arguments().is_empty());
    match is_computed && value.ty.is_opaque() && value.ty.members(member.name()).iter().any(is_narrower) {
        true => Err(Diagnostic::unsupported(tree.span, "a member of an opaque type's bound on a value with no name")),
        false => Ok(()),
    }
}
