//! Function literals and pattern-matching functions (specification, sections 6.23 and 8.5).

use super::context::Context;
use super::sam::without_wildcard_arguments;
use super::variables::{self, Unbounded};
use super::{Head, Mode};
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class, known_module, target};
use crate::compiler::syntax::ast::{self, Expr, ExprKind, Modifiers, Node, ValDef};
use crate::compiler::tree::{Function, Match, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, Types};
use crate::compiler::{Diagnostic, Span};

pub(super) const MOST_PARAMETERS: usize = 22;

/// A parameter of a function that is about to be typed.
pub(super) struct Parameter {
    pub name: Name,
    pub ty: Type,
    pub flags: Flags,
    pub span: Span,
}

impl Context {
    pub(super) fn function_literal(
        &self,
        params: &[Node<ValDef>],
        body: &Expr,
        expected: Type,
        span: Span,
    ) -> Result<Tree> {
        let expected = if params.iter().any(|param| param.kind.ty.is_none()) {
            as_function_type(expected)
        } else {
            variables::function_bound(expected)
        };
        if self.expects_tuple_of(params.len(), expected) {
            return self.untupled(params, body, expected, span);
        }
        let is_contextual = params.first().is_some_and(|param| param.kind.header.modifiers.contains(Modifiers::GIVEN));
        let known = if is_contextual { expected.as_context_function() } else { self.expected_signature(expected) };
        if known.is_none()
            && target().typing.adapts_functions
            && matches!(expected.dealias().kind(), TypeKind::Refined { members: [_, ..], .. })
        {
            return Err(self.unsupported(span, "a function that implements a refined type"));
        }
        let known = known.filter(|(types, _)| types.len() == params.len());
        let mut typed = Vec::new();
        for (index, param) in params.iter().enumerate() {
            let ty = match (&param.kind.ty, known.map(|(types, _)| types[index])) {
                (Some(written), _) => self.proper_type(written)?,
                (None, known) => self
                    .parameter_type(known, expected, || {
                        inherited_parameter(expected, params.len(), index)
                            .or_else(|| self.type_from_callee(params, body, param.kind.name))
                    })
                    .ok_or_else(|| self.untyped_parameter(param, body, expected))?,
            };
            let flags = [
                (Modifiers::IMPLICIT, Flags::IMPLICIT),
                (Modifiers::SYNTHETIC, Flags::SYNTHETIC),
                (Modifiers::GIVEN, Flags::GIVEN),
                (Modifiers::IRREFUTABLE, Flags::IRREFUTABLE),
            ];
            let flags = flags
                .into_iter()
                .filter(|(written, _)| param.kind.header.modifiers.contains(*written))
                .map(|(_, flag)| flag)
                .collect();
            typed.push(Parameter { name: param.kind.name, ty, flags, span: param.span });
        }
        let is_match = matches!(*body.kind, ExprKind::Match(..));
        let is_partial = is_partial_function(expected)
            && params.len() == 1
            && (is_match || target().typing.has_total_partial_functions);
        let result = known.map_or_else(Type::wildcard, |(_, result)| result);
        let function = self.function(&typed, span, |context, params| match is_partial && !is_match {
            true => {
                let always =
                    ast::Case { pattern: Node::new(ast::PatternKind::Wildcard, span), guard: None, body: body.clone() };
                context.match_on(Tree::ident(params[0], span), &[always], false, result, span)
            }
            false => context.expr(body, result),
        })?;
        let is_too_wide =
            known.is_some() && !is_partial && function.ty.args().last().is_some_and(|own| !own.conforms_to(result));
        let function = if is_partial { partial(function, result) } else { function };
        Ok(if is_too_wide { function_with_result(function, result) } else { with_expected_result(function, expected) })
    }

    /// The type of a parameter that has none written: what is `known` of it from the expected type, or else what the
    /// method that it is passed to takes.
    pub(super) fn parameter_type(
        &self,
        known: Option<Type>,
        expected: Type,
        from_callee: impl FnOnce() -> Option<Type>,
    ) -> Option<Type> {
        let known = known.filter(|known| !known.has_wildcards());
        let function =
            || self.expected_signature(expected).map_or(expected, |(params, result)| Type::function(params, result));
        if let Some(known) =
            known.filter(|&known| !known.has_variables() || variables::force_parameter(known, function()))
        {
            return Some(known.solved());
        }
        let taken = from_callee();
        if let Some((known, taken)) = known.zip(taken) {
            known.conforms_to(taken);
        }
        known.or(taken).inspect(|&ty| _ = variables::force(ty, Unbounded::Greatest)).map(Type::solved)
    }

