//! A class that extends `AnyVal` is only its one field, and a trait that extends `Any` has no state at all.

use super::Report;
use crate::compiler::symbols::{Builtin, Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::TypeKind;

const CODE: &str = "value-class";

pub(super) fn check(class: Sym, body: &[Tree], report: &mut Report) {
    let is_universal =
        class.is_trait() && class.superclass().is_some_and(|parent| parent.builtin() == Some(Builtin::Any));
    let kind = match class.is_value_class() {
        true => "a value class",
        false if is_universal => "a trait that extends `Any`",
        false => return,
    };
    if let Some(problem) = wrong_shape(class).filter(|_| !is_universal) {
        report.at(CODE, class, format!("{kind} {problem}"));
    }
    for member in body {
        if let Some(part) = forbidden_member(member, is_universal) {
            report.error(CODE, member.span, format!("{kind} cannot have {part}"));
        }
    }
    let is_named_class =
        |tree: &Tree| matches!(*tree.kind, TreeKind::ClassDef(inner, _) if !inner.is_anonymous_class());
    if !is_universal && body.iter().any(|member| member.any(&mut |tree| is_named_class(tree))) {
        report.at(CODE, class, "a value class cannot define classes or objects, even in its methods");
    }
}

fn wrong_shape(class: Sym) -> Option<&'static str> {
    let [field] = class.param_accessors()[..] else { return Some("must have exactly one parameter") };
    let underlying = field.info().final_result();
    Some(if !class.is_static() {
        "must be at the top level or in an object"
    } else if class.is(Flags::ABSTRACT) {
        "cannot be abstract"
    } else if field.is(Flags::MUTABLE) || field.is(Flags::THIS_ONLY) && !target().checks.private_means_this {
        "must have a `val` as its parameter"
    } else if matches!(field.info().kind(), TypeKind::ByName(_)) {
        "cannot have a by-name parameter"
    } else if underlying.base_classes().iter().any(|ancestor| ancestor.is_value_class()) {
        "cannot wrap another value class"
    } else if class.type_params().iter().any(|param| param.annotation("scala.specialized").is_some()) {
        "cannot be specialised"
    } else {
        return None;
    })
}

fn forbidden_member(member: &Tree, is_universal: bool) -> Option<&'static str> {
    Some(match &*member.kind {
        TreeKind::Empty | TreeKind::Import(_) | TreeKind::TypeDef(_) => return None,
        TreeKind::ValDef(field, _) if field.is(Flags::PARAM_ACCESSOR) => return None,
        TreeKind::ValDef(..) => "fields of its own",
        TreeKind::ClassDef(inner, _) if inner.is_trait() && is_universal => return None,
        TreeKind::ClassDef(..) => "classes or objects inside it",
        TreeKind::DefDef(method) if method.sym.is_constructor() && !method.sym.is_primary_constructor() => {
            "a second constructor"
        }
        TreeKind::DefDef(method) if !is_universal && redefines_equality(method.sym) => "its own `equals` or `hashCode`",
        TreeKind::DefDef(_) => return None,
        _ => "statements in its body",
    })
}

fn redefines_equality(method: Sym) -> bool {
    let is_equality = method.name() == "equals" || method.name() == "hashCode";
    is_equality && !method.is(Flags::SYNTHETIC) && method.overridden().iter().any(|other| other.is(Flags::BUILTIN))
}
