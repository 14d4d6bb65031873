//! Puts each object after its class, on the targets where that decides the numbers of what is lifted out of them.
//!
//! before: `object A { … }; class A { … }`
//! after:  `class A { … }; object A { … }`

use super::Phase;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::target;
use crate::compiler::tree::{Tree, TreeKind, Unit};

pub(super) const PHASE: Phase = Phase { name: "companions", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    let mut reorder_inside = |tree: &mut Tree| {
        if let TreeKind::ClassDef(_, statements) | TreeKind::Block(statements, _) = &mut *tree.kind {
            reorder(statements);
        }
    };
    if target().classes.companions_follow_classes {
        unit.trees.iter_mut().for_each(|tree| tree.rewrite(&mut reorder_inside));
        reorder(&mut unit.trees);
    }
    Ok(())
}

fn reorder(statements: &mut [Tree]) {
    for index in (0..statements.len()).rev() {
        let object = statements[index].defined().filter(|sym| sym.is_module_class());
        let Some(class) = object.and_then(|object| object.companion()) else { continue };
        if let Some(distance) = statements[index..].iter().position(|later| later.defined() == Some(class)) {
            statements[index..=index + distance].rotate_left(1);
        }
    }
}
