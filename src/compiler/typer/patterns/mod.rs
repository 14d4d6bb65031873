//! Matches and patterns (specification, chapter 8).

mod extractors;

use super::adapt::mismatch;
use super::context::{Bindings, Context};
use super::escape::avoiding;
use super::pattern_types::{Narrowing, needs_narrowing};
use super::tuples;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class, target};
use crate::compiler::syntax::ast::{self, Expr, ExprKind, TypeExpr};
use crate::compiler::syntax::is_tuple_class;
use crate::compiler::tree::{Case, Match, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::probe;
use crate::compiler::types::{Primitive, Type, TypeKind};
use crate::compiler::{Diagnostic, Span};

/// Types the pattern of one case.
struct PatternTyper<'a> {
    context: &'a Context,
    narrowing: &'a mut Narrowing,
    is_in_alternative: bool,
}

impl Context {
    pub(super) fn match_expression(
        &self,
        selector: &Expr,
        cases: &[ast::Case],
        expected: Type,
        span: Span,
    ) -> Result<Tree> {
        let is_unchecked = match &*selector.kind {
            ExprKind::Annotated(_, annotation) => self.annotation(annotation)?.ty.is_class("scala.unchecked"),
            _ => false,
        };
        self.match_on(self.expr(selector, Type::wildcard())?, cases, is_unchecked, expected, span)
    }

    pub(super) fn match_on(
        &self,
        selector: Tree,
        cases: &[ast::Case],
        is_unchecked: bool,
        expected: Type,
        span: Span,
    ) -> Result<Tree> {
        let selector = selector.forced();
        let is_literal = selector.constant().is_some() && target().typing.matches_on_literal_types;
        let mut cases = self.cases(cases, if is_literal { selector.ty } else { selector.ty.widen() }, expected)?;
        let ty = self.join(&mut cases.iter_mut().map(|case| &mut case.body).collect::<Vec<_>>(), expected)?;
        Ok(Tree::new(TreeKind::Match(Match { selector, cases, is_unchecked }), ty, span))
    }

    pub(super) fn cases(&self, cases: &[ast::Case], scrutinee: Type, expected: Type) -> Result<Vec<Case>> {
        self.harmonized(
            expected,
            || cases.iter().map(|case| self.with_locals(self.owner).case(case, scrutinee, expected)).collect(),
            |case| &mut case.body,
        )
    }

    fn case(&self, case: &ast::Case, scrutinee: Type, expected: Type) -> Result<Case> {
        let mut narrowing = Narrowing::default();
        let pattern = PatternTyper { context: self, narrowing: &mut narrowing, is_in_alternative: false }
            .pattern(&case.pattern, scrutinee)?;
        let guard = case.guard.as_ref().map_or(Ok(Tree::empty()), |guard| self.expr(guard, Type::boolean()))?;
        let mut body = self.expr(&case.body, expected)?.leaving(&pattern.variables());
        // A pattern's variable loses its narrowing as it leaves the case, unless that makes two types one.
        if target().typing.casts_where_narrowed
            && body.ty.mentions(&pattern.variables())
            && body.ty.is_singleton()
            && probe(|| needs_narrowing(body.ty, expected) && !expected.conforms_to(body.ty.widen()))
        {
            body = body.cast(expected);
        }
        let ty = avoiding(body.ty.widen(), &pattern.variables());
        if ty != body.ty.widen() {
            let span = body.span;
            body = Tree::new(TreeKind::Typed(body), ty, span);
        }
        Ok(Case { pattern, guard, body })
    }
}

