//! Type variables: unknown type arguments that collect bounds as subtyping is tested (specification, section 6.26.4).
//!
//! Testing `List[Int] <: Seq[?A]` succeeds, and leaves `?A` with the lower bound `Int`.

mod open;
mod trail;

use std::cell::Cell;
use std::hash::{Hash, Hasher};

pub use open::Side;
pub use trail::{Findings, Moment, attempt, backtracking, frozen, probe};

use super::{Primitive, Type, TypeKind, Types, Variance, glb, lub};
use crate::compiler::symbols::arena::{keep, keep_slice};
use crate::compiler::symbols::{Builtin, Sym, target};

#[derive(Clone, Copy)]
pub struct TypeVar(&'static Variable);

struct Variable {
    origin: Sym,
    birth: Moment,
    /// It stays in the trees until something needs it. Other variables are solved together as soon as a test ends.
    is_open: bool,
    constraint: Cell<Constraint>,
}

#[derive(Clone, Copy, Default)]
struct Constraint {
    lower: &'static [Type],
    upper: &'static [Type],
    /// Numbers that need only widen to the solution.
    widest_number: Option<Primitive>,
    /// A number to which the solution need only widen.
    ceiling: Option<Primitive>,
    solution: Option<Type>,
    /// Something asked for a singleton type, so the solution must not be widened.
    wants_singleton: bool,
    /// How many of an open variable's bounds on each [`Side`] were declared.
    declared: [usize; 2],
}

impl TypeVar {
    pub fn fresh(origin: Sym) -> Self {
        Self::new(origin, false)
    }

    fn new(origin: Sym, is_open: bool) -> Self {
        Self(keep(Variable { origin, birth: Moment::tick(), is_open, constraint: Cell::default() }))
    }

    pub fn is_open(self) -> bool {
        self.0.is_open
    }

    fn birth(self) -> Moment {
        self.0.birth
    }

    fn constraint(self) -> Constraint {
        self.0.constraint.get()
    }

    /// A variable for each parameter, and those variables as types.
    pub fn fresh_for(params: &[Sym]) -> (Vec<Self>, Types) {
        params.iter().map(|&param| Self::fresh(param)).map(|var| (var, var.ty())).unzip()
    }

    pub fn ty(self) -> Type {
        Type::new(TypeKind::Var { var: self, args: &[] })
    }

    /// The type parameter that it stands for.
    pub fn origin(self) -> Sym {
        self.0.origin
    }

    pub fn solution(self) -> Option<Type> {
        self.constraint().solution
    }

    pub fn lower_bounds(self) -> Types {
        let constraint = self.constraint();
        constraint.widest_number.map(Primitive::ty).into_iter().chain(constraint.lower.iter().copied()).collect()
    }

    pub fn upper_bounds(self) -> Types {
        let constraint = self.constraint();
        constraint.ceiling.map(Primitive::ty).into_iter().chain(constraint.upper.iter().copied()).collect()
    }

    pub fn is_constrained(self) -> bool {
        self.solution().is_some() || !self.lower_bounds().is_empty() || !self.upper_bounds().is_empty()
    }

    /// A solution with a wildcard in it is only a hint.
    pub fn forget_vague_solution(self) {
        if self.solution().is_some_and(Type::has_wildcards) {
            self.update(|constraint| constraint.solution = None);
        }
    }

    pub(super) fn add_ceiling(self, number: Primitive) {
        self.update(|constraint| {
            constraint.ceiling = Some(constraint.ceiling.map_or(number, |other| other.min(number)))
        });
    }

    pub fn wants_singleton(self) -> bool {
        self.constraint().wants_singleton
    }

    pub(super) fn add_lower(self, bound: Type) {
        if !bound.is_nothing() && !self.constraint().lower.contains(&bound) {
            self.update(|constraint| constraint.lower = keep_slice(&[constraint.lower, &[bound]].concat()));
        }
    }

    pub(super) fn add_upper(self, bound: Type) {
        if !self.constraint().upper.contains(&bound) {
            let is_singleton = bound.demands_singleton();
            self.update(|constraint| {
                constraint.upper = keep_slice(&[constraint.upper, &[bound]].concat());
                constraint.wants_singleton |= is_singleton;
            });
        }
    }

    pub(super) fn add_number(self, number: Primitive) {
        let widest = self.constraint().widest_number.map_or(number, |widest| widest.weak_lub(number));
        self.update(|constraint| constraint.widest_number = Some(widest));
    }

    /// Fixes the solution, if it is within the bounds so far.
    pub(super) fn equate(self, ty: Type) -> bool {
        let mentions_itself =
            ty.any_open_part(&mut |part| matches!(part.kind(), TypeKind::Var { var, .. } if var == self));
        !mentions_itself && self.admits(ty) && {
            self.update(|constraint| {
                constraint.solution = Some(ty);
                constraint.wants_singleton |= ty.is_singleton();
            });
            true
        }
    }

    pub fn admits(self, ty: Type) -> bool {
        let constraint = self.constraint();
        constraint.widest_number.is_none_or(|number| number.ty().weakly_conforms_to(ty))
            && constraint.ceiling.is_none_or(|number| ty.weakly_conforms_to(number.ty()))
            && constraint.lower.iter().all(|lower| lower.conforms_to(ty))
            && constraint.upper.iter().all(|&upper| ty.conforms_to(upper))
    }

    pub fn set_solution(self, ty: Type) {
        self.update(|constraint| constraint.solution = Some(ty));
    }

    /// Gives each variable its least solution, or its greatest where `prefers_greatest` says so.
    /// Returns whether all the solutions are within their constraints.
    pub fn solve(vars: &[Self], prefers_greatest: impl Fn(usize) -> bool) -> bool {
        let params: Vec<Sym> = vars.iter().map(|var| var.origin()).collect();
        let types: Types = vars.iter().map(|var| var.ty()).collect();
        let mut solver =
            Solver { vars, params, types, started: vec![false; vars.len()], prefers_greatest: &prefers_greatest };
        (0..vars.len()).for_each(|index| solver.solve(index));
        vars.iter().all(|var| var.solution().is_some_and(|solution| var.admits(solution)))
    }

    /// Whether the variable should be as great as possible, given how its parameter occurs in `types`.
    pub fn is_contravariant_in(self, types: &[Type]) -> bool {
        let variances = types.iter().map(|ty| ty.variance_in(self.origin()));
        variances.fold(Variance::Bivariant, Variance::and) == Variance::Contravariant
    }
}

struct Solver<'a> {
    vars: &'a [TypeVar],
    params: Vec<Sym>,
    types: Types,
    started: Vec<bool>,
    prefers_greatest: &'a dyn Fn(usize) -> bool,
}

