//! Code generation: each flat class of the lowered tree becomes a class file.
//!
//! The instructions are scalac's with its default options, under which it optimises nothing but unreachable code. So a
//! jump to the next instruction stays, and no local's slot is used twice.

mod access;
mod assembler;
mod bootstraps;
mod class;
mod forwarded;
mod forwarders;
mod method;
mod names;
mod nesting;
mod signature;

use super::diagnostic::Result;
use super::tree::{TreeKind, Unit};
use crate::classfile::RawClass;
use class::ClassGen;

/// The classes, in the order of the unit's trees.
pub fn generate(unit: &Unit) -> Result<Vec<RawClass>> {
    let mut classes = Vec::new();
    for tree in &unit.trees {
        let TreeKind::ClassDef(class, body) = &*tree.kind else { continue };
        if class.is_module_class() && class.is_top_level() && class.companion().is_none() {
            classes.push(ClassGen::new(unit, *class, tree.span).mirror()?);
        }
        classes.push(ClassGen::new(unit, *class, tree.span).class(body)?);
    }
    Ok(classes)
}
