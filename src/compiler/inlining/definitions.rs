//! Checks `inline` definitions, and takes them out of the tree: no class file has them.

use std::rc::Rc;

use super::accessors::Accessors;
use super::{Bodies, is_inline};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::TypeKind;

pub fn take(unit: &mut Unit) -> Result<Bodies> {
    let mut bodies = Bodies::default();
    unit.trees.iter_mut().try_for_each(|tree| take_from(tree, &mut bodies))?;
    Ok(bodies)
}

fn take_from(tree: &mut Tree, bodies: &mut Bodies) -> Result<()> {
    if has_inline_param(tree) {
        return Err(Diagnostic::error("inline", tree.span, "only an `inline` method can have an `inline` parameter"));
    }
    match &mut *tree.kind {
        TreeKind::ClassDef(class, members) => {
            members.iter().try_for_each(check_overriding)?;
            let mut accessors = Accessors::new(Some(*class));
            take_statements(members, &mut accessors, bodies)?;
            members.extend(accessors.definitions);
        }
        TreeKind::Block(statements, _) => take_statements(statements, &mut Accessors::new(None), bodies)?,
        _ => {}
    }
    tree.try_each_child_mut(&mut |child| take_from(child, bodies))
}

fn take_statements(statements: &mut Vec<Tree>, accessors: &mut Accessors, bodies: &mut Bodies) -> Result<()> {
    for statement in statements.extract_if(.., |it| it.defined().is_some_and(is_inline)).collect::<Vec<_>>() {
        match *statement.kind {
            TreeKind::DefDef(mut method) => {
                check_body(&method)?;
                accessors.route(&mut method.body)?;
                bodies.insert(method.sym, Rc::new(method));
            }
            TreeKind::ValDef(value, _) if value.owner().is_trait() => {
                return Err(Diagnostic::unsupported(statement.span, "an `inline val` in a trait"));
            }
            TreeKind::ValDef(value, _) if matches!(value.info().final_result().kind(), TypeKind::Constant(_)) => {}
            _ => {
                return Err(Diagnostic::error("inline", statement.span, "an `inline val` must have a constant's type"));
            }
        }
    }
    Ok(())
}

/// Whether this is an ordinary method with an `inline` parameter.
pub fn has_inline_param(tree: &Tree) -> bool {
    matches!(&*tree.kind, TreeKind::DefDef(DefDef { sym, params, .. })
        if !is_inline(*sym) && params.iter().flatten().any(|param| param.is(Flags::INLINE)))
}

fn check_overriding(member: &Tree) -> Result<()> {
    let Some(sym) = member.defined().filter(|sym| sym.is_term() && !sym.is_constructor()) else { return Ok(()) };
    let overridden = sym.overridden();
    if overridden.iter().any(|&other| is_inline(other) || is_inline(sym)) || is_inline(sym) && sym.is(Flags::DEFERRED) {
        return Err(Diagnostic::unsupported(
            member.span,
            "an `inline` member that is abstract, overrides or is overridden",
        ));
    }
    Ok(())
}

fn check_body(method: &DefDef) -> Result<()> {
    let mut problem = None;
    method.body.walk(&mut |tree| problem = problem.take().or_else(|| problem_with(tree, method.sym)));
    problem.map_or(Ok(()), Err)
}

fn problem_with(tree: &Tree, method: Sym) -> Option<Diagnostic> {
    let forbidden = |what| Diagnostic::error("inline", tree.span, format!("an `inline` method cannot contain {what}"));
    match *tree.kind {
        TreeKind::Return { method: from, .. } if from == method => Some(forbidden("`return`")),
        TreeKind::ClassDef(class, _) if class.is(Flags::CASE) => Some(forbidden("a case class")),
        TreeKind::Super { class, .. } if !class.is_inside(method) => Some(forbidden("a call of `super`")),
        TreeKind::DefDef(DefDef { sym, .. }) if is_inline(sym) => {
            Some(Diagnostic::unsupported(tree.span, "an `inline` method inside another"))
        }
        _ => None,
    }
}
