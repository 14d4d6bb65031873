//! What the call of a parent's constructor may do, while the object does not exist yet.

use super::{Report, describe};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::TypeKind;

pub(super) fn check(constructor: &DefDef, report: &mut Report) {
    let is_by_name = |param: &&Sym| matches!(param.info().kind(), TypeKind::ByName(_));
    if let Some(&param) =
        constructor.params.iter().flatten().find(is_by_name).filter(|_| constructor.sym.owner().is_trait())
    {
        report.at("by-name-parameter", param, "a trait's parameter cannot be passed by name");
    }
    let TreeKind::Block(statements, _) = &*constructor.body.kind else { return };
    let Some(call) = statements.iter().find(|statement| matches!(*statement.kind, TreeKind::Apply(..))) else { return };
    let class = constructor.sym.owner();
    if constructor.sym.is_primary_constructor() && !call.calls("<init>") {
        report.error("constructor-call", call.span, "the parent's constructor does not take this many argument lists");
    }
    let is_partial =
        &mut |tree: &Tree| matches!(*tree.kind, TreeKind::Function(_)) && tree.ty.is_class("scala.PartialFunction");
    if !constructor.sym.is_primary_constructor() && call.any(is_partial) {
        report.decline(class, "partial functions among the arguments of `this(…)`");
    }
    if let Some(module) = class.module().filter(|&module| reads_now(call, module)) {
        let message = format!("{} cannot pass itself to its parent's constructor, unless by name", describe(module));
        report.error("constructor-call", call.span, message);
    }
    if call.any(&mut |tree| matches!(*tree.kind, TreeKind::ClassDef(inner, _) if inner.is_module_class() && !inner.is(Flags::SYNTHETIC))) {
        report.decline(class, "objects among the arguments of a constructor's call");
    }
}

/// A parameter that a method reads becomes a field, which would clash with that of a trait's variable.
pub(super) fn check_fields(class: Sym, body: &[Tree], report: &mut Report) {
    let is_mixed_in =
        |other: &Sym| other.is(Flags::MUTABLE) && !other.is(Flags::DEFERRED) && class.mixins().contains(&other.owner());
    let hides_variable = |param: &Sym| !param.is_method() && param.overridden().iter().any(is_mixed_in);
    for param in class.param_accessors().into_iter().filter(hides_variable) {
        let is_method =
            |member: &&Tree| matches!(&*member.kind, TreeKind::DefDef(method) if !method.sym.is_constructor());
        if body.iter().filter(is_method).any(|method| method.any(&mut |tree| tree.symbol() == Some(param))) {
            report.at(
                "double-definition",
                param,
                format!("the parameter `{}` would hide an inherited variable", param.name().decode()),
            );
        }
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
