//! What becomes simpler once arguments are in place.

use super::arguments::Bindings;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::TypeKind;

/// `2 * 3` is `6`.
pub fn fold(tree: &mut Tree) {
    fold_with(tree, |operand| match &*operand.kind {
        TreeKind::Block(statements, argument) if statements.is_empty() => argument.constant(),
        TreeKind::Ident(_) if let TypeKind::Constant(value) = operand.ty.kind() => Some(value),
        _ => operand.constant().filter(|_| operand.ty.is_singleton()),
    });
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
    // A function that is applied at once is reduced later, as if it had no ascription.
    if let TreeKind::Typed(inner) = &mut *tree.kind
        && matches!(*inner.last_expression().kind, TreeKind::Function(_))
        && inner.ty.widen().is_same(tree.ty.widen())
    {
        *tree = inner.take();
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

/// The literal may be the result of a block, as an expansion often is.
pub fn applies_literal(tree: &Tree) -> bool {
    let is_literal = |it: &Tree| {
        matches!(*it.kind, TreeKind::Function(_)) && it.ty.as_function().or(it.ty.as_context_function()).is_some()
    };
    matches!(*tree.kind, TreeKind::Apply(..))
        && tree.calls("apply")
        && tree.receiver().map(Tree::last_expression).is_some_and(is_literal)
}

/// `(x => x + 1)(a)` is `a + 1`, or `{ val x = a; x + 1 }`.
pub fn apply_literal(tree: &Tree, owner: Sym) -> Result<Tree> {
    tree.receiver().map_or_else(|| Ok(tree.clone()), |function| apply(function, &tree.arguments(), owner))
}

fn apply(function: &Tree, args: &[&Tree], owner: Sym) -> Result<Tree> {
    let function = match &*function.kind {
        TreeKind::Block(statements, result) => return Ok(Tree::block(statements.clone(), apply(result, args, owner)?)),
        TreeKind::Function(function) => function,
        _ => unreachable!("the caller found a literal"),
    };
    if function.params.iter().any(|param| matches!(param.info().kind(), TypeKind::ByName(_))) {
        return Err(Diagnostic::unsupported(function.body.span, "an inlined function with a by-name parameter"));
    }
    let mut bindings = Bindings::new(owner);
    for (&param, &arg) in function.params.iter().zip(args) {
        match arg.constant().is_some()
            || matches!(*arg.kind, TreeKind::Ident(sym) if sym.is_local() && sym.name() != "$this" && sym.is_stable() && !sym.is(Flags::LAZY))
        {
            true => bindings.substitute(param, arg.clone()),
            false => bindings.evaluate(param, param.name(), arg.clone()),
        }
    }
    let body = bindings.instantiate(&function.body, |_| {})?;
    let reduced = bindings.around(body)?;
    // The functions in an argument were named before its local was made, as those in a scrutinee are.
    let holds_function = |local: &&Tree| local.any(&mut |part| matches!(*part.kind, TreeKind::Function(_)));
    let is_argument = |local: &Sym| function.params.iter().any(|param| param.name() == local.name());
    if let TreeKind::Block(locals, _) = &*reduced.kind {
        locals
            .iter()
            .filter(holds_function)
            .filter_map(Tree::defined)
            .filter(is_argument)
            .for_each(|it| it.add_flags(Flags::CASE));
    }
    Ok(reduced)
}
