//! Members that a class's head puts in its companion object.
//!
//! before: `class C derives CanEqual`
//! after:  also `object C { lazy given val derived$CanEqual: CanEqual[C, C] = CanEqual.derived }`

use super::build;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::*;
use crate::compiler::{Diagnostic, Span};

const DERIVED: &str = "derived$CanEqual";

/// An object that [`merge`] joins to the one that the author wrote, if there is one.
pub(super) fn companion(class: &ClassDef, body: Vec<Statement>, span: Span) -> Statement {
    let access = class.header.modifiers & (Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::THIS);
    let header =
        Header { modifiers: access | Modifiers::SYNTHETIC, within: class.header.within, annotations: Vec::new() };
    Statement::Object(Node::new(
        ObjectDef { header, name: class.name, template: Template { body, ..Template::default() } },
        span,
    ))
}

/// An enum's cases go before the written members, and what is derived after them.
pub(super) fn merge(statements: &mut Vec<Statement>) {
    let is_added = |object: &Node<ObjectDef>| object.kind.header.modifiers.contains(Modifiers::SYNTHETIC);
    for index in (0..statements.len()).rev() {
        let Statement::Object(added) = statements[index].clone() else { continue };
        let written = statements.iter_mut().take_while(|_| is_added(&added)).find_map(|statement| match statement {
            Statement::Object(object) if object.kind.name == added.kind.name && !is_added(object) => Some(object),
            _ => None,
        });
        if let Some(written) = written {
            let mut object = ObjectDef::clone(&written.kind);
            let (after, before): (Vec<_>, Vec<_>) = added.kind.template.body.iter().cloned().partition(is_derived);
            object.template.body = [before, object.template.body, after].concat();
            *written = Node::new(object, written.span);
            statements.remove(index);
        }
    }
}

fn is_derived(statement: &Statement) -> bool {
    matches!(statement, Statement::Val(val) if val.kind.name == DERIVED)
        || matches!(statement, Statement::Def(def) if def.kind.name == DERIVED)
}

/// Two instances of a generic class can be compared if their type arguments can.
pub(super) fn derived_instance(class: &ClassDef, type_class: &TypeExpr) -> Result<Statement> {
    let span = type_class.span;
    let is_plain = |param: &Node<TypeDef>| {
        param.kind.type_params.is_empty() && param.kind.bounds.lower.is_none() && param.kind.bounds.upper.is_none()
    };
    if !matches!(*type_class.kind, TypeExprKind::Ident { name, .. } if name == "CanEqual")
        || !class.type_params.iter().all(is_plain)
    {
        return Err(Diagnostic::unsupported(span, "derivation of type classes"));
    }
    let side = |suffix: &str| -> Vec<Node<TypeDef>> {
        let renamed = |param: &Node<TypeDef>| TypeDef {
            header: Header::default(),
            name: param.kind.name.append(suffix),
            ..TypeDef::clone(&param.kind)
        };
        class.type_params.iter().map(|param| Node::new(renamed(param), span)).collect()
    };
    let (left, right) = (side("_$_L"), side("_$_R"));
    let can_equal = |left, right| build::applied_type(type_class.clone(), vec![left, right], span);
    let ty = can_equal(build::own_type(class.name, &left, span), build::own_type(class.name, &right, span));
    let value = build::select(build::scala_term("CanEqual", span), "derived", span);
    let given = Modifiers::IMPLICIT | Modifiers::GIVEN;
    if left.is_empty() {
        return Ok(build::val(build::header(given | Modifiers::LAZY), DERIVED.into(), Some(ty), value, span));
    }
    let evidence = left.iter().zip(&right).enumerate().map(|(index, (left, right))| {
        let [left, right] = [left, right].map(|param| build::named_type(param.kind.name, span));
        build::param(given, Name::from(format!("x${index}")), Some(can_equal(left, right)), span)
    });
    let method = build::method(build::header(given), DERIVED.into(), vec![evidence.collect()], Some(ty), value);
    let type_params = left.into_iter().zip(right).flat_map(<[_; 2]>::from).collect();
    Ok(Statement::Def(Node::new(DefDef { type_params, ..method }, span)))
}
