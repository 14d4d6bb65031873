//! Whether a method can take some arguments, and which of two is more specific (specification, section 6.26.3).

use super::named::{arrange, has_default};
use super::{Argument, Operand, argument_type, is_variadic};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::syntax::ast::{Expr, ExprKind};
use crate::compiler::typer::context::Context;
use crate::compiler::typer::infer::{blurred, is_weakly_compatible};
use crate::compiler::types::{Type, TypeKind, Types, copy_symbols, probe};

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
        is_weakly_compatible(result, expected)
            || self.is_compatible(crate::compiler::typer::infer::as_value(result), expected)
    }

    /// Whether the first of two members, each given with its type, is to be preferred.
    pub(in crate::compiler::typer) fn is_more_specific(
        &self,
        (first, first_type): (Sym, Type),
        (second, second_type): (Sym, Type),
    ) -> bool {
        let weight = |sym, ty, other, other_type| {
            u8::from(self.is_as_specific(ty, other_type)) + u8::from(is_defined_lower(sym, other))
        };
        weight(first, first_type, second, second_type) > weight(second, second_type, first, first_type)
    }

    /// Among givens the one with the more general type wins, and then the one that needs no arguments.
    pub(in crate::compiler::typer) fn is_better_given(
        &self,
        (first, first_type): (Sym, Type),
        (second, second_type): (Sym, Type),
    ) -> bool {
        if is_defined_lower(first, second) != is_defined_lower(second, first) {
            return is_defined_lower(first, second);
        }
        let is_generic = |ty: Type| !ty.type_params().is_empty();
        let (forward, backward) =
            (self.is_as_specific(first_type, second_type), self.is_as_specific(second_type, first_type));
        let is_instance = |ty: Type| {
            ty.final_result().class().is_some_and(|class| {
                class.is(Flags::GIVEN) || class.module().is_some_and(|module| module.is(Flags::GIVEN))
            })
        };
        match (forward, backward) {
            (true, true) | (false, false) if is_generic(first_type) != is_generic(second_type) => {
                is_generic(second_type)
            }
            (true, true) => first_type.param_lists().is_empty() && !second_type.param_lists().is_empty(),
            _ if is_generic(first_type)
                || is_generic(second_type)
                || is_instance(first_type)
                || is_instance(second_type)
                || !first.is(Flags::GIVEN)
                || !second.is(Flags::GIVEN) =>
            {
                forward
            }
            _ => backward,
        }
    }

    fn is_as_specific(&self, ty: Type, other: Type) -> bool {
        let ((params, ty), (other_params, other_body)) = (without_implicit_lists(ty), without_implicit_lists(other));
        match (ty.kind(), other_body.kind()) {
            (TypeKind::Method { params: formals @ [_, ..], .. }, _) => {
                let argument = |formal: &crate::compiler::types::Param| match formal.ty.kind() {
                    TypeKind::Repeated(element) => ArgumentType::plain(element),
                    _ => ArgumentType::plain(formal.ty),
                };
                other_body.is_method()
                    && (!is_variadic(formals) || is_variadic(other_body.params()))
                    && self
                        .fit(
                            None,
                            Type::poly(other_params, other_body),
                            &formals.iter().map(argument).collect::<Vec<_>>(),
                            Type::wildcard(),
                        )
                        .is_some_and(|fit| fit != Fit::Tupled)
            }
            (_, TypeKind::Method { .. }) => true,
            _ => ty.hiding(params).conforms_to(other_body.hiding(other_params)),
        }
    }
}

/// A signature's type parameters, and its first explicit parameter list or else its result.
fn without_implicit_lists(ty: Type) -> (&'static [Sym], Type) {
    let (params, body) = match ty.kind() {
        TypeKind::Poly { params, result } => (params, result),
        _ => (&[][..], ty),
    };
    (params, if body.is_implicit_method() { body.result() } else { body.value_type() })
}

/// Whether one member's class, or that class's companion, derives from the other's.
fn is_defined_lower(sym: Sym, other: Sym) -> bool {
    let (class, other) = (sym.owner(), other.owner());
    let as_class = |class: Sym| class.companion().filter(|_| class.is_module_class()).unwrap_or(class);
    let derives = |sub: Sym, sup: Sym| sub != sup && sub.is_subclass_of(sup);
    class.is_class()
        && other.is_class()
        && (derives(class, other) || derives(as_class(class), other) || derives(as_class(class), as_class(other)))
}
