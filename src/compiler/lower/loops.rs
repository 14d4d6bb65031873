//! Turns loops into jumps.
//!
//! before: `while (i < n) step()`
//! after:  `while$1() { if (i < n) { step(); while$1() } else () }`

use super::Phase;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase =
    Phase { name: "loops", run, leaves: |tree| !matches!(*tree.kind, TreeKind::While { .. }) };

fn run(unit: &mut Unit) -> Result<()> {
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
