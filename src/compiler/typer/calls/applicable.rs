//! Whether a method can take some arguments (specification, section 6.26.3).

use super::named::{arrange, has_default};
use super::{Argument, Operand, argument_type};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::syntax::ast::{Expr, ExprKind};
use crate::compiler::typer::context::Context;
use crate::compiler::typer::infer::{blurred, is_weakly_compatible};
use crate::compiler::types::{Type, TypeKind, TypeVar, Types, copy_symbols, probe};

/// What is known of an argument while a method is being chosen.
#[derive(Clone, Copy)]
pub(in crate::compiler::typer) struct ArgumentType {
    pub ty: Type,
    pub name: Option<Name>,
    pub is_splat: bool,
}

impl ArgumentType {
    pub fn plain(ty: Type) -> Self {
        Self { ty, name: None, is_splat: false }
    }

    /// For an argument that has not been typed, only its shape.
    pub fn of(arg: &Argument) -> Self {
        let ty = match &arg.value {
            Operand::Typed(typed) if arg.is_splat => super::element_type(typed.tree.ty),
            Operand::Typed(typed) => blurred(argument_type(&typed.tree), &typed.undetermined).without_constant(),
            Operand::Written(expr) => shape(expr),
            Operand::Deferred(_) => Type::nothing(),
        };
        Self { ty, name: arg.name, is_splat: arg.is_splat }
    }
}

fn shape(expr: &Expr) -> Type {
    match &*expr.kind {
        ExprKind::Function(params, body) if params.len() <= 22 => {
            Type::function(&Types::from_elem(Type::wildcard(), params.len()), shape(body))
        }
        _ => Type::nothing(),
    }
}

/// How much help a call needs to be applicable. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::compiler::typer) enum Fit {
    Direct,
    WithDefaults,
    Tupled,
}

impl Context {
    /// Whether `method`, whose type is `ty`, takes `args` and gives something that fits `expected`.
    pub(in crate::compiler::typer) fn fit(
        &self,
        method: Option<Sym>,
        ty: Type,
        args: &[ArgumentType],
        expected: Type,
    ) -> Option<Fit> {
        let (type_params, signature) = match ty.kind() {
            TypeKind::Poly { params, result } if args.iter().any(|arg| arg.ty.mentions(params)) => {
                let copies = copy_symbols(params);
                return self.fit(method, Type::poly(&copies, result.rename(params, &copies)), args, expected);
            }
            TypeKind::Poly { params, result } => (params, result),
            _ => (&[][..], ty),
        };
        let TypeKind::Method { params, result } = signature.kind() else {
            let value = signature.value_type();
            let applies = value
                .members("apply")
                .into_iter()
                .map(|apply| (apply, value.member_type(apply)))
                .filter(|(_, ty)| ty.is_method());
            return applies
                .filter_map(|(apply, ty)| self.fit(Some(apply), blurred(ty, type_params), args, expected))
                .min();
        };
        if params.first().is_some_and(|param| param.sym.is(Flags::GIVEN)) && result.is_method() {
            return self.fit(method, Type::poly(type_params, result), args, expected);
        }
        let result = blurred(result, &params.iter().map(|param| param.sym).collect::<Vec<_>>());
        let accepts =
            |formals: &[Type], args: &[Type]| probe(|| self.accepts(type_params, formals, result, args, expected));
        let names: Vec<_> = args.iter().map(|arg| arg.name).collect();
        match arrange(params, &names)
            .ok()
            .filter(|found| found.missing.iter().all(|&index| has_default(method, params[index].sym)))
        {
            Some(_)
                if args
                    .iter()
                    .enumerate()
                    .any(|(index, arg)| arg.is_splat && !super::takes_splat(params, index, args.len())) =>
            {
                None
            }
            Some(arrangement) => {
                let formal = |&position: &usize| match params[position.min(params.len() - 1)].ty {
                    repeated if let TypeKind::Repeated(element) = repeated.kind() => element,
                    formal => formal,
                };
                let formals: Types = arrangement.positions.iter().map(formal).collect();
                let fit = if arrangement.missing.is_empty() { Fit::Direct } else { Fit::WithDefaults };
                accepts(&formals, &args.iter().map(|arg| arg.ty).collect::<Types>()).then_some(fit)
            }
            None if params.len() == 1 && args.len() <= 22 && args.len() != 1 && names.iter().all(Option::is_none) => {
                let tuple = if args.is_empty() {
                    Type::unit()
                } else {
                    Type::tuple(&args.iter().map(|arg| arg.ty.widen()).collect::<Types>())
                };
                accepts(&[params[0].ty], &[tuple]).then_some(Fit::Tupled)
            }
            None => None,
        }
    }

    fn accepts(&self, type_params: &[Sym], formals: &[Type], result: Type, args: &[Type], expected: Type) -> bool {
        if crate::compiler::typer::variables::are_open() {
            let variables = TypeVar::open_for(type_params);
            let open = |ty: Type| ty.substitute(type_params, &variables);
            return args.iter().zip(formals).all(|(&arg, &formal)| self.is_compatible(arg, open(formal)))
                && self.can_give(open(result), expected);
        }
        if type_params.is_empty() {
            return args.iter().zip(formals).all(|(&arg, &formal)| self.is_compatible(arg, formal))
                && self.can_give(result, expected);
        }
        self.infer_call(type_params, formals, result, args, expected).is_ok_and(|solution| {
            let open: Vec<Sym> = solution
                .params
                .iter()
                .zip(&solution.args)
                .filter(|(_, arg)| arg.is_nothing())
                .map(|(param, _)| *param)
                .collect();
            let fits =
                |(&arg, &formal): (&Type, &Type)| self.is_compatible(arg, solution.apply(blurred(formal, &open)));
            solution.is_within_bounds()
                && args.iter().zip(formals).all(fits)
                && self.can_give(solution.apply(blurred(result, &open)), expected)
        })
    }

    pub(super) fn can_give(&self, result: Type, expected: Type) -> bool {
        probe(|| {
            is_weakly_compatible(result, expected)
                || self.is_compatible(crate::compiler::typer::infer::as_value(result), expected)
        })
    }
}
