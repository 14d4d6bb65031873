//! Scala 3's strategy: a case that fails falls through to the next, and neighbours share what they begin with.
//!
//! before: `opt match { case Some(1) => a; case Some(n) => b; case _ => c }`
//! after:
//! ```scala
//! val x1 = opt
//! if (x1.isInstanceOf[Some[Int]]) {
//!   val x2 = x1.asInstanceOf[Some[Int]].value
//!   if (1 == x2) matchResult1(a)
//!   val n = x2
//!   matchResult1(b)
//! }
//! matchResult1(c)
//! ```
//!
//! [`patterns`] makes a [`Plan`] of each case, [`simplify`] merges the plans, and [`emit`] writes the result out.

mod emit;
mod patterns;
mod result;
mod simplify;

pub use result::{own_type, result_type};

use super::type_tests::{caught_class, throwable};
use super::{match_error, take_fallback, without_binders};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::tree::{Case, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::Type;

enum Plan {
    /// Falls through if the condition is false.
    Test(Tree, Box<Plan>),
    Let(Local, Tree, Box<Plan>),
    /// Each is tried if the one before falls through.
    Sequence(Vec<Plan>),
    /// A jump to the label goes on after the plan.
    Labeled(Sym, Box<Plan>),
    Leave(Sym),
    /// The value of the whole match.
    Result(Tree),
}

#[derive(Clone, Copy)]
enum Local {
    /// One of the author's, which stays as it is.
    Variable(Sym),
    /// One of ours, which may be shared or done without.
    Temporary(Sym),
}

pub(super) struct Matcher<'a> {
    pub owner: Sym,
    pub result: Type,
    pub span: Span,
    pub fresh: &'a mut FreshNames,
    /// The types that patterns introduce. scalac forgets their bounds before it erases them.
    pub unknowns: Vec<Sym>,
}

impl Matcher<'_> {
    pub fn translate(&mut self, selector: Tree, mut cases: Vec<Case>) -> Tree {
        // A constant condition may have left only a branch that throws.
        let declared = cases.first().map(|case| case.pattern.ty).filter(|_| selector.ty.is_nothing());
        let selector = declared.into_iter().fold(selector, Tree::with_type);
        let value = self.value("x", self.result, Flags::PARAM);
        let end = self.label("matchResult", &[value]);
        let scrutinee =
            self.temporary(string_literal_type(&selector).unwrap_or_else(|| selector.ty.widen().value_type()));
        let last = cases.last().map_or(self.span, |case| case.body.last_expression().span);
        let fallback = take_fallback(&mut cases).unwrap_or_else(|| match_error(Tree::ident(scrutinee, last)));
        let mut plans: Vec<_> = cases.into_iter().rev().map(|case| self.plan_case(case, scrutinee)).collect();
        plans.reverse();
        plans.push(Plan::Result(fallback));

        let mut statements = vec![Tree::val_def(scrutinee, selector, self.span)];
        emit::statements(Plan::Sequence(plans).simplified(), end, &mut statements);
        self.unknowns.drain(..).for_each(|unknown| unknown.set_info(Type::unbounded()));
        let result = if self.result.is_unit() { Tree::unit(self.span) } else { Tree::ident(value, self.span) };
        Tree::block(statements, Tree::label(end, vec![value], result).with_type(self.result)).at(self.span)
    }

    /// The JVM takes the cases up to the first that is more than a class. One handler matches all the rest.
    pub fn translate_catches(&mut self, catches: &mut Vec<Case>) {
        let is_simple = |case: &Case| case.guard.is_empty() && caught_class(&case.pattern).is_some();
        let Some(first) = catches.iter().position(|case| !is_simple(case)) else { return };
        let name = self.fresh.next("ex");
        let exception = self.value(&name, throwable(), Flags::empty());
        let read = Tree::ident(exception, self.span);
        let mut rest = catches.split_off(first);
        self.result = result_type(self.result, &rest, self.span);
        rest.push(super::fallback_case(read.clone().throw(), self.owner));
        let body = self.translate(read, rest);
        let pattern = |kind| Pattern::new(kind, throwable(), self.span);
        let anything = pattern(PatternKind::Bind(exception, pattern(PatternKind::Wildcard)));
        catches.push(Case { pattern: anything, guard: Tree::empty(), body });
    }

    fn temporary(&mut self, ty: Type) -> Sym {
        let name = self.fresh.next("x");
        self.value(&name, ty, Flags::CASE)
    }

    fn value(&self, name: &str, ty: Type, flags: Flags) -> Sym {
        Sym::new(SymKind::Value, name, self.owner, flags | Flags::SYNTHETIC).with_info(ty)
    }

    fn label(&mut self, prefix: &str, params: &[Sym]) -> Sym {
        Sym::new(SymKind::Label, self.fresh.next(prefix), self.owner, Flags::SYNTHETIC)
            .with_info(Type::method(params, Type::nothing()))
    }
}

pub(super) fn check_supported(selector: &Tree, cases: &[Case]) -> Result<()> {
    if selector.ty.widen().is_null()
        && !cases
            .iter()
            .all(|case| matches!(*without_binders(&case.pattern).kind, PatternKind::Wildcard | PatternKind::Value(_)))
    {
        return Err(Diagnostic::unsupported(selector.span, "taking apart a scrutinee of type `Null`"));
    }
    if selector.ty.is_nothing() && !cases.iter().all(super::takes_everything) {
        return Err(Diagnostic::unsupported(selector.span, "taking apart a scrutinee of type `Nothing`"));
    }
    cases.iter().try_for_each(|case| check_projections(&case.pattern))
}

/// scalac tests the class of the outer instance for `Sub#Inner`.
fn check_projections(pattern: &Pattern) -> Result<()> {
    if let PatternKind::Typed { tested, .. } = *pattern.kind
        && let (Some(inner), Some(outer)) = (tested.class(), tested.prefix().class())
        && !tested.prefix().is_singleton()
        && inner.owner() != outer
    {
        return Err(Diagnostic::unsupported(pattern.span, "a pattern that projects an inherited class"));
    }
    pattern.subpatterns().iter().try_for_each(check_projections)
}

/// Remembers that a literal is not `null`.
fn string_literal_type(selector: &Tree) -> Option<Type> {
    match &*selector.kind {
        TreeKind::Literal(Constant::String(_)) => Some(selector.ty),
        // The check that a pattern definition adds makes it forget.
        TreeKind::Typed(inner) if inner.constant().is_some() && inner.span == selector.span => None,
        TreeKind::Typed(inner) if selector.ty.widen() == Type::string() => string_literal_type(inner),
        _ => None,
    }
}

impl Plan {
    fn test(condition: Tree, success: Plan) -> Self {
        Self::Test(condition, Box::new(success))
    }

    fn can_fall_through(&self) -> bool {
        match self {
            Self::Test(..) | Self::Labeled(..) => true,
            Self::Let(_, _, body) => body.can_fall_through(),
            Self::Sequence(plans) => plans.last().is_none_or(Self::can_fall_through),
            Self::Leave(_) | Self::Result(_) => false,
        }
    }

    /// The expression that this very step evaluates, and the plans that follow from it.
    fn parts(&mut self) -> (Option<&mut Tree>, &mut [Plan]) {
        match self {
            Self::Test(tree, next) | Self::Let(_, tree, next) => (Some(tree), std::slice::from_mut(next)),
            Self::Labeled(_, body) => (None, std::slice::from_mut(body)),
            Self::Sequence(plans) => (None, plans),
            Self::Leave(_) | Self::Result(_) => (None, &mut []),
        }
    }
}
