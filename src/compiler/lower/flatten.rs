//! Moves nested classes to the top level, as the JVM has them.
//!
//! before: `class A { class B }`
//! after:  `class A; class A$B`
//!
//! Only the trees move. A symbol keeps its owner, from which its binary name and `InnerClasses` follow.

use super::Phase;
use crate::compiler::diagnostic::Result;
use crate::compiler::tree::{Tree, TreeKind, Unit};

pub(super) const PHASE: Phase = Phase { name: "flatten", run, leaves: no_nested_class };

fn run(unit: &mut Unit) -> Result<()> {
    let mut nested = Vec::new();
    unit.trees.retain(is_class);
    unit.trees.iter_mut().for_each(|class| extract_nested(class, &mut nested));
    unit.trees.append(&mut nested);
    Ok(())
}

/// Each class comes before those inside it.
fn extract_nested(class: &mut Tree, flat: &mut Vec<Tree>) {
    let TreeKind::ClassDef(_, members) = &mut *class.kind else { return };
    for mut inner in members.extract_if(.., |member| is_class(member)) {
        let place = flat.len();
        flat.push(Tree::empty());
        extract_nested(&mut inner, flat);
        flat[place] = inner;
    }
}

fn is_class(tree: &Tree) -> bool {
    matches!(*tree.kind, TreeKind::ClassDef(..))
}

fn no_nested_class(tree: &Tree) -> bool {
    !matches!(&*tree.kind, TreeKind::ClassDef(_, members) if members.iter().any(is_class))
}
