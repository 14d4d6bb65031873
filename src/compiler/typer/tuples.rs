//! Named tuples and named patterns (reference, "Named Tuples").
//!
//! before: `point.y`, `val pair: (Int, Int) = point` and `case (y = 0)`
//! after:  `NamedTuple.apply(point)(1)`, `NamedTuple.toTuple(point)` and `case (_, 0)`

use super::calls::{Argument, Operand};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, known_class, known_module};
use crate::compiler::syntax::ast::{ExprKind, Node, Pattern, PatternKind};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{NamedTuple, Type, TypeKind};

pub(super) fn field(value: Tree, tuple: NamedTuple, position: usize, span: Span) -> Tree {
    let selection = operation("apply", value, tuple).apply(vec![Tree::int(position as i32, span)]);
    let ty = selection.ty.simplified();
    selection.with_type(ty).at(span)
}

/// Whether dropping a tuple's names is the way to an `expected`.
pub(super) fn wants_plain_tuple(found: Type, expected: Type) -> Option<NamedTuple> {
    found
        .as_named_tuple()
        .filter(|tuple| expected.derives_from(known_class("scala.Tuple")) && tuple.values.conforms_to(expected))
}

pub(super) fn without_names(value: Tree, tuple: NamedTuple) -> Tree {
    operation("toTuple", value, tuple)
}

fn operation(name: &str, value: Tree, tuple: NamedTuple) -> Tree {
    let object = Tree::ident(known_module("scala.NamedTuple"), value.span);
    let method = object.ty.members(name).into_iter().find(|method| method.is(Flags::INLINE));
    object.select(method.expect("a method of the library")).apply_types(&[tuple.names, tuple.values]).apply(vec![value])
}

/// scalac finds the `==` of `pair.head == 1` in `Any`, before it has inferred enough to know that the head is a number.
pub(super) fn is_unreduced_when_selected(qualifier: &Tree) -> bool {
    let TreeKind::TypeApply(method, _) = &*qualifier.kind else { return false };
    let declared = method.ty.final_result();
    matches!(declared.kind(), TypeKind::Ref { sym, .. } if sym.is(Flags::COMPUTED)) && declared.upper_bound().is_any()
}

/// `a op (x = 1, y = 2)` passes a named tuple, unless `op` takes several parameters.
pub(super) fn could_be_named_arguments(receiver: &Tree, operator: Name, args: &[Argument], call: Span) -> bool {
    let [Argument { value: Operand::Written(operand), .. }] = args else { return false };
    let is_literal = matches!(&*operand.kind, ExprKind::Apply(factory, _) if factory.span == operand.span && matches!(*factory.kind, ExprKind::Apply(..)));
    is_literal
        && operand.span.end == call.end
        && receiver.ty.members(operator).iter().any(|it| it.info().params().len() > 1)
}

pub(super) fn are_named(patterns: &[Pattern]) -> bool {
    patterns.iter().any(|pattern| matches!(*pattern.kind, PatternKind::Named(..)))
}

/// The names by which a pattern can refer to the parts of a named tuple or of a case class.
pub(super) fn field_names(ty: Type, span: Span) -> Result<Vec<Name>> {
    if let Some(fields) = ty.as_named_tuple().and_then(NamedTuple::fields) {
        return Ok(fields.into_iter().map(|(name, _)| name).collect());
    }
    match ty.class().filter(|class| class.is(Flags::CASE) && !class.is_module_class()) {
        Some(class) => Ok(class.constructors()[0].info().params().iter().map(|param| param.sym.name()).collect()),
        None => {
            let message = format!("named patterns need a named tuple or a case class, and `{}` is neither", ty.widen());
            Err(Diagnostic::error("named-pattern", span, message))
        }
    }
}

/// Puts named patterns in the order of the fields of `ty`, with `_` for those left out.
pub(super) fn in_order(patterns: &[Pattern], ty: Type, span: Span) -> Result<Vec<Pattern>> {
    let names = field_names(ty, span)?;
    let mut ordered = vec![Node::new(PatternKind::Wildcard, span); names.len()];
    for pattern in patterns {
        let PatternKind::Named(name, inner) = &*pattern.kind else { continue };
        let position = names.iter().position(|own| own == name).ok_or_else(|| {
            let message = format!("`{}` has no field `{}`", ty.widen(), name.decode());
            Diagnostic::error("named-pattern", pattern.span, message)
        })?;
        ordered[position] = inner.clone();
    }
    Ok(ordered)
}

impl Tree {
    /// Solves the variables that keep a match type such as `Head[?This]` from being reduced.
    pub(super) fn with_reduced_type(self) -> Tree {
        fn reduced(ty: Type) -> Type {
            ty.simplified().map_parts(reduced)
        }
        let tree = self.forced();
        let ty = reduced(tree.ty);
        tree.with_type(ty)
    }
}
