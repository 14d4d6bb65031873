//! Which types may be compared with `==` (reference, "Multiversal Equality").
//!
//! Anything may be compared with anything, unless one of the two types has a `CanEqual` of its own.

use super::{Found, Goal};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{known_class, known_module};
use crate::compiler::tree::Tree;
use crate::compiler::typer::context::{Bindings, Context};
use crate::compiler::typer::infer::Solution;
use crate::compiler::types::{Primitive, Type, TypeKind, probe};
use crate::compiler::{Diagnostic, Span};

impl Context {
    pub(in crate::compiler::typer) fn require_comparable(&self, left: Type, right: Type, span: Span) -> Result<()> {
        let (left, right) = (left.widen(), right.widen());
        if probe(|| self.are_related(left, right))
            || !matches!(probe(|| self.implicit_argument(can_equal(left, right), &[], span)), Ok(None))
        {
            return Ok(());
        }
        Err(Diagnostic::error("incomparable", span, format!("a `{left}` cannot be compared with a `{right}`")))
    }

    /// Under `import language.strictEquality`, nothing is comparable by default.
    fn is_strict(&self) -> bool {
        self.frames().any(|frame| matches!(&frame.bindings, Bindings::Import(scope) if scope.selectors().iter().any(|it| it.name == "strictEquality")))
    }

    fn are_related(&self, left: Type, right: Type) -> bool {
        are_predefined(left, right)
            || !self.is_strict() && (left.conforms_to(lifted(right)) || right.conforms_to(lifted(left)))
    }

    /// The instance that stands in when no other is found.
    pub(super) fn fallback_equality(&self, wanted: Type, span: Span) -> Option<Found> {
        let &[left, right] = wanted.args() else { return None };
        let has_own = |ty: Type| {
            let goal = Goal::Value { ty: can_equal(ty, ty), undetermined: &[] };
            let finds = |candidates| !matches!(self.best_of(candidates, goal, span), Ok(None));
            ty.primitive().is_some()
                || finds(self.implicits_in_scope())
                || finds(self.implicits_of_type(&[can_equal(ty, ty)]))
        };
        let any = || {
            Tree::ident(known_module("scala.CanEqual"), span).select_named("canEqualAny").apply_types(&[left, right])
        };
        (self.are_related(left, right) || !self.is_strict() && !has_own(left) && !has_own(right))
            .then(|| Found { typed: any().into(), solution: Solution::default() })
    }
}

fn can_equal(left: Type, right: Type) -> Type {
    Type::known("scala.CanEqual", &[left, right])
}

/// Numbers, Booleans and `null` need no instance.
fn are_predefined(left: Type, right: Type) -> bool {
    let is_number = |ty: Type| {
        ty.primitive().is_some_and(Primitive::is_numeric)
            || ty.derives_from(known_class("java.lang.Number"))
            || ty.is_class("java.lang.Character")
    };
    let is_boolean = |ty: Type| ty.primitive() == Some(Primitive::Boolean) || ty.is_class("java.lang.Boolean");
    let is_null_test = |null: Type, other: Type| null.is_null() && other.conforms_to(Type::any_ref());
    is_null_test(left, right)
        || is_null_test(right, left)
        || left.is_unit() && right.is_unit()
        || is_number(left) && is_number(right)
        || is_boolean(left) && is_boolean(right)
}

/// Replaces abstract types by what they could be. An opaque type stays itself.
fn lifted(ty: Type) -> Type {
    match ty.dealias().kind() {
        _ if ty.is_closed() => ty,
        TypeKind::Ref { sym, .. } if sym.is_abstract_type() && sym.opaque_alias().is_none() => Type::wildcard(),
        _ => ty.dealias().map_parts(lifted),
    }
}
