//! `inline if`, whose condition must be a constant by the time that it is expanded, and the mark of an `inline match`.
//!
//! The condition or the scrutinee is wrapped in a call of an `inline` method of our own, so the demand travels with the body.

use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::declare;
use crate::compiler::symbols::{Flags, universe};
use crate::compiler::tree::{Match, Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub const MARK: &str = "<inline if>";
pub const MATCH_MARK: &str = "<inline match>";

pub fn mark(Unit { trees, inline_ifs, .. }: &mut Unit) {
    trees.iter_mut().for_each(|tree| mark_in(tree, inline_ifs));
}

pub fn mark_in(tree: &mut Tree, marked: &[Span]) {
    tree.rewrite(&mut |tree| {
        let is_marked = tree.is_inline_choice(marked);
        let (name, flags, operand) = match &mut *tree.kind {
            TreeKind::If(condition, ..) if is_marked => (MARK, Flags::INLINE, condition),
            TreeKind::Match(Match { selector, .. }) if is_marked => (MATCH_MARK, Flags::empty(), selector),
            _ => return,
        };
        let marker = declare::method(name, universe().root, flags, &[Type::any()], operand.ty.widen());
        *operand = Tree::ident(marker, operand.span).apply(vec![operand.take()]);
    });
}

impl Tree {
    /// Whether this is an `inline if` or an `inline match`. `marked` are the tokens that follow such an `inline`.
    pub fn is_inline_choice(&self, marked: &[Span]) -> bool {
        let start = match &*self.kind {
            TreeKind::If(..) => self.span.start,
            TreeKind::Match(matched) => self.span.start.min(matched.selector.span.start),
            _ => return false,
        };
        marked.iter().any(|token| (token.file, token.start) == (self.span.file, start))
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
