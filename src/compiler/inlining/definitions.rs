//! Checks `inline` definitions, and takes them out of the tree: no class file has them.

use std::rc::Rc;

use super::accessors::Accessors;
use super::{Bodies, is_inline};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::declare;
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
    for statement in std::mem::take(statements) {
        let span = statement.span;
        let Some(sym) = statement.defined().filter(|&sym| is_inline(sym) && sym.is_term() && !awaits_expansion(sym))
        else {
            statements.push(statement);
            continue;
        };
        match *statement.kind {
            _ if sym.is(Flags::DEFERRED) => {}
            TreeKind::DefDef(mut method) => {
                check_body(&method)?;
                take_from(&mut method.body, bodies)?;
                statements.extend(retained(&method, span)?);
                accessors.route(&mut method.body)?;
                bodies.insert(sym, Rc::new(method));
            }
            _ if sym.owner().is_trait() || is_retained(sym) => {
                return Err(Diagnostic::unsupported(
                    span,
                    "an `inline val` that is in a trait or overrides a plain one",
                ));
            }
            _ if is_constant(sym) => {}
            _ => return Err(Diagnostic::error("inline", span, "an `inline val` must have a constant's type")),
        }
    }
    Ok(())
}

/// An `inline val` in an `inline` method need not be a constant until the method is called.
fn awaits_expansion(sym: Sym) -> bool {
    sym.is_local() && !sym.is_method() && !is_constant(sym) && sym.owner().owners().any(is_inline)
}

fn is_constant(value: Sym) -> bool {
    matches!(value.info().final_result().kind(), TypeKind::Constant(_))
}

fn is_retained(member: Sym) -> bool {
    !member.is_local() && member.overridden().iter().any(|&other| !is_inline(other))
}

/// A method that overrides a plain one can be called at run time, so it stays, with a call of itself to be expanded.
fn retained(DefDef { sym, params, body }: &DefDef, span: Span) -> Result<Option<Tree>> {
    if !is_retained(*sym) {
        return Ok(None);
    }
    let class = sym.owner();
    let needs_more_methods = class.is_trait()
        || sym.annotation("scala.annotation.targetName").is_some()
        || sym.overridden().iter().any(|other| !other.erased().is_same(sym.erased()))
        || body
            .any(&mut |part| matches!(*part.kind, TreeKind::Function(_) | TreeKind::DefDef(_)) || takes_by_name(part));
    if needs_more_methods || params.iter().flatten().any(|param| param.is(Flags::INLINE)) {
        return Err(Diagnostic::unsupported(span, "this kind of `inline` method overriding a plain one"));
    }
    Ok(Some(Tree::def_def(*sym, declare::forward(Tree::this(class, span).select(*sym), *sym), span)))
}

fn takes_by_name(function: &Tree) -> bool {
    function.ty.params().iter().any(|param| matches!(param.ty.kind(), TypeKind::ByName(_)))
}

/// Whether this is an ordinary method with an `inline` parameter.
pub fn has_inline_param(tree: &Tree) -> bool {
    matches!(&*tree.kind, TreeKind::DefDef(DefDef { sym, params, .. })
        if !is_inline(*sym) && params.iter().flatten().any(|param| param.is(Flags::INLINE)))
}

fn check_overriding(member: &Tree) -> Result<()> {
    let Some(sym) = member.defined().filter(|sym| sym.is_term() && !sym.is_constructor()) else { return Ok(()) };
    let problem = match sym.overridden().into_iter().find(|&other| is_inline(other)) {
        Some(other) if !other.is(Flags::DEFERRED) => "an `inline` member cannot be overridden",
        Some(_) if !is_inline(sym) => "only an `inline` member can implement an `inline` one",
        _ => return Ok(()),
    };
    Err(Diagnostic::error("inline", member.span, problem))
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
