//! Scala 2's local type inference (specification, section 6.26.4; Pierce and Turner, "Local Type Inference").
//!
//! In `val xs: List[Any] = List(1)`, the expected type gives `A <: Any` before the argument is typed, and the argument
//! then gives `A >: Int`. Each parameter gets the least type that fits. One that nothing constrains would become
//! `Nothing`; unless that is harmless it stays undetermined, for a later argument list or implicit search to decide.

use super::Typed;
use super::context::Context;
use super::implicits::Wanted;
use crate::compiler::symbols::{Sym, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, TypeVar, Types, Variance, glb, lub};

/// Type arguments for some parameters.
#[derive(Clone, Default)]
pub(super) struct Solution {
    pub params: Vec<Sym>,
    pub args: Types,
}

impl Solution {
    pub fn apply(&self, ty: Type) -> Type {
        ty.substitute(&self.params, &self.args)
    }

    /// Adds a later solution, on which this one may depend.
    pub fn extend(&mut self, later: &Self) {
        self.args.iter_mut().for_each(|arg| *arg = later.apply(*arg));
        self.params.extend(&later.params);
        self.args.extend_from_slice(&later.args);
    }

    /// Undetermined parameters occur only along a call's spine, so the rest of the tree is skipped.
    pub fn apply_to_tree(&self, tree: &mut Tree) {
        let is_affected = tree.ty.mentions(&self.params);
        tree.ty = self.apply(tree.ty);
        match &mut *tree.kind {
            TreeKind::Select(qualifier, _) if !qualifier.ty.mentions(&self.params) => return,
            TreeKind::TypeApply(_, args) => args.iter_mut().for_each(|arg| *arg = self.apply(*arg)),
            TreeKind::ValDef(sym, _) => sym.set_info(self.apply(sym.info())),
            TreeKind::ClassOf(ty) => *ty = self.apply(*ty),
            TreeKind::Select(..) | TreeKind::Apply(..) => {}
            _ if !is_affected => return,
            _ => {}
        }
        tree.for_each_child_mut(&mut |child| self.apply_to_tree(child));
    }

    pub fn is_within_bounds(&self) -> bool {
        self.params.iter().zip(&self.args).all(|(param, &arg)| {
            let (lower, upper) = self.apply(param.info()).bounds_of();
            lower.conforms_to(arg) && arg.conforms_to(upper)
        })
    }
}

impl Tree {
    /// Stands in for this tree in a call that may be thrown away. A literal that could widen stands for itself.
    pub(super) fn hole(&self) -> Tree {
        if self.constant().is_some() && target().typing.widens_numbers_by_views {
            return self.clone();
        }
        Tree::new(TreeKind::Empty, self.ty.without_constant(), self.span)
    }
}

impl Typed {
    /// Puts a tree in the place of the [`Tree::hole`] in this one.
    pub(super) fn filled_with(mut self, argument: Tree) -> Self {
        let mut argument = Some(argument);
        self.tree.rewrite(&mut |tree| {
            if tree.is_empty()
                && !tree.ty.is_none()
                && let Some(argument) = argument.take()
            {
                *tree = argument;
            }
        });
        self
    }

    pub(super) fn solve(&mut self, solution: &Solution) {
        if solution.params.is_empty() {
            return;
        }
        solution.apply_to_tree(&mut self.tree);
        self.undetermined.retain(|param| !solution.params.contains(param));
        self.undetermined.iter().for_each(|param| param.set_info(solution.apply(param.info())));
    }
}

/// Type variables for some undetermined parameters.
pub(super) struct Inference<'a> {
    params: &'a [Sym],
    pub vars: Vec<TypeVar>,
    types: Types,
}

impl<'a> Inference<'a> {
    pub fn new(params: &'a [Sym]) -> Self {
        let (vars, types) = TypeVar::fresh_for(params);
        Self { params, vars, types }
    }

    /// Puts the variables in place of the parameters.
    pub fn open(&self, ty: Type) -> Type {
        ty.substitute(self.params, &self.types)
    }

    /// Solves for the least types, or the greatest for parameters that are contravariant in `guides`.
    pub fn solve(&self, guides: &[Type]) -> Solution {
        TypeVar::solve(&self.vars, |index| self.vars[index].is_contravariant_in(guides));
        let argument = |var: &TypeVar| match var.ty().solved() {
            singleton if var.wants_singleton() || var.origin().info().upper_bound().demands_singleton() => singleton,
            ty if matches!(ty.kind(), TypeKind::Repeated(_)) => ty.value_type(),
            ty => ty.widen(),
        };
        Solution { params: self.params.to_vec(), args: self.vars.iter().map(argument).collect() }
    }

    /// Whether the solutions meet all that was asked of them.
    pub fn is_consistent(&self) -> bool {
        self.vars.iter().all(|var| var.solution().is_some_and(|solution| var.admits(solution)))
    }
}

/// Takes back each `Nothing`, except where a subtype of `result` is as good as any other.
pub(super) fn retract_nothings(solution: Solution, result: Option<Type>) -> Solution {
    let is_harmless = |param| {
        result.is_some_and(|result| matches!(result.variance_in(param), Variance::Covariant | Variance::Bivariant))
    };
    let (params, args) = solution
        .params
        .into_iter()
        .zip(solution.args)
        .filter(|&(param, arg)| !arg.is_nothing() || is_harmless(param))
        .unzip();
    Solution { params, args }
}