    pub(super) fn expects_tuple_of(&self, arity: usize, expected: Type) -> bool {
        let takes_tuple = |(params, _): (&[Type], Type)| {
            let &[only] = params else { return false };
            variables::force(only, Unbounded::Greatest);
            only.solved().without_names().tuple_elements().is_some_and(|elements| elements.len() == arity)
        };
        arity > 1 && target().typing.adapts_functions && self.expected_signature(expected).is_some_and(takes_tuple)
    }

    /// `(a, b) => e` becomes `x$1 => { val a = x$1._1; val b = x$1._2; e }`.
    fn untupled(&self, params: &[Node<ValDef>], body: &Expr, expected: Type, span: Span) -> Result<Tree> {
        let header = ast::Header { modifiers: Modifiers::SYNTHETIC, ..Default::default() };
        let whole = ValDef { header, name: Name::new("x$1"), ty: None, value: None };
        let is_plain = self.expected_signature(expected).is_some_and(|(params, _)| params[0].as_tuple().is_some());
        let element = |(index, param): (usize, &Node<ValDef>)| {
            let tuple = Expr::new(ExprKind::Ident(whole.name), param.span);
            let value = match is_plain {
                true => ExprKind::Select(tuple, format!("_{}", index + 1).into()),
                false => {
                    ExprKind::Apply(tuple, vec![Expr::new(ExprKind::Literal(Constant::Int(index as i32)), param.span)])
                }
            };
            ast::Statement::Val(Node::new(
                ValDef { value: Some(Expr::new(value, param.span)), ..(*param.kind).clone() },
                param.span,
            ))
        };
        // The parameter behind a placeholder stands in the body, and a `_` before the arrow does not.
        let is_named = |(_, param): &(usize, &Node<ValDef>)| {
            !param.kind.header.modifiers.contains(Modifiers::SYNTHETIC) || param.span.start >= body.span.start
        };
        let block = Expr::new(
            ExprKind::Block(params.iter().enumerate().filter(is_named).map(element).collect(), body.clone()),
            body.span,
        );
        self.function_literal(&[Node::new(whole, span)], &block, expected, span)
    }

    /// Where an `A ?=> B` is expected, `e` becomes `(contextual$1: A) ?=> e`.
    pub(super) fn context_function(
        &self,
        expected: Type,
        span: Span,
        body: impl FnOnce(&Context, Type) -> Result<Tree>,
    ) -> Result<Tree> {
        let (types, result) = expected.as_context_function().expect("the caller has looked");
        if types.iter().any(|ty| ty.has_wildcards()) {
            return Err(self.unsupported(span, "a context function whose parameter type must be inferred"));
        }
        let parameter = |&ty| Parameter {
            name: self.fresh_name("contextual$"),
            ty,
            flags: Flags::IMPLICIT | Flags::GIVEN | Flags::SYNTHETIC,
            span,
        };
        self.function(&types.iter().map(parameter).collect::<Vec<_>>(), span, |inner, _| body(inner, result))
            .map(|function| with_expected_result(function, expected))
    }

    /// Scala 2 can read a parameter's type from more places than we do.
    fn untyped_parameter(&self, param: &Node<ValDef>, body: &Expr, expected: Type) -> Diagnostic {
        let is_refined = matches!(expected.dealias().kind(), crate::compiler::types::TypeKind::Refined { .. });
        match &*body.kind {
            _ if !target().checks.declines_accidents => missing_parameter_type(param.span),
            ExprKind::If(condition, ..) | ExprKind::While { condition, .. } if matches!(*condition.kind, ExprKind::Ident(name) if name == param.kind.name) => {
                self.unsupported(param.span, "a parameter whose type only its use as a condition tells")
            }
            _ if is_refined => self.unsupported(param.span, "a lambda for a refined type"),
            _ => missing_parameter_type(param.span),
        }
    }

    /// In `x => f(x)`, the type of `x` can be read from `f`.
    fn type_from_callee(&self, params: &[Node<ValDef>], body: &Expr, name: Name) -> Option<Type> {
        let ExprKind::Apply(callee, args) = &*body.kind else { return None };
        let position =
            |name: Name| args.iter().position(|arg| matches!(*arg.kind, ExprKind::Ident(own) if own == name));
        if params.iter().any(|param| param.kind.ty.is_none() && position(param.kind.name).is_none()) {
            return None;
        }
        let Head::One(method) =
            self.as_callee(self.head(callee, Mode::Open, Type::wildcard()).ok()?, callee.span).ok()?
        else {
            return None;
        };
        let formals = method.tree.ty.params();
        let ty = formals.get(position(name)?).filter(|_| formals.len() == args.len())?.ty;
        (!ty.mentions(&method.undetermined) && !matches!(ty.kind(), TypeKind::Repeated(_))).then(|| ty.value_type())
    }