impl PatternTyper<'_> {
    fn pattern(&mut self, pattern: &ast::Pattern, scrutinee: Type) -> Result<Pattern> {
        let span = pattern.span;
        let is_variable = matches!(*pattern.kind, ast::PatternKind::Wildcard | ast::PatternKind::Bind(..));
        let scrutinee = if is_variable { scrutinee } else { scrutinee.without_constant() };
        match &*pattern.kind {
            ast::PatternKind::Wildcard => Ok(Pattern::new(PatternKind::Wildcard, scrutinee, span)),
            ast::PatternKind::Bind(name, inner) => {
                let inner = self.pattern(inner, scrutinee)?;
                self.bind(*name, inner, scrutinee, span)
            }
            ast::PatternKind::Typed(written) => self.type_test(written, scrutinee, span),
            ast::PatternKind::Value(value) => self.value(value, scrutinee),
            ast::PatternKind::Apply(class, args) if is_tuple_class(class) && tuples::are_named(args) => {
                self.named_tuple(args, scrutinee, span)
            }
            ast::PatternKind::Apply(class, args) if is_tuple_class(class) => {
                self.application(class, args, scrutinee.without_names(), span)
            }
            ast::PatternKind::Apply(extractor, args) => self.application(extractor, args, scrutinee, span),
            ast::PatternKind::Named(_, inner) => self.pattern(inner, scrutinee),
            ast::PatternKind::Alternatives(alternatives) => {
                let outer = std::mem::replace(&mut self.is_in_alternative, true);
                let alternatives = alternatives
                    .iter()
                    .map(|alternative| self.pattern(alternative, scrutinee))
                    .collect::<Result<_>>()?;
                self.is_in_alternative = outer;
                Ok(Pattern::new(PatternKind::Alternatives(alternatives), scrutinee, span))
            }
            ast::PatternKind::Rest => Ok(Pattern::new(PatternKind::Rest, scrutinee, span)),
        }
    }

    fn bind(&self, name: Name, inner: Pattern, scrutinee: Type, span: Span) -> Result<Pattern> {
        let is_taken = matches!(&self.context.bindings, Bindings::Locals(scope) if scope.borrow().named(name).iter().any(|sym| sym.is_term()));
        if self.is_in_alternative || is_taken {
            let problem = if is_taken { "is bound twice in this pattern" } else { "cannot be bound in an alternative" };
            return Err(Diagnostic::error("pattern-variable", span, format!("`{}` {problem}", name.decode())));
        }
        let ty = match *inner.kind {
            PatternKind::Rest => Type::sequence(inner.ty),
            PatternKind::Alternatives(ref all) if target().typing.matches_on_literal_types => {
                let types = all.iter().map(|alternative| alternative.ty);
                types.reduce(Type::union).filter(|union| union.conforms_to(scrutinee)).unwrap_or(scrutinee)
            }
            PatternKind::Value(_)
                if target().typing.matches_on_literal_types && scrutinee.is_class("java.lang.String") =>
            {
                Type::string()
            }
            PatternKind::Typed { .. } | PatternKind::Extractor { .. }
                if scrutinee.is_singleton() && scrutinee.conforms_to(inner.ty) =>
            {
                scrutinee
            }
            PatternKind::Constructor { .. } if scrutinee.is_cons() && scrutinee.conforms_to(inner.ty) => scrutinee,
            PatternKind::Value(ref value) => match value.constant() {
                Some(Constant::String(_) | Constant::Null) => inner.ty,
                Some(Constant::Boolean(_)) if !target().typing.matches_on_literal_types => inner.ty,
                Some(_) if target().typing.value_patterns_narrow => inner.ty,
                None if target().typing.value_patterns_narrow => inner.ty.widen(),
                _ => scrutinee,
            },
            PatternKind::Typed { tested, .. } if scrutinee.is_singleton() && scrutinee.conforms_to(tested) => scrutinee,
            _ => inner.ty,
        };
        // An earlier part of the pattern may have shown just what a wildcard stands for.
        let ty = match ty.bounds_of() {
            (lower, upper)
                if lower == upper
                    && target().typing.casts_where_narrowed
                    && ty.symbol().is_some_and(|it| it.is(Flags::EXISTENTIAL)) =>
            {
                upper
            }
            _ => ty,
        };
        let variable = self
            .context
            .bind(Sym::new(SymKind::Value, name, self.context.owner, Flags::INFERRED).at(span).with_info(ty));
        Ok(Pattern::new(PatternKind::Bind(variable, inner), ty, span))
    }

    fn type_test(&mut self, written: &TypeExpr, scrutinee: Type, span: Span) -> Result<Pattern> {
        let (tested, variables) = self.context.pattern_type(written)?;
        self.narrowing.bound_variables(tested, &variables, scrutinee, span)?;
        let is_known = target().typing.has_givens && scrutinee.is_same(tested) || self.is_unchecked(written)?;
        let tag = self.class_tag(tested, span).filter(|_| !is_known).unwrap_or_else(Tree::empty);
        let ty = match target().typing.ground_patterns_keep_their_type {
            true => self.known_after_test(tested, scrutinee, span)?,
            false => both(scrutinee, tested),
        };
        Ok(Pattern::new(PatternKind::Typed { tested, tag }, ty, span))
    }

    fn is_unchecked(&self, written: &TypeExpr) -> Result<bool> {
        let ast::TypeExprKind::Annotated(_, annotation) = &*written.kind else { return Ok(false) };
        Ok(self.context.annotation(annotation)?.ty.is_class("scala.unchecked"))
    }

    /// Of two types that the case makes the same, one that names no method's type parameter is preferred.
    fn known_after_test(&self, tested: Type, scrutinee: Type, span: Span) -> Result<Type> {
        let named = super::pattern_types::method_parameters_in(tested);
        let is_repeated = |param: &Sym| tested.args().iter().filter(|arg| arg.symbol() == Some(*param)).count() > 1;
        let is_unrelated = || !tested.conforms_to(scrutinee) && !scrutinee.conforms_to(tested);
        if tested.class() == scrutinee.class()
            && tested.class().is_some()
            && tested != scrutinee
            && named.iter().any(|it| !it.is(Flags::EXISTENTIAL) && (is_repeated(it) || is_unrelated()))
        {
            return Err(self.context.unsupported(span, "a type pattern that constrains the type parameters in it"));
        }
        let is_preferred = named.is_empty() && !super::pattern_types::method_parameters_in(scrutinee).is_empty();
        Ok(if is_preferred && tested.conforms_to(scrutinee) { tested } else { both(scrutinee, tested) })
    }

    /// What can test for an abstract type at run time.
    fn class_tag(&self, tested: Type, span: Span) -> Option<Tree> {
        let is_structural = target().typing.infers_structural_types
            && tested != tested.dealias()
            && matches!(tested.dealias().kind(), TypeKind::Refined { members: [_, ..], .. });
        let is_erased = is_structural || tested.symbol().is_some_and(Sym::is_abstract_type) && !tested.is_singleton();
        if is_erased && target().typing.has_givens && self.context.has_type_test(tested) {
            self.context.unsupported(span, "a pattern that needs a `TypeTest`");
        }
        let tag = || known_class("scala.reflect.ClassTag").applied_to(&[tested]);
        is_erased.then(|| self.context.implicit_value(tag(), span).ok())?
    }

    fn value(&mut self, value: &Expr, scrutinee: Type) -> Result<Pattern> {
        let tree = self.context.expr(value, Type::wildcard())?;
        let tree = match tree.literal_value() {
            Some(constant) => Tree::literal(constant, tree.span),
            None => self.context.require_path(tree)?,
        };
        let is_number = |ty: Type| ty.primitive().is_some_and(Primitive::is_numeric);
        if target().typing.checks_equality {
            self.context.require_comparable(tree.ty, scrutinee, value.span)?;
            let _ = self.narrowing.bound_variables(tree.ty.widen(), &[], scrutinee, value.span);
        } else if !(is_number(tree.ty) && is_number(scrutinee) || tree.ty.weakly_conforms_to(scrutinee)) {
            let is_comparable = self.narrowing.bound_variables(tree.ty.widen(), &[], scrutinee, value.span).is_ok();
            if !is_comparable || tree.constant().is_some() && scrutinee.class().is_some() {
                return Err(mismatch(tree.ty, scrutinee, value.span));
            }
        }
        let (ty, span) = (tree.ty, tree.span);
        Ok(Pattern::new(PatternKind::Value(tree), ty, span))
    }
}

