//! Variables that outlive the call that made them, as Scala 3's do.
//!
//! In `xs.foldLeft(Set.empty)(_ + _)`, the element of the set is still unknown when the function is reached. Nothing
//! will check such a variable's bounds at the end, so each new bound is checked against those on the other side at
//! once. That also hands it on to the variables above or below.

use super::{TypeVar, attempt, frozen};
use crate::compiler::symbols::arena::keep_slice;
use crate::compiler::symbols::{Sym, builtins};
use crate::compiler::types::{Type, TypeKind, Types, Variance, glb, lub, union_of};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Lower,
    Upper,
}

impl Side {
    pub fn opposite(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }

    /// Whether `bound` lies on this side of `ty`.
    fn holds(self, bound: Type, ty: Type) -> bool {
        if self == Self::Lower { bound.conforms_to(ty) } else { ty.conforms_to(bound) }
    }

    fn is_no_bound(self, bound: Type) -> bool {
        if self == Self::Lower { bound.is_nothing() } else { bound.is_any() || bound == builtins().java_object }
    }
}

impl TypeVar {
    /// An open variable for each parameter, within that parameter's bounds.
    pub fn open_for(params: &[Sym]) -> Types {
        let (vars, types): (Vec<Self>, Types) =
            params.iter().map(|&param| Self::open(param)).map(|var| (var, var.ty())).unzip();
        for var in &vars {
            let (lower, upper) = var.origin().info().substitute(params, &types).bounds_of();
            for (side, bound) in [(Side::Upper, upper), (Side::Lower, lower)] {
                let _ = side.is_no_bound(bound) || side.holds(bound, var.ty());
            }
        }
        vars.iter().for_each(|var| {
            var.update(|constraint| constraint.declared = [constraint.lower.len(), constraint.upper.len()])
        });
        types
    }

    fn open(origin: Sym) -> Self {
        let var = Self::new(origin, true);
        var.register();
        var
    }

    fn recorded(self, side: Side) -> &'static [Type] {
        if side == Side::Lower { self.constraint().lower } else { self.constraint().upper }
    }

    /// All its bounds on one side, other variables among them.
    pub fn bounds(self, side: Side) -> Types {
        self.recorded(side)
            .iter()
            .map(|bound| bound.solved())
            .filter(|bound| bound.open_variable() != Some(self))
            .collect()
    }

    /// Its bounds on one side that are not just variables.
    pub fn proper_bounds(self, side: Side) -> Types {
        let mut bounds = self.bounds(side);
        bounds.retain(|bound| bound.open_variable().is_none() && !side.is_no_bound(*bound));
        bounds
    }

    /// Whether it has got a bound on this side beyond the declared one.
    pub fn has_learnt(self, side: Side) -> bool {
        self.recorded(side)[self.constraint().declared[side as usize]..]
            .iter()
            .any(|bound| bound.open_variable() != Some(self))
    }

    /// Adds a bound, if it agrees with the others.
    pub(in crate::compiler::types) fn bound(self, side: Side, bound: Type) -> bool {
        let bound = bound.solved();
        if self.implies(side, bound) {
            return true;
        }
        if self.is_frozen() {
            return false;
        }
        match bound.kind() {
            _ if let Some(other) = bound.open_variable() => self.order(side, other),
            TypeKind::Union(left, right) if side == Side::Lower && self.occurs_in(bound) => {
                left.conforms_to(self.ty()) && right.conforms_to(self.ty())
            }
            TypeKind::Refined { parents, members: [] } if side == Side::Upper => {
                parents.iter().all(|&parent| self.ty().conforms_to(parent))
            }
            _ => {
                let direction = if side == Side::Lower { Variance::Contravariant } else { Variance::Covariant };
                self.add(side, self.without_wildcards(bound, direction))
            }
        }
    }

    fn add(self, side: Side, bound: Type) -> bool {
        let opposite = self.bounds(side.opposite());
        if opposite.contains(&bound) && !self.occurs_in(bound) {
            return self.solve_as(bound);
        }
        self.record(side, bound);
        opposite.into_iter().all(|other| side.holds(bound, other))
    }

    /// Puts `other` on one side of this variable. Two that lie below each other are one.
    fn order(self, side: Side, other: Self) -> bool {
        if self.bounds(side.opposite()).contains(&other.ty()) {
            let (older, younger) = if self.birth() < other.birth() { (self, other) } else { (other, self) };
            return younger.solve_as(older.ty());
        }
        let (beyond_other, beyond_self) = (other.bounds(side), self.bounds(side.opposite()));
        self.record(side, other.ty());
        other.record(side.opposite(), self.ty());
        beyond_other.into_iter().all(|bound| side.holds(bound, self.ty()))
            && beyond_self.into_iter().all(|bound| side.holds(other.ty(), bound))
    }

    fn record(self, side: Side, bound: Type) {
        self.update(|constraint| {
            let list = if side == Side::Lower { &mut constraint.lower } else { &mut constraint.upper };
            *list = keep_slice(&[*list, &[bound]].concat());
        });
    }

    /// Whether the bounds so far already put `bound` on that side.
    fn implies(self, side: Side, bound: Type) -> bool {
        let is_known =
            |known: Type| known == bound || known.open_variable().is_none() && frozen(|| side.holds(bound, known));
        side.is_no_bound(bound)
            || bound.open_variable() == Some(self)
            || side == Side::Lower && bound.is_singleton() && bound.widen().open_variable() == Some(self)
            || self.bounds(side).into_iter().any(is_known)
            || match (side, bound.kind()) {
                (Side::Lower, TypeKind::Union(left, right)) => self.implies(side, left) && self.implies(side, right),
                (Side::Upper, TypeKind::Union(left, right)) => self.implies(side, left) || self.implies(side, right),
                (Side::Lower, TypeKind::Refined { parents, .. }) => parents.iter().any(|&it| self.implies(side, it)),
                _ => false,
            }
    }

    /// The loosest reading of a bound with unknown parts. Where neither end will do, a new variable stands in.
    fn without_wildcards(self, bound: Type, direction: Variance) -> Type {
        match (bound.kind(), direction) {
            _ if !bound.has_wildcards() => bound,
            (TypeKind::Wildcard { upper, .. }, Variance::Covariant) => upper,
            (TypeKind::Wildcard { lower, .. }, Variance::Contravariant) => lower,
            (TypeKind::Wildcard { .. }, _) => Self::unknown(self.origin()),
            _ => bound.map_places(&mut |part, place| self.without_wildcards(part, direction.then(place.variance()))),
        }
    }

    /// A new variable for a proper type of which nothing is known.
    pub fn unknown(near: Sym) -> Type {
        let origin = near.blank_copy();
        origin.set_type_params(&[]);
        Self::open(origin.with_info(Type::unbounded())).ty()
    }

    fn occurs_in(self, ty: Type) -> bool {
        ty.has_variables()
            && ty.any_open_part(&mut |part| matches!(part.kind(), TypeKind::Var { var, .. } if var == self))
    }

    /// Fixes the solution, and passes it on to the bounds. Returns whether they accept it.
    pub fn solve_as(self, solution: Type) -> bool {
        let (lower, upper) = (self.bounds(Side::Lower), self.bounds(Side::Upper));
        self.set_solution(solution);
        lower.into_iter().all(|bound| bound.conforms_to(solution))
            && upper.into_iter().all(|bound| solution.conforms_to(bound))
    }

    /// Solves it with its bounds on one side.
    pub fn solve_toward(self, side: Side) {
        let solution = if side == Side::Lower { self.least() } else { self.greatest() }.solved();
        if self.solution().is_none() {
            self.solve_as(if self.occurs_in(solution) { Type::nothing() } else { solution });
        }
    }

    /// The union of its lower bounds, widened from singletons and to a common class as far as the upper bounds allow.
    pub fn least(self) -> Type {
        let precise = self.bounds(Side::Lower);
        let upper = self.bounds(Side::Upper);
        let fits = |ty: &Type| attempt(|| upper.iter().all(|&bound| ty.conforms_to(bound)));
        let wide: Types = precise.iter().map(|bound| bound.widen().without_object_alias()).collect();
        let is_written_union = wide.iter().any(|bound| bound.alternatives().len() > 1);
        let union = frozen(|| union_of(&wide));
        let joined = || {
            let is_joined = !is_written_union && matches!(union.kind(), TypeKind::Union(..));
            is_joined.then(|| super::backtracking(|| Some(lub(&union.alternatives())).filter(fits), Option::is_some))?
        };
        joined().or_else(|| Some(union).filter(fits)).unwrap_or_else(|| frozen(|| union_of(&precise)))
    }

    fn greatest(self) -> Type {
        frozen(|| glb(&self.bounds(Side::Upper)))
    }
}

