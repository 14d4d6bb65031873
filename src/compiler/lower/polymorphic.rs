//! Makes polymorphic functions ordinary ones.
//!
//! before: `val id = [A] => (a: A) => a; id.apply[Int](1)`
//! after:  `val id = (a: A) => a; id.asInstanceOf[Any => Any].apply(1)`

use super::Phase;
use crate::compiler::diagnostic::Result;
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::{Type, Types};

pub(super) const PHASE: Phase = Phase { name: "polymorphic", run, leaves: |tree| !is_call(tree) };

fn run(unit: &mut Unit) -> Result<()> {
    if unit.target.typing.adapts_functions {
        unit.trees.iter_mut().for_each(|tree| tree.rewrite(&mut simplify));
    }
    Ok(())
}

fn is_call(tree: &Tree) -> bool {
    matches!(&*tree.kind, TreeKind::Apply(method, _) if matches!(*method.kind, TreeKind::TypeApply(..)))
        && tree.calls("apply")
        && tree.receiver().is_some_and(|function| function.ty.polymorphic_apply().is_some())
}

fn simplify(tree: &mut Tree) {
    if let TreeKind::Function(function) = &*tree.kind
        && let Some(apply) = tree.ty.polymorphic_apply()
    {
        let params: Types = function.params.iter().map(|param| param.info()).collect();
        tree.ty = Type::function(&params, apply.info().final_result());
    } else if is_call(tree)
        && let Some(function) = tree.receiver().cloned()
        && let TreeKind::Apply(_, args) = &mut *tree.kind
    {
        let plain = Type::function(&Types::from_elem(Type::any(), args.len()), Type::any());
        *tree = function.cast(plain).call("apply", std::mem::take(args)).with_type(tree.ty).at(tree.span);
    }
}
