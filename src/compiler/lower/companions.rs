//! Puts each object after its class, on the targets where that decides the numbers of what is lifted out of them.
//!
//! before: `object A { … }; class A { … }`
//! after:  `class A { … }; object A { … }`

use super::Phase;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Sym, target};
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

/// The classes of the objects that are to be treated after their companions, although they stand before them.
pub(super) fn early_objects(statements: &[Tree]) -> Vec<Sym> {
    let indices = (0..statements.len()).filter(|_| target().classes.companions_follow_classes);
    indices
        .filter(|&index| distance_to_class(&statements[index..]).is_some())
        .filter_map(|index| statements[index].defined())
        .collect()
}

fn reorder(statements: &mut [Tree]) {
    for index in (0..statements.len()).rev() {
        if let Some(distance) = distance_to_class(&statements[index..]) {
            statements[index..=index + distance].rotate_left(1);
        }
    }
}

/// How far on the class of the first statement is, if that is an object.
fn distance_to_class(statements: &[Tree]) -> Option<usize> {
    let class = statements[0].defined().filter(|sym| sym.is_module_class())?.companion()?;
    statements.iter().position(|later| later.defined() == Some(class))
}
