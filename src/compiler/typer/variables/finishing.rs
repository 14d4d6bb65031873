//! Replaces every variable in the typed trees by its solution, so that no later stage meets one.

use crate::compiler::symbols::Sym;
use crate::compiler::tree::{DefDef, Function, Match, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::{Type, Variance};

pub(in crate::compiler::typer) fn write_solutions(tree: &mut Tree) {
    tree.rewrite(&mut |tree| {
        finish(&mut tree.ty);
        match &mut *tree.kind {
            TreeKind::ClassOf(ty) => finish(ty),
            TreeKind::TypeApply(_, args) => args.iter_mut().for_each(finish),
            TreeKind::ValDef(sym, _) | TreeKind::TypeDef(sym) => finish_symbol(*sym),
            TreeKind::DefDef(DefDef { sym, params, .. }) => {
                params.iter().flatten().chain([&*sym]).copied().for_each(finish_symbol)
            }
            TreeKind::Function(Function { params, .. }) => params.iter().copied().for_each(finish_symbol),
            TreeKind::Match(Match { cases, .. }) | TreeKind::Try { catches: cases, .. } => {
                cases.iter_mut().for_each(|case| finish_pattern(&mut case.pattern))
            }
            _ => {}
        }
    });
}

fn finish_pattern(pattern: &mut Pattern) {
    finish(&mut pattern.ty);
    match &mut *pattern.kind {
        PatternKind::Bind(sym, _) | PatternKind::Extractor { scrutinee: sym, .. } => finish_symbol(*sym),
        PatternKind::Typed { tested, .. } => finish(tested),
        PatternKind::Constructor { fields, .. } => fields.iter_mut().for_each(finish),
        _ => {}
    }
    pattern.subpatterns_mut().iter_mut().for_each(finish_pattern);
}

fn finish_symbol(sym: Sym) {
    if let Some(mut info) = sym.known_info().filter(|info| info.has_variables()) {
        finish(&mut info);
        sym.set_info(info);
    }
}

/// A body that was typed early, during an attempt that then failed, may have variables that nothing has solved.
fn finish(ty: &mut Type) {
    *ty = ty.solved();
    ty.for_each_variable(Variance::Covariant, &mut |var, _| {
        var.solve_toward(super::best_known_side(var));
        finish(&mut var.ty());
    });
    *ty = ty.solved();
}
