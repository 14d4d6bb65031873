//! Language features that a file must switch on by an import.

use super::Report;
use crate::compiler::tree::{Tree, TreeKind, Unit};

pub(super) fn check(unit: &Unit, report: &mut Report) {
    let mut dynamic = None;
    let mut is_enabled = false;
    let mut visit = |tree: &Tree| match &*tree.kind {
        TreeKind::ClassDef(class, _) if class.parents().iter().any(|parent| parent.is_class("scala.Dynamic")) => {
            dynamic = dynamic.or(Some(*class));
        }
        TreeKind::Import(import) if import.qualifier.calls("language") => {
            is_enabled |= import.has_wildcard || import.selectors.iter().any(|selector| selector.name == "dynamics");
        }
        _ => {}
    };
    unit.trees.iter().for_each(|tree| tree.walk(&mut visit));
    if let Some(class) = dynamic.filter(|_| !is_enabled) {
        report.at("language-feature", class, "extending `Dynamic` needs `import scala.language.dynamics`");
    }
}
