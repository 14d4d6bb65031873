//! What becomes simpler once arguments are in place.

use super::arguments::Bindings;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};

/// `2 * 3` is `6`.
pub fn fold(tree: &mut Tree) {
    fold_with(tree, Tree::constant);
}

/// An expansion's result is ascribed, so it is no constant to other expansions. scalac folds it after them all.
pub fn fold_through_ascription(tree: &mut Tree) {
    fn constant(tree: &Tree) -> Option<Constant> {
        match &*tree.kind {
            TreeKind::Typed(inner) if inner.ty.widen().is_same(tree.ty.widen()) => constant(inner),
            _ => tree.constant(),
        }
    }
    fold_with(tree, constant);
    if let TreeKind::If(condition, ..) = &mut *tree.kind
        && let Some(value) = constant(condition)
    {
        *condition = Tree::literal(value, condition.span);
    }
}

fn fold_with(tree: &mut Tree, constant: fn(&Tree) -> Option<Constant>) {
    let folded = || match &*tree.kind {
        TreeKind::Select(operand, operator) if !tree.ty.is_method() => constant(operand)?.fold_unary(operator.name()),
        TreeKind::Apply(function, args) => match (&*function.kind, &args[..]) {
            (TreeKind::Select(left, operator), [right]) => {
                constant(left)?.fold_binary(operator.name(), constant(right)?)
            }
            _ => None,
        },
        _ => None,
    };
    if let Some(value) = folded() {
        *tree = Tree::literal(value, tree.span);
    }
}

/// `(x => x + 1)(a)` is `a + 1`, or `{ val x = a; x + 1 }`. Returns whether `tree` was such a call.
pub fn apply_literal(tree: &mut Tree, owner: Sym) -> Result<bool> {
    let Some(TreeKind::Function(function)) = tree.receiver().map(|it| &*it.kind) else { return Ok(false) };
    if !matches!(*tree.kind, TreeKind::Apply(..))
        || !tree.calls("apply")
        || tree.receiver().and_then(|it| it.ty.as_function()).is_none()
    {
        return Ok(false);
    }
    let mut bindings = Bindings::new(owner);
    for (&param, arg) in function.params.iter().zip(tree.arguments()) {
        match arg.constant().is_some() || arg.is_path() && !arg.symbol().is_some_and(|sym| sym.is(Flags::LAZY)) {
            true => bindings.substitute(param, arg.clone()),
            false => bindings.evaluate(param, param.name(), arg.clone()),
        }
    }
    let body = bindings.instantiate(&function.body, |_| {})?;
    *tree = bindings.around(body)?;
    Ok(true)
}