    /// `{ case … }` matches on the parameter, or on the tuple of several.
    pub(super) fn cases_function(&self, cases: &[ast::Case], expected: Type, span: Span) -> Result<Tree> {
        let expected = as_function_type(expected);
        let known = self
            .expected_signature(expected)
            .filter(|(types, _)| !types.is_empty() && !types.iter().any(|ty| ty.has_wildcards()));
        let (types, result) = known.ok_or_else(|| missing_parameter_type(span))?;
        let parameter = |(index, &ty)| Parameter {
            name: self.fresh_name(&format!("x{index}$")),
            ty: self.parameter_type(Some(ty), expected, || None).unwrap_or(ty),
            flags: Flags::SYNTHETIC,
            span,
        };
        let params: Vec<_> = types.iter().enumerate().map(parameter).collect();
        let function =
            self.function(&params, span, |context, params| context.match_on_parameters(params, cases, result, span))?;
        Ok(with_expected_result(
            if is_partial_function(expected) { partial(function, result) } else { function },
            expected,
        ))
    }

    fn match_on_parameters(&self, params: &[Sym], cases: &[ast::Case], result: Type, span: Span) -> Result<Tree> {
        if result.as_context_function().is_some() {
            return self.context_function(result, span, |inner, result| {
                inner.match_on_parameters(params, cases, result, span)
            });
        }
        let mut values: Vec<_> = params.iter().map(|&param| Tree::ident(param, span)).collect();
        let selector = if values.len() == 1 { values.remove(0) } else { tuple(values, span) };
        self.match_on(selector, cases, false, result, span)
    }

    pub(super) fn function(
        &self,
        params: &[Parameter],
        span: Span,
        body: impl FnOnce(&Context, &[Sym]) -> Result<Tree>,
    ) -> Result<Tree> {
        if params.len() > MOST_PARAMETERS && target().typing.adapts_functions {
            return Err(self.unsupported(span, "functions of more than 22 parameters"));
        }
        if params.len() > MOST_PARAMETERS {
            return Err(Diagnostic::error(
                "too-many-parameters",
                span,
                format!("a function can have at most {MOST_PARAMETERS} parameters"),
            ));
        }
        let sym = Sym::new(SymKind::Anonymous, "$anonfun", self.owner, Flags::SYNTHETIC).at(span);
        let inner = self.with_locals(sym);
        let declare = |param: &Parameter| {
            inner.bind(
                Sym::new(SymKind::Value, param.name, sym, param.flags | Flags::PARAM)
                    .at(param.span)
                    .with_info(param.ty),
            )
        };
        let syms: Vec<Sym> = params.iter().map(declare).collect();
        let body = body(&inner, &syms)?;
        let mut result = super::escape::avoiding(body.ty.widen(), &syms);
        if !target().typing.defers_inference {
            result = result.repacked_unless(|unknown| self.binds(unknown));
        }
        let mut ty = Type::function(&params.iter().map(|param| param.ty).collect::<Types>(), result);
        if params.first().is_some_and(|param| param.flags.contains(Flags::GIVEN)) {
            ty = Type::known(&format!("scala.ContextFunction{}", params.len()), ty.args());
        }
        Ok(Tree::new(TreeKind::Function(Function { sym, params: syms, body, sam: None }), ty, span))
    }

    /// Wraps an expression that has been typed here as `() => value`.
    pub(super) fn thunk(&self, value: Tree) -> Result<Tree> {
        self.function(&[], value.span, |inner, _| {
            value.change_owner(self.owner, inner.owner);
            Ok(value)
        })
    }

    /// The parameters and the result that a function must have to become an `expected`.
    pub(super) fn expected_signature(&self, expected: Type) -> Option<(&'static [Type], Type)> {
        let expected = without_wildcard_arguments(expected.value_type().bounds_of_wildcard());
        match expected.args() {
            args @ [_, result] if is_partial_function(expected) => Some((&args[..1], *result)),
            _ => expected.as_function().or_else(|| self.sam_of(expected)?.function.as_function()),
        }
    }
}