/// The type of what has both types. Of an abstract scrutinee, Scala 2 remembers only the bound.
fn both(scrutinee: Type, tested: Type) -> Type {
    let is_forgotten = scrutinee
        .symbol()
        .is_some_and(|it| it.is_abstract_type() && (!target().typing.has_union_types || it.is(Flags::EXISTENTIAL)));
    let scrutinee = if is_forgotten { scrutinee.class_bound() } else { scrutinee };
    match () {
        () if matches!(scrutinee.kind(), TypeKind::Existential { .. }) && tested.conforms_to(scrutinee) => tested,
        () if scrutinee.conforms_to(tested) && !(is_narrowed_array(scrutinee, tested)) => scrutinee,
        () if tested.conforms_to(scrutinee) => tested,
        () if tested.alternatives().len() > 1 => {
            tested.alternatives().into_iter().map(|part| both(scrutinee, part)).reduce(Type::union).unwrap_or(tested)
        }
        () => Type::intersection(&[scrutinee, tested]),
    }
}

/// An `Array[T]` that is an `Array[Int]` in this case alone does not erase to one.
fn is_narrowed_array(scrutinee: Type, tested: Type) -> bool {
    target().typing.casts_where_narrowed
        && tested.array_element().is_some()
        && super::pattern_types::needs_narrowing(scrutinee, tested)
}
