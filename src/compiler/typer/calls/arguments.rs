//! Types the arguments of a chosen method, and infers its type arguments from them (specification, section 6.26.4).

use super::{Argument, Operand, argument_type, formals_for, takes_splat};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::Sym;
use crate::compiler::symbols::target;
use crate::compiler::syntax::ast::ExprKind;
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::typer::adapt::mismatch;
use crate::compiler::typer::context::Context;
use crate::compiler::typer::expressions::misplaced_splat;
use crate::compiler::typer::infer::{Solution, blurred, infer_expression, lenient_arguments, retract_nothings};
use crate::compiler::typer::{Head, Mode, Typed};
use crate::compiler::types::TypeKind;
use crate::compiler::types::{Type, Types};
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
        if crate::compiler::typer::variables::are_open() {
            return Ok((self.open_arguments(signature, args, expected)?, Solution::default()));
        }

        let params = &method.undetermined;
        if params.is_empty() {
            let trees = args.iter().zip(formals).map(|(arg, formal)| Ok(self.argument(arg, Mode::Value, formal)?.tree));
            return Ok((trees.collect::<Result<_>>()?, Solution::default()));
        }
        if needs_lower_bounds(params, &formals, args) {
            let solution = infer_expression(params, signature, Type::wildcard()).unwrap_or_default();
            let trees = args
                .iter()
                .zip(formals)
                .map(|(arg, formal)| Ok(self.argument(arg, Mode::Value, solution.apply(formal))?.tree));
            return Ok((trees.collect::<Result<_>>()?, solution));
        }
        let result = blurred(signature.result(), &syms);
        let lenient = lenient_arguments(params, &formals, result, expected);
        let typed = |(arg, &formal)| self.generic_argument(arg, formal, params, &lenient);
        let mut trees = args.iter().zip(&formals).map(typed).collect::<Result<Vec<_>>>()?;
        let types: Types = trees.iter().map(argument_type).collect();
        let solution = self
            .infer_call(params, &formals, result, &types, expected)
            .map_err(|index| mismatch(types[index], blurred(formals[index], params), trees[index].span))?;
        self.require_bounds(&solution, span)?;
        let solution = retract_nothings(solution, Some(result));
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

    /// Types an argument for a formal type that mentions undetermined parameters.
    fn generic_argument(&self, arg: &Argument, formal: Type, params: &[Sym], lenient: &[Type]) -> Result<Tree> {
        let vague = formal.substitute(params, lenient);
        let mut typed = self.argument(arg, Mode::Open, vague)?;
        if typed.undetermined.is_empty() {
            let is_inferred = formal.symbol().is_some_and(|it| params.contains(&it))
                && !arg.is_splat
                && target().typing.opens_existential_arguments;
            return Ok(if is_inferred { opened(typed.tree) } else { typed.tree });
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
        let is_array = |typed: &Typed| typed.tree.ty.array_element().is_some_and(|element| element.conforms_to(formal));
        let array = crate::compiler::types::backtracking(
            || typed(Mode::Value, Type::wildcard()).ok().filter(is_array),
            Option::is_some,
        );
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

/// Gives what an existential type hides names of its own, for this one value.
fn opened(value: Tree) -> Tree {
    let TypeKind::Existential { quantified, body } = value.ty.plain().kind() else { return value };
    let ty = body.rename(quantified, &crate::compiler::types::copy_symbols(quantified));
    value.with_type(ty)
}
