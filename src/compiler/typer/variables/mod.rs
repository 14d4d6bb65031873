//! When Scala 3 solves its type variables.
//!
//! A generic method is applied to open variables, and its arguments are typed against parameter types that still hold
//! them. Nothing is solved until it must be, or until waiting could gain nothing:
//!
//! - After each expression, the variables that it made are solved if its type can only get better for it. `List(1)`
//!   becomes a `List[Int]` at once, but `Set(1)` stays a `Set[?A]`, for `Set(1) + "a"` to widen.
//! - A function's parameter, an inferred signature and the scrutinee of a match need a whole type: see [`forcing`].
//!
//! [`finishing`] at last writes the solutions into the trees.

mod finishing;
mod forcing;

pub(super) use finishing::write_solutions;
pub(super) use forcing::{Unbounded, force, force_for_implicits, force_parameter};

use super::functions::is_partial_function;
use super::infer::as_value;
use crate::compiler::symbols::target;
use crate::compiler::tree::Tree;
use crate::compiler::types::{Moment, Side, Type, TypeKind, TypeVar, Variance, probe};

/// Whether type arguments are inferred with open variables.
pub(super) fn are_open() -> bool {
    target().typing.defers_inference
}

/// Whether a value of type `ty` conforms to `expected`. A variable is not tied to one value if its class will do.
pub(super) fn conforms_widely(ty: Type, expected: Type) -> bool {
    ty.is_singleton() && expected.open_variable().is_some() && ty.widen().conforms_to(expected)
        || ty.conforms_to(expected)
}

/// The primitive that a value must become first, if `expected` is a variable below one.
pub(super) fn number_for(expected: Type) -> Option<Type> {
    let var = expected.open_variable()?;
    var.proper_bounds(Side::Upper).into_iter().find(|bound| bound.primitive().is_some())
}

/// A variable that must be some kind of function expects that function.
pub(super) fn function_bound(expected: Type) -> Type {
    let is_function =
        |bound: &Type| bound.as_function().or(bound.as_context_function()).is_some() || is_partial_function(*bound);
    expected
        .open_variable()
        .and_then(|var| var.proper_bounds(Side::Upper).into_iter().find(is_function))
        .unwrap_or(expected)
}

/// Lets the expected type bound the variables of a result. Returns false if only a view could make it fit.
pub(super) fn expect_result(result: Type, expected: Type) -> bool {
    if !result.has_variables() || expected == Type::wildcard() || expected.is_unit() {
        return true;
    }
    // A refinement may mention the parameters, whose arguments are not known yet.
    let unrefined = |ty: Type| match ty.dealias().kind() {
        TypeKind::Refined { parents, .. } => Type::intersection(parents),
        _ => ty,
    };
    let result = as_value(result);
    let (result, expected) =
        if result.has_wildcards() { (unrefined(result), unrefined(expected)) } else { (result, expected) };
    if expected.has_variables() && result.awaits_reduction() {
        return true;
    }
    // Trying one side of a union would tie the arguments to it, so that is done only if no other side could do.
    let has_choice = result.open_variable().is_none()
        && expected.alternatives().into_iter().filter(|&side| probe(|| result.conforms_to(side))).nth(1).is_some();
    result.has_wildcards() || has_choice || result.conforms_to(expected)
}

impl Tree {
    /// Solves those of the variables made for this expression that need not stay open.
    pub(super) fn solve_variables_since(&mut self, start: Moment) {
        if start != Moment::now() && !self.ty.is_method() {
            solve_since(start, self.ty);
        }
        self.ty = self.ty.solved();
    }

    /// Solves the variable that is this tree's whole type, or its type constructor, so that it has members.
    pub(super) fn reveal_class(&mut self) {
        while let TypeKind::Var { var, .. } = self.ty.plain().kind() {
            var.solve_toward(best_known_side(var));
            self.ty = self.ty.solved();
        }
    }

    /// Leaves no variable in this tree's type.
    pub(super) fn forced(self) -> Self {
        force(self.ty.widen(), Unbounded::Least);
        let ty = self.ty.solved();
        self.with_type(ty)
    }
}

/// A variable, and the side to solve it toward if that matters to the expression's type.
type Proposal = (TypeVar, Option<Side>);

