//! Function literals, pattern-matching functions, eta-expansion and SAM conversion (specification, sections 6.23 and 8.5).

use super::calls::Argument;
use super::context::Context;
use super::infer::{Inference, as_value, infer_expression, retract_nothings};
use super::purity::Hazard;
use super::{Head, Mode, Typed};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class, known_module, target};
use crate::compiler::syntax::ast::{self, Expr, ExprKind, Modifiers, Node, ValDef};
use crate::compiler::tree::{Function, Match, Tree, TreeKind};
use crate::compiler::types::{Param, Type, TypeKind, Types, Variance};
use crate::compiler::{Diagnostic, Span};

const MOST_PARAMETERS: usize = 22;

/// The single abstract method of a type, and the function type that can implement it.
pub(super) struct Sam {
    pub method: Sym,
    pub function: Type,
}

/// A parameter of a function that is about to be typed.
struct Parameter {
    name: Name,
    ty: Type,
    flags: Flags,
    span: Span,
}

impl Context {
    pub(super) fn function_literal(
        &self,
        params: &[Node<ValDef>],
        body: &Expr,
        expected: Type,
        span: Span,
    ) -> Result<Tree> {
        if self.expects_tuple_of(params.len(), expected) {
            return self.untupled(params, body, expected, span);
        }
        let is_contextual = params.first().is_some_and(|param| param.kind.header.modifiers.contains(Modifiers::GIVEN));
        let known = if is_contextual { expected.as_context_function() } else { self.expected_signature(expected) };
        let known = known.filter(|(types, _)| types.len() == params.len());
        let mut typed = Vec::new();
        for (index, param) in params.iter().enumerate() {
            let ty = match (&param.kind.ty, known.map(|(types, _)| types[index])) {
                (Some(written), _) => self.proper_type(written)?,
                (None, Some(known)) if !known.has_wildcards() => known,
                _ => self
                    .type_from_callee(params, body, param.kind.name)
                    .ok_or_else(|| missing_parameter_type(param.span))?,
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
        let function = if is_too_wide { with_expected_result(function, expected) } else { function };
        Ok(if is_partial { partial(function, result) } else { function })
    }

    fn expects_tuple_of(&self, arity: usize, expected: Type) -> bool {
        let takes_tuple = |(params, _): (&[Type], Type)| matches!(params, [only] if only.as_tuple().is_some_and(|elements| elements.len() == arity));
        arity > 1 && target().typing.adapts_functions && self.expected_signature(expected).is_some_and(takes_tuple)
    }

    /// `(a, b) => e` becomes `x$1 => { val a = x$1._1; val b = x$1._2; e }`.
    fn untupled(&self, params: &[Node<ValDef>], body: &Expr, expected: Type, span: Span) -> Result<Tree> {
        let header = ast::Header { modifiers: Modifiers::SYNTHETIC, ..Default::default() };
        let whole = ValDef { header, name: Name::new("x$1"), ty: None, value: None };
        let element = |(index, param): (usize, &Node<ValDef>)| {
            let value =
                ExprKind::Select(Expr::new(ExprKind::Ident(whole.name), param.span), format!("_{}", index + 1).into());
            ast::Statement::Val(Node::new(
                ValDef { value: Some(Expr::new(value, param.span)), ..(*param.kind).clone() },
                param.span,
            ))
        };
        let is_named = |(_, param): &(usize, &Node<ValDef>)| param.kind.name != "_";
        let block = Expr::new(
            ExprKind::Block(params.iter().enumerate().filter(is_named).map(element).collect(), body.clone()),
            body.span,
        );
        self.function_literal(&[Node::new(whole, span)], &block, expected, span)
    }

    /// Where an `A ?=> B` is expected, `e` becomes `(contextual$1: A) ?=> e`.
    pub(super) fn context_function(&self, body: &Expr, (types, result): (&[Type], Type)) -> Result<Tree> {
        let span = body.span;
        if types.iter().any(|ty| ty.has_wildcards()) {
            return Err(self.unsupported(span, "a context function whose parameter type must be inferred"));
        }
        let parameter = |&ty| Parameter {
            name: self.fresh_name("contextual$"),
            ty,
            flags: Flags::IMPLICIT | Flags::GIVEN | Flags::SYNTHETIC,
            span,
        };
        self.function(&types.iter().map(parameter).collect::<Vec<_>>(), span, |inner, _| inner.expr(body, result))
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
        let known = self
            .expected_signature(expected)
            .filter(|(types, _)| !types.is_empty() && !types.iter().any(|ty| ty.has_wildcards()));
        let (types, result) = known.ok_or_else(|| missing_parameter_type(span))?;
        let parameter = |(index, &ty)| Parameter {
            name: self.fresh_name(&format!("x{index}$")),
            ty,
            flags: Flags::SYNTHETIC,
            span,
        };
        let params: Vec<_> = types.iter().enumerate().map(parameter).collect();
        let function = self.function(&params, span, |context, params| {
            let mut values: Vec<_> = params.iter().map(|&param| Tree::ident(param, span)).collect();
            let selector = if values.len() == 1 { values.remove(0) } else { tuple(values, span) };
            context.match_on(selector, cases, false, result, span)
        })?;
        Ok(if is_partial_function(expected) { partial(function, result) } else { function })
    }

    fn function(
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
        let result = super::escape::avoiding(body.ty.widen(), &syms);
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

    pub(super) fn sam_of(&self, ty: Type) -> Option<Sam> {
        let class = ty
            .class()
            .filter(|class| class.is(Flags::ABSTRACT | Flags::TRAIT) && !class.is(Flags::FINAL | Flags::SEALED))?;
        let is_constructible =
            |constructor: &Sym| constructor.info().params().is_empty() && !constructor.is(Flags::PRIVATE);
        if ty.as_function().is_some() || !class.is_trait() && !class.constructors().iter().any(is_constructible) {
            return None;
        }
        let method = self.shared.searches.single_abstract_method(class)?;
        let signature = without_wildcard_arguments(ty).member_type(method);
        let is_plain = matches!(signature.kind(), TypeKind::Method { params, result } if params.len() <= MOST_PARAMETERS && !result.is_method());
        (is_plain && !signature.is_implicit_method() && class.own_type().conforms_to(class.self_type()))
            .then(|| Sam { method, function: as_value(signature) })
    }

    /// Makes a function literal implement `expected`, or gives the tree back.
    pub(super) fn as_sam(&self, mut tree: Tree, expected: Type) -> std::result::Result<Tree, Tree> {
        let found = tree.ty;
        let converted = match &mut *tree.kind {
            TreeKind::Function(function) if function.sam.is_none() => {
                self.sam_instance(found, expected).map(|(ty, method)| {
                    function.sam = Some(method);
                    ty
                })
            }
            TreeKind::Block(_, result) => {
                let outcome = self.as_sam(result.take(), expected);
                let ty = outcome.as_ref().ok().map(|function| function.ty);
                *result = outcome.unwrap_or_else(|unchanged| unchanged);
                ty
            }
            _ => None,
        };
        match converted {
            Some(ty) => Ok(tree.with_type(ty)),
            None => Err(tree),
        }
    }

    /// Infers whatever `expected` leaves open from the type of the function.
    fn sam_instance(&self, function: Type, expected: Type) -> Option<(Type, Sym)> {
        let Sam { method, .. } = self.sam_of(expected)?;
        let mut ty = without_wildcard_arguments(expected);
        if ty.has_wildcards() {
            let class = ty.class()?;
            let inference = Inference::new(class.type_params());
            let generic = Type::reference(ty.prefix(), class, &Type::references(class.type_params()));
            let required = as_value(generic.member_type(method));
            if !inference.open(generic).conforms_to(ty) || !function.conforms_to(inference.open(required)) {
                return None;
            }
            ty = inference.solve(&[required]).apply(generic);
        }
        (function.conforms_to(as_value(ty.member_type(method))) && ty.conforms_to(expected)).then_some((ty, method))
    }

    /// `f _`.
    pub(super) fn method_value(&self, method: &Expr, expected: Type) -> Result<Tree> {
        let typed = match self.head(method, Mode::Open, Type::wildcard())? {
            Head::One(typed) => typed,
            Head::Overloaded(overloads) => self.choose_for_value(overloads, expected)?,
        };
        let typed = typed.instantiated();
        let is_delayed = |sym: Sym| {
            sym.is_method() && !(sym.is(Flags::ACCESSOR) && sym.is_local())
                || matches!(sym.info().kind(), TypeKind::ByName(_))
        };
        match typed.tree.ty.kind() {
            TypeKind::Method { .. } if !typed.tree.ty.is_implicit_method() => self.eta_expand(typed, expected),
            _ if typed.tree.ty.is_implicit_method()
                || typed.tree.symbol().is_some_and(is_delayed) && !matches!(*typed.tree.kind, TreeKind::Apply(..)) =>
            {
                self.thunk(self.adapt(Head::One(typed), Mode::Value, Type::wildcard())?.tree)
            }
            _ => Err(Diagnostic::error("not-a-method", method.span, "`_` must follow a method")),
        }
    }

    /// `a.f(b)` becomes `{ val x = a; val y = b; z => x.f(y)(z) }`.
    pub(super) fn eta_expand(&self, mut method: Typed, expected: Type) -> Result<Tree> {
        let span = method.tree.span;
        if self.expects_tuple_of(method.tree.ty.params().len(), expected) {
            return Err(self.unsupported(span, "a method of several parameters as a function of a tuple"));
        }
        let signature =
            self.expected_signature(expected).filter(|(params, _)| params.len() == method.tree.ty.params().len());
        if !method.undetermined.is_empty() {
            let (params, ty) = (method.undetermined.clone(), method.tree.ty);
            let wanted = signature.map_or_else(Type::wildcard, |(params, result)| {
                Type::function(params, if result.is_unit() { Type::wildcard() } else { result })
            });
            let solution = infer_expression(&params, as_value(ty), wanted)
                .or_else(|| infer_expression(&params, as_value(ty), Type::wildcard()))
                .unwrap_or_default();
            let is_in_parameters = |param: &Sym| ty.params().iter().any(|formal| formal.ty.mentions(&[*param]));
            let mut kept = retract_nothings(solution, None);
            for param in params
                .into_iter()
                .filter(is_in_parameters)
                .filter(|param| !kept.params.contains(param))
                .collect::<Vec<_>>()
            {
                kept.params.push(param);
                kept.args.push(Type::nothing());
            }
            if kept.params.len() == method.undetermined.len() {
                self.require_bounds(&kept, span)?;
            }
            method.solve(&kept);
        }
        let mut statements = Vec::new();
        if let TreeKind::Block(lifted, call) = &mut *method.tree.kind {
            statements = std::mem::take(lifted);
            method.tree = call.take();
        }
        self.lift_operands(&mut method.tree, &mut statements)?;
        let formals = method.tree.ty.params();
        let is_repeated = |ty: Type| matches!(ty.kind(), TypeKind::Repeated(_));
        let is_dictated = target().typing.functions_take_expected_result && !expected.has_wildcards();
        let parameter = |(index, formal): (usize, &Param)| {
            let ty = match signature {
                _ if is_repeated(formal.ty) => formal.ty.value_type(),
                Some((expected, _)) if is_dictated && !matches!(formal.ty.kind(), TypeKind::ByName(_)) => {
                    expected[index]
                }
                _ => formal.ty,
            };
            Parameter { name: formal.sym.name(), ty, flags: Flags::SYNTHETIC, span }
        };
        let result = signature.map_or_else(Type::wildcard, |(_, result)| result);
        let function =
            self.function(&formals.iter().enumerate().map(parameter).collect::<Vec<_>>(), span, |inner, params| {
                method.tree.change_owner(self.owner, inner.owner);
                let pass = |(&param, formal): (&Sym, &Param)| Argument {
                    is_splat: is_repeated(formal.ty),
                    ..Argument::typed(Tree::ident(param, span))
                };
                match inner.apply(
                    Head::One(method),
                    &params.iter().zip(formals).map(pass).collect::<Vec<_>>(),
                    result,
                    span,
                )? {
                    Head::One(rest) if rest.tree.ty.is_method() && !rest.tree.ty.is_implicit_method() => {
                        inner.convert(inner.eta_expand(rest, result)?, result)
                    }
                    call => Ok(inner.adapt(call, Mode::Value, result)?.tree),
                }
            })?;
        Ok(Tree::block(statements, function))
    }

    /// What a method has been given so far is evaluated now, not at each call.
    fn lift_operands(&self, method: &mut Tree, statements: &mut Vec<Tree>) -> Result<()> {
        let lift = |operand: &mut Tree, param, statements: &mut Vec<Tree>| {
            self.hoist(
                operand,
                Hazard::Moved,
                param,
                (&format!("eta${}$", statements.len()), Flags::SYNTHETIC),
                statements,
            );
        };
        match &mut *method.kind {
            TreeKind::Select(..) => self.hoist_receiver(
                method,
                Hazard::Moved,
                (&format!("eta${}$", statements.len()), Flags::SYNTHETIC),
                statements,
            ),
            TreeKind::TypeApply(function, _) => self.lift_operands(function, statements)?,
            TreeKind::Apply(function, args) => {
                let receiver_first = target().typing.evaluates_eta_receiver_first;
                if receiver_first {
                    self.lift_operands(function, statements)?;
                }
                for (index, arg) in args.iter_mut().enumerate() {
                    let param = function.ty.params().get(index);
                    if !param.is_some_and(|param| matches!(param.ty.kind(), TypeKind::ByName(_))) {
                        lift(arg, param.map(|param| param.sym.name()), statements);
                    } else if !target().typing.stores_only_effects && !arg.is_safe_to_inline() {
                        let mut thunk = self.thunk(arg.take())?;
                        lift(&mut thunk, None, statements);
                        *arg = thunk.select_named("apply").apply(Vec::new());
                    }
                }
                if !receiver_first {
                    self.lift_operands(function, statements)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Type {
    fn bounds_of_wildcard(self) -> Type {
        if self.is_wildcard() { self.upper_bound() } else { self }
    }
}

/// A function can implement `Comparator[_ >: T]` as a `Comparator[T]`.
fn without_wildcard_arguments(ty: Type) -> Type {
    let TypeKind::Existential { quantified, body } = ty.dealias().kind() else { return ty };
    let bound = |sym: &Sym| match sym.info().bounds_of() {
        (lower, upper) if lower.is_nothing() && body.variance_in(*sym) != Variance::Contravariant => upper,
        (lower, _) => lower,
    };
    body.substitute(quantified, &quantified.iter().map(bound).collect::<Types>())
}

pub(super) fn is_partial_function(ty: Type) -> bool {
    ty.is_class("scala.PartialFunction")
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

fn missing_parameter_type(span: Span) -> Diagnostic {
    Diagnostic::error("missing-parameter-type", span, "the type of this function's parameter cannot be inferred")
        .with_hint("write the parameter's type")
}

pub(super) fn is_context_literal(expr: &Expr) -> bool {
    matches!(&*expr.kind, ExprKind::Function(params, _) if params.first().is_some_and(|param| param.kind.header.modifiers.contains(Modifiers::GIVEN)))
}

/// Gives a function literal the result type that is expected of it, once that is fully known.
pub(super) fn with_expected_result(mut tree: Tree, expected: Type) -> Tree {
    match &mut *tree.kind {
        TreeKind::Block(_, result) => *result = with_expected_result(result.take(), expected),
        TreeKind::Function(Function { sam: None, .. }) => {
            let is_function =
                expected.as_function().or(expected.as_context_function()).is_some() || is_partial_function(expected);
            let wanted = expected.args().last().filter(|result| is_function && !result.has_wildcards());
            if let (Some(&result), Some(class), [params @ .., _]) = (wanted, tree.ty.class(), tree.ty.args()) {
                tree.ty = class.applied_to(&[params, &[result]].concat());
            }
        }
        _ => {}
    }
    tree
}