/// A variable that a function must fit tells its parameters only once it is solved.
fn as_function_type(expected: Type) -> Type {
    if expected.open_variable().is_some_and(|var| var.is_constrained()) {
        variables::force(expected, Unbounded::StaysOpen);
    }
    variables::function_bound(expected.solved())
}

impl Type {
    fn bounds_of_wildcard(self) -> Type {
        if self.is_wildcard() { self.upper_bound() } else { self }
    }
}

pub(super) fn is_partial_function(ty: Type) -> bool {
    ty.is_class("scala.PartialFunction")
}

/// Where a partial function is expected, `x => e` becomes `x => x match { case _ => e }`.
pub(super) fn total_where_partial(mut tree: Tree, expected: Type) -> Tree {
    match &mut *tree.kind {
        _ if !is_partial_function(expected) || !target().typing.has_total_partial_functions => tree,
        TreeKind::Block(statements, function) => {
            Tree::block(std::mem::take(statements), total_where_partial(function.take(), expected))
        }
        TreeKind::Function(Function { params, body, .. }) if params.len() == 1 => {
            let (selector, ty, span) = (Tree::ident(params[0], body.span), body.ty, body.span);
            let pattern = crate::compiler::tree::Pattern::new(
                crate::compiler::tree::PatternKind::Wildcard,
                selector.ty.widen(),
                span,
            );
            let cases = vec![crate::compiler::tree::Case { pattern, guard: Tree::empty(), body: body.take() }];
            *body = Tree::new(TreeKind::Match(Match { selector, cases, is_unchecked: false }), ty, span);
            partial(tree, expected.args()[1])
        }
        _ => tree,
    }
}

/// Its body keeps the literal type of a lone result, if `expected` leaves the result open.
fn partial(mut function: Tree, expected: Type) -> Tree {
    if let TreeKind::Function(Function { body, .. }) = &mut *function.kind
        && let TreeKind::Match(Match { cases, .. }) = &*body.kind
    {
        let mut results = cases.iter().map(|case| case.body.last_expression()).filter(|result| !result.ty.is_nothing());
        let only = results.next().filter(|first| results.next().is_none() && first.constant().is_some());
        let keeps_literal = target().syntax.literal_types && expected.has_wildcards();
        body.ty = only.filter(|_| keeps_literal).map_or(body.ty.without_constant(), |literal| literal.ty);
    }
    let ty = known_class("scala.PartialFunction").applied_to(function.ty.args());
    function.with_type(ty)
}

pub(super) fn tuple(elements: Vec<Tree>, span: Span) -> Tree {
    let types: Types = elements.iter().map(|element| element.ty.widen()).collect();
    let factory = Tree::ident(known_module(&format!("scala.Tuple{}", elements.len())), span);
    factory.select_named("apply").apply_types(&types).apply(elements)
}

/// What a subclass of a function takes.
fn inherited_parameter(expected: Type, arity: usize, index: usize) -> Option<Type> {
    let is_seen = target().typing.functions_see_through_subclasses && arity <= MOST_PARAMETERS;
    let function = is_seen.then(|| expected.base_type(known_class(&format!("scala.Function{arity}"))))??;
    function.args().get(index).copied().filter(|ty| !ty.has_wildcards())
}

fn missing_parameter_type(span: Span) -> Diagnostic {
    Diagnostic::error("missing-parameter-type", span, "the type of this function's parameter cannot be inferred")
        .with_hint("write the parameter's type")
}

pub(super) fn is_context_literal(expr: &Expr) -> bool {
    matches!(&*expr.kind, ExprKind::Function(params, _) if params.first().is_some_and(|param| param.kind.header.modifiers.contains(Modifiers::GIVEN)))
}

/// Gives a function literal the result type that is expected of it, once that is fully known.
pub(super) fn with_expected_result(function: Tree, expected: Type) -> Tree {
    let is_function =
        expected.as_function().or(expected.as_context_function()).is_some() || is_partial_function(expected);
    match expected.args().last() {
        Some(&result)
            if is_function
                && target().typing.functions_take_expected_result
                && function.ty.args().len() == expected.args().len() =>
        {
            function_with_result(function, result)
        }
        _ => function,
    }
}

fn function_with_result(mut function: Tree, result: Type) -> Tree {
    if let (Some(class), [params @ .., _]) = (function.ty.class(), function.ty.args())
        && !result.has_wildcards()
    {
        function.ty = class.applied_to(&[params, &[result]].concat());
    }
    function
}