pub(super) fn solve_since(start: Moment, ty: Type) {
    let unsolved = start.unsolved_since();
    if unsolved.is_empty() {
        return;
    }
    let variances = variances_in(ty.widen());
    let propose = |var: TypeVar| match variances.iter().find(|(other, _)| *other == var).map(|(_, variance)| variance) {
        None | Some(Variance::Bivariant) => Some((var, None)),
        Some(Variance::Covariant) => Some((var, Some(Side::Lower))),
        Some(Variance::Contravariant) => Some((var, Some(Side::Upper))),
        Some(Variance::Invariant) => None,
    };
    solve_in_order(harmless(unsolved.into_iter().filter_map(propose).collect()));
}

/// How a type varies with each variable, directly or through the bounds of another.
fn variances_in(ty: Type) -> Vec<(TypeVar, Variance)> {
    fn note(ty: Type, place: Variance, found: &mut Vec<(TypeVar, Variance)>) {
        ty.for_each_variable(place, &mut |var, variance| {
            let variance = match found.iter_mut().find(|(other, _)| *other == var) {
                Some((_, known)) if known.and(variance) == *known => return,
                Some((_, known)) => {
                    *known = known.and(variance);
                    *known
                }
                None => {
                    found.push((var, variance));
                    variance
                }
            };
            let sides = [(Side::Lower, Variance::Contravariant), (Side::Upper, Variance::Covariant)];
            for (side, _) in sides.into_iter().filter(|&(_, indifferent)| variance != indifferent) {
                var.bounds(side).into_iter().for_each(|bound| note(bound, variance, found));
            }
        });
    }
    let mut found = Vec::new();
    note(ty, Variance::Covariant, &mut found);
    found
}

/// Drops each proposal that would narrow the choice for a variable that stays open.
fn harmless(mut proposals: Vec<Proposal>) -> Vec<Proposal> {
    let all = Moment::all_unsolved();
    loop {
        let mut harmful = Vec::new();
        for other in all.iter().filter(|&var| proposals.iter().all(|(proposed, _)| proposed != var)) {
            narrowing_solutions(*other, &mut harmful);
        }
        let check = |&(var, side): &Proposal| {
            let is_harmless = |side: &Side| !harmful.contains(&(var, *side));
            match side {
                None if is_harmless(&Side::Lower) && is_harmless(&Side::Upper) => Some((var, None)),
                None => [Side::Lower, Side::Upper].into_iter().find(is_harmless).map(|side| (var, Some(side))),
                Some(side) => is_harmless(&side).then_some((var, Some(side))),
            }
        };
        let kept: Vec<Proposal> = proposals.iter().filter_map(check).collect();
        if kept.len() == proposals.len() {
            return kept;
        }
        proposals = kept;
    }
}

/// The solutions of other variables that would raise this one's lower bounds, or lower its upper bounds.
fn narrowing_solutions(var: TypeVar, found: &mut Vec<(TypeVar, Side)>) {
    for (side, place) in [(Side::Lower, Variance::Covariant), (Side::Upper, Variance::Contravariant)] {
        for bound in var.bounds(side) {
            bound.for_each_variable(place, &mut |other, variance| {
                found.extend((variance != Variance::Contravariant).then_some((other, Side::Upper)));
                found.extend((variance != Variance::Covariant).then_some((other, Side::Lower)));
            });
        }
    }
}

/// A variable waits for those that lie between it and its solution.
fn solve_in_order(mut proposals: Vec<Proposal>) {
    while !proposals.is_empty() {
        let mut waiting = Vec::new();
        for (index, &(var, wanted)) in proposals.iter().enumerate().filter(|(_, (var, _))| var.solution().is_none()) {
            let side = wanted.unwrap_or_else(|| best_known_side(var));
            let nearer = var.bounds(side);
            match proposals[index + 1..].iter().any(|(later, _)| nearer.contains(&later.ty())) {
                true => waiting.push((var, wanted)),
                false => var.solve_toward(side),
            }
        }
        proposals = waiting;
    }
}

pub(super) fn best_known_side(var: TypeVar) -> Side {
    if var.proper_bounds(Side::Lower).is_empty() { Side::Upper } else { Side::Lower }
}
