//! Types the arguments of a chosen method, and infers its type arguments from them (specification, section 6.26.4).

use super::{Argument, Operand, argument_type, formals_for, is_variadic, takes_splat};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::syntax::ast::{Expr, ExprKind};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::typer::adapt::mismatch;
use crate::compiler::typer::context::Context;
use crate::compiler::typer::expressions::misplaced_splat;
use crate::compiler::typer::infer::{Solution, blurred, infer_expression, lenient_arguments, retract_nothings};
use crate::compiler::typer::{Head, Mode, Typed};
use crate::compiler::types::{Type, Types, Variance, glb};
use crate::compiler::{Diagnostic, Span};

impl Context {
    /// Types the arguments of a method whose parameters they match one for one, and infers its type arguments.
    pub(super) fn typed_arguments(
        &self,
        method: &Typed,
        args: &[Argument],
        expected: Type,
        span: Span,
    ) -> Result<(Vec<Tree>, Solution)> {
        let signature = method.tree.ty;
        let formals = formals_for(signature.params(), args.len());
        if let Some(misplaced) = args
            .iter()
            .enumerate()
            .find(|(index, arg)| arg.is_splat && !takes_splat(signature.params(), *index, args.len()))
        {
            return Err(misplaced_splat(misplaced.1.span));
        }
        let syms: Vec<Sym> = signature.params().iter().map(|param| param.sym).collect();
        if formals.iter().any(|formal| formal.mentions(&syms)) {
            return Err(self.unsupported(span, "calling a method whose parameters depend on others in the same list"));
        }
        // Trying one side of a union would tie the arguments to it.
        let expected = if expected.alternatives().len() > 1 { Type::wildcard() } else { expected };
        let params = &method.undetermined;
        if params.is_empty() {
            let trees = args.iter().zip(formals).map(|(arg, formal)| Ok(self.argument(arg, Mode::Value, formal)?.tree));
            return Ok((trees.collect::<Result<_>>()?, Solution::default()));
        }
        let defers = target().typing.defers_inference;
        if !defers && needs_lower_bounds(params, &formals, args) {
            let solution = infer_expression(params, signature, Type::wildcard()).unwrap_or_default();
            let trees = args
                .iter()
                .zip(formals)
                .map(|(arg, formal)| Ok(self.argument(arg, Mode::Value, solution.apply(formal))?.tree));
            return Ok((trees.collect::<Result<_>>()?, solution));
        }
        let result = blurred(signature.result(), &syms);
        let mut lenient = lenient_arguments(params, &formals, result, expected);
        let mut trees: Vec<Tree> = Vec::with_capacity(args.len());
        for (arg, &formal) in args.iter().zip(&formals) {
            let needed = if defers { self.needed_by_function(arg, formal, params) } else { Vec::new() };
            let is_inferred_context = !needed.is_empty() && formal.as_context_function().is_some();
            let so_far = || {
                self.constrain_call(
                    params,
                    &formals,
                    result,
                    &trees.iter().map(argument_type).collect::<Types>(),
                    expected,
                )
            };
            if !needed.is_empty()
                && let Ok(inference) = so_far()
            {
                let solution = inference.solve(&[]);
                for index in needed {
                    lenient[index] = match solution.args[index] {
                        unknown
                            if unknown.is_nothing()
                                && formal.as_context_function().is_some()
                                && !inference.vars[index].is_constrained() =>
                        {
                            match &arg.value {
                                Operand::Written(body) if is_statement(body) => Type::unit(),
                                _ => {
                                    return Err(self.unsupported(
                                        arg.span,
                                        "a context function whose parameter type must be inferred",
                                    ));
                                }
                            }
                        }
                        unknown if unknown.is_nothing() => glb(&[
                            &inference.vars[index].upper_bounds()[..],
                            &[blurred(params[index].info().upper_bound(), params)],
                        ]
                        .concat()),
                        least => least,
                    };
                }
            }
            let tree = self.generic_argument(arg, formal, params, &lenient)?;
            if is_inferred_context && compares_primitives_from_context(&tree) {
                return Err(self.unsupported(arg.span, "`==` on a number whose type a context function leaves open"));
            }
            trees.push(tree);
        }
        if target().typing.widens_numbers_by_views && is_variadic(signature.params()) {
            crate::compiler::typer::control::harmonize(
                &mut trees.iter_mut().skip(signature.params().len() - 1).collect::<Vec<_>>(),
            );
        }

        let types: Types = trees.iter().map(argument_type).collect();
        let solution = self
            .infer_call(params, &formals, result, &types, expected)
            .map_err(|index| mismatch(types[index], blurred(formals[index], params), trees[index].span))?;
        self.require_bounds(&solution, span)?;
        let mut solution = retract_nothings(solution, Some(result));
        if defers {
            solution = leave_open(solution, &formals, result);
            solution.maximize_unused(|param| result.variance_in(param) == Variance::Bivariant);
        }
        let open: Vec<Sym> = params.iter().copied().filter(|param| !solution.params.contains(param)).collect();
        for (tree, formal) in trees.iter_mut().zip(formals) {
            solution.apply_to_tree(tree);
            let formal = blurred(solution.apply(formal), &open);
            if !matches!(*tree.kind, TreeKind::Splat(_)) {
                *tree = self.convert(tree.take(), formal)?;
            } else if !argument_type(tree).conforms_to(formal) {
                return Err(mismatch(tree.ty, Type::sequence(formal), tree.span));
            }
        }
        Ok((trees, solution))
    }