impl Type {
    /// `EmptyTuple` is inferred as `EmptyTuple.type`, which makes a difference to erasure.
    fn without_object_alias(self) -> Type {
        let is_alias =
            matches!(self.kind(), TypeKind::Ref { args: [], .. }) && matches!(self.dealias().kind(), TypeKind::This(_));
        if is_alias { self.plain() } else { self }
    }

    /// The unsolved open variable that this type is, if it is one.
    pub fn open_variable(self) -> Option<TypeVar> {
        match self.kind() {
            TypeKind::Ref { .. } if self.has_variables() && self.dealias() != self => self.dealias().open_variable(),
            TypeKind::Var { var, args: [] } if var.is_open() => var.solution().map_or(Some(var), Type::open_variable),
            _ => None,
        }
    }

    /// Visits each unsolved open variable, with the variance of its place in a type of the given variance.
    pub fn for_each_variable(self, variance: Variance, visit: &mut dyn FnMut(TypeVar, Variance)) {
        match self.kind() {
            _ if !self.has_variables() => return,
            TypeKind::Var { var, .. } if var.solution().is_some() => {
                return self.solved().for_each_variable(variance, visit);
            }
            TypeKind::Var { var, .. } if var.is_open() => visit(var, variance),
            TypeKind::Ref { .. } if self.dealias() != self => return self.dealias().for_each_variable(variance, visit),
            _ => {}
        }
        self.for_each_place(&mut |part, place| part.for_each_variable(variance.then(place.variance()), visit));
    }

    /// Replaces each unsolved variable by a wildcard that keeps a bound on each side.
    pub fn without_variables(self) -> Type {
        self.blurred_inside(&[])
    }

    fn blurred_inside(self, outer: &[TypeVar]) -> Type {
        match self.kind() {
            TypeKind::Var { var, args: [] } if var.is_open() && var.solution().is_none() && !outer.contains(&var) => {
                let bound =
                    |side| var.proper_bounds(side).first().map(|it| it.blurred_inside(&[outer, &[var]].concat()));
                let (lower, upper) = (bound(Side::Lower), bound(Side::Upper));
                let (lower, upper) = (lower.unwrap_or_else(Type::nothing), upper.unwrap_or_else(Type::any));
                Type::new(TypeKind::Wildcard { lower, upper })
            }
            TypeKind::Var { var, .. } if var.solution().is_none() => Type::wildcard(),
            TypeKind::Var { .. } => self.solved().blurred_inside(outer),
            _ if self.has_variables() => self.dealias().map_parts(|part| part.blurred_inside(outer)),
            _ => self,
        }
    }
}