impl Solver<'_> {
    fn solve(&mut self, index: usize) {
        let var = self.vars[index];
        if var.solution().is_some() || std::mem::replace(&mut self.started[index], true) {
            return;
        }
        let upward = (self.prefers_greatest)(index);
        let bounds = self.declared_bounds(index, upward);
        let is_unsolved = |bound: &Type| bound.solved().has_variables();
        let add = if upward { TypeVar::add_upper } else { TypeVar::add_lower };
        bounds.into_iter().filter(|bound| !is_unsolved(bound)).for_each(|bound| add(var, bound.solved()));

        let known: Types = if upward { var.upper_bounds() } else { var.lower_bounds() };
        for other in 0..self.vars.len() {
            let is_other =
                &mut |part: Type| matches!(part.kind(), TypeKind::Var { var, .. } if var == self.vars[other]);
            if known.iter().any(|bound| bound.any_open_part(is_other)) {
                self.solve(other);
            }
        }
        let mut known: Types = known
            .iter()
            .map(|bound| bound.solved())
            .filter(|bound| !bound.has_variables() && !bound.has_wildcards())
            .collect();
        // The order shows in an intersection, where Scala 2 has the latest bound first.
        if !target().typing.has_union_types {
            known.reverse();
        }
        let solution = if upward { glb(&known) } else { lub(&known) };
        let is_too_wide =
            known.len() > 1 && !upward && target().typing.has_union_types && !probe(|| var.admits(solution));
        var.set_solution(if is_too_wide { super::union_of(&known) } else { solution });
    }

    /// The parameter's own bound on that side, and the parameters that have it as their bound on the other.
    fn declared_bounds(&mut self, index: usize, upward: bool) -> Types {
        let param = self.params[index];
        let side = |param: Sym, upper: bool| {
            let bounds = param.info().bounds_of();
            if upper { bounds.1 } else { bounds.0 }
        };
        let own = side(param, upward);
        let mut bounds = Types::new();
        for other in 0..self.vars.len() {
            let is_bounded_by_this = other != index && side(self.params[other], !upward) == param.type_constructor();
            if is_bounded_by_this || own.mentions(&[self.params[other]]) {
                self.solve(other);
            }
            bounds.extend(is_bounded_by_this.then_some(self.types[other]));
        }
        bounds.extend((!own.is_any() || !upward).then(|| own.substitute(&self.params, &self.types)));
        bounds
    }
}

impl Type {
    /// Whether only a singleton type can conform to this.
    pub fn demands_singleton(self) -> bool {
        match self.dealias().kind() {
            TypeKind::Var { var, .. } => var.wants_singleton() || var.origin().info().upper_bound().demands_singleton(),
            TypeKind::Refined { parents, .. } => parents.iter().any(|parent| parent.demands_singleton()),
            TypeKind::Ref { sym, .. } => sym.builtin() == Some(Builtin::Singleton),
            _ => self.dealias().is_singleton(),
        }
    }

    /// Replaces each solved variable by its solution.
    pub fn solved(self) -> Type {
        match self.kind() {
            TypeKind::Var { var, args } if let Some(solution) = var.solution() => {
                super::Work::deeper(|| solution.applied_to(args).solved()).unwrap_or_else(Type::error)
            }
            _ if self.has_variables() => self.map_parts(Type::solved),
            _ => self,
        }
    }
}

impl PartialEq for TypeVar {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for TypeVar {}

impl Hash for TypeVar {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}
