//! Types each kind of expression (specification, chapter 6).

use super::calls::Argument;
use super::context::Context;
use super::{Head, Mode, Typed};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::target;
use crate::compiler::syntax::ast::{Expr, ExprKind};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Moment, Primitive, Type, Work};
use crate::compiler::{Diagnostic, Span};

/// What typing one expression costs, in steps of the subtype checker.
const STEPS_PER_EXPRESSION: u64 = 20;
/// The most parts that an expression's type may have when written out.
const LARGEST_TYPE: u32 = 20_000;

impl Context {
    /// A value of the expected type.
    pub(super) fn expr(&self, expr: &Expr, expected: Type) -> Result<Tree> {
        Ok(self.typed(expr, Mode::Value, expected)?.tree)
    }

    pub(super) fn typed(&self, expr: &Expr, mode: Mode, expected: Type) -> Result<Typed> {
        let function = super::variables::function_bound(expected);
        if function.as_context_function().is_some() && !super::functions::is_context_literal(expr) {
            let literal = self.context_function(function, expr.span, |inner, result| inner.expr(expr, result))?;
            return Ok(self.convert(literal, expected)?.into());
        }
        let start = Moment::now();
        let head = self.head(expr, mode, expected)?;
        if let Head::One(Typed { tree, .. }) = &head
            && !tree.is_value()
        {
            let name = tree.symbol().map_or_else(|| "super".to_owned(), |sym| sym.name().decode());
            return Err(Diagnostic::error("not-a-value", expr.span, format!("`{name}` is not a value")));
        }
        let mut typed = self.adapt_and_solve(head, start, mode, expected)?;
        if let Some(enumeration) =
            super::adapt::enum_of(&typed.tree).filter(|enumeration| enumeration.conforms_to(expected))
        {
            typed.tree = typed.tree.ascribed(enumeration);
        }
        if typed.tree.ty.size() > LARGEST_TYPE {
            Work::spend(u64::MAX);
        }
        Ok(typed)
    }

    /// A generic method with no parameters leaves its variables to the expression around it, which is why
    /// `val n: Int = x.asInstanceOf` casts to `Int` and not to `Nothing`.
    pub(super) fn adapt_and_solve(&self, head: Head, start: Moment, mode: Mode, expected: Type) -> Result<Typed> {
        let is_bare = matches!(&head, Head::One(it) if it.tree.ty.is_method() && it.tree.ty.param_lists().is_empty());
        let mut typed = self.adapt(head, mode, expected)?;
        typed.tree.solve_variables_since(if is_bare { Moment::now() } else { start });
        Ok(typed)
    }

    /// Types an expression without adapting it. The expected type only guides inference.
    pub(super) fn head(&self, expr: &Expr, mode: Mode, expected: Type) -> Result<Head> {
        let span = expr.span;
        if !Work::spend(STEPS_PER_EXPRESSION) {
            return Err(Work::refusal(span));
        }
        let tree = match &*expr.kind {
            ExprKind::Ident(name) => return self.simple_name(*name, span),
            ExprKind::Select(qualifier, name) => {
                return match self.qualifier(qualifier, *name)? {
                    receiver if self.is_dynamic(&receiver.tree, *name) => {
                        self.dynamic(receiver, "selectDynamic", *name, span)
                    }
                    receiver => self.select(receiver, *name, span),
                };
            }
            ExprKind::New(class) => return self.instantiation(class, span),
            ExprKind::Apply(function, args) => return self.application(function, args, mode, expected, span),
            ExprKind::TypeApply(..)
                if target().typing.has_creator_applications
                    && let Some(class) = self.created_class(expr) =>
            {
                return self.instantiation(&class, span);
            }
            ExprKind::TypeApply(function, args) => return self.type_application(function, args, span),
            ExprKind::Block(statements, result) => {
                return self.block(statements, result, mode, expected, span).map(Head::One);
            }
            ExprKind::Assign(target, value) => return self.assignment(target, Argument::of(value), span),
            ExprKind::NamedArgument(name, value) => {
                return self.assignment(&Expr::new(ExprKind::Ident(*name), span), Argument::of(value), span);
            }
            ExprKind::Literal(Constant::Double(bits))
                if target().typing.adapts_decimal_literals && expected.primitive() == Some(Primitive::Float) =>
            {
                // The digits are read again, since rounding twice could differ.
                let value: f32 = f64::from_bits(*bits).to_string().parse().expect("a number's own digits");
                Tree::literal(Constant::Float(value.to_bits()), span)
            }
            ExprKind::Literal(value) => Tree::literal(*value, span),
            ExprKind::This(name) => Tree::this(self.this(*name, span)?, span),
            ExprKind::Super { class, mix } => self.super_reference(*class, *mix, span)?,
            ExprKind::MethodValue(method) => self.method_value(method, expected)?,
            ExprKind::Ascribe(inner, ty) => {
                let ty = self.proper_type(ty)?;
                Tree::new(TreeKind::Typed(self.expr(inner, ty)?), ty, span)
            }
            ExprKind::Annotated(inner, annotation) => {
                self.annotation(annotation)?;
                let inner = self.expr(inner, expected)?;
                let ty = inner.ty.widen();
                Tree::new(TreeKind::Typed(inner), ty, span)
            }
            ExprKind::If(condition, then, otherwise) => {
                self.conditional(condition, then, otherwise.as_ref(), expected, span)?
            }
            ExprKind::While { condition, body, tests_first } => {
                let discarded = if target().typing.loop_bodies_are_units { Type::unit() } else { Type::wildcard() };
                let (condition, body) = (self.expr(condition, Type::boolean())?, self.expr(body, discarded)?);
                Tree::new(TreeKind::While { condition, body, tests_first: *tests_first }, Type::unit(), span)
            }
            ExprKind::Match(selector, cases) => self.match_expression(selector, cases, expected, span)?,
            ExprKind::Cases(cases) => self.cases_function(cases, expected, span)?,
            ExprKind::Function(params, body) => self.function_literal(params, body, expected, span)?,
            ExprKind::Polymorphic(params, function) => self.polymorphic_function(params, function, expected)?,
            ExprKind::Try { body, catches, finalizer } => {
                self.try_expression(body, catches, finalizer.as_ref(), expected, span)?
            }
            ExprKind::Throw(exception) => {
                self.expr(exception, Type::known("java.lang.Throwable", &[]))?.throw().at(span)
            }
            ExprKind::Return(value) => self.return_expression(value.as_ref(), span)?,
            ExprKind::Using(function, args) => return self.using_application(function, args, expected, span),
            ExprKind::Splat(_) => return Err(misplaced_splat(span)),
            ExprKind::SelfConstructor => {
                return Err(Diagnostic::error(
                    "misplaced-constructor-call",
                    span,
                    "`this(…)` can only begin a constructor",
                ));
            }
        };
        Ok(tree.into())
    }
}

pub(super) fn misplaced_splat(span: Span) -> Diagnostic {
    Diagnostic::error("misplaced-splat", span, "`: _*` can only mark the one argument of a repeated parameter")
}
