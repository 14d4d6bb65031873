//! Language features that a file must switch on by an import.

use super::Report;
use crate::compiler::Diagnostic;
use crate::compiler::symbols::Sym;
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::Type;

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

/// What is experimental compiles only under an option, which we do not have.
pub(super) fn check_experimental(tree: &Tree, report: &mut Report) {
    const MARKS: [&str; 3] =
        ["scala.annotation.experimental", "scala.annotation.internal.preview", "scala.annotation.unroll"];
    let is_marked = |sym: Sym| !sym.is_package() && MARKS.iter().any(|mark| sym.annotation(mark).is_some());
    let mentions_marked = |ty: Type| {
        ty.final_result().symbol().is_some_and(is_marked)
            || ty.final_result().args().iter().filter_map(|arg| arg.symbol()).any(is_marked)
    };
    let is_experimental = match *tree.kind {
        TreeKind::Ident(sym) | TreeKind::Select(_, sym) => is_marked(sym.module_class()),
        TreeKind::ClassDef(class, _) => is_marked(class) || class.parents().iter().copied().any(mentions_marked),
        _ => tree.defined().is_some_and(|sym| is_marked(sym) || mentions_marked(sym.info())),
    };
    if is_experimental {
        report.errors.push(Diagnostic::unsupported(tree.span, "experimental features"));
    }
}
