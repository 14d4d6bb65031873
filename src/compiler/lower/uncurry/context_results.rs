//! A method that gives a context function takes that function's parameters itself.
//!
//! before: `def depth: Config ?=> Int = (c: Config) ?=> c.depth` and `depth.apply(config)`
//! after:  `def depth(c: Config): Int = c.depth` and `depth(config)`

use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::erasure;

pub(super) fn take_params(method: &mut DefDef, span: Span) -> Result<()> {
    for _ in erasure::context_results(method.sym).0 {
        let mut body = without_wrapping(method.body.take());
        let params = match &mut *body.kind {
            TreeKind::Function(function) => {
                method.body = function.body.take();
                method.body.give_locals_to(method.sym);
                std::mem::take(&mut function.params)
            }
            _ => return Err(Diagnostic::unsupported(span, "this way of giving a context function")),
        };
        params.iter().for_each(|param| param.set_owner(method.sym));
        method.params.push(params);
    }
    Ok(())
}

fn without_wrapping(mut tree: Tree) -> Tree {
    match &mut *tree.kind {
        TreeKind::Typed(inner) => without_wrapping(inner.take()),
        TreeKind::Block(statements, inner) if statements.is_empty() => without_wrapping(inner.take()),
        _ => tree,
    }
}

/// Drops the `.apply` from `call.apply`, if the method that is called takes the arguments that follow.
pub(super) fn merge_call(function: &mut Tree) {
    if let TreeKind::Select(call, _) = &mut *function.kind
        && lists_to_come(call).is_some_and(|count| count > 0)
    {
        *function = call.take();
    }
}

fn lists_to_come(call: &Tree) -> Option<usize> {
    match call.receiver().filter(|it| erasure::is_context_function(it.ty)) {
        Some(function) => lists_to_come(function)?.checked_sub(1),
        None => Some(erasure::context_results(call.symbol()?).0.len()),
    }
}