    /// The indices of the type parameters that must be known before a function argument can be typed.
    fn needed_by_function(&self, arg: &Argument, formal: Type, params: &[Sym]) -> Vec<usize> {
        let Operand::Written(expr) = &arg.value else { return Vec::new() };
        let mut literal = expr;
        while let ExprKind::Block(_, result) = &*literal.kind {
            literal = result;
        }
        let types = match (&*literal.kind, self.expected_signature(formal)) {
            (ExprKind::Function(written, _), Some((types, _)))
                if written.iter().any(|param| param.kind.ty.is_none()) =>
            {
                types
            }
            (ExprKind::Cases(_), Some((types, _))) => types,
            _ => formal.as_context_function().map_or(&[][..], |(types, _)| types),
        };
        (0..params.len()).filter(|&index| types.iter().any(|ty| ty.mentions(&params[index..=index]))).collect()
    }

    /// Types an argument for a formal type that mentions undetermined parameters.
    fn generic_argument(&self, arg: &Argument, formal: Type, params: &[Sym], lenient: &[Type]) -> Result<Tree> {
        let vague = formal.substitute(params, lenient);
        let mut typed = self.argument(arg, Mode::Open, vague)?;
        if typed.undetermined.is_empty() {
            return Ok(typed.tree);
        }
        // `Set.empty` may take its element type from the callee's parameter, and be decided with it.
        let strict =
            params.iter().zip(lenient).map(|(param, &ty)| if ty.is_wildcard() { param.type_constructor() } else { ty });
        let strict = formal.substitute(params, &strict.collect::<Types>());
        match infer_expression(&typed.undetermined, typed.tree.ty, strict)
            .filter(|solution| solution.apply(typed.tree.ty).conforms_to(strict) && solution.is_within_bounds())
        {
            Some(solution) => {
                typed.solve(&solution);
                Ok(typed.tree)
            }
            None => self.settle(typed, vague),
        }
    }

    pub(in crate::compiler::typer) fn argument(&self, arg: &Argument, mode: Mode, formal: Type) -> Result<Typed> {
        let typed = |mode, expected| match &arg.value {
            Operand::Written(expr) => self.typed(expr, mode, expected),
            Operand::Typed(typed) => self.adapt(Head::One(typed.clone()), mode, expected),
            Operand::Deferred(make) => make(self, mode, expected),
        };
        if !arg.is_splat {
            return typed(mode, formal);
        }
        let array = typed(Mode::Value, Type::wildcard())
            .ok()
            .filter(|typed| typed.tree.ty.array_element().is_some_and(|element| element.conforms_to(formal)));
        let sequence = array.map_or_else(|| typed(Mode::Value, Type::sequence(formal)), Ok)?.tree;
        let ty = sequence.ty.widen();
        Ok(Tree::new(TreeKind::Splat(sequence), ty, arg.span).into())
    }

