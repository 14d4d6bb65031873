//! What the call of a parent's constructor may do, while the object does not exist yet.

use super::{Report, describe};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::TypeKind;

pub(super) fn check(constructor: &DefDef, report: &mut Report) {
    let TreeKind::Block(statements, _) = &*constructor.body.kind else { return };
    let Some(call) = statements.iter().find(|statement| matches!(*statement.kind, TreeKind::Apply(..))) else { return };
    let class = constructor.sym.owner();
    if constructor.sym.is_primary_constructor() && !call.calls("<init>") {
        report.error("constructor-call", call.span, "the parent's constructor does not take this many argument lists");
    }
    if let Some(module) = class.module().filter(|&module| reads_now(call, module)) {
        let message = format!("{} cannot pass itself to its parent's constructor, unless by name", describe(module));
        report.error("constructor-call", call.span, message);
    }
    if call.any(&mut |tree| matches!(*tree.kind, TreeKind::ClassDef(inner, _) if inner.is_module_class() && !inner.is(Flags::SYNTHETIC))) {
        report.decline(class, "objects among the arguments of a constructor's call");
    }
}

/// Whether evaluating `tree` evaluates `module`, and does not just put that off.
fn reads_now(tree: &Tree, module: Sym) -> bool {
    match &*tree.kind {
        TreeKind::Ident(sym) | TreeKind::Select(_, sym) if *sym == module => true,
        TreeKind::Select(_, sym)
            if sym.is(Flags::DEFAULT) || !sym.is_constructor() && sym.is_inside(module.module_class()) =>
        {
            false
        }
        TreeKind::Select(qualifier, _) | TreeKind::TypeApply(qualifier, _) => reads_now(qualifier, module),
        TreeKind::Apply(function, args) => {
            let is_by_name = |index: usize| {
                function.ty.params().get(index).is_some_and(|param| matches!(param.ty.kind(), TypeKind::ByName(_)))
            };
            reads_now(function, module)
                || args.iter().enumerate().any(|(index, arg)| !is_by_name(index) && reads_now(arg, module))
        }
        _ => false,
    }
}
