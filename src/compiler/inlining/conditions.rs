//! `inline if`, whose condition must be a constant by the time that it is expanded.
//!
//! The condition is wrapped in a call of an `inline` method of our own, so the demand travels with the body.

use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::declare;
use crate::compiler::symbols::{Flags, universe};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub const MARK: &str = "<inline if>";

pub fn mark(Unit { trees, inline_ifs, .. }: &mut Unit) {
    let marker = declare::method(MARK, universe().root, Flags::INLINE, &[Type::boolean()], Type::boolean());
    for tree in trees {
        tree.rewrite(&mut |tree| {
            if let TreeKind::If(condition, ..) = &mut *tree.kind
                && inline_ifs.iter().any(|keyword| keyword.start == tree.span.start)
            {
                *condition = Tree::ident(marker, condition.span).apply(vec![condition.take()]);
            }
        });
    }
}

/// The constant that a marked condition has become, `depth` expansions deep.
pub fn reduce(marked: &Tree, depth: u32) -> Result<Tree> {
    let condition = marked.arguments()[0];
    let error = |message| Err(Diagnostic::error("inline", marked.span, message));
    match condition.constant() {
        _ if depth == 0 => error("`inline if` can be used only in an `inline` method"),
        Some(_) => Ok(condition.clone()),
        None if condition.any(&mut |part| matches!(*part.kind, TreeKind::Typed(_))) => {
            Err(Diagnostic::unsupported(marked.span, "an `inline if` that tests the result of an `inline` method"))
        }
        None => error("the condition of this `inline if` is not a constant where the method is called"),
    }
}
