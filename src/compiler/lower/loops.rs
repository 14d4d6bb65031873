//! Turns loops into jumps.
//!
//! before: `while (i < n) step()`
//! after:  `while$1() { if (i < n) { step(); while$1() } else () }`

use super::Phase;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase =
    Phase { name: "loops", run, leaves: |tree| is_kept() || !matches!(*tree.kind, TreeKind::While { .. }) };

/// Some targets emit loops as they are.
fn is_kept() -> bool {
    target().codegen.has_structured_jumps
}

fn run(unit: &mut Unit) -> Result<()> {
    if is_kept() {
        return Ok(());
    }
    let Unit { trees, fresh, .. } = unit;
    Tree::rewrite_owned(trees, &mut |tree, owner| {
        expand(tree, owner, fresh);
        Ok(())
    })
}

fn expand(tree: &mut Tree, owner: Sym, fresh: &mut FreshNames) {
    let span = tree.span;
    let TreeKind::While { condition, body, tests_first } = &mut *tree.kind else { return };
    let name = fresh.next(if *tests_first { "while$" } else { "doWhile$" });
    let label = Sym::new(SymKind::Label, name, owner, Flags::empty()).with_info(Type::method(&[], Type::unit()));
    let again = Tree::jump(label, Vec::new(), span);
    let mut if_condition = |then| Tree::if_else(condition.take(), then, Tree::unit(span), Type::unit());
    let iteration = match tests_first {
        true => if_condition(Tree::block(vec![body.take()], again)),
        false => Tree::block(vec![body.take()], if_condition(again)),
    };
    *tree = Tree::label(label, Vec::new(), iteration).at(span);
}