/// Replaces parameters by wildcards.
pub(super) fn blurred(ty: Type, params: &[Sym]) -> Type {
    if params.is_empty() { ty } else { ty.substitute(params, &Types::from_elem(Type::wildcard(), params.len())) }
}

/// The type that a method has as a value: a function, once its implicit arguments are supplied.
pub(super) fn as_value(ty: Type) -> Type {
    match ty.kind() {
        TypeKind::Nullary(result) => result,
        TypeKind::Method { params, result } => {
            let result = as_value(blurred(result, &params.iter().map(|param| param.sym).collect::<Vec<_>>()));
            let param_type = |ty: Type| if matches!(ty.kind(), TypeKind::Repeated(_)) { ty.value_type() } else { ty };
            match params.len() {
                _ if ty.is_implicit_method() => result,
                0..=22 => Type::function(&params.iter().map(|param| param_type(param.ty)).collect::<Types>(), result),
                _ => ty,
            }
        }
        _ => ty,
    }
}

/// Whether a result can be adapted to `expected` without a view.
pub(super) fn is_weakly_compatible(ty: Type, expected: Type) -> bool {
    let is_applied_to_nothing =
        || matches!(ty.kind(), TypeKind::Method { params: [], result } if is_weakly_compatible(result, expected));
    expected == Type::wildcard()
        || expected.is_unit()
        || as_value(ty).weakly_conforms_to(expected)
        || is_applied_to_nothing()
}

/// What the expected type alone says of each parameter, for typing the arguments. A wildcard says nothing.
pub(super) fn lenient_arguments(params: &[Sym], formals: &[Type], result: Type, expected: Type) -> Types {
    let inference = Inference::new(params);
    let is_informative = is_weakly_compatible(inference.open(result), expected);
    let guess = |var: &TypeVar| {
        let variance =
            formals.iter().fold(Variance::Bivariant, |all, formal| all.and(formal.variance_in(var.origin())));
        let (lower, upper) = (var.lower_bounds(), var.upper_bounds());
        match variance {
            _ if var.solution().is_some() => var.solution(),
            Variance::Contravariant if !lower.is_empty() => Some(lub(&lower)),
            _ if upper.is_empty() => None,
            Variance::Covariant | Variance::Bivariant => Some(glb(&upper)),
            _ => Some(glb(&upper)).filter(|upper| !lower.is_empty() && upper.conforms_to(lub(&lower))),
        }
    };
    let is_constrained = |var: &&TypeVar| is_informative && var.is_constrained();
    inference
        .vars
        .iter()
        .map(|var| {
            Some(var)
                .filter(is_constrained)
                .and_then(guess)
                .filter(|ty| !ty.has_variables())
                .unwrap_or_else(Type::wildcard)
        })
        .collect()
}

/// The type arguments that make an expression of type `ty` fit `expected`.
pub(super) fn infer_expression(params: &[Sym], ty: Type, expected: Type) -> Option<Solution> {
    let inference = Inference::new(params);
    if !is_weakly_compatible(inference.open(ty), expected) {
        return None;
    }
    // Once the result is pinned down, the implicit parameters decide which way to lean.
    let is_pinned = ty.is_implicit_method() && !expected.has_wildcards();
    Some(inference.solve(&[if is_pinned { Type::method_with(ty.params(), Type::any()) } else { ty }]))
}

impl Context {
    /// Whether an argument of type `ty` can be adapted to `formal` (specification, section 3.5.4).
    pub(super) fn is_compatible(&self, ty: Type, formal: Type) -> bool {
        let (ty, formal) = match (ty.kind(), formal.kind()) {
            (TypeKind::ByName(ty), TypeKind::ByName(formal)) => (ty, formal),
            (_, TypeKind::ByName(formal)) => (ty, formal),
            _ => (ty, formal),
        };
        let converts_to_sam =
            || ty.as_function().is_some() && self.sam_of(formal).is_some_and(|sam| ty.conforms_to(sam.function));
        ty.weakly_conforms_to(formal)
            || converts_to_sam()
            || super::tuples::wants_plain_tuple(ty, formal).is_some()
            || self.allows_views && self.has_view(ty, &Wanted::Type(formal))
    }

    /// The type arguments that make a method applicable, or the index of the first argument that no choice would fit.
    pub(super) fn infer_call(
        &self,
        params: &[Sym],
        formals: &[Type],
        result: Type,
        args: &[Type],
        expected: Type,
    ) -> Result<Solution, usize> {
        Ok(self.constrain_call(params, formals, result, args, expected)?.solve(formals))
    }

    /// What the expected type and the first few arguments say of the type parameters.
    pub(super) fn constrain_call<'p>(
        &self,
        params: &'p [Sym],
        formals: &[Type],
        result: Type,
        args: &[Type],
        expected: Type,
    ) -> Result<Inference<'p>, usize> {
        let inference = Inference::new(params);
        is_weakly_compatible(inference.open(result), expected);
        inference.vars.iter().for_each(|var| var.forget_vague_solution());
        let fits = |(&arg, &formal): (&Type, &Type)| {
            let (arg, formal) = (inference.open(arg), inference.open(formal));
            let is_inferred = matches!(formal.value_type().dealias().kind(), TypeKind::Var { .. });
            self.is_compatible(if is_inferred && !formal.demands_singleton() { arg.widen() } else { arg }, formal)
        };
        match args.iter().zip(formals).position(|pair| !fits(pair)) {
            Some(misfit) => Err(misfit),
            None => Ok(inference),
        }
    }
}