    pub(in crate::compiler::typer) fn require_bounds(&self, solution: &Solution, span: Span) -> Result<()> {
        if solution.is_within_bounds() {
            return Ok(());
        }
        let args: Vec<_> = solution.args.iter().map(Type::to_string).collect();
        Err(Diagnostic::error(
            "type-bounds",
            span,
            format!("the inferred type arguments `[{}]` are not within their bounds", args.join(", ")),
        ))
    }
}

/// In `xs.reduce(_ + _)`, only the lower bound of `B >: A` can give the function's parameters a type.
fn needs_lower_bounds(params: &[Sym], formals: &[Type], args: &[Argument]) -> bool {
    let is_starved = |(formal, arg): (&Type, &Argument)| match (&arg.value, formal.as_function()) {
        (Operand::Written(expr), Some((types, _))) if let ExprKind::Function(written, _) = &*expr.kind => {
            written.iter().zip(types).any(|(param, ty)| param.kind.ty.is_none() && ty.mentions(params))
        }
        _ => false,
    };
    let has_lower_bound =
        |param: &Sym| Some(param.info().bounds_of().0).is_some_and(|lower| !lower.is_nothing() && !lower.is_null());
    formals.iter().zip(args).any(is_starved) && params.iter().all(has_lower_bound)
}

/// What a later argument list, or a call on the result, could still widen becomes only a lower bound.
fn leave_open(solution: Solution, formals: &[Type], rest: Type) -> Solution {
    let later: Types = rest
        .param_lists()
        .concat()
        .iter()
        .filter(|param| !param.sym.is(Flags::IMPLICIT))
        .map(|param| param.ty)
        .collect();
    let can_widen = |param: Sym| {
        (later.iter().any(|ty| ty.mentions(&[param]))
            || !rest.is_method() && rest.variance_in(param) == Variance::Invariant)
            && param.type_params().is_empty()
            && !param.info().mentions(&[param])
            && formals
                .iter()
                .all(|formal| matches!(formal.variance_in(param), Variance::Covariant | Variance::Bivariant))
    };
    let (open, fixed): (Vec<_>, Vec<_>) =
        solution.params.into_iter().zip(solution.args).partition(|(param, _)| can_widen(*param));
    open.into_iter().for_each(|(param, least)| param.set_info(Type::bounds(least, param.info().upper_bound())));
    let (params, args) = fixed.into_iter().unzip();
    Solution { params, args }
}

/// Whether its form alone shows that it gives `()`.
fn is_statement(expr: &Expr) -> bool {
    match &*expr.kind {
        ExprKind::Block(_, result) => is_statement(result),
        ExprKind::Apply(function, _) => {
            matches!(*function.kind, ExprKind::Select(_, name) | ExprKind::Ident(name) if name == "foreach" || name == "println")
        }
        kind => matches!(kind, ExprKind::While { .. } | ExprKind::If(_, _, None) | ExprKind::Assign(..)),
    }
}

/// scalac has not settled the type by then, so it compares boxes.
fn compares_primitives_from_context(function: &Tree) -> bool {
    let TreeKind::Function(literal) = &*function.kind else { return false };
    let uses_context = |tree: &Tree| tree.symbol().is_some_and(|sym| literal.params.contains(&sym));
    literal.body.any(&mut |call| {
        (call.calls("$eq$eq") || call.calls("$bang$eq"))
            && call.receiver().is_some_and(|it| it.ty.primitive().is_some() && it.any(&mut |part| uses_context(part)))
    })
}
